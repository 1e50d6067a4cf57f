//! The dialogs, windows and tabs of a frame, each with the state that shows it.

use eventcov_model::annotations::{Form, Role};
use eventcov_syntax::Anchor;

use super::tabs::{holders, tabs};
use crate::project::audit::DeclaredScope;
use crate::project::simulation::{ContainerKind, Fact, Frame, PathId, Showing, World};
use crate::project::source::{ReadSite, Reading, extent};

/// The share of the other widgets that must be out of reach for a window to count as a dialog.
const BLOCKED_SHARE: f64 = 0.9;

pub(super) struct Containers {
    pub(super) all: Vec<Container>,
    /// The container of each showing. A `match` arm that is no tab has none.
    of_showing: Vec<Option<usize>>,
    /// The innermost container that each firing belongs to.
    pub(super) of_firing: Vec<Option<usize>>,
}

pub(super) struct Container {
    /// The first of its showings.
    pub(super) showing: usize,
    /// It is shown if any of these holds.
    pub(super) keys: Vec<Fact>,
    /// What else has to hold for that, apart from what the container around it needs.
    pub(super) conditions: Vec<Fact>,
    /// It shows whenever the container around it does.
    is_unconditional: bool,
    pub(super) is_dialog: bool,
    /// That of the widget which chooses a numbered page.
    pub(super) label: Option<String>,
    pub(super) declared: Option<Declared>,
}

pub(super) struct Declared {
    pub(super) scope: DeclaredScope,
    /// The site of its `#[scope]` or `#[component]`.
    pub(super) site: Option<usize>,
}

impl Containers {
    pub(super) fn of(reading: &Reading<'_>, frame: &Frame<'_>) -> Self {
        let mut containers = Self {
            all: Vec::new(),
            of_showing: Vec::new(),
            of_firing: Vec::new(),
        };
        let tabs = tabs(reading, frame);
        for (index, showing) in frame.showings.iter().enumerate() {
            let declared = declared(reading, frame, showing);
            let is_one = showing.kind != ContainerKind::Page
                || declared.is_some()
                || tabs.contains_key(&index);
            let container = is_one.then(|| containers.add(frame, index, declared));
            if let Some((container, label)) = container.zip(tabs.get(&index)) {
                containers.all[container].label.clone_from(label);
            }
            containers.of_showing.push(container);
        }
        let of_firing = (0..frame.firings.len()).map(|it| containers.owner(reading, frame, it));
        containers.of_firing = of_firing.collect();
        for index in 0..containers.all.len() {
            let container = &containers.all[index];
            containers.all[index].is_dialog = match (&container.declared, container.kind(frame)) {
                (Some(declared), _) => declared.scope.path().is_empty(),
                (None, ContainerKind::Modal) => true,
                (None, ContainerKind::Page) => false,
                (None, _) => containers.blocks_the_rest(reading, frame, index),
            };
        }
        containers
    }

    fn add(&mut self, frame: &Frame<'_>, index: usize, declared: Option<Declared>) -> usize {
        let showing = &frame.showings[index];
        let is_same = |it: &Container| {
            let other = &frame.showings[it.showing];
            Anchor::from(other.expr) == showing.expr.into() && other.kind == showing.kind
        };
        let container = self.all.iter().position(is_same).unwrap_or_else(|| {
            self.all.push(Container {
                showing: index,
                keys: Vec::new(),
                conditions: Vec::new(),
                is_unconditional: false,
                is_dialog: false,
                label: None,
                declared,
            });
            self.all.len() - 1
        });
        let mut around = frame.around(showing.parent);
        let outer = around.find(|&it| self.of_showing[it].is_some());
        let conditions = facts(frame, index, outer.map(|it| frame.showings[it].path));
        let (own, key) = (&mut self.all[container], key(frame, index, &conditions));
        let field = |fact: &Fact| fact.field(frame).map(|it| frame.program.field_name(it));
        tracing::trace!(line = showing.name.start().line, title = showing.title, key = key.as_ref().and_then(field), conditions = ?Vec::from_iter(conditions.iter().map(field)), is_reached = World::reaching(frame, showing.path).is_some(), "found a container");
        own.keys.extend(key.filter(|key| !own.keys.contains(key)));
        let outer = outer.map_or(PathId::default(), |it| frame.showings[it].path);
        own.is_unconditional |=
            World::reaching(frame, outer).is_some_and(|mut it| it.is_reached(showing.path).holds());
        if own.showing == index {
            own.conditions = conditions;
        }
        container
    }

