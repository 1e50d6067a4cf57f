//! Runs one frame of an application on paper, to learn what its events do.
//!
//! The walk goes through the drawing code once, into every call that may matter, and leaves each
//! field as a formula of the fields before and of the sites that fired. A [`World`] then answers
//! for one event what the formulas come to.
//!
//! Only flags, variants and literals are followed. A field is one cell for all values of its type,
//! and a call of foreign code is unknown unless `walk::methods` knows it. So the answers are good
//! guesses, which become annotations for a person to read and for the tests to check.

mod graph;
mod program;
mod walk;
mod world;

use std::cell::RefCell;

use proc_macro2::Span;
use rustc_hash::FxHashMap;
use syn::{Block, Expr};

pub(crate) use self::graph::PathId;
use self::graph::{Graph, Node};
pub(crate) use self::program::{FieldId, Program};
use self::world::Needs;
pub(crate) use self::world::{Fact, Truth, World};
use crate::project::source::Reading;

/// What one frame draws and does.
pub(crate) struct Frame<'a> {
    pub(crate) program: Program<'a>,
    graph: Graph,
    /// The value of each field when the frame ends.
    fields: Vec<Node>,
    pub(crate) firings: Vec<Firing<'a>>,
    pub(crate) showings: Vec<Showing<'a>>,
    /// The calls of functions that draw, each once.
    pub(crate) calls: Vec<DrawingCall<'a>>,
    deeds: Vec<Deed>,
    /// The flags that are cleared as soon as they are seen, as they are when the frame begins.
    requests: Vec<Node>,
    /// What each path asks of the state, once a world has worked that out.
    needs: RefCell<FxHashMap<PathId, Option<Needs>>>,
    /// Where something covers the whole screen and takes the pointer.
    pub(crate) backdrops: Vec<PathId>,
    /// Where the application is told to quit.
    pub(crate) quits: Vec<PathId>,
}

impl<'a> Frame<'a> {
    pub(crate) fn of(reading: &'a Reading<'a>) -> Self {
        walk::frame(reading)
    }

    /// The function that draws the most, of those that nothing calls.
    pub(crate) fn main_function(&self) -> Option<usize> {
        let roots = self.firings.chunk_by(|a, b| a.root == b.root);
        Some(roots.max_by_key(|firings| firings.len())?[0].root)
    }

    /// The function that another leaves all its drawing to, as `App::ui` often does.
    pub(crate) fn only_callee(&self, function: usize) -> Option<usize> {
        let mut calls = self.calls.iter().filter(|call| call.caller == function);
        Some(calls.next().filter(|_| calls.next().is_none())?.callee)
    }

    /// Whether the code that some event triggers writes a field.
    pub(crate) fn is_written(&self, field: FieldId) -> bool {
        (self.deeds.iter()).any(|deed| deed.write.is_some_and(|(written, _)| written == field))
    }

    /// A showing and those around it, innermost first.
    pub(crate) fn around(&self, inside: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(inside, |&showing| self.showings[showing].parent)
    }
}

/// One place in the frame at which a site may fire. A helper's site has one for each call.
pub(crate) struct Firing<'a> {
    pub(crate) site: usize,
    /// The function that nothing calls, from which it is reached.
    pub(crate) root: usize,
    pub(crate) path: PathId,
    enabled: Node,
    /// The whole of a condition such as `key && ready`.
    needs: Node,
    pub(crate) inside: Option<usize>,
    /// The call of the function that holds the site.
    pub(crate) call: Option<&'a Expr>,
    /// Its widget's label, if that is a constant.
    pub(crate) label: Option<String>,
    /// Its widget puts a value in a field that is no variant and no literal, such as a colour.
    pub(crate) sets_data: bool,
    pub(crate) turn: Option<Turn>,
    /// The block that it is known by, as a key with modifiers of its own is.
    pub(crate) block: Option<&'a Block>,
}

/// One turn of a loop over fixed choices.
#[derive(Clone)]
pub(crate) struct Turn {
    /// An expression that tells it from the other turns, and what that displays as.
    pub(crate) shown_by: Option<(String, String)>,
}

/// One place in the frame at which a container is shown.
pub(crate) struct Showing<'a> {
    pub(crate) kind: ContainerKind,
    pub(crate) root: usize,
    /// The function in which the contents are written.
    pub(crate) function: usize,
    /// The call in that function which shows it, the body of a page's arm, or its condition.
    pub(crate) expr: &'a Expr,
    /// What that condition lets run.
    pub(crate) branch: Option<&'a Block>,
    /// The name in that call, or the `match` or the first `if` of a page.
    pub(crate) name: Span,
    /// The function that calls egui, if it is another.
    pub(crate) wrapper: Option<usize>,
    pub(crate) title: Option<String>,
    pub(crate) path: PathId,
    pub(crate) parent: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ContainerKind {
    Modal,
    Window,
    Viewport,
    /// An arm of a `match`, or a branch of a chain of `if`, which may turn out to be a tab.
    Page,
}

#[derive(Clone, Copy)]
pub(crate) struct DrawingCall<'a> {
    pub(crate) caller: usize,
    pub(crate) callee: usize,
    /// The call, which is one of foreign code if that calls back.
    pub(crate) expr: &'a Expr,
    /// The callee's name where the source has it, and the name in `expr`.
    pub(crate) names: [Span; 2],
}

/// A write of a field or a call of unknown code, which depends on some site.
struct Deed {
    path: PathId,
    write: Option<(FieldId, Node)>,
}
