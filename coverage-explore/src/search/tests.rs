//! The search, on applications of a few buttons.

use eventcov_model::exploration::{ApplicationInput, ExplorerModel, Failure, FailureKind};
use eventcov_model::{EventEntry, Kind, ModelFile};

use super::failures::Failures;
use super::walk::{Manner, walk};
use super::{Budget, Halt, Session, planned, scripted};
use crate::application::Application;
use crate::driver::fake::Button::{self, Disabled, Hidden, Panics, Slow, Works};
use crate::driver::fake::{Fake, Rules};
use crate::driver::{Fault, Purpose};
use crate::input::{Action, Control, Input};

/// `ask` opens a dialog that `ok` closes, `wipe` is never to be performed, and `handler` has no
/// annotated widget.
fn fake(events: &str, rules: Rules) -> Fake {
    let entry = |id| match id {
        "ask" => EventEntry {
            opens: Some("Question".to_owned()),
            ..EventEntry::new(id, "Main", Kind::RestrictedFocus)
        },
        "ok" => EventEntry::new(id, "Question", Kind::Termination),
        _ => EventEntry::new(id, "Main", Kind::SystemInteraction),
    };
    let mut file = ModelFile::new("Main");
    file.events.extend(events.split(' ').map(entry));
    let ids = || events.split(' ').map(str::to_owned);
    let mut input = ApplicationInput {
        related: Vec::new(),
        wanted: None,
        name: "fake".to_owned(),
        package: "fake".to_owned(),
        annotated_packages: Default::default(),
        model: ExplorerModel {
            file,
            table: Default::default(),
            widgets: ids().filter(|id| id != "handler").collect(),
        },
        criteria: Default::default(),
        settings: Default::default(),
        failures: Default::default(),
        scratch: Default::default(),
        output: Default::default(),
    };
    input.settings.never.extend(ids().filter(|id| id == "wipe"));
    Fake::new(Application::new(input, None).unwrap(), rules)
}

fn session(fake: &Fake, length: usize, steps: u64, seed: u64) -> Session<'_> {
    let budget = Budget {
        steps: Some(steps),
        deadline: None,
    };
    let (driver, purpose) = (Box::new(fake.clone()), Purpose::Planned("test".to_owned()));
    Session::new(&fake.app, driver, purpose, length, budget, seed)
}

fn enabled_if(is_enabled: bool) -> Button {
    if is_enabled { Works } else { Disabled }
}

/// Plans every sequence of a length, and checks that each is either recorded or blocked. Gives the
/// blocked ones with their reasons, and the failures.
#[track_caller]
fn plan(fake: &Fake, length: usize) -> (Vec<String>, Vec<Failure>) {
    let app = &fake.app;
    let sequences = Vec::from_iter(app.counted.sequences(length));
    let mut session = session(fake, length, 20_000, 0);
    let (blocked, ended) = planned::perform(&mut session, sequences.clone());
    ended.unwrap();
    session.end().unwrap();
    let recorded = format!(" {} ", fake.recordings.borrow().join(" | "));
    for ids in sequences.iter().map(|it| app.model().ids(it)) {
        let is_blocked = blocked.iter().any(|it| it.events == ids);
        assert_ne!(
            recorded.contains(&format!(" {} ", ids.join(" "))),
            is_blocked,
            "{ids:?}"
        );
    }
    let blocked = (blocked.iter()).map(|it| format!("{}: {}", it.events.join(" "), it.reason));
    let failures = session.failures.groups.into_iter().map(|it| it.failure);
    (blocked.collect(), failures.collect())
}

#[test]
fn sequences_are_chained_through_dialogs_and_handlers() {
    let fake = fake("bold ask ok handler", |before, id| {
        match (before.last() == Some(&"ask")) == (id == "ok") {
            true => Works,
            false => Hidden,
        }
    });
    assert_eq!(plan(&fake, 3), Default::default());
    assert_eq!(fake.recordings.borrow().len(), 1);
}

#[test]
fn a_pair_interacts_if_the_second_does_something_else_without_the_first() {
    let fake = fake("arm fire other hit wipe", |before, id| {
        let is_armed = before.contains(&"arm");
        enabled_if(id != "hit" || is_armed && before.contains(&"fire"))
    });
    let pairs = ["arm fire", "other fire", "hit fire", "arm wipe"];
    let event = |id| fake.app.model().find_event(id).unwrap();
    let pairs = pairs.map(|it| Vec::from_iter(it.split(' ').map(event)));
    let mut session = session(&fake, 2, 1000, 0);
    let (compared, ended) = planned::interactions::compare(&mut session, "test", &pairs);
    ended.unwrap();
    let verdicts = Vec::from_iter(compared.iter().map(|it| (it.pair.join(" "), it.interacts)));
    let expected = [("arm fire", true), ("other fire", false)];
    assert_eq!(verdicts, expected.map(|(pair, it)| (pair.to_owned(), it)));
    assert!(fake.recordings.borrow().contains(&"arm fire".to_owned()));
}

