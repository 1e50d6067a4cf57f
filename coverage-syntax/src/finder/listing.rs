//! Input that is no event. The audit lists it, unless it turns out to be part of one.

use eventcov_protocol::declaration::Role;
use syn::Ident;

use super::Finder;
use crate::survey::{Callee, PassedOver};

impl Finder<'_> {
    pub(super) fn list(&mut self, token: &Ident, reason: &'static str) {
        self.add_listing(PassedOver {
            is_indirect: true,
            ..PassedOver::new(token, reason)
        });
    }

    /// The same of a click.
    pub(super) fn list_direct(&mut self, token: &Ident, reason: &'static str) {
        self.add_listing(PassedOver::new(token, reason));
    }

    /// The same of input that a function may account for.
    pub(super) fn list_unless(&mut self, token: &Ident, reason: &'static str, callee: Callee) {
        self.add_listing(PassedOver {
            is_indirect: true,
            draws: matches!(callee, Callee::Widget(_)),
            callee: Some(callee),
            ..PassedOver::new(token, reason)
        });
    }

    /// A listing is a draft that is never live, so that variables carry it as they do a site.
    pub(super) fn add_listing(&mut self, listing: PassedOver) -> Option<usize> {
        let is_handler = self.function().is_some_and(|function| function.is_handler);
        let is_accounted_for = is_handler || self.holds_event(&self.at.causes);
        if !self.is_survey || !self.is_searching() || self.is_excused() || is_accounted_for {
            return None;
        }
        let index = self.add(listing.span, (listing.span, listing.span), Role::Forwards);
        (self.drafts[index].uses, self.drafts[index].listing) = (0, Some(listing));
        self.consulted.push(index);
        Some(index)
    }

    /// Whether code that depends on these drafts runs only as part of an event.
    pub(super) fn holds_event(&self, drafts: &[usize]) -> bool {
        let mut drafts = drafts
            .iter()
            .map(|&index| &self.drafts[self.survivor(index)]);
        drafts.any(|draft| draft.is_live() && !draft.is_amount)
    }

    /// Takes the listings among some drafts off the list.
    pub(super) fn unlist(&mut self, drafts: impl IntoIterator<Item = usize>) {
        for index in drafts {
            self.drafts[index].listing = None;
        }
    }

    /// Lists a site, in place of making an event of it.
    pub(super) fn demote(&mut self, site: usize, reason: &'static str) {
        let draft = &mut self.drafts[site];
        draft.listing = draft.event().map(|event| PassedOver {
            span: draft.site.span,
            spelling: draft.site.spelling.clone(),
            reason,
            is_indirect: event.indirect,
            draws: false,
            callee: None,
        });
        draft.uses = 0;
    }
}
