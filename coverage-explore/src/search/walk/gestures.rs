//! Makes up a gesture of any kind.

use eventcov_model::EventId;
use eventcov_model::annotations::Gesture;
use fastrand::Rng;

use super::experience::{Arm, Experience, draw};
use crate::application::Application;
use crate::driver::{Look, hash_of};
use crate::input::{
    AWKWARD_TEXTS, Action, Button, Destination, Drag, Edge, Input, Meanwhile, SAMPLE_FILES,
    SeenControl, Shape, THEN,
};

/// The least share of the presses for a key that has had an effect.
const PROVEN_KEY: f32 = 0.03;
/// Few keys matter in a drag, so it tries several at once. Shrinking finds out which.
const KEYS_IN_A_DRAG: usize = 4;
const LARGEST_WINDOW: [u16; 2] = [1600, 1200];
const MODIFIERS: [&str; 5] = ["Ctrl", "Ctrl", "Shift", "Shift", "Alt"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Family {
    /// An event that the model allows next.
    Event,
    Click,
    /// With another button, with modifiers, or twice.
    OtherClick,
    Drag,
    Type,
    Key,
    Clipboard,
    Wheel,
    Zoom,
    Resize,
    DropFiles,
    /// A gesture that has led to a new screen before.
    Proven,
    /// One gesture many times over.
    Repeat,
    /// The check of the rule for the focus.
    Focus,
}

impl Family {
    /// Each with its weight, before anything is known of it.
    pub(super) const ALL: [(Self, f32); 14] = [
        (Self::Event, 30.0),
        (Self::Click, 24.0),
        (Self::OtherClick, 10.0),
        (Self::Drag, 22.0),
        (Self::Type, 8.0),
        (Self::Key, 14.0),
        (Self::Clipboard, 7.0),
        (Self::Wheel, 6.0),
        (Self::Zoom, 2.0),
        (Self::Resize, 1.5),
        (Self::DropFiles, 1.5),
        (Self::Proven, 14.0),
        (Self::Repeat, 4.0),
        (Self::Focus, 6.0),
    ];
}

/// What a gesture is chosen from.
pub(super) struct Choice<'a> {
    pub(super) app: &'a Application,
    pub(super) rng: &'a mut Rng,
    pub(super) screen: &'a [SeenControl],
    /// The screen before it last changed.
    pub(super) before: &'a [SeenControl],
    pub(super) look: &'a Look,
    pub(super) chords: &'a [(String, f32)],
    /// Without it, every control and key is as likely as any other.
    pub(super) experience: Option<&'a Experience>,
}

impl<'a> Choice<'a> {
    /// `None` if the screen has nothing for the family, or it is no single gesture.
    pub(super) fn gesture(&mut self, family: Family) -> Option<(Action, Arm)> {
        let anywhere = |input| Some((Action::keyboard(input), Arm::new(family, 0)));
        match family {
            Family::Click => self.with_pointer(family, |_, _, _| Input::Click),
            Family::OtherClick => {
                use Input::{Click, DoubleClick, MiddleClick, SecondaryClick, TripleClick};
                let variants = [
                    ((SecondaryClick, None), 4.0),
                    ((Click, Some("Shift")), 3.0),
                    ((Click, Some("Ctrl")), 3.0),
                    ((Click, Some("Alt")), 0.7),
                    ((DoubleClick, None), 2.0),
                    ((MiddleClick, None), 1.0),
                    ((TripleClick, None), 0.3),
                ];
                let (action, mut arm) = self.with_pointer(family, |_, _, _| Click)?;
                let (input, holding) = self.variant(&mut arm, variants);
                let holding = holding.map(str::to_owned);
                Some((
                    Action {
                        input,
                        holding,
                        ..action
                    },
                    arm,
                ))
            }
            Family::Drag => self
                .with_pointer(family, Self::drag)
                .map(|it| self.maybe_holding(it)),
            Family::Wheel => {
                let amount = self.pick([40, 120, 400, 2000]) * self.pick([1, 1, -1]);
                let input = self.pick([
                    Input::Wheel(0, amount),
                    Input::Wheel(0, amount),
                    Input::Wheel(amount, 0),
                ]);
                self.with_pointer(family, |_, _, _| input)
                    .map(|it| self.maybe_holding(it))
            }
            Family::Zoom => self.with_pointer(family, |it, _, _| {
                Input::Zoom(it.pick([25, 50, 80, 125, 200]))
            }),
            Family::Type => self.typing(),
            Family::Key => {
                let keys = self.chord();
                let arm = self.on_the_focus(family, &keys);
                Some((Action::keyboard(Input::Press(keys)), arm))
            }
            Family::Clipboard => {
                let text = self.text(self.focused_event());
                let paste = Some(text)
                    .filter(|it| !it.is_empty())
                    .map_or(Input::Cut, Input::Paste);
                let inputs = [
                    (Input::Copy, 2.0),
                    (Input::Cut, 2.0),
                    (Input::PasteCopied, 3.0),
                    (paste, 3.0),
                ];
                let mut arm = self.on_the_focus(family, "");
                Some((Action::keyboard(self.variant(&mut arm, inputs)), arm))
            }
            Family::Resize => {
                let least = self.app.settings.smallest_window?;
                let mut side = |index: usize| {
                    let range = f32::from(LARGEST_WINDOW[index].saturating_sub(least[index]));
                    least[index] + (range * (1.25 * self.rng.f32() - 0.25).max(0.0).powi(2)) as u16
                };
                anywhere(Input::Resize(side(0), side(1)))
            }
            Family::DropFiles => {
                let count = self.pick([1, 1, 2, 3]);
                let files = self.rng.choose_multiple(SAMPLE_FILES, count);
                anywhere(Input::DropFiles(
                    files.into_iter().map(|it| it.0.to_owned()).collect(),
                ))
            }
            Family::Focus => {
                let (field, arm) = self.target(family)?;
                Some((Action::on(&field?.control, Input::GiveFocus), arm))
            }
            Family::Event | Family::Proven | Family::Repeat => None,
        }
    }

