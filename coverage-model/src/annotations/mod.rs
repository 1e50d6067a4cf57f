//! From the annotations in a program to its model, and from its traces to recordings.

mod declaration;

pub use declaration::*;
