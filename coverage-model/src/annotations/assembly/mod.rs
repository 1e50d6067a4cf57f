//! Builds the model of one application from its sites.

mod components;
mod containers;
mod disambiguation;
mod drafts;
mod events;
mod placements;
mod problems;
mod sites;
mod table;

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use self::components::ComponentNames;
use self::containers::Containers;
use self::drafts::{Drafts, UnresolvedEvent};
use self::events::Resolver;
use self::placements::Placements;
use self::problems::Problems;
use self::sites::Sites;
pub(super) use self::table::Meaning;
pub use self::table::{EventTable, SiteKind};
use super::{Form, Occurrence, Role, Site, SiteKey, TraceRecording};
use crate::report::{ForwardingSite, SkippedSite};
use crate::{ComponentEntry, Diagnostic, EventEntry, ModelFile};

/// What the settings say of an application.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct AssemblyOptions {
    /// The component that it starts in; `Main` by default.
    pub root: Option<String>,
    /// The package of its binary, or its library.
    pub own_package: String,
    /// The packages that share their component names with that one.
    pub listed_packages: Vec<String>,
}

impl AssemblyOptions {
    fn root(&self) -> &str {
        self.root.as_deref().unwrap_or("Main")
    }

    fn shares_names(&self, package: &str) -> bool {
        self.own_package == package || self.listed_packages.iter().any(|listed| listed == package)
    }
}

/// An application's model, and which of its events each site fires.
#[derive(Debug)]
pub struct Assembly {
    model: ModelFile,
    diagnostics: Vec<Diagnostic>,
    skipped: Vec<SkippedSite>,
    forwards: Vec<ForwardingSite>,
    numbered: Vec<String>,
    sites: Sites,
    table: EventTable,
}

impl Assembly {
    /// Assembles the sites, in any order and with any repeats. See [`Assembly::diagnostics`]
    /// before trusting the result.
    pub fn new(name: &str, sites: &[Site], options: &AssemblyOptions) -> Self {
        let mut problems = Problems::default();
        let sites = Sites::new(sites);
        let components = ComponentNames::new(&sites, options);
        let placements = Placements::new(&sites, &mut problems);
        let drafts = Drafts::new(&sites, &placements, &components, &mut problems);
        let containers = Containers::new(&sites, &placements, &drafts, &mut problems);
        let resolver = Resolver {
            root: options.root(),
            sites: &sites,
            placements: &placements,
            components: &components,
            containers: &containers,
            problems: &mut problems,
        };

        let mut model = ModelFile::new(options.root());
        let mut fires = vec![Vec::new(); placements.list.len()];
        for (index, event) in resolver.events(&drafts).into_iter().enumerate() {
            for (placement, label) in event.members {
                fires[placement].push((index, label));
            }
            model.events.push(event.entry);
        }

        let mut declared = BTreeMap::<_, ComponentEntry>::new();
        let mut skipped = Vec::new();
        let mut forwards = BTreeMap::new();
        for (placement, scope) in placements.list.iter().zip(&drafts.scopes) {
            let site = &sites[placement.site];
            match &site.declaration.role {
                Role::Component { unprompted } if site.declaration.place.part.is_none() => {
                    let entry = declared.entry(&scope.component).or_default();
                    entry.name.clone_from(&scope.component);
                    entry.unprompted |= unprompted;
                    entry.location.get_or_insert_with(|| site.location());
                }
                Role::Skip { name, reason } => skipped.push(SkippedSite {
                    id: scope.id(name),
                    reason: reason.clone(),
                    location: site.location(),
                }),
                Role::Forwards => {
                    forwards.entry(placement.site).or_insert(ForwardingSite {
                        location: site.location(),
                        function: site.declaration.function.clone().unwrap_or_default(),
                        name: scope.prefix(scope.path.len()),
                        led_to_event: false,
                    });
                }
                Role::Unscoped { container, title } => {
                    problems.unscoped(site, container, title.as_deref());
                }
                _ => {}
            }
        }
        model.name = Some(name.to_owned());
        model.components = declared.into_values().collect();
        model.windows = containers.into_windows();

        let numbered = drafts
            .events
            .iter()
            .filter(|draft| draft.numbered_from.is_some());
        Self {
            model,
            diagnostics: problems.finish(),
            skipped,
            forwards: forwards.into_values().collect(),
            numbered: numbered.map(UnresolvedEvent::id).collect(),
            table: EventTable::new(&sites, placements, fires),
            sites,
        }
    }

