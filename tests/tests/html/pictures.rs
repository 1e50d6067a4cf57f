//! Pictures of a real egui application.

use std::fs;
use std::path::{Path, PathBuf};

use eventcov_tests::{Project, has_cargo_tool, repository};
use serde_json::{Value, json};

use super::page::{Page, REPORT};

const RED: [u8; 3] = [200, 10, 20];

/// The `.picture` files of the last run.
pub(crate) fn stored(project: &Project) -> Vec<PathBuf> {
    let entries = |folder| {
        fs::read_dir(folder)
            .into_iter()
            .flatten()
            .map(|it| it.unwrap().path())
    };
    let runs = entries(project.path("target/eventcov/run"));
    let mut files: Vec<_> = runs.flat_map(|run| entries(run.join("pictures"))).collect();
    files.retain(|file| file.extension().unwrap() == "picture");
    files.sort();
    files
}

#[test]
fn pictures_are_taken_only_for_html_and_show_the_application() {
    let project = Project::new("pictured");
    let plain = project.run("--format json").exits(0).json();
    assert_eq!(stored(&project), [] as [PathBuf; 0]);
    let note = &Page::of(&project, "report").0["picturesNote"];
    assert!(note.as_str().unwrap().contains("--html"), "{note}");

    let pictured = project.run("--html --format json").exits(0);
    assert_eq!(pictured.stderr_has("report.html").json(), plain);
    assert_eq!(
        stored(&project).len(),
        3,
        "the window, the menu and the dialog"
    );
    shows_the_application(&Page::parse(&project.read(REPORT)));

    if has_cargo_tool("nextest") {
        shows_the_application(&Page::of(&project, "nextest"));
        assert_eq!(stored(&project).len(), 3, "the processes share them");
    }
    project.run("--no-report --pictures").exits(0);
    shows_the_application(&Page::of(&project, "report"));
    can_be_turned_off(&project);
}

fn shows_the_application(page: &Page) {
    let (image, outlines) = page.picture("Main").unwrap();
    assert_eq!(image.size, [320, 240]);
    let (ids, rects): (Vec<_>, Vec<_>) = outlines.into_iter().unzip();
    let annotated = ["file", "draw", "markup", "pen_thin", "pen_thick"];
    // A click shows where the first handler is. The second never ran, and is found by its name.
    let expected = annotated.iter().chain(&["undo", "redo"]);
    assert_eq!(
        ids,
        Vec::from_iter(expected.map(|name| format!("Main.{name}")))
    );
    assert!(rects.is_sorted_by(|above, below| above[1] + above[3] <= below[1]));

    assert_eq!(rects[1][2..], [120.0, 40.0]);
    let button = image.inside(rects[1], 3);
    let text = button.iter().filter(|&&pixel| pixel != RED).count();
    assert!((50..400).contains(&text), "{text} pixels are not red");

    for (title, fill, expected) in [
        ("File", 27, ["Main.file.clear", "Main.file.about"]),
        ("Confirm", 50, ["Confirm.yes", "Confirm.no"]),
    ] {
        let (image, outlines) = page.picture(title).unwrap();
        assert_eq!(Vec::from_iter(outlines.iter().map(|it| it.0)), expected);
        assert!(
            image.size[0] < 250 && image.size[1] < 200,
            "{:?}",
            image.size
        );
        // Neither an invisible first pass nor a fade has both egui's grey and bright text.
        let greens = Vec::from_iter(image.inside(outlines[0].1, 2).iter().map(|it| it[1]));
        assert!(
            greens.contains(&fill) && greens.iter().any(|&green| green > 140),
            "{title}"
        );
    }
    assert!(page.picture("About").is_none(), "no test opens it");

    let source = &page.event("Main.draw")["source"];
    let line = source["line"].as_u64().unwrap() - source["first"].as_u64().unwrap();
    let line = source["lines"][line as usize].as_str().unwrap();
    assert!(line.contains("add_sized"), "{line}");
}

