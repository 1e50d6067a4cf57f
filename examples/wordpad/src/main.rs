//! The wordpad example.

fn main() {}
