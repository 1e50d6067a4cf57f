//! The `cargo eventcov` command.

fn main() {}
