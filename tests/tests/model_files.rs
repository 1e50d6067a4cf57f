//! `report --model --sequences`, which needs no project, and the settings that apply to it.

use eventcov_tests::Project;

const MODEL: &str = r#"{
  "version": 1, "name": "lamp", "root": "Main",
  "events": [
    {"id": "menu", "component": "Main", "kind": "menu-open"},
    {"id": "dim", "component": "Main", "kind": "system-interaction", "within": "menu"},
    {"id": "flip", "component": "Main", "kind": "system-interaction"}
  ]
}
"#;
const SEQUENCES: &str = r#"{"test": "dims", "events": ["flip", "menu", "dim"]}

{"test": "flips", "events": ["flip", "flip"]}
"#;
const SETTINGS: &str = "length = 2\n\n[[exclude]]\npair = ['flip', 'flip']\nreason = 'no café'\n";
const REPORT: &str = "report --model model.json --sequences tests.jsonl --format json";

fn folder() -> Project {
    let folder = Project::empty("files");
    folder.write("model.json", MODEL);
    folder.write("tests.jsonl", SEQUENCES);
    folder
}

#[test]
fn flags_override_the_settings() {
    let folder = folder();
    let figures = |flags: &str| folder.run(&format!("{REPORT} {flags}")).exits(0).figures();
    assert_eq!(figures("").name(), "lamp");
    assert_eq!(
        [figures("").length(2), figures("").length(3)],
        [(3, 7), (1, 17)]
    );

    folder.write("eventcov.toml", format!("skip-menus = true\n{SETTINGS}"));
    assert_eq!(figures("").covered_pairs(), ["flip dim"]);
    assert_eq!(figures("").0["lengths"].as_array().unwrap().len(), 2);
    assert_eq!(figures("--skip-menus=false").length(2), (2, 6));
    assert_eq!(figures("--length 3").length(3), (0, 5));
}

#[test]
fn files_as_people_save_them_give_the_clean_result() {
    let folder = folder();
    folder.write("eventcov.toml", SETTINGS);
    let clean = folder.run(REPORT).exits(0).stdout;
    let ways: [fn(&str) -> Vec<u8>; 3] = [
        |text| format!("\u{feff}{}", text.trim_end()).into(),
        |text| format!("{text}\n\n").replace('\n', "\r\n").into(),
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
    ];
    for save in ways {
        folder.write("model.json", save(MODEL));
        folder.write("tests.jsonl", save(SEQUENCES));
        folder.write("eventcov.toml", save(SETTINGS));
        assert_eq!(folder.run(REPORT).exits(0).stdout, clean);
    }
}

#[test]
fn a_bad_file_is_refused_with_its_name_and_line() {
    let unknown = SEQUENCES.replace("\"flip\"]", "\"flop\"]");
    for (file, contents, place, message) in [
        (
            "tests.jsonl",
            unknown.as_str(),
            "tests.jsonl:3",
            "did you mean `flip`",
        ),
        ("tests.jsonl", &SEQUENCES[..60], "tests.jsonl:3", "help:"),
        (
            "tests.jsonl",
            "\n\u{7f}ELF\0",
            "tests.jsonl:2",
            "not a text file",
        ),
        (
            "model.json",
            &MODEL.replace("\"events\":", "\"events\""),
            "model.json:3",
            "help:",
        ),
        ("eventcov.toml", "\0", "eventcov.toml:1", "not a text file"),
    ] {
        let folder = folder();
        folder.write(file, contents);
        let outcome = folder
            .run(REPORT)
            .exits(2)
            .stderr_has(place)
            .stderr_has(message);
        assert_eq!(outcome.stdout, "");
    }
}

#[test]
fn the_log_is_asked_for_by_a_flag_or_a_variable() {
    let folder = folder();
    let run = |flag: &str, filter: &str| {
        let mut command = eventcov_tests::eventcov_in(folder.path(""));
        command.args(format!("{REPORT} {flag}").split_whitespace());
        eventcov_tests::Outcome::of(command.env("EVENTCOV_LOG", filter))
    };
    let quiet = run("", "").exits(0);
    assert_eq!(quiet.stderr, "");
    for (flag, filter, steps, files) in [
        ("-v", "", true, false),
        ("-vv", "", true, true),
        ("", "debug", true, false),
        ("-v", "cargo_eventcov::support=trace", false, true),
    ] {
        let logged = run(flag, filter).exits(0);
        assert_eq!(logged.stdout, quiet.stdout);
        let has = ["counting", "tests.jsonl"].map(|word| logged.stderr.contains(word));
        assert_eq!(has, [steps, files], "{}", logged.stderr);
    }
    run("", "a=loud")
        .exits(2)
        .stderr_has("cannot read EVENTCOV_LOG");
}

#[test]
fn several_formats_are_written_in_one_run() {
    let folder = folder();
    let json = folder.run(REPORT).exits(0).stdout;
    let line = format!("--color always {REPORT} --output-path out/a.json --write text=out/a.txt");
    folder
        .run(&line)
        .exits(0)
        .stdout_has("lamp")
        .stdout_has("\x1b[");
    assert_eq!(folder.read("out/a.json"), json);
    let text = folder.read("out/a.txt");
    assert!(text.contains("lamp") && !text.contains('\x1b'));
}

#[test]
fn the_first_releases_settings_are_still_read() {
    let folder = folder();
    let frozen = eventcov_tests::repository().join("tests/frozen/v1/eventcov.toml");
    folder.write("eventcov.toml", std::fs::read(frozen).unwrap());
    assert_eq!(folder.run(REPORT).exits(0).figures().length(2), (1, 3));
}
