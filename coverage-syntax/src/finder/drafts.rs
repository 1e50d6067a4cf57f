//! Sites while the walk may still rename, merge or drop them.

use eventcov_protocol::declaration::{EventDeclaration, Form, Role};
use eventcov_protocol::{Firing, Gesture};
use proc_macro2::Span;
use syn::visit::Visit;

use super::Finder;
use super::scopes::Closes;
use crate::names::{Clues, FirstAction, slug};
use crate::site::Site;
use crate::survey::PassedOver;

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
    /// Only a sketch has such sites, in functions that are marked as holding none.
    pub(super) is_excused: bool,
    /// The name of the annotation that gave it its options.
    pub(super) annotation: Option<Span>,
    /// The variables that its label or key is made from. Only a survey finds out.
    pub(super) inputs: Vec<usize>,
    /// The field that it edits and, in a survey, the tokens that it triggers.
    pub(super) effect: String,
    /// It reads how far the user scrolled or zoomed, or the dropped files, and is no condition.
    pub(super) is_amount: bool,
    /// What the audit says of it, since it is no event.
    pub(super) listing: Option<PassedOver>,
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
    pub(super) fn event(&self) -> Option<&EventDeclaration> {
        match &self.site.role {
            Role::Event(event) => Some(event),
            _ => None,
        }
    }

    pub(super) fn event_mut(&mut self) -> Option<&mut EventDeclaration> {
        match &mut self.site.role {
            Role::Event(event) => Some(event),
            _ => None,
        }
    }

    pub(super) fn gesture(&self) -> Option<Gesture> {
        self.event()?.on
    }

    pub(super) fn is_key(&self) -> bool {
        self.event().is_some_and(|event| event.form == Form::Key)
    }

    pub(super) fn is_indirect(&self) -> bool {
        self.event().is_some_and(|event| event.indirect)
    }

    pub(super) fn holds_others(&self) -> bool {
        self.event()
            .is_some_and(|event| event.header || event.opens_menu)
    }

    pub(super) fn set_gesture(&mut self, gesture: Gesture) {
        self.site.firing = gesture.firing();
        if let Some(event) = self.event_mut() {
            event.on = Some(gesture);
        }
    }

    pub(super) fn is_live(&self) -> bool {
        self.uses > 0 && self.merged_into.is_none()
    }
}

impl Finder<'_> {
    pub(super) fn add(&mut self, span: Span, extent: (Span, Span), role: Role) -> usize {
        let function = self.function().map(|function| function.name.to_string());
        let site = Site {
            span,
            extent,
            triggers: Vec::new(),
            function: function.map(|name| name.trim_start_matches("r#").to_owned()),
            body: self.at.function.map(|(_, body)| body),
            cfg: self.at.cfg.clone(),
            egui: self.at.egui.clone(),
            place: self.at.scope.place.clone(),
            role,
            spelling: String::new(),
            label: None,
            firing: Firing::Once,
            silenced: None,
            may_draw: false,
            narrows: None,
        };
        self.drafts.push(Draft {
            site,
            function: self.at.function.map(|(index, _)| index),
            scope: Some(self.at.scope.id),
            closes: self.at.scope.closes,
            is_covered: self.is_covered(),
            is_excused: self.is_excused(),
            annotation: None,
            inputs: Vec::new(),
            effect: String::new(),
            is_amount: false,
            listing: None,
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
        spelling: &str,
        mut event: EventDeclaration,
    ) -> usize {
        let trigger = self.at.trigger;
        let action =
            trigger.and_then(|block| FirstAction::within(|first| first.visit_block(block)));
        let last = trigger.map_or(extent.1, |block| block.brace_token.span.close());
        let gesture = event.on;
        event.label.clone_from(&clues.label);
        event.name = clues
            .name()
            .or_else(|| action.clone())
            .or(clues.maker.clone())
            .unwrap_or_default();
        // The field of `radio_value(&mut side, Side::Left, "Left")` ends with the name.
        let field = clues.field.as_deref().map(slug).map(|field| {
            let stem = field.strip_suffix(&format!("_{}", event.name));
            stem.unwrap_or(&field).to_owned()
        });
        event.distinctions.extend(field.or(action));
        event.distinctions.extend(clues.choice.clone());

        let index = self.add(span, (extent.0, last), Role::Event(Box::new(event)));
        self.drafts[index].site.spelling = spelling.to_owned();
        self.drafts[index].effect = clues.field.clone().unwrap_or_default();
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

    /// Hands a site's probes, and what it triggers, to another.
    pub(super) fn merge(&mut self, site: usize, into: usize) {
        self.drafts[site].merged_into = Some(into);
        let Draft { site, effect, .. } = self.drafts[site].clone();
        let survivor = &mut self.drafts[into];
        survivor.site.triggers.extend(site.triggers);
        if survivor.effect.is_empty() {
            survivor.effect = effect;
        }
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

    /// Drops the sites of a `container` function, which belong to a different dialog for each caller.
    pub(super) fn disown_since(&mut self, start: usize, scope: usize) {
        for site in start..self.drafts.len() {
            let draft = &self.drafts[site];
            if draft.scope == Some(scope) && draft.event().is_some() && draft.is_live() {
                self.demote(site, "it is in a container that names no component or part");
                // A sketch keeps it, since the container may become a part yet.
                let draft = &mut self.drafts[site];
                (draft.uses, draft.is_covered) = (usize::from(self.is_sketch), false);
            }
        }
    }
}