    /// The model. [`Model::new`](crate::Model::new) checks what does not depend on annotations.
    pub fn model_file(&self) -> &ModelFile {
        &self.model
    }

    /// The errors and warnings, errors first.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The sites that their authors declared to be no events.
    pub fn skipped(&self) -> &[SkippedSite] {
        &self.skipped
    }

    /// The sites that are marked `forwards`, each once. None is yet known to lead to an event.
    pub fn forwards(&self) -> &[ForwardingSite] {
        &self.forwards
    }

    /// The ids that hold a number, which changes when code moves.
    pub fn numbered(&self) -> &[String] {
        &self.numbered
    }

    /// The site with this key, if it is one of this application's.
    pub fn site(&self, key: SiteKey) -> Option<&Site> {
        self.sites.find(key).map(|site| &self.sites[site])
    }

    /// The name that this application's sites give to a file of a package, if it has any there.
    pub(super) fn file_name(&self, package: &str, as_compiled: &str) -> Option<String> {
        let file = sites::normalise(as_compiled);
        let mut own = self
            .sites
            .iter()
            .filter(|site| site.package == package)
            .peekable();
        own.peek()?;
        let is_it =
            |name: &&String| Path::new(&file).ends_with(name) || Path::new(name).ends_with(&file);
        let names = own.map(|site| &site.declaration.file).filter(is_it);
        Some(
            names
                .min_by_key(|name| name.len().abs_diff(file.len()))
                .unwrap_or(&file)
                .clone(),
        )
    }

    /// Which event each site fires.
    pub fn table(&self) -> &EventTable {
        &self.table
    }

    /// The id of the event that a site fires under a label, inside the given `uses` scopes.
    pub fn event_of(&self, site: SiteKey, label: Option<&str>, uses: &[SiteKey]) -> Option<&str> {
        Some(&self.model.events[self.table.event(site, label, uses)?.index()].id)
    }

    /// The events that a site may fire: several if it has `each`.
    pub fn events_of(&self, site: SiteKey, uses: &[SiteKey]) -> impl Iterator<Item = &EventEntry> {
        (self.table.events(site, uses)).map(|event| &self.model.events[event.index()])
    }

    /// The sites that stand on a widget, and so say when they are drawn.
    pub(crate) fn widgets(&self) -> impl Iterator<Item = &Site> {
        self.sites.iter().filter(|site| {
            matches!(&site.declaration.role, Role::Event(event) if event.form == Form::Widget)
        })
    }

    /// The ids of a recording's events. It is split wherever something happened that is no known
    /// event of this application, since joining the pieces would invent a pair.
    pub fn interpret(&self, recording: &TraceRecording) -> Vec<Vec<&str>> {
        let mut pieces = vec![Vec::new()];
        for step in &recording.steps {
            if step.breaks {
                pieces.push(Vec::new());
            }
            match (self.meaning(&step.event), pieces.last_mut()) {
                (Meaning::Event(index), Some(piece)) => piece.push(&*self.model.events[index].id),
                (Meaning::Nothing, _) => {}
                _ => pieces.push(Vec::new()),
            }
        }
        pieces.retain(|piece| !piece.is_empty());
        pieces
    }

    pub(super) fn meaning(&self, fired: &Occurrence) -> Meaning {
        self.table
            .meaning(fired.site, fired.label.as_deref(), &fired.uses)
    }
}
