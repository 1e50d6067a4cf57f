//! Explores a scratch copy of `egui_demo_lib`, an application that others wrote.
//!
//! `cargo bench --bench explore_demo` performs the first share of its pairs; `-- all` performs every
//! share, and `-- events` each event once. The copy is `eventcov-explore-demo` in the temporary folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use eventcov_tests::{Outcome, cargo, eventcov_in, executable, files_in, items, repository};

const MANIFEST: &str = r#"
[package]
name = "egui_demo_lib"
edition = "2024"

[lib]
test = false
doctest = false

[[test]]
name = "explore"
harness = false

[lints.rust]
unexpected_cfgs = "allow"

[workspace]

[dependencies]
# With the examples' dependencies and profile, cargo reuses the egui that was built for them.
eframe = { version = "0.38.1", default-features = false, features = ["default_fonts", "glow", "x11"] }
egui = { version = "0.38.1", features = ["default_fonts"] }
egui_extras = { version = "0.38.1", default-features = false }
eventcov.path = '@REPOSITORY@/coverage-runtime'
log = "0.4"

[profile.dev.package.egui_demo_lib]
opt-level = 1
debug = false

[dev-dependencies]
egui_kittest = "0.38.1"
eventcov-explore.path = '@REPOSITORY@/coverage-explore'
"#;

const SETTINGS: &str = "[explore]
animated = true
random-steps = 0
test-seconds = 3600
";

const TEST: &str = "eventcov_explore::main!(
    use egui_demo_lib::DemoWindows;
    use egui_kittest::Harness;

    fn start(_: &std::path::Path) -> Harness<'static, DemoWindows> {
        let builder = Harness::builder().with_size([1400.0, 900.0]);
        let builder = builder.with_accessibility_check(false).allow_missing_glyphs();
        builder.build_ui_state(|ui, app| app.ui(ui), DemoWindows::default())
    }
);
";

/// The last published demo is for egui 0.37. These make it build on 0.38, with no further features.
const PORT: [(&str, &str); 6] = [
    ("font_image_size()", "font_image_resolution()"),
    ("visuals.code_bg_color", "visuals.faint_bg_color"),
    ("visuals().code_bg_color", "visuals().faint_bg_color"),
    ("unicode_names2::name(chr)", "Some(chr.escape_unicode())"),
    ("hex_color, ", ""),
    ("hex_color!", "(|hex| Color32::from_hex(hex).unwrap())"),
];

const OPEN_AT_START: [&str; 3] = ["about", "code_example", "widget_gallery"];

fn main() {
    let is_asked = |name: &str| std::env::args().any(|argument| argument == name);
    let demo = Demo::copy();
    demo.annotate();
    let listed = demo.eventcov("--test explore --no-report -- --list length_2::Main");
    let listed = listed.exits(0).stdout;
    let tests = listed.lines().filter_map(|it| it.strip_suffix(": test"));
    let line = if is_asked("events") {
        "--explore-length 1".to_owned()
    } else if is_asked("all") {
        String::new()
    } else {
        let skipped = tests.skip(1).map(|name| format!(" --skip {name}"));
        format!("--{}", skipped.collect::<String>())
    };

    let began = Instant::now();
    let outcome = demo.eventcov(&format!("--test explore --format json {line}"));
    let seconds = began.elapsed().as_secs_f64();
    let report = outcome.figures().0;
    let exploration = &report["exploration"];
    println!("{} steps in {seconds:.0} s", exploration["steps"]);
    for (cell, left) in (items(&report["lengths"]).iter()).zip(items(&exploration["lengths"])) {
        println!(
            "length {}: {} of {} performed, {} blocked, {} never tried",
            cell["n"], cell["with_generated"], cell["total"], left["blocked"], left["never_tried"]
        );
    }
    let mut causes = BTreeMap::<_, usize>::new();
    for blocked in items(&exploration["blocked"]) {
        let cause = blocked["cause"].as_str().unwrap();
        *causes
            .entry((items(&blocked["events"]).len(), cause))
            .or_default() += 1;
    }
    for ((length, cause), count) in causes {
        println!("blocked at length {length}: {count} {cause}");
    }
    for failure in items(&exploration["failures"]) {
        println!("failed: {} after {}", failure["message"], failure["events"]);
    }
}

struct Demo {
    root: PathBuf,
}

impl Demo {
    fn copy() -> Self {
        let demo = Self {
            root: std::env::temp_dir().join("eventcov-explore-demo"),
        };
        let _ = fs::remove_dir_all(&demo.root);
        let source = demo.fetch();
        for file in ["src", "data"]
            .iter()
            .flat_map(|it| files_in(&source.join(it)))
        {
            demo.write(
                file.strip_prefix(&source).unwrap(),
                fs::read(&file).unwrap(),
            );
        }
        for file in files_in(&demo.root.join("src")) {
            demo.edit(&file, |text| {
                (PORT.iter()).fold(text, |text, (old, new)| text.replace(old, new))
            });
        }
        let own = fs::read_to_string(repository().join("Cargo.toml")).unwrap();
        let profiles = &own[own.find("[profile.dev]").unwrap()..];
        let manifest = MANIFEST.replace("@REPOSITORY@", &repository().to_string_lossy());
        demo.write("Cargo.toml", manifest + profiles);
        demo.write(
            "Cargo.lock",
            fs::read(repository().join("Cargo.lock")).unwrap(),
        );
        demo.write("eventcov.toml", SETTINGS);
        demo.write("tests/explore.rs", TEST);
        demo
    }

