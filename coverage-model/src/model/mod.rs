//! A checked model: components, windows and events, numbered densely.

mod dialogs;
mod nesting;
mod options;
mod resolve;
mod warnings;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::flow::Relation;
use crate::{
    ComponentId, Diagnostic, EventEntry, EventId, Kind, Location, ModelFile, WindowId, did_you_mean,
};

/// An application's components, windows and events, known to be consistent. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Model(Arc<Checked>);

#[derive(Debug)]
struct Checked {
    file: ModelFile,
    structure: Structure,
    relation: Arc<Relation>,
    warnings: Vec<Diagnostic>,
}

/// A model's parts, with every name resolved.
#[derive(Debug)]
pub(crate) struct Structure {
    pub(crate) root: ComponentId,
    pub(crate) components: Vec<Component>,
    pub(crate) windows: Vec<Window>,
    pub(crate) events: Vec<Event>,
    pub(crate) graph: Option<Graph>,
    event_ids: FxHashMap<String, EventId>,
}

/// An event-flow graph that was given edge by edge.
#[derive(Debug)]
pub(crate) struct Graph {
    pub(crate) start: Vec<EventId>,
    pub(crate) follows: Vec<Vec<EventId>>,
}

/// The root, or a modal dialog.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Component {
    /// Its name.
    pub name: String,
    /// It opens by itself.
    pub unprompted: bool,
    /// Where it is declared, or else where its first event is.
    pub location: Option<Location>,
    /// Its events, those in menus and windows included.
    pub events: Vec<EventId>,
    /// The events that open it.
    pub openers: Vec<EventId>,
    /// Itself, and the dialogs that can take its place by replacing one another.
    pub successors: Vec<ComponentId>,
}

/// A modeless window, tab or page.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Window {
    /// Its name.
    pub name: String,
    /// The component that it belongs to.
    pub component: ComponentId,
    /// The component or window that it sits directly in.
    pub parent: Scope,
    /// It is shown whenever its parent is.
    pub open_at_start: bool,
    /// It comes up by itself.
    pub unprompted: bool,
    /// Where it is declared.
    pub location: Option<Location>,
}

/// Something that a user can do.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Event {
    /// Its id, kind, flags and places, as the model's file has them.
    pub entry: EventEntry,
    /// The component that it belongs to.
    pub component: ComponentId,
    /// The component, window or menu that it sits directly in.
    pub parent: Scope,
    /// The dialog that it opens.
    pub opens: Option<ComponentId>,
    /// The window that it shows.
    pub shows: Option<WindowId>,
}

impl Event {
    /// Its id.
    pub fn id(&self) -> &str {
        &self.entry.id
    }

    /// Its kind.
    pub fn kind(&self) -> Kind {
        self.entry.kind
    }

    /// Its main place in the source.
    pub fn location(&self) -> Option<&Location> {
        self.entry.locations.first()
    }
}

/// What events sit in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scope {
    /// The root or a dialog.
    Component(ComponentId),
    /// A window, tab or page.
    Window(WindowId),
    /// The menu that this event shows.
    Menu(EventId),
}

impl Structure {
    /// `scope`, then each scope around it, ending with its component.
    pub(crate) fn outwards(&self, scope: Scope) -> impl Iterator<Item = Scope> {
        std::iter::successors(Some(scope), |scope| match *scope {
            Scope::Component(_) => None,
            Scope::Window(window) => Some(self.windows[window.index()].parent),
            Scope::Menu(menu) => Some(self.events[menu.index()].parent),
        })
    }

    /// The innermost window around an event.
    pub(crate) fn window_around(&self, event: &Event) -> Option<WindowId> {
        self.outwards(event.parent).find_map(|scope| match scope {
            Scope::Window(window) => Some(window),
            _ => None,
        })
    }

    pub(crate) fn event_ids(&self) -> impl ExactSizeIterator<Item = EventId> + Clone + use<> {
        (0..self.events.len()).map(EventId::from_index)
    }
}

