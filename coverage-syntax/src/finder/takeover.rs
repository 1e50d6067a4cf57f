//! What an annotation does to the indirect sites and the listings that its code depends on.
//!
//! An author who marks the code that reacts to the wheel means that input. It must not be a second
//! event, nor stay on the list.

use eventcov_protocol::Firing;
use syn::Expr;

use super::Finder;
use super::annotations::Target;
use crate::tree::{bare, conjuncts, disjuncts};

/// Annotated code that has just been visited.
pub(super) struct Marked<'ast> {
    pub(super) target: Target<'ast>,
    /// Its first draft.
    pub(super) first: usize,
    /// The [marks](Finder::marks) from before it.
    pub(super) marks: (usize, usize),
    /// The annotation is `event!`.
    pub(super) is_call: bool,
    /// It says `skip` or `forwards`.
    pub(super) is_silent: bool,
}

impl Finder<'_> {
    /// Leaves in `sites` those that the annotation means. Where that is none, it makes a site of its
    /// own, and this gives the dropped site whose gesture that one has.
    pub(super) fn take_over(
        &mut self,
        marked: &Marked<'_>,
        sites: &mut Vec<usize>,
    ) -> Option<usize> {
        let consulted = self.consulted[marked.marks.0..].to_vec();
        let denied = self.denied[marked.marks.1..].to_vec();
        let condition = match marked.target {
            Target::Value(Expr::If(it)) | Target::Statement(Expr::If(it)) => Some(&*it.cond),
            _ => None,
        };
        self.unlist(consulted.iter().copied());
        let (indirect, direct): (Vec<_>, Vec<_>) =
            sites.iter().partition(|&&it| self.drafts[it].is_indirect());
        let is_statement =
            condition.is_none() && !marked.is_call && !matches!(marked.target, Target::Arm(_));
        let has_direct = !direct.is_empty();
        *sites = direct;
        sites.extend(indirect.iter().filter(|&site| {
            let draft = &self.drafts[*site];
            match (has_direct, denied.contains(site)) {
                (true, is_denied) => !is_denied && draft.site.firing == Firing::Once,
                (false, true) => !marked.is_call,
                // A site of the annotation's own would fire in every frame.
                (false, false) => is_statement && self.is_evaluated_always(*site),
            }
        }));
        if sites.is_empty() || marked.is_silent {
            self.unlist(marked.first..self.drafts.len());
        }
        if !sites.is_empty() {
            return None;
        }

        let held = marked.is_silent.then_some(marked.first..self.drafts.len());
        let causes = self.at.causes.clone();
        self.unlist(causes.iter().copied());
        let own = [indirect, consulted].concat();
        let mut models = own.iter().copied().filter(|&it| {
            let draft = &self.drafts[it];
            draft.is_indirect() && draft.gesture().is_some() && !self.is_bound_widget(it)
        });
        let model = models.next().filter(|&model| {
            let is_either = |operand: &&Expr| disjuncts(bare(operand)).len() > 1;
            let is_needed = !condition.is_some_and(|it| conjuncts(it).iter().any(is_either));
            is_needed && models.all(|other| other == model)
        });
        for site in (own.into_iter().chain(causes)).chain(held.into_iter().flatten()) {
            if self.drafts[site].is_indirect() {
                self.drafts[site].uses = 0;
            }
        }
        model
    }

    fn is_evaluated_always(&self, site: usize) -> bool {
        let draft = &self.drafts[site];
        draft.is_amount || draft.event().is_some() && draft.site.spelling.starts_with("dnd_")
    }

    /// The annotation's own probe finds the response of such a widget.
    fn is_bound_widget(&self, site: usize) -> bool {
        !self.drafts[site].is_key() && !self.is_evaluated_always(site)
    }

    /// Gives the site of an annotation the gesture and the keys of one that it took over from.
    pub(super) fn imitate(&mut self, site: usize, model: usize) {
        let Some(imitated) = self.drafts[model].event().cloned() else {
            return;
        };
        self.drafts[site].site.firing = self.drafts[model].site.firing;
        if let Some(event) = self.drafts[site].event_mut() {
            (event.on, event.shortcut) = (imitated.on, imitated.shortcut);
        }
    }
}
