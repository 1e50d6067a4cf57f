//! Scratch copies of the two crates, and what their authors would do to annotate them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use eventcov_tests::{Outcome, cargo, eventcov_in, files_in, repository};

/// Folder, package and version.
const CRATES: [(&str, &str, &str); 5] = [
    ("demo", "egui_demo_lib", "0.37.0"),
    ("fd", "egui-file-dialog", "0.15.0"),
    ("kittest", "egui_kittest", "0.37.0"),
    ("egui_of_demo", "egui", "0.37.0"),
    ("egui_of_fd", "egui", "0.36.2"),
];

const WORKSPACE: &str = r#"
[workspace]
resolver = "2"
members = ["demo", "fd"]
exclude = ["kittest", "egui_of_demo", "egui_of_fd", "fetch"]

[profile.dev]
debug = "line-tables-only"

[profile.dev.package."*"]
debug = false

[profile.dev.package]
"egui@0.37.0".opt-level = 2
"epaint@0.37.0".opt-level = 2
"emath@0.37.0".opt-level = 2

[patch.crates-io]
egui_kittest = { path = "kittest" }
"#;

/// The sections of the manifests that need a window, a GPU or a long build.
const UNUSED: [&str; 7] = [
    "[[bench]]",
    "[[example]]",
    "[dev-dependencies.criterion]",
    "[dev-dependencies.mimalloc]",
    "[dev-dependencies.rand]",
    "[dev-dependencies.eframe]",
    "[dev-dependencies.image]\nversion = \"0.25.5\"",
];

pub(crate) struct Copies {
    pub(crate) root: PathBuf,
}

impl Copies {
    /// Unannotated copies, in the temporary folder, which `TMPDIR` chooses on Unix.
    ///
    /// Only the build folder and the lock file are kept from an earlier run.
    pub(crate) fn fresh() -> Self {
        let copies = Self {
            root: std::env::temp_dir().join("eventcov-trial"),
        };
        for (source, (folder, ..)) in copies.fetch().iter().zip(CRATES) {
            let copy = copies.root.join(folder);
            if !["demo", "fd"].contains(&folder) && copy.exists() {
                continue;
            }
            let _ = fs::remove_dir_all(&copy);
            for file in files_in(source)
                .iter()
                .filter(|file| !file.ends_with("Cargo.lock"))
            {
                copies.write(
                    copy.join(file.strip_prefix(source).unwrap()),
                    fs::read(file).unwrap(),
                );
            }
            if folder == "kittest" {
                copies.edit("kittest/src/lib.rs", |text| {
                    text + include_str!("added/snapshots.rs")
                });
            } else if folder.starts_with("egui") {
                let hook = "let res = self.get_response(w);";
                let traced = format!("{hook}\n{}", include_str!("added/origins.rs"));
                copies.replace(&format!("{folder}/src/context.rs"), hook, &traced);
            }
        }
        copies.write("Cargo.toml", WORKSPACE);
        let examples = [
            ("demo", "demo", include_str!("added/demo.rs")),
            ("fd", "dialog", include_str!("added/dialog.rs")),
        ];
        for (folder, example, source) in examples {
            copies.write(
                format!("{folder}/examples/census.rs"),
                include_str!("added/census.rs"),
            );
            copies.write(format!("{folder}/examples/{example}.rs"), source);
            copies.edit(format!("{folder}/Cargo.toml"), |manifest| {
                let sections = manifest
                    .split("\n[")
                    .skip(1)
                    .map(|section| format!("[{section}\n"));
                let is_used = |section: &String| {
                    let is_loaders = section.contains("all_loaders");
                    !is_loaders && !UNUSED.iter().any(|unused| section.starts_with(unused))
                };
                let kept: String = sections.filter(is_used).collect();
                let kept = kept.replace("\"wgpu\",", "").replace("\"snapshot\",", "");
                format!("{kept}[[example]]\nname = \"{example}\"\ntest = false\n")
            });
        }
        copies
    }

