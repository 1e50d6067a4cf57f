//! The names by which cargo's flags choose packages and targets.

use cargo_metadata::Package;
use cargo_metadata::semver::Version;

/// Cargo takes patterns for the names of packages and targets.
pub(super) fn matches(pattern: &str, name: &str) -> bool {
    pattern == name
        || pattern.contains(['*', '?', '['])
            && globset::Glob::new(pattern).is_ok_and(|glob| glob.compile_matcher().is_match(name))
}

/// Whether a value of `-p` stands for this member of the workspace.
pub(super) fn names_package(spec: &str, package: &Package) -> bool {
    names(spec, &package.name, &package.version, &package.id.repr)
}

fn names(spec: &str, name: &str, version: &Version, id: &str) -> bool {
    let (wanted_name, wanted_version) = if spec.contains("://") {
        let (url, fragment) = spec.split_once('#').unwrap_or((spec, ""));
        if location(url) != location(id) {
            return false;
        }
        match fragment.split_once(['@', ':']) {
            Some((name, version)) => (name, Some(version)),
            None if fragment.starts_with(char::is_alphabetic) => (fragment, None),
            None => {
                let folder = url.rsplit('/').next().unwrap_or_default();
                (folder, Some(fragment).filter(|it| !it.is_empty()))
            }
        }
    } else {
        (spec.split_once(['@', ':'])).map_or((spec, None), |(name, version)| (name, Some(version)))
    };
    // A version may leave out its last parts, but never that it is a pre-release.
    let is_version = |wanted: &str| {
        let whole = version.to_string();
        whole.strip_prefix(wanted).is_some_and(|rest| {
            rest.is_empty()
                || rest.starts_with('+')
                || rest.starts_with('.') && version.pre.is_empty()
        })
    };
    matches(wanted_name, name) && wanted_version.is_none_or(is_version)
}

/// One spelling for the address in a package's id, with or without its kind and its escapes.
fn location(id: &str) -> Vec<u8> {
    let url = id.split('#').next().unwrap_or(id);
    percent_encoding::percent_decode_str(url.strip_prefix("path+").unwrap_or(url)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_package_is_named_as_cargo_takes_it() {
        let id = "path+file:///my%20code/app#1.20.3";
        let is_named = |spec| names(spec, "app", &Version::new(1, 20, 3), id);
        for spec in ["app", "a*", "app@1", "app:1.20", "app@1.20.3", id] {
            assert!(is_named(spec), "{spec}");
        }
        for spec in ["ap", "app@", "app@1.2", "app@9.9.9", "file:///code/app#app"] {
            assert!(!is_named(spec), "{spec}");
        }
        assert!(is_named("file:///my code/app"));
        assert!(is_named("path+file:///my code/app#app@1"));
        assert!(!is_named("path+file:///my code/app#other"));
        assert!(!names("app@1.0", "app", &"1.0.0-rc.1".parse().unwrap(), id));
    }
}
