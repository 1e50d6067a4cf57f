//! Checks a value against the keywords of JSON Schema that our schemas use, and panics on others.
//! The complete validators would add dozens of crates to the build.

use serde_json::Value;

/// The places in `value` that break `schema`.
pub(crate) fn faults(schema: &Value, value: &Value) -> Vec<String> {
    check(schema, schema, value, "")
}

fn check(root: &Value, schema: &Value, value: &Value, path: &str) -> Vec<String> {
    let Some(keywords) = schema.as_object() else {
        return Vec::from_iter((schema == false).then(|| format!("{path}: not allowed")));
    };
    let mut faults = Vec::new();
    for (keyword, rule) in keywords {
        let rules = rule
            .as_array()
            .map_or(std::slice::from_ref(rule), Vec::as_slice);
        let is_met = |rule: &&Value| check(root, rule, value, path).is_empty();
        let mut descend = |rule: &Value, part: &Value, step: &str| {
            faults.extend(check(root, rule, part, &format!("{path}{step}")));
            true
        };
        let mut fields = value.as_object().into_iter().flatten();
        let (number, length) = (value.as_f64(), value.as_array().map(|it| it.len() as u64));
        let holds = match keyword.as_str() {
            "$schema" | "title" | "description" | "default" | "format" | "definitions" => true,
            "$ref" => descend(
                root.pointer(&rule.as_str().unwrap()[1..]).unwrap(),
                value,
                "",
            ),
            "allOf" => rules.iter().all(|rule| descend(rule, value, "")),
            "anyOf" => rules.iter().filter(is_met).count() >= 1,
            "oneOf" => rules.iter().filter(is_met).count() == 1,
            "type" => rules.iter().any(|name| has_type(value, name)),
            "enum" | "const" => rules.contains(value),
            "minimum" => number.is_none() || number >= rule.as_f64(),
            "maximum" => number.is_none() || number <= rule.as_f64(),
            "minItems" => length.is_none() || length >= rule.as_u64(),
            "maxItems" => length.is_none() || length <= rule.as_u64(),
            "pattern" if rule == "^[0-9]+$" => (value.as_str())
                .is_none_or(|text| !text.is_empty() && text.bytes().all(|it| it.is_ascii_digit())),
            "required" => value.as_object().is_none_or(|fields| {
                (rules.iter()).all(|name| fields.contains_key(name.as_str().unwrap()))
            }),
            "properties" => fields.all(|(name, field)| {
                (rule.get(name)).is_none_or(|rule| descend(rule, field, &format!("/{name}")))
            }),
            "additionalProperties" => fields
                .filter(|(name, _)| schema["properties"].get(name).is_none())
                .all(|(name, field)| descend(rule, field, &format!("/{name}"))),
            "items" => (value.as_array().into_iter().flatten())
                .zip(rules.iter().cycle().enumerate())
                .all(|(item, (index, rule))| descend(rule, item, &format!("/{index}"))),
            _ => panic!("the keyword {keyword}: {rule} is not supported"),
        };
        faults.extend((!holds).then(|| format!("{path}: {keyword}")));
    }
    faults
}

fn has_type(value: &Value, name: &Value) -> bool {
    match value {
        Value::Null => name == "null",
        Value::Bool(_) => name == "boolean",
        Value::Number(number) => name == "number" || (name == "integer" && !number.is_f64()),
        Value::String(_) => name == "string",
        Value::Array(_) => name == "array",
        Value::Object(_) => name == "object",
    }
}