    /// Keys do one thing in a text field, and another anywhere else.
    fn on_the_focus(&self, family: Family, keys: &str) -> Arm {
        let mut focused = self
            .look
            .focused
            .iter()
            .filter_map(|&it| self.screen.get(it));
        let is_typing = focused.any(|it| matches!(it.shape, Shape::Text | Shape::Number));
        Arm::new(family, hash_of((keys, is_typing)))
    }

    pub(super) fn pick<T, const N: usize>(&mut self, items: [T; N]) -> T {
        self.rng.choice(items).expect("there are items")
    }

    pub(super) fn chance(&mut self, percent: u8) -> bool {
        self.rng.u8(..100) < percent
    }

    fn with_pointer(
        &mut self,
        family: Family,
        input: impl FnOnce(&mut Self, Option<&'a SeenControl>, &mut Arm) -> Input,
    ) -> Option<(Action, Arm)> {
        let (seen, mut arm) = self.target(family)?;
        let percent = match seen.map(|it| (it.target.unwrap_or_default(), it.shape)) {
            None => 100,
            Some((target, _)) if target.is_out_of_view => 0,
            Some((target, shape)) if target.is_large || shape == Shape::Frame => 80,
            Some((_, Shape::Slider | Shape::Text)) => 50,
            Some(_) => 0,
        };
        let action = Action {
            control: seen.map(|it| it.control.clone()),
            at: self.chance(percent).then(|| self.point_in(seen)),
            ..Action::keyboard(input(self, seen, &mut arm))
        };
        Some((action, arm))
    }

    fn maybe_holding(&mut self, (action, arm): (Action, Arm)) -> (Action, Arm) {
        let holding = self.chance(10).then(|| self.pick(MODIFIERS).to_owned());
        (Action { holding, ..action }, arm)
    }

    /// Chooses among the variants of an arm's gesture, of which the first is the usual one.
    fn variant<T, const N: usize>(&mut self, arm: &mut Arm, variants: [(T, f32); N]) -> T {
        let weighted = variants
            .into_iter()
            .enumerate()
            .map(|(variant, (it, weight))| {
                let promise = self
                    .experience
                    .map(|it| weight * it.of_variant(Arm { variant, ..*arm }));
                ((variant, it), promise.unwrap_or(1.0))
            });
        let (variant, chosen) = draw(self.rng, weighted).expect("there are variants");
        arm.variant = variant;
        chosen
    }

    fn drag(&mut self, source: Option<&'a SeenControl>, arm: &mut Arm) -> Input {
        use Button::{Middle, Primary, Secondary};
        let keys = [(); KEYS_IN_A_DRAG].map(|()| self.chord()).join(THEN);
        let down = self.pick([-120, 120, 400]);
        let variants = [
            ((Primary, None), 24.0),
            ((Secondary, None), 2.0),
            ((Middle, None), 2.0),
            ((Primary, Some(Meanwhile::Press("Escape".to_owned()))), 1.0),
            ((Primary, Some(Meanwhile::Press(keys))), 3.0),
            ((Primary, Some(Meanwhile::Click(Secondary))), 2.0),
            ((Primary, Some(Meanwhile::Click(Middle))), 2.0),
            (
                (
                    self.pick([Secondary, Middle]),
                    Some(Meanwhile::Click(Primary)),
                ),
                0.5,
            ),
            ((Primary, Some(Meanwhile::Leave)), 2.0),
            ((Primary, Some(Meanwhile::Wheel(down))), 1.0),
            ((Primary, Some(Meanwhile::Wait)), 1.0),
        ];
        let (button, meanwhile) = self.variant(arm, variants);
        // A click goes to what lies under the pointer, of which the dragged thing matters most.
        let returns = self.chance(if matches!(meanwhile, Some(Meanwhile::Click(_))) {
            40
        } else {
            4
        });
        let is_guided = self.experience.is_some();
        let weight = |seen: &SeenControl| match (seen.shape, seen.target.unwrap_or_default()) {
            (_, target) if target.is_out_of_view => 0.0,
            _ if !is_guided => 1.0,
            _ if seen.on == Some(Gesture::Drop) => 12.0,
            (Shape::Handle | Shape::Label, _) => 4.0,
            (_, target) if target.is_large => 4.0,
            _ => 1.0,
        };
        let targets = self.targets().map(|seen| (seen, weight(seen)));
        let to = match (self.rng.u8(..20), draw(self.rng, targets), source) {
            (_, _, Some(source)) if returns => Destination::Control {
                control: source.control.clone(),
                at: None,
            },
            (0..10, Some(seen), _) => {
                let is_large = seen.target.is_some_and(|it| it.is_large);
                let at = self
                    .chance(if is_large { 85 } else { 30 })
                    .then(|| self.point_in(Some(seen)));
                Destination::Control {
                    control: seen.control.clone(),
                    at,
                }
            }
            (0..14, ..) => {
                Destination::Edge(self.pick([Edge::Left, Edge::Right, Edge::Top, Edge::Bottom]))
            }
            (14, ..) => Destination::Blank,
            (15..18, ..) => Destination::Window(self.point_in(None)),
            _ => Destination::By(self.rng.i16(-80..=80), self.rng.i16(-80..=80)),
        };
        Input::DragTo(Box::new(Drag {
            to,
            button,
            meanwhile,
        }))
    }

    fn chord(&mut self) -> String {
        let weight = |(chord, share): &(String, f32)| {
            let (Some(experience), arm) = (self.experience, self.on_the_focus(Family::Key, chord))
            else {
                return 1.0;
            };
            let least = if experience.has_had_effect(arm) {
                PROVEN_KEY
            } else {
                0.0
            };
            share.max(least) * experience.of_target(arm, self.look.words)
        };
        let weighted = Vec::from_iter(self.chords.iter().map(|it| (&it.0, weight(it))));
        draw(self.rng, weighted).cloned().unwrap_or_default()
    }

    fn typing(&mut self) -> Option<(Action, Arm)> {
        let (field, arm) = self.target(Family::Type)?;
        let event = field.map_or(self.focused_event(), |field| self.with_values(field));
        let text = self.text(event);
        let input = match field {
            _ if text.contains(char::is_control) => Input::Paste(text),
            None if text.is_empty() => return None,
            Some(_) if self.rng.bool() => Input::Submit(text),
            _ => Input::Type(text),
        };
        let control = field.map(|it| it.control.clone());
        Some((
            Action {
                control,
                ..Action::keyboard(input)
            },
            arm,
        ))
    }

    fn with_values(&self, seen: &SeenControl) -> Option<EventId> {
        seen.event.filter(|&event| self.app.has_values(event))
    }

    /// The event that has the focus, if the settings say what to type for it.
    fn focused_event(&self) -> Option<EventId> {
        (self.look.focused.iter()).find_map(|&index| self.with_values(self.screen.get(index)?))
    }

    fn text(&mut self, event: Option<EventId>) -> String {
        match event {
            Some(event) => self.app.value(event, self.rng.u16(..).into()),
            None => {
                let (text, times) = self.pick(AWKWARD_TEXTS);
                text.repeat(times)
            }
        }
    }
}
