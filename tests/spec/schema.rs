//! `dimgen schema` against real specs.

use serde_json::Value;

use crate::common::case;
use crate::support::{DIMENSION, Folder, changed, repository};

/// Validates with the keywords that the schema uses, and fails on any other.
fn accepts(root: &Value, schema: &Value, value: &Value) -> bool {
    let passes = |schema: &Value, value: &Value| accepts(root, schema, value);
    let list = |rule: &Value| rule.as_array().cloned().unwrap_or_else(|| vec![rule.clone()]);
    let entries = || value.as_object().into_iter().flatten();
    let size =
        value.as_array().map(Vec::len).or(value.as_object().map(|map| map.len())).or(value.as_str().map(str::len));
    let Some(rules) = schema.as_object() else { return *schema == true };
    rules.iter().all(|(keyword, rule)| match keyword.as_str() {
        "$ref" => passes(root.pointer(&rule.as_str().unwrap()[1..]).unwrap(), value),
        "type" => list(rule).iter().any(|name| has_type(name.as_str().unwrap(), value)),
        "enum" => list(rule).contains(value),
        "anyOf" => list(rule).iter().any(|option| passes(option, value)),
        "if" => passes(&schema[if passes(rule, value) { "then" } else { "else" }], value),
        "required" => !value.is_object() || list(rule).iter().all(|key| value.get(key.as_str().unwrap()).is_some()),
        "properties" => entries().all(|(key, child)| rule.get(key).is_none_or(|rule| passes(rule, child))),
        "additionalProperties" => {
            entries().filter(|(key, _)| schema["properties"].get(key).is_none()).all(|(key, child)| {
                passes(rule, child) || (schema.get("patternProperties").is_some() && key.starts_with("x-"))
            })
        }
        "items" => value.as_array().into_iter().flatten().all(|item| passes(rule, item)),
        "minItems" => size.is_none_or(|size| Some(size as u64) >= rule.as_u64()),
        "maxItems" => size.is_none_or(|size| Some(size as u64) <= rule.as_u64()),
        "minLength" | "minProperties" => size != Some(0),
        "minimum" => value.as_f64().is_none_or(|number| Some(number) >= rule.as_f64()),
        "maximum" => value.as_f64().is_none_or(|number| Some(number) <= rule.as_f64()),
        "then" | "else" | "patternProperties" | "definitions" => true,
        "$schema" | "title" | "description" | "default" | "examples" => true,
        other => panic!("this test does not know the keyword {other}"),
    })
}

fn has_type(name: &str, value: &Value) -> bool {
    match value {
        Value::Null => name == "null",
        Value::Bool(_) => name == "boolean",
        Value::Number(number) => name == "number" || (name == "integer" && number.is_i64()),
        Value::String(_) => name == "string",
        Value::Array(_) => name == "array",
        Value::Object(_) => name == "object",
    }
}

fn validator() -> impl Fn(&str) -> bool {
    let schema: Value = serde_json::from_str(&Folder::with(&[]).run("schema", 0).stdout).unwrap();
    move |text| accepts(&schema, &schema, &serde_saphyr::from_str(text).unwrap())
}

#[test]
fn accepts_every_spec_in_the_repository() {
    let mut texts: Vec<_> = case::all().iter().flat_map(|case| case.sources()).map(|(_, text)| text).collect();
    for folder in ["examples/retail", "src/cli/starter", "tests/spec/every_key"] {
        let paths = std::fs::read_dir(repository().join(folder)).unwrap().map(|entry| entry.unwrap().path());
        let specs = paths.filter(|path| path.extension().is_some_and(|extension| extension == "yml"));
        texts.extend(specs.map(|path| std::fs::read_to_string(path).unwrap()));
    }
    let is_valid = validator();
    for text in texts {
        assert!(is_valid(&text), "{text}");
    }
}

#[test]
fn refuses_slips() {
    let is_valid = validator();
    for slip in
        ["histroy: {}", "history: {grain: day}", "columns: {a: {type: int}}", "columns: {a: {type: int, scd: 4}}"]
    {
        assert!(!is_valid(&changed(DIMENSION, slip)), "{slip}");
    }
    assert!(!is_valid("fact: f\nsource: {table: s}"));
    assert!(!is_valid("dialects: [oracle]"));
}
