//! Walks an item once, and notes its sites and the probes that observe them.
//!
//! It sees only spellings, never types: the probes sort out at run time what is not egui's.

mod amounts;
mod annotations;
mod call_sites;
mod calls;
mod conditions;
mod drafts;
mod finish;
mod guards;
mod inputs;
mod items;
mod key_uses;
mod listing;
mod loops;
mod matching;
mod origins;
mod passed_over;
mod refine;
mod scopes;
mod takeover;
mod triggers;
mod variables;
mod walk;
mod widgets;

use std::collections::{HashMap, HashSet};

use proc_macro2::{Span, TokenStream};
use syn::visit::Visit;
use syn::{Block, Expr};

use self::drafts::{Draft, Touch};
use self::guards::Polarity;
use self::key_uses::KeyUse;
use self::loops::ClosureCalls;
use self::origins::{Identity, Known};
use self::scopes::Scope;
use crate::bindings::{Bindings, Env, Term};
use crate::choices::{Choices, Lists};
use crate::modifiers::Held;
use crate::options::ScopeOptions;
use crate::site::{Anchor, Probe, ProbeKind, Site};
use crate::sketch::{Sketch, Spot};
use crate::sources::{Imports, Source};
use crate::survey::Function;

/// What one annotated item or expression holds.
#[derive(Default)]
pub struct Found {
    /// Its sites. A menu comes before what it holds.
    pub sites: Vec<Site>,
    /// Its probes. Of those at one anchor, the first belongs innermost.
    pub probes: Vec<Probe>,
    /// The mistakes in its annotations.
    pub errors: Vec<syn::Error>,
}

impl Found {
    /// Searches an item that has been through [`Expose`](crate::Expose).
    pub fn in_item(item: &syn::Item) -> Self {
        Finder::run(|finder| finder.visit_item(item))
    }

    /// Searches a call of `event!` that has been through [`Expose`](crate::Expose).
    pub fn in_call(call: &Expr) -> Self {
        Finder::run(|finder| finder.visit_expr(call))
    }

    /// Gives each variant of a command enum a site, in order.
    pub fn in_commands(commands: &syn::DeriveInput) -> Self {
        Finder::run(|finder| finder.commands(commands))
    }

    /// The sites that `window!` or `dialog!` declares.
    pub fn in_declaration(options: &ScopeOptions, span: Span) -> Self {
        Finder::run(|finder| {
            finder.enter_scope(options, span, options.window.is_empty());
        })
    }
}

pub(crate) fn survey(file: &syn::File) -> Vec<Function> {
    Finder::of_file(file, false).take_functions()
}

pub(crate) fn sketch(file: &syn::File) -> Sketch {
    Finder::of_file(file, true).into_sketch()
}

#[derive(Default)]
struct Finder<'ast> {
    /// It looks into unannotated functions too.
    is_survey: bool,
    /// It is a survey that also looks into excused functions, and fills in `meant`.
    is_sketch: bool,
    meant: HashMap<Spot, usize>,
    at: Position<'ast>,
    bindings: Bindings<'ast>,
    drafts: Vec<Draft>,
    probes: Vec<Probe>,
    errors: Vec<syn::Error>,
    functions: Vec<Function>,
    /// The sites that the code so far has made or read, for annotations to choose from.
    touched: Vec<Touch>,
    widgets: HashMap<Identity, Known>,
    /// The expressions that are true when a site fires.
    conditions: HashMap<Anchor, usize>,
    /// The expressions that are false when a site fires.
    denials: HashMap<Anchor, usize>,
    negated: HashSet<Anchor>,
    /// The guard clauses, each with the drafts that let the code after it run.
    guards: HashMap<Anchor, Vec<usize>>,
    /// The reads of the wheel and of zooming, each with its site and the anchor of its probe.
    amounts: HashMap<Anchor, (usize, Anchor)>,
    /// Those probes, where others at the uses of a variable take their place.
    moved: HashSet<(usize, Anchor)>,
    key_uses: Vec<KeyUse>,
    /// The keys whose code does nothing without further modifiers.
    idle_keys: HashSet<usize>,
    imports: Imports,
    /// The input that visited expressions hold, where their own text does not tell.
    sources: HashMap<Anchor, Source>,
    /// The input that the parameters of closures will hold.
    elements: HashMap<Anchor, Source>,
    /// The closures whose parameter will be a `Ui`.
    layouts: HashSet<Anchor>,
    /// The uses of input that the code around them accounts for.
    understood: HashSet<Anchor>,
    /// The calls that copy input out of a context, each with the probe that would show the context.
    copies: Vec<(Anchor, ProbeKind)>,
    /// The calls whose value `let _` throws away.
    discarded: HashSet<Anchor>,
    /// What `helpers` has listed, and no code has called so far.
    uncalled_helpers: Vec<syn::Ident>,
    /// The sites whose firing the values in hand, and the conditions around this point, depend on.
    consulted: Vec<usize>,
    /// Those of them that are negated.
    denied: Vec<usize>,
    /// The sites whose firing each variable depends on.
    carriers: HashMap<usize, Vec<usize>>,
    lists: Lists<'ast>,
    /// The closures that are the bodies of loops over fixed choices.
    loop_closures: HashMap<Anchor, Choices>,
    /// The closure of each parameter that is no `Ui`.
    parameters: HashMap<usize, Anchor>,
    closure_calls: HashMap<Anchor, ClosureCalls>,
    /// The values of the blocks that have been visited.
    tails: HashMap<Anchor, Term<'ast>>,
    /// Sites, with the variables through which they became part of other sites.
    merged_variables: Vec<(usize, usize)>,
    /// The text of the last plain label, until a widget takes it.
    preceding_label: Option<String>,
    scopes_made: usize,
}

