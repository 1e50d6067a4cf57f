// Included by both examples: holds the widgets that egui reports against those that sites drew.

/// Prints a line for each control of a screen, with every menu and header open: whether it is a
/// site's `own` widget, `part` of the call that drew one, or `none`, and where it is drawn.
fn census(mut screen: impl FnMut(&mut egui::Ui)) {
    use std::collections::{HashMap, HashSet};

    use egui::accesskit::Role;

    let context = egui::Context::default();
    context.enable_accesskit();
    context.memory_mut(|memory| memory.set_everything_is_visible(true));
    eventcov::driver::watch();
    let outputs = (0..8).map(|_| frame(&context, &mut screen));
    let update = outputs.last().unwrap().accesskit_update.unwrap();

    let widgets: Vec<_> = context.viewport(|viewport| {
        viewport.prev_pass.widgets.layers().flat_map(|(_, widgets)| widgets).copied().collect()
    });
    let drawn: HashSet<_> = eventcov::driver::drawn().iter().map(|drawn| drawn.widget.id).collect();
    let of_sites = widgets.iter().filter(|widget| drawn.contains(&widget.id.value()));
    let calls_of_sites: HashSet<_> = of_sites.map(|widget| origin(&context, widget.id)).collect();
    let nodes: HashMap<_, _> = update.nodes.into_iter().collect();
    for widget in widgets.iter().filter(|widget| widget.sense.interactive()) {
        let Some(node) = nodes.get(&widget.id.accesskit_id()) else { continue };
        let is_control = matches!(
            node.role(),
            Role::Button | Role::CheckBox | Role::RadioButton | Role::Slider | Role::SpinButton
                | Role::TextInput | Role::MultilineTextInput | Role::PasswordInput | Role::ComboBox
                | Role::Link | Role::ColorWell | Role::MenuItem | Role::Switch | Role::Tab
                | Role::DisclosureTriangle
        );
        let is_title_bar = ["Hide", "Show", "Close window"].contains(&node.label().unwrap_or_default());
        if is_control && !is_title_bar {
            let calls = origin(&context, widget.id);
            let verdict = match (drawn.contains(&widget.id.value()), calls_of_sites.contains(&calls)) {
                (true, _) => "own",
                (_, true) => "part",
                _ => "none",
            };
            println!("{verdict} {}", calls[0]);
        }
    }
}

/// The places in the crate's source that led to a widget, innermost first.
fn origin(context: &egui::Context, widget: egui::Id) -> Vec<String> {
    let key = widget.with(context.cumulative_pass_nr() - 1);
    let trace = context.data(|data| data.get_temp::<std::sync::Arc<std::backtrace::Backtrace>>(key));
    let trace = trace.expect("the census needs the egui that notes origins").to_string();
    let places = trace.lines().filter_map(|line| line.trim().strip_prefix("at ./"));
    places.filter(|place| place.starts_with("demo/src") || place.starts_with("fd/src")).map(str::to_owned).collect()
}

fn frame(context: &egui::Context, screen: impl FnMut(&mut egui::Ui)) -> egui::PlatformOutput {
    let size = egui::vec2(1600.0, 1200.0);
    let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, size));
    let mut output = context.run_ui(egui::RawInput { screen_rect, ..Default::default() }, screen);
    output.textures_delta.clear();
    output.platform_output
}
