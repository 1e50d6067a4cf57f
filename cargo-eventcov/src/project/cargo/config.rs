//! Cargo's configuration as cargo layers it. cargo-config2 knows neither `include` nor `--config`.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

use cargo_metadata::cargo_platform::{Cfg, CfgExpr};
use toml::Value;

use crate::support::error::{Error, Result};
use crate::support::files;

/// Every source of values, the strongest first.
#[derive(Debug)]
pub(super) struct Config {
    layers: Vec<Layer>,
    current_folder: PathBuf,
}

/// One file, or one `--config`.
#[derive(Debug)]
struct Layer {
    values: Value,
    /// What its paths are relative to.
    root: PathBuf,
    /// It comes from the command line, and so goes before the environment.
    is_flag: bool,
}

/// A value, with what its paths are relative to.
pub(super) struct Entry<'a> {
    pub(super) value: Value,
    root: &'a Path,
}

impl Config {
    /// `flags` are the values of `--config`. Cargo has read them before, and explained any mistake.
    pub(super) fn load(flags: &[String]) -> Result<Self> {
        let here = env::current_dir().map_err(|error| Error::io("find", ".".as_ref(), &error))?;
        let mut config = Self {
            layers: Vec::new(),
            current_folder: here.clone(),
        };
        for flag in flags.iter().rev() {
            if here.join(flag).is_file() {
                config.add_file(&here.join(flag), true, &[])?;
            } else {
                config.add(flag, None, true, &[])?;
            }
        }
        for file in cargo_config2::Walk::new(&here) {
            config.add_file(&file, false, &[])?;
        }
        Ok(config)
    }

    fn add_file(&mut self, file: &Path, is_flag: bool, includers: &[&Path]) -> Result<()> {
        if includers.contains(&file) {
            return Err(Error::input("this configuration includes itself").in_file(file));
        }
        let includers = [includers, &[file]].concat();
        self.add(&files::read_text(file)?, Some(file), is_flag, &includers)
    }

    fn add(
        &mut self,
        text: &str,
        file: Option<&Path>,
        is_flag: bool,
        includers: &[&Path],
    ) -> Result<()> {
        let values = Value::Table(toml::from_str(text).unwrap_or_default());
        let above = |levels| {
            let folder = file.and_then(|file| file.ancestors().nth(levels));
            folder.unwrap_or(&self.current_folder).to_owned()
        };
        let (folder, root) = (above(1), above(2));
        let included = values.get("include").and_then(Value::as_array).cloned();
        self.layers.push(Layer {
            values,
            root,
            is_flag,
        });
        for entry in included.iter().flatten().rev() {
            let name = entry.get("path").unwrap_or(entry).as_str();
            let path = files::normalize(folder.join(name.unwrap_or_default()));
            // Cargo has refused a missing file, unless it is optional.
            if path.is_file() {
                self.add_file(&path, is_flag, includers)?;
            }
        }
        Ok(())
    }

