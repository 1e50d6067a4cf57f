//! Edits that belong together, and the places that they can go.

use eventcov_model::Location;
use eventcov_syntax::Anchor;
use proc_macro2::LineColumn;
use syn::Expr;

use super::Reason;
use crate::project::source::{Edit, Holder, Reading, Target, extent, line_column};

/// The options of `#[component]` that say where its code stands.
const PLACING: &[&str] = &["", "component", "part", "window", "menu"];

/// Edits that are made together or not at all.
#[derive(Default)]
pub(crate) struct Proposal {
    pub(super) edits: Vec<Edit>,
    pub(super) reasons: Vec<Reason>,
}

/// Gathers one proposal. A method gives `None`, and adds nothing, if there is no place for its edit.
pub(crate) struct Proposer<'a> {
    reading: &'a Reading<'a>,
    proposal: Proposal,
    /// The functions that are components once this proposal is made.
    components: Vec<usize>,
}

impl<'a> Proposer<'a> {
    pub(crate) fn new(reading: &'a Reading<'a>) -> Self {
        let proposal = Proposal::default();
        Self {
            reading,
            proposal,
            components: Vec::new(),
        }
    }

    /// The proposal that `propose` makes, if it gets to its end.
    pub(crate) fn one(
        reading: &'a Reading<'a>,
        propose: impl FnOnce(&mut Self) -> Option<()>,
    ) -> Option<Proposal> {
        let mut proposer = Self::new(reading);
        propose(&mut proposer)?;
        proposer.finish()
    }

    pub(crate) fn finish(self) -> Option<Proposal> {
        (!self.proposal.edits.is_empty()).then_some(self.proposal)
    }

    fn push(&mut self, edit: Edit, location: &Location, why: &str) {
        if !why.is_empty() {
            let options = match &edit.target {
                Target::New(_, path) if edit.options.is_empty() => format!("#[{path}]"),
                _ => edit.options.join(", "),
            };
            let (location, why) = (location.clone(), why.to_owned());
            let text = self.reading.sources.files[edit.file].text.clone();
            self.proposal.reasons.push(Reason {
                location,
                text,
                options,
                why,
            });
        }
        self.proposal.edits.push(edit);
    }

    /// Gives options to the event at a site.
    pub(crate) fn event(
        &mut self,
        site: usize,
        options: impl IntoIterator<Item: ToString>,
        why: &str,
    ) -> Option<()> {
        let read = &self.reading.sites[site];
        match read.sketched.annotation {
            Some(name) => self.annotation(read.file, name.start(), &read.location, options, why),
            None => self.attribute(read.function?, self.holder_of(site)?, "event", options, why),
        }
    }

    /// Puts a site, and nothing else, in a scope.
    pub(crate) fn scope_of_site(
        &mut self,
        site: usize,
        options: Vec<String>,
        why: &str,
    ) -> Option<()> {
        let function = self.reading.sites[site].function?;
        self.attribute(function, self.holder_of(site)?, "scope", options, why)
    }

