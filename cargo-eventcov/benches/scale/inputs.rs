//! Large models, and long recordings of them.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use eventcov_model::{
    Criteria, EventEntry, EventId, Flow, Kind, Model, ModelFile, Recording, WindowEntry,
    sequences_line,
};
use fastrand::Rng;

fn add<'a>(file: &'a mut ModelFile, component: &str, name: &str, kind: Kind) -> &'a mut EventEntry {
    file.events.push_mut(EventEntry::new(
        format!("{component}.{name}"),
        component,
        kind,
    ))
}

fn add_plain(
    file: &mut ModelFile,
    component: &str,
    prefix: &str,
    count: usize,
    within: Option<&str>,
) {
    for number in 0..count {
        add(
            file,
            component,
            &format!("{prefix}{number}"),
            Kind::SystemInteraction,
        )
        .within = within.map(str::to_owned);
    }
}

/// 2,000 events: a root of 1,000 with menus and windows, and 40 dialogs of 25.
pub(crate) fn application() -> ModelFile {
    let mut file = ModelFile::new("Main");
    add_plain(&mut file, "Main", "tool_", 300, None);
    for number in 0..40 {
        let (menu, dialog) = (format!("menu_{number}"), format!("Dialog{number}"));
        let menu_id = add(&mut file, "Main", &menu, Kind::MenuOpen).id.clone();
        add_plain(
            &mut file,
            "Main",
            &format!("{menu}.item_"),
            8,
            Some(&menu_id),
        );
        add(
            &mut file,
            "Main",
            &format!("open_{number}"),
            Kind::RestrictedFocus,
        )
        .opens = Some(dialog.clone());

        add_plain(&mut file, &dialog, "field_", 22, None);
        add(&mut file, &dialog, "ok", Kind::Termination).maybe = true;
        add(&mut file, &dialog, "cancel", Kind::Termination);
        add(&mut file, &dialog, "more", Kind::RestrictedFocus).opens =
            Some(format!("Dialog{}", (number + 1) % 40));
    }
    for number in 0..20 {
        let name = format!("window_{number}");
        add(&mut file, "Main", &name, Kind::UnrestrictedFocus).opens = Some(name.clone());
        add_plain(
            &mut file,
            "Main",
            &format!("{name}.button_"),
            14,
            Some(&name),
        );
        file.windows.push(WindowEntry {
            name,
            component: "Main".to_owned(),
            ..WindowEntry::default()
        });
    }
    file
}

/// 2,000 events that may all follow each other, so that there are 2000^n sequences.
pub(crate) fn flat() -> ModelFile {
    let mut file = ModelFile::new("Main");
    add_plain(&mut file, "Main", "button_", 2000, None);
    file
}

/// 2,000 events with as many different sets of followers as can be: half of them open menus.
pub(crate) fn menus() -> ModelFile {
    let mut file = ModelFile::new("Main");
    for number in 0..1000 {
        let menu = add(&mut file, "Main", &format!("menu_{number}"), Kind::MenuOpen)
            .id
            .clone();
        add_plain(
            &mut file,
            "Main",
            &format!("menu_{number}.item_"),
            1,
            Some(&menu),
        );
    }
    file
}

/// 200 dialogs, each of which opens the next five, and is opened by the root.
pub(crate) fn nested_dialogs() -> ModelFile {
    let mut file = ModelFile::new("Main");
    for number in 0..200 {
        let dialog = format!("Dialog{number}");
        add(
            &mut file,
            "Main",
            &format!("open_{number}"),
            Kind::RestrictedFocus,
        )
        .opens = Some(dialog.clone());
        add_plain(&mut file, &dialog, "field_", 2, None);
        add(&mut file, &dialog, "ok", Kind::Termination).maybe = true;
        add(&mut file, &dialog, "cancel", Kind::Termination);
        for next in 1..=5 {
            add(
                &mut file,
                &dialog,
                &format!("open_{next}"),
                Kind::RestrictedFocus,
            )
            .opens = Some(format!("Dialog{}", (number + next) % 200));
        }
    }
    file
}

/// Writes random walks of 100 events, in which nearly every long sequence is a new one.
pub(crate) fn write_walks(path: &Path, model: &ModelFile, events: usize) {
    let model = Model::new(model.clone()).unwrap();
    let flow = Flow::new(&model, &Criteria::default()).unwrap();
    let followers: Vec<Vec<_>> = model
        .events()
        .map(|event| flow.followers(event).collect())
        .collect();
    let start: Vec<EventId> = flow.shown(model.root()).collect();
    let mut random = Rng::with_seed(1);
    let mut file = BufWriter::new(File::create(path).unwrap());
    for number in 0..events / 100 {
        let (mut position, mut walk) = (flow.start(), Vec::new());
        while walk.len() < 100 {
            let choices = position
                .last()
                .map_or(&start, |last| &followers[last.index()]);
            let event = choices[random.usize(..choices.len())];
            walk.extend(flow.advance(&mut position, event).map(|_| event));
        }
        file.write_all(
            sequences_line(&model, &Recording::new(format!("walk_{number}"), walk)).as_bytes(),
        )
        .unwrap();
    }
    file.flush().unwrap();
}

/// Writes the files of a study of the size of Strecker's (2006). As in the paper, a test is a pair
/// after a short prefix, and three or four tests cover half of the statements.
pub(crate) fn write_study(folder: &Path) {
    const EVENTS: usize = 200;
    const STATEMENTS: usize = 8_000;
    const FAULTS: usize = 234;
    let random = &mut Rng::with_seed(1);
    let mut draw =
        |count: usize, bound: usize| Vec::from_iter((0..count).map(|_| random.usize(..bound)));
    let handlers: Vec<_> = (0..EVENTS).map(|_| draw(400, STATEMENTS)).collect();
    let header = |columns| String::from_iter((0..columns).map(|column| format!(",c{column}")));
    let ticks = |columns, ticked: Vec<usize>| {
        let mut cells = vec![","; columns];
        ticked.into_iter().for_each(|column| cells[column] = ",1");
        cells.concat()
    };
    let mut model = ModelFile::new("Main");
    add_plain(&mut model, "Main", "button_", EVENTS, None);
    let mut tests = String::new();
    let [mut faults, mut lines] = [FAULTS, STATEMENTS].map(|it| format!("test{}\n", header(it)));
    for number in 0..5_106 {
        let (name, events) = (format!("test_{number}"), draw(4, EVENTS));
        let ids = Vec::from_iter(events.iter().map(|&event| &model.events[event].id));
        tests += &format!("{}\n", serde_json::json!({"test": name, "events": ids}));
        faults += &format!("{name}{}\n", ticks(FAULTS, draw(1, FAULTS)));
        let statements = events.iter().flat_map(|&event| handlers[event].clone());
        lines += &format!("{name}{}\n", ticks(STATEMENTS, statements.collect()));
    }
    for (name, text) in [
        ("model.json", serde_json::to_string(&model).unwrap()),
        ("tests.jsonl", tests),
        ("faults.csv", faults),
        ("lines.csv", lines),
    ] {
        std::fs::write(folder.join(name), text).unwrap();
    }
}