#[test]
fn a_button_that_ignores_fast_input_is_given_the_slow_kind() {
    assert_eq!(plan(&fake("a b", |_, _| Slow), 2), Default::default());
}

#[test]
fn a_retry_repeats_the_recipe_and_what_no_prefix_enables_is_blocked() {
    let fake = fake("type undo redo new", |before, id| {
        let (mut done, mut undone) = (0, 0);
        for &event in before {
            (done, undone) = match event {
                "type" => (done + 1, 0),
                "undo" => (done - 1, undone + 1),
                "redo" => (done + 1, undone - 1),
                _ => (0, 0),
            };
        }
        enabled_if((id != "undo" || done > 0) && (id != "redo" || undone > 0))
    });
    let impossible = [
        "type redo: redo was disabled",
        "new undo: undo was disabled",
        "new redo: redo was disabled",
    ];
    assert_eq!(plan(&fake, 2).0, impossible);
}

#[test]
fn a_retry_starts_afresh_for_what_is_possible_only_once() {
    let fake = fake("once a b", |before, id| {
        enabled_if(id != "once" || !before.contains(&"once"))
    });
    assert_eq!(plan(&fake, 2).0, ["once once: once was disabled"]);
}

#[test]
fn a_survey_finds_what_enables_an_event_that_was_never_possible() {
    let fake = fake("fire a b arm", |before, id| {
        enabled_if(id != "fire" || before.contains(&"arm"))
    });
    let mut session = session(&fake, 1, 1000, 0);
    let fire = Vec::from_iter(fake.app.model().find_event("fire"));
    assert_eq!(planned::perform(&mut session, vec![fire]).0, []);
    assert_eq!(fake.app.spell(session.run.events.last()), "fire");
}

#[test]
fn a_failure_and_a_forbidden_event_cost_only_their_own_pairs() {
    let fake = fake("arm fire wipe", |before, id| match id {
        "fire" if before.last() == Some(&"arm") => Panics,
        _ => Works,
    });
    let (mut blocked, failures) = plan(&fake, 2);
    blocked.retain(|it| !it.ends_with("wipe is never to be performed"));
    assert_eq!(
        blocked,
        ["arm fire: fire fails after the steps that lead to it"]
    );
    let [failure] = &failures[..] else {
        panic!("{failures:?}");
    };
    assert_eq!(failure.events, ["arm", "fire"]);
    assert!(failure.reproducible);
}

#[test]
fn the_seed_decides_a_walk_and_the_budget_ends_it() {
    let walk = |seed| {
        let fake = fake("a b c d", |_, id| enabled_if(id != "d"));
        let mut session = session(&fake, 3, 150, seed);
        assert!(matches!(
            walk(&mut session, 3, Manner::Guided),
            Err(Halt::OutOfBudget)
        ));
        assert_eq!(session.steps, 150);
        fake.recordings.take().join(" ")
    };
    assert_eq!(walk(1), walk(1));
    assert_ne!(walk(1), walk(2));
    assert!(walk(1).contains('a') && !walk(1).contains('d'));
}

/// Each of five doors shows only after the one before, and `home` shuts them all.
fn maze() -> Fake {
    fake("trap home 1 2 3 4 5", |before, id| {
        let opened = before.iter().rev().take_while(|&&it| it != "home").count();
        match id.parse::<usize>() {
            Ok(5) if opened == 4 => Panics,
            Ok(door) if door == opened + 1 => Works,
            Ok(_) => Hidden,
            Err(_) if id == "trap" => Panics,
            Err(_) => Works,
        }
    })
}

#[test]
fn a_walk_avoids_a_known_failure_and_goes_deeper_than_chance() {
    let outcome = |manner, seed| {
        let fake = maze();
        let mut session = session(&fake, 3, 300, seed);
        walk(&mut session, 3, manner).unwrap_err();
        let failures = || session.failures.groups.iter().map(|it| &it.failure);
        let traps = failures()
            .find(|it| it.message == "trap panicked")
            .map_or(0, |it| it.occurrences);
        (failures().any(|it| it.message == "5 panicked"), traps)
    };
    let found = |manner| (0..10).filter(|&seed| outcome(manner, seed).0).count();
    assert!(found(Manner::Guided) >= 9 && found(Manner::Uniform) <= 5);
    // Once to find it, and then after pauses of 40, 80 and 160 steps.
    assert!((0..10).all(|seed| outcome(Manner::Guided, seed).1 <= 4));
}

