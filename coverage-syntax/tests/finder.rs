//! Which sites the finder sees in a function, and what it calls them.

use eventcov_protocol::declaration::Role;
use eventcov_syntax::{Expose, Found, Function, ProbeKind, Relay, survey};
use syn::visit_mut::VisitMut;

/// The sites of a component's body: events by their path, the others in brackets.
fn sites(body: &str) -> String {
    let mut item = syn::parse_str(&format!("#[component] fn draw() {{ {body} }}")).unwrap();
    Expose.visit_item_mut(&mut item);
    let found = Found::in_item(&item);
    assert!(found.errors.is_empty(), "{body}: {}", found.errors[0]);
    let names = found.sites.iter().map(|site| {
        let name = match &site.role {
            Role::Event(event) => event.name.clone(),
            Role::Skip { name, .. } => format!("[skip {name}]"),
            Role::Unscoped { container, .. } => format!("[unscoped {container}]"),
            Role::Window { name, .. } => format!("[window {name}]"),
            Role::Uses { name, .. } => format!("[uses {name}]"),
            Role::Dismiss => "[dismiss]".to_owned(),
            Role::Forwards => "[forwards]".to_owned(),
            Role::Component { .. } => "[component]".to_owned(),
        };
        let path = site.place.component.iter().chain(&site.place.within);
        path.chain([&name]).cloned().collect::<Vec<_>>().join(".")
    });
    names.collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    let wrong: Vec<_> = (cases.iter())
        .map(|(body, expected)| (body, sites(body), expected))
        .filter(|(_, found, expected)| found != *expected)
        .collect();
    assert!(wrong.is_empty(), "code, found, expected: {wrong:#?}");
}

