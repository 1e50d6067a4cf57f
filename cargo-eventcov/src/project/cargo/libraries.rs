//! Links a library into an empty program, to read it as its users would get it. Its own unit tests
//! lack whatever `cfg(not(test))` holds, and cargo has no way to link it into anything else.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::process::Stdio;
use std::{env, fs};

use cargo_metadata::{Artifact, BuildScript, TargetKind};

use super::{Executable, Platform, Stamp, Workspace};
use crate::support::error::Result;
use crate::support::{files, process};

/// It is no crate's name, so no site passes for the program's own.
const PROGRAM: &str = "(linked library)";

/// What rustc needs to link the libraries of a build.
#[derive(Debug, Default)]
pub(super) struct Libraries {
    /// The files of each member's library.
    files: BTreeMap<String, Vec<PathBuf>>,
    /// Values of `-L`.
    searched: BTreeSet<String>,
}

impl Libraries {
    /// `member` is the name of the artifact's package, if it is in the workspace.
    pub(super) fn add(&mut self, artifact: &Artifact, member: Option<&str>) {
        if artifact.executable.is_some() || artifact.target.is_custom_build() {
            return;
        }
        let files = artifact.filenames.iter();
        let folders = files.clone().filter_map(|file| file.parent());
        (self.searched).extend(folders.map(|folder| format!("dependency={folder}")));
        let files = files.filter(|file| matches!(file.extension(), Some("rlib" | "rmeta")));
        let files = Vec::from_iter(files.map(PathBuf::from));
        if let Some(member) = member.filter(|_| !files.is_empty()) {
            self.files.insert(member.to_owned(), files);
        }
    }

    pub(super) fn add_script(&mut self, script: &BuildScript) {
        (self.searched).extend(script.linked_paths.iter().map(ToString::to_string));
    }

    /// Gives `None` if the package has no such library, or if that needs more to be linked than
    /// cargo's messages tell.
    pub(super) fn link(
        &self,
        package: &str,
        workspace: &Workspace,
        platform: &Platform,
    ) -> Result<Option<Executable>> {
        let Some(files) = self.files.get(package) else {
            return Ok(None);
        };
        let folder = workspace.output.join("cache").join(package);
        let path = folder.join(format!("program{}", env::consts::EXE_SUFFIX));
        let (source, linked) = (folder.join("main.rs"), folder.join("linked.json"));
        let stamp = Stamp::of(&files[0])?;
        if files::read_json::<Stamp>(&linked).ok().as_ref() != Some(&stamp) {
            let _ = fs::remove_file(&path);
            files::write_atomic(&source, "use library as _;\nfn main() {}\n")?;
            let mut rustc = platform.rustc_to_link();
            rustc.args(["--edition=2021", "-Cstrip=debuginfo"]);
            rustc.arg(&source).arg("-o").arg(&path);
            rustc.args(self.searched.iter().map(|folder| format!("-L{folder}")));
            rustc.args((files.iter()).map(|file| format!("--extern=library={}", file.display())));
            rustc.current_dir(&workspace.root).stderr(Stdio::null());
            if !process::output(&mut rustc).is_ok_and(|output| output.status.success()) {
                return Ok(None);
            }
            files::write_json(&linked, &stamp)?;
        }
        Ok(Some(Executable {
            path,
            package: package.to_owned(),
            name: PROGRAM.to_owned(),
            kind: TargetKind::Test,
            // Like a test binary, and unlike an application, it is safe to start.
            is_test: true,
        }))
    }
}
