//! Gates that ask for a percentage.

use super::editor::{Editor, each, gate, measured};

const ALL: &str = "--fail-under-events 100 --fail-under-interactions 100 \
    --fail-under-invocations 100 --fail-under-terminations 100 --fail-under-length 3=100";

#[test]
fn each_flag_measures_its_own_figure_and_says_what_to_perform() {
    let verdict = Editor::new().verdict(ALL, 1);
    assert_eq!(measured(&verdict), ["6/7", "6/22", "1/1", "0/2", "4/71"]);
    assert_eq!(gate(&verdict, "invocations")["status"], "passed");
    let steps = |name| each(&gate(&verdict, name)["failures"], "route");
    assert_eq!(steps("events"), ["file print cancel"]);
    assert_eq!(
        steps("terminations"),
        ["file print ok", "file print cancel"]
    );
    let pairs = steps("interactions");
    assert_eq!(pairs.len(), 16);
    assert!(pairs.contains(&"file print cancel undo".to_owned()));
    let failure = &gate(&verdict, "events")["failures"][0];
    assert_eq!(failure["location"]["line"], 19);
}

#[test]
fn six_of_nine_passes_66_6_and_fails_66_67() {
    let mut editor = Editor::new();
    editor.add("Main.cut", "system-interaction");
    editor.add("Main.paste", "system-interaction");
    let passing = editor.report("--fail-under-events 66.6").exits(0);
    passing.stdout_has("pass  events: 6/9 (66.6%) meets 66.6%");
    let failing = editor.report("--fail-under-events 66.67").exits(1);
    failing.stdout_has("FAILED: 1 of 1 gate failed");
}

#[test]
fn flags_override_settings_and_components_have_their_own() {
    let editor = Editor::new();
    let settings = "fail-under = { events = 100, length = { 3 = 5 } }
        components.Print.fail-under = { interactions = 33.3, invocations = 100 }";
    editor.project.write("eventcov.toml", settings);
    editor.report("").exits(1);
    let verdict = editor.verdict("--fail-under-events 85", 0);
    assert_eq!(measured(&verdict), ["6/7", "4/71", "1/3", "1/1"]);

    editor.project.replace("eventcov.toml", "33.3", "33.4");
    let verdict = editor.verdict("--fail-under-events 85", 1);
    let failures = &gate(&verdict, "interactions")["failures"];
    assert_eq!(each(failures, "events"), ["copies copies", "copies cancel"]);
}

#[test]
fn a_threshold_beyond_the_reports_length_is_still_measured() {
    let flags = "--length 1 --fail-under-interactions 1 --fail-under-length 3=6";
    assert_eq!(measured(&Editor::new().verdict(flags, 1)), ["6/22", "4/71"]);
}

#[test]
fn a_total_of_0_neither_passes_nor_fails() {
    let mut editor = Editor::new();
    editor.remove("copies");
    editor.tests(&[]);
    let settings = "components.Print.fail-under.interactions = 100";
    editor.project.write("eventcov.toml", settings);
    assert_eq!(editor.verdict("", 0)["gates"][0]["status"], "skipped");
}

#[test]
fn planned_tests_count_on_request_and_random_walks_never() {
    let mut editor = Editor::new();
    editor.add_test("generated: file print cancel");
    editor.add_test("random: undo undo undo");
    let written = ["6/7", "6/22", "1/1", "0/2", "4/71"];
    assert_eq!(measured(&editor.verdict(ALL, 1)), written);

    (editor.project).write("eventcov.toml", "gates.count-generated = true");
    let planned = ["7/7", "7/22", "1/1", "1/2", "5/71"];
    assert_eq!(measured(&editor.verdict(ALL, 1)), planned);
    let overridden = editor.verdict(&format!("{ALL} --count-generated=false"), 1);
    assert_eq!(measured(&overridden), written);

    editor.report("--save-baseline saved").exits(0);
    let saved = editor.project.read("saved");
    assert!(saved.contains("covered event Print.cancel"));
    assert!(!saved.contains("Main.undo Main.undo"));
}

#[test]
fn exclusions_leave_both_sides_and_stale_ones_are_shown_with_their_line() {
    let editor = Editor::new();
    let settings = "[[exclude]]\nevent = 'Print.can*'\nreason = 'a'\n\n\
        [[exclude]]\nevent = 'Main.help.*'\nreason = 'b'\n\n\
        [[exclude]]\npair = ['Main.undo', 'Main.type']\nreason = 'c'\n";
    editor.project.write("eventcov.toml", settings);
    let flags = "--fail-under-events 100 --fail-under-interactions 0";
    assert_eq!(measured(&editor.verdict(flags, 0)), ["6/6", "5/16"]);
    (editor.report("").exits(0))
        .says("eventcov.toml:5: the exclusion `Main.help.*` matches nothing")
        .says("eventcov.toml:9: `Main.undo → Main.type` is excluded, but the test");
    (editor.report("--format lcov").exits(0)).stderr_has("eventcov.toml:9");
    (editor.report("--format github").exits(0)).says("::warning file=eventcov.toml,line=5,");
}

#[test]
fn bad_thresholds_are_refused() {
    let editor = Editor::new();
    for flag in ["events 101", "events -1", "length 3", "length 0=5"] {
        let refusal = editor.report(&format!("--fail-under-{flag}"));
        refusal.exits(2).stderr_has("invalid value");
    }
    let settings = "\n[components.Prnit.fail-under]\nevents = 1";
    editor.project.write("eventcov.toml", settings);
    (editor.report("").exits(2))
        .stderr_has("eventcov.toml:2")
        .stderr_has("did you mean `Print`?");
}
