//! Whose each of a pass's controls is: egui's list, held against the sites and the code that ran.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use super::built_in::BuiltInControls;
use super::site::{Code, Firing, Meaning, Site};
use super::snapshot::{LastControl, Placed, View};
use crate::driver::Widget;

/// What a pass drew, and which code was running meanwhile.
#[derive(Default)]
pub(super) struct Drawing {
    /// One for each time that code was entered.
    spans: Vec<Span>,
    /// The indices of the spans that have not been left.
    open: Vec<usize>,
    /// By layer: how far it was drawn each time that a span was entered or left, if it had grown.
    stretches: Vec<(u64, Vec<Stretch>)>,
    /// How many ids egui had given to controls when the stretches last ended.
    ids_used: usize,
    sites: Vec<DrawnSite>,
}

#[derive(Clone, Copy, Default)]
struct Span {
    code: Option<&'static Code>,
    /// The annotation that owns what is drawn here.
    owner: Option<&'static Site>,
}

/// The controls of a layer, from the end of the stretch before up to the one with this id.
#[derive(Clone, Copy)]
struct Stretch {
    last: u64,
    span: Option<usize>,
}

#[derive(Clone, Copy)]
struct DrawnSite {
    site: &'static Site,
    widget: Widget,
    span: Option<usize>,
}

/// A site whose response joins several controls, such as the lines of a wrapped link or the cells
/// of a table's row.
struct Union<'a> {
    whole: &'a DrawnSite,
    /// The control whose id the response bears.
    first: &'a Placed,
}

impl Union<'_> {
    fn joins(&self, control: &Placed) -> bool {
        let (first, part) = (&self.first.widget, &control.widget);
        // The response of a `Ui` has the rectangle of the pass before, if there was one.
        let is_level = (first.layer, first.rect[1]) == (part.layer, part.rect[1]);
        (holds(&self.whole.widget, part) || is_level)
            && (self.first.clicks, self.first.drags) == (control.clicks, control.drags)
    }
}

/// The controls of a pass, each with the span that drew it.
#[derive(Clone, Copy)]
pub(super) struct Spanned<'a> {
    pub(super) controls: &'a [Placed],
    pub(super) spans: &'a [Option<usize>],
}

/// Whose a control is.
#[derive(Clone, Debug)]
pub(super) enum Owner {
    /// It is the widget of this site, or a part of that.
    Widget(&'static Site),
    /// The annotated statement drew it. It is of this kind.
    Statement(&'static Site, String),
    /// It is egui's own, or disabled.
    BuiltIn,
    /// It is the button that closes a window.
    Closer,
    Nobody(Unowned),
}

/// A control that belongs to no site. Those of one kind in one place count once.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Unowned {
    pub(super) place: Place,
    pub(super) kind: String,
}

/// The nearest place in the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Place {
    /// This code drew it.
    In(&'static Code),
    /// No annotated code was running, and this site was drawn next to it.
    Near(u64),
    /// The pass showed nothing annotated.
    Unknown,
}

impl Drawing {
    /// Code begins, or a statement that `owner` is the annotation of.
    pub(super) fn enter(
        &mut self,
        view: &dyn View,
        code: Option<&'static Code>,
        owner: Option<&'static Site>,
    ) {
        self.end_stretches(view);
        let outer = self
            .open
            .last()
            .map_or(Span::default(), |&span| self.spans[span]);
        let owner = owner.filter(|site| !hands_on(site, outer.owner));
        self.open.push(self.spans.len());
        self.spans.push(Span {
            code: code.or(outer.code),
            owner: owner.or(outer.owner),
        });
    }

    pub(super) fn leave(&mut self, view: &dyn View) {
        self.end_stretches(view);
        self.open.pop();
    }

    /// A panic leaves all spans.
    pub(super) fn abandon(&mut self) {
        self.open.clear();
    }

    pub(super) fn is_in_span(&self) -> bool {
        !self.open.is_empty()
    }

