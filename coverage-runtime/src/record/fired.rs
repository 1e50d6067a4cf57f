//! A site's firing, from the moment that it happens until it is written.

use super::site::{Cause, Firing, Site};
use crate::driver::{Occurrence, Widget};

#[derive(Clone)]
pub(super) struct Fired {
    pub(super) site: &'static Site,
    pub(super) occurrence: Occurrence,
    /// The site's, unless it fired for a control that its statement drew.
    pub(super) firing: Firing,
    /// The site's, unless the way in which it fired says more.
    pub(super) cause: Cause,
    pub(super) widget: Option<Widget>,
    /// The widget that the site drew just before it fired as a condition.
    pub(super) beside: Option<Widget>,
    /// The widget that had the focus when the pass began.
    pub(super) focused_before: Option<u64>,
    /// It is a menu that opened without a click.
    pub(super) is_hover: bool,
    /// Its place among the firings of its pass.
    pub(super) position: usize,
    /// The menu whose popup holds the widget.
    pub(super) menu: Option<u64>,
    /// The events that ran as part of this one.
    pub(super) inside: Vec<Occurrence>,
    /// The `forwards` that led to it.
    pub(super) through: Vec<u64>,

    /// It belongs to a gesture that has begun already.
    pub(super) continues: bool,
    /// The index of the input that caused it.
    pub(super) input: Option<usize>,
    /// It leaves its input to another event.
    pub(super) is_side_effect: bool,
    /// The less specific sites that fired for the same input.
    pub(super) also: Vec<Occurrence>,
    /// The event before it was a less specific one of the same input.
    pub(super) outranks_last: bool,
    /// It takes the place of the event before it, such as the first click of a double click.
    pub(super) replaces: bool,
    /// Something that is no event came between it and the event before it.
    pub(super) breaks: bool,
    /// A key that no site took came between them.
    pub(super) after_key: bool,
}

impl Fired {
    pub(super) fn new(site: &'static Site, occurrence: Occurrence, widget: Option<Widget>) -> Self {
        Self {
            site,
            occurrence,
            firing: site.firing,
            cause: match site.cause {
                Cause::Call if widget.is_some() => Cause::Any,
                cause => cause,
            },
            widget,
            beside: None,
            focused_before: None,
            is_hover: false,
            position: 0,
            menu: None,
            inside: Vec::new(),
            through: Vec::new(),
            continues: false,
            input: None,
            is_side_effect: false,
            also: Vec::new(),
            outranks_last: false,
            replaces: false,
            breaks: false,
            after_key: false,
        }
    }

    pub(super) fn widget_id(&self) -> Option<u64> {
        self.widget.map(|widget| widget.id)
    }

    /// Whether both are one site's, for one widget.
    pub(super) fn is_same_read(&self, other: &Self) -> bool {
        self.occurrence == other.occurrence && self.widget_id() == other.widget_id()
    }

    /// Whether another site fired for the same click, drag or change of the same widget.
    pub(super) fn is_same_gesture(&self, other: &Self) -> bool {
        let is_plain = |fired: &Self| {
            matches!(fired.firing, Firing::Once | Firing::Run)
                && !fired.cause.is_one_kind()
                && fired.site.meaning == self.site.meaning
        };
        self.widget.is_some()
            && self.widget_id() == other.widget_id()
            && self.occurrence != other.occurrence
            && is_plain(self)
            && is_plain(other)
    }

    /// Makes another firing, and those inside that, part of this one.
    pub(super) fn absorb(&mut self, inner: Self) {
        self.through.extend(inner.through);
        for occurrence in [inner.occurrence].into_iter().chain(inner.inside) {
            if occurrence != self.occurrence && !self.inside.contains(&occurrence) {
                self.inside.push(occurrence);
            }
        }
    }

    /// Takes the input from a less specific firing, which `competes` if it asked for that input.
    pub(super) fn take_over(&mut self, other: Self, competes: bool) {
        if other.cause == Cause::Call || other.occurrence == self.occurrence {
            self.absorb(other);
        } else if competes && !self.also.contains(&other.occurrence) {
            self.also.push(other.occurrence);
        }
    }
}
