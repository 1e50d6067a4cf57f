// Included by both examples: holds the widgets that egui reports against those that sites drew.

/// Prints a line for each interactive widget of a screen, with every menu and header open.
fn census(mut screen: impl FnMut(&mut egui::Ui)) {
    use egui::accesskit::Role;

    let context = egui::Context::default();
    context.enable_accesskit();
    context.memory_mut(|memory| memory.set_everything_is_visible(true));
    eventcov::driver::watch();
    let outputs = (0..8).map(|_| frame(&context, &mut screen));
    let update = outputs.last().unwrap().accesskit_update.unwrap();

    let drawn = eventcov::driver::drawn();
    let layers: std::collections::HashMap<_, _> = context.viewport(|viewport| {
        let layers = viewport.prev_pass.widgets.layers();
        let widgets = layers.flat_map(|(_, widgets)| widgets).filter(|widget| widget.sense.interactive());
        widgets.map(|widget| (widget.id.accesskit_id(), *widget)).collect()
    });
    for (id, node) in &update.nodes {
        let Some(widget) = layers.get(id) else { continue };
        let label = node.label().unwrap_or_default();
        let is_chrome = ["Hide", "Show", "Close window"].contains(&label);
        let is_control = matches!(
            node.role(),
            Role::Button | Role::CheckBox | Role::RadioButton | Role::Slider | Role::SpinButton
                | Role::TextInput | Role::MultilineTextInput | Role::PasswordInput | Role::ComboBox
                | Role::Link | Role::ColorWell | Role::MenuItem | Role::Switch | Role::Tab
                | Role::DisclosureTriangle
        );
        if is_chrome || !is_control {
            continue;
        }
        // A slider's response also holds its number field, which is another widget to egui.
        let is_found = drawn.iter().any(|drawn| {
            let [left, top, right, bottom] = drawn.widget.rect;
            let rect = egui::Rect::from_x_y_ranges(left..=right, top..=bottom);
            drawn.widget.layer == widget.layer_id.id.value() && rect.expand(1.0).contains_rect(widget.rect)
        });
        let verdict = if is_found { "found" } else { "missed" };
        println!("{verdict} {:?} {label:?}", node.role());
    }
}

fn frame(context: &egui::Context, screen: impl FnMut(&mut egui::Ui)) -> egui::PlatformOutput {
    let size = egui::vec2(1600.0, 1200.0);
    let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, size));
    let mut output = context.run_ui(egui::RawInput { screen_rect, ..Default::default() }, screen);
    output.textures_delta.clear();
    output.platform_output
}