    pub(super) fn draw(&mut self, site: &'static Site, widget: Widget) {
        let span = self.open.last().copied();
        self.sites.push(DrawnSite { site, widget, span });
    }

    /// The widget of this site, if no other site was drawn after it.
    pub(super) fn just_drawn(&self, site: &Site) -> Option<Widget> {
        let last = self.sites.last().filter(|last| last.site.key == site.key);
        last.map(|last| last.widget)
    }

    pub(super) fn has_site(&self, widget: u64) -> bool {
        self.sites.iter().any(|drawn| drawn.widget.id == widget)
    }

    /// A hash that differs between two passes unless their controls have the same owners.
    pub(super) fn fingerprint(&self, controls: &[Placed]) -> u64 {
        let address = |code: &Code| std::ptr::from_ref(code).addr() as u64;
        let spans = (self.spans.iter())
            .map(|span| span.code.map_or(0, address) ^ span.owner.map_or(0, |site| site.key));
        let sites = self.sites.iter().map(|it| it.site.key ^ it.widget.id);
        let controls = (controls.iter()).map(|it| it.widget.id ^ u64::from(it.widget.enabled));
        (spans.chain(sites).chain(controls)).fold(0, |hash: u64, value| {
            (hash.rotate_left(5) ^ value).wrapping_mul(0x517c_c1b7_2722_0a95)
        })
    }

    /// The span in which each control was drawn.
    pub(super) fn spans_of(&self, controls: &[Placed]) -> Vec<Option<usize>> {
        let mut spans = Vec::with_capacity(controls.len());
        for layer in controls.chunk_by(|a, b| a.widget.layer == b.widget.layer) {
            let start = spans.len();
            spans.resize(start + layer.len(), None);
            let known = self
                .stretches
                .iter()
                .find(|(it, _)| *it == layer[0].widget.layer);
            let mut end = layer.len();
            for stretch in known.iter().flat_map(|(_, all)| all).rev() {
                if let Some(last) = layer[..end]
                    .iter()
                    .rposition(|it| it.widget.id == stretch.last)
                {
                    end = last + 1;
                }
                spans[start..start + end].fill(stretch.span);
            }
        }
        spans
    }

    /// The owner of each control.
    pub(super) fn owners(&self, drawn: Spanned<'_>, built_in: &BuiltInControls<'_>) -> Vec<Owner> {
        let Spanned { controls, spans } = drawn;
        let by_id = BTreeMap::from_iter(self.sites.iter().map(|it| (it.widget.id, it.site)));
        // A widget that is read for a change may be made of several controls.
        let compounds = self.sites.iter().filter(|it| it.site.firing == Firing::Run);
        let compounds = Vec::from_iter(compounds.map(|it| (it, self.span_of(&it.widget, drawn))));
        let unions = OnceCell::new();
        let owner = |(position, control): (usize, &Placed)| {
            let (part, span) = (&control.widget, spans[position]);
            let Span { code, owner } = span.map_or(Span::default(), |span| self.spans[span]);
            if let Some(site) = by_id.get(&part.id).filter(|site| !hands_on(site, owner)) {
                return Owner::Widget(site);
            }
            if built_in.plainly_includes(control) {
                return Owner::BuiltIn;
            }
            let has_it =
                |whole: &Widget| holds(whole, part) || span.is_some() && pops_up(whole, part);
            if let Some((whole, _)) = compounds
                .iter()
                .find(|(it, own)| *own == span && has_it(&it.widget) && !hands_on(it.site, owner))
            {
                return Owner::Widget(whole.site);
            }
            let node = built_in.node(control);
            if node.closes_window() {
                return Owner::Closer;
            }
            let Some(kind) =
                built_in.kind_unless_included(control, &node, controls.get(position + 1))
            else {
                return Owner::BuiltIn;
            };
            if !node.has_role()
                && let Some(union) = (unions.get_or_init(|| self.unions(controls)).iter())
                    .find(|it| it.joins(control))
            {
                return Owner::Widget(union.whole.site);
            }
            if let Some(site) = owner {
                return Owner::Statement(site, kind);
            }
            let place = code.map_or_else(|| self.near(position, controls, &by_id), Place::In);
            Owner::Nobody(Unowned { place, kind })
        };
        controls.iter().enumerate().map(owner).collect()
    }

