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
    warnings.map(|warning| warning.fix).collect()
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
