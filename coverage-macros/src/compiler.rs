//! The dependencies of the crate that is being compiled, from the compiler's command line.

use std::sync::LazyLock;
use std::{env, fs};

/// One `--extern`.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Dependency {
    /// What the crate calls it.
    pub(crate) name: String,
    /// What it calls itself, by the name of its file.
    pub(crate) own_name: String,
}

/// Empty in an editor, which expands macros without the compiler.
pub(crate) static DEPENDENCIES: LazyLock<Vec<Dependency>> = LazyLock::new(|| {
    let mut arguments = Vec::new();
    for argument in env::args_os() {
        let argument = argument.to_string_lossy();
        // Cargo passes a long command line in a file.
        match argument.strip_prefix('@').map(fs::read_to_string) {
            Some(Ok(lines)) => arguments.extend(lines.lines().map(str::to_owned)),
            _ => arguments.push(argument.into_owned()),
        }
    }
    dependencies(&arguments)
});

fn dependencies(arguments: &[String]) -> Vec<Dependency> {
    let apart = arguments
        .windows(2)
        .filter(|pair| pair[0] == "--extern")
        .map(|pair| pair[1].as_str());
    let joined = arguments
        .iter()
        .filter_map(|argument| argument.strip_prefix("--extern="));
    let dependencies = apart.chain(joined).filter_map(|value| {
        let (name, path) = value.split_once('=').unwrap_or((value, ""));
        let name = name.rsplit(':').next()?;
        let file = path.rsplit(['/', '\\']).next()?.strip_prefix("lib");
        let own_name = file.unwrap_or(name).split(['-', '.']).next()?;
        Some(Dependency {
            name: name.to_owned(),
            own_name: own_name.to_owned(),
        })
    });
    dependencies.collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn reads_each_spelling_of_extern() {
        let line = r"rustc --extern egui=/a=b/libegui.rlib --extern=eframe --extern priv:log=c:/log -L egui_winit --extern cov=c:\a-b\libeventcov-1f.rmeta";
        let arguments: Vec<_> = line.split(' ').map(str::to_owned).collect();
        let found = super::dependencies(&arguments);
        assert_eq!(
            Vec::from_iter(found.iter().map(|it| (&*it.name, &*it.own_name))),
            [
                ("egui", "egui"),
                ("log", "log"),
                ("cov", "eventcov"),
                ("eframe", "eframe")
            ]
        );
    }
}
