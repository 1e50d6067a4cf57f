//! Cargo's own flags.

use std::path::PathBuf;
use std::process::Command;

/// The flags that decide what is built, and so what the model holds.
#[derive(Clone, Debug, Default, PartialEq, Eq, clap::Args)]
#[command(next_help_heading = "Cargo options")]
pub(crate) struct CargoArgs {
    /// Package to cover
    #[arg(short, long, value_name = "SPEC")]
    pub(crate) package: Vec<String>,
    /// Cover all packages in the workspace
    #[arg(long, alias = "all")]
    pub(crate) workspace: bool,
    /// Leave a package out of --workspace
    #[arg(long, value_name = "SPEC", requires = "workspace")]
    pub(crate) exclude: Vec<String>,
    /// Features to activate, separated by spaces or commas
    #[arg(short = 'F', long)]
    pub(crate) features: Vec<String>,
    /// Activate all features
    #[arg(long)]
    pub(crate) all_features: bool,
    /// Do not activate the `default` feature
    #[arg(long)]
    pub(crate) no_default_features: bool,
    /// Build with the release profile
    #[arg(short, long)]
    pub(crate) release: bool,
    /// Build with this profile
    #[arg(long, value_name = "NAME")]
    pub(crate) profile: Option<String>,
    /// Build for this target
    #[arg(long, value_name = "TRIPLE")]
    pub(crate) target: Option<String>,
    /// Folder for everything that is built or stored
    #[arg(long, value_name = "DIR")]
    pub(crate) target_dir: Option<PathBuf>,
    /// Path to Cargo.toml
    #[arg(long, value_name = "PATH")]
    pub(crate) manifest_path: Option<PathBuf>,
    /// Number of parallel jobs
    #[arg(short, long, value_name = "N", allow_negative_numbers = true)]
    pub(crate) jobs: Option<String>,
    /// Fail if Cargo.lock would change
    #[arg(long)]
    pub(crate) locked: bool,
    /// Do not use the network
    #[arg(long)]
    pub(crate) offline: bool,
    /// Both --locked and --offline
    #[arg(long)]
    pub(crate) frozen: bool,
    /// Ignore the packages' `rust-version`
    #[arg(long)]
    pub(crate) ignore_rust_version: bool,
    /// Override a value of cargo's configuration
    #[arg(long, value_name = "KEY=VALUE|PATH")]
    pub(crate) config: Vec<String>,
    /// An unstable flag of cargo
    #[arg(short = 'Z', value_name = "FLAG")]
    pub(crate) unstable: Vec<String>,
    /// Print less
    #[arg(short, long, conflicts_with = "verbose")]
    pub(crate) quiet: bool,
    /// Log what is done, and make cargo print more; twice for every detail
    #[arg(short, long, action = clap::ArgAction::Count)]
    pub(crate) verbose: u8,
    /// Variables for cargo's builds, and for what they built.
    #[arg(skip)]
    pub(crate) env: Vec<(String, String)>,
}

impl CargoArgs {
    pub(crate) fn feature_names(&self) -> impl Iterator<Item = &str> {
        self.features
            .iter()
            .flat_map(|list| list.split([' ', ',']))
            .filter(|name| !name.is_empty())
    }

    pub(crate) fn selects_packages(&self) -> bool {
        self.workspace || !self.package.is_empty()
    }

    /// The profile that `cargo test` would build with.
    pub(crate) fn test_profile(&self) -> &str {
        self.profile
            .as_deref()
            .unwrap_or(if self.release { "release" } else { "test" })
    }

    /// The flags that every cargo command takes, `metadata` included.
    pub(crate) fn general_flags(&self) -> Vec<String> {
        let mut flags = switches([
            ("--locked", self.locked),
            ("--offline", self.offline),
            ("--frozen", self.frozen),
        ]);
        flags.extend(valued("--config", &self.config));
        flags.extend(self.unstable.iter().map(|flag| format!("-Z{flag}")));
        flags
    }

    /// Adds the flags that cargo's build commands and nextest spell alike.
    pub(crate) fn add_build_flags(&self, command: &mut Command) {
        command
            .envs(self.env.clone())
            .args(self.general_flags())
            .args(valued("--target", &self.target));
        command.args(switches([(
            "--ignore-rust-version",
            self.ignore_rust_version,
        )]));
        if let Some(folder) = &self.target_dir {
            command.arg("--target-dir").arg(folder);
        }
    }

    /// The profile, jobs, manifest and verbosity, which nextest is told in other ways.
    pub(crate) fn cargo_only_flags(&self) -> Vec<String> {
        let mut flags = vec![format!("--profile={}", self.test_profile())];
        flags.extend(valued("--jobs", &self.jobs));
        let manifest = self.manifest_path.iter();
        flags.extend(manifest.map(|path| format!("--manifest-path={}", path.display())));
        flags.extend(switches([("--quiet", self.quiet)]));
        flags.extend((0..self.verbose).map(|_| "--verbose".to_owned()));
        flags
    }
}

/// The flags that choose which tests run. They never change the model.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Test selection")]
pub(crate) struct TargetArgs {
    /// Run only the library's unit tests
    #[arg(long)]
    pub(super) lib: bool,
    /// Run the unit tests of this binary
    #[arg(long, value_name = "NAME")]
    pub(crate) bin: Vec<String>,
    /// Run the unit tests of all binaries
    #[arg(long)]
    bins: bool,
    /// Run this integration test
    #[arg(long, value_name = "NAME")]
    pub(crate) test: Vec<String>,
    /// Run all targets that have `test = true`
    #[arg(long)]
    tests: bool,
    /// Run the tests of this example
    #[arg(long, value_name = "NAME")]
    pub(crate) example: Vec<String>,
    /// Run the tests of all examples
    #[arg(long)]
    examples: bool,
    /// Run the tests of this benchmark
    #[arg(long, value_name = "NAME")]
    pub(crate) bench: Vec<String>,
    /// Run all targets that have `bench = true`
    #[arg(long)]
    benches: bool,
    /// Run the tests of all targets, without doctests
    #[arg(long)]
    all_targets: bool,
}

impl TargetArgs {
    pub(crate) fn flags(&self) -> Vec<String> {
        let mut flags = switches([
            ("--lib", self.lib),
            ("--bins", self.bins),
            ("--tests", self.tests),
            ("--examples", self.examples),
            ("--benches", self.benches),
            ("--all-targets", self.all_targets),
        ]);
        for (flag, names) in [
            ("--bin", &self.bin),
            ("--test", &self.test),
            ("--example", &self.example),
            ("--bench", &self.bench),
        ] {
            flags.extend(valued(flag, names));
        }
        flags
    }
}

/// The flags that are on.
pub(crate) fn switches<const N: usize>(flags: [(&str, bool); N]) -> Vec<String> {
    flags
        .into_iter()
        .filter(|(_, on)| *on)
        .map(|(flag, _)| flag.to_owned())
        .collect()
}

/// `flag=value` for each value.
pub(crate) fn valued<'a>(flag: &str, values: impl IntoIterator<Item = &'a String>) -> Vec<String> {
    values
        .into_iter()
        .map(|value| format!("{flag}={value}"))
        .collect()
}