/// What holds at one point of the walk. It is restored on the way out of each node.
#[derive(Clone, Default)]
struct Position<'ast> {
    env: Env,
    scope: Scope,
    /// The index of the function, and its body.
    function: Option<(usize, Anchor)>,
    cfg: Vec<TokenStream>,
    egui: Option<syn::Path>,
    /// The functions whose calls are events.
    helpers: Vec<syn::Ident>,
    search: Search,
    /// The number of closures and blocks around the point, other than those of `input`.
    depth: usize,
    /// The depth of the innermost annotated expression.
    annotated_depth: Option<usize>,
    /// egui's context is locked, so a probe must not use it.
    is_locked: bool,
    /// The block that runs if the condition around the point holds.
    trigger: Option<&'ast Block>,
    /// What a negated read is here.
    negation: Polarity,
    /// The modifier keys that are held whenever the code here runs.
    held: Held,
    /// The variables of the loops over fixed choices around the point.
    choices: Vec<usize>,
    /// The drafts that the conditions around and before the point depend on.
    causes: Vec<usize>,
    /// The nearest node that a probe may stand in front of, and how many variables are older.
    point: Option<(Anchor, usize)>,
}

/// Whether sites are found without an annotation of their own.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Search {
    #[default]
    Unannotated,
    Component,
    /// A test, a `const fn`, or a function that is marked as holding no event.
    Excused,
}

impl<'ast> Finder<'ast> {
    fn run(walk: impl FnOnce(&mut Self)) -> Found {
        let mut finder = Self::default();
        walk(&mut finder);
        finder.finish();
        finder.into_found()
    }

    fn of_file(file: &'ast syn::File, is_sketch: bool) -> Self {
        let mut finder = Self {
            is_survey: true,
            is_sketch,
            lists: Lists::of(file),
            imports: Imports::of(file),
            ..Self::default()
        };
        finder.visit_file(file);
        finder.finish();
        finder
    }

    /// Runs `walk`, and then forgets what it did to the position.
    fn nested<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.at.clone();
        let result = walk(self);
        self.at = outer;
        result
    }

    fn term(&self, expr: &'ast Expr) -> Term<'ast> {
        let env = self.at.env;
        Term { expr, env }
    }

    /// Whether an annotation answers for the sites at this point.
    fn is_covered(&self) -> bool {
        self.at.search == Search::Component || self.at.annotated_depth == Some(self.at.depth)
    }

    fn is_searching(&self) -> bool {
        self.is_covered()
            || self.is_sketch
            || self.is_survey && self.at.search == Search::Unannotated
    }

    fn is_excused(&self) -> bool {
        self.at.search == Search::Excused && !self.is_covered()
    }

    fn probe(&mut self, anchor: impl Into<Anchor>, site: usize, kind: ProbeKind) {
        let anchor = anchor.into();
        self.probes.push(Probe { anchor, site, kind });
    }

    fn error(&mut self, span: Span, message: impl std::fmt::Display) {
        self.errors.push(syn::Error::new(span, message));
    }

    fn function(&mut self) -> Option<&mut Function> {
        self.functions.get_mut(self.at.function?.0)
    }
}
