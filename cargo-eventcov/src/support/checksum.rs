//! A hash for what is stored.

pub(crate) fn checksum(bytes: &[u8]) -> String {
    let hash = eventcov_protocol::hash::fnv1a(bytes.iter().copied());
    format!("{hash:016x}")
}
