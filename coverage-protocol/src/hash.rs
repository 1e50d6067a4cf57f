//! FNV-1a, for hashes that are stored. Those of the standard library may change with the compiler.

/// The hash of 64 bits.
pub fn fnv1a(bytes: impl IntoIterator<Item = u8>) -> u64 {
    fold(bytes, 0xcbf2_9ce4_8422_2325, 0x0100_0000_01b3)
}

/// The hash of 32 bits.
pub fn fnv1a_32(bytes: impl IntoIterator<Item = u8>) -> u32 {
    fold(bytes, 0x811c_9dc5, 0x0100_0193) as u32
}

fn fold(bytes: impl IntoIterator<Item = u8>, basis: u64, prime: u64) -> u64 {
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(prime);
    bytes.into_iter().fold(basis, step)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hashes_are_the_published_ones() {
        assert_eq!(fnv1a(*b"foobar"), 0x8594_4171_f739_67e8);
        assert_eq!(fnv1a_32(*b"foobar"), 0xbf9c_f968);
    }
}
