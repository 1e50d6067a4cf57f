//! Reads the source for interactive sites that no annotation covers.

mod attributes;
mod modules;
