//! Asks executables which annotations they hold, and remembers the answers.

use std::cell::OnceCell;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::SystemTime;

use eventcov_model::annotations::{Site, TraceError, parse_registry};
use eventcov_protocol::{Marker, variables};
use memchr::memmem;
use serde::{Deserialize, Serialize};

use super::{Executable, Platform, Workspace, folder};
use crate::support::error::{Error, Result};
use crate::support::{files, process};

/// Bytes that every binary with the standard test harness holds.
const LIBTEST: &[u8] = b"RUST_TEST_SHUFFLE_SEED";

/// What an executable holds.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Contents {
    /// It links eventcov with recording on.
    pub(crate) records: bool,
    /// Its harness is libtest.
    pub(crate) libtest: bool,
    /// It could not be asked without running its `main`.
    pub(super) unasked: bool,
    /// It is `None` unless the executable was asked.
    pub(crate) checksum: Option<String>,
    pub(super) sites: Vec<Site>,
}

/// What an executable says of its annotations.
pub(crate) struct Answer {
    sites: Vec<Site>,
    /// Differs between two builds only if their annotations do.
    pub(crate) checksum: String,
}

impl Answer {
    /// Runs an executable's command, and has it answer in this file.
    pub(crate) fn ask(command: &mut Command, file: &Path) -> Result<Result<Self, String>> {
        let _ = fs::remove_file(file);
        command
            .arg("--list")
            .env(variables::REGISTRY, file)
            .env(variables::TRACES, "")
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::piped());
        let output = process::output(command)?;
        let text = fs::read_to_string(file);
        let _ = fs::remove_file(file);
        let complaint = String::from_utf8_lossy(&output.stderr);
        Ok(text
            .map_err(|_| format!("it gave no answer ({})", output.status))
            .and_then(|text| Self::parse(&text).map_err(|error| error.to_string()))
            .map_err(|cause| format!("{cause}\n{complaint}")))
    }

    fn parse(text: &str) -> Result<Self, TraceError> {
        // The linker chooses their order.
        let mut lines = Vec::from_iter(text.lines());
        lines.sort_unstable();
        Ok(Self {
            sites: parse_registry(text)?,
            checksum: crate::support::checksum(lines.concat().as_bytes()),
        })
    }
}

/// Tells one build of an executable from another.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stamp {
    pub(crate) path: PathBuf,
    size: u64,
    modified: SystemTime,
    release: String,
}

impl Stamp {
    pub(crate) fn of(path: &Path) -> Result<Self> {
        let failed = |error| Error::io("read", path, &error);
        let metadata = fs::metadata(path).map_err(failed)?;
        Ok(Self {
            path: path.to_owned(),
            size: metadata.len(),
            modified: metadata.modified().map_err(failed)?,
            release: env!("CARGO_PKG_VERSION").to_owned(),
        })
    }
}

/// Starts the workspace's executables outside cargo.
#[derive(Debug)]
pub(crate) struct Launcher {
    pub(crate) platform: Platform,
    pub(super) link_paths: Vec<PathBuf>,
    standard_library: OnceCell<Option<PathBuf>>,
}

impl Launcher {
    pub(super) fn new(platform: Platform, link_paths: Vec<PathBuf>) -> Self {
        Self {
            platform,
            link_paths,
            standard_library: OnceCell::new(),
        }
    }

    pub(crate) fn command(&self, workspace: &Workspace, executable: &Executable) -> Command {
        let beside = executable.path.parent().unwrap_or(&executable.path);
        let standard = self
            .standard_library
            .get_or_init(|| self.platform.standard_library());
        let mut libraries = self.link_paths.clone();
        libraries.extend([beside.to_owned(), beside.join("deps")]);
        libraries.extend(standard.clone());
        let mut command = self.platform.command(&executable.path, &libraries);
        command.envs(workspace.args.env.clone());
        if let Some(package) = workspace.package(&executable.package) {
            command
                .env("CARGO_MANIFEST_DIR", folder(package))
                .env("CARGO_MANIFEST_PATH", &package.manifest_path)
                .env("CARGO_PKG_NAME", package.name.as_str())
                .env("CARGO_PKG_VERSION", package.version.to_string());
        }
        command
    }

