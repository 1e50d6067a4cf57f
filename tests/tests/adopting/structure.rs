//! What `init` reads from the source.

use std::fs;

use eventcov_tests::Project;
use serde_json::Value;

use super::{assert_restored, quiet_report, strip};

#[test]
fn each_way_to_show_a_dialog_gets_its_annotations_and_egui_agrees() {
    let project = Project::new("structures");
    let annotated = strip(&project);
    project.run("init --write").exits(0);
    assert_restored(&project, &annotated);
    let report = quiet_report(&project);
    // A call to a helper that forwards is performed by the helper's widget, and by no other.
    let events = report["events"].as_array().unwrap();
    let helpers = [("Main.bold", 1), ("Main.light", 1), ("Main.heavy", 0)];
    // A key counts only as the branch that its modifiers take.
    let keys = [("Main.store_2", 1), ("Main.tune_2", 0)];
    for (id, count) in helpers.into_iter().chain(keys) {
        let event = events.iter().find(|it| it["id"] == id).expect(id);
        assert_eq!(event["count"], count, "{id}");
    }
    project.run("init").exits(0).stderr_has("nothing to add");
}

#[test]
fn a_wrapper_that_is_called_without_a_scope_is_named() {
    let project = Project::new("structures");
    project.run("init --write").exits(0);
    project.replace("src/wrappers.rs", "#[scope(window = \"options\")]", "");
    project.replace("src/wrappers.rs", "#[event(shows = \"options\")]", "");
    (project.run("check --deny-warnings").exits(1))
        .stdout_has("`framed` draws a modal or a window here, which has no scope")
        .stdout_has("`cargo eventcov fix` does this");
    project
        .run("fix --write")
        .exits(0)
        .stderr_has("shows = \"options\"");
    project.run("check --deny-warnings").exits(0);
}

#[test]
fn wordpad_without_its_annotations_gets_the_same_model() {
    let project = Project::wordpad();
    let committed = quiet_report(&project);
    strip(&project);
    project.run("init --write").exits(0);
    project
        .run("fix --write")
        .exits(0)
        .stderr_has("0 questions");
    let written = quiet_report(&project);

    let figures = |report: &Value| {
        let totals = ["lengths", "invocation", "invocation_termination"];
        let components = report["components"].as_array().unwrap().len();
        (components, totals.map(|it| report[it].clone()))
    };
    assert_eq!(figures(&written), figures(&committed));
    assert_eq!(written["lengths"][1]["total"], 2979);
}

#[test]
fn an_application_and_its_libraries_share_their_components() {
    let project = Project::new("unannotated");
    let manifest = project.read("Cargo.toml");
    let members = "[workspace]\nmembers = [\"widgets\"]";
    project.write(
        "Cargo.toml",
        manifest.replace("[workspace]", members).replace(
            "[dependencies]",
            "[dependencies]\nwidgets.path = \"widgets\"",
        ),
    );
    project.write(
        "widgets/Cargo.toml",
        "[package]\nname = \"widgets\"\nedition = \"2024\"\n[dependencies]\negui = \"0.38.1\"\n",
    );
    let entries = "pub fn entries(ui: &mut egui::Ui, open: &mut bool) {\n    if ui.button(\"Credits\").clicked() { *open = true }\n}\n";
    project.write("widgets/src/lib.rs", entries);
    project.write(
        "src/lib.rs",
        "pub fn draw(ui: &mut egui::Ui, open: &mut bool) {\n    \
         ui.menu_button(\"Help\", |ui| widgets::entries(ui, open));\n    \
         egui::Window::new(\"Credits\").open(open).show(ui.ctx(), |_| {});\n}\n",
    );
    fs::remove_dir_all(project.path("tests")).unwrap();
    project.replace("Cargo.toml", "test = false\n", "");
    project.run("init --write").exits(0);
    assert!(
        project
            .read("eventcov.toml")
            .contains("packages = [\"shelf\", \"widgets\"]")
    );
    project
        .run("check --deny-warnings")
        .exits(0)
        .stdout_has("shelf: 3 events");
    project.run("list").exits(0).stdout_has("Main.help.credits");
}

/// Its call draws nothing, so an annotation there would fire, or end, too early.
#[test]
fn a_function_that_returns_a_widget_has_its_events_where_that_is_added() {
    let project = Project::new("unannotated");
    let draw = "pub fn draw(ui: &mut egui::Ui) {\n    ui.add(help(\"Pens\"));\n    ui.add(help(\"Units\"));\n}\n";
    let help = "fn help(topic: &str) -> impl egui::Widget {\n    move |ui: &mut egui::Ui| ui.hyperlink_to(topic, \"help\")\n}\n";
    project.write("src/lib.rs", format!("{draw}{help}"));
    fs::remove_dir_all(project.path("tests")).unwrap();
    let diff = project
        .run("init")
        .exits(0)
        .stderr_has("the model has 2 events")
        .stdout;
    assert!(
        !diff.contains("uses") && !diff.contains("#[event]"),
        "{diff}"
    );
}
