//! Turns the names in a model's file into numbers, and reports those that name nothing.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Component, Event, Graph, Scope, Structure, Window, dialogs, nesting, options};
use crate::diagnostic::{brief, spelling_or};
use crate::{
    ComponentId, Diagnostic, EventEntry, EventId, GraphEntry, Kind, Location, ModelFile,
    WindowEntry, WindowId, limits,
};

/// Each error may search every name for a likely spelling, so a ruined file must not have them all.
const MOST_ERRORS: usize = 100;

pub(super) fn resolve(file: &ModelFile) -> Result<Structure, Vec<Diagnostic>> {
    options::check_envelope(file).map_err(|error| vec![error])?;
    let mut names = Names::new(file).map_err(|error| vec![error])?;
    let mut structure = names.structure();
    let mut errors = names.errors;
    errors.extend(nesting::errors(&structure).take(MOST_ERRORS));
    dialogs::link(&mut structure);
    errors.extend(dialogs::check_replacements(&structure).err());
    errors.extend(dialogs::stacking_errors(&structure).take(MOST_ERRORS));
    if errors.is_empty() {
        Ok(structure)
    } else {
        Err(errors)
    }
}

/// Resolves names. One that fails gets a harmless stand-in, so that one mistake gives one error.
struct Names<'a> {
    file: &'a ModelFile,
    components: BTreeMap<&'a str, ComponentId>,
    windows: FxHashMap<(&'a str, &'a str), WindowId>,
    events: FxHashMap<String, EventId>,
    errors: Vec<Diagnostic>,
}

impl<'a> Names<'a> {
    fn new(file: &'a ModelFile) -> Result<Self, Diagnostic> {
        let listed = file
            .components
            .iter()
            .map(|component| component.name.as_str());
        let mut components: Vec<_> = file
            .events
            .iter()
            .map(|event| event.component.as_str())
            .chain(listed)
            .collect();
        if !components.is_empty() && !components.contains(&file.root.as_str()) {
            let fix = spelling_or(
                &file.root,
                components,
                "set `root` to the component that the application starts in",
            );
            return Err(Diagnostic::error(
                format!("the root `{}` is no component of the model", file.root),
                fix,
            ));
        }
        components.push(&file.root);
        components.sort_unstable();
        components.dedup();
        limits::check("components", components.len(), limits::COMPONENTS)?;
        Ok(Self {
            file,
            components: components
                .into_iter()
                .zip((0..).map(ComponentId::from_index))
                .collect(),
            windows: FxHashMap::default(),
            events: FxHashMap::default(),
            errors: Vec::new(),
        })
    }

    fn structure(&mut self) -> Structure {
        let file = self.file;
        self.declare();
        Structure {
            root: self.components[file.root.as_str()],
            components: self.components(),
            windows: file
                .windows
                .iter()
                .map(|window| self.window(window))
                .collect(),
            events: file.events.iter().map(|event| self.event(event)).collect(),
            graph: file.graph.as_ref().map(|graph| self.graph(graph)),
            event_ids: std::mem::take(&mut self.events),
        }
    }

    fn fail(&mut self, location: Option<&Location>, error: impl FnOnce(&Self) -> Diagnostic) {
        if self.errors.len() < MOST_ERRORS {
            self.errors.push(error(self).at(location.cloned()));
        }
    }

    fn declare(&mut self) {
        let twice = |what: &str, name: &str| {
            Diagnostic::error(
                format!("the {what} `{name}` is declared twice"),
                "rename or remove one of them",
            )
        };
        for (index, window) in self.file.windows.iter().enumerate() {
            if self
                .windows
                .insert(
                    (&window.component, &window.name),
                    WindowId::from_index(index),
                )
                .is_some()
            {
                self.fail(window.location.as_ref(), |_| twice("window", &window.name));
            }
        }
        for (index, event) in self.file.events.iter().enumerate() {
            if self
                .events
                .insert(event.id.clone(), EventId::from_index(index))
                .is_some()
            {
                self.fail(event.locations.first(), |_| twice("event", &event.id));
            }
        }
    }