    /// Has cargo download the crate, and returns its folder.
    fn fetch(&self) -> PathBuf {
        self.write("fetch/src/lib.rs", "");
        self.write(
            "fetch/Cargo.toml",
            "package.name = 'fetch'\nworkspace = {}\ndependencies.egui_demo_lib = '=0.37.0'",
        );
        let mut command = cargo();
        command.args([
            "metadata",
            "--format-version=1",
            "--filter-platform=host-tuple",
        ]);
        let metadata = Outcome::of(command.current_dir(self.root.join("fetch")));
        let metadata = metadata.exits(0).json();
        let mut packages = items(&metadata["packages"]).iter();
        let package = packages.find(|it| it["name"] == "egui_demo_lib").unwrap();
        Path::new(package["manifest_path"].as_str().unwrap()).with_file_name("")
    }

    /// Makes each demo a window that its entry in the list shows, and each modal a dialog.
    fn annotate(&self) {
        self.eventcov("init --write").exits(0);
        const TOGGLE: &str = "ui.toggle_value(&mut is_open, demo.name());";
        let mut arms = String::new();
        let mut files = files_in(&self.root.join("src/demo"));
        files.sort();
        for file in files {
            let text = fs::read_to_string(&file).unwrap();
            let Some((_, body)) = text.split_once("fn name(&self) -> &'static str {") else {
                continue;
            };
            let title = body.split('"').nth(1).unwrap();
            let window = file.file_stem().unwrap().to_str().unwrap();
            let start = OPEN_AT_START.contains(&window).then_some(", open_at_start");
            let scope = format!("(\"Main\", window = {window:?}{})", start.unwrap_or(""));
            // What `init` found inside the demo lies in its window now.
            let inner = ["menu", "window"].map(|key| format!("\"Main\", {key} = \""));
            let nest =
                |text: String, start: &String| text.replace(start, &format!("{start}{window}."));
            let scoped = inner.iter().fold(text.clone(), nest);
            let scoped = scoped.replace("component(\"Main\")", &format!("component{scope}"));
            self.write(&file, &scoped);
            if window != "about" && scoped != text {
                let options = format!("name = \"show_{window}\", shows = {window:?}");
                arms += &format!("\"{title}\" => {{\n#[event({options})]\n{TOGGLE}\n}}\n");
            }
        }
        let list = "src/demo/demo_app_windows.rs";
        self.edit(list, |text| {
            let rest = format!("_ => {{\n#[event(skip = \"it has no events\")]\n{TOGGLE}\n}}");
            text.replace(TOGGLE, &format!("match demo.name() {{\n{arms}{rest}\n}}"))
        });
        self.mark(
            list,
            "ui.toggle_value(&mut is_open, about.name())",
            r#"event(name = "show_about", shows = "about")"#,
        );
        for (code, attribute) in [
            (r#"if ui.button("Open User"#, r#"event(opens = "User")"#),
            (r#"if ui.button("Open Save"#, r#"event(opens = "Save")"#),
            ("if *user_modal_open", r#"scope(component = "User")"#),
            ("if *save_modal_open", r#"scope(component = "Save")"#),
            (r#"if ui.button("Save")"#, r#"event(opens = "Save")"#),
            (r#"if ui.button("Cancel")"#, "event(closes_dialog, dismiss)"),
            (r#"if ui.button("No "#, "event(closes_dialog, dismiss)"),
            (r#"if ui.button("Yes "#, "event(closes_dialog)"),
        ] {
            self.mark("src/demo/modals.rs", code, attribute);
        }
    }

    /// Puts an attribute on the first statement that begins with `code`.
    fn mark(&self, file: &str, code: &str, attribute: &str) {
        self.edit(file, |text| {
            assert!(text.contains(code), "{file} does not hold {code:?}");
            text.replacen(code, &format!("#[{attribute}]\n{code}"), 1)
        });
    }

    fn eventcov(&self, line: &str) -> Outcome {
        let mut command = eventcov_in(&self.root);
        let builds = executable().ancestors().nth(2).unwrap();
        command
            .env("CARGO_TARGET_DIR", self.root.join("target"))
            .env("CARGO_BUILD_BUILD_DIR", builds);
        Outcome::of(command.args(line.split_whitespace()))
    }

    fn edit(&self, file: impl AsRef<Path>, change: impl FnOnce(String) -> String) {
        let text = fs::read_to_string(self.root.join(&file)).unwrap();
        self.write(file, change(text));
    }

    fn write(&self, file: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        let path = self.root.join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }
}
