//! Files that other tools write and read: GUITAR's, and those of the first release.

use eventcov_tests::{Project, assert_kept, repository};

fn sample(path: &str) -> String {
    std::fs::read_to_string(repository().join(path)).unwrap()
}

#[test]
fn the_first_releases_files_give_its_report() {
    let folder = Project::empty("files");
    for file in ["model.json", "graph.model.json", "sequences.jsonl"] {
        folder.write(file, sample(&format!("tests/frozen/v1/{file}")));
    }
    let report = folder
        .run("report --model model.json --sequences sequences.jsonl --length 2 --format json");
    assert_kept(&report.exits(3).json(), "report.json");
    assert_eq!(
        folder
            .run("report --model graph.model.json --format json")
            .exits(0)
            .figures()
            .length(3),
        (0, 5)
    );
}

fn guitar() -> Project {
    let folder = Project::empty("files");
    let test = sample("coverage-model/tests/cases/clock.tst");
    folder.write("clock.EFG", sample("coverage-model/tests/cases/clock.EFG"));
    folder.write("cases/sets.tst", &test);
    folder.write(
        "cases/more/ticks.TST",
        test.replace("e_alarm", "e_tick").replace("e_ok", "e_tick"),
    );
    folder.write("cases/._sets.tst", "\0");
    folder.write("cases/notes.txt", "no test");
    folder
}

#[test]
fn guitar_tests_are_read_from_a_file_or_a_folder() {
    let folder = guitar();
    let figures = |tests: &str| {
        folder
            .run(&format!(
                "report --model clock.EFG --sequences {tests} --format json"
            ))
            .exits(0)
            .figures()
    };
    assert_eq!(figures("cases/sets.tst").length(2), (2, 8));
    let all = figures("cases");
    assert_eq!(
        [all.length(1), all.length(2), all.length(3)],
        [(4, 4), (4, 8), (2, 18)]
    );
    assert_eq!(all.tests_of("e_menu"), ["more/ticks", "sets"]);
}

#[test]
fn a_guitar_graph_is_planned_and_drawn() {
    let folder = guitar();
    let plan = folder
        .run("plan --model clock.EFG --sequences cases --length 2 --format jsonl")
        .exits(0);
    folder.write("plan.jsonl", plan.stdout);
    let report = folder
        .run("report --model clock.EFG --sequences cases --sequences plan.jsonl --format json")
        .exits(0)
        .json();
    let pairs = &report["applications"][0]["lengths"][1];
    assert_eq!(*pairs.get("with_generated").unwrap_or(&pairs["covered"]), 8);
    folder
        .run("graph --model clock.EFG --format dot")
        .exits(0)
        .stdout_has("e_alarm");
}

#[test]
fn bad_guitar_files_are_refused() {
    let folder = guitar();
    folder.write("empty/readme.txt", "");
    folder
        .run("report --model clock.EFG --sequences empty")
        .exits(2)
        .stderr_has("no `.tst` file");
    folder.replace("cases/sets.tst", "e_ok", "e_gone");
    folder
        .run("report --model clock.EFG --sequences cases")
        .exits(2)
        .stderr_has("sets.tst:12")
        .stderr_has("`e_gone`");
    folder.write("old.EFG", "<EFG><Events>\n<Event><Window>Clock</Window><Component>Set</Component><Action>click</Action></Event></Events></EFG>");
    folder
        .run("report --model old.EFG")
        .exits(2)
        .stderr_has("old.EFG:2")
        .stderr_has("older dialect");
}