    fn components(&self) -> Vec<Component> {
        let bare = |name: &&str| Component {
            name: (*name).to_owned(),
            unprompted: false,
            location: None,
            events: Vec::new(),
            openers: Vec::new(),
            successors: Vec::new(),
        };
        let mut components: Vec<_> = self.components.keys().map(bare).collect();
        for entry in &self.file.components {
            let component = &mut components[self.components[entry.name.as_str()].index()];
            component.unprompted |= entry.unprompted;
            component.location = component.location.take().or_else(|| entry.location.clone());
        }
        components
    }

    fn window(&mut self, entry: &'a WindowEntry) -> Window {
        let WindowEntry { name, location, .. } = entry;
        let component = self
            .components
            .get(entry.component.as_str())
            .copied()
            .unwrap_or_else(|| {
                self.fail(location.as_ref(), |names| {
                    Diagnostic::error(
                        format!(
                            "the window `{name}` belongs to `{}`, which is no component",
                            brief(&entry.component)
                        ),
                        spelling_or(
                            &entry.component,
                            names.components.keys().copied(),
                            "name a component that has events",
                        ),
                    )
                });
                self.components[self.file.root.as_str()]
            });
        let subject = format!("the window `{name}` is within");
        let parent = entry.within.as_ref().and_then(|parent| {
            self.find_window(&entry.component, parent, &subject, location.as_ref())
        });
        Window {
            name: name.clone(),
            component,
            parent: parent.map_or(Scope::Component(component), Scope::Window),
            open_at_start: entry.open_at_start,
            unprompted: entry.unprompted,
            location: location.clone(),
        }
    }

