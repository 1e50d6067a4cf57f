//! A real git repository.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use eventcov_tests::Outcome;

pub(crate) struct Repository(pub(crate) PathBuf);

impl Repository {
    pub(crate) fn init(folder: &Path) -> Self {
        let repository = Self(folder.to_owned());
        repository.git("init --initial-branch=main");
        fs::write(folder.join(".gitignore"), "target\n*.diff\n").unwrap();
        repository
    }

    /// Runs git without the user's configuration, and returns its output.
    #[track_caller]
    pub(crate) fn git(&self, args: &str) -> String {
        let mut git = Command::new("git");
        isolate(&mut git).current_dir(&self.0);
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]);
        let output = Outcome::of(git.args(args.split(' '))).exits(0).stdout;
        output.trim_end().to_owned()
    }

    #[track_caller]
    pub(crate) fn commit(&self) -> String {
        self.git("add --all");
        self.git("commit --allow-empty --message=change");
        self.git("rev-parse HEAD")
    }
}

/// A hook that runs these tests sets variables that name its own repository.
pub(crate) fn isolate(command: &mut Command) -> &mut Command {
    for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
        command.env_remove(name);
    }
    command.env("GIT_CONFIG_NOSYSTEM", "1");
    command.env("GIT_CONFIG_GLOBAL", "/dev/null")
}
