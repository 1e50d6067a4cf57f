//! The annotations that recordings call for, as data that `cargo eventcov fix` can write.

use std::collections::{BTreeMap, BTreeSet};

use eventcov_protocol::Cause;
use eventcov_protocol::trace::{Occurrence, SETTLED_PASSES};

use super::findings::{Finding, path};
use super::{Event, Tally};
use crate::annotations::{Assembly, SiteKey, Step};
use crate::{EventEntry, Kind, Location};

/// One change to the annotations.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Repair {
    /// The site to change.
    pub location: Location,
    /// What to change.
    pub remedy: Remedy,
    /// What was seen.
    pub seen: String,
    /// Tests that show it.
    pub tests: Vec<String>,
}

/// What a [`Repair`] changes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Remedy {
    /// The event gets these options, each as it is written.
    Options(Vec<String>),
    /// Its `each` gets this label.
    Label(String),
    /// The dialog that is declared there becomes `unprompted`.
    Unprompted,
    /// These sites came up in a modal layer after the event, and are in no dialog.
    Dialog(Vec<Location>),
}

impl Finding {
    /// What settles it, where only one thing does.
    pub(super) fn remedy(&self, assembly: &Assembly) -> Option<(Location, Remedy)> {
        let model = assembly.model_file();
        let give = |event: &Event, options: &[String]| {
            let location = model.events[*event].locations.first()?.clone();
            Some((location, Remedy::Options(options.to_vec())))
        };
        let is_key = |event: &Event| {
            let event = &model.events[*event];
            event.on.is_none_or(|gesture| gesture.cause() == Cause::Key)
        };
        match self {
            Self::InOtherDialog(event, Some(dialog)) => {
                give(event, &[format!("component = {dialog:?}")])
            }
            Self::BehindDialog(event) => give(event, &["global".into()]),
            Self::BehindWindow(event, _) if is_key(event) => give(event, &["global".into()]),
            Self::InOtherMenu { event, menu } => {
                let menu = &model.events[*menu];
                give(event, &[format!("within = {:?}", path(menu, &menu.id))])
            }
            Self::DidNotOpen(event) | Self::DidNotClose(event) => give(event, &["maybe".into()]),
            Self::UndeclaredOpening(event, dialog) => match model.events[*event].kind {
                Kind::SystemInteraction | Kind::Termination => {
                    give(event, &[format!("opens = {dialog:?}")])
                }
                _ => {
                    let declared = model.components.iter().find(|it| it.name == *dialog)?;
                    Some((declared.location.clone()?, Remedy::Unprompted))
                }
            },
            Self::UndeclaredClosing(index) => {
                let event = &model.events[*index];
                let mut others = model
                    .events
                    .iter()
                    .filter(|it| it.component == event.component);
                let is_escape =
                    event.shortcut.as_deref() == Some("Escape") && !others.any(|it| it.dismiss);
                let dismiss = is_escape.then(|| "dismiss".to_owned());
                give(
                    index,
                    &Vec::from_iter(["closes_dialog".to_owned()].into_iter().chain(dismiss)),
                )
            }
            Self::UnlistedLabel(site, Some(label)) if label != Occurrence::WITHHELD => Some((
                assembly.site(*site)?.location(),
                Remedy::Label(label.clone()),
            )),
            _ => None,
        }
    }
}

