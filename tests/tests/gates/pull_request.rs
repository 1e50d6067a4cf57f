//! The life of an egui application's pull requests, through the Action's own step.

use eventcov_tests::{Outcome, Project};

use super::git::Repository;
use super::runner::{open_pull_request, run_action};

const SOURCE: &str = "src/lib.rs";
const TESTS: &str = "tests/ui.rs";
const SAVE: [&str; 2] = ["--save-baseline", "eventcov.baseline"];
const UNDO: &str = r#"        if ui.button("Undo").clicked() {
            self.count -= 1;
        }
"#;

struct Team {
    project: Project,
    repository: Repository,
}

impl Team {
    /// Proposes the working tree.
    #[track_caller]
    fn propose(&self) -> Outcome {
        let event = open_pull_request(&self.repository, &[]);
        let with = [("working-directory", "app")];
        run_action(&self.project, &self.repository.0, &event, &with).outcome
    }

    /// Makes the last run the baseline of `main`.
    fn merge(&self) {
        self.project.eventcov(["report", SAVE[0], SAVE[1]]).exits(0);
        self.repository.git("switch --force-create main");
        self.repository.commit();
    }

    fn abandon(&self) {
        self.repository.git("switch main");
    }
}

#[test]
fn pull_requests_turn_red_and_green_for_the_right_reasons() {
    let project = Project::in_folder("pull-request", "repository/app");
    let repository = Repository::init(project.root().parent().unwrap());
    let team = Team {
        project,
        repository,
    };
    let project = &team.project;
    project.eventcov(SAVE).exits(0);
    team.repository.commit();

    // An untested button.
    let clear = "        #[event(opens";
    project.replace(SOURCE, clear, &format!("{UNDO}{clear}"));
    (team.propose().exits(1))
        .stdout_has("::error file=app/src/lib.rs,line=13,title=new-events")
        .stdout_has("no test performs the new event `Main.undo`");

    // Its test.
    let test = r#"#[test] fn undoes() { assert_eq!(count_after(&["Add", "Undo", "Add"]), 1); }"#;
    project.append(TESTS, test);
    team.propose().exits(0).stdout_has("4 gates passed");
    team.merge();

    // Code that moves to another file, in another layout.
    let source = project.read(SOURCE).replace("\n            ", " ");
    project.write("src/window.rs", format!("\n\n{source}"));
    project.write(SOURCE, "mod window;\npub use window::Notes;\n");
    team.propose().exits(0).stdout_has("baseline\n  none");
    team.abandon();

    // A dialog without its annotation, and a button declared to be no event.
    project.replace(
        SOURCE,
        UNDO,
        &format!("#[event(skip = \"going away\")]\n{UNDO}"),
    );
    project.replace(SOURCE, "#[event(opens = \"Confirm\")]", "");
    project.replace(SOURCE, "#[eventcov::component(\"Confirm\")]", "");
    project.write(
        SOURCE,
        project.read(SOURCE).replace("#[event(closes_dialog)]", ""),
    );
    (team.propose().exits(1))
        .stdout_has("`Confirm.yes` dropped out of the model, but its widget remains")
        .stdout_has("::error file=app/src/lib.rs,line=30,title=annotations")
        .stdout_has("title=New skip::`Main.undo` is no event: going away");
    team.abandon();

    // Only some of the tests.
    let filtered = project.eventcov(["test", "clears", "--baseline", SAVE[1], "--all-features"]);
    (filtered.exits(2))
        .stderr_has("features: none in the baseline, `--all-features` in this run")
        .stderr_has("filters: none in the baseline, `clears` in this run");

    // A wrong annotation.
    let no = r#"if ui.button("No")"#;
    project.replace(
        SOURCE,
        &format!("#[event(closes_dialog)]\n            {no}"),
        no,
    );
    project.run("test").exits(0);
    (project.run("report --deny-mismatch").exits(1)).stdout_has("FAIL  mismatches");

    // A failing test.
    let saved = project.read(SAVE[1]);
    project.replace(TESTS, "]), 0)", "]), 9)");
    (project.eventcov(SAVE).exits(3)).stderr_has("not saved, since tests failed");
    assert_eq!(project.read(SAVE[1]), saved);
}
