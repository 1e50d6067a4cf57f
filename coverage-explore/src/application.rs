//! The application under test, as the command describes it.

use std::path::PathBuf;

use eventcov_model::annotations::{EventTable, Gesture};
use eventcov_model::exploration::{ApplicationInput, ExploreSettings, ExplorerModel, Wanted};
use eventcov_model::{
    ComponentId, Criteria, EventEntry, EventId, Excluded, Exclusion, Flow, Kind, Model, Scope,
    exact_pattern,
};

/// What is typed where the settings give no values: a letter, words, a number, and more than ASCII.
const DEFAULT_VALUES: [&str; 4] = ["a", "Two words", "12", "é"];

pub(crate) struct Application {
    pub(crate) name: String,
    pub(crate) settings: ExploreSettings,
    /// The folder of saved failures.
    pub(crate) failures: PathBuf,
    /// Where temporary folders go.
    pub(crate) scratch: PathBuf,
    /// The command's own folder.
    pub(crate) output: PathBuf,
    /// There is none while the tests are only listed.
    pub(crate) traces: Option<PathBuf>,
    /// The sequences that count.
    pub(crate) counted: Flow,
    /// The steps that may be taken: menus included, and forbidden events left out.
    pub(crate) permitted: Flow,
    pub(crate) table: EventTable,
    /// The sequences that rank highest, the best first.
    pub(crate) related: Vec<Vec<EventId>>,
    pub(crate) wanted: Option<Wanted>,
    /// One of its events is a drop, whose target may be any text.
    pub(crate) has_drops: bool,
    facts: Vec<Facts>,
    unprompted_events: Vec<EventId>,
}

/// What is looked up about an event at every step.
struct Facts {
    is_widget: bool,
    contents: Vec<EventId>,
    values: Option<Vec<String>>,
}

impl Application {
    pub(crate) fn new(input: ApplicationInput, traces: Option<PathBuf>) -> Result<Self, String> {
        let ApplicationInput {
            name,
            criteria,
            settings,
            model:
                ExplorerModel {
                    file,
                    table,
                    widgets,
                },
            ..
        } = input;
        let invalid =
            |_| format!("the model of {name} has errors\nhelp: run `cargo eventcov check`");
        let model = Model::new(file).map_err(invalid)?;
        let never = settings.never.iter().map(|id| Exclusion {
            target: Excluded::Event(exact_pattern(id)),
            reason: String::new(),
            location: None,
        });
        let exclusions = criteria.exclusions.iter().cloned().chain(never).collect();
        let flow =
            |criteria: &Criteria| Flow::new(&model, criteria).map_err(|error| error.to_string());
        let permitted = flow(&Criteria {
            exclusions,
            skip_menus: false,
            ..criteria
        })?;

        let facts = model.events().map(|id| {
            let event = model.event(id);
            let container = event.shows.map_or(Scope::Menu(id), Scope::Window);
            let values = settings
                .values
                .iter()
                .find(|(id, values)| id == event.id() && !values.is_empty());
            Facts {
                is_widget: widgets.contains(event.id()),
                contents: model
                    .events()
                    .filter(|&other| model.event(other).parent == container)
                    .collect(),
                values: values.map(|(_, values)| values.clone()),
            }
        });
        let is_unprompted =
            |&event: &EventId| model.component(model.event(event).component).unprompted;
        Ok(Self {
            has_drops: (model.events()).any(|it| model.event(it).entry.on == Some(Gesture::Drop)),
            facts: facts.collect(),
            related: input
                .related
                .iter()
                .filter_map(|ids| ids.iter().map(|id| model.find_event(id)).collect())
                .collect(),
            wanted: input.wanted,
            unprompted_events: model.events().filter(is_unprompted).collect(),
            counted: flow(&criteria)?,
            name,
            settings,
            failures: input.failures,
            scratch: input.scratch,
            output: input.output,
            traces,
            permitted,
            table,
        })
    }

    pub(crate) fn model(&self) -> &Model {
        self.counted.model()
    }

    pub(crate) fn events(&self) -> impl Iterator<Item = EventId> + use<> {
        self.model().events()
    }

    pub(crate) fn id(&self, event: EventId) -> &str {
        self.model().id(event)
    }

