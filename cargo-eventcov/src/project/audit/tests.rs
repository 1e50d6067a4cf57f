use eventcov_model::report::UnannotatedKind;

use super::*;

fn audit(source: &str) -> Audit {
    let root = tempfile::tempdir().unwrap();
    let file = root.path().join("lib.rs");
    std::fs::write(&file, source).unwrap();
    Audit::of(Code::read("my-app", &file, root.path()))
}

fn identities(source: &str) -> Vec<String> {
    let identity = |site: UnannotatedSite| format!("{} {}", site.function.unwrap(), site.name);
    audit(source)
        .unannotated
        .into_iter()
        .map(identity)
        .collect()
}

fn fixes(source: &str) -> Vec<String> {
    let warnings = audit(source).warnings.into_iter();
    warnings.map(|warning| advice(warning.fix)).collect()
}

/// Whether `fix` can follow it is tested from end to end.
fn advice(fix: String) -> String {
    fix.replace(eventcov_model::FIXED, "")
}

#[test]
fn sites_are_named_by_their_function_and_never_by_their_line() {
    let source = r#"
        mod view {
            impl<T> eframe::App for Editor<T> {
                fn ui(&mut self, ui: &mut Ui) {
                    ui.checkbox(&mut self.wrap, "Word wrap");
                    fn inner(ui: &mut Ui) { if ui.button("Go").clicked() {} }
                }
            }
        }
        cfg_if! { if #[cfg(unix)] { fn unix(ui: &mut Ui) { if ui.button("Fork").clicked() {} } } }
        macro_rules! entry { ($ui:expr) => { if $ui.button("Any").clicked() {} } }
    "#;
    let expected = [
        "my_app::view::Editor::ui word_wrap",
        "my_app::view::Editor::ui::inner go",
        "my_app::unix fork",
        "my_app::entry clicked",
    ];
    assert_eq!(identities(source), expected);
    assert_eq!(identities(&format!("\u{feff}\r\n\r\n{source}")), expected);
}

#[test]
fn annotated_code_and_test_code_hold_no_unannotated_site() {
    let body = r#"fn f(ui: &mut Ui) { if ui.button("Go").clicked() {} }"#;
    assert_eq!(identities(body).len(), 1);
    for source in [
        format!("#[eventcov::component] {body}"),
        format!("#[cfg_attr(feature = \"coverage\", eventcov::component(\"A\"))] {body}"),
        format!("#[eventcov::component] impl A {{ {body} }}"),
        format!("#[eventcov::handler(forwards)] {body}"),
        format!("#[cfg(all(test, unix))] {body}"),
        format!("#[cfg(all(test, unix))] impl A {{ {body} }}"),
        format!("#[cfg(all(test, unix))] mod a {{ {body} }}"),
        r#"fn f(ui: &mut Ui) { if eventcov::event!(ui.button("Go")).clicked() {} }"#.to_owned(),
    ] {
        assert_eq!(audit(&source), Audit::default(), "{source}");
    }
}

#[test]
fn what_the_macro_passes_over_is_listed_with_the_reason() {
    let source = r#"#[component] fn f(ui: &mut Ui) { row!(ui => ui.button("Go").clicked()); }"#;
    let [site] = &audit(source).unannotated[..] else {
        panic!("expected one site");
    };
    assert!(site.fix.contains("inside a macro call"), "{site:?}");
    assert_eq!((site.location.line, site.location.column), (1, Some(61)));
}

#[test]
fn a_file_that_does_not_parse_is_a_warning() {
    let warnings = audit("\nfn f() { let = ; }").warnings;
    assert!(
        warnings[0]
            .to_string()
            .starts_with("lib.rs:2: unannotated sites may hide")
    );
}

const HELPER: &str = r#"#[component] fn helper(ui: &mut Ui) { if ui.button("Go").clicked() {} }"#;

#[test]
fn a_helper_gets_the_scope_that_all_of_its_calls_share() {
    for (callers, scope) in [
        (
            r#"#[component] fn a(ui: &mut Ui) { ui.menu_button("File", |ui| helper(ui)); }"#,
            r#""Main", menu = "file""#,
        ),
        (
            r#"#[component] fn a(ui: &mut Ui) { ui.menu_button("File", helper); }"#,
            r#""Main", menu = "file""#,
        ),
        (
            r#"#[component("Print")] fn a(ui: &mut Ui) { between(ui); }
               fn between(ui: &mut Ui) { ui.collapsing("More", |ui| helper(ui)); }"#,
            r#""Print", window = "more""#,
        ),
        (
            r#"#[component("Main", window = "find")] fn a(ui: &mut Ui) { helper(ui); helper(ui); }"#,
            r#""Main", window = "find""#,
        ),
    ] {
        let expected = format!("annotate it `#[eventcov::component({scope})]`");
        assert_eq!(fixes(&format!("{callers} {HELPER}")), [expected]);
    }
    let handler = r#"#[component("Print")] fn a() { go(); } #[eventcov::handler] fn go() {}"#;
    assert_eq!(
        fixes(handler),
        ["add `component = \"Print\"` to its `#[handler]`"]
    );
}

#[test]
fn no_scope_is_suggested_where_callers_differ_or_the_name_is_shared() {
    let in_menu = r#"#[component] fn a(ui: &mut Ui) { ui.menu_button("File", |ui| helper(ui)); }"#;
    for other in [
        "fn b(ui: &mut Ui) { helper(ui); }",
        "impl B { fn helper() {} }",
    ] {
        assert_eq!(fixes(&format!("{in_menu} {other} {HELPER}")), [""; 0]);
    }
    let placed = HELPER.replace("#[component]", r#"#[component("Main", menu = "file")]"#);
    assert_eq!(fixes(&format!("{in_menu} {placed}")), [""; 0]);
}

#[test]
fn a_modal_whose_contents_a_helper_draws_needs_a_scope_too() {
    let modal =
        r#"fn ask(ctx: &Context) { Modal::new("save as".into()).show(ctx, |ui| helper(ui)); }"#;
    assert_eq!(
        fixes(&format!("{modal} {HELPER}")),
        ["annotate both `ask` and `helper` with `#[eventcov::component(\"SaveAs\")]`"]
    );
}

#[test]
fn a_method_called_on_self_is_found_though_its_name_is_shared() {
    let source = r#"
        impl Tool for Ruler {
            fn show(&mut self) { Window::new("Ruler").open(open).show(ctx, |ui| self.ui(ui)); }
        }
        #[component] impl View for Ruler { fn ui(&mut self) { ui.checkbox(&mut self.on, "On"); } }
        #[component] impl View for Grid { fn ui(&mut self) { ui.checkbox(&mut self.on, "On"); } }
    "#;
    let [fix] = &fixes(source)[..] else {
        panic!("expected one warning");
    };
    assert!(
        fix.ends_with(r#"component("Main", window = "ruler")]`"#),
        "{fix}"
    );
    let declared = r#"#[component("Main", window = "ruler")] fn show"#;
    assert_eq!(fixes(&source.replace("fn show", declared)), [""; 0]);
}

#[test]
fn a_helper_that_draws_many_widgets_as_one_event_is_a_warning() {
    let warnings = |helper: &str, second: &str| {
        let callers = format!(
            r#"#[component] fn bar(ui: &mut Ui) {{ tool(ui, "Play"); tool(ui, {second}); }}"#
        );
        audit(&format!("{callers} {helper}")).warnings
    };
    let helper = |body| format!("#[component] fn tool(ui: &mut Ui, label: &str) {{ {body} }}");
    for body in [
        "ui.add(Button::new(label).small()).clicked()",
        "ui.checkbox(flag, label);",
        "ui.label(label); ui.add(DragValue::new(number));",
    ] {
        for second in [r#""Stop""#, r#"tr("Stop")"#] {
            let [warning] = &warnings(&helper(body), second)[..] else {
                panic!("expected one warning for {body}");
            };
            let expected = r#"2 labels, such as "Play" and "Stop""#;
            assert!(warning.to_string().contains(expected), "{warning}");
        }
        assert_eq!(warnings(&helper(body), r#""Play""#), []);
    }
    for fine in [
        helper(r#"ui.label(label); ui.button("OK").clicked()"#),
        helper(r#"#[event(name = "tool")] if ui.button(label).clicked() {}"#),
        helper(r#"#[event(each = ["Play", "Stop"])] if ui.button(label).clicked() {}"#),
        helper("#[event(forwards)] if ui.button(label).clicked() {}"),
        helper("ui.button(label).clicked()").replace("component", "handler(forwards)"),
    ] {
        assert_eq!(warnings(&fine, r#""Stop""#), [], "{fine}");
    }
}

const ENTRY: &str = "fn entry(ui: &mut Ui, label: &str) -> bool { ui.button(label).clicked() }";

fn site_fixes(source: &str) -> Vec<String> {
    let sites = audit(source).unannotated.into_iter();
    sites.map(|site| advice(site.fix)).collect()
}

#[test]
fn each_call_of_a_helper_that_forwards_is_a_site_until_it_is_covered() {
    let helper = format!("#[handler(forwards)] {ENTRY}");
    let source =
        |attribute: &str, body: &str| format!("{attribute} fn bar() {{ {body} }} {helper}");
    let call = r#"if entry(ui, "Cut") {}"#;
    assert_eq!(identities(&source("", call)), ["my_app::bar cut"]);
    assert_eq!(
        site_fixes(&source("", call)),
        [r#"put `#[eventcov::component("Main", helpers = [entry])]` on `bar`"#]
    );
    assert_eq!(
        site_fixes(&source("#[component]", call)),
        ["add `helpers = [entry]` to the `#[component]` of `bar`"]
    );
    let beneath = format!("#[event] if ready {{ {call} }}");
    assert_eq!(site_fixes(&source("#[component]", &beneath)).len(), 1);
    for (attribute, body) in [
        ("#[component(helpers = [entry])]", call),
        ("#[handler(forwards)]", call),
        ("#[component]", &format!("#[event] {call}")),
        ("#[component]", &format!("#[event(forwards)] {{ {call} }}")),
        ("#[component]", r#"let _ = entry(ui, "Cut");"#),
        ("", r#"if eventcov::event!(entry(ui, "Cut")) {}"#),
    ] {
        assert_eq!(audit(&source(attribute, body)), Audit::default(), "{body}");
    }
}

#[test]
fn a_function_is_a_helper_only_if_it_reads_one_thing_for_several_callers() {
    let twice = "fn bar() { if entry(ui, &self.cut) {} if entry(ui, &self.copy) {} }";
    let is_helper = |source: &str| site_fixes(source).concat().contains("handler(forwards)");
    assert!(is_helper(&format!("{twice} {ENTRY}")));
    assert!(!is_helper(&format!("fn bar() {{ entry(ui, a); }} {ENTRY}")));
    for body in [
        "ui.checkbox(on, label); ui.button(label).clicked()",
        "ui.input(|i| i.key_pressed(Key::A) || i.key_pressed(Key::B))",
    ] {
        let entry = ENTRY.replace("ui.button(label).clicked()", body);
        assert!(!is_helper(&format!("{twice} {entry}")), "{body}");
    }
    let [fix] = &fixes(&format!("#[component] {twice} #[component] {ENTRY}"))[..] else {
        panic!("expected one warning");
    };
    assert!(fix.contains("add `helpers = [entry]`"), "{fix}");
}

#[test]
#[rustfmt::skip]
fn a_loop_over_fixed_choices_is_a_warning_until_its_author_decides() {
    let fixes = |body: &str| fixes(&format!("#[component] fn f(rows: &[Row]) {{ {body} }}"));
    for (body, each) in [
        (r#"for end in ["LF", "CR"] { ui.button(end).clicked(); }"#, r#"["LF", "CR"]"#),
        (r#"let all = [(1, "A"), (2, "B")]; for (n, s) in &all { ui.radio_value(x, *n, *s); }"#, r#"["A", "B"]"#),
        (r#"for side in Side::ALL { let text = format!("{side:?}"); ui.button(text).clicked(); }"#, "[\"…"),
        ("for side in Side::iter() { ui.selectable_value(x, side, side.name()); }", "[\"…"),
        ("for (n, keys) in KEYS.iter().enumerate() { ui.input_mut(|i| i.consume_shortcut(keys)); }", "[\"…"),
        (r#"for end in ["LF", "CR"].iter().filter(is_offered) { ui.button(*end).clicked(); }"#, "[\"…"),
        (r#"["LF", "CR"].iter().for_each(|end| { ui.button(*end).clicked(); });"#, r#"["LF", "CR"]"#),
        (r#"let [lf, cr] = ["LF", "CR"].map(|end| ui.button(end).clicked());"#, r#"["LF", "CR"]"#),
        (r#"for end in vec!["LF", "CR"] { ui.button(end).clicked(); }"#, r#"["LF", "CR"]"#),
        ("for digit in 0..=9 { ui.button(digit.to_string()).clicked(); }", "[\"…"),
        (r#"for sign in "+-".chars() { ui.button(sign.to_string()).clicked(); }"#, r#"["+", "-"]"#),
        (r#"for row in [["7", "8"], ["4", "5"]] { for key in row { ui.button(key).clicked(); } }"#, r#"["7", "8", "4", "5"]"#),
        (r#"for row in ["78", "4"] { for key in row.chars() { ui.button(key).clicked(); } }"#, r#"["7", "8", "4"]"#),
        (r#"fn ends() -> [&'static str; 2] { ["LF", "CR"] } for end in ends() { ui.button(end).clicked(); }"#, r#"["LF", "CR"]"#),
        ("for card in CARDS { let area = ui.allocate_response(size, sense); paint(card); area.clicked(); }", "[\"…"),
        ("let side = Side::iter().skip(1).find(|side| ui.button(side.name()).clicked());", "[\"…"),
    ] {
        let [fix] = &fixes(body)[..] else { panic!("expected one warning for {body}") };
        assert!(fix.contains(&format!("#[event(each = {each}")), "{fix}");
    }
    for body in [
        "for row in rows { ui.button(row.name).clicked(); }",
        "rows.iter().for_each(|row| { ui.button(row.name).clicked(); });",
        "STATE.with(|state| ui.button(state.name).clicked());",
        r#"ROWS.iter().for_each(|_| { ui.horizontal(|ui| ui.button("Delete").clicked()); });"#,
        "for row in 0..rows.len() { ui.button(row.to_string()).clicked(); }",
        "for row in recent_files() { ui.button(row).clicked(); }",
        "let mut all = vec![]; fill(&mut all); for row in all { ui.button(row).clicked(); }",
        "for row in rows { for letter in row.chars() { ui.button(letter).clicked(); } }",
        "for row in ROWS.lock().iter() { ui.button(row).clicked(); }",
        r#"for row in ROWS { ui.label(row); ui.button("Delete").clicked(); }"#,
        r#"for row in ROWS { ui.label(row); ui.button(tr("delete")).clicked(); }"#,
        r#"for row in ROWS { ui.menu_button(row, |ui| ui.checkbox(on, "On")); }"#,
        r#"for row in ROWS { #[event(name = "row")] ui.button(row).clicked(); }"#,
        r#"for row in ROWS { #[event(each = ["A"])] ui.button(row).clicked(); }"#,
        "for row in ROWS { #[event(forwards)] ui.button(row).clicked(); }",
    ] {
        assert_eq!(fixes(body), [""; 0], "{body}");
    }
}

#[test]
fn a_command_that_only_one_menu_sends_is_told_to_say_so() {
    let source = r#"
        #[derive(Clone, Events)] enum Command { Undo, Zoom { by: f32 }, Open(u8), Never }
        enum Dialog { Undo }
        fn run(command: Command) { if let Command::Undo = command { show(Dialog::Undo) } }
        #[component] fn bar() {
            ui.menu_button("Edit", |ui| { send(Command::Undo); more(); });
            #[scope(component = "Files")] send(Command::Open(1));
        }
        fn more() { send(Command::Zoom { by: 2.0 }); }
    "#;
    let within = r#"give the variant `#[event(within = "edit")]`"#;
    let dialog = r#"give the variant `#[event(component = "Files")]`"#;
    assert_eq!(fixes(source), [within, within, dialog]);
    for other in [
        "fn key() { send(Command::Undo) }",
        "const ALL: [Command; 1] = [Alias::Undo];",
        "fn all() { vec![Undo]; }",
    ] {
        assert_eq!(fixes(&format!("{source} {other}")), [within, dialog]);
    }
    let placed = source.replacen("Undo,", r#"#[event(within = "edit")] Undo,"#, 1);
    assert_eq!(fixes(&placed), [within, dialog]);
    assert_eq!(fixes(&source.replace("Clone", "Deserialize")), [""; 0]);
}

#[test]
#[rustfmt::skip]
fn an_event_that_stands_for_several_buttons_says_how_many() {
    let item = "let mut item = |text: &str| ui.button(text).clicked();";
    let undo = r#"#[event(name = "undo")] if ui.button("Undo").clicked() { self.undo() }"#;
    for (body, buttons, warnings) in [
        ("for tool in TOOLS { ui.button(tool).clicked(); }", &[3][..], 1),
        ("for tool in other::TOOLS { ui.button(tool).clicked(); }", &[0], 1),
        ("for x in -1..2 { for y in 0..SIDE { ui.button(cell(x, y)).clicked(); } }", &[12], 1),
        (r#"for tool in TOOLS { #[event(name = "tool")] ui.button(tool).clicked(); }"#, &[3], 0),
        (r#"for tool in TOOLS { #[event(each = ["Pen"])] ui.button(tool).clicked(); }"#, &[], 0),
        (&format!(r#"{item} if item("A") {{}} if item("B") {{}}"#), &[2], 1),
        (&format!(r#"{item} for tool in TOOLS {{ item(tool); }} item("B");"#), &[4], 1),
        (&format!(r#"{item} if wide {{ item("A") }} else {{ item("A") }}"#), &[], 0),
        (&format!("{item} for row in rows {{ item(row); }}"), &[], 0),
        (&format!(r#"#[scope(helpers = [item])] {{ #[event(forwards)] {item} item("A"); item("B"); }}"#), &[], 0),
        (r#"let row = |ui, value| ui.add(DragValue::new(value)); row(ui, a); row(ui, b);"#, &[2], 1),
        (r#"let body = |ui| ui.button(title).clicked(); body(left_ui); body(right_ui);"#, &[], 0),
        (&format!(r#"{undo} #[event(name = "undo")] if ui.button("Redo").clicked() {{ self.redo() }}"#), &[2], 1),
        (&format!(r#"{undo} #[event(name = "undo")] if ui.button("↶").clicked() {{ self.undo(); ui.close(); }}"#), &[], 0),
        (&format!(r#"{undo} #[event(name = "undo")] if ui.button("Undo").clicked() {{ send(Undo) }}"#), &[], 0),
        (&format!(r#"{undo} #[event(name = "undo", within = "edit")] if ui.button("Redo").clicked() {{}}"#), &[], 0),
        (r#"#[event(name = "on")] ui.checkbox(&mut bold, "Bold"); #[event(name = "on")] ui.checkbox(&mut wrap, "Wrap");"#, &[2], 1),
    ] {
        let constants = r#"const TOOLS: &[&str] = &["Pen", "Brush", "Fill"]; const SIDE: i8 = 4;"#;
        let audit = audit(&format!("{constants} #[component] fn f() {{ {body} }}"));
        let found = Vec::from_iter(audit.merged.iter().map(|site| site.buttons));
        assert_eq!((&found[..], audit.warnings.len()), (buttons, warnings), "{body}");
    }
}

#[test]
fn input_that_is_handed_on_is_listed_unless_the_callee_accounts_for_it() {
    let listed = |body: &str, callee: &str| {
        let source =
            format!("#[component] fn f(ui: &mut Ui, i: &InputState) {{ {body} }} {callee}");
        let sites = audit(&source).unannotated;
        assert!(sites.iter().all(|it| it.kind == UnannotatedKind::Indirect));
        Vec::from_iter(sites.into_iter().map(|site| site.name)).join(" ")
    };
    let steer = "camera.steer(i);";
    assert_eq!(listed(steer, ""), "steer");
    assert_eq!(listed(steer, "fn steer(input: &InputState) {}"), "");
    assert_eq!(
        listed(steer, "fn steer(i: &InputState) { i.zoom_delta(); }"),
        "zoom"
    );

    let press = "for e in &i.events { if let Event::Key { key, .. } = e { press(*key) } }";
    assert_eq!(
        listed(press, "fn press(key: Key) { KEYMAP.get(key); }"),
        "press"
    );
    assert_eq!(listed(press, "#[handler] fn press(key: Key) {}"), "");
    assert_eq!(
        listed(
            press,
            "#[component] fn press(key: Key) { if key == Key::A {} }"
        ),
        ""
    );

    let show = "Toggle::new(&mut on).show(ui);";
    let own = r#"#[component] impl Toggle { fn show(self) { ui.checkbox(self.on, "On"); } }"#;
    assert_eq!(listed(show, ""), "show");
    assert_eq!(listed(show, own), "");
    assert_eq!(listed(show, &own.replace("Toggle", "Other")), "show");
}
