//! From sites to a model, and from traces to recordings and mismatches.

mod ids;
mod problems;
mod source;
mod structure;
mod traces;
