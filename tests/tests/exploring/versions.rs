//! The explorer on each version of egui.

use std::fs;

use eventcov_tests::{Outcome, Project, items, repository};

/// The application's panic holds each frame's input, so the printed test must give just the same.
fn every_input_is_replayed_and_printed(project: &Project) {
    let saved = fs::read(repository().join("tests/frozen/v2/failures/every_input.json")).unwrap();
    project.write("target/eventcov/failures/bugs/every_input.json", saved);
    let run = |app: &str, line: &str| {
        Outcome::of(project.command().env("APP", app).args(line.split(' '))).exits(3)
    };
    let report = run("tape", "--format json --test explore -- failures::").figures();
    let [failure] = items(&report.0["exploration"]["failures"]) else {
        panic!("{}", report.0["exploration"]);
    };
    assert_eq!(items(&failure["steps"]).len(), 19, "{}", failure["steps"]);
    let tape = failure["message"].as_str().unwrap();
    assert_eq!(tape.matches("Paste(\"one two").count(), 5, "{tape}");
    for input in [
        "Zoom(1.25)",
        "MouseWheel",
        "Middle",
        "F2",
        " 640 ",
        r#"["notes.txt", "folder"]"#,
    ] {
        assert!(tape.contains(input), "{input} in {tape}");
    }
    project.write("tests/pasted.rs", failure["code"].as_str().unwrap());
    run("tape", "--test pasted --no-report")
        .stdout_has(tape)
        .never_says("warning: unused");

    fs::remove_dir_all(project.path("target/eventcov/failures")).unwrap();
    run("id_clash", "--test explore --random-steps 60").says("an id is used twice");
    let lock = project.read("Cargo.lock");
    assert_eq!(
        lock.matches("name = \"egui\"\n").count(),
        1,
        "there is a second egui"
    );
}

#[test]
fn the_newest_egui_is_also_found_through_eframe() {
    let project = Project::new("bugs");
    // Only the name matters, and the real one takes minutes to build.
    let egui = r#"egui = { version = "0.38.1", features = ["bytemuck", "default_fonts"] }"#;
    let manifest = format!(
        "[package]\nname = 'eframe'\nversion = '0.38.1'\nedition = '2024'\n[dependencies]\n{egui}"
    );
    project.write("eframe/Cargo.toml", manifest);
    project.write("eframe/src/lib.rs", "pub use egui;\npub use egui::*;");
    project.replace("Cargo.toml", egui, "eframe.path = 'eframe'");
    project.replace(
        "src/lib.rs",
        "mod correct;",
        "extern crate eframe as egui;\nmod correct;",
    );
    every_input_is_replayed_and_printed(&project);
}

macro_rules! on_older_versions {
    ($($name:ident: $version:literal,)+) => {$(
        #[test]
        #[ignore = "builds another egui"]
        fn $name() {
            every_input_is_replayed_and_printed(&Project::on_egui("bugs", $version));
        }
    )+};
}

on_older_versions! {
    egui_0_33: "0.33.3",
    egui_0_34: "0.34.3",
    egui_0_35: "0.35.0",
    egui_0_36: "0.36.2",
    egui_0_37: "0.37.0",
}

#[test]
fn any_other_is_refused_before_anything_is_built() {
    for (version, refusal) in [
        ("0.32.3", "and not with egui 0.32.3"),
        ("0.39", "and not with egui 0.39"),
    ] {
        (Project::on_egui("bugs", version).run("").exits(2))
            .stderr_has(&format!(
                "eventcov-explore works with egui 0.33 to 0.38, {refusal}"
            ))
            .never_says("Compiling");
    }
    let mixed = Project::new("bugs");
    mixed.replace("Cargo.toml", "0.38.1", "0.34");
    (mixed.run("").exits(2))
        .stderr_has("one version of egui, and not egui 0.34 and egui_kittest 0.38.1");
}