fn can_be_turned_off(project: &Project) {
    let is_off = |page: Page| {
        assert_eq!(page.list("images").len(), 0);
        assert_eq!(page.0["picturesNote"], "Pictures are turned off.");
    };
    is_off(Page::of(project, "report --no-pictures"));
    project.write("eventcov.toml", "pictures = false\n");
    assert_eq!(
        Page::of(project, "report --pictures").list("images").len(),
        3
    );
    is_off(Page::of(project, "test"));
    assert_eq!(stored(project), [] as [PathBuf; 0]);
}

/// A project with a copy of the frozen run, and with no source.
pub(crate) fn frozen_run() -> Project {
    let project = Project::empty("frozen");
    let frozen = repository().join("tests/frozen/v1/pictured");
    project.copy(&frozen, Path::new("target/eventcov/run/1"));
    project
}

#[test]
fn the_first_version_of_the_files_is_still_read() {
    let page = Page::of(&frozen_run(), "report target/eventcov/run");
    let (image, outlines) = page.picture("Main").unwrap();
    assert_eq!(outlines.len(), 7);
    assert!(image.inside(outlines[1].1, 3).contains(&RED));
    let note = page.event("Main.draw")["source"]["note"].as_str().unwrap();
    assert!(note.contains("not found"), "{note}");
}

#[test]
fn a_click_counts_in_a_window_of_another_size_but_not_on_another_screen() {
    let project = frozen_run();
    let files = fs::read_dir(stored(&project)[0].parent().unwrap()).unwrap();
    let mut files = files.map(|entry| entry.unwrap().path());
    let file = files.find(|it| it.extension().unwrap() == "click").unwrap();
    let text = project.read(&file);
    let (version, click) = text.split_once('\n').unwrap();
    let mut click: Value = serde_json::from_str(click).unwrap();
    for (field, value, outlined) in [
        ("rect", json!([1, 2, 3, 4]), true),
        ("screen", json!(0), false),
    ] {
        click[field] = value;
        project.write(&file, format!("{version}\n{click}\n"));
        let page = Page::of(&project, "report target/eventcov/run");
        let (_, outlines) = page.picture("Main").unwrap();
        assert_eq!(outlines.iter().any(|it| it.0 == "Main.undo"), outlined);
    }
}

#[test]
fn a_picture_that_cannot_be_read_costs_only_itself() {
    let project = frozen_run();
    let file = &stored(&project)[0];
    let whole = fs::read(file).unwrap();
    let replaced = |old: &str, new: &str| {
        let at = whole
            .windows(old.len())
            .position(|it| it == old.as_bytes())
            .unwrap();
        [&whole[..at], new.as_bytes(), &whole[at + old.len()..]].concat()
    };
    for (bytes, cause) in [
        (Vec::new(), "damaged"),
        (whole[..whole.len() / 2].to_vec(), "damaged"),
        (replaced(r#""atlas":["#, r#""atlas":[999999"#), "damaged"),
        (replaced(r#""vertices":"#, r#""vertices":1"#), "damaged"),
        (
            replaced(r#""pixels_per_point":1"#, r#""pixels_per_point":1e9"#),
            "damaged",
        ),
        (
            replaced(r#""picture":1"#, r#""picture":2"#),
            "has version 2, and",
        ),
        (
            replaced(r#""picture":1"#, r#""picture":0"#),
            "has version 0, and",
        ),
    ] {
        fs::write(file, bytes).unwrap();
        let page = Page::of(&project, "report target/eventcov/run");
        assert_eq!(page.list("images").len(), 2);
        let section = page.list("findings").last().unwrap();
        assert_eq!(section["title"], "Unreadable pictures");
        let detail = section["entries"][0]["detail"].as_str().unwrap();
        assert!(detail.contains(cause), "{detail}");
    }
}
