//! One gesture is one event, however many firings egui reports for it.

use super::fired::Fired;
use super::site::Firing;
use super::snapshot::PassEnd;
use crate::driver::Occurrence;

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
    /// There is no other sign, without passes or without a widget.
    NextEvent,
}

impl Gestures {
    /// Whether this firing only continues a gesture.
    pub(super) fn is_continued_by(&self, fired: &Fired, end: Option<&PassEnd>) -> bool {
        (self.ongoing.iter()).any(|ongoing| ongoing.is_continued_by(fired, end))
    }

    /// Turns the firings of a pass, or of a call outside passes, into the gestures that began.
    pub(super) fn settle(&mut self, firings: Vec<Fired>, end: Option<&PassEnd>) -> Vec<Fired> {
        let mut going_on = Vec::new();
        let mut begun: Vec<Fired> = Vec::new();
        for fired in firings {
            // Several letters or steps of the wheel may come in one pass.
            let is_news = begun.last().map_or(!fired.continues, |last| {
                !fired.is_same_read(last) || fired.firing != Firing::Run
            });
            going_on.extend(Ongoing::after(&fired, end));
            if is_news && !(fired.continues && fired.input.is_none()) {
                begun.push(fired);
            }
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
            let is_double = fired.firing == Firing::DoubleClick;
            let widget = fired.widget_id();
            fired.replaces =
                is_double && widget.is_some() && widget == self.last_clicked || fired.outranks_last;
            self.last_clicked = widget.filter(|_| fired.firing == Firing::Once);
        }
        begun
    }
}

/// The second click of a double click is also a plain click to egui.
pub(super) fn drop_second_clicks(firings: &mut Vec<Fired>) {
    let doubled = firings
        .iter()
        .find(|fired| fired.firing == Firing::DoubleClick)
        .and_then(Fired::widget_id);
    if doubled.is_some() {
        firings.retain(|fired| fired.firing != Firing::Once || fired.widget_id() != doubled);
    }
}

impl Ongoing {
    fn after(fired: &Fired, end: Option<&PassEnd>) -> Option<Self> {
        let until = match (fired.firing, end) {
            (Firing::Once | Firing::DoubleClick, _) | (Firing::Focus | Firing::Dismiss, None) => {
                return None;
            }
            (Firing::Run | Firing::Held, None) => Until::NextEvent,
            (Firing::Run, _) if fired.cause.is_one_kind() => Until::NextEvent,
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
        let pointer_took_over = fired.firing == Firing::Run
            && !matches!(self.until, Until::Release | Until::NextEvent)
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
