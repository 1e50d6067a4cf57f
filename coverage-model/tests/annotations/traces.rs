use eventcov_model::annotations::{parse_registry, parse_trace};
use proptest::prelude::*;
use serde_json::json;

use crate::source::Source;

const TRACE: &str = r#"{"trace":1}
{"test":{"id":0,"name":"saves","origin":"generated"}}
{"recording":{"id":1,"thread":"main","test":0}}
{"step":{"recording":1,"event":{"site":1}}}
{"recording":{"id":2}}
{"step":{"recording":2,"event":{"site":2}}}
{"step":{"recording":1,"event":{"site":1}}}
{"step":{"recording":1,"event":{"site":2},"replaces":true}}
{"screen":{"id":0,"sites":[2,1]}}
{"after":{"recording":1,"passes":3,"screens":[0]}}
{"step":{"recording":1,"event":{"site":99}}}
{"step":{"recording":1,"event":{"site":1}}}
{"end":1}
{"verdict":{"test":0,"passed":true}}
"#;

#[test]
fn recordings_stay_apart_and_split_at_a_stranger() {
    let mut source = Source::default();
    source.event(json!({}), json!({"name": "row"}));
    source.event(json!({}), json!({"name": "open"}));
    let assembly = source.assemble_cleanly();

    let trace = parse_trace(TRACE.as_bytes()).unwrap();
    let [test, thread] = &trace.recordings[..] else {
        panic!("two recordings")
    };
    assert_eq!(
        assembly.interpret(test),
        [vec!["Main.row", "Main.open"], vec!["Main.row"]]
    );
    assert_eq!(assembly.interpret(thread), [["Main.open"]]);
    assert!(test.finished && test.test.as_ref().unwrap().passed);
    assert!(!thread.finished && thread.test.is_none());
}

#[test]
fn a_test_whose_verdict_is_cut_off_has_not_passed() {
    let trace = parse_trace(&TRACE.as_bytes()[..TRACE.len() - 5]).unwrap();
    assert_eq!(trace.cut_short_at, Some(14));
    assert!(!trace.recordings[0].test.as_ref().unwrap().passed);
}

#[test]
fn damage_is_refused_with_its_line() {
    let refusal = |text: &str| {
        let error = parse_trace(text.as_bytes()).unwrap_err();
        format!("{}: {error}", error.line)
    };
    assert!(refusal("").starts_with("1: the trace is empty"));
    assert!(refusal("{\"trace\":3}\n").starts_with("1: this trace has version 3, and"));
    assert!(
        refusal(&TRACE.replace("{\"end\":1}", "{\"end\":")).starts_with("13: the trace is damaged")
    );
    assert!(refusal(&TRACE.replace("\"screens\":[0]", "\"screens\":[4]")).starts_with("10: "));
}

#[test]
fn a_registry_must_be_whole() {
    assert_eq!(
        parse_registry("{\"registry\":1}\n{\"count\":0}\n"),
        Ok(Vec::new())
    );
    assert!(parse_registry("{\"registry\":1}\n").is_err());
    assert!(parse_registry("{\"registry\":1}\n{\"count\":2}\n").is_err());
}

proptest! {
    #[test]
    fn no_edit_of_a_trace_panics(edits in prop::collection::vec((0..TRACE.len(), 0..40_usize, any::<Option<u8>>()), 1..4)) {
        let mut bytes = TRACE.as_bytes().to_vec();
        for (at, removed, inserted) in edits {
            let start = at.min(bytes.len());
            bytes.splice(start..(start + removed).min(bytes.len()), inserted);
        }
        if let Err(error) = parse_trace(&bytes) {
            prop_assert!(error.line <= bytes.split(|&byte| byte == b'\n').count());
        }
    }
}
