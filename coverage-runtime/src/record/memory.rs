//! Copies the bytes of a value, to tell later whether it has changed.
//!
//! Rust may not read padding, or a field that another thread is writing. The processor may, so the
//! copy is made in assembly.

#![allow(unsafe_code)]

/// The `length` bytes at `address`, or `None` on a processor that this has no code for.
///
/// # Safety
///
/// The bytes must lie within a live value.
#[cfg(all(target_arch = "x86_64", not(miri)))]
pub(super) unsafe fn copy(address: usize, length: usize) -> Option<Vec<u8>> {
    let mut bytes = vec![0_u8; length];
    // SAFETY: the caller vouches for the source, and the destination is as long.
    unsafe {
        std::arch::asm!(
            "rep movsb",
            inout("rsi") address => _,
            inout("rdi") bytes.as_mut_ptr() => _,
            inout("rcx") length => _,
            options(nostack, preserves_flags),
        );
    }
    Some(bytes)
}

#[cfg(all(target_arch = "aarch64", not(miri)))]
pub(super) unsafe fn copy(address: usize, length: usize) -> Option<Vec<u8>> {
    let mut bytes = vec![0_u8; length];
    for (offset, byte) in bytes.iter_mut().enumerate() {
        // SAFETY: the caller vouches for the address.
        unsafe {
            std::arch::asm!(
                "ldrb {byte:w}, [{address:x}]",
                byte = out(reg) *byte,
                address = in(reg) address + offset,
                options(nostack, preserves_flags, readonly),
            );
        }
    }
    Some(bytes)
}

#[cfg(any(miri, not(any(target_arch = "x86_64", target_arch = "aarch64"))))]
pub(super) unsafe fn copy(_address: usize, _length: usize) -> Option<Vec<u8>> {
    None
}
