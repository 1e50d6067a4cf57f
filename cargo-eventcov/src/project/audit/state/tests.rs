use eventcov_model::Location;

use super::{Facts, uses};

/// Each line that ends in a comment is a site. The comment lists what it changes, and after the
/// slash what it only reads.
fn check(source: &str) {
    let mut facts = Facts::default();
    facts.read(&syn::parse_file(source).unwrap(), "a.rs");
    let lines = (1..).zip(source.lines());
    let expected = lines.filter_map(|(line, text)| Some((line, text.split_once("// ")?.1)));
    let expected = Vec::from_iter(expected);
    let sites = Vec::from_iter(expected.iter().map(|it| Location::new("a.rs", it.0)));
    let found = uses(&facts, &sites);
    for (line, expected) in expected {
        let site = found.sites.iter().find(|it| it.place.1 == line);
        let (reads, writes) = site.map_or((&[][..], &[][..]), |it| (&it.reads[..], &it.writes[..]));
        let spell = |states: Vec<&u32>| {
            let names = states
                .into_iter()
                .map(|&it| found.names[it as usize].rsplit('.').next().unwrap());
            let mut names = Vec::from_iter(names);
            names.sort_unstable();
            names.join(" ")
        };
        let only_read = reads.iter().filter(|it| !writes.contains(it)).collect();
        let seen = format!("{} / {}", spell(writes.iter().collect()), spell(only_read));
        assert_eq!(seen.trim(), expected, "line {line}");
    }
}

#[test]
fn bound_fields_bodies_and_calls_count() {
    check(
        r#"struct Pen { width: u8, ink: u8 }
        struct Page { lines: Vec<Line>, pen: Pen, is_saved: bool }
        struct Line { text: String }
        impl Page {
            fn add(&mut self) { self.lines.push(Line::new(self.pen.ink)); self.is_saved = false; }
            fn ui(&mut self, ui: &mut Ui, wrap: &mut bool) {
                let Self { pen, .. } = self;
                ui.add(Slider::new(&mut pen.width, 0..=9)); // width /
                ui.checkbox(wrap, "Wrap"); // wrap /
                if ui.button("Add").clicked() { self.add() } // is_saved lines / ink
                if ui.button("Reset").clicked() { self.pen = Pen::default() } // ink pen width /
                for line in &mut self.lines {
                    ui.text_edit_singleline(&mut line.text); // text / lines
                }
            }
        }"#,
    );
}

#[test]
fn the_conditions_that_enable_an_event_are_read() {
    check(
        r#"struct App { history: Vec<u8>, is_locked: bool, is_busy: bool, shown: bool, n: u8 }
        impl App {
            fn can_undo(&self) -> bool { !self.history.is_empty() }
            fn ui(&mut self, ui: &mut Ui) {
                let can = self.can_undo();
                if ui.add_enabled(can, Button::new("A")).clicked() { self.n += 1 } // n / history
                ui.add_enabled_ui(!self.is_locked, |ui| {
                    if ui.button("B").clicked() { self.n = 0 } // n / is_locked
                });
                if self.is_busy { return; }
                if self.shown {
                    if ui.button("C").clicked() {} // / is_busy shown
                }
            }
        }"#,
    );
}

#[test]
fn a_request_counts_with_the_code_that_serves_it() {
    check(
        r#"enum Command { Cut, Zoom(u8),
            Undo, // history /
        }
        struct App { text: String, zoom: u8, history: Vec<u8>, wants_save: bool, saved: u8, tabs: Vec<u8> }
        impl App {
            fn run(&mut self, command: Command) {
                match command {
                    Command::Cut => self.text.clear(),
                    Command::Zoom(to) => self.zoom = to,
                    Command::Undo => { self.history.pop(); }
                }
            }
            fn ui(&mut self, ui: &mut Ui, queue: &mut Queue) {
                let mut closes = false;
                if ui.button("Cut").clicked() { queue.push(Command::Cut) } // text /
                if ui.button("Zoom").clicked() { self.run(Command::Zoom(2)) } // zoom / Zoom
                if ui.button("Close").clicked() { closes = true } // tabs /
                if ui.button("Save").clicked() { self.wants_save = true } // saved wants_save / text
                if closes { self.tabs.pop(); }
                if self.wants_save { self.wants_save = false; self.saved = self.text.len(); }
            }
        }"#,
    );
}

#[test]
fn a_dialog_applies_only_its_own_draft_and_opening_it_applies_none() {
    check(
        r#"enum Answer { Ok, Cancel }
        enum Dialog { Font(Font), Page(Page) }
        struct Font { draft: u8 }
        struct Page { margin: u8 }
        struct App { dialog: Option<Dialog>, size: u8, width: u8 }
        impl Font {
            fn show(&mut self, ui: &mut Ui) -> Option<Answer> {
                let mut answer = None;
                if ui.button("OK").clicked() { answer = Some(Answer::Ok) } // size / draft
                if ui.button("No").clicked() { answer = Some(Answer::Cancel) } // /
                answer
            }
        }
        impl App {
            fn ui(&mut self, ui: &mut Ui, mut dialog: Dialog) {
                if ui.button("Font").clicked() { self.dialog = Some(Dialog::Font(font())) } // dialog /
                let answer = match &mut dialog { Dialog::Font(it) => it.show(ui), _ => None };
                if let Some(Answer::Ok) = answer { self.apply(dialog) }
            }
            fn apply(&mut self, dialog: Dialog) {
                match dialog {
                    Dialog::Font(font) => self.size = font.draft,
                    Dialog::Page(page) => self.width = page.margin,
                }
            }
        }"#,
    );
}
