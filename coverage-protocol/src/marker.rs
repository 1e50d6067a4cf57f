//! The bytes by which the command knows that a binary holds a recording runtime, and which.

use crate::version::Format;

/// What a binary says about its runtime.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Marker {
    /// The version of the registries and traces that it writes.
    pub protocol: u32,
    /// It writes its registry before `main` (linkme), rather than at exit (inventory).
    pub answers_before_main: bool,
    /// The version of the `eventcov` crate.
    pub version: String,
}

/// Evaluates to the marker of the calling crate, whose sites `"linkme"` or `"inventory"` collects.
#[macro_export]
macro_rules! marker {
    ($collector:literal) => {
        concat!(
            "eventcov-runtime/2/",
            $collector,
            "/",
            env!("CARGO_PKG_VERSION"),
            ";"
        )
    };
}

impl Marker {
    /// How a marker begins.
    pub const PREFIX: &str = "eventcov-runtime/";
    /// No marker is longer.
    pub const MAX_LEN: usize = 128;
    /// What [`Marker::protocol`] is a version of. Each only adds to the one before.
    pub const FORMAT: Format = Format {
        name: "runtime",
        version: crate::trace::FORMAT.version,
    };

    /// Reads the marker at the start of `bytes`, if there is one.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let rest = bytes.strip_prefix(Self::PREFIX.as_bytes())?;
        let mut start = rest.iter().take(Self::MAX_LEN);
        let end = start.position(|&byte| byte == b';')?;
        let mut fields = str::from_utf8(&rest[..end]).ok()?.splitn(3, '/');
        Some(Self {
            protocol: fields.next()?.parse().ok()?,
            answers_before_main: fields.next()? == "linkme",
            version: fields.next()?.to_owned(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_marker_that_is_written_names_the_present_protocol() {
        let marker = Marker::parse(marker!("linkme").as_bytes()).unwrap();
        assert_eq!(marker.protocol, Marker::FORMAT.version);
        assert!(marker.answers_before_main);
        assert_eq!(Marker::parse(b"eventcov-runtime/ is only a prefix;"), None);
    }
}