    /// Every value of a key, the strongest first.
    fn all(&self, key: &[&str]) -> Vec<Entry<'_>> {
        let in_layers = |is_flag| {
            let layers = self.layers.iter().filter(move |it| it.is_flag == is_flag);
            layers.filter_map(|layer| {
                let value = (key.iter()).try_fold(&layer.values, |table, name| table.get(name))?;
                Some(Entry {
                    value: value.clone(),
                    root: &layer.root,
                })
            })
        };
        let in_environment = env::var(variable(key)).ok().map(|text| Entry {
            value: text.into(),
            root: &self.current_folder,
        });
        (in_layers(true)
            .chain(in_environment)
            .chain(in_layers(false)))
        .collect()
    }

    pub(super) fn get(&self, key: &[&str]) -> Option<Entry<'_>> {
        self.all(key).into_iter().next()
    }

    /// The tables under `target` that have this key, each with whether it is from the command line.
    fn targets_with(&self, key: &str) -> impl Iterator<Item = (&str, bool)> {
        self.layers.iter().flat_map(move |layer| {
            let tables = layer.values.get("target").and_then(Value::as_table);
            let tables = tables.into_iter().flatten();
            let having = tables.filter(move |(_, table)| table.get(key).is_some());
            having.map(|(name, _)| (name.as_str(), layer.is_flag))
        })
    }

    /// Whether `--config` names a runner for any target.
    pub(super) fn has_runner_flag(&self) -> bool {
        self.targets_with("runner").any(|(_, is_flag)| is_flag)
    }

    /// Whether a table such as `target.'cfg(unix)'` matters, so that rustc must be asked.
    pub(super) fn depends_on_cfg(&self) -> bool {
        let keys = ["linker", "runner", "rustflags"].into_iter();
        let mut tables = keys.flat_map(|key| self.targets_with(key));
        tables.any(|(name, _)| name.starts_with("cfg("))
    }

    /// The tables with this key that apply to a target, its own first.
    fn matching<'a>(&'a self, key: &'a str, triple: &'a str, cfg: &[Cfg]) -> Vec<&'a str> {
        let mut names = Vec::from_iter(self.targets_with(key).map(|(name, _)| name));
        names.retain(|name| CfgExpr::matches_key(name, cfg));
        names.sort_unstable();
        names.dedup();
        [vec![triple], names].concat()
    }

    /// The `runner` or the `linker` of a target with its arguments, or nothing.
    pub(super) fn program(&self, key: &str, triple: &str, cfg: &[Cfg]) -> Vec<String> {
        let mut tables = self.matching(key, triple, cfg).into_iter();
        let Some(entry) = tables.find_map(|table| self.get(&["target", table, key])) else {
            return Vec::new();
        };
        let mut words = entry.words();
        if let Some(program) = words.first_mut()
            && program.contains(std::path::is_separator)
        {
            *program = entry.root.join(&*program).to_string_lossy().into_owned();
        }
        words
    }

    /// The flags that cargo gives rustc. They come whole from the first source that has any.
    pub(super) fn rustflags(&self, triple: &str, cfg: &[Cfg]) -> Vec<String> {
        if let Ok(encoded) = env::var("CARGO_ENCODED_RUSTFLAGS") {
            return encoded.split_terminator('\x1f').map(Into::into).collect();
        }
        if let Ok(line) = env::var("RUSTFLAGS") {
            return line.split_whitespace().map(Into::into).collect();
        }
        let joined = |key: &[&str]| {
            let mut entries = self.all(key);
            // Lists are joined, and a string replaces what is weaker.
            if entries.first().is_some_and(|entry| entry.value.is_str()) {
                entries.truncate(1);
            }
            Vec::from_iter(entries.iter().rev().flat_map(Entry::words))
        };
        let tables = self.matching("rustflags", triple, cfg).into_iter();
        match Vec::from_iter(tables.flat_map(|table| joined(&["target", table, "rustflags"]))) {
            none if none.is_empty() => joined(&["build", "rustflags"]),
            flags => flags,
        }
    }

    /// The variables that `[env]` sets in this environment.
    pub(super) fn variables(&self) -> BTreeMap<String, PathBuf> {
        let mut variables = BTreeMap::new();
        for Layer { values, root, .. } in self.layers.iter().rev() {
            let table = values.get("env").and_then(Value::as_table);
            for (name, setting) in table.into_iter().flatten() {
                let is = |option| setting.get(option).and_then(Value::as_bool) == Some(true);
                if let Some(value) = setting.get("value").unwrap_or(setting).as_str()
                    && (is("force") || env::var_os(name).is_none())
                {
                    let base = if is("relative") { root } else { Path::new("") };
                    variables.insert(name.clone(), base.join(value));
                }
            }
        }
        variables
    }
}

impl Entry<'_> {
    /// Cargo takes a list as an array, or as a string with spaces.
    pub(super) fn words(&self) -> Vec<String> {
        match &self.value {
            Value::String(line) => line.split_whitespace().map(str::to_owned).collect(),
            other => other.clone().try_into().unwrap_or_default(),
        }
    }
}

/// The variable that stands for a key.
pub(super) fn variable(key: &[&str]) -> String {
    format!("CARGO_{}", key.join("_").replace(['-', '.'], "_")).to_uppercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_goes_before_what_it_includes_and_a_later_include_before_an_earlier() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        let runner = |main: &str| {
            files::write_atomic(&path(".cargo/config.toml"), main).unwrap();
            let mut config = Config {
                layers: Vec::new(),
                current_folder: path("src"),
            };
            config.add_file(&path(".cargo/config.toml"), false, &[])?;
            Ok::<_, Error>(config.program("runner", "board", &["unix".parse().unwrap()]))
        };
        for (name, text) in [
            (".cargo/a.toml", "target.board.runner = 'a -x'"),
            (".cargo/sub/b.toml", "target.board.runner = ['bin/b']"),
            (".cargo/c.toml", "target.'cfg(unix)'.runner = 'c'"),
            (".cargo/d.toml", "target.'cfg(windows)'.runner = 'd'"),
        ] {
            files::write_atomic(&path(name), text).unwrap();
        }
        let b = path(".cargo").join("bin/b");
        for (main, expected) in [
            ("include = ['sub/b.toml', 'a.toml']", &["a", "-x"][..]),
            ("include = ['a.toml', 'sub/b.toml']", &[b.to_str().unwrap()]),
            ("include = ['a.toml']\ntarget.board.runner = 'm'", &["m"]),
            ("include = ['a.toml', 'c.toml']", &["a", "-x"]),
            ("include = [{ path = 'c.toml' }, 'd.toml']", &["c"]),
            ("include = [{ path = 'none.toml', optional = true }]", &[]),
        ] {
            assert_eq!(runner(main).unwrap(), expected, "{main}");
        }
        assert!(runner("include = ['../.cargo/config.toml']").is_err());
    }
}