    fn holder_of(&self, site: usize) -> Option<&'a Holder> {
        let spots = self.reading.spots(self.reading.sites[site].file);
        spots.of_site(self.reading.number_in_file(site))
    }

    /// Gives options to the `#[scope]` or `#[component]` that declares a dialog or a window.
    pub(crate) fn declaration(
        &mut self,
        site: usize,
        options: impl IntoIterator<Item: ToString>,
        why: &str,
    ) -> Option<()> {
        let read = &self.reading.sites[site];
        self.annotation(read.file, read.start(), &read.location, options, why)
    }

    fn annotation(
        &mut self,
        file: usize,
        at: LineColumn,
        location: &Location,
        options: impl IntoIterator<Item: ToString>,
        why: &str,
    ) -> Option<()> {
        self.push(
            Edit::new(file, Target::Existing(at), options),
            location,
            why,
        );
        Some(())
    }

    /// Puts `#[event]` or `#[scope]` on code of a function, which then needs to be a component.
    pub(crate) fn attribute(
        &mut self,
        function: usize,
        holder: &Holder,
        name: &str,
        options: impl IntoIterator<Item: ToString>,
        why: &str,
    ) -> Option<()> {
        let file = self.reading.file_of(function);
        if self.reading.sources.files[file].has_conditional_annotations() {
            return None;
        }
        self.make_component(function)?;
        let (start, mut location) = (
            holder.extent.start,
            self.reading.functions[function].location.clone(),
        );
        (location.line, location.column) = (start.line as u32, Some(start.column as u32 + 1));
        self.push(
            Edit::new(file, holder.target(name), options),
            &location,
            why,
        );
        Some(())
    }

    /// Makes an event of the statement that draws what stands at a place.
    pub(crate) fn own_controls(
        &mut self,
        function: usize,
        place: LineColumn,
        name: Option<String>,
        why: &str,
    ) -> Option<()> {
        let spots = self.reading.spots(self.reading.file_of(function));
        let statement = spots
            .around(place)
            .next()
            .filter(|it| it.annotation("event").is_none())?;
        let mut sites = self
            .reading
            .sites_of(function)
            .map(|site| &self.reading.sites[site]);
        let is_in_head = statement
            .head
            .as_ref()
            .is_none_or(|head| statement.is_if && head.contains(&place));
        let holds_others =
            sites.any(|site| site.takes_input() && statement.extent.contains(&site.start()));
        (is_in_head && !holds_others)
            .then(|| self.attribute(function, statement, "event", name, why))?
    }

    pub(crate) fn make_component(&mut self, function: usize) -> Option<()> {
        match self.reading.functions[function].is_component || self.components.contains(&function) {
            true => Some(()),
            false => self.component(function, vec!["\"Main\"".to_owned()], ""),
        }
    }

    /// Another proposal of the same round makes it one.
    pub(super) fn assume_component(&mut self, function: usize) {
        self.components
            .extend(self.component_target(function).map(|_| function));
    }

    /// Gives options to a function's `#[component]`. If they place it, they replace those that did.
    pub(crate) fn component(
        &mut self,
        function: usize,
        mut options: Vec<String>,
        why: &str,
    ) -> Option<()> {
        let (read, file) = (
            &self.reading.functions[function],
            self.reading.file_of(function),
        );
        let target = self.component_target(function)?;
        let places = options
            .iter()
            .any(|it| it.starts_with('"') || it.starts_with("part"));
        if let Target::New(..) = target {
            options.extend(self.reading.sources.files[file].spelling.egui_option());
        }
        self.components.push(function);
        let removed = if places { PLACING } else { &[] };
        self.push(
            Edit {
                removed,
                ..Edit::new(file, target, options)
            },
            &read.location,
            why,
        );
        Some(())
    }

    fn component_target(&self, function: usize) -> Option<Target> {
        let read = &self.reading.functions[function];
        let is_excused =
            (self.reading.sites_of(function)).any(|it| self.reading.site(it).is_excused);
        let spelling = &self.reading.sources.files[self.reading.file_of(function)].spelling;
        match read.position.component {
            _ if is_excused || read.position.is_const => None,
            Some(at) => Some(Target::Existing(at)),
            None => Some(Target::New(
                read.position.start?,
                spelling.path("component"),
            )),
        }
    }

    /// Marks a function as one that only hands on to the events of its callers.
    pub(crate) fn forwards(&mut self, function: usize, why: &str) -> Option<()> {
        let (read, file) = (
            &self.reading.functions[function],
            self.reading.file_of(function),
        );
        let path = self.reading.sources.files[file].spelling.path("handler");
        let target = match read.position.component {
            Some(at) => Target::Replaced(at, path),
            None => Target::New(read.position.start?, path),
        };
        self.push(Edit::new(file, target, ["forwards"]), &read.location, why);
        Some(())
    }

    /// The statement of a call, if nothing else in it takes input or draws, and else the call.
    pub(crate) fn holder_of_call(
        &self,
        function: usize,
        call: &Expr,
        others: &[LineColumn],
    ) -> Holder {
        let (call_extent, spots) = (
            extent(call),
            self.reading.spots(self.reading.file_of(function)),
        );
        let own = |site| {
            self.reading
                .marks(Anchor::from(call))
                .is_some_and(|it| it.probes.iter().any(|it| it.0 == site))
        };
        let sites = self
            .reading
            .sites_of(function)
            .filter(|&site| self.reading.sites[site].takes_input() && !own(site));
        let places = Vec::from_iter(
            sites
                .map(|site| self.reading.sites[site].start())
                .chain(others.iter().copied()),
        );
        let is_alone = |statement: &&Holder| {
            let in_closure = self.is_in_closure(function, statement, call_extent.start);
            !in_closure
                && places
                    .iter()
                    .all(|it| !statement.extent.contains(it) || call_extent.contains(it))
        };
        let statement = spots.around(call_extent.start).next().filter(is_alone);
        statement.cloned().unwrap_or_else(|| Holder::of(call))
    }

    /// Whether another call that may draw begins before `place` in a statement, and so is around it.
    fn is_in_closure(&self, function: usize, statement: &Holder, place: LineColumn) -> bool {
        let calls = self.reading.functions[function].calls.iter();
        let mut around = calls
            .filter(|call| call.takes_closure)
            .map(|call| line_column(&call.location));
        around.any(|start| (statement.extent.start..place).contains(&start))
    }
}