#[test]
#[rustfmt::skip]
fn the_name_is_the_first_clue_that_says_something() {
    check(&[
        (r#"#[event(name = "Go on")] ui.button("OK").clicked();"#, "go_on"),
        (r#"ui.button(" Save as… ").clicked();"#, "save_as"),
        (r#"ui.button("Größe 日本").clicked();"#, "größe_日本"),
        (r#"ui.button("+").clicked();"#, "+"),
        (r#"ui.button((icon, RichText::new("Atoms"), Atom::grow())).clicked();"#, "atoms"),
        (r#"ui.button(RichText::new("Red").color(tint)).clicked();"#, "red"),
        (r#"let label = "Bound"; let b = Button::new(label); ui.add(b).clicked();"#, "bound"),
        (r#"tool(ui, Icon::Cut, "Cut it").clicked();"#, "cut_it"),
        (r#"ui.button(format!("Close {n:>3} tabs {{}}")).clicked();"#, "close_tabs"),
        (r#"ui.button(tr("menu.quit")).clicked();"#, "menu_quit"),
        (r#"ui.button(t!("menu.quit")).clicked();"#, "menu_quit"),
        (r#"ui.checkbox(&mut self.wrap, label);"#, "wrap"),
        (r#"ui.add(DragValue::new(&mut self.offset.x));"#, "offset_x"),
        (r#"ui.add(Slider::new(&mut self.gain, 0..=1).text("Loudness"));"#, "loudness"),
        (r#"ui.radio_value(&mut self.side, Side::Left, text);"#, "side_left"),
        (r#"for option in all { ui.radio_value(&mut self.side, option, text); }"#, "side"),
        (r#"ui.selectable_value(&mut self.owner, Some(user.id), text);"#, "owner"),
        (r#"let zoom_response = ui.add(DragValue::new(x));"#, "zoom"),
        (r#"let response = ui.button(label).on_hover_text("Reload"); response.clicked();"#, "reload"),
        (r#"ui.add(TextEdit::singleline(text).hint_text("Search"));"#, "search"),
        (r#"ui.label("Copies:"); ui.add(DragValue::new(&mut x));"#, "copies"),
        (r#"if odd { ui.label("Odd"); } ui.add(DragValue::new(&mut x));"#, "draw"),
        (r#"ui.button(self.labels.cancel.as_str()).clicked();"#, "cancel"),
        (r#"if ui.button(label).clicked() { self.reload(); }"#, "reload"),
        (r#"if ui.button(label).clicked() { ui.close(); if !rows.is_empty() { self.close(); } }"#, "close"),
        (r#"if ui.button(label).clicked() { ui.close(); if rows.last().is_some() { undo(); } }"#, "undo"),
        (r#"let editor = if wide { a } else { b }; ui.add(editor);"#, "editor"),
        (r#"if response.clicked() { self.pinned = true; }"#, "pinned"),
        (r#"ui.button(label).clicked();"#, "draw"),
        (r#"self.sized(ui, size, &self.labels.back).clicked();"#, "back"),
        (r#"if self.sized(ui, size).clicked() { self.go_up(); }"#, "go_up"),
    ]);
}

#[test]
#[rustfmt::skip]
fn one_gesture_on_one_widget_is_one_site() {
    check(&[
        (r#"let a = ui.button("A"); a.clicked(); let a = a.highlight(); a.clicked();"#, "a"),
        (r#"let a = ui.button("A"); a.clicked(); let a = ui.button("B"); a.clicked();"#, "a b"),
        (r#"let mut a = ui.button("A"); a.clicked(); a = ui.button("B"); a.clicked();"#, "a b"),
        (r#"let a = ui.button("A"); a.clicked(); rows.each(|a| a.clicked());"#, "a draw"),
        (r#"let a = ui.button("A"); a.clicked(); a.double_clicked();"#, "a a"),
        (r#"let a = ui.button("A"); a.drag_started(); a.drag_delta(); a.drag_stopped();"#, "a"),
        (r#"let a = ui.button("A"); a.is_pointer_button_down_on(); a.clicked();"#, "a"),
        (r#"ui.checkbox(on, "A").changed();"#, "a"),
        (r#"ui.horizontal(|ui| ui.checkbox(on, "A")).inner.changed();"#, "a"),
        (r#"let mut all = ui.label("L"); all |= ui.checkbox(on, "A"); all.changed();"#, "a"),
        (r#"if eventcov::event!(ui.button("A"), name = "b").clicked() {}"#, "b"),
        (r#"let out = CompletionPopup::new(id).show(ui, TextEdit::multiline(note), f); out.text_edit.response.changed();"#, "note"),
        (r#"if !ui.button("A").clicked() {}"#, ""),
        (r#"if !(a.clicked() || ui.input(|i| i.key_down(Key::A))) {}"#, ""),
        (r#"if !(ready && !ui.button("A").clicked()) {}"#, "a"),
        (r#"ui.button("A"); ui.add(Separator::default()); total.add(1);"#, ""),
        (r#"ui.add(TextEdit::multiline(&mut code.as_str()));"#, ""),
        (r#"event!(Level::INFO, name = "a log line");"#, ""),
    ]);
}

#[test]
#[rustfmt::skip]
fn keys_are_named_by_their_shortcut() {
    check(&[
        ("i.consume_key(Modifiers::SHIFT | Modifiers::COMMAND, Key::Z);", "ctrl_shift_z"),
        ("i.consume_shortcut(&SAVE_ALL);", "save_all"),
        ("if i.modifiers.alt && i.key_pressed(Key::F4) {}", "alt_f4"),
        ("if let Event::Key { key: Key::Tab, .. } = event {}", "tab"),
        ("if *key == egui::Key::Home {}", "home"),
        ("match key { Key::A => 1, _ => 0 };", ""),
        ("let enter = ui.input(|i| i.key_pressed(Key::Enter)); if name.lost_focus() && enter {}", "name"),
        ("let enter = i.key_pressed(Key::Enter); if name.lost_focus() && enter {} go(enter);", "enter name"),
        ("if row.clicked() && ui.input(|i| i.key_down(Key::A)) {}", "row"),
    ]);
}

#[test]
#[rustfmt::skip]
fn sites_stand_in_the_scopes_around_them() {
    check(&[
        (r#"#[event(name = "m")] ui.menu_button("F", |ui| ui.menu_button("R", |ui| ui.checkbox(on, "A")));"#, "m m.r m.r.a"),
        (r#"#[event(skip = "debug")] ui.menu_button("D", |ui| ui.checkbox(on, "A"));"#, "[skip d] d.[skip a]"),
        (r#"ui.menu_button("F", |ui| { #[event(within = "e")] ui.checkbox(on, "A"); });"#, "f e.a"),
        (r#"ui.collapsing("H", |ui| { #[scope(window = "t")] ui.checkbox(on, "A"); });"#, "h h.[window t] h.t.a"),
        (r#"Window::new("W").show(ctx, |ui| ui.checkbox(on, "A"));"#, "a [unscoped Window]"),
        (r#"Window::new("W").show(ctx, |ui| ui.label("A"));"#, ""),
        (r#"dialog("W").collapsible(false).show(ctx, |ui| ui.checkbox(on, "A"));"#, "a [unscoped Window]"),
        (r#"dialog("W").open(&mut shown).show(ctx, |ui| ui.checkbox(on, "A"));"#, "a [unscoped Window]"),
        (r#"frame("W").show(ui, |ui| ui.checkbox(on, "A"));"#, "a"),
        (r#"self.styled(Popup::menu(&more)).gap(2).show(|ui| ui.checkbox(on, "A"));"#, "more more.a"),
        (r#"Window::new("W").show(ctx, |ui| { #[scope(window = "w")] ui.checkbox(on, "A"); });"#, "[window w] w.a"),
        (r#"ctx.show_viewport_immediate(id, builder, |ui, _| ui.checkbox(on, "A"));"#, "a [unscoped viewport]"),
        (r#"#[scope(window = "v")] ctx.show_viewport_immediate(id, b, |ui, _| ui.input(|i| i.viewport().close_requested()));"#, "[window v] v.[dismiss]"),
        ("ui.input(|i| i.viewport().close_requested());", ""),
        (r#"#[scope(component = "D")] let m = Modal::new(id).show(ctx, f); m.should_close();"#, "D.[component] D.[dismiss]"),
        (r#"#[scope(component = "D")] Modal::new(a).show(ctx, |ui| Modal::new(b).show(ctx, |ui| ui.checkbox(on, "A")));"#, "D.[component] D.a D.[unscoped Modal]"),
    ]);
}

#[test]
#[rustfmt::skip]
fn each_call_of_a_listed_helper_is_a_site() {
    let listed = |body| format!("#[scope(helpers = [entry])] {{ {body} }}");
    for (body, expected) in [
        (r#"if entry(ui, "Cut") {} if self.entry(ui, tr("Copy")) {} other(ui, "No");"#, "cut copy"),
        ("if Keys::entry(ctx, &keys.back) && ready { self.go_back() }", "go_back"),
        (r#"#[event(name = "both")] if entry(ui, "A") || entry(ui, "B") {}"#, "both"),
        (r#"let hit = entry(ui, "A"); if hit {} if !entry(ui, "B") {}"#, "a"),
        (r#"let _ = entry(ui, "A"); let _ = entry(ui, &mut on, "B"); entry(ui, "C");"#, "b c"),
        (r#"ui.menu_button("M", |ui| entry(ui, "A"));"#, "m m.a"),
    ] {
        check(&[(&listed(body), expected)]);
    }
    let item = syn::parse_quote!(#[component(helpers = [entyr])] fn draw() { entry(ui); });
    let error = Found::in_item(&item).errors[0].to_string();
    assert_eq!(error, "nothing here calls `entyr`; remove it from `helpers`");
}

#[test]
#[rustfmt::skip]
fn a_relay_returns_a_click_or_a_key_and_nothing_else() {
    let (input, call) = (Some(Relay::Input), Some(Relay::Call("down".to_owned())));
    for (body, expected) in [
        ("ui.button(label).clicked()", &input),
        ("let row = ui.button(label); enabled && row.clicked()", &input),
        ("let mut hit = false; ui.scope(|ui| { hit = ui.button(label).clicked(); }); hit", &input),
        ("if ui.button(label).clicked() { ui.close(); return true; } false", &input),
        ("if ui.button(label).clicked() { true } else { false }", &input),
        ("ui.horizontal(|ui| ui.button(label).clicked()).inner", &input),
        ("match self { A(k) => ui.input(|i| i.key_pressed(*k)), B => false }", &input),
        ("for key in keys { if key.down(ui) { return true; } } false", &call),
        ("keys.iter().any(|key| down(ui, key))", &call),
        ("if ui.button(label).clicked() { *open = !*open; } *open", &None),
        ("let mut open = stored; open |= ui.button(label).clicked(); open", &None),
        ("if empty { return true; } ui.button(label).clicked()", &None),
        ("ui.button(label).clicked() || self.is_forced()", &None),
        ("ui.button(label).clicked(); true", &None),
        ("!ui.button(label).clicked()", &None),
        ("ui.add(slider).changed()", &None),
        ("ui.input(|i| i.key_down(key))", &None),
        ("ui.input(|i| i.modifiers.shift)", &None),
    ] {
        let functions = surveyed(&format!("fn f(ui: &mut Ui, label: &str) -> bool {{ {body} }}"));
        assert_eq!(&functions[0].relay, expected, "{body}");
    }
}

#[test]
fn the_editors_of_egui_s_settings_are_passed_over_and_the_application_s_are_not() {
    for (body, count) in [
        ("let mut bars = ui.style().spacing.scroll; bars.ui(ui);", 1),
        ("ui.visuals_mut().ui(ui);", 1),
        (
            "let mut all = ui.ctx().options(|it| it.clone()); all.ui(ui);",
            1,
        ),
        ("let mut theme = CodeTheme::dark(12.0); theme.ui(ui);", 1),
        ("self.style.ui(ui); self.options().ui(ui);", 0),
        (
            "let mut own = ui.data(|it| it.get_temp(id)); own.ui(ui);",
            0,
        ),
    ] {
        let functions = surveyed(&format!("#[component] fn f() {{ {body} }}"));
        assert_eq!(functions[0].passed_over.len(), count, "{body}");
    }
}

#[test]
fn no_probe_asks_for_the_context_where_its_lock_is_held() {
    let asks_for_it = |parameters: &str, body: &str| {
        let source = format!("#[component] fn f({parameters}) {{ {body} }}");
        let found = Found::in_item(&syn::parse_str(&source).unwrap());
        !matches!(found.probes[0].kind, ProbeKind::Condition(None))
    };
    let read = "row.dragged()";
    assert!(asks_for_it("row: &Response", read));
    assert!(asks_for_it("ui: &mut Ui, input: &InputState", read));
    assert!(!asks_for_it("ui: &Ui", "ui.input(|_| row.dragged())"));
    assert!(!asks_for_it(
        "input: &egui::InputState, row: &Response",
        read
    ));
    assert!(!asks_for_it("&self, memory: &mut Memory", read));
}

fn surveyed(source: &str) -> Vec<Function> {
    survey(&syn::parse_str(source).unwrap())
}

#[test]
fn the_survey_lists_what_no_annotation_covers() {
    let functions = surveyed(
        r#"
        fn plain() {
            ui.menu_button("File", |ui| recent(ui));
            eventcov::event!(ui.button("Marked")).clicked();
        }
        #[eventcov::component]
        fn annotated() {
            ui.checkbox(on, "Found");
            row!(ui.button("Hidden").clicked());
            #[event(skip = "a demonstration")]
            row!(ui.button("Excused").clicked());
            ui.input(|i| i.pointer.any_click());
            (self.settings_ui(ui), ui.ctx().style_ui(ui, theme), row.clicked_elsewhere());
            ui.add(&mut self.stroke);
            ui.add(&mut self.gauge).changed();
            Window::new(title).open(flag)
        }
        #[eventcov::handler(forwards)]
        fn excused() { ui.button("Key").clicked(); }
        #[test]
        fn a_test() { ui.button("Key").clicked(); }
        "#,
    );
    let summary = functions.iter().map(|function| {
        let uncovered = function.uncovered.iter().map(|site| &*site.name);
        let passed_over = function.passed_over.iter().map(|site| &*site.spelling);
        (
            function.events.len(),
            uncovered.chain(passed_over).collect::<Vec<_>>(),
        )
    });
    let expected = [
        (1, vec!["file"]),
        (
            2,
            vec![
                "clicked",
                "style_ui",
                "add",
                "open",
                "any_click",
                "clicked_elsewhere",
            ],
        ),
        (0, vec![]),
    ];
    assert_eq!(summary.collect::<Vec<_>>(), expected);
    let helper = functions[0].calls.iter().find(|call| call.name == "recent");
    assert_eq!(helper.unwrap().place.within, ["file"]);
}
