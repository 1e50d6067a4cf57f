//! Annotations for event-based test coverage of egui applications.
//!
//! They say what a user can do. `cargo eventcov` then reports which of those events, and which
//! sequences of them, the tests perform. In any other build they leave the code as it is written.
//!
//! | Annotation | Marks |
//! |---|---|
//! | [`#[component]`](macro@component) | a function, impl or module that draws UI, whose events it finds |
//! | [`#[handler]`](macro@handler) | a function that is an event |
//! | [`event!`] | one widget, condition or statement |
//! | [`#[derive(Events)]`](Events) | a command enum, with an event for each variant |
//!
#![doc = include_str!("options.md")]

mod boundaries;
#[doc(hidden)]
pub mod driver;
#[cfg(feature = "record")]
mod probe;
#[cfg(feature = "record")]
mod record;
mod widgets;

pub use boundaries::{new_recording, record_test};

/// Finds the events in a function, an impl, a trait or an inline module.
///
/// It finds reads of a `Response`, widgets that are bound to a value, links, custom widgets, menus,
/// combo boxes, collapsing headers and keys. Inside it, `#[event(…)]` gives a site
/// [options](crate#options-of-an-event), and `#[scope(…)]` moves a statement to another scope.
///
/// ```
/// #[eventcov::component("Main")]
/// fn draw(ui: &mut egui::Ui, wrap: &mut bool, asking: &mut bool) {
///     ui.menu_button("File", |ui| {                   // Main.file
///         #[event(opens = "Confirm")]
///         if ui.button("Close").clicked() {           // Main.file.close
///             *asking = true;
///         }
///     });
///     ui.checkbox(wrap, "Word wrap");                 // Main.word_wrap
///
///     #[scope(component = "Confirm")]
///     if *asking {
///         egui::Modal::new(egui::Id::unique("confirm")).show(ui.ctx(), |ui| {
///             #[event(closes_dialog)]
///             if ui.button("Cancel").clicked() {      // Confirm.cancel
///                 *asking = false;
///             }
///         });
///     }
/// }
/// ```
///
/// # Options of a scope
///
/// `#[component]` and `#[scope]` take the same ones. A scope that names no component or part lies
/// in the one around it. A function inherits nothing from its callers.
///
/// ## `"Name"`, `component`
///
/// The root, which is `Main`, or a modal dialog. Scopes of one name are one component.
///
/// ## `window`, `open_at_start`, `menu`
///
/// The code draws a modeless window, tab or page, or the entries of a menu.
///
/// ```
/// #[eventcov::component("Main", menu = "file.recent")]
/// fn recent(ui: &mut egui::Ui) {
///     if ui.button("Clear").clicked() {} // Main.file.recent.clear
/// }
///
/// #[eventcov::component("Options", window = "general", open_at_start)]
/// fn first_tab(ui: &mut egui::Ui, autosave: &mut bool) {
///     ui.checkbox(autosave, "Autosave"); // Options.general.autosave
/// }
/// ```
///
/// ## `unprompted`
///
/// The dialog opens by itself, as an error message does. No pair into or out of it is required.
/// With `window`, the window appears by itself, so no event needs to show it.
///
/// ## `helpers = [entry, pressed]`
///
/// Each call of these functions is an event when it returns `true`. They are marked `forwards`.
///
/// ## `container`
///
/// The function wraps a `Modal` or `Window` around a closure. Its callers declare the scope.
///
/// ```
/// #[eventcov::component(container)]
/// fn dialog(context: &egui::Context, contents: impl FnOnce(&mut egui::Ui)) {
///     egui::Modal::new(egui::Id::unique("dialog")).show(context, contents);
/// }
/// ```
///
/// ## `part`, `uses`, `name`
///
/// A part is a reusable widget. Each `uses` puts a named copy of its events where it stands.
///
/// ```
/// #[eventcov::component(part = "Picker")]
/// fn picker(ui: &mut egui::Ui, red: &mut u8) {
///     ui.add(egui::DragValue::new(red));
/// }
///
/// #[eventcov::component("Main")]
/// fn colours(ui: &mut egui::Ui, fill: &mut u8) {
///     #[scope(uses = "Picker", name = "fill")] // Main.fill.red
///     picker(ui, fill);
/// }
/// ```
///
/// ## `egui`
///
/// The path to egui, as [for an event](crate#egui).
pub use eventcov_macros::component;