    pub(super) fn contents(
        &self,
        workspace: &Workspace,
        executable: &Executable,
    ) -> Result<Contents> {
        let path = &executable.path;
        let stamp = Stamp::of(path)?;
        let mut name = DefaultHasher::new();
        (executable.id(), executable.is_test).hash(&mut name);
        let cache = (workspace.output.join("cache")).join(format!("{:016x}.json", name.finish()));
        if let Ok(bytes) = fs::read(&cache)
            && let Ok((known, contents)) = serde_json::from_slice::<(Stamp, Contents)>(&bytes)
            && known == stamp
            && (contents.sites.is_empty() || contents.checksum.is_some())
        {
            return Ok(contents);
        }
        let contents = self.examine(workspace, executable)?;
        files::write_json(&cache, &(stamp, &contents))?;
        Ok(contents)
    }

    fn examine(&self, workspace: &Workspace, executable: &Executable) -> Result<Contents> {
        let path = &executable.path;
        let scanned = File::open(path).and_then(scan);
        let (marker, libtest) = scanned.map_err(|error| Error::io("read", path, &error))?;
        let mut contents = Contents {
            records: marker.is_some(),
            libtest: libtest && executable.is_test,
            ..Contents::default()
        };
        if let Some(marker) = marker {
            Marker::FORMAT.check(marker.protocol).map_err(|_| {
                let version = &marker.version;
                Error::input(format!(
                    "eventcov {version} is too new for this cargo-eventcov"
                ))
                .in_file(workspace.manifest())
                .help("upgrade the command with `cargo install cargo-eventcov`")
            })?;
            contents.unasked = !marker.answers_before_main && !executable.is_test;
            if !contents.unasked {
                let answer = self.ask(workspace, executable)?;
                (contents.sites, contents.checksum) = (answer.sites, Some(answer.checksum));
            }
        }
        for site in &mut contents.sites {
            let file = &mut site.declaration.file;
            let path = self.platform.source_file(Path::new(file), &workspace.root);
            *file = workspace.source_name(&path);
        }
        Ok(contents)
    }

    fn ask(&self, workspace: &Workspace, executable: &Executable) -> Result<Answer> {
        let mut command = self.command(workspace, executable);
        if let Some(package) = workspace.package(&executable.package) {
            command.current_dir(folder(package));
        }
        Answer::ask(&mut command, &workspace.output.join("registry.tmp"))?.map_err(|cause| {
            let id = executable.id();
            Error::input(format!("cannot read the annotations of `{id}`: {cause}"))
                .in_file(&executable.path)
                .help("check that it can run here, that the disk has room, and that a runner passes on the EVENTCOV_* variables")
        })
    }
}

/// Whether an executable that cargo has not described is a libtest binary that records.
pub(crate) fn holds_recording_tests(executable: &Path) -> bool {
    matches!(File::open(executable).and_then(scan), Ok((Some(_), true)))
}

/// Finds the runtime's marker and libtest, a block at a time: test binaries can be very large.
fn scan(mut file: impl Read) -> io::Result<(Option<Marker>, bool)> {
    const BLOCK: u64 = 1 << 18;
    let (mut marker, mut libtest) = (None, false);
    let mut window = Vec::new();
    while !(marker.is_some() && libtest) && file.by_ref().take(BLOCK).read_to_end(&mut window)? > 0
    {
        marker = marker.or_else(|| {
            memmem::find_iter(&window, Marker::PREFIX).find_map(|at| Marker::parse(&window[at..]))
        });
        libtest |= memmem::find(&window, LIBTEST).is_some();
        window.drain(..window.len().saturating_sub(2 * Marker::MAX_LEN));
    }
    Ok((marker, libtest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_marker_is_found_across_blocks() {
        let marker = format!("{}1/linkme/0.1.0;", Marker::PREFIX);
        for before_the_boundary in 0..=marker.len() {
            let mut bytes = vec![0; (1 << 18) - before_the_boundary];
            bytes.extend(marker.bytes());
            let (found, libtest) = scan(bytes.as_slice()).unwrap();
            assert_eq!(found.unwrap().version, "0.1.0");
            assert!(!libtest);
        }
    }
}
