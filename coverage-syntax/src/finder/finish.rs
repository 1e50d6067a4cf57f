//! After the walk: settles names and places, and hands the sites to the macros or the audit.

use eventcov_protocol::Gesture;
use eventcov_protocol::declaration::{Form, Role};

use super::drafts::Draft;
use super::{Finder, Found};
use crate::names::slug;
use crate::site::{Place, Site};
use crate::sketch::{Sketch, SketchedSite};
use crate::survey::{Callee, Covered, Function, Repetition, Uncovered};

impl Finder<'_> {
    pub(super) fn finish(&mut self) {
        self.merged_variables.sort_unstable();
        self.merged_variables.dedup();
        for &(site, variable) in &self.merged_variables {
            if self.bindings.get(variable).mentions.get() == 0 {
                self.drafts[site].uses = self.drafts[site].uses.saturating_sub(1);
            }
        }
        for helper in std::mem::take(&mut self.uncalled_helpers) {
            let message = format!("nothing here calls `{helper}`; remove it from `helpers`");
            self.error(helper.span(), message);
        }
        self.drop_weak_reads();
        self.drop_known_negations();
        self.drop_moved_probes();
        self.split_keys();
        for index in 0..self.drafts.len() {
            self.finish_name(index);
            self.finish_place(index);
            self.finish_dismissal(index);
        }
    }

    fn finish_name(&mut self, index: usize) {
        let is_live = self.drafts[index].is_live();
        let site = &mut self.drafts[index].site;
        let function = site.function.as_deref().map(slug);
        match &mut site.role {
            Role::Event(event) => {
                let first_choice = event.each.first().map(|choice| choice.name.clone());
                if event.name.is_empty() {
                    event.name = function.clone().or(first_choice).unwrap_or_default();
                }
                if event.name.is_empty() && is_live && self.errors.is_empty() {
                    let message = "nothing here says what the event is called; add `name = \"…\"`";
                    self.errors.push(syn::Error::new(site.span, message));
                }
                let gesture = event.on.map(|gesture| match &event.shortcut {
                    // To a user, `field.lost_focus() && enter` is that key.
                    Some(key) if gesture == Gesture::LostFocus => slug(key),
                    // The clipboard's `paste`, beside a button of that name.
                    _ if event.indirect && slug(gesture.name()) == event.name => "input".into(),
                    _ => slug(gesture.name()),
                });
                let all = gesture
                    .into_iter()
                    .chain(event.distinctions.drain(..))
                    .chain(function);
                event.distinctions = all.collect();
            }
            Role::Skip { name, .. } if name.is_empty() => {
                *name = function.unwrap_or_else(|| "event".to_owned());
            }
            _ => {}
        }
    }

    /// Puts the path of a site's parent, which is finished already, in front of its own.
    fn finish_place(&mut self, index: usize) {
        let Some(parent) = self.drafts[index].site.place.parent else {
            return;
        };
        let parent = self.survivor(parent);
        let Site {
            place: outer,
            role: parent_role,
            ..
        } = self.drafts[parent].site.clone();
        let site = &mut self.drafts[index].site;
        let own = std::mem::replace(&mut site.place, outer).within;
        match (parent_role, &site.role) {
            (Role::Event(menu), _) => {
                site.place.within.push(menu.name);
                site.place.parent = Some(parent);
            }
            (Role::Skip { reason, name: menu }, role) => {
                site.place.within.push(menu);
                let name = match role {
                    Role::Event(event) => &event.name,
                    Role::Window { name, .. }
                    | Role::Uses { name, .. }
                    | Role::Skip { name, .. } => name,
                    _ => "dismiss",
                };
                let name = name.to_owned();
                if let Role::Event(event) =
                    std::mem::replace(&mut site.role, Role::Skip { name, reason })
                {
                    site.silenced = Some(event);
                }
            }
            _ => {}
        }
        site.place.parent.take_if(|_| !own.is_empty());
        site.place.within.extend(own);
    }

    /// A dismissal of the root, or of a scope that nobody declared, closes nothing in the model.
    /// A sketch keeps it, since it may get a scope yet.
    fn finish_dismissal(&mut self, index: usize) {
        let draft = &mut self.drafts[index];
        if matches!(draft.site.role, Role::Dismiss) && draft.closes.is_none() {
            draft.is_covered = false;
            draft.uses *= usize::from(self.is_sketch);
        }
    }

    fn is_in_menu(&self, draft: &Draft) -> bool {
        let parent = draft.site.place.parent.map(|parent| &self.drafts[parent]);
        parent.is_some_and(|it| it.event().is_some_and(|it| it.opens_menu) || self.is_in_menu(it))
    }

    /// For each draft, the index that it or its survivor has among the live ones.
    fn positions(&self) -> Vec<Option<usize>> {
        let mut live = 0;
        let own = Vec::from_iter(self.drafts.iter().map(|draft| {
            live += usize::from(draft.is_live());
            draft.is_live().then(|| live - 1)
        }));
        Vec::from_iter((0..own.len()).map(|draft| own[self.survivor(draft)]))
    }

    pub(super) fn into_sketch(mut self) -> Sketch {
        let (functions, positions) = (self.take_functions(), self.positions());
        let told = [(&self.conditions, true), (&self.denials, false)].into_iter();
        let conditions = told.flat_map(|(sites, value)| {
            let positions = &positions;
            (sites.iter()).filter_map(move |(&at, &site)| Some((at, (positions[site]?, value))))
        });
        let conditions = conditions.collect();
        let meant = self.meant.iter();
        let meant = meant.filter_map(|(&spot, &site)| Some((spot, positions[site]?)));
        let meant = meant.collect();
        let live = self.drafts.iter().enumerate().filter(|it| it.1.is_live());
        let drafts = Vec::from_iter(live.map(|(index, it)| (it.clone(), self.repetition(index))));
        let found = self.into_found();
        let sites = found.sites.into_iter().zip(drafts);
        let sites = sites.map(|(site, (draft, repetition))| SketchedSite {
            site,
            function: draft.function,
            is_declared: draft.is_covered,
            is_excused: draft.is_excused,
            annotation: draft.annotation,
            repetition,
        });
        Sketch {
            functions,
            sites: sites.collect(),
            probes: found.probes,
            conditions,
            meant,
            errors: found.errors,
        }
    }

    pub(super) fn into_found(mut self) -> Found {
        let positions = self.positions();
        let mut probes = std::mem::take(&mut self.probes);
        probes.retain_mut(|probe| {
            positions[probe.site]
                .inspect(|&position| probe.site = position)
                .is_some()
        });
        let sites = self.drafts.into_iter().filter(Draft::is_live).map(|draft| {
            let parent = draft.site.place.parent.and_then(|parent| positions[parent]);
            let place = Place {
                parent,
                ..draft.site.place
            };
            Site {
                place,
                narrows: draft.site.narrows.and_then(|key| positions[key]),
                ..draft.site
            }
        });
        Found {
            sites: sites.collect(),
            probes,
            errors: self.errors,
        }
    }

    pub(super) fn take_functions(&mut self) -> Vec<Function> {
        let mut functions = std::mem::take(&mut self.functions);
        for call in functions
            .iter_mut()
            .flat_map(|function| &mut function.calls)
        {
            if let Some(parent) = call.place.parent.take() {
                let parent = &self.drafts[self.survivor(parent)];
                let own = std::mem::replace(&mut call.place, parent.site.place.clone()).within;
                call.place.parent = None;
                if own.is_empty() {
                    call.in_window = parent.event().is_some_and(|parent| parent.header);
                }
                call.in_menu |= parent.event().is_some_and(|parent| parent.opens_menu)
                    || self.is_in_menu(parent);
                call.place
                    .within
                    .extend(parent.event().map(|menu| menu.name.clone()));
                call.place.within.extend(own);
            }
        }
        for (index, draft) in self.drafts.iter().enumerate() {
            let Some(function) = draft.function.map(|index| &mut functions[index]) else {
                continue;
            };
            if draft.is_live() && !draft.is_excused {
                draft.report_to(function, self.repetition(index));
            }
            function.passed_over.extend(draft.listing.clone());
            function.reads_input |= draft.is_key();
        }
        let keys = (self.drafts.iter()).filter(|draft| draft.gesture() == Some(Gesture::Key));
        for function in keys.filter_map(|draft| draft.function) {
            let listed = &mut functions[function].passed_over;
            listed.retain(|site| site.callee != Some(Callee::Own));
        }
        functions
    }
}

impl Draft {
    fn report_to(&self, function: &mut Function, repetition: Option<Repetition>) {
        let Some(event) = self.event() else {
            return;
        };
        let (span, name) = (self.site.span, event.name.clone());
        let is_any_key =
            event.form == Form::Key && !self.inputs.is_empty() && event.shortcut.is_none();
        if !self.is_covered {
            return function.uncovered.push(Uncovered {
                span,
                name,
                spelling: self.site.spelling.clone(),
                is_any_key,
                is_indirect: event.indirect,
            });
        }
        let is_fixed = event.label.is_some() || !event.each.is_empty();
        let place = self.site.place.clone();
        function.events.push(Covered {
            span,
            name,
            is_widget: event.form == Form::Widget,
            is_named: event.named,
            label: event.label.clone(),
            effect: self.effect.clone(),
            varies: !is_fixed && place.part.is_none() && (event.form == Form::Widget || is_any_key),
            repetition: repetition.filter(|_| !is_fixed && !self.holds_others()),
            place,
        });
    }
}
