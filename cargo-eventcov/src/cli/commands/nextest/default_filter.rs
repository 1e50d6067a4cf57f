//! The tests that a profile of nextest leaves out.

use std::path::{Path, PathBuf};

use toml::Value;

use super::flags::PassedOn;
use crate::project::cargo::Workspace;
use crate::support::error::Result;
use crate::support::files;

const DEFAULT: &str = "default";
const KEY: &str = "default-filter";

/// The `default-filter` that the flags have chosen, unless it is that of a plain run. Tests that a
/// plain run leaves out are no part of the suite, like ignored ones.
pub(super) fn of(
    workspace: &Workspace,
    profile: Option<&str>,
    flags: &PassedOn,
) -> Result<Option<String>> {
    if flags
        .filters
        .iter()
        .any(|it| it == "--ignore-default-filter")
    {
        return Ok(None);
    }
    let usual = workspace.root.join(".config/nextest.toml");
    let own = (flags.values("--config-file").last()).map_or(usual.clone(), PathBuf::from);
    let of_tools = (flags.values("--tool-config-file"))
        .filter_map(|given| Some(PathBuf::from(given.split_once(':')?.1)));
    let configs = [own].into_iter().chain(of_tools).map(|file| read(&file));
    let configs = configs.collect::<Result<Vec<_>>>()?;
    let from_environment = std::env::var("NEXTEST_PROFILE").ok();
    let profile = profile.or(from_environment.as_deref()).unwrap_or(DEFAULT);
    let chosen = filter(&configs, profile);
    Ok((chosen != filter(&[read(&usual)?], DEFAULT)).then(|| format!("{KEY}={chosen}")))
}

/// nextest itself explains a file that is missing or wrong.
fn read(file: &Path) -> Result<Value> {
    let text = file.is_file().then(|| files::read_text(file)).transpose()?;
    let table = text.and_then(|text| toml::from_str(&text).ok());
    Ok(Value::Table(table.unwrap_or_default()))
}

/// A profile's filter, with those for single platforms. The first of `configs` is the strongest.
fn filter(configs: &[Value], profile: &str) -> String {
    let values = |profile: &str, key: &str| {
        let values = configs.iter();
        Vec::from_iter(values.filter_map(|it| it.get("profile")?.get(profile)?.get(key)))
    };
    let mut chain = vec![profile];
    while let Some(parent) = values(chain[chain.len() - 1], "inherits").first()
        && let Some(parent) = parent.as_str().filter(|it| !chain.contains(it))
    {
        chain.push(parent);
    }
    if !chain.contains(&DEFAULT) {
        chain.push(DEFAULT);
    }
    let inherited = |key| chain.iter().flat_map(move |profile| values(profile, key));
    let general = inherited(KEY).find_map(Value::as_str);
    let mut text = general.unwrap_or("all()").to_owned();
    for entry in inherited("overrides").filter_map(Value::as_array).flatten() {
        if let (Some(Value::String(filter)), Some(platform)) =
            (entry.get(KEY), entry.get("platform"))
        {
            text += &format!("; {filter} on {platform}");
        }
    }
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_filter_is_inherited() {
        let config = "[profile]
            default.default-filter = 'not test(a)'
            ci.retries = 2
            quick.default-filter = 'not test(b)'
            quicker.inherits = 'quick'
            cycle.inherits = 'cycle'
            mac.overrides = [{ platform = 'cfg(unix)', default-filter = 'none()' }]";
        let configs = [Value::Table(toml::from_str(config).unwrap())];
        for (profile, expected) in [
            ("ci", "not test(a)"),
            ("cycle", "not test(a)"),
            ("quicker", "not test(b)"),
            ("mac", "not test(a); none() on \"cfg(unix)\""),
        ] {
            assert_eq!(filter(&configs, profile), expected);
        }
        assert_eq!(filter(&[], "ci"), "all()");
    }
}
