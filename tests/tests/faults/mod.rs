//! Whatever goes wrong in a run, it ends in a right report or a clear error.

#[cfg(unix)]
mod cargo;

use std::process::{Child, Stdio};

use eventcov_tests::{Outcome, Project, has_cargo_tool};

const SOUND: &str = "Main.first Main.second";
const FAULTY: &str = "Main.second Main.third";

fn with_fault(project: &Project, fault: &str, line: &str) -> Outcome {
    let mut command = project.command();
    command.env("FAULT", fault).env("RUST_TEST_THREADS", "1");
    Outcome::of(
        command
            .args(line.split_whitespace())
            .args(["--format", "json"]),
    )
}

fn start(project: &Project, fault: &str, line: &str) -> Child {
    let mut command = project.command();
    command.env("FAULT", fault).args(line.split_whitespace());
    command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

fn finish(child: Child) -> Outcome {
    child.wait_with_output().unwrap().into()
}

/// Waits until a process of the project has written its id to the file `waiting`.
#[cfg(unix)]
fn waiting_process(project: &Project) -> String {
    use std::time::{Duration, Instant};

    let deadline = Instant::now() + Duration::from_secs(900);
    loop {
        match std::fs::read_to_string(project.path("waiting")) {
            Ok(id) if !id.is_empty() => {
                std::fs::remove_file(project.path("waiting")).unwrap();
                return id;
            }
            _ => assert!(Instant::now() < deadline, "no process is waiting"),
        }
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// Signals the command alone, as a CI service does, and checks that `descendant` ends with it.
#[cfg(unix)]
fn interrupt(command: Child, descendant: &str) -> Outcome {
    let shell = |line: String| Outcome::of(std::process::Command::new("sh").args(["-c", &line]));
    shell(format!("kill -INT {}", command.id())).exits(0);
    let outcome = finish(command);
    let state = shell(format!("ps -o state= -p {descendant}"));
    assert!(
        state.stderr.is_empty() && matches!(state.stdout.trim(), "" | "Z"),
        "{state:?}"
    );
    outcome
}

#[test]
fn a_test_that_goes_wrong_earns_nothing_and_spoils_no_other() {
    let project = Project::new("faults");
    assert_eq!(
        with_fault(&project, "", "")
            .exits(0)
            .figures()
            .covered_pairs(),
        [SOUND, FAULTY]
    );

    let panicked = with_fault(&project, "panic", "").exits(3).figures();
    assert_eq!(panicked.covered_pairs(), [SOUND]);
    assert_eq!(panicked.0["failed"]["tests"][0], "b_faulty_test");
    assert_eq!(panicked.0["failed"]["would_add"][1], 1);
    assert_eq!(
        with_fault(&project, "panic", "-q").exits(3).figures(),
        panicked
    );
    assert_eq!(
        project.run("report --format json").exits(3).figures(),
        panicked
    );

    let faults = [
        "abort",
        "exit",
        #[cfg(unix)]
        "kill",
    ];
    for fault in faults {
        let figures = with_fault(&project, fault, "").exits(3).figures();
        assert_eq!(
            figures.covered_events(),
            ["Main.first", "Main.second"],
            "{fault}"
        );
        assert_eq!(figures.covered_pairs(), [SOUND], "{fault}");
        assert!(figures.notes("had not finished"), "{fault}");
    }
    let last_passed = project
        .run("report target/eventcov/last-passed --format json")
        .exits(0);
    assert_eq!(last_passed.figures().covered_pairs(), [SOUND, FAULTY]);

    if has_cargo_tool("nextest") {
        for fault in ["panic", "abort"] {
            let figures = with_fault(&project, fault, "nextest").exits(3).figures();
            assert_eq!(figures.covered_pairs(), [SOUND], "{fault}");
        }
        let retried = with_fault(&project, "flaky", "nextest --retries 1")
            .exits(0)
            .figures();
        assert_eq!(retried.covered_pairs(), [SOUND, FAULTY]);
        assert_eq!(retried.0["tests"]["failed"], 0);
        assert!(retried.notes("only the attempt that passed"));
    }
}

#[test]
fn a_child_process_counts_even_with_a_cleared_environment() {
    let project = Project::new("faults");
    for fault in ["child", "cleared"] {
        let figures = with_fault(&project, fault, "").exits(0).figures();
        assert_eq!(figures.length(1), (4, 4), "{fault}");
        assert_eq!(figures.covered_pairs(), [SOUND, FAULTY], "{fault}");
    }
}

#[test]
fn what_cannot_be_written_leaves_the_last_run() {
    let project = Project::new("faults");
    let good = with_fault(&project, "", "").exits(0).figures();
    with_fault(&project, "full", "")
        .exits(2)
        .stderr_has("was the disk full?");
    // Permissions would not stop root, but a file where a folder must go stops everyone.
    project.write("target/eventcov/.draft", "");
    with_fault(&project, "", "").exits(2).stderr_has(".draft");
    #[cfg(target_os = "linux")]
    project
        .run("report --output-path /dev/full")
        .exits(2)
        .stderr_has("free some disk space");
    assert_eq!(project.run("report --format json").exits(0).figures(), good);
}

#[test]
fn two_runs_at_once_take_turns() {
    let project = Project::new("faults");
    let whole = start(&project, "", "--format json");
    let part = start(&project, "", "--format json -- a_sound");
    assert_eq!(
        finish(whole).exits(0).figures().covered_pairs(),
        [SOUND, FAULTY]
    );
    assert_eq!(finish(part).exits(0).figures().covered_pairs(), [SOUND]);
}

#[cfg(unix)]
#[test]
fn an_interruption_in_any_phase_leaves_no_child_and_keeps_the_last_run() {
    let project = Project::new("faults");
    let good = with_fault(&project, "", "").exits(0).figures();
    let interrupted = |line| {
        let command = start(&project, "wait", line);
        interrupt(command, &waiting_process(&project))
            .exits(130)
            .stderr_has("interrupted");
        assert!(!project.path("target/eventcov/.draft").exists());
        let mut kept = project.run("report --format json").exits(0).figures();
        // After the edits below, it is said to be of older code.
        kept.0["warnings"] = good.0["warnings"].clone();
        assert_eq!(kept, good);
    };
    interrupted("test");
    if has_cargo_tool("nextest") {
        interrupted("nextest");
    }
    // While the annotations are read: each binary then starts through the user's runner.
    std::fs::remove_dir_all(project.path("target/eventcov/cache")).unwrap();
    project.write(
        ".cargo/config.toml",
        "[target.'cfg(unix)']\nrunner = ['sh', '-c', 'echo $$ > waiting; exec sleep 120']\n",
    );
    interrupted("test");
    project.write(
        "build.rs",
        r#"fn main() {
            std::fs::write("waiting", std::process::id().to_string()).unwrap();
            std::thread::sleep(std::time::Duration::from_secs(120));
        }"#,
    );
    interrupted("test");
}

#[test]
fn a_persons_session_is_recorded_and_can_be_added_to_the_tests() {
    const MANUAL: &str = "Main.third Main.fourth";
    let project = Project::new("faults");
    let alone = project
        .run("run --format json -- third fourth")
        .exits(0)
        .stderr_has("goodbye");
    assert_eq!(alone.figures().covered_pairs(), [MANUAL]);
    assert_eq!(alone.figures().0["tests"]["manual"], 1);

    let reported = || {
        project
            .run("report --format json")
            .exits(0)
            .figures()
            .covered_pairs()
    };
    project.run("--no-report").exits(0);
    assert_eq!(reported(), [SOUND, FAULTY]);
    project.run("run --no-report -- third fourth").exits(0);
    assert_eq!(reported(), [SOUND, FAULTY, MANUAL]);
    project.append(
        "tests/faults.rs",
        "// The session outlives a change to the tests.",
    );
    project.run("--no-report -- a_sound").exits(0);
    assert_eq!(reported(), [SOUND, MANUAL]);
    project.run("").exits(0);
    assert_eq!(reported(), [SOUND, FAULTY]);

    let crashed = project
        .run("run --format json -- third fourth crash")
        .exits(3);
    assert_eq!(crashed.figures().length(1), (0, 4));
    project
        .run("run --bin fault")
        .exits(2)
        .stderr_has("did you mean `faults`?");

    #[cfg(unix)]
    {
        let session = start(&project, "", "run --format json -- third fourth wait");
        let quit = interrupt(session, &waiting_process(&project)).exits(0);
        assert_eq!(quit.figures().covered_pairs(), [MANUAL]);
    }
}