    fn windows_of(&self, component: &str) -> impl Iterator<Item = &'a str> {
        self.file
            .windows
            .iter()
            .filter(move |window| window.component == component)
            .map(|window| window.name.as_str())
    }

    fn find_window(
        &mut self,
        component: &'a str,
        name: &'a str,
        subject: &str,
        location: Option<&Location>,
    ) -> Option<WindowId> {
        let window = self.windows.get(&(component, name)).copied();
        if window.is_none() {
            self.fail(location, |names| {
                let fix = if names.components.contains_key(name) {
                    format!("`{name}` is a component, which only a restricted-focus event can open")
                } else {
                    spelling_or(
                        name,
                        names.windows_of(component),
                        &format!("declare that window in `{component}`"),
                    )
                };
                Diagnostic::error(
                    format!(
                        "{subject} `{}`, which is no window of `{component}`",
                        brief(name)
                    ),
                    fix,
                )
            });
        }
        window
    }

    fn event(&mut self, entry: &'a EventEntry) -> Event {
        let location = entry.locations.first();
        let component = self.components[entry.component.as_str()];
        let mut event = Event {
            entry: entry.clone(),
            component,
            parent: Scope::Component(component),
            opens: None,
            shows: None,
        };
        if self.file.graph.is_some() {
            if entry.within.is_some()
                || entry.opens.is_some()
                || entry.maybe
                || entry.closes_window
                || entry.closes_dialog
            {
                self.fail(location, |_| {
                    Diagnostic::error(
                        format!("the event `{}` says what may follow it, and so does the model's `graph`", entry.id),
                        "remove `graph`, or else `within`, `opens`, `maybe`, `closes_window` and `closes_dialog`",
                    )
                });
            }
            return event;
        }

        for conflict in options::conflicts(entry, entry.component == self.file.root) {
            self.fail(location, |_| conflict);
            event.entry.closes_window = false;
        }
        if let Some(within) = &entry.within {
            match self.find_scope(entry, within) {
                Some(parent) => event.parent = parent,
                // Its window is unknown, which has been said.
                None => event.entry.closes_window = false,
            }
        }
        match (entry.kind, &entry.opens) {
            (Kind::RestrictedFocus, Some(dialog)) => event.opens = self.find_dialog(entry, dialog),
            (Kind::UnrestrictedFocus, Some(window)) => {
                event.shows = self.find_window(
                    &entry.component,
                    window,
                    &format!("`{}` shows", entry.id),
                    location,
                );
            }
            _ => {}
        }
        event
    }

    fn find_scope(&mut self, entry: &'a EventEntry, name: &'a str) -> Option<Scope> {
        let EventEntry { id, component, .. } = entry;
        let is_menu =
            |event: &EventEntry| event.kind == Kind::MenuOpen && event.component == *component;
        let named = self
            .events
            .get(name)
            .map(|&event| (event, &self.file.events[event.index()]));
        let menu = named
            .filter(|(_, event)| is_menu(event))
            .map(|(menu, _)| menu);
        match (menu, self.windows.get(&(component, name))) {
            (Some(menu), None) => return Some(Scope::Menu(menu)),
            (None, Some(&window)) => return Some(Scope::Window(window)),
            (Some(_), Some(_)) => self.fail(entry.locations.first(), |_| {
                Diagnostic::error(
                    format!("`{id}` is within `{name}`, which is both a menu and a window"),
                    "rename one of them",
                )
            }),
            (None, None) => self.fail(entry.locations.first(), |names| {
                let fix = match named {
                    Some((_, other)) if other.component != *component => format!(
                        "move one of them: `{name}` belongs to `{}`",
                        other.component
                    ),
                    Some((_, other)) => {
                        format!("make `{name}` a menu-open event; it is {} now", other.kind)
                    }
                    None => {
                        let menus = names
                            .file
                            .events
                            .iter()
                            .filter(|event| is_menu(event))
                            .map(|menu| menu.id.as_str());
                        spelling_or(
                            name,
                            menus.chain(names.windows_of(component)),
                            "declare that menu or window",
                        )
                    }
                };
                Diagnostic::error(
                    format!(
                        "`{id}` is within `{}`, which is no menu or window of `{component}`",
                        brief(name)
                    ),
                    fix,
                )
            }),
        }
        None
    }

    fn find_dialog(&mut self, entry: &'a EventEntry, name: &'a str) -> Option<ComponentId> {
        let (id, root) = (&entry.id, self.file.root.as_str());
        let dialog = self.components.get(name).copied().filter(|_| name != root);
        if dialog.is_none() {
            self.fail(entry.locations.first(), |names| {
                if name == root {
                    return Diagnostic::error(
                        format!("`{id}` opens the root, `{root}`"),
                        "to go back to the root, make it close its dialog instead",
                    );
                }
                let fix = if names.windows.contains_key(&(&entry.component, name)) {
                    format!(
                        "`{name}` is a modeless window: make the event unrestricted-focus, so \
                         that it shows it"
                    )
                } else {
                    let dialogs = names.components.keys().copied();
                    spelling_or(
                        name,
                        dialogs.filter(|&dialog| dialog != root),
                        "declare a component of that name, with the dialog's events",
                    )
                };
                let message = format!("`{id}` opens `{}`, which is no known dialog", brief(name));
                Diagnostic::error(message, fix)
            });
        }
        dialog
    }

    fn graph(&mut self, entry: &GraphEntry) -> Graph {
        let mut follows = vec![Vec::new(); self.file.events.len()];
        for (first, seconds) in &entry.follows {
            if let Some(first) = self.graph_event(first) {
                follows[first.index()] = seconds
                    .iter()
                    .filter_map(|id| self.graph_event(id))
                    .collect();
            }
        }
        Graph {
            start: entry
                .start
                .iter()
                .filter_map(|id| self.graph_event(id))
                .collect(),
            follows,
        }
    }

    fn graph_event(&mut self, id: &str) -> Option<EventId> {
        let event = self.events.get(id).copied();
        if event.is_none() {
            self.fail(None, |names| {
                Diagnostic::error(
                    format!(
                        "the model's `graph` names `{}`, which is no event",
                        brief(id)
                    ),
                    spelling_or(
                        id,
                        names.events.keys().map(String::as_str),
                        "add it to `events`",
                    ),
                )
            });
        }
        event
    }
}