    /// The containers around a showing or a firing, innermost first.
    pub(super) fn around(&self, frame: &Frame<'_>, inside: Option<usize>) -> Vec<usize> {
        frame
            .around(inside)
            .filter_map(|it| self.of_showing[it])
            .collect()
    }

    /// The container that a firing belongs to, and those around that.
    pub(super) fn holding(&self, frame: &Frame<'_>, firing: usize) -> Vec<usize> {
        let drawn_in = self.around(frame, frame.firings[firing].inside);
        match self.of_firing[firing] {
            Some(own) if drawn_in.first() != Some(&own) => {
                self.around(frame, Some(self.all[own].showing))
            }
            _ => drawn_in,
        }
    }

    /// A key or a dismissal is a container's if it is read only while that shows, wherever that is.
    fn owner(&self, reading: &Reading<'_>, frame: &Frame<'_>, index: usize) -> Option<usize> {
        let firing = &frame.firings[index];
        let (site, drawn_in) = (
            &reading.sites[firing.site],
            self.around(frame, firing.inside),
        );
        let is_dismissal = matches!(site.role(), Role::Dismiss);
        if !is_dismissal && site.event().is_none_or(|event| event.form != Form::Key) {
            return drawn_in.first().copied();
        }
        let facts = World::firing(frame, index).map(|it| it.facts_since(PathId::default()));
        let others = (0..self.all.len()).filter(|it| !drawn_in.contains(it));
        let others = others.filter(|&it| self.all[it].kind(frame) != ContainerKind::Page);
        let shown_by = |fact: &Fact| others.clone().rfind(|&it| self.all[it].keys.contains(fact));
        let before = others.clone().rfind(|&it| {
            let showing = &frame.showings[self.all[it].showing];
            let asks_modal = is_dismissal && showing.kind == ContainerKind::Modal;
            asks_modal
                && Some(showing.function) == site.function
                && extent(showing.expr).end <= site.start()
        });
        let by_state = || facts.iter().flatten().rev().find_map(shown_by);
        let is_title_bar = is_dismissal
            && firing.inside.is_some_and(|it| {
                frame.showings[it].path == firing.path
                    && frame.showings[it].kind == ContainerKind::Window
            });
        let elsewhere = before.or_else(by_state).filter(|&it| {
            let around = self.around(frame, Some(self.all[it].showing));
            !is_title_bar && drawn_in.first().is_none_or(|inner| around.contains(inner))
        });
        elsewhere.or(drawn_in.first().copied())
    }

    /// No dialog or window shows, but for those that the world needs. Any page may.
    pub(super) fn close_others(&self, frame: &Frame<'_>, world: &mut World<'_>) {
        let windows = self
            .all
            .iter()
            .filter(|it| it.kind(frame) != ContainerKind::Page);
        windows
            .flat_map(|it| &it.keys)
            .for_each(|key| world.deny(key));
        world.drop_requests();
    }

    fn blocks_the_rest(&self, reading: &Reading<'_>, frame: &Frame<'_>, index: usize) -> bool {
        let (container, mut closed) = (&self.all[index], World::quiet(frame));
        let showing = &frame.showings[container.showing];
        let Some(mut shown) =
            World::reaching(frame, showing.path).filter(|_| !container.keys.is_empty())
        else {
            return false;
        };
        let own = container
            .conditions
            .iter()
            .filter(|it| !container.keys.contains(it));
        own.for_each(|fact| closed.grant(fact));
        container.keys.iter().for_each(|key| closed.deny(key));
        let covers =
            |&path: &PathId| shown.is_reached(path).holds() && !closed.is_reached(path).holds();
        if frame.backdrops.iter().any(covers) {
            return true;
        }
        let outer = self.around(frame, showing.parent).first().copied();
        let is_beside = |&firing: &usize| {
            let event = reading.sites[frame.firings[firing].site].event();
            self.of_firing[firing] == outer
                && frame.firings[firing].root == showing.root
                && event.is_some_and(|it| it.form == Form::Widget)
        };
        let beside = (0..frame.firings.len()).filter(is_beside);
        let beside = Vec::from_iter(beside.filter(|&firing| closed.can_fire(firing)));
        let blocked = beside
            .iter()
            .filter(|&&firing| !shown.can_fire(firing))
            .count();
        blocked > 0 && blocked as f64 >= BLOCKED_SHARE * beside.len() as f64
    }
}