impl Model {
    /// Checks a model.
    ///
    /// # Errors
    ///
    /// Every error in it: unknown names, options that conflict, and dialogs that cannot be stacked
    /// as declared.
    pub fn new(file: ModelFile) -> Result<Self, Vec<Diagnostic>> {
        let structure = resolve::resolve(&file)?;
        let relation = Arc::new(Relation::of(&structure));
        let warnings = warnings::warnings(&structure, &relation);
        Ok(Self(Arc::new(Checked {
            file,
            structure,
            relation,
            warnings,
        })))
    }

    /// What is legal in the model, but probably a mistake.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.0.warnings
    }

    /// The file that it was made from.
    pub fn file(&self) -> &ModelFile {
        &self.0.file
    }

    /// The application's name, or else its root's.
    pub fn name(&self) -> &str {
        self.0.file.name.as_deref().unwrap_or(&self.0.file.root)
    }

    /// Whether it is a plain graph, which knows nothing of dialogs, menus and windows.
    pub fn is_graph(&self) -> bool {
        self.0.structure.graph.is_some()
    }

    /// The component that the application starts in.
    pub fn root(&self) -> ComponentId {
        self.0.structure.root
    }

    /// Every event, excluded ones and menus included.
    pub fn events(&self) -> impl ExactSizeIterator<Item = EventId> + Clone + use<> {
        self.0.structure.event_ids()
    }

    /// Every component.
    pub fn components(&self) -> impl ExactSizeIterator<Item = ComponentId> + Clone + use<> {
        (0..self.0.structure.components.len()).map(ComponentId::from_index)
    }

    /// Every window.
    pub fn windows(&self) -> impl ExactSizeIterator<Item = WindowId> + Clone + use<> {
        (0..self.0.structure.windows.len()).map(WindowId::from_index)
    }

    /// An event of this model.
    pub fn event(&self, event: EventId) -> &Event {
        &self.0.structure.events[event.index()]
    }

    /// A component of this model.
    pub fn component(&self, component: ComponentId) -> &Component {
        &self.0.structure.components[component.index()]
    }

    /// A window of this model.
    pub fn window(&self, window: WindowId) -> &Window {
        &self.0.structure.windows[window.index()]
    }

    /// An event's id.
    pub fn id(&self, event: EventId) -> &str {
        self.event(event).id()
    }

    /// The ids of these events.
    pub fn ids(&self, events: &[EventId]) -> Vec<String> {
        events
            .iter()
            .map(|&event| self.id(event).to_owned())
            .collect()
    }

    /// The event with this id.
    pub fn find_event(&self, id: &str) -> Option<EventId> {
        self.0.structure.event_ids.get(id).copied()
    }

    /// The component of this name.
    pub fn find_component(&self, name: &str) -> Option<ComponentId> {
        let components = &self.0.structure.components;
        components
            .binary_search_by(|component| component.name.as_str().cmp(name))
            .ok()
            .map(ComponentId::from_index)
    }

    /// The error for an id that [`find_event`](Self::find_event) does not know.
    pub(crate) fn unknown_event(&self, id: &str) -> Diagnostic {
        let events = &self.0.structure.events;
        let renamed = events
            .iter()
            .find(|event| event.entry.was.as_deref() == Some(id));
        let fix = match renamed
            .map(Event::id)
            .or_else(|| did_you_mean(id, events.iter().map(Event::id)))
        {
            Some(known) => format!("did you mean `{known}`?"),
            None => {
                "add the event to the model, or use the model that it was recorded with".to_owned()
            }
        };
        Diagnostic::error(
            format!("the model has no event `{}`", crate::diagnostic::brief(id)),
            fix,
        )
    }

    /// The menus and windows around an event, innermost first, and then its component.
    pub fn scopes_around(&self, event: EventId) -> impl Iterator<Item = Scope> {
        self.0.structure.outwards(self.event(event).parent)
    }

    /// Whether a correct application can perform `second` right after `first`.
    ///
    /// This is wider than the pairs that coverage requires. A window may have been left open
    /// earlier, a `global` event stays live behind dialogs, and an `unprompted` dialog comes and
    /// goes at any time.
    pub fn allows(&self, first: EventId, second: EventId) -> bool {
        self.0.relation.crossing(first, second).is_some()
            || dialogs::is_tolerated(&self.0.structure, first, second)
    }

    /// What may follow what, with nothing skipped or excluded.
    pub(crate) fn relation(&self) -> &Arc<Relation> {
        &self.0.relation
    }
}
