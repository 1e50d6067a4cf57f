//! A scratch copy of `egui_demo_lib`, an application that others wrote, with an explorer.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Outcome, cargo, eventcov_in, executable, files_in, items, repository};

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
# Its ID Test shows a clash on purpose.
allow-id-clashes = true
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

const OPEN_AT_START: [&str; 3] = ["about_egui", "code_example", "widget_gallery"];

/// The copy, which is `eventcov-explore-demo` in the temporary folder.
#[derive(Debug)]
pub struct Demo {
    root: PathBuf,
}

impl Demo {
    /// Copies and annotates it.
    pub fn annotated() -> Self {
        let demo = Self::copy();
        demo.annotate();
        demo
    }

    /// Its folder.
    pub fn root(&self) -> &Path {
        &self.root
    }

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

    /// `init` does not follow the list of boxed demos, so this says what shows or opens each.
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
            let Some((_, rest)) = text.split_once("#[scope(window = \"") else {
                continue;
            };
            let window = rest.split('"').next().unwrap();
            if OPEN_AT_START.contains(&window) {
                let scope = format!("#[scope(window = {window:?}");
                self.write(
                    &file,
                    text.replace(&scope, &format!("{scope}, open_at_start")),
                );
            }
            if window != "about_egui" {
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
            r#"event(name = "show_about", shows = "about_egui")"#,
        );
        for (code, attribute) in [
            (r#"if ui.button("Open User"#, r#"event(opens = "ModalA")"#),
            (r#"if ui.button("Open Save"#, r#"event(opens = "ModalB")"#),
            (r#"if ui.button("Save")"#, r#"event(opens = "ModalB")"#),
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

    /// Runs `cargo eventcov` with the words of `line`.
    pub fn eventcov(&self, line: &str) -> Outcome {
        Outcome::of(self.command().args(line.split_whitespace()))
    }

    /// `cargo eventcov` in the copy.
    pub fn command(&self) -> Command {
        let mut command = eventcov_in(&self.root);
        let builds = executable().ancestors().nth(2).unwrap();
        command
            .env("CARGO_TARGET_DIR", self.root.join("target"))
            .env("CARGO_BUILD_BUILD_DIR", builds);
        command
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
