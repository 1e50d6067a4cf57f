//! A key that is read into a variable, and meets its modifiers only where that is used.

use syn::Expr;

use super::Finder;
use super::guards::Polarity;
use crate::modifiers::{self, Held};
use crate::site::{Anchor, ProbeKind};
use crate::sources::Source;

/// One mention of such a variable.
pub(super) struct KeyUse {
    site: usize,
    /// The condition that is true when the code acts on the key, if a probe can stand there.
    condition: Option<Anchor>,
    held: Held,
}

impl<'ast> Finder<'ast> {
    pub(super) fn use_key(&mut self, mention: &'ast Expr) {
        if let Some(Source::Fired(site)) = self.source(mention) {
            let is_plain = self.polarity(mention, false) == Polarity::Plain;
            let is_probed = is_plain && self.is_covered() == self.drafts[site].is_covered;
            self.key_uses.push(KeyUse {
                site,
                condition: is_probed.then(|| mention.into()),
                held: self.at.held.clone(),
            });
        }
    }

    /// Notes the rest of `pressed && ctrl`, whose last condition is `last`.
    pub(super) fn use_keys_with(&mut self, whole: &'ast Expr, operands: &[&Expr], last: &Expr) {
        let held = modifiers::held(&self.bindings, self.term(whole), true);
        for used in &mut self.key_uses {
            if operands
                .iter()
                .any(|it| used.condition == Some(Anchor::from(*it)))
            {
                used.condition = Some(last.into());
                used.held.extend(&held);
            }
        }
    }

    /// A key whose only use asks for more modifiers fires there, and has them.
    pub(super) fn narrow_stored_keys(&mut self) {
        let uses = std::mem::take(&mut self.key_uses);
        let is_only = |used: &&KeyUse| uses.iter().filter(|it| it.site == used.site).count() == 1;
        for used in uses.iter().filter(is_only) {
            if let Some(condition) = used.condition
                && !used.held.is_empty()
                && self.drafts[used.site].is_live()
                && self.add_modifiers(used.site, &used.held)
            {
                (self.probes).retain(|it| {
                    it.site != used.site || !matches!(it.kind, ProbeKind::Condition(_))
                });
                self.probe(condition, used.site, ProbeKind::Condition(None));
            }
        }
    }
}