impl Container {
    pub(super) fn kind(&self, frame: &Frame<'_>) -> ContainerKind {
        frame.showings[self.showing].kind
    }

    /// Whether a new application shows it, as far as the source says.
    pub(super) fn shows_at_start(&self, frame: &Frame<'_>) -> bool {
        self.is_unconditional || self.keys.iter().any(|key| holds_at_start(frame, key))
    }
}

pub(super) fn holds_at_start(frame: &Frame<'_>, fact: &Fact) -> bool {
    let values = fact
        .field(frame)
        .map(|field| frame.program.start_values(field));
    values.iter().flatten().any(|value| fact.holds_of(value))
}

/// What the way to a showing asks of the state, after `start`.
pub(super) fn facts(frame: &Frame<'_>, showing: usize, start: Option<PathId>) -> Vec<Fact> {
    let world = World::reaching(frame, frame.showings[showing].path);
    world.map_or(Vec::new(), |world| {
        world.facts_since(start.unwrap_or_default())
    })
}

/// The innermost fact that something in the container ends, or else that any event changes.
pub(super) fn key(frame: &Frame<'_>, showing: usize, facts: &[Fact]) -> Option<Fact> {
    if frame.showings[showing].kind == ContainerKind::Page {
        return facts.last().filter(|fact| fact.choice().is_some()).cloned();
    }
    let mut ended = 0;
    let is_inside = |&firing: &usize| {
        let mut around = frame.around(frame.firings[firing].inside);
        around.find(|&it| frame.showings[it].kind != ContainerKind::Page) == Some(showing)
    };
    for firing in (0..frame.firings.len()).filter(is_inside) {
        let Some(mut world) = World::firing(frame, firing).filter(|_| ended < facts.len()) else {
            continue;
        };
        let ends = |fact: &Fact| {
            let truth = world.after(fact);
            truth.may_fail && truth.is_caused
        };
        ended = ended.max(facts.iter().rposition(ends).map_or(0, |it| it + 1));
    }
    let is_written = |fact: &&Fact| {
        fact.is_presence() && fact.field(frame).is_some_and(|it| frame.is_written(it))
    };
    facts[..ended]
        .last()
        .or(facts.iter().rfind(is_written))
        .cloned()
}

pub(super) fn declared(
    reading: &Reading<'_>,
    frame: &Frame<'_>,
    showing: &Showing<'_>,
) -> Option<Declared> {
    let file = reading.file_of(showing.function);
    let declarations =
        (0..reading.sites.len()).filter(|&it| declared_name(&reading.sites[it]).is_some());
    let scope_of = |site: usize| {
        let mut place = reading.sites[site].place().clone();
        if let Role::Window { name, .. } = reading.sites[site].role() {
            place.within.push(name.clone());
        }
        DeclaredScope::of(place, true)
    };
    if showing.kind == ContainerKind::Page {
        let at = holders(reading, frame, showing)
            .first()?
            .annotation("scope")?;
        let site = { declarations }
            .find(|&it| (reading.sites[it].file, reading.sites[it].start()) == (file, at))?;
        return Some(Declared {
            scope: scope_of(site),
            site: Some(site),
        });
    }
    let call = reading
        .call_at(showing.function, showing.name)
        .filter(|call| call.is_scoped)?;
    let is_it = |&site: &usize| scope_of(site).is_same_place(&call.scope);
    let is_near = |&site: &usize| reading.sites[site].function == Some(showing.function);
    let site = declarations.filter(is_it).min_by_key(|site| !is_near(site));
    let is_wrapper = site.is_none() && call.scope.is_default();
    (!is_wrapper).then(|| Declared {
        scope: call.scope.clone(),
        site,
    })
}

/// The name of the dialog or window that a site declares.
pub(super) fn declared_name<'a>(site: &ReadSite<'a>) -> Option<&'a str> {
    match site.role() {
        Role::Window { name, .. } => Some(name),
        Role::Component { .. } => site.place().component.as_deref().filter(|&it| it != "Main"),
        _ => None,
    }
}
