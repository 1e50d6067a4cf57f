//! Sites while the walk may still rename, merge or drop them, and how they are finished.

use proc_macro2::Span;
use syn::visit::Visit;

use super::scopes::Closes;
use super::{Finder, Found};
use crate::names::{Clues, FirstAction, slug};
use crate::site::{Event, Firing, Form, Gesture, Place, Role, Site};
use crate::survey::{Choices, Function, PassedOver, Uncovered};

/// A site whose `within` is still relative to its parent.
#[derive(Clone)]
pub(super) struct Draft {
    pub(super) site: Site,
    pub(super) function: Option<usize>,
    /// The scope that it was found in, unless its annotation names another.
    pub(super) scope: Option<usize>,
    /// What a dismissal would close here.
    pub(super) closes: Option<Closes>,
    pub(super) is_covered: bool,
    /// Its label or key is made from a variable. Only a survey finds out.
    pub(super) varies: bool,
    /// That variable is one of a loop over these fixed choices.
    pub(super) choices: Option<Vec<String>>,
    /// The reads that need it. A site with none is dropped.
    pub(super) uses: usize,
    /// The site that took over its probes.
    pub(super) merged_into: Option<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct Touch {
    pub(super) site: usize,
    pub(super) depth: usize,
    /// The code went on to read another gesture of the same widget.
    pub(super) is_aside: bool,
}

impl Draft {
    pub(super) fn event(&self) -> Option<&Event> {
        match &self.site.role {
            Role::Event(event) => Some(event),
            _ => None,
        }
    }

    pub(super) fn event_mut(&mut self) -> Option<&mut Event> {
        match &mut self.site.role {
            Role::Event(event) => Some(event),
            _ => None,
        }
    }

    pub(super) fn gesture(&self) -> Option<Gesture> {
        self.event()?.options.on
    }

    pub(super) fn holds_others(&self) -> bool {
        self.event()
            .is_some_and(|event| event.header || event.options.opens_menu)
    }

    pub(super) fn set_gesture(&mut self, gesture: Gesture) {
        self.site.firing = gesture.firing();
        if let Some(event) = self.event_mut() {
            event.options.on = Some(gesture);
        }
    }

    fn report_to(self, function: &mut Function) {
        let (holds_others, span) = (self.holds_others(), self.site.span);
        let Role::Event(event) = self.site.role else {
            return;
        };
        let Event {
            name,
            spelling,
            options,
            ..
        } = *event;
        let is_any_key = event.form == Form::Key && self.varies && options.shortcut.is_none();
        if !self.is_covered {
            return function.uncovered.push(Uncovered {
                span,
                name,
                spelling,
                is_any_key,
            });
        }
        function.events += 1;
        if event.label.is_some() || options.name.is_some() || !options.each.is_empty() {
            return;
        }
        function.has_varying_event |=
            self.site.place.part.is_none() && (event.form == Form::Widget || is_any_key);
        if let Some(labels) = self.choices.filter(|_| !holds_others) {
            function.choices.push(Choices { span, name, labels });
        }
    }

    fn is_live(&self) -> bool {
        self.uses > 0 && self.merged_into.is_none()
    }
}

impl Finder<'_> {
    pub(super) fn add(&mut self, span: Span, extent: (Span, Span), role: Role) -> usize {
        let function = self.function().map(|function| function.name.to_string());
        let site = Site {
            span,
            extent,
            function: function.map(|name| name.trim_start_matches("r#").to_owned()),
            body: self.at.function.map(|(_, body)| body),
            cfg: self.at.cfg.clone(),
            egui: self.at.egui.clone(),
            place: self.at.scope.place.clone(),
            role,
            firing: Firing::Once,
        };
        self.drafts.push(Draft {
            site,
            function: self.at.function.map(|(index, _)| index),
            scope: Some(self.at.scope.id),
            closes: self.at.scope.closes,
            is_covered: self.is_covered(),
            varies: false,
            choices: None,
            uses: 1,
            merged_into: None,
        });
        self.drafts.len() - 1
    }

    /// Adds an event, named by the first of the clues, what it triggers and its function.
    pub(super) fn add_event(
        &mut self,
        span: Span,
        extent: (Span, Span),
        clues: &Clues,
        mut event: Event,
    ) -> usize {
        let trigger = self.at.trigger;
        let action =
            trigger.and_then(|block| FirstAction::within(|first| first.visit_block(block)));
        let last = trigger.map_or(extent.1, |block| block.brace_token.span.close());
        let gesture = event.options.on;
        event.label.clone_from(&clues.label);
        event.name = clues
            .name()
            .or_else(|| action.clone())
            .or(clues.maker.clone())
            .unwrap_or_default();
        event
            .distinctions
            .extend(clues.field.as_deref().map(slug).or(action));
        event.distinctions.extend(clues.choice.clone());

        let index = self.add(span, (extent.0, last), Role::Event(Box::new(event)));
        if let Some(gesture) = gesture {
            self.drafts[index].set_gesture(gesture);
        }
        self.touch(index);
        index
    }

