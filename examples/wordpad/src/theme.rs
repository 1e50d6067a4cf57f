//! Colours and spacing.

use egui::{Color32, Frame, Margin, Shadow, Stroke, Style, Theme, Ui, vec2};

pub(crate) const ACCENT: Color32 = Color32::from_rgb(36, 94, 184);
pub(crate) const SELECTION: Color32 = Color32::from_rgb(190, 215, 252);
pub(crate) const BAR: Color32 = Color32::from_rgb(244, 246, 250);
pub(crate) const DESK: Color32 = Color32::from_rgb(208, 215, 227);
pub(crate) const SHADOW: Shadow = Shadow {
    offset: [0, 3],
    blur: 10,
    spread: 0,
    color: Color32::from_black_alpha(40),
};

pub(crate) fn bar() -> Frame {
    Frame::new()
        .fill(BAR)
        .inner_margin(Margin::symmetric(10, 5))
}

pub(crate) fn menu(style: &mut Style) {
    egui::containers::menu::menu_style(style);
    style.spacing.button_padding.x = 8.0;
    style.spacing.item_spacing.y = 3.0;
    style.spacing.icon_spacing = 8.0;
}

pub(crate) fn install(ui: &mut Ui) {
    ui.ctx().set_theme(Theme::Light);
    ui.ctx().style_mut_of(Theme::Light, restyle);
    // This frame's `Ui` has already copied the old style.
    ui.set_style(ui.ctx().style_of(Theme::Light));
}

fn restyle(style: &mut Style) {
    style.spacing.button_padding = vec2(10.0, 4.0);
    style.spacing.item_spacing = vec2(8.0, 6.0);
    style.spacing.interact_size.y = 22.0;
    style.spacing.window_margin = Margin::same(10);
    style.interaction.selectable_labels = false;

    let visuals = &mut style.visuals;
    visuals.window_fill = BAR;
    visuals.window_shadow = SHADOW;
    visuals.popup_shadow = SHADOW;
    visuals.widgets.open.weak_bg_fill = SELECTION;
    visuals.selection.bg_fill = SELECTION;
    visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(40);
    let control = &mut visuals.widgets.inactive;
    control.fg_stroke.color = Color32::from_gray(20);
    control.weak_bg_fill = Color32::WHITE;
    control.bg_fill = Color32::from_rgb(226, 231, 240);
    control.bg_stroke = Stroke::new(1.0, Color32::from_rgb(200, 207, 219));
}
