//! How egui spells the methods of `Response`, from 0.31 on.

use eventcov_protocol::Gesture;
use syn::{Expr, ExprMethodCall};

use crate::site::Test;
use crate::tree::{bare, path_end};

/// A method of `Response` that tells of a gesture.
pub(crate) struct Read {
    pub(crate) gesture: Gesture,
    /// `None` if only its value tells: it takes a payload, or a button that is not spelled out.
    pub(crate) test: Option<Test>,
    /// Code also reads it to draw a widget that another gesture operates.
    pub(crate) is_weak: bool,
    /// See [`indirect`](eventcov_protocol::declaration::EventDeclaration::indirect).
    pub(crate) is_indirect: bool,
}

impl Read {
    pub(crate) fn of(gesture: Gesture) -> Self {
        Self {
            gesture,
            test: Some(Test::for_gesture(gesture)),
            is_weak: false,
            is_indirect: false,
        }
    }
}

pub(crate) fn read(call: &ExprMethodCall) -> Option<Read> {
    named(&call.method.to_string(), &Vec::from_iter(&call.args))
}

/// Whether a method of `Response` tells of a gesture, whatever its arguments.
pub(crate) fn is_input(method: &str) -> bool {
    let reads = |arguments: &[&Expr]| named(method, arguments).is_some();
    reads(&[]) || reads(&[&Expr::PLACEHOLDER]) || crate::members::reads_pointer(method)
}

pub(crate) fn named(name: &str, arguments: &[&Expr]) -> Option<Read> {
    use Gesture::*;
    const PRESS: &[&str] = &["is_pointer_button_down_on"];
    let (gesture, methods): (_, &'static [&'static str]) = match (name, arguments.len()) {
        ("clicked_by", 1) => (Click, &["clicked_by"]),
        ("double_clicked_by", 1) => (DoubleClick, &["double_clicked_by"]),
        ("triple_clicked_by", 1) => (TripleClick, &["triple_clicked_by"]),
        ("long_touched", 0) => (SecondaryClick, &["long_touched"]),
        ("clicked_with_open_in_background", 0) => {
            (MiddleClick, &["clicked_with_open_in_background"])
        }
        (
            "dragged" | "drag_started" | "drag_stopped" | "drag_delta" | "drag_motion"
            | "total_drag_delta",
            0,
        )
        | ("dnd_set_drag_payload", 1) => (Drag, &["dragged", "drag_stopped"]),
        ("dragged_by" | "drag_started_by" | "drag_stopped_by", 1) => {
            (Drag, &["dragged_by", "drag_stopped_by"])
        }
        ("drag_released", 0) => (Drag, &["dragged", "drag_stopped"]),
        ("drag_released_by", 1) => (Drag, &["dragged_by", "drag_stopped_by"]),
        ("dnd_release_payload", 0) => (Drop, &[]),
        ("is_pointer_button_down_on" | "interact_pointer_pos", 0) => (Drag, PRESS),
        (_, 0) => {
            let mut of_widgets = Gesture::ALL.iter().filter(|it| !it.cause().is_one_kind());
            let gesture = *of_widgets.find(|it| it.response_methods() == [name])?;
            (gesture, gesture.response_methods())
        }
        _ => return None,
    };
    let mut read = Read {
        gesture,
        test: (gesture != Drop).then(|| Test::of(methods)),
        is_weak: methods == PRESS,
        is_indirect: gesture == Drop || name.starts_with("drag_released"),
    };
    if name.ends_with("_by") {
        let button = match bare(arguments[0]) {
            Expr::Path(path) if path_end(&path.path).0 == "PointerButton" => path
                .path
                .segments
                .last()
                .map(|segment| segment.ident.clone()),
            _ => None,
        };
        match &button {
            Some(button) if gesture == Click && button == "Secondary" => {
                read.gesture = SecondaryClick
            }
            Some(button) if gesture == Click && button == "Middle" => read.gesture = MiddleClick,
            _ => {}
        }
        read.test = button.is_some().then_some(Test { methods, button });
    }
    Some(read)
}

/// The gesture that opens the menu which a method hangs on its `Response`.
pub(crate) fn context_menu(call: &ExprMethodCall) -> Option<Read> {
    let methods: &[_] = match (call.method.to_string().as_str(), call.args.len()) {
        ("context_menu", 1) => &["secondary_clicked"],
        ("container_context_menu", 1) => &["container_secondary_clicked"],
        _ => return None,
    };
    Some(Read {
        test: Some(Test::of(methods)),
        ..Read::of(Gesture::SecondaryClick)
    })
}

/// Whether a method hands back the `Response` that it is called on.
pub(crate) fn decorates(method: &str) -> bool {
    method.starts_with("on_hover_")
        || method.starts_with("on_disabled_hover_")
        || [
            "highlight",
            "labelled_by",
            "accessible_name",
            "with_new_rect",
            "union",
            "clone",
            "unwrap",
            "expect",
            "as_ref",
        ]
        .contains(&method)
}
