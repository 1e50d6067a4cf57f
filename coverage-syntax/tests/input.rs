//! Every use of input is an event, is harmless, or is listed.

use eventcov_protocol::declaration::Role;
use eventcov_syntax::{Expose, Found, survey};
use syn::visit_mut::VisitMut;

/// The events of a component's body, each with its gesture and keys, and after `|` what is listed.
fn found(imports: &str, body: &str) -> String {
    let parameters = "ui: &mut Ui, i: &InputState, key: Key, e: &egui::Event";
    let source = format!("#[component] fn draw({parameters}) {{ {body} }}");
    let mut item = syn::parse_str(&source).expect(body);
    Expose.visit_item_mut(&mut item);
    let found = Found::in_item(&item);
    assert!(found.errors.is_empty(), "{body}: {}", found.errors[0]);
    let events = found.sites.iter().filter_map(|site| match &site.role {
        Role::Event(event) => {
            let gesture = event.on.map(|gesture| gesture.name());
            let how = event.shortcut.as_deref().or(gesture);
            Some(format!("{}({})", event.name, how.unwrap_or_default()))
        }
        _ => None,
    });
    let mut words = Vec::from_iter(events);
    let functions = survey(&syn::parse_str(&format!("{imports} {source}")).unwrap());
    assert_eq!(functions[0].events.len(), words.len(), "{body}");
    let listed = functions[0].passed_over.iter();
    words.extend(listed.map(|site| format!("|{}", site.spelling)));
    words.join(" ")
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    let wrong: Vec<_> = (cases.iter())
        .map(|(body, expected)| (body, found("use egui::*;", body), expected))
        .filter(|(_, found, expected)| found != *expected)
        .collect();
    assert!(wrong.is_empty(), "code, found, expected: {wrong:#?}");
}