/// What events were seen to do that is no mismatch, and still not declared.
#[derive(Debug)]
pub(super) struct Effects<'a> {
    assembly: &'a Assembly,
    /// The events of each widget's site.
    widgets: BTreeMap<SiteKey, Vec<&'a EventEntry>>,
    seen: BTreeMap<(Event, Effect<'a>), Tally>,
    /// The events after which their window was still there.
    left_open: BTreeSet<Event>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Effect<'a> {
    Shows(&'a str),
    ClosesWindow,
    Shortcut(String),
    Modal(Vec<SiteKey>),
}

impl<'a> Effects<'a> {
    pub(super) fn new(assembly: &'a Assembly) -> Self {
        let widgets = assembly
            .widgets()
            .map(|it| (it.key, assembly.events_of(it.key, &[]).collect()));
        Self {
            assembly,
            widgets: widgets.collect(),
            seen: BTreeMap::new(),
            left_open: BTreeSet::new(),
        }
    }

    pub(super) fn see(&mut self, index: Event, step: &Step, test: Option<&str>) {
        let (model, after) = (self.assembly.model_file(), &step.after);
        let event = &model.events[index];
        let mut effects = Vec::new();
        if event.shortcut.is_none() {
            effects.extend(step.shortcut.clone().map(Effect::Shortcut));
        }
        let settled = after
            .settled
            .as_ref()
            .map(|it| &it.0)
            .or(after.screens.last());
        let screens = after.before.as_ref().zip(settled).zip(after.screens.last());
        if let Some(((before, settled), last)) = screens
            && after.passes >= SETTLED_PASSES
            && event.kind == Kind::SystemInteraction
            && before != last
        {
            let new = Vec::from_iter(settled.iter().copied().filter(|it| !before.contains(it)));
            let is_of_root = |site| self.events(site).any(|it| it.component == model.root);
            if step.modal.is_none()
                && after.modal.is_some()
                && !new.is_empty()
                && new.iter().all(|&it| is_of_root(it))
            {
                effects.push(Effect::Modal(new));
            }
            let [before, settled, last] = [before, settled, last].map(|it| self.windows(it));
            let mut shown = model
                .windows
                .iter()
                .filter(|it| it.component == event.component && !it.unprompted);
            let is_new = |name: &str| settled.contains(name) && !before.contains(name);
            let outermost = shown.find(|it| {
                is_new(&it.name) && !it.open_at_start && !it.within.as_deref().is_some_and(is_new)
            });
            effects.extend(outermost.map(|window| Effect::Shows(&window.name)));
            match self.window_around(event) {
                Some(own)
                    if before.contains(own) && !settled.contains(own) && !last.contains(own) =>
                {
                    effects.extend((!event.closes_window).then_some(Effect::ClosesWindow));
                }
                _ => _ = self.left_open.insert(index),
            }
        } else if after.passes >= SETTLED_PASSES {
            self.left_open.insert(index);
        }
        for effect in effects {
            self.seen.entry((index, effect)).or_default().add(test);
        }
    }

    fn events(&self, site: SiteKey) -> impl Iterator<Item = &'a EventEntry> {
        self.widgets.get(&site).into_iter().flatten().copied()
    }

    fn window_around(&self, event: &'a EventEntry) -> Option<&'a str> {
        let (model, within) = (self.assembly.model_file(), event.within.as_deref()?);
        match model.windows.iter().any(|window| window.name == within) {
            true => Some(within),
            false => self.window_around(model.events.iter().find(|menu| menu.id == within)?),
        }
    }

    /// The windows that a screen has a widget of, with those around them.
    fn windows(&self, screen: &[SiteKey]) -> BTreeSet<&'a str> {
        let windows = &self.assembly.model_file().windows;
        let outer = |name: &&str| {
            windows
                .iter()
                .find(|it| it.name == *name)?
                .within
                .as_deref()
        };
        let events = screen.iter().flat_map(|&site| self.events(site).take(1));
        let outwards = |event| std::iter::successors(self.window_around(event), outer);
        events.flat_map(outwards).collect()
    }

    pub(super) fn repairs(&self) -> impl Iterator<Item = Repair> {
        let model = self.assembly.model_file();
        self.seen.iter().filter_map(|((index, effect), tally)| {
            let (event, id) = (&model.events[*index], &model.events[*index].id);
            let option = |option: String| Remedy::Options(vec![option]);
            let is_alone = || {
                let mut others = self.seen.keys().filter(|(other, _)| other == index);
                others.all(|(_, it)| {
                    it == effect || std::mem::discriminant(it) != std::mem::discriminant(effect)
                })
            };
            let (remedy, seen) = match effect {
                Effect::Shows(window) => {
                    let name = path(event, window);
                    (
                        option(format!("shows = {name:?}")),
                        format!("`{name}` came up after `{id}`"),
                    )
                }
                Effect::ClosesWindow if self.left_open.contains(index) => return None,
                Effect::ClosesWindow => (
                    option("closes_window".into()),
                    format!("its window was gone after `{id}`"),
                ),
                Effect::Shortcut(_) if !is_alone() => return None,
                Effect::Shortcut(chord) => (
                    option(format!("shortcut = {chord:?}")),
                    format!("{chord} performed `{id}`"),
                ),
                Effect::Modal(sites) => {
                    let places = sites
                        .iter()
                        .filter_map(|&it| Some(self.assembly.site(it)?.location()));
                    (
                        Remedy::Dialog(places.collect()),
                        format!("a modal came up after `{id}`"),
                    )
                }
            };
            let (location, tests) = (
                event.locations.first()?.clone(),
                tally.tests.iter().cloned().collect(),
            );
            Some(Repair {
                location,
                remedy,
                seen,
                tests,
            })
        })
    }
}
