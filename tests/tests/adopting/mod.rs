//! From an unannotated application to a true report.

mod explorer;
mod fix;
mod init;
mod oldest;
mod structure;

use eventcov_tests::{Project, files_in};

/// Takes every annotation out of a project's `src`, and gives each file as it was.
fn strip(project: &Project) -> Vec<(std::path::PathBuf, String)> {
    let strip_file = |file: std::path::PathBuf| {
        let annotated = project.read(&file);
        let mut text = annotated.replace(", eventcov::Events", "");
        for (start, end) in [
            ("#[event(", ")]"),
            ("#[event]", "]"),
            ("#[scope(", ")]"),
            ("#[eventcov::", ")]"),
            ("eventcov::dispatch!", ";"),
        ] {
            let is_code = |&(at, _): &(usize, &str)| !text[..at].ends_with('`');
            let places = Vec::from_iter(text.match_indices(start).filter(is_code).map(|it| it.0));
            for at in places.into_iter().rev() {
                let rest = text[at..].split_once(end).unwrap().1.trim_start();
                text = format!("{}{rest}", &text[..at]);
            }
        }
        project.write(&file, text);
        (file, annotated)
    };
    files_in(&project.path("src"))
        .into_iter()
        .map(strip_file)
        .collect()
}

#[track_caller]
fn assert_restored(project: &Project, files: &[(std::path::PathBuf, String)]) {
    for (file, expected) in files {
        let written = project.read(file);
        let differing = written.lines().zip(expected.lines()).find(|(a, b)| a != b);
        assert_eq!(differing, None, "in {}", file.display());
        assert_eq!(written, *expected);
    }
}

/// The report of a run that passes, has no mismatch, and leaves nothing unannotated.
#[track_caller]
fn quiet_report(project: &Project) -> serde_json::Value {
    let report = project.run("--format json").exits(0).json()["applications"][0].take();
    for findings in ["mismatches", "warnings", "unannotated"] {
        assert_eq!(report[findings], serde_json::json!([]), "{findings}");
    }
    report
}