#[test]
#[rustfmt::skip]
fn a_negated_read_is_an_event_where_code_runs_because_of_it() {
    check(&[
        (r#"if !ui.button("A").clicked() { return } go();"#, "a(click)"),
        (r#"for row in rows { let r = ui.button("A"); if !r.clicked() { continue } go(); }"#, "a(click)"),
        (r#"if !ui.button("A").clicked() { idle() } else { go() }"#, "a(click)"),
        (r#"if !ui.button("A").clicked() && !ui.button("B").clicked() { return; } go();"#, "a(click) b(click)"),
        (r#"rows.retain(|row| !ui.button("Delete").clicked());"#, "delete(click)"),
        (r#"open &= !ui.button("Close").clicked();"#, "close(click)"),
        ("if !ui.input(|i| i.key_pressed(Key::F2)) { return } go();", "f2(F2)"),
        ("if key != Key::F7 { return } go();", "f7(F7)"),
        ("if !(key != Key::F7) { go() }", "f7(F7)"),
        ("if !matches!(key, Key::F7) { return } go();", "f7(F7)"),
        ("let Event::Key { key: Key::F7, .. } = e else { return }; go();", "f7(F7)"),
        (r#"#[event(name = "go")] if !ui.button("A").clicked() { return } go();"#, "go(click)"),
        (r#"#[scope(helpers = [entry])] { if !entry(ui, "A") { return } go(); }"#, "a()"),
        (r#"if !ui.button("A").clicked() { idle() }"#, "|clicked"),
        (r#"let a = ui.button("A"); let tip = a.hovered() && !a.dragged();"#, "|dragged"),
        (r#"let a = ui.button("A"); if a.hovered() && !a.dragged() { tip() } if a.dragged() {}"#, "a(drag)"),
        ("if key != Key::F7 { other() }", "|Key"),
        ("if i.key_pressed(Key::A) && !i.key_down(Key::B) {}", "a(A)"),
        // The plain read names the event, whichever comes first.
        ("let r = ui.button(x); if !r.clicked() { idle() } else { rest() } if r.clicked() { reload() }", "reload(click)"),
        ("let r = ui.add(Knob::new()); if !r.dragged() { return } if r.clicked() {}", "knob(click) knob(drag)"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_key_has_the_modifiers_that_were_tested_on_the_way_to_it() {
    check(&[
        ("if !ctrl { return } match key { Key::L => go(), _ => {} }", "ctrl_l(Ctrl+L)"),
        ("match key { Key::ArrowUp if shift => a(), Key::ArrowUp => b(), _ => {} }", "shift_arrowup(Shift+ArrowUp) arrowup(ArrowUp)"),
        ("if i.modifiers.command { if i.key_pressed(Key::S) {} } else if i.key_pressed(Key::T) {}", "ctrl_s(Ctrl+S) t(T)"),
        ("if !i.modifiers.alt { a() } else if key == Key::S {}", "alt_s(Alt+S)"),
        ("let m = ui.input(|i| i.modifiers); if (m.ctrl || m.mac_cmd) && m.shift && key == Key::Z {}", "ctrl_shift_z(Ctrl+Shift+Z)"),
        ("if (ctrl || shift) && key == Key::Z {} if !ctrl && key == Key::Y {}", "z(Z) y(Y)"),
        ("if i.modifiers.matches_exact(Modifiers::CTRL | Modifiers::ALT) && key == Key::T {}", "ctrl_alt_t(Ctrl+Alt+T)"),
        ("if key != Key::S || !is_ctrl_down { return } go();", "ctrl_s(Ctrl+S)"),
        ("if !ctrl || !i.key_pressed(Key::S) { return } go();", "ctrl_s(Ctrl+S)"),
        ("match (key, ctrl) { (Key::S, true) => a(), (Key::S, false) => b(), _ => {} }", "ctrl_s(Ctrl+S) s(S)"),
        ("if let Event::Key { key: Key::S, modifiers: Modifiers::CTRL, .. } = e {}", "ctrl_s(Ctrl+S)"),
        ("if let Event::Key { key, modifiers: Modifiers { alt: true, .. }, .. } = e { if *key == Key::X {} }", "alt_x(Alt+X)"),
        ("if matches!(e, Event::Key { key: Key::S, modifiers, .. } if modifiers.command) {}", "ctrl_s(Ctrl+S)"),
        ("if i.events.iter().any(|e| matches!(e, Event::Key { key: Key::S, .. })) && ctrl {}", "ctrl_s(Ctrl+S)"),
        ("let (ctrl, s) = ui.input(|i| (i.modifiers.ctrl, i.key_pressed(Key::S))); if s && ctrl {}", "ctrl_s(Ctrl+S)"),
        ("let s = ui.input(|i| i.key_pressed(Key::S)); if alt { if s {} }", "alt_s(Alt+S)"),
        ("let s = ui.input(|i| i.key_pressed(Key::S)); if s && ctrl { a() } else if s { b() }", "s(S) ctrl_s(Ctrl+S)"),
        ("if ctrl { a() } if key == Key::S {}", "s(S)"),
        ("{ if !ctrl { return } } if self.shift && key == Key::S {}", "s(S)"),
    ]);
}

#[test]
#[rustfmt::skip]
fn each_chord_that_the_code_of_a_key_tells_apart_is_an_event() {
    check(&[
        ("if ctrl && key == Key::Z { if shift { redo() } else { undo() } }", "ctrl_z(Ctrl+Z) ctrl_shift_z(Ctrl+Shift+Z)"),
        ("match key { Key::Tab => { if !shift { next() } else { back() } } _ => {} }", "tab(Tab) shift_tab(Shift+Tab)"),
        ("if i.key_pressed(Key::Q) { if ctrl { quit() } }", "ctrl_q(Ctrl+Q)"),
        ("if i.key_pressed(Key::Q) { if !ctrl { return } quit(); }", "ctrl_q(Ctrl+Q)"),
        ("if i.key_pressed(Key::Q) { if ctrl { quit() } else if alt { ask() } }", "ctrl_q(Ctrl+Q) alt_q(Alt+Q)"),
        ("if ui.input(|i| i.key_pressed(Key::Q)) { if ui.input(|i| i.modifiers.alt) { quit() } }", "alt_q(Alt+Q)"),
        ("let held = ui.input(|i| i.modifiers); if key == Key::Q { if held.alt { quit() } }", "alt_q(Alt+Q)"),
        ("let (m, x) = ui.input(|i| (i.modifiers, i.key_pressed(Key::X))); if key == Key::Q { if m.alt { quit() } }", "x(X) alt_q(Alt+Q)"),
        ("let (back, z) = ui.input(|i| (i.modifiers.shift, i.key_pressed(Key::Z))); if z { if back { redo() } else { undo() } }", "z(Z) shift_z(Shift+Z)"),
        ("if i.key_pressed(Key::Q) { if dirty { ask() } }", "q(Q)"),
        ("if i.key_pressed(Key::Q) { select(shift) }", "q(Q)"),
        (r#"#[event(name = "history")] if key == Key::Z { if shift { redo() } else { undo() } }"#, "history(Z)"),
    ]);
}

#[test]
#[rustfmt::skip]
fn text_clipboard_wheel_zoom_and_drops_are_events() {
    check(&[
        ("for e in ui.input(|i| i.events.clone()) { if let Event::Text(t) = e { add(t) } }", "text(text)"),
        ("let (n, all) = ui.input(|i| (1, i.raw.events.clone())); for e in &all { match e { Event::Copy | Event::Cut => a(), Event::Paste(t) => b(t), Event::Zoom(_) => {}, _ => {} } }", "copy(copy) cut(cut) paste(paste)"),
        (r#"match e { Event::Text(t) if t == "+" => a(), Event::MouseWheel { .. } => b(), _ => {} }"#, "+(+) wheel(wheel)"),
        ("match other { Event::Text(t) => a(), Event::Key { key: Key::A, .. } => b(), _ => {} }", "text(text) a(A)"),
        ("if i.events.contains(&Event::Copy) || *e == Event::Cut {}", "copy(copy) cut(cut)"),
        (r#"match e { Event::Copy => "Copy".to_owned(), Event::Ime(it) => format!("{it:?}"), _ => other() }"#, ""),
        ("x += i.smooth_scroll_delta.x; y += ui.input(|i| i.smooth_scroll_delta().y);", "wheel(wheel)"),
        ("zoom *= ctx.input_for(id, |i| i.zoom_delta());", "zoom(zoom)"),
        ("if !i.raw.dropped_files.is_empty() { files = i.raw.dropped_files.clone() }", "drop_files(drop-files)"),
        ("ui.input_mut(|i| { i.smooth_scroll_delta.y = 0.0; i.raw.dropped_files.clear(); });", ""),
        (r#"if let Some(card) = ui.label("Pile").dnd_release_payload::<Card>() {}"#, "pile(drop)"),
        ("let (_, card) = ui.dnd_drop_zone::<Card, _>(frame, |ui| {});", "drop(drop)"),
    ]);
}

#[test]
#[rustfmt::skip]
fn other_spellings_of_widgets_and_keys_are_events() {
    check(&[
        (r#"if egui::Response::clicked(&ui.button("A")) {}"#, "a(click)"),
        (r#"Ui::checkbox(ui, &mut on, "A");"#, "a(click)"),
        ("let mut child = ui.new_child(builder); child.add(Toggle(&mut wrap));", "wrap(change)"),
        ("ui.horizontal(|row| { row.add(Toggle(&mut wrap)); });", "wrap(change)"),
        ("sums.with(|total| { total.add(Money(&mut cents)); });", ""),
        ("if i.keys_down.contains(&Key::Q) {}", "q(Q)"),
        ("if let Event::Key { key, .. } = e { match key { T => a(), F7 => b(), _ => {} } }", "t(T) f7(F7)"),
        ("if let Event::Key { key, .. } = e && *key == self.keys.jump {}", "jump(key)"),
        ("if matches!(e, Event::Key { key, .. } if *key == Key::R) {}", "r(R)"),
        ("match e { Event::Key { key, .. } if matches!(key, Key::Home | Key::End) => go(matches!(key, Key::End)), _ => {} }", "home(Home)"),
        ("match e { Event::Text(_) | Event::Copy => self.keyboard(e), _ => {} }", "|keyboard"),
        ("if matches!(key, Key::A | Key::B) { match key { Key::A => a(), _ => b() } }", "a(A)"),
    ]);
}

#[test]
#[rustfmt::skip]
fn other_input_is_listed_unless_it_is_part_of_an_event() {
    check(&[
        ("if i.pointer.primary_pressed() {} let p = &i.pointer; p.any_down(); p.hover_pos();", "|primary_pressed |any_down"),
        ("i.multi_touch(); i.from_a_later_version(); i.keys_down.len(); i.time; i.modifiers;", "|multi_touch |from_a_later_version |keys_down"),
        (r#"let a = ui.button("A"); a.on_click(go); a.hovered(); a.rect.width();"#, "|on_click"),
        ("rows.iter().any(Response::clicked); rows.iter().any(Response::hovered);", "|clicked"),
        ("match e { Event::PointerButton { .. } => a(), Event::PointerMoved(_) => b(), _ => {} }", "|PointerButton"),
        ("if let Event::Key { pressed: true, .. } = e { wake() }", "|Key"),
        ("if let Event::Key { key, .. } = e { self.last = *key }", "|key"),
        ("if let Event::Key { key, .. } = e { keymap.get(key); if *key == Key::A {} }", "a(A) |get"),
        ("match key { Key::A => 1, _ => 0 }; match key { Key::A => \"A\", _ => \"\" };", "|A"),
        ("camera.update(i); ui.ctx().dragged_id();", "|update |dragged_id"),
        ("Toggle(&mut on).show(ui); Sidebar::new().show(ui);", "|show"),
        ("row!(i.zoom_delta(), i.pointer.any_pressed());", "|zoom_delta |any_pressed"),
        ("Window::new(title).show(ctx, |ui| zoom *= ui.input(|i| i.zoom_delta()));", "|zoom_delta"),
        ("if row.dragged() { i.pointer.primary_down(); }", "row(drag)"),
        ("let down = i.pointer.any_down(); if down && row.dragged() {}", "row(drag)"),
        ("if row.clicked() || i.pointer.any_pressed() {}", "row(click) |any_pressed"),
        ("if row.clicked() {} else if i.pointer.any_pressed() {}", "row(click) |any_pressed"),
    ]);
}

#[test]
#[rustfmt::skip]
fn an_annotation_on_the_code_that_reacts_takes_the_input_over() {
    check(&[
        ("let down = i.pointer.any_down(); #[event] if down { paint() }", "down()"),
        ("if i.pointer.any_down() { #[event] paint(); }", "paint()"),
        ("let y = i.smooth_scroll_delta.y; #[event] if y != 0.0 { pan() }", "pan(wheel)"),
        ("if event!(i.zoom_delta() != 1.0, name = \"pinch\") {}", "pinch(zoom)"),
        ("#[event(name = \"pan\")] let y = i.smooth_scroll_delta.y;", "pan(wheel)"),
        ("match e { #[event] Event::Text(t) => self.insert(t), _ => {} }", "insert(text)"),
        ("match e { Event::Paste(t) => { #[event] self.insert(t); } _ => {} }", "insert()"),
        ("#[event] if matches!(key, Key::F1) { help() }", "help(F1)"),
        ("#[event] if matches!(key, Key::F1) || forced { help() }", "help()"),
        (r#"#[event] if ui.button("Copy").clicked() || *e == Event::Copy {}"#, "copy(click)"),
        (r#"if !ui.button("A").clicked() { return } #[event] go();"#, "go()"),
        (r#"#[event(skip = "a game")] { i.pointer.any_down(); i.zoom_delta(); }"#, ""),
    ]);
}

#[test]
fn another_crate_s_event_is_no_event_and_is_listed_only_if_it_may_be_egui_s() {
    let body = "match token { Event::Text(t) => add(t), Event::Start(tag) => open(tag), _ => {} }";
    assert_eq!(found("use egui::*; use pulldown_cmark::Event;", body), "");
    assert_eq!(found("use egui::Ui;", body), "");
    assert_eq!(
        found("use eframe::egui::{Event, Ui};", body),
        "|Text |Start"
    );
    let body = "if matches!(self.last, Key::Plus) {}";
    assert_eq!(found("use egui::*; enum Key { Plus }", body), "");
    assert_eq!(found("use egui::Key;", body), "|Plus");
}
