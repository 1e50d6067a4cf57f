use proptest::prelude::*;

use super::*;

/// Has every kind of line.
const SAMPLE: &str = r#"# What the tests cover, and must go on covering. Update it with `cargo eventcov --save-baseline`.
eventcov-baseline 2
run features a b
run length 3

application graph
model edge a a
model event a Main system-interaction
model root Main
model start a

application "my notes"
covered event Main.open
covered invocation Main.open
covered pair Main.open "Open.a b"
covered termination Main.open "Open.a b"
excluded event Main.help.* "opens a browser"
excluded pair Main.open Main.open why
handler Main.open Notes::open
model component Error unprompted
model event "Open.a b" Open termination maybe
model event Main.open Main restricted-focus within within opens Open closes-dialog global
model event Main.x Main system-interaction within Find closes-window
model root Main
model window Find Main within Tabs open-at-start
skipped Main.tick "a timer"
unannotated notes::ui save
unannotated notes::ui save

application notes
code Main.add 0a1b2c3d 4e5f6a7b
control notes::ui button
forwards notes::ui redo 0a1b2c3d
input notes::ui scroll 0a1b2c3d
merged notes::ui tool 3 0a1b2c3d
model root Main
requires "events of Main" 66.6
requires mismatches
skipped Main.tick why 0a1b2c3d
unbuilt notes::ui register 0a1b2c3d
unlisted Main lf 0a1b2c3d

end
"#;

fn parse(text: &str) -> Result<Baseline> {
    read::parse(text, Path::new("b"))
}

#[test]
fn what_is_read_is_written_again_byte_for_byte() {
    assert_eq!(parse(SAMPLE).unwrap().to_text(), SAMPLE);
}

#[test]
fn the_order_and_repeats_that_a_merge_leaves_do_not_matter() {
    let moved = "covered event Main.open\nmodel root Main\n";
    let next = "\napplication notes";
    let merged = SAMPLE.replace(next, &format!("{moved}\n{next}"));
    assert_eq!(parse(&merged).unwrap().to_text(), SAMPLE);
}

#[test]
fn each_fault_is_refused_with_its_line() {
    let long = format!("skipped {}", "x".repeat(70_000));
    for (old, new, line, cause) in [
        ("baseline 2", "baseline 3", 2, "has version 3, and"),
        ("baseline 2", "baseline 0", 2, "has version 0, and"),
        ("eventcov-baseline 2", "{", 2, "not a baseline"),
        (
            "run length 3",
            "run features c",
            4,
            "`features` is given twice",
        ),
        (
            "application graph",
            "",
            7,
            "expected a `run` or an `application`",
        ),
        (
            "application graph",
            "application \"my notes\"",
            12,
            "given twice",
        ),
        ("model root Main", "", 6, "no `model root`"),
        (
            "model start a",
            "model root Other",
            10,
            "says otherwise of `root`",
        ),
        ("covered event Main.open", "=======", 13, "merge conflict"),
        (
            "covered event Main.open",
            "covered event Main.gone",
            13,
            "unknown event `Main.gone`",
        ),
        (
            "covered event Main.open",
            "covered pair Main.open",
            13,
            "cannot be read",
        ),
        (
            "termination maybe",
            "termination perhaps",
            21,
            "cannot be read",
        ),
        ("termination maybe", "closing", 21, "cannot be read"),
        ("\"a timer\"", "\"a timer", 26, "stray quote"),
        ("skipped Main.tick", &long, 26, "limit of 64 KiB"),
        ("tool 3", "tool three", 35, "cannot be read"),
        ("66.6", "666", 37, "cannot be read"),
        ("\nend\n", "\nend\nend", 44, "after `end`"),
    ] {
        let error = parse(&SAMPLE.replacen(old, new, 1)).unwrap_err();
        assert_eq!(error.place, Some(format!("b:{line}")), "{error}");
        assert!(error.cause.contains(cause), "{error}");
    }
}

#[test]
fn what_is_beyond_the_limits_is_refused() {
    let error = parse(&"\n".repeat(2_000_001)).unwrap_err();
    assert!(error.cause.contains("limit of 2 million lines"), "{error}");
    let components = (0..30_000).map(|index| format!("model component {index}\n"));
    let text = SAMPLE.replace("\nend", &String::from_iter(components));
    let error = parse(&text).unwrap_err();
    assert!(error.cause.contains("limits of a model"), "{error}");
}

#[test]
fn a_baseline_cut_at_any_byte_is_refused() {
    for end in 0..SAMPLE.trim_end().len() {
        assert!(parse(&SAMPLE[..end]).is_err(), "{}", &SAMPLE[..end]);
    }
}

proptest! {
    #[test]
    fn any_edit_is_read_for_good_or_refused_with_a_place(text in crate::gate::fuzz::edits_of(SAMPLE)) {
        match parse(&text) {
            Ok(baseline) => {
                let written = baseline.to_text();
                prop_assert_eq!(parse(&written).unwrap().to_text(), written);
            }
            Err(error) => prop_assert!(error.place.is_some()),
        }
    }
}
