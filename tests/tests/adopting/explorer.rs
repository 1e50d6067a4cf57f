//! `init --explore`.

use std::fs;

use eventcov_tests::Project;

const TEST: &str = "tests/explore.rs";

/// The profile would build egui once more, optimised.
fn without_profile(project: &Project) {
    let manifest = project.read("Cargo.toml");
    let (kept, profile) = manifest.split_once("# The explorer spends").unwrap();
    assert!(
        profile.contains("\n[profile.dev.package.\"*\"]\nopt-level = 2"),
        "{manifest}"
    );
    project.write("Cargo.toml", kept);
}

#[test]
fn the_explorer_starts_the_application_as_a_test_does_and_fix_learns_from_it() {
    let project = Project::new("observed");
    super::strip(&project);
    project
        .run("init --explore --write")
        .exits(0)
        .stderr_has(TEST);
    assert!(
        project
            .read(TEST)
            .contains("Harness::new_ui_state(|ui, app| app.ui(ui), Player::default())")
    );
    project
        .run("init --explore")
        .exits(0)
        .stderr_has("nothing to add");
    without_profile(&project);

    fs::remove_file(project.path("tests/input.rs")).unwrap();
    project.append(
        "eventcov.toml",
        "[explore]\nconfine = \"where-possible\"\nlength = 2\n",
    );
    project
        .run("fix --write")
        .exits(0)
        .stderr_has("opens = \"Share\"");
}

#[test]
fn without_such_a_test_it_starts_the_type_that_draws() {
    let project = Project::new("unannotated");
    fs::remove_dir_all(project.path("tests")).unwrap();
    project.replace(
        "Cargo.toml",
        "[dev-dependencies]\negui_kittest = \"0.38.1\"\n",
        "",
    );
    project.run("init --explore --write").exits(0);
    without_profile(&project);
    project.append(
        "eventcov.toml",
        "[explore]\nconfine = \"where-possible\"\nlength = 1\n",
    );
    project.run("").exits(0).stdout_has("with generated");
}

#[test]
fn an_eframe_application_in_a_binary_is_started_through_its_modules() {
    let project = Project::empty("viewer");
    project.write(
        "Cargo.toml",
        "[package]\nname = 'viewer'\n[workspace]\n[dependencies]\neframe = '0.34.2'\n",
    );
    project.write("src/main.rs", "mod app;\nuse app::Viewer;\nfn main() {}\n");
    let app = "pub struct Viewer(bool);\n\
               impl Viewer { pub fn new(cc: &eframe::CreationContext<'_>, files: Vec<String>) -> Self { Self(true) } }\n\
               impl eframe::App for Viewer { fn ui(&mut self, ui: &mut Ui) { ui.checkbox(&mut self.0, \"Fit\"); } }\n";
    project.write("src/app.rs", app);
    project.run("init --explore --write").exits(0);
    for line in [
        "#[path = \"../src/app.rs\"]\nmod app;",
        "use crate::app::Viewer;",
        "Harness::new_eframe(|context| Viewer::new(context, Default::default()))",
    ] {
        assert!(project.read(TEST).contains(line), "{}", project.read(TEST));
    }
    let kittest = "egui_kittest = { version = \"0.34\", features = [\"eframe\"] }";
    assert!(
        project.read("Cargo.toml").contains(kittest),
        "{}",
        project.read("Cargo.toml")
    );

    let private = Project::empty("private");
    private.write(
        "Cargo.toml",
        project.read("Cargo.toml").split("[dev").next().unwrap(),
    );
    private.write("src/main.rs", app);
    private
        .run("init --explore --write")
        .exits(2)
        .stderr_has("nothing shows how a test can start");
    assert_eq!(private.read("src/main.rs"), app);
}