    /// Has cargo download the crates, and returns their folders.
    fn fetch(&self) -> [PathBuf; 5] {
        let wanted = CRATES
            .map(|(key, name, version)| {
                format!("{key} = {{ package = {name:?}, version = \"={version}\" }}\n")
            })
            .concat();
        self.write(
            "fetch/Cargo.toml",
            format!("[package]\nname = \"fetch\"\n[workspace]\n[dependencies]\n{wanted}"),
        );
        self.write("fetch/src/lib.rs", "");
        let metadata = [
            "metadata",
            "--format-version=1",
            "--filter-platform=host-tuple",
            "--manifest-path=fetch/Cargo.toml",
        ];
        let metadata = self.cargo(&metadata).exits(0).json();
        CRATES.map(|(_, name, version)| {
            let mut packages = metadata["packages"].as_array().unwrap().iter();
            let package = packages
                .find(|it| it["name"] == name && it["version"] == version)
                .unwrap();
            Path::new(package["manifest_path"].as_str().unwrap())
                .parent()
                .unwrap()
                .to_owned()
        })
    }

    /// Annotates both crates, and returns the number of lines that this adds to each.
    pub(crate) fn annotate(&self) -> [usize; 2] {
        let before = ["demo", "fd"].map(|folder| self.lines(folder));
        let mut init = eventcov_in(&self.root);
        Outcome::of(
            init.args(["init", "--workspace", "--write", "--path"])
                .arg(repository()),
        )
        .exits(0);
        [self.lines("demo") - before[0], self.lines("fd") - before[1]]
    }

    /// Puts the attribute on every other impl and free function too.
    pub(crate) fn annotate_everything(&self) {
        for file in [self.sources("demo"), self.sources("fd")].concat() {
            self.edit(file, |text| {
                let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
                for item in syn::parse_file(&text).unwrap().items {
                    let keyword = match item {
                        syn::Item::Impl(item) => item.impl_token.span,
                        syn::Item::Fn(item) => item.sig.fn_token.span,
                        _ => continue,
                    };
                    lines[keyword.start().line - 1].insert_str(0, "#[eventcov::component] ");
                }
                lines.join("\n")
            });
        }
    }

    pub(crate) fn cargo(&self, arguments: &[&str]) -> Outcome {
        let mut command = cargo();
        command.args(arguments).current_dir(&self.root);
        Outcome::of(command.env("CARGO_TARGET_DIR", self.root.join("target")))
    }

    /// Builds an example, and keeps it under a name of its own.
    pub(crate) fn example(&self, example: &str, mode: &str, features: &[&str]) -> PathBuf {
        self.cargo(&[&["build", "--workspace", "--example", example], features].concat())
            .exits(0);
        let program = |name: &str| {
            self.root.join(format!(
                "target/debug/examples/{name}{}",
                std::env::consts::EXE_SUFFIX
            ))
        };
        let kept = program(&format!("{example}_{mode}"));
        fs::copy(program(example), &kept).unwrap();
        kept
    }

    /// Runs an example, which records if it was built to.
    pub(crate) fn run(&self, program: &Path, arguments: &[&str], traces: &Path) -> Outcome {
        let mut command = Command::new(program);
        Outcome::of(
            command
                .args(arguments)
                .current_dir(&self.root)
                .env("EVENTCOV_TRACES", traces),
        )
        .exits(0)
    }

    pub(crate) fn sources(&self, folder: &str) -> Vec<PathBuf> {
        let mut files = files_in(&self.root.join(folder).join("src"));
        files.retain(|file| file.extension().is_some_and(|extension| extension == "rs"));
        files
    }

    #[track_caller]
    pub(crate) fn replace(&self, file: &str, old: &str, new: &str) {
        self.edit(file, |text| {
            assert!(text.contains(old), "{file} does not hold {old:?}");
            text.replacen(old, new, 1)
        });
    }

    fn lines(&self, folder: &str) -> usize {
        let texts = self
            .sources(folder)
            .into_iter()
            .map(|file| fs::read_to_string(file).unwrap());
        texts.map(|text| text.lines().count()).sum()
    }

    fn edit(&self, file: impl AsRef<Path>, change: impl FnOnce(String) -> String) {
        self.write(
            &file,
            change(fs::read_to_string(self.root.join(&file)).unwrap()),
        );
    }

    fn write(&self, file: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        let path = self.root.join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }
}
