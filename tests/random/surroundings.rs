//! What a load may find around it: staging types that are not the spec's, and clocks that change.

use std::collections::BTreeMap;

use jiff::civil::{Date, DateTime, date};
use jiff::tz::{AmbiguousOffset, Offset, TimeZone};
use jiff::{Timestamp, ToSpan};
use serde_json::json;

use super::Random;
use super::spec::Spec;
use super::values::timestamp_text;
use crate::common::table::Row;

/// Zones, each with a day on which its clocks skip or repeat the hour from 02:00.
const CHANGES: &[(&str, Date)] = &[
    ("Europe/Paris", date(2025, 10, 26)),
    ("Europe/Paris", date(2025, 10, 26)),
    ("Australia/Sydney", date(2026, 4, 5)),
    ("Europe/Paris", date(2026, 3, 29)),
];

/// Values for a `string` column that is staged in another type, whose text may depend on the session.
const NOT_TEXT: &[(&str, [&str; 2])] =
    &[("date", ["2026-03-04", "2026-04-03"]), ("double", ["0.3", "0.30000000000000004"])];

/// Decimals, each with a number that is half a unit nearer to zero.
const HALVES: &[(&str, &str)] = &[("0.01", "0.005"), ("-0.50", "-0.495"), ("10.00", "9.995"), ("100", "99.5")];

#[derive(Clone, Default)]
pub struct Surroundings {
    /// For each source column that is staged in another type: the spec's type, and that one.
    pub staged: BTreeMap<String, (String, &'static str)>,
    /// The day on which clocks change.
    change: Option<Date>,
}

impl Surroundings {
    pub fn draw(spec: &mut Spec, random: &mut Random) {
        if spec.has_effective_at() && random.percent(55) {
            let (zone, day) = random.pick(CHANGES);
            spec.yaml["source"]["effective_at"]["type"] = json!("timestamptz");
            spec.yaml["history"]["time_zone"] = json!(zone);
            spec.first_day = day - (random.between(6, 8) as i64).days();
            spec.surroundings.change = Some(day);
        } else if spec.effective_at_type() == "timestamp" && random.percent(50) {
            spec.yaml["history"]["time_zone"] = json!("Europe/Paris");
            spec.first_day = date(2026, 3, 22);
        }
        if let Some(fact) = spec.fact.as_mut().filter(|_| spec.surroundings.change.is_some()) {
            fact["columns"]["sold_at"] = json!("timestamptz");
        }

        for (name, stated) in typed_columns(spec) {
            let index = spec.attributes().position(|(own, column)| column["from"].as_str().unwrap_or(own) == name);
            let staged = match (index, wider(&stated)) {
                (Some(index), _) if stated == "string" && random.percent(70) => {
                    let (staged, texts) = random.pick(NOT_TEXT);
                    spec.values[index].retain(Option::is_none);
                    spec.values[index].extend(texts.map(Some));
                    staged
                }
                (_, choices) if !choices.is_empty() && random.percent(70) => random.pick(choices),
                _ => continue,
            };
            spec.surroundings.staged.insert(name, (stated, staged));
        }
    }

    /// An `effective_at` in the hour that is repeated, if clocks go back. Some are an hour apart, at one wall-clock time.
    pub fn repeated_hour(&self, spec: &Spec, random: &mut Random) -> Option<String> {
        let (day, zone) = (self.change?, spec.zone());
        let at = day.at(2, random.pick(&[0, 10, 30, 30, 50]), 0, 0);
        let AmbiguousOffset::Fold { before, after } = zone.to_ambiguous_timestamp(at).offset() else { return None };
        Some(with_offset(random.pick(&[before, after]).to_timestamp(at).unwrap(), Offset::UTC))
    }

    /// Spells a row's values otherwise, as its staging types allow, so that each means the same.
    pub fn respell(&self, spec: &Spec, columns: &[String], row: &mut Row, random: &mut Random) {
        for (name, text) in columns.iter().zip(row).filter_map(|(name, cell)| Some((name, cell.as_mut()?))) {
            if name == "sold_at" && self.change.is_some() {
                let instant = spec.zone().to_timestamp(text.parse::<DateTime>().unwrap()).unwrap();
                *text = with_offset(instant, spec.zone().to_offset(instant));
            } else if let Some((stated, staged)) = self.staged.get(name) {
                *text = respelled(text, name, stated, staged, random);
            }
        }
    }

