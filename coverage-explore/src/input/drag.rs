//! A drag to somewhere, and what else happens while its button is down.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Button, Control, Percent, Point, Rect};

pub(crate) const THEN: &str = " then ";
/// egui takes a shorter way for a click.
const FIRST_MOVE: f32 = 10.0;
/// A drag that ends nearer than this to its start goes out twice as far first.
const NEAR: f32 = 30.0;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Drag {
    pub(crate) to: Destination,
    #[serde(default)]
    pub(crate) button: Button,
    /// What happens at the destination, before the button is let go.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) meanwhile: Option<Meanwhile>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub(crate) enum Destination {
    Control {
        control: Control,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        at: Option<Percent>,
    },
    /// Straight to that edge of the window.
    Edge(Edge),
    /// A point at which there is no widget.
    Blank,
    /// A point of the window.
    Window(Percent),
    /// So many points right and down.
    By(i16, i16),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Edge {
    Left,
    Right,
    Top,
    Bottom,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Meanwhile {
    /// One chord, or several with [`THEN`] between them.
    Press(String),
    /// Of another button.
    Click(Button),
    /// The pointer leaves the window, and comes back.
    Leave,
    /// Scrolls down by so many points.
    Wheel(i16),
    /// The pointer rests for a second.
    Wait,
}

impl Drag {
    pub(crate) fn to(to: Destination) -> Box<Self> {
        Box::new(Self {
            to,
            button: Button::Primary,
            meanwhile: None,
        })
    }
}

impl Edge {
    pub(super) fn facing(self, Point(x, y): Point, Rect(min, max): Rect) -> Point {
        match self {
            Self::Left => Point(min.0, y),
            Self::Right => Point(max.0 - 1.0, y),
            Self::Top => Point(x, min.1),
            Self::Bottom => Point(x, max.1 - 1.0),
        }
    }
}

/// The points that the pointer passes between the two.
pub(super) fn way(from: Point, to: Point, screen: Rect) -> [Point; 2] {
    let towards = |goal: Point, length: f32| {
        let share = length / from.distance(goal).max(1.0);
        let part = |from: f32, to: f32| from + ((to - from) * share).round();
        screen.clamp(Point(part(from.0, goal.0), part(from.1, goal.1)))
    };
    if from.distance(to) >= NEAR {
        return [
            towards(to, FIRST_MOVE),
            towards(to, from.distance(to) / 2.0),
        ];
    }
    let inwards = |own: f32, centre: f32| own + (centre - own).signum();
    let goal = Point(
        inwards(from.0, screen.centre().0),
        inwards(from.1, screen.centre().1),
    );
    [towards(goal, FIRST_MOVE), towards(goal, 2.0 * NEAR)]
}

impl fmt::Display for Drag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = |it: &dyn fmt::Debug| format!("{it:?}").to_lowercase();
        match &self.to {
            Destination::Control { control, .. } => write!(f, "to {control}"),
            Destination::Edge(edge) => write!(f, "to the {} edge", word(edge)),
            Destination::Blank => f.write_str("to blank space"),
            Destination::Window((across, down)) => write!(f, "to {across}%, {down}% of the window"),
            Destination::By(right, down) => write!(f, "by {right}, {down}"),
        }?;
        if self.button != Button::Primary {
            write!(f, " with the {} button", word(&self.button))?;
        }
        match &self.meanwhile {
            None => Ok(()),
            Some(Meanwhile::Press(keys)) => write!(f, ", pressing {keys}"),
            Some(Meanwhile::Click(button)) => write!(f, ", clicking the {} button", word(button)),
            Some(Meanwhile::Leave) => f.write_str(", leaving the window"),
            Some(Meanwhile::Wheel(down)) => write!(f, ", scrolling by {down}"),
            Some(Meanwhile::Wait) => f.write_str(", resting there"),
        }
    }
}
