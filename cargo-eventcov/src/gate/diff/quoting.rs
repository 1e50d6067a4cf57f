//! Paths as the headers of a diff spell them.

/// Drops what follows the path: a tab if it holds spaces, and from `diff -u` a date.
pub(super) fn header_path(header: &str) -> &str {
    header
        .split_once('\t')
        .map_or(header.trim_end(), |(path, _)| path)
}

/// The second of the paths after `diff --git`. They may hold spaces, and are equally long unless
/// the file has a `new_name`.
pub(super) fn last_path<'a>(paths: &'a str, new_name: Option<&str>) -> Option<&'a str> {
    let space = match new_name {
        _ if paths.ends_with('"') => paths.rfind(" \"")?,
        Some(name) => paths.strip_suffix(name)?.rfind(' ')?,
        None => paths.len() / 2,
    };
    paths.get(space + 1..)
}

/// Undoes git's C-style quoting, as in `"caf\303\251.rs"`.
pub(super) fn unquote(path: &str) -> Option<String> {
    let Some(quoted) = path.strip_prefix('"') else {
        return Some(path.to_owned());
    };
    let mut rest = quoted.strip_suffix('"')?.bytes();
    let mut bytes = Vec::new();
    while let Some(byte) = rest.next() {
        if byte != b'\\' {
            bytes.push(byte);
            continue;
        }
        bytes.push(match rest.next()? {
            b'a' => 0x07,
            b'b' => 0x08,
            b't' => b'\t',
            b'n' => b'\n',
            b'v' => 0x0b,
            b'f' => 0x0c,
            b'r' => b'\r',
            literal @ (b'"' | b'\\') => literal,
            first @ b'0'..=b'3' => {
                let digits = [first, rest.next()?, rest.next()?];
                u8::from_str_radix(str::from_utf8(&digits).ok()?, 8).ok()?
            }
            _ => return None,
        });
    }
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_are_undone() {
        let path = unquote(r#""b/caf\303\251 \"x\"\t\\.rs""#);
        assert_eq!(path.as_deref(), Some("b/café \"x\"\t\\.rs"));
    }

    #[test]
    fn the_last_path_may_hold_spaces() {
        assert_eq!(last_path("a/x b/y b/x b/y", None), Some("b/x b/y"));
        assert_eq!(last_path("a/old b/x y", Some("x y")), Some("b/x y"));
        assert_eq!(last_path("old x y", Some("x y")), Some("x y"));
        let quoted = r#""b/x \"y""#;
        assert_eq!(last_path(&format!("a/old {quoted}"), None), Some(quoted));
    }

    #[test]
    fn bad_quoting_is_refused() {
        for path in ["\"", "\"a", r#""\""#, r#""\38a""#, r#""\400""#, r#""\3""#] {
            assert_eq!(unquote(path), None, "{path}");
        }
    }
}