    /// The site of the annotated statement that a span lies in.
    pub(super) fn owner_of(&self, span: Option<usize>) -> Option<u64> {
        Some(self.spans[span?].owner?.key)
    }

    /// Whether the control at a position is a part of the widget, such as a slider's number.
    pub(super) fn is_part_of(&self, position: usize, whole: &Widget, drawn: Spanned<'_>) -> bool {
        let part = &drawn.controls[position].widget;
        let is_its_popup =
            || !self.has_site(part.id) && drawn.spans[position] == self.span_of(whole, drawn);
        holds(whole, part) || pops_up(whole, part) && is_its_popup()
    }

    fn unions<'a>(&'a self, controls: &'a [Placed]) -> Vec<Union<'a>> {
        let by_id = BTreeMap::from_iter(controls.iter().map(|it| (it.widget.id, it)));
        let union = |whole: &'a DrawnSite| {
            let first = *by_id.get(&whole.widget.id)?;
            (first.widget.rect != whole.widget.rect).then_some(Union { whole, first })
        };
        self.sites.iter().filter_map(union).collect()
    }

    fn end_stretches(&mut self, view: &dyn View) {
        let span = self.open.last().copied();
        view.last_controls(&mut self.ids_used, &mut |LastControl { layer, id }| {
            let stretch = Stretch { last: id, span };
            match self.stretches.iter_mut().find(|(known, _)| *known == layer) {
                Some((_, all)) if all.last().is_some_and(|before| before.last == id) => {}
                Some((_, all)) => all.push(stretch),
                None => self.stretches.push((layer, vec![stretch])),
            }
        });
    }

    /// Where a widget was made, or else where it was read.
    fn span_of(&self, widget: &Widget, drawn: Spanned<'_>) -> Option<usize> {
        let find = |wanted: &dyn Fn(&Placed) -> bool| drawn.controls.iter().position(wanted);
        let position = find(&|it| it.widget.id == widget.id)
            .or_else(|| find(&|it| it.focusable && holds(widget, &it.widget)));
        match position {
            Some(position) => drawn.spans[position],
            None => self.sites.iter().find(|it| it.widget.id == widget.id)?.span,
        }
    }

    fn near(&self, position: usize, controls: &[Placed], sites: &BTreeMap<u64, &Site>) -> Place {
        let (before, after) = controls.split_at(position);
        let layer = controls[position].widget.layer;
        let neighbours = before.iter().rev().chain(after);
        let site = (neighbours.filter(|it| it.widget.layer == layer))
            .find_map(|it| sites.get(&it.widget.id).copied())
            .or(self.sites.first().map(|first| first.site));
        let code = self.spans.iter().find_map(|span| span.code);
        (site.map(|site| Place::Near(site.key)))
            .or(code.map(Place::In))
            .unwrap_or(Place::Unknown)
    }
}

fn pops_up(whole: &Widget, part: &Widget) -> bool {
    part.foreground && part.layer != whole.layer
}

/// Whether `part` lies in the rectangle of `whole`.
fn holds(whole: &Widget, part: &Widget) -> bool {
    /// Rectangles are rounded to the pixel grid one by one.
    const SLACK: f32 = 1.0;
    let ([left, top, right, bottom], inner) = (whole.rect, part.rect);
    whole.layer == part.layer
        && left - SLACK <= inner[0]
        && top - SLACK <= inner[1]
        && inner[2] <= right + SLACK
        && inner[3] <= bottom + SLACK
}

/// Whether a site only forwards to the event whose statement it is drawn in.
fn hands_on(site: &Site, outer: Option<&Site>) -> bool {
    site.meaning == Meaning::Forwards && outer.is_some_and(|it| it.meaning == Meaning::Event)
}