#[test]
fn a_walk_gets_past_a_button_that_fails_only_at_first() {
    let is_found = |seed| {
        let fake = fake("next pick finish", |before, id| match id {
            "next" if !before.contains(&"pick") => Panics,
            "pick" => enabled_if(!before.contains(&"pick")),
            "finish" if before.contains(&"next") => Panics,
            "finish" => Hidden,
            _ => Works,
        });
        let mut session = session(&fake, 3, 1000, seed);
        walk(&mut session, 3, Manner::Guided).unwrap_err();
        (session.failures.groups.iter()).any(|it| it.failure.message == "finish panicked")
    };
    assert_eq!((0..10).filter(|&seed| is_found(seed)).count(), 10);
}

#[test]
fn a_given_sequence_is_recorded_without_the_search_for_its_controls() {
    let fake = fake("handler a b", |before, id| {
        enabled_if(id != "b" || !before.is_empty())
    });
    let perform = |ids: [&str; 2]| {
        let mut session = session(&fake, 1, 1000, 0);
        session.purpose = Purpose::Unrecorded;
        let events = ids.map(|id| fake.app.model().find_event(id).unwrap());
        let refusal = scripted::perform(&mut session, "test", &events).unwrap();
        session.end().unwrap();
        refusal
    };
    assert_eq!(perform(["handler", "b"]), None);
    assert_eq!(
        perform(["b", "a"]).unwrap(),
        "step 1 cannot be performed: b was disabled"
    );
    assert_eq!(fake.recordings.take(), ["handler b"]);
}

fn click(id: &str) -> Action {
    let (id, nth) = (id.to_owned(), 0);
    Action::on(&Control::Event { id, nth }, Input::Click)
}

/// Shrinks fast clicks that end in a panic of `open`. Any button may stand in for others.
fn shrunk(fake: &Fake, clicks: &str) -> (String, bool) {
    let app = &fake.app;
    let actions = Vec::from_iter(clicks.split(' ').map(|id| click(id).with_fast_input(true)));
    let substitutes = Vec::from_iter(app.events().map(|it| click(app.id(it))));
    let fault = Fault::new(FailureKind::Panic, "open panicked");
    let mut failures = Failures::new(app);
    (failures.investigate(fake, &fault, &actions, &substitutes, 0)).unwrap();
    let group = failures.groups.remove(0);
    let is_fast = group.actions.iter().any(|action| action.is_fast);
    assert_eq!(is_fast, !group.failure.reproducible);
    (group.failure.events.join(" "), group.failure.reproducible)
}

#[test]
fn shrinking_drops_runs_and_steps_that_only_cancel_out_together() {
    let fake = fake("turn pin idle open", |before, id| {
        let count = |id| before.iter().filter(|&&it| it == id).count() % 3;
        match (id, count("turn"), count("pin")) {
            ("open", 0, 2) => Panics,
            _ => Works,
        }
    });
    let clicks = format!("turn pin {}turn pin turn open", "idle ".repeat(40));
    assert_eq!(shrunk(&fake, &clicks), ("pin pin open".into(), true));
    assert_eq!(
        shrunk(&fake, "idle pin open"),
        ("idle pin open".into(), false)
    );
}

#[test]
fn shrinking_puts_a_shortcut_in_place_of_a_menu_and_its_choice() {
    let fake = fake("menu choice shortcut open", |before, id| {
        match (before.last(), id) {
            (Some(&"choice" | &"shortcut"), "open") => Panics,
            (last, "choice") if last != Some(&"menu") => Hidden,
            _ => Works,
        }
    });
    assert_eq!(shrunk(&fake, "menu choice open").0, "shortcut open");
}

#[test]
fn one_replay_shows_that_another_button_fails_in_the_same_way() {
    // Messages that differ in a number are one failure.
    let fake = fake("arm fire1 fire2 other", |before, id| {
        let is_armed = id != "arm" && before.contains(&"arm");
        if is_armed { Panics } else { Works }
    });
    let fault = Fault::new(FailureKind::Panic, "fire1 panicked");
    let mut failures = Failures::new(&fake.app);
    for (last, is_foreseen) in [("fire1", false), ("fire2", true), ("other", true)] {
        (failures.investigate(&fake, &fault, &["arm", last].map(click), &[], 0)).unwrap();
        assert_eq!(
            failures.foresee(&[click("arm")], &click("fire2")),
            is_foreseen
        );
    }
    assert!(!failures.foresee(&[], &click("fire2")));
    // Its own failure has yet to be reported.
    assert!(!failures.foresee(&[click("arm")], &click("other")));
}
