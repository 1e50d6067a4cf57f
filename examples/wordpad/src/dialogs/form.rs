//! The layout that all dialogs share.

use egui::{Align, Context, Frame, Id, Layout, Modal, ModalResponse, RichText, Ui, vec2};

use crate::theme;

/// How a dialog was closed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Answer {
    Ok,
    Cancel,
}

#[eventcov::component(container)]
pub(super) fn modal(
    ctx: &Context,
    title: &str,
    width: f32,
    contents: impl FnOnce(&mut Ui),
) -> ModalResponse<()> {
    let frame = Frame::popup(&ctx.global_style()).inner_margin(18);
    Modal::new(Id::unique(title)).frame(frame).show(ctx, |ui| {
        ui.set_width(width);
        ui.heading(title);
        ui.add_space(4.0);
        contents(ui);
    })
}

pub(super) fn section(ui: &mut Ui, title: &str) {
    ui.add_space(6.0);
    ui.label(RichText::new(title).color(theme::ACCENT));
}

/// The row of buttons at the bottom, filled from the right.
pub(super) fn buttons(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ui.add_space(4.0);
    ui.separator();
    let size = vec2(ui.available_width(), 28.0);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), contents);
}

/// Says why OK is disabled. The line is always there, so that the buttons stay in place.
pub(super) fn problem(ui: &mut Ui, problem: Option<&str>) {
    ui.colored_label(ui.visuals().error_fg_color, problem.unwrap_or(" "));
}