    pub(super) fn touch(&mut self, site: usize) {
        let (site, depth) = (self.survivor(site), self.at.depth);
        self.touched.push(Touch {
            site,
            depth,
            is_aside: false,
        });
    }

    pub(super) fn survivor(&self, site: usize) -> usize {
        self.drafts[site]
            .merged_into
            .map_or(site, |other| self.survivor(other))
    }

    /// The distinct sites among the touches since `start` that `wanted` picks.
    pub(super) fn touched_since(
        &self,
        start: usize,
        wanted: impl Fn(&Touch) -> bool,
    ) -> Vec<usize> {
        let mut sites = Vec::new();
        for touch in self.touched[start..].iter().filter(|touch| wanted(touch)) {
            let site = self.survivor(touch.site);
            if !sites.contains(&site) {
                sites.push(site);
            }
        }
        sites
    }

    fn finish(&mut self) {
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
                let first_choice = event.options.each.first().map(|choice| choice.name.clone());
                if event.name.is_empty() {
                    event.name = function.clone().or(first_choice).unwrap_or_default();
                }
                if event.name.is_empty() && is_live && self.errors.is_empty() {
                    let message = "nothing here says what the event is called; add `name = \"…\"`";
                    self.errors.push(syn::Error::new(site.span, message));
                }
                let gesture = event
                    .options
                    .on
                    .map(|gesture| match &event.options.shortcut {
                        // To a user, `field.lost_focus() && enter` is that key.
                        Some(key) if gesture == Gesture::LostFocus => slug(key),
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
                site.role = Role::Skip {
                    name: name.to_owned(),
                    reason,
                };
            }
            _ => {}
        }
        site.place.parent.take_if(|_| !own.is_empty());
        site.place.within.extend(own);
    }

    /// A dismissal of the root, or of a scope that nobody declared, closes nothing in the model.
    fn finish_dismissal(&mut self, index: usize) {
        let draft = &mut self.drafts[index];
        if matches!(draft.site.role, Role::Dismiss) && draft.closes.is_none() {
            draft.uses = 0;
        }
    }

    pub(super) fn into_found(mut self) -> Found {
        self.finish();
        let mut live = 0;
        let positions: Vec<_> = self
            .drafts
            .iter()
            .map(|draft| {
                live += usize::from(draft.is_live());
                draft.is_live().then(|| live - 1)
            })
            .collect();

        let mut probes = std::mem::take(&mut self.probes);
        probes.retain_mut(|probe| {
            let site = self.survivor(probe.site);
            let is_silent = matches!(
                self.drafts[site].site.role,
                Role::Forwards | Role::Skip { .. }
            );
            positions[site]
                .inspect(|&position| probe.site = position)
                .is_some()
                && !is_silent
        });
        let sites = self.drafts.into_iter().filter(Draft::is_live).map(|draft| {
            let parent = draft.site.place.parent.and_then(|parent| positions[parent]);
            let place = Place {
                parent,
                ..draft.site.place
            };
            Site {
                place,
                ..draft.site
            }
        });
        Found {
            sites: sites.collect(),
            probes,
            errors: self.errors,
        }
    }

    pub(super) fn into_functions(mut self) -> Vec<Function> {
        self.finish();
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
                call.place
                    .within
                    .extend(parent.event().map(|menu| menu.name.clone()));
                call.place.within.extend(own);
            }
        }
        for draft in self.drafts.into_iter().filter(Draft::is_live) {
            let Some(function) = draft.function.map(|index| &mut functions[index]) else {
                continue;
            };
            draft.report_to(function);
        }
        functions
    }

    /// Drops the sites of a `container` function, which belong to a different dialog for each caller.
    pub(super) fn disown_since(&mut self, start: usize, scope: usize) {
        for draft in self.drafts[start..]
            .iter_mut()
            .filter(|draft| draft.scope == Some(scope))
        {
            let function = draft.function.map(|index| &mut self.functions[index]);
            if let (Some(event), Some(function)) = (draft.event(), function) {
                function.passed_over.push(PassedOver {
                    span: draft.site.span,
                    spelling: event.spelling.clone(),
                    reason: "it is in a container that names no component or part",
                });
                draft.uses = 0;
            }
        }
    }
}
