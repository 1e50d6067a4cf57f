//! `init` and `check`: the files that they read and write.

use std::fs;
use std::process::Command;

use eventcov_tests::{Outcome, Project, repository};

/// The steps of `docs/adopting.md`.
#[test]
fn two_commands_lead_to_a_true_report() {
    let project = Project::new("unannotated");
    (project.run("check").exits(5))
        .stdout_has("3 unannotated sites in `shelf::add_book::AddBook::show`")
        .stdout_has("shelf: 0 events, 0 errors, 0 warnings, 11 unannotated sites")
        .stderr_has("cargo eventcov init");
    (project.run("fix --write").exits(2)).stderr_has("run `cargo eventcov init --write` first");
    (project.run("init --write").exits(0)).stderr_has("the model has 11 events");
    project
        .run("fix --write")
        .exits(0)
        .stderr_has("nothing to add; 0 questions");
    (project.run("check --deny-warnings").exits(0))
        .stdout_has("shelf: 11 events, 0 errors, 0 warnings, 0 unannotated sites");
    (project.run("").exits(0))
        .stdout_has("Event coverage of shelf: 2 tests, 0 unannotated sites\n");
    project.run("init").exits(0).stderr_has("nothing to add");
}

#[test]
fn check_names_what_is_missing_and_fix_brings_it_back() {
    let project = Project::new("unannotated");
    project.run("init --write").exits(0);
    let whole = project.read("src/lib.rs");
    let kept = whole
        .lines()
        .filter(|it| !it.contains("#[event(") && !it.contains("#[scope("));
    project.write(
        "src/lib.rs",
        String::from_iter(kept.map(|it| format!("{it}\n"))),
    );
    (project.run("check").exits(2))
        .stdout_has("error: this Window holds events, but has no scope")
        .stdout_has("egui::Window::new(\"Clear the shelf\")")
        .stdout_has("warning: nothing opens the dialog `AddBook`")
        .stdout_has("`cargo eventcov fix` does this");
    project.run("fix --write").exits(0);
    assert_eq!(project.read("src/lib.rs"), whole);
}

#[test]
fn a_dialog_that_was_left_out_is_named_wherever_the_run_is_reported() {
    let project = Project::new("unannotated");
    project.run("init --write").exits(0);
    project.replace("src/add_book.rs", "#[eventcov::component(\"AddBook\")]", "");
    let dialog = project.read("src/add_book.rs");
    let kept = dialog.lines().filter(|line| !line.contains("#[event("));
    project.write("src/add_book.rs", Vec::from_iter(kept).join("\n"));
    project.replace("src/lib.rs", "#[event(opens = \"AddBook\")]", "");
    project.replace("src/lib.rs", ", menu = \"shelf\"", "");
    (project.run("check --deny-warnings").exits(1))
        .stdout_has("`shelf_menu` is only called from inside the menu `shelf`")
        .stdout_has("annotate it `#[eventcov::component(\"Main\", menu = \"shelf\")]`")
        .stdout_has("put `#[eventcov::component(\"AddBook\")]` on `show`");

    project.run("--no-report").exits(0);
    let run = project.keep_run("kept");
    let elsewhere = Project::empty("elsewhere");
    (elsewhere
        .eventcov([
            "report".as_ref(),
            "--show-missing".as_ref(),
            run.as_os_str(),
        ])
        .exits(0))
    // The source shows three sites, and egui two kinds of control at the call.
    .stdout_has(", 5 unannotated sites\n")
    .stdout_has("shelf::add_book::AddBook::show")
    .stdout_has("button from show")
    .stdout_has("text input from show");
}

#[test]
fn git_applies_the_diff_and_only_lines_are_added() {
    let [patched, written] = ["a", "b"].map(|_| {
        let project = Project::in_folder("unannotated", "my shelf");
        fs::rename(
            project.path("src/add_book.rs"),
            project.path("src/add book.rs"),
        )
        .unwrap();
        project.replace(
            "src/lib.rs",
            "mod add_book;",
            "#[path = \"add book.rs\"]\nmod add_book;",
        );
        for file in ["Cargo.toml", "src/lib.rs"] {
            let text = project.read(file).trim_end().replace('\n', "\r\n");
            fs::write(project.path(file), format!("\u{feff}{text}")).unwrap();
        }
        project
    });
    let files = ["Cargo.toml", "src/lib.rs", "src/add book.rs"];
    let before = files.map(|file| patched.read(file));
    let diff = patched
        .run("init --git https://example.org/eventcov --rev v1")
        .exits(0)
        .stdout;
    assert_eq!(files.map(|file| patched.read(file)), before);
    assert!(!patched.path("eventcov.toml").exists());

    patched.write("init.diff", diff);
    let mut git = Command::new("git");
    git.args(["-c", "core.autocrlf=false", "apply", "init.diff"]);
    Outcome::of(git.current_dir(patched.root())).exits(0);
    written
        .run("init --write --git https://example.org/eventcov --rev v1")
        .exits(0);
    for (file, before) in files.into_iter().zip(before) {
        let after = patched.read(file);
        let without_version = |text: &str| {
            text.lines()
                .filter(|line| !line.starts_with("version"))
                .collect::<String>()
        };
        assert_eq!(
            without_version(&after),
            without_version(&written.read(file))
        );
        let kept = after.split_inclusive('\n').filter(|line| {
            !["eventcov", "#[event(", "#[scope("]
                .iter()
                .any(|it| line.contains(it))
        });
        assert_eq!(String::from_iter(kept), before);
    }
    let manifest = patched.read("Cargo.toml");
    assert!(
        manifest
            .contains("eventcov = { git = \"https://example.org/eventcov\", rev = \"v1\" }\r\n")
    );
    assert_eq!(patched.run("init").exits(0).stdout, "");
}

