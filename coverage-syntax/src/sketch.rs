//! A file as the finder sees it, for a tool that reads the same tree and writes annotations.

use std::collections::HashMap;

use proc_macro2::Span;
use syn::visit_mut::VisitMut;

use crate::finder;
use crate::markers::Expose;
use crate::site::{Anchor, Probe, Site};
use crate::survey::{Function, Repetition};

/// Every site of a file, annotated or not, tied to the nodes of its tree.
pub struct Sketch {
    /// What [`survey`](crate::survey) gives.
    pub functions: Vec<Function>,
    /// The sites. A menu comes before what it holds.
    pub sites: Vec<SketchedSite>,
    /// The probes that would observe them.
    pub probes: Vec<Probe>,
    /// The expressions that tell of a site, each with its value when the site fires.
    pub conditions: HashMap<Anchor, (usize, bool)>,
    /// The site that `#[event]` would mean on a piece of code, where that is a single one.
    pub meant: HashMap<Spot, usize>,
    /// The mistakes in the annotations.
    pub errors: Vec<syn::Error>,
}

/// Code that can take an attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Spot {
    /// An expression, its statement, or the `let` that it is the value of.
    Expr(Anchor),
    /// The match arm with this body.
    Arm(Anchor),
}

/// A site, and how far annotations account for it.
pub struct SketchedSite {
    /// The site.
    pub site: Site,
    /// The index of its function.
    pub function: Option<usize>,
    /// The macros declare it.
    pub is_declared: bool,
    /// Its function is marked `forwards` or `skip`.
    pub is_excused: bool,
    /// The name of the annotation that gives it its options.
    pub annotation: Option<Span>,
    /// What makes several widgets or keys of it.
    pub repetition: Option<Repetition>,
}

impl Sketch {
    /// The anchors hold for as long as the file is not changed again.
    pub fn of(file: &mut syn::File) -> Self {
        Expose.visit_file_mut(file);
        finder::sketch(file)
    }
}
