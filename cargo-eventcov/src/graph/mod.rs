//! Draws a model.

pub(crate) mod layout;
