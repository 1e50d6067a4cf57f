//! Each mistake gets its exit code, and a message with the cause, the place and the next step.

use eventcov_tests::Project;

#[test]
fn a_project_without_annotations() {
    let project = Project::empty("plain");
    let manifest = "[package]\nname = 'plain'\nedition = '2024'\n[workspace]\n";
    project.write("Cargo.toml", manifest);
    project.write("src/lib.rs", "");
    project
        .run("")
        .exits(5)
        .stderr_has("Cargo.toml")
        .stderr_has("cargo eventcov init");

    let project = Project::new("faults");
    project.write("src/lib.rs", "");
    project.write("src/main.rs", "fn main() {}");
    project.write("tests/faults.rs", "");
    project
        .run("")
        .exits(5)
        .stderr_has("no annotations found")
        .stderr_has("eventcov::component");
}

#[test]
fn a_build_error_or_a_wrong_model_keeps_the_last_run() {
    let project = Project::new("lone-library");
    let mut good = project.run("--format json").exits(0).json();

    // `cargo test` builds examples, and the model does not need them.
    project.write("examples/broken.rs", "fn main() { 1 }");
    project.run("").exits(4).stderr_has("broken.rs:1");
    project.append("tests/ui.rs", "fn broken() -> u8 {}");
    let outcome = project
        .run("--format json")
        .exits(4)
        .stderr_has("ui.rs:16")
        .stderr_has("the build failed");
    assert_eq!(outcome.stdout, "");
    outcome.never_says("eventcov::component");
    project.write("tests/ui.rs", "fn stray() { #[event(quits)] if true {} }");
    (project.run("").exits(4)).stderr_has("only inside an item with `#[eventcov::component]`");

    project.write("tests/ui.rs", "");
    project.replace("src/lib.rs", "opens = \"About\"", "opens = \"Abuot\"");
    project
        .run("")
        .exits(2)
        .stderr_has("src/lib.rs:")
        .stderr_has("did you mean `About`")
        .never_says("running");
    // The run is whole, and is said to be of older code.
    let kept = project.run("report --format json").exits(0).json();
    let warnings = good["applications"][0]["warnings"].as_array_mut().unwrap();
    warnings.insert(0, kept["stale"].clone());
    assert_eq!(kept["applications"], good["applications"]);
}

#[test]
fn a_runtime_of_a_later_release() {
    let project = Project::new("faults");
    project.write("tests/faults.rs", "");
    project.write("src/lib.rs", "");
    let marker = "eventcov-runtime/99/linkme/99.0.0;";
    project.write(
        "src/main.rs",
        format!("fn main() {{ println!({marker:?}); }}"),
    );
    (project.run("").exits(2))
        .stderr_has("eventcov 99.0.0 is too new")
        .stderr_has("Cargo.toml")
        .stderr_has("cargo install");
}

#[test]
fn the_first_resolver_cannot_reach_another_package() {
    let project = Project::new("workspace");
    project.replace("Cargo.toml", "resolver = \"3\"\n", "");
    project.append("Cargo.toml", "[package]\nname = 'root'\nedition = '2018'\n");
    project.write("src/lib.rs", "");
    project
        .run("-p widgets")
        .exits(2)
        .stderr_has("resolver = \"2\"");
}

#[test]
fn mistakes_on_the_command_line_are_refused_before_the_build() {
    let project = Project::new("lone-library");
    for (line, message) in [
        ("-p note", "did you mean `notes`?"),
        ("--test iu", "did you mean `ui`?"),
        ("--features rdo", "did you mean `redo`?"),
        ("reprot", "did you mean `report`?"),
        ("-p notes report", "must come before the flags"),
        ("-p notes saves", "cargo eventcov test saves"),
        ("--length 0", "from 1 to"),
        ("--write jsn=out", "FORMAT=FILE"),
        ("--output-path src", "this is a folder"),
        ("--no-report --format json", "cannot be used with"),
        ("--settings missing.toml", "missing.toml"),
        ("run", "no binary"),
    ] {
        project
            .run(line)
            .exits(2)
            .stderr_has(message)
            .never_says("Compiling");
    }
    project.write("eventcov.toml", "\nlenght = 4");
    project
        .run("")
        .exits(2)
        .stderr_has("eventcov.toml:2")
        .stderr_has("did you mean `length`?");
    Project::empty("no project")
        .run("")
        .exits(2)
        .stderr_has("--manifest-path");
}
