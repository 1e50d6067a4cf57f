//! Which inputs suit a control.

use eventcov_model::EventId;
use eventcov_model::annotations::Gesture;
use fastrand::Rng;

use crate::application::Application;
use crate::input::{Input, SAMPLE_FILES, Shape};

/// The inputs that should make the gesture `on`, to be tried in order.
pub(super) fn for_gesture(
    app: &Application,
    event: EventId,
    on: Option<Gesture>,
    shape: Shape,
    rng: &mut Rng,
) -> Vec<Input> {
    let text = app.value(event, rng.u16(..).into());
    let reach = rng.i16(12..48) * if rng.bool() { 1 } else { -1 };
    let drags = [reach, -reach].map(|right| Input::Drag(right, right / 2));
    let percent = rng.u8(5..45);
    let mut percents = [percent, 100 - percent];
    rng.shuffle(&mut percents);
    match (on.unwrap_or(Gesture::Change), shape) {
        (
            Gesture::Text
            | Gesture::Copy
            | Gesture::Cut
            | Gesture::Paste
            | Gesture::Wheel
            | Gesture::Zoom
            | Gesture::DropFiles
            | Gesture::Drop,
            _,
        ) => without_control(app, event, on),
        (Gesture::DoubleClick, _) => vec![Input::DoubleClick],
        (Gesture::TripleClick, _) => vec![Input::TripleClick],
        (Gesture::SecondaryClick, _) => vec![Input::SecondaryClick],
        (Gesture::MiddleClick, _) => vec![Input::MiddleClick],
        (Gesture::Focus, _) => vec![Input::Focus],
        (Gesture::LostFocus, _) if app.has_values(event) => vec![Input::Submit(text)],
        // Typing is usually an event of its own, which would come between this and the last.
        (Gesture::LostFocus, _) => vec![Input::Confirm, Input::Submit(text)],
        (Gesture::Key | Gesture::KeyDown, _) => {
            let keys = app.entry(event).shortcut.as_deref();
            vec![Input::Press(keys.unwrap_or("Enter").to_owned())]
        }
        (Gesture::Click, _) | (Gesture::Change, Shape::Button | Shape::Label | Shape::Frame) => {
            vec![Input::Click]
        }
        (_, Shape::Slider) => percents.map(Input::Slide).to_vec(),
        (Gesture::Change, Shape::Compound) => percents.map(Input::Adjust).to_vec(),
        (Gesture::Change, Shape::Number) if app.has_values(event) => {
            [Input::Submit(text)].into_iter().chain(drags).collect()
        }
        (Gesture::Change, Shape::Text) => {
            // A field may take only numbers, or hold this text already.
            let (words, number) = (app.value(event, 1), app.value(event, 2));
            let other = if text == number { words } else { number };
            vec![Input::Type(text), Input::Type(other)]
        }
        (Gesture::Change, Shape::Handle) => drags.into_iter().chain([Input::Click]).collect(),
        (Gesture::Drag, _) | (_, Shape::Number) => drags.to_vec(),
    }
}

/// The inputs of a gesture that is no key, and needs no control either.
pub(super) fn without_control(
    app: &Application,
    event: EventId,
    on: Option<Gesture>,
) -> Vec<Input> {
    let text = || (app.entry(event).shortcut.clone()).unwrap_or_else(|| app.value(event, 1));
    match on {
        Some(Gesture::Text) => vec![Input::Type(text())],
        Some(Gesture::Copy) => vec![Input::Copy],
        Some(Gesture::Cut) => vec![Input::Cut],
        Some(Gesture::Paste) => vec![Input::Paste(app.value(event, 1))],
        Some(Gesture::Wheel) => vec![Input::Wheel(0, 6), Input::Wheel(0, -6), Input::Wheel(6, 0)],
        Some(Gesture::Zoom) => vec![Input::Zoom(125), Input::Zoom(80)],
        Some(Gesture::DropFiles) => (SAMPLE_FILES.iter())
            .map(|(name, _)| Input::DropFiles(vec![(*name).to_owned()]))
            .collect(),
        _ => Vec::new(),
    }
}

/// What to try first on a control that may fire the event.
pub(super) fn usual(app: &Application, event: EventId, shape: Shape) -> Vec<Input> {
    match shape {
        Shape::Button | Shape::Label | Shape::Frame => vec![Input::Click],
        Shape::Compound => vec![Input::Adjust(85)],
        Shape::Text => vec![Input::Click, Input::Submit(app.value(event, 0))],
        Shape::Slider => vec![Input::Click, Input::Slide(85)],
        Shape::Number | Shape::Handle => vec![Input::Drag(24, 12), Input::Click],
    }
}

/// What to try on it once the usual has been tried everywhere.
pub(super) fn unusual(shape: Shape) -> Vec<Input> {
    match shape {
        Shape::Button | Shape::Handle => {
            vec![
                Input::SecondaryClick,
                Input::DoubleClick,
                Input::MiddleClick,
            ]
        }
        _ => Vec::new(),
    }
}
