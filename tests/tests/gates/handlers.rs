//! Gates on an application whose events are functions and variants.

use eventcov_tests::Project;
use serde_json::json;

use super::editor::gate;
use super::git::Repository;

const SOURCE: &str = "src/lib.rs";

#[test]
fn a_handler_may_be_deleted_but_not_merely_lose_its_annotation() {
    let project = Project::new("handlers");
    project.run("--save-baseline saved").exits(0);
    let repository = Repository::init(project.root());
    repository.commit();

    project.replace(
        SOURCE,
        "#[eventcov::handler] pub fn eject(&mut self) {}",
        "",
    );
    project.replace(SOURCE, "#[eventcov::handler] pub fn mute", "pub fn mute");
    project.replace(SOURCE, "#[derive(eventcov::Events)]", "");
    project.replace(SOURCE, "+= 1", "= self.volume.saturating_add(1)");
    repository.git("diff --output=pr.diff");
    let flags = "--baseline saved --in-diff pr.diff --fail-under-events 100 --format json";
    let verdict = &project.run(flags).exits(1).json()["verdict"];
    let failures = gate(verdict, "annotations")["failures"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(failures.iter().map(|failure| &failure["message"])),
        [
            "`Main.mute` dropped out of the model, but `Player::mute` remains",
            "`Main.play` dropped out of the model, but `Command::Play` remains"
        ]
    );
    assert_eq!(failures[0]["location"]["line"], 12);
    // Only the body of this handler has changed.
    assert_eq!(verdict["touched"][0]["events"], json!(["Main.louder"]));
}

#[test]
fn an_id_that_holds_a_number_is_not_saved() {
    let project = Project::new("handlers");
    let twin = "#[eventcov::handler] pub fn stop() {}";
    project.append(
        SOURCE,
        &format!("pub mod a {{ {twin} }}\npub mod b {{ {twin} }}"),
    );
    (project.run("--save-baseline saved").exits(2))
        .stderr_has("would change when code moves")
        .stderr_has("src/lib.rs:2");
    assert!(!project.path("saved").exists());
}

#[test]
fn a_diff_touches_the_event_whose_variable_guards_the_changed_code() {
    let project = Project::new("handlers");
    let source = "
        #[eventcov::component]
        pub fn tick(ready: bool, due: bool, mut count: u32) -> u32 {
            let go = eventcov::event!(ready, name = \"go\");
            count += 100;
            if go {
                count += 200;
            }
            eventcov::event!(due, name = \"due\").then(|| {
                count += 300;
            });
            count
        }
    ";
    project.append(SOURCE, source);
    let repository = Repository::init(project.root());
    repository.commit();
    for (old, exit, expected) in [
        ("100", 0, json!([])),
        ("200", 1, json!(["Main.go"])),
        ("300", 1, json!(["Main.go", "Main.due"])),
    ] {
        project.replace(SOURCE, old, "1");
        repository.git("diff --output=pr.diff");
        let flags = "--in-diff pr.diff --fail-under-events 100 --format json";
        let verdict = &project.run(flags).exits(exit).json()["verdict"];
        assert_eq!(verdict["touched"][0]["events"], expected, "{old}");
    }
}
