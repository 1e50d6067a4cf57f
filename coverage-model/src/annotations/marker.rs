//! The bytes by which the command knows that a binary holds a recording runtime, and which.

use thiserror::Error;

/// What a binary says about its runtime.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Marker {
    /// The version of the registry and trace formats that it writes.
    pub protocol: u32,
    /// It writes its registry before `main` (linkme), rather than at exit (inventory).
    pub answers_before_main: bool,
    /// The version of the `eventcov` crate.
    pub version: String,
}

/// A runtime that this command cannot talk to.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum ProtocolError {
    /// The application's `eventcov` is older than the command.
    #[error("eventcov {0} is too old for this cargo-eventcov")]
    TooOld(String),
    /// The application's `eventcov` is newer than the command.
    #[error("eventcov {0} is too new for this cargo-eventcov")]
    TooNew(String),
}

impl Marker {
    /// How a marker begins.
    pub const PREFIX: &str = "eventcov-runtime/";
    /// No marker is longer.
    pub const MAX_LEN: usize = 128;
    /// The newest protocol that this crate reads. Each only adds to the one before.
    pub const PROTOCOL: u32 = 2;

    /// Reads the marker at the start of `bytes`, if there is one.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let rest = bytes.strip_prefix(Self::PREFIX.as_bytes())?;
        let end = rest
            .iter()
            .take(Self::MAX_LEN)
            .position(|&byte| byte == b';')?;
        let mut fields = str::from_utf8(&rest[..end]).ok()?.splitn(3, '/');
        Some(Self {
            protocol: fields.next()?.parse().ok()?,
            answers_before_main: fields.next()? == "linkme",
            version: fields.next()?.to_owned(),
        })
    }

    /// Checks that the runtime speaks a protocol up to [`Marker::PROTOCOL`].
    pub fn check(&self) -> Result<(), ProtocolError> {
        match self.protocol {
            0 => Err(ProtocolError::TooOld(self.version.clone())),
            1..=Self::PROTOCOL => Ok(()),
            _ => Err(ProtocolError::TooNew(self.version.clone())),
        }
    }
}
