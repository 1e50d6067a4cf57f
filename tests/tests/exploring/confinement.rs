//! What an explored application can reach: only scratch files, and a listener of the test's own.

use std::fs;
use std::net::TcpListener;
use std::process::{Command, Stdio};

use eventcov_tests::{Outcome, Project, files_in, items};

const FILES: [&str; 6] = [
    "../documents/by-a-child",
    "../documents/moved",
    "../documents/removed",
    "../documents/written",
    "../home/app.conf",
    "export.txt",
];

const WHERE_POSSIBLE: &str = "confine = 'where-possible'";

struct Machine {
    project: Project,
    settings: String,
    listener: TcpListener,
}

impl Machine {
    fn new() -> Self {
        let project = Project::new("side-effects");
        fs::create_dir(project.path("../tmp")).unwrap();
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        Self {
            settings: project.read("eventcov.toml"),
            project,
            listener,
        }
    }

    /// `cargo eventcov` with these further settings, on files that are all the user's.
    fn command(&self, settings: &str) -> Command {
        let project = &self.project;
        FILES.iter().for_each(|file| project.write(file, "mine"));
        project.write("eventcov.toml", format!("{}{settings}", self.settings));
        let _ = fs::remove_dir_all(project.path("target/eventcov/failures"));
        let mut command = project.command();
        for (variable, folder) in [("CARGO_HOME", ".cargo"), ("RUSTUP_HOME", ".rustup")] {
            let usual = || std::env::home_dir().unwrap().join(folder).into();
            command.env(variable, std::env::var_os(variable).unwrap_or_else(usual));
        }
        let port = self.listener.local_addr().unwrap().port();
        command
            .env("HOME", project.path("../home"))
            .env("XDG_CONFIG_HOME", project.path("../home"))
            .env("TMPDIR", project.path("../tmp"))
            .env("DOCUMENTS", project.path("../documents"))
            .env("PORT", port.to_string())
            .arg("--format=json");
        command
    }

    /// The files that were changed, and whether there was a connection.
    fn effects(&self) -> (Vec<&str>, bool) {
        let left = fs::read_dir(self.project.path("../tmp")).unwrap();
        assert_eq!(left.count(), 0, "a temporary folder was left");
        let is_changed =
            |file: &&str| fs::read(self.project.path(file)).ok() != Some("mine".into());
        let changed = FILES.into_iter().filter(is_changed).collect();
        let connections = self.listener.incoming().map_while(Result::ok).count();
        (changed, connections > 0)
    }
}

#[test]
fn the_application_reaches_only_what_the_settings_allow() {
    let machine = Machine::new();
    let documents = FILES[..4].to_vec();
    let all_but_home = [&documents[..], &["export.txt"]].concat();
    for (settings, effects) in [
        ("", (Vec::new(), false)),
        ("writable = ['../documents']", (documents, false)),
        ("writable = ['export.txt']", (vec!["export.txt"], false)),
        ("network = true", (Vec::new(), true)),
        (WHERE_POSSIBLE, (Vec::new(), false)),
        ("confine = false", (all_but_home, true)),
    ] {
        let report = Outcome::of(&mut machine.command(settings)).exits(0);
        assert_eq!(report.figures().0["lengths"][0]["with_generated"], 4);
        assert_eq!(machine.effects(), effects, "{settings}");
    }
    Outcome::of(&mut machine.command("writable = ['../documets']"))
        .exits(2)
        .stderr_has("documets")
        .stderr_has("eventcov.toml:6");
    Outcome::of(&mut machine.command("confine = 'no'"))
        .exits(2)
        .stderr_has("where-possible")
        .stderr_has("eventcov.toml:6");

    a_failure_after_a_refusal_names_the_settings(&machine);
    an_interruption_leaves_no_temporary_folder(&machine);
    without_landlock_nothing_starts_unasked(&machine);
}

fn a_failure_after_a_refusal_names_the_settings(machine: &Machine) {
    let failing = |errors| Outcome::of(machine.command("").env("ERRORS", errors)).exits(3);
    let report = failing("panic").figures();
    let [failure] = items(&report.0["exploration"]["failures"]) else {
        panic!("{report:?}");
    };
    let message = failure["message"].as_str().unwrap();
    assert!(message.contains("`writable`") && message.contains("`network = true`"));
    failing("hide")
        .never_says("was refused access")
        .stderr_has("`writable` and `network`");
    let project = &machine.project;
    project.write("plan.jsonl", r#"{"test": "t", "events": ["Main.upload"]}"#);
    let mut replay = machine.command("");
    replay.env("EVENTCOV_REPLAY", project.path("plan.jsonl"));
    let replayed = Outcome::of(replay.env("ERRORS", "hide")).exits(3);
    replayed.stderr_has("`writable` and `network`");
    assert_eq!(machine.effects(), (Vec::new(), false));
}

fn an_interruption_leaves_no_temporary_folder(machine: &Machine) {
    let mut command = machine.command("writable = ['../documents']");
    command.env("WAITS", "1");
    let command = command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    while !machine.project.path("../documents/waiting").exists() {
        assert!(child.try_wait().unwrap().is_none(), "the run has ended");
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    assert!(!files_in(&machine.project.path("../tmp")).is_empty());
    Outcome::of(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())])).exits(0);
    Outcome::from(child.wait_with_output().unwrap()).exits(130);
    machine.effects();
}

fn without_landlock_nothing_starts_unasked(machine: &Machine) {
    let mut rustc = machine.project.prepare(Command::new("rustc"));
    Outcome::of(rustc.args(["--edition=2024", "old_kernel.rs"])).exits(0);
    let runner = "--config=target.'cfg(unix)'.runner='./old_kernel'";
    Outcome::of(machine.command("").arg(runner))
        .exits(3)
        .stderr_has("cannot be confined here")
        .stderr_has("`confine = false`");
    assert_eq!(machine.effects(), (Vec::new(), false));
    for settings in ["confine = false", WHERE_POSSIBLE] {
        Outcome::of(machine.command(settings).arg(runner)).exits(0);
        assert!(machine.effects().1, "{settings}");
    }
}
