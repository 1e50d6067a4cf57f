//! The members of egui's types that hold input, from 0.31 on.
//!
//! Only what is harmless, or an event, is named here. The audit lists every other member.

use eventcov_protocol::Gesture;

use crate::sources::Source;

/// What it means to use a method or a field.
#[derive(Clone, PartialEq)]
pub(crate) enum Use {
    /// It tells of nothing that a user does on purpose.
    Harmless,
    /// Its value is more input.
    Leads(Source),
    /// Its value is at rest unless the user makes this gesture.
    Measures(Gesture),
    Unknown,
}

/// Methods that any value has, and which hand it on.
const COPIES: &[&str] = &["clone", "to_owned", "borrow", "as_ref", "as_mut"];

#[rustfmt::skip]
const OF_STATE: &[&str] = &[
    "aim_radius", "begin_pass", "content_rect", "focused", "has_touch_screen", "max_texture_side",
    "modifiers", "physical_pixel_size", "pixels_per_point", "predicted_dt", "safe_area_insets",
    "screen_rect", "scroll_source", "stable_dt", "time", "time_since_last_scroll", "ui",
    "unstable_dt", "viewport", "viewport_rect", "wants_repaint_after",
];
#[rustfmt::skip]
const OF_RAW: &[&str] = &[
    "append", "focused", "hovered_files", "max_texture_side", "modifiers", "predicted_dt",
    "safe_area_insets", "screen_rect", "system_theme", "time", "ui", "viewport", "viewport_id",
    "viewports",
];
/// Where the pointer is and how it moves, which is hovering until a button is read too.
#[rustfmt::skip]
const OF_POINTER: &[&str] = &[
    "delta", "direction", "has_pointer", "hover_pos", "interact_pos", "is_moving",
    "is_moving_towards_rect", "is_still", "latest_pos", "motion", "time_since_last_click",
    "time_since_last_movement", "ui", "velocity",
];
#[rustfmt::skip]
const OF_RESPONSE: &[&str] = &[
    "container_contains_pointer", "container_hovered", "contains_pointer", "context_menu_opened",
    "ctx", "dnd_hover_payload", "enabled", "focused_via", "has_focus", "highlighted", "hover_pos",
    "hovered", "id", "interact", "interact_rect", "into", "intrinsic_size", "intrinsic_size_or_nan",
    "is_tooltip_open", "layer_id", "mark_changed", "output_event", "paint_debug_info", "parent_id",
    "rect", "request_focus", "scroll_to_me", "scroll_to_me_animation", "sense", "set_close",
    "set_intrinsic_size", "should_close", "show_tooltip_text", "show_tooltip_ui", "surrender_focus",
    "visible", "widget_info", "widget_state",
];
/// Methods of lists, iterators and options that yield some of the same elements.
#[rustfmt::skip]
const OF_EVENTS: &[&str] = &[
    "iter", "iter_mut", "into_iter", "cloned", "copied", "rev", "filter", "find", "first", "last",
    "next", "pop", "drain", "collect", "to_vec", "as_slice", "skip", "take", "peekable",
];

pub(crate) fn of(owner: &Source, name: &str) -> Use {
    use Source::*;
    let unless_among = |harmless: &[&str]| match harmless.contains(&name) {
        true => Use::Harmless,
        false => Use::Unknown,
    };
    match (owner, name) {
        _ if COPIES.contains(&name) => Use::Leads(owner.clone()),
        (State, "raw") | (Raw, "take") => Use::Leads(Raw),
        (State, "pointer") => Use::Leads(Pointer),
        (State | Raw, "events") | (State, "filtered_events") => Use::Leads(Events),
        (State, "smooth_scroll_delta" | "raw_scroll_delta") => Use::Measures(Gesture::Wheel),
        (State, "zoom_delta" | "zoom_delta_2d") => Use::Measures(Gesture::Zoom),
        (Raw, "dropped_files") => Use::Measures(Gesture::DropFiles),
        (State, _) => unless_among(OF_STATE),
        (Raw, _) => unless_among(OF_RAW),
        (Pointer, _) => unless_among(OF_POINTER),
        (Response, _) if crate::reads::decorates(name) => Use::Harmless,
        (Response, _) => unless_among(OF_RESPONSE),
        (Events, "enumerate") => Use::Leads(Tuple(vec![None, Some(Events)])),
        (Events, _) if OF_EVENTS.contains(&name) => Use::Leads(Events),
        // What matters of these is the patterns and comparisons that they meet.
        (Events | Key | PressedKey | Fired(_) | Tuple(_), _) => Use::Harmless,
    }
}

/// What it means to match a variant of `egui::Event` other than `Key`.
pub(crate) fn of_event(variant: &str) -> Use {
    Use::Measures(match variant {
        "Text" => Gesture::Text,
        "Copy" => Gesture::Copy,
        "Cut" => Gesture::Cut,
        "Paste" => Gesture::Paste,
        "MouseWheel" => Gesture::Wheel,
        "Zoom" => Gesture::Zoom,
        "PointerMoved" | "MouseMoved" | "PointerGone" | "WindowFocused" | "Screenshot"
        | "ModifiersChanged" => return Use::Harmless,
        _ => return Use::Unknown,
    })
}

/// Whether a method's name alone says that it reads the pointer's buttons, and no widget.
pub(crate) fn reads_pointer(method: &str) -> bool {
    #[rustfmt::skip]
    const METHODS: &[&str] = &[
        "primary_clicked", "button_clicked", "button_double_clicked", "button_triple_clicked",
        "any_click", "clicked_elsewhere", "container_clicked", "container_secondary_clicked",
    ];
    METHODS.contains(&method)
}

/// Whether a method of `Context` tells of a gesture.
pub(crate) fn is_input_of_context(method: &str) -> bool {
    #[rustfmt::skip]
    const METHODS: &[&str] = &[
        "dragged_id", "drag_started_id", "drag_stopped_id", "interaction_snapshot",
        "is_being_dragged", "multi_touch",
    ];
    METHODS.contains(&method)
}

/// Whether a method lends its closure the `InputState`.
pub(crate) fn lends_input(method: &str) -> bool {
    ["input", "input_mut", "input_for", "input_mut_for"].contains(&method)
}

/// Whether a method runs its closure while it holds the lock of egui's `Context`.
pub fn locks(method: &str) -> bool {
    #[rustfmt::skip]
    const STEMS: &[&str] = &[
        "accesskit_node_builder", "all_styles", "data", "fonts", "for_each_shape", "global_style",
        "graphics", "interaction_snapshot", "memory", "options", "output", "register_widget_info",
        "set_repaint_observer", "set_request_repaint_callback", "style", "style_mut_of",
        "tessellation_options", "viewport", "viewport_for", "widget_info",
    ];
    lends_input(method) || STEMS.contains(&method.strip_suffix("_mut").unwrap_or(method))
}

/// Whether egui lends a value of this type only while it holds that lock.
pub(crate) fn is_lent_under_lock(name: &str) -> bool {
    #[rustfmt::skip]
    const TYPES: &[&str] = &[
        "FontsView", "GraphicLayers", "IdTypeMap", "InputState", "InteractionSnapshot", "Memory",
        "PlatformOutput", "PointerState", "RawInput", "TessellationOptions", "ViewportState",
    ];
    TYPES.contains(&name)
}
