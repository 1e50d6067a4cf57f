//! Holds today's JSON against that of the first release.

use serde_json::Value;

/// Asserts that `now` still says all that a file of `tests/frozen/v1` does. Later releases may add
/// fields, choose other gaps and reword messages, but change nothing else.
pub fn assert_kept(now: &Value, frozen: &str) {
    let path = crate::repository().join("tests/frozen/v1").join(frozen);
    let then = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    compare(now, &then, "");
}

fn compare(now: &Value, then: &Value, path: &str) {
    match (now, then) {
        (Value::Object(_), Value::Object(fields)) => {
            for (key, then) in fields {
                match key.as_str() {
                    "message" | "summary" | "fix" | "notes" | "gaps" => {
                        assert!(!now[key].is_null(), "{path}.{key} is gone")
                    }
                    _ => compare(&now[key], then, &format!("{path}.{key}")),
                }
            }
        }
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => now
            .iter()
            .zip(then)
            .for_each(|(now, then)| compare(now, then, path)),
        _ => assert_eq!(now, then, "at {path}"),
    }
}