    /// A sequence as the log shows it.
    pub(crate) fn spell<'a>(&self, events: impl IntoIterator<Item = &'a EventId>) -> String {
        let ids = Vec::from_iter(events.into_iter().map(|&event| self.id(event)));
        if ids.is_empty() {
            "nothing".to_owned()
        } else {
            ids.join(" → ")
        }
    }

    pub(crate) fn entry(&self, event: EventId) -> &EventEntry {
        &self.model().event(event).entry
    }

    pub(crate) fn component(&self, event: EventId) -> ComponentId {
        self.model().event(event).component
    }

    pub(crate) fn is_in_root(&self, event: EventId) -> bool {
        self.component(event) == self.model().root()
    }

    /// It is directly in a modeless window, tab or page.
    pub(crate) fn is_in_window(&self, event: EventId) -> bool {
        matches!(self.model().event(event).parent, Scope::Window(_))
    }

    pub(crate) fn quits(&self, event: EventId) -> bool {
        self.entry(event).kind == Kind::Termination && self.is_in_root(event)
    }

    pub(crate) fn closes_dialog(&self, event: EventId) -> bool {
        let entry = self.entry(event);
        (entry.kind == Kind::Termination || entry.closes_dialog) && !self.is_in_root(event)
    }

    /// It is excluded, or never to be performed.
    pub(crate) fn is_forbidden(&self, event: EventId) -> bool {
        !self.permitted.counts(event)
    }

    /// Some control must be left alone.
    pub(crate) fn bars_anything(&self) -> bool {
        self.table.has_skips() || self.events().any(|event| self.is_forbidden(event))
    }

    /// Its annotation stands on a widget, which the recorder shows whenever it is drawn.
    pub(crate) fn is_widget(&self, event: EventId) -> bool {
        self.facts[event.index()].is_widget
    }

    /// It may change what is possible later, unlike opening a menu or cancelling a dialog.
    pub(crate) fn is_change(&self, event: EventId) -> bool {
        let entry = self.entry(event);
        match entry.kind {
            Kind::MenuOpen => false,
            Kind::RestrictedFocus => entry.maybe,
            Kind::Termination => !entry.dismiss,
            Kind::SystemInteraction | Kind::UnrestrictedFocus => true,
        }
    }

    /// The events directly in the menu or window that this one shows.
    pub(crate) fn contents(&self, event: EventId) -> &[EventId] {
        &self.facts[event.index()].contents
    }

    pub(crate) fn unprompted_events(&self) -> &[EventId] {
        &self.unprompted_events
    }

    /// It is a change that may be performed for the sake of what follows.
    pub(crate) fn is_preparation(&self, event: EventId) -> bool {
        self.is_change(event) && !self.quits(event) && !self.is_forbidden(event)
    }

    /// The preparations in the same dialog or window as the event, if it is directly in one.
    pub(crate) fn beside(&self, event: EventId) -> Vec<EventId> {
        let parent = |event| self.model().event(event).parent;
        if matches!(parent(event), Scope::Menu(_))
            || parent(event) == Scope::Component(self.model().root())
        {
            return Vec::new();
        }
        let is_beside =
            |&other: &EventId| parent(other) == parent(event) && self.is_preparation(other);
        self.events().filter(is_beside).collect()
    }

    /// The event, and its copies in other uses of the same part.
    pub(crate) fn copies(&self, event: EventId) -> Vec<EventId> {
        let site = |event| self.model().event(event).location();
        let is_copy = |&other: &EventId| {
            other == event
                || site(other) == site(event) && self.component(other) != self.component(event)
        };
        self.events().filter(is_copy).collect()
    }

    /// How near two events are in the interface: more for each part that their ids begin with, and
    /// most when they are side by side.
    pub(crate) fn closeness(&self, a: EventId, b: EventId) -> (bool, usize) {
        let parts = self.id(a).split('.').zip(self.id(b).split('.'));
        (
            self.model().event(a).parent == self.model().event(b).parent,
            parts.take_while(|(a, b)| a == b).count(),
        )
    }

    /// Whether the settings say what to type for the event.
    pub(crate) fn has_values(&self, event: EventId) -> bool {
        self.facts[event.index()].values.is_some()
    }

    pub(crate) fn is_value(&self, event: EventId, text: &str) -> bool {
        let mut values = self.facts[event.index()].values.iter().flatten();
        values.any(|value| value == text)
    }

    /// One of the texts to type for the event, chosen by any number.
    pub(crate) fn value(&self, event: EventId, lot: usize) -> String {
        match &self.facts[event.index()].values {
            Some(values) => values[lot % values.len()].clone(),
            None => DEFAULT_VALUES[lot % DEFAULT_VALUES.len()].to_owned(),
        }
    }
}
