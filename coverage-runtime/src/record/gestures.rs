//! One gesture is one event, however many firings egui reports for it.

use super::accessors::PassEnd;
use super::site::{Firing, Site};
use crate::driver::{Occurrence, Widget};

/// A firing that waits for the end of its pass.
pub(super) struct Fired {
    pub(super) site: &'static Site,
    pub(super) occurrence: Occurrence,
    pub(super) widget: Option<Widget>,
    /// The menu whose popup holds the widget.
    pub(super) menu: Option<u64>,
    /// The events that ran as part of this one.
    pub(super) inside: Vec<Occurrence>,
    /// It is a double click, and the event before it was its first click.
    pub(super) replaces: bool,
}

impl Fired {
    pub(super) fn widget_id(&self) -> Option<u64> {
        self.widget.map(|widget| widget.id)
    }

    /// Whether another site fired for the same click, drag or change of the same widget.
    pub(super) fn is_same_gesture(&self, other: &Self) -> bool {
        let is_plain = |fired: &Self| matches!(fired.site.firing, Firing::Once | Firing::Run);
        self.widget.is_some()
            && self.widget_id() == other.widget_id()
            && self.occurrence != other.occurrence
            && is_plain(self)
            && is_plain(other)
    }

    pub(super) fn absorb(&mut self, inner: impl IntoIterator<Item = Occurrence>) {
        for occurrence in inner {
            if !self.inside.contains(&occurrence) {
                self.inside.push(occurrence);
            }
        }
    }
}

/// The gestures of a recording that may go on.
#[derive(Default)]
pub(super) struct Gestures {
    ongoing: Vec<Ongoing>,
    /// The widget of the last event, if that was a click.
    last_clicked: Option<u64>,
}

struct Ongoing {
    occurrence: Occurrence,
    widget: Option<u64>,
    until: Until,
}

/// What ends a gesture, besides the next event.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Until {
    Release,
    FocusLeaves(u64),
    QuietPass,
    /// Without passes there is no other sign.
    NextEvent,
}

impl Gestures {
    pub(super) fn any_ongoing(&self) -> bool {
        !self.ongoing.is_empty()
    }

    /// Whether this firing would only continue a gesture.
    pub(super) fn is_ongoing(&self, fired: &Fired) -> bool {
        self.ongoing.iter().any(|ongoing| ongoing.matches(fired))
    }

    /// Turns the firings of a pass, or of a call outside passes, into the gestures that began.
    pub(super) fn settle(&mut self, mut firings: Vec<Fired>, end: Option<&PassEnd>) -> Vec<Fired> {
        // Focus moves when the pointer goes down, before anything that the same click does.
        firings.sort_by_key(|fired| fired.site.firing != Firing::Focus);
        drop_second_clicks(&mut firings);

        let mut going_on = Vec::new();
        let mut begun = Vec::new();
        for fired in firings {
            let continues = self
                .ongoing
                .iter()
                .any(|ongoing| ongoing.is_continued_by(&fired, end));
            going_on.extend(Ongoing::after(&fired, end));
            if !continues {
                begun.push(fired);
            }
        }
        // `should_close()` is also true when a button inside the dialog closed it.
        if begun
            .iter()
            .any(|fired| !matches!(fired.site.firing, Firing::Dismiss | Firing::Focus))
        {
            begun.retain(|fired| fired.site.firing != Firing::Dismiss);
        }

        self.ongoing
            .retain(|ongoing| begun.is_empty() && ongoing.outlasts(end));
        for ongoing in going_on {
            self.ongoing.retain(|old| {
                (&old.occurrence, old.widget) != (&ongoing.occurrence, ongoing.widget)
            });
            self.ongoing.push(ongoing);
        }
        for fired in &mut begun {
            let is_double = fired.site.firing == Firing::DoubleClick;
            let widget = fired.widget_id();
            fired.replaces = is_double && widget.is_some() && widget == self.last_clicked;
            self.last_clicked = widget.filter(|_| fired.site.firing == Firing::Once);
        }
        begun
    }
}

/// The second click of a double click is also a plain click to egui.
fn drop_second_clicks(firings: &mut Vec<Fired>) {
    let doubled = firings
        .iter()
        .find(|fired| fired.site.firing == Firing::DoubleClick)
        .and_then(Fired::widget_id);
    if doubled.is_some() {
        firings.retain(|fired| fired.site.firing != Firing::Once || fired.widget_id() != doubled);
    }
}

impl Ongoing {
    fn after(fired: &Fired, end: Option<&PassEnd>) -> Option<Self> {
        let until = match (fired.site.firing, end) {
            (Firing::Once | Firing::DoubleClick, _) | (Firing::Focus | Firing::Dismiss, None) => {
                return None;
            }
            (Firing::Run | Firing::Held, None) => Until::NextEvent,
            (Firing::Held | Firing::Focus | Firing::Dismiss, Some(_)) => Until::QuietPass,
            (Firing::Run, Some(end)) if end.pointer_down => Until::Release,
            (Firing::Run, Some(end)) if end.clicked => return None,
            (Firing::Run, Some(end)) => end.focused.map_or(Until::QuietPass, Until::FocusLeaves),
        };
        Some(Self {
            occurrence: fired.occurrence.clone(),
            widget: fired.widget_id(),
            until,
        })
    }

    fn matches(&self, fired: &Fired) -> bool {
        // A widget's id changes when another appears above it, as a search field's results may.
        let same_widget = self.widget == fired.widget_id() || self.until == Until::Release;
        self.occurrence == fired.occurrence && same_widget
    }

    fn is_continued_by(&self, fired: &Fired, end: Option<&PassEnd>) -> bool {
        let pointer_took_over = fired.site.firing == Firing::Run
            && self.until != Until::Release
            && end.is_some_and(|end| end.pointer_down || end.clicked);
        self.matches(fired) && !pointer_took_over
    }

    /// Whether the gesture survives a pass in which it does not fire.
    fn outlasts(&self, end: Option<&PassEnd>) -> bool {
        end.is_none_or(|end| match self.until {
            Until::Release => end.pointer_down,
            Until::FocusLeaves(id) => end.focused == Some(id),
            Until::QuietPass => false,
            Until::NextEvent => true,
        })
    }
}
