// Included by both examples: holds the widgets that egui reports against those that sites drew.

/// Prints a line for each working control of a screen, with every menu and header open: whether it
/// is a site's `own` widget, `part` of the call that drew one, a `cell` in the row of one, or `none`,
/// and the calls that drew it.
fn census(mut screen: impl FnMut(&mut egui::Ui)) {
    use std::collections::{HashMap, HashSet};

    use egui::accesskit::Role;

    let context = egui::Context::default();
    context.enable_accesskit();
    context.memory_mut(|memory| memory.set_everything_is_visible(true));
    // The recorder lists controls only while nothing watches it.
    (0..7).for_each(|_| drop(frame(&context, &mut screen)));
    eventcov::driver::watch();
    let update = frame(&context, &mut screen).accesskit_update.unwrap();

    let widgets: Vec<_> = context.viewport(|viewport| {
        viewport.prev_pass.widgets.layers().flat_map(|(_, widgets)| widgets).copied().collect()
    });
    let drawn: HashSet<_> = eventcov::driver::drawn().iter().map(|drawn| drawn.widget.id).collect();
    let drawn_widgets = Vec::from_iter(widgets.iter().filter(|widget| drawn.contains(&widget.id.value())));
    let calls_of_sites: HashSet<_> = drawn_widgets.iter().map(|widget| origin(&context, widget.id)).collect();
    // The response of a table's row is that of all its cells, and bears the id of the first.
    let row_of = |id| inside_egui(&context, id).contains(": col<").then(|| origin(&context, id).split_off(1));
    let rows_of_sites: HashSet<_> = drawn_widgets.iter().filter_map(|widget| row_of(widget.id)).collect();
    let nodes: HashMap<_, _> = update.nodes.into_iter().collect();
    for widget in widgets.iter().filter(|widget| widget.enabled && widget.sense.interactive()) {
        let node = nodes.get(&widget.id.accesskit_id());
        let is_control = match node.map_or(Role::Unknown, |node| node.role()) {
            Role::Label => widget.sense.is_focusable(),
            Role::Unknown | Role::GenericContainer => !is_made_by_container(&context, widget.id),
            Role::ScrollBar | Role::Splitter | Role::Window => false,
            _ => true,
        };
        let is_title_bar = inside_egui(&context, widget.id).contains("containers::window::title");
        if is_control && !is_title_bar {
            let calls = origin(&context, widget.id);
            let verdict = match (drawn.contains(&widget.id.value()), calls_of_sites.contains(&calls)) {
                (true, _) => "own",
                (_, true) => "part",
                _ if row_of(widget.id).is_some_and(|row| rows_of_sites.contains(&row)) => "cell",
                _ => "none",
            };
            println!("{verdict} {}", calls.join(" "));
        }
    }
}

fn backtrace(context: &egui::Context, widget: egui::Id) -> String {
    let key = widget.with(context.cumulative_pass_nr() - 1);
    let trace = context.data(|data| data.get_temp::<std::sync::Arc<std::backtrace::Backtrace>>(key));
    trace.expect("the census needs the egui that notes origins").to_string()
}

/// The places in the crate's source that led to a widget, innermost first.
fn origin(context: &egui::Context, widget: egui::Id) -> Vec<String> {
    let trace = backtrace(context, widget);
    let places = trace.lines().filter_map(|line| line.trim().strip_prefix("at ./"));
    places.filter(|place| place.starts_with("demo/src") || place.starts_with("fd/src")).map(str::to_owned).collect()
}

/// The functions that ran between the crate's source and the widget, in lower case.
fn inside_egui(context: &egui::Context, widget: egui::Id) -> String {
    let trace = backtrace(context, widget);
    let is_outside = |line: &&str| !line.contains("at ./demo/src") && !line.contains("at ./fd/src");
    trace.lines().take_while(is_outside).collect::<String>().to_lowercase()
}

fn is_made_by_container(context: &egui::Context, widget: egui::Id) -> bool {
    let makers = ["::scroll_area::", "::window::", "::resize::", "::panel::", "::area::", "::modal::", "::label::"];
    let functions = inside_egui(context, widget);
    // A table makes the handles between its columns itself, and its cells through a layout.
    let is_table_handle = functions.contains("/table.rs") && !functions.contains("/layout.rs");
    is_table_handle || makers.iter().any(|maker| functions.contains(maker))
}

fn frame(context: &egui::Context, screen: impl FnMut(&mut egui::Ui)) -> egui::PlatformOutput {
    let size = egui::vec2(1600.0, 1200.0);
    let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, size));
    let mut output = context.run_ui(egui::RawInput { screen_rect, ..Default::default() }, screen);
    output.textures_delta.clear();
    output.platform_output
}
