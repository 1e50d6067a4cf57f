use eventcov_model::annotations::Symbol;

use super::*;

const APPLICATION: &str = r#"
    struct App;
    struct Dialog;
    struct Settings;
    impl App {
        fn load() -> Self { if found() { Self::read() } else { Self::default() } }
        #[handler] fn a(&mut self) { *self = Self::load() }
        #[handler] fn b(&mut self) {}
        #[component] fn ui(&mut self, ui: &mut Ui) {}
    }
    impl Dialog { #[handler(component = "Ask")] fn ok(&mut self) {} }
    impl Settings { #[handler] fn s(&mut self) {} }
    fn endless(app: &mut App) { endless(app) }
"#;

fn instance_count(test: &str) -> Option<InstanceCount> {
    let module = Module {
        file: "/root/lib.rs".into(),
        path: Vec::new(),
        syntax: syn::parse_file(&format!("{APPLICATION} {test}")).unwrap(),
    };
    of_tests(&Index::new(&[&[module]], Path::new("/root"))).remove("t")
}

fn of_body(body: &str) -> Option<InstanceCount> {
    instance_count(&format!("#[test] fn t() {{ {body} }}"))
}

/// The pairs of symbols, in which `+` is a new instance, or `None` if the instances overlap.
fn order(instance_count: Option<InstanceCount>) -> Option<String> {
    let Some(InstanceCount::Several { order, .. }) = instance_count else {
        panic!("{instance_count:?} is not several");
    };
    let letter = |symbol: &Symbol| match symbol {
        Symbol::New => "+".to_owned(),
        Symbol::Mark => "|".to_owned(),
        Symbol::Event => "*".to_owned(),
        Symbol::Handler(name) => name.clone(),
    };
    let pairs = order?.0.into_iter().map(|(a, b)| letter(&a) + &letter(&b));
    Some(Vec::from_iter(pairs).join(" "))
}

#[test]
fn ordinary_tests_have_one_instance() {
    for body in [
        "let mut app = App::load(); app.a(); endless(&mut app); app.b();",
        "let mut app = if wide { App::load() } else { App::default() }; app.a();",
        "let mut app = App::load(); app.a(); app = app.with_zoom(2); app.b();",
        "let mut app = App::load(); loop { app.a(); history.push(app.clone()); }",
        "let mut app = App::load(); loop { app.a(); Dialog::new().ok(); }",
        "let mut harness = Harness::builder().build_eframe(|_| App::load()); harness.run();",
        "let mut app = App::read().unwrap_or_else(|_| App::load()); app.a();",
        "thread::spawn(|| { let mut app = App::load(); app.a(); app.b() });",
    ] {
        assert_eq!(of_body(body), Some(InstanceCount::One), "{body}");
    }
    assert_eq!(of_body("foreign::start().a();"), None);
}

#[test]
fn the_order_follows_loops_and_their_exits() {
    for (rest, expected) in [
        ("app.a(); app.b();", "+a ab b+"),
        ("app.a(); if done { continue } app.b();", "+a a+ ab b+"),
        ("while more() { app.a() } app.b();", "+a +b aa ab b+"),
        (
            "new_recording(); step(&mut app); app.b();",
            "+| |b |* b+ *b **",
        ),
    ] {
        let body = format!("for step in steps {{ let mut app = App::load(); {rest} }}");
        assert_eq!(order(of_body(&body)).unwrap(), expected, "{rest}");
    }
    let given = instance_count("#[quickcheck] fn t(mut app: App) { app.a(); app.b(); }");
    assert_eq!(order(given).unwrap(), "+a ab b+");
}

#[test]
fn instances_that_overlap_have_no_order() {
    for body in [
        "let mut x = App::load(); x.a(); let mut y = App::load(); y.a(); x.b();",
        "let mut x = App::load(); loop { x.a(); App::load().b(); }",
        "let mut x = App::load(); x.clone().a(); x.b();",
        "for mut app in [App::load(), App::default()] { app.a(); }",
        "for _ in 0..2 { all.push(App::load()); } for app in &mut all { app.a(); }",
    ] {
        assert_eq!(order(of_body(body)), None, "{body}");
    }
}

#[test]
fn a_loop_shares_a_context_unless_it_makes_one() {
    let shares = |body: &str| {
        let instance_count = of_body(&format!("for _ in 0..2 {{ {body} }}"));
        matches!(
            instance_count,
            Some(InstanceCount::Several {
                shares_context: true,
                ..
            })
        )
    };
    assert!(shares(
        "let mut app = App::load(); context.run_ui(input, |ui| app.ui(ui));"
    ));
    assert!(!shares(
        "let output = context.run_ui(input, |ui| App::load().ui(ui));"
    ));
    assert!(!shares(
        "let mut app = App::load(); Harness::new_ui(|ui| app.ui(ui));"
    ));
    assert!(!shares(
        "context.run_ui(input, |ui| { let mut app = App::load(); app.ui(ui) });"
    ));
}

#[test]
fn a_case_belongs_to_the_function_in_front_of_its_name() {
    let tests = [("tests::t".to_owned(), InstanceCount::One)].into();
    let instances = Instances([("app".to_owned(), tests)].into());
    assert!(instances.of_test("app", "tests::t::case_1").is_some());
    assert!(instances.of_test("app", "tests::two").is_none());
}
