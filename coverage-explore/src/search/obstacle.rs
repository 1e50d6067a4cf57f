//! Why an event could not be performed.

use eventcov_model::EventId;
use eventcov_model::exploration::BlockCause;

use crate::application::Application;
use crate::input::Refusal;

/// Something that holds in some states of the application, and that a step depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Precondition {
    /// The event can be performed wherever the model allows it.
    Live(EventId),
    /// A `maybe` event opens or closes its dialog.
    Crosses(EventId),
    /// A `maybe` event leaves the dialogs as they are.
    Stays(EventId),
}

impl Precondition {
    /// What `last` must have done, if it is a `maybe`, for `next` to follow.
    pub(crate) fn between(app: &Application, last: EventId, next: EventId) -> Option<Self> {
        let stays = app.component(last) == app.component(next);
        let condition = if stays { Self::Stays } else { Self::Crosses };
        app.entry(last).maybe.then_some(condition(last))
    }

    pub(crate) fn event(self) -> EventId {
        let (Self::Live(event) | Self::Crosses(event) | Self::Stays(event)) = self;
        event
    }

    pub(crate) fn describe(self, app: &Application) -> String {
        let what = match self {
            Self::Live(_) => "can be performed",
            Self::Crosses(_) => "opens or closes its dialog",
            Self::Stays(_) => "leaves the dialogs as they are",
        };
        format!("{} {what}", app.id(self.event()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Obstacle {
    pub(crate) condition: Precondition,
    pub(crate) cause: BlockCause,
    /// The event that got in the way, or that is forbidden.
    pub(crate) other: Option<EventId>,
}

impl Obstacle {
    pub(crate) fn new(event: EventId, cause: BlockCause) -> Self {
        Self {
            condition: Precondition::Live(event),
            cause,
            other: None,
        }
    }

    /// A `maybe` event did not do as the precondition asks.
    pub(crate) fn other_way(condition: Precondition) -> Self {
        Self {
            condition,
            ..Self::new(condition.event(), BlockCause::OtherWay)
        }
    }

    pub(crate) fn refused(event: EventId, refusal: Refusal) -> Self {
        let cause = match refusal {
            Refusal::Absent => BlockCause::Absent,
            Refusal::Disabled => BlockCause::Disabled,
            Refusal::Covered => BlockCause::Covered,
        };
        Self::new(event, cause)
    }

    /// Whether other events beforehand may well remove it.
    pub(crate) fn depends_on_state(self) -> bool {
        use BlockCause::{Absent, Disabled, NoControl, OtherWay};
        matches!(self.cause, Absent | Disabled | NoControl | OtherWay)
    }

    /// How many of the conditions for its event were met before this one was not.
    pub(super) fn closeness(self) -> u8 {
        match self.cause {
            BlockCause::Unreachable => 0,
            BlockCause::OtherWay => 1,
            BlockCause::Absent | BlockCause::NoControl => 2,
            BlockCause::Disabled => 3,
            BlockCause::Covered => 4,
            BlockCause::Silent | BlockCause::Interrupted => 5,
            BlockCause::Fails | BlockCause::Never | BlockCause::Unsupported => 6,
        }
    }

    pub(crate) fn describe(self, app: &Application) -> String {
        let event = app.id(self.condition.event());
        let other = self.other.map(|other| app.id(other));
        let dialog = || {
            let entry = app.entry(self.condition.event());
            match &entry.opens {
                Some(dialog) => ("open", "opened", dialog),
                None => ("close", "closed", &entry.component),
            }
        };
        match (self.cause, self.condition, other) {
            (BlockCause::Disabled, ..) => format!("{event} was disabled"),
            (BlockCause::Absent, ..) => format!("{event} was not on screen"),
            (BlockCause::Covered, ..) => format!("{event} was covered or out of reach"),
            (BlockCause::Silent, ..) => format!("no gesture made {event} fire"),
            (BlockCause::NoControl, ..) => {
                format!("no control or key was found that fires {event}")
            }
            (BlockCause::Interrupted, _, Some(other)) if other == event => {
                format!("one gesture fired {event} twice")
            }
            (BlockCause::Interrupted, _, Some(other)) => {
                format!("{other} fired with or instead of {event}")
            }
            (BlockCause::Interrupted, _, None) => format!("something else happened with {event}"),
            (BlockCause::OtherWay, Precondition::Stays(_), _) => {
                format!("{event} {} {}", dialog().1, dialog().2)
            }
            (BlockCause::OtherWay, ..) => format!("{event} did not {} {}", dialog().0, dialog().2),
            (BlockCause::Fails, ..) => format!("{event} fails after the steps that lead to it"),
            (BlockCause::Never, _, Some(other)) => {
                format!("{event} runs {other}, which is never to be performed")
            }
            (BlockCause::Never, _, None) if !app.is_forbidden(self.condition.event()) => {
                format!("{event} also fires a site that is marked `skip`")
            }
            (BlockCause::Never, _, None) => format!("{event} is never to be performed"),
            (BlockCause::Unsupported, ..) => {
                format!("{event} needs a drop, and nothing on screen could be dragged")
            }
            (BlockCause::Unreachable, ..) => format!("no permitted steps lead to {event}"),
        }
    }
}