    /// Puts into one cell a value that its staging type holds and the spec's does not.
    pub fn spoil(&self, columns: &[String], row: &mut Row, random: &mut Random) -> Option<()> {
        let misfit = |name: &String| match self.staged.get(name)? {
            (stated, _) if stated == "code" => None,
            (_, "string") if name == "is_gone" => Some("delete"),
            _ if name == "is_gone" => Some("2"),
            (stated, "numeric" | "double") if stated.ends_with("int") => Some("1.6"),
            (stated, "numeric") if stated.starts_with("decimal") && name.starts_with('k') => Some("0.251"),
            _ => None,
        };
        let choices: Vec<_> = columns.iter().enumerate().filter_map(|(at, name)| Some((at, misfit(name)?))).collect();
        let (at, text) = (!choices.is_empty()).then(|| random.pick(&choices))?;
        row[at] = Some(text.into());
        Some(())
    }
}

/// The source's columns that the spec gives a type.
fn typed_columns(spec: &Spec) -> Vec<(String, String)> {
    let source = &spec.yaml["source"];
    let attributes = spec.attributes().map(|(name, column)| (column["from"].as_str().or(Some(name)), &column["type"]));
    let others = ["effective_at", "order_by"].map(|key| (source[key]["name"].as_str(), &source[key]["type"]));
    let stated = attributes.chain(others).filter_map(|(name, stated)| name.zip(stated.as_str()));
    let stated = stated.chain(spec.yaml["deletes"]["column"].as_str().zip(Some("boolean")));
    let keys = spec.key_columns().into_iter().zip(spec.key_types.iter().map(|stated| stated.to_string()));
    keys.chain(stated.map(|(name, stated)| (name.into(), stated.into()))).collect()
}

/// The types that hold every drawn value of `stated`.
fn wider(stated: &str) -> &'static [&'static str] {
    match stated {
        "smallint" | "int" => &["bigint", "numeric", "numeric", "double", "string"],
        "bigint" | "decimal(5,0)" => &["numeric", "string"],
        "decimal(12,2)" => &["numeric", "numeric", "double", "string"],
        "boolean" => &["int", "string"],
        "date" => &["timestamp", "string"],
        "decimal(38,10)" | "double" | "timestamp" | "timestamptz" | "uuid" => &["string"],
        _ => &[],
    }
}

fn respelled(text: &str, name: &str, stated: &str, staged: &str, random: &mut Random) -> String {
    let with_digit = |digit| format!("{text}{}{digit}", if text.contains('.') { "" } else { "." });
    match (stated, staged) {
        ("boolean", "int") => u8::from(text == "true").to_string(),
        ("boolean", _) if text == "true" => random.pick(&["true", "T", "Yes", "y", "1"]).into(),
        ("boolean", _) => random.pick(&["FALSE", "f", "no", "N", "0"]).into(),
        ("timestamptz", _) => {
            let offset = Offset::from_seconds(random.pick(&[0, 5 * 3600, -12_600])).unwrap();
            with_offset(text.parse().unwrap(), offset)
        }
        (_, "numeric" | "string") if stated.starts_with("decimal") && name.starts_with('a') => {
            let half = HALVES.iter().find(|(whole, _)| *whole == text && random.percent(50));
            half.map_or(with_digit(random.pick(&[0, 4])), |(_, half)| half.to_string())
        }
        (_, "numeric") if random.percent(50) => with_digit(0),
        _ => text.into(),
    }
}

/// As `2026-03-01 08:00:00-03:30`.
fn with_offset(instant: Timestamp, offset: Offset) -> String {
    format!("{}{offset}", timestamp_text(offset.to_datetime(instant)))
}

impl Spec {
    pub fn zone(&self) -> TimeZone {
        TimeZone::get(self.yaml["history"]["time_zone"].as_str().unwrap_or("UTC")).unwrap()
    }
}
