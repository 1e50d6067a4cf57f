//! Finds the events in the source of an egui application.
//!
//! eventcov's macros and the audit of `cargo eventcov` share this crate, so that they agree on what
//! a site is. It is an internal part of both, and its interface may change in any release.
#![expect(
    missing_debug_implementations,
    reason = "syn's trees have `Debug` only with a feature that is slow to compile"
)]

mod bindings;
mod choices;
mod drawing;
mod finder;
mod keys;
mod markers;
mod members;
mod modifiers;
mod names;
mod options;
mod patterns;
mod reads;
mod relay;
mod site;
mod sketch;
mod sources;
mod survey;
mod tree;
mod vocabulary;

pub use choices::Choices;
pub use drawing::{DrawingCall, surface_of, takes_ui};
pub use finder::Found;
pub use markers::{
    EventCall, Expose, add_crate_name, mentions_annotation, restore_call, strip_attributes,
};
pub use members::locks;
pub use names::{is_assignment, slug};
pub use options::{EventOptions, ScopeOptions};
pub use relay::Relay;
pub use site::{Anchor, Check, Place, Probe, ProbeKind, Site, Subject, Test, TypeCheck};
pub use sketch::{Sketch, SketchedSite, Spot};
pub use survey::{
    Call, Callee, Container, Covered, Function, PassedOver, Repetition, Uncovered, survey,
};
pub use tree::{Awaits, attributes, attributes_mut, first_span, is_place, last_span};
pub use vocabulary::names_ui;

/// egui, and the crates that re-export it under that name.
pub const EGUI_PROVIDERS: [&str; 6] = [
    "egui",
    "eframe",
    "bevy_egui",
    "egui_winit",
    "egui_macroquad",
    "egui_miniquad",
];