/// Makes each call of a function an event, with these [options](crate#options-of-an-event).
///
/// A handler that another event calls is part of that event. An `async` one fires when it is first
/// polled.
///
/// ```
/// # struct Editor;
/// impl Editor {
///     #[eventcov::handler(opens = "FileOpen", within = "file")] // Main.file.open
///     fn open(&mut self) {}
/// }
/// ```
pub use eventcov_macros::handler;

/// Makes an expression an event, with these [options](crate#options-of-an-event), and hands back
/// its value.
///
/// A `Response` fires on a click, a `bool` when it is true, and anything else when it has been
/// evaluated.
///
/// ```
/// # fn draw(ui: &mut egui::Ui, text: &mut String) {
/// use eventcov::event;
///
/// if event!(ui.button("OK"), component = "SaveAs", closes_dialog).clicked() {}
/// if event!(ui.input(|input| input.key_pressed(egui::Key::F5)), name = "reload") {}
/// event!(text.clear(), name = "clear");
/// # }
/// ```
pub use eventcov_macros::event;

/// Makes each variant of a command enum an event, which [`dispatch!`] fires.
///
/// `#[event(…)]` on a variant takes the [options](crate#options-of-an-event) of an event, and its
/// `label` may name the variant's fields (`_0`, `_1` in a tuple). On the enum, it gives every
/// variant a `component`, `within` or `global`.
///
/// ```
/// #[derive(eventcov::Events)]
/// #[event(within = "edit")]
/// enum Command {
///     Undo, // Main.edit.undo
///     #[event(each = ["LF", "CRLF"], label = ending)]
///     Convert { ending: String },
///     #[event(skip = "a timer")]
///     Tick,
/// }
/// ```
pub use eventcov_macros::Events;

/// Fires the event of a command whose enum derives [`Events`].
///
/// It is a statement, and the rest of its block is part of the event. So in `async` code, end the
/// block before the next `await`. Mark the widgets that send the command `forwards`.
///
/// ```
/// # #[derive(eventcov::Events)] enum Command { Undo }
/// # let queue = [Command::Undo];
/// for command in queue {
///     eventcov::dispatch!(&command);
///     match command {
///         Command::Undo => {}
///     }
/// }
/// ```
pub use eventcov_macros::dispatch;

/// Shows the recorder the egui `Context` of an application that has only handlers.
///
/// Call it at the start of each frame. A new context then ends the recording, and each drag is one
/// event of a handler with `on = "drag"`. It takes `egui = path` after the context.
///
/// ```
/// # fn draw(ui: &mut egui::Ui) {
/// eventcov::frame!(ui.ctx());
/// # }
/// ```
pub use eventcov_macros::frame;

/// Declares a modeless window, tab or page that no [`macro@component`] draws.
///
/// ```
/// eventcov::window!("find");
/// eventcov::window!("fonts", component = "Options", within = "look", open_at_start);
/// ```
pub use eventcov_macros::window;

/// Declares a dialog that opens by itself, or that has no events yet.
///
/// Any other dialog exists as soon as an event names it as its `component`.
///
/// ```
/// eventcov::dialog!("Error", unprompted);
/// ```
pub use eventcov_macros::dialog;

/// What the macros expand to while recording. It is not public API.
#[cfg(feature = "record")]
#[doc(hidden)]
pub mod __private {
    pub use crate::driver::Widget;
    pub use crate::probe::*;
    pub use crate::record::*;
}