#[test]
fn each_package_of_a_workspace_gets_the_attribute_that_it_can_compile() {
    const BUTTON: &str = "ui.button(\"Go\").clicked();";
    let project = Project::empty("suite");
    project.write(
        "Cargo.toml",
        "[workspace]\nmembers = ['app', 'widgets', 'core']\n",
    );
    let panel = format!(
        "impl Panel {{\n\tfn a(ui: &mut Ui) {{ {BUTTON} }}\n\tfn b(ui: &mut Ui) {{ {BUTTON} }}\n}}\n\
         mod m {{ fn wrap(ctx: &Context, f: impl FnOnce(&mut Ui)) {{ Modal::new(id).show(ctx, f); }} }}\n"
    );
    for (name, dependencies, source) in [
        (
            "app",
            "widgets.path = '../widgets'\ncore.path = '../core'",
            format!("fn ui(ui: &mut Ui) {{ {BUTTON} }}\nmod broken;\n"),
        ),
        (
            "widgets",
            "gui = { package = 'egui', version = '0.38' }",
            panel,
        ),
        (
            "core",
            "",
            "fn poll(watch: Watch) { if watch.changed() {} }\n".to_owned(),
        ),
    ] {
        let manifest = format!("[package]\nname = '{name}'\n\n[dependencies]\n{dependencies}\n");
        project.write(format!("{name}/Cargo.toml"), manifest);
        project.write(format!("{name}/src/lib.rs"), source);
    }
    project.write("app/src/broken.rs", "fn half(");
    let args = ["init", "--write", "-p", "app", "--path"].map(AsRef::as_ref);
    (project
        .eventcov([&args[..], &[repository().as_os_str()]].concat())
        .exits(0))
    .stderr_has("unannotated sites may hide here")
    .stderr_has("app/src/broken.rs:1");

    let app = project.read("app/src/lib.rs");
    assert!(
        app.starts_with("#[eventcov::component(\"Main\", egui = ::widgets::egui)]\nfn ui"),
        "{app}"
    );
    let widgets = project.read("widgets/src/lib.rs");
    assert!(
        widgets
            .starts_with("impl Panel {\n\t#[eventcov::component(\"Main\", egui = ::gui)]\n\tfn a"),
        "{widgets}"
    );
    assert!(
        widgets.contains("mod m { #[eventcov::component(container, egui = ::gui)] fn wrap"),
        "{widgets}"
    );
    assert!(
        project
            .read("widgets/Cargo.toml")
            .contains("coverage-runtime\" }")
    );
    assert!(
        !(project.read("core/Cargo.toml") + &project.read("core/src/lib.rs")).contains("eventcov")
    );

    (project.run("init -p core").exits(5)).stderr_has("no selected package depends on egui");
    (project.run("init --path core").exits(2)).stderr_has("is not in this folder");
}

