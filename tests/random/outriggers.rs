//! A second dimension, which the first looks up, and its loads.

use serde_json::{Value, json};

use super::Random;
use super::spec::Spec;
use super::values::timestamp_text;
use crate::common::table::Row;

pub const OTHER: &str = "dw.other";
pub const SOURCE: [&str; 4] = ["code", "label", "changed_at", "is_closed"];
/// Those that its first load has.
const CODES: [&str; 4] = ["x", "X", "y", ""];

pub fn draw(spec: &mut Spec, random: &mut Random) {
    if !random.percent(30) {
        return;
    }
    let mut other = json!({
        "dimension": OTHER,
        "source": {"table": "stg.other", "effective_at": "changed_at"},
        "business_key": {"code": "string(4)"},
        "surrogate_key": {"name": "sk", "strategy": random.pick(&["max_plus_one", "hash"])},
        "durable_key": "dk",
        "columns": {"label": {"type": "int", "scd": 2}},
        "history": {"grain": random.pick(&["date", "timestamp"])},
        "deletes": {"column": "is_closed"},
        "late": "skip",
        "unknown_member": random.pick(&[json!(true), json!({"key": 0, "values": {"code": "?"}})]),
    });
    if let Some(zone) = spec.yaml["history"]["time_zone"].as_str() {
        other["history"]["time_zone"] =
            json!(if spec.has_sequence() { zone } else { random.pick(&["UTC", "Europe/Paris"]) });
    }
    let missing = random.pick(&["unknown", "unknown", "infer", "fail"]);
    let mut lookup = json!({"dimension": OTHER, "match": {"code": "other_code"}, "missing": missing});
    if missing == "infer" {
        other["inferred"] = json!({"flag": "is_inferred", "max_age_days": 36500});
        if random.percent(50) {
            lookup["fill"] = json!({"label": "other_label"});
            spec.reads("other_label", None);
        }
    }
    for (option, value, wanted) in [
        ("outside_history", "nearest", missing == "fail" || random.percent(30)),
        ("returns", "durable_key", random.percent(25)),
        ("when_null", random.pick(&["keep", "unknown"]), random.percent(50)),
    ] {
        if wanted {
            lookup[option] = json!(value);
        }
    }
    draw_type(spec, &mut lookup, "other_key", random);
    spec.yaml["lookups"]["other_key"] = lookup;
    spec.reads("other_code", None);
    spec.features.other = Some(other);
    // A twin's rows would find other members in other loads.
    spec.features.parts_twins |= missing == "fail";
}

/// The `scd` of the lookup `name`, and what goes with it.
pub fn draw_type(spec: &Spec, lookup: &mut Value, name: &str, random: &mut Random) {
    lookup["scd"] = json!(random.pick(if spec.has_history() { &[0, 1, 2, 2, 2, 3] } else { &[0, 1, 1, 3] }));
    if lookup["scd"] == 2 && spec.yaml["source"].get("unchanged_when").is_none() && random.percent(20) {
        lookup["scd"] = json!(1.5);
    }
    if lookup["scd"] == 1 && spec.has_history() && random.percent(30) {
        lookup["overwrite"] = json!("current");
    }
    if lookup["scd"] == 3 || lookup["scd"] == 2 && random.percent(30) {
        lookup["previous"] = json!(format!("{name}_previous"));
    }
}

/// What a row of the first dimension matches on. Some codes the other never has.
pub fn code(spec: &Spec, random: &mut Random) -> Option<String> {
    let strange = random.pick(&[None, None, Some("x "), Some("?"), Some("z"), Some("zz")]);
    let rare = if spec.yaml["lookups"]["other_key"]["missing"] == "fail" { 8 } else { 30 };
    if random.percent(rare) { strange } else { Some(random.pick(&CODES)) }.map(String::from)
}

/// Its members' first rows, and then changes, on `moments`.
pub fn rows(spec: &Spec, moments: impl Iterator<Item = usize>, is_first: bool, random: &mut Random) -> Vec<Row> {
    let mut rows = Vec::new();
    for (moment, index) in moments.zip(0..) {
        let is_new = is_first && index < CODES.len();
        let code = if is_new { CODES[index] } else { random.pick(&CODES) };
        let (label, is_closed) = (random.between(1, 3).to_string(), (!is_new && random.percent(20)).to_string());
        rows.push([code.to_owned(), label, timestamp_text(spec.moment(moment)), is_closed].map(Some).into());
    }
    rows
}