#[test]
fn init_makes_an_event_of_each_call_of_a_helper() {
    let project = Project::new("unannotated");
    let source = r#"
pub struct Player(pub u8);
impl Player {
    pub fn buttons(&mut self, ui: &mut egui::Ui) {
        if self.tool(ui, "Play") { self.0 = 1 }
        if self.tool(ui, "Stop") { self.0 = 0 }
    }
    pub fn keys(&mut self, ui: &egui::Ui) {
        if any_pressed(ui, &[egui::Key::N]) { self.next() }
        if any_pressed(ui, &[egui::Key::P]) { self.previous() }
    }
    fn tool(&self, ui: &mut egui::Ui, label: &str) -> bool { ui.button(label).clicked() }
    fn next(&mut self) {}
    fn previous(&mut self) {}
}
fn any_pressed(ui: &egui::Ui, keys: &[egui::Key]) -> bool { keys.iter().any(|key| pressed(ui, *key)) }
fn pressed(ui: &egui::Ui, key: egui::Key) -> bool { ui.input(|input| input.key_pressed(key)) }
"#;
    project.write("src/lib.rs", source);
    fs::remove_dir_all(project.path("tests")).unwrap();
    project.replace("Cargo.toml", "test = false\n", "");
    (project.run("init --write").exits(0)).stderr_has("the model has 4 events");
    let attribute = "#[eventcov::component(\"Main\", helpers = [any_pressed])]\n    pub fn keys";
    assert!(project.read("src/lib.rs").contains(attribute));
    project.run("init").exits(0).stderr_has("nothing to add");
    project.run("check --deny-warnings").exits(0);
    let expected = ["Main.next", "Main.play", "Main.previous", "Main.stop"];
    assert_eq!(ids(&project), expected);
}

#[test]
fn an_optional_egui_is_named_with_its_feature_and_may_be_left_out() {
    let project = Project::new("unannotated");
    let manifest = r#"
[package]
name = "meter"
edition = "2024"
[workspace]
[features]
gui = ["dep:egui"]
all = ["gui"]
[dependencies]
egui = { version = "0.38.1", features = ["bytemuck", "default_fonts"], optional = true }
one-egui = { path = "@REPOSITORY@/tests/fixtures/one-egui" }
"#;
    project.write("Cargo.toml", manifest);
    let method = |name| {
        format!(
            "#[cfg(feature = \"gui\")]\npub fn {name}(&mut self, ui: &mut egui::Ui) {{ \
             ui.checkbox(&mut self.0, {name:?}); }}\n"
        )
    };
    let methods = method("peak") + &method("hold");
    let source = format!("pub struct Meter(pub bool);\nimpl Meter {{\n{methods}}}\n");
    project.write("src/lib.rs", source);
    fs::remove_dir_all(project.path("tests")).unwrap();
    (project.run("init --write").exits(0)).stderr_has("`--features meter/gui`");
    (project.run("check --features meter/gui").exits(0)).stdout_has("meter: 2 events, 0 errors");
    project.cargo(["check"]).exits(0);
    (project.cargo(["check", "--features", "eventcov/record"])).exits(0);
}

fn ids(project: &Project) -> Vec<String> {
    let model = project.run("list --format json").exits(0).json();
    let events = model["events"].as_array().unwrap().iter();
    let mut ids = Vec::from_iter(events.map(|event| event["id"].as_str().unwrap().to_owned()));
    ids.sort_unstable();
    ids
}

/// The recipes compile, leave nothing to declare, and give the ids that their comments name.
#[test]
fn the_recipes_of_the_manual_are_true() {
    let manual = fs::read_to_string(repository().join("docs/adopting.md")).unwrap();
    let blocks = manual.split("```rust").skip(1);
    let code = String::from_iter(blocks.filter_map(|block| block.split("```").next()));
    let project = Project::new("unannotated");
    project.write(
        "src/lib.rs",
        format!("#![deny(warnings)]\nuse egui::*;\n{code}"),
    );
    fs::remove_dir_all(project.path("tests")).unwrap();
    project.replace("Cargo.toml", "test = false\n", "");
    project
        .run("init --write")
        .exits(0)
        .stderr_has("0 lines of annotations");
    project.run("check --deny-warnings").exits(0);

    let comments = code.lines().filter_map(|line| line.split_once("// "));
    let mut named = Vec::from_iter(comments.flat_map(|(_, ids)| ids.split(' ')));
    named.sort_unstable();
    assert_eq!(ids(&project), named);
}

#[test]
fn a_command_installed_from_git_proposes_its_own_commit() {
    let root = Project::empty("cargo home");
    let built = eventcov_tests::executable();
    let installed = root.path("bin").join(built.file_name().unwrap());
    fs::create_dir(root.path("bin")).unwrap();
    // No process may inherit an open copy: the system would refuse to run it.
    fs::hard_link(built, &installed)
        .or_else(|_| fs::copy(built, &installed).map(drop))
        .unwrap();
    let version = Outcome::of(Command::new(built).arg("--version")).stdout;
    let source = "git+https://example.org/eventcov#0a1b2c";
    root.write(
        ".crates.toml",
        format!("[v1]\n\"{} ({source})\" = []\n", version.trim()),
    );

    let project = Project::new("unannotated");
    (Outcome::of(
        project
            .prepare(eventcov_tests::isolated(installed))
            .arg("init"),
    )
    .exits(0))
    .stdout_has(r#"+eventcov = { git = "https://example.org/eventcov", rev = "0a1b2c" }"#);
}
