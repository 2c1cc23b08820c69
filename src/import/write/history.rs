//! A dimension's `history` and flags.

use jiff::civil::{Date, DateTime, Time};

use super::moment_guess;
use crate::import::draft::{Column, Draft, Part};
use crate::import::yaml::{Yaml, scalar};
use crate::model::DataType;
use crate::spec::parse_open_end;

pub(super) fn history(yaml: &mut Yaml, draft: &Draft) {
    let has = |parts: &[Part]| parts.iter().any(|part| draft.the(*part).is_some());
    let mut lines = Yaml::default();
    // With none of these the table is yet to be made, and the defaults serve.
    let has_conventions = has(&[Part::ValidFrom, Part::CurrentFlag, Part::Version]);
    for (part, key, is_default) in [
        (Part::ValidFrom, "valid_from", true),
        (Part::ValidTo, "valid_to", true),
        (Part::CurrentFlag, "current_flag", true),
        (Part::Version, "version", false),
        (Part::Hash, "hash", false),
        (Part::ChangeReason, "change_reason", false),
        (Part::LastSeen, "last_seen", false),
    ] {
        let Some(column) = draft.the(part) else {
            if is_default && has_conventions {
                lines.line(format!("  {key}: false"), []);
            }
            continue;
        };
        let (value, doubt) = match part {
            Part::CurrentFlag => flag(column, true),
            Part::ValidFrom | Part::ValidTo => (scalar(&column.name), moment_guess(column)),
            Part::Hash => (scalar(&column.name), Some("new rows get dimgen's hash, not the old kind".into())),
            Part::ChangeReason => (format!("{{name: {}}}", scalar(&column.name)), None),
            _ => (scalar(&column.name), None),
        };
        lines.line(format!("  {key}: {value}"), [column.guess.clone(), doubt]);
    }
    conventions(&mut lines, draft);
    yaml.block("history", lines);
}

/// The grain and the ends, of which only the rows can tell for sure.
fn conventions(yaml: &mut Yaml, draft: &Draft) {
    let Some(start) = draft.the(Part::ValidFrom) else { return };
    let is_daily = start.data_type.spec == DataType::Date;
    yaml.line(format!("  grain: {}", if is_daily { "date" } else { "timestamp" }), []);
    let Some(end) = draft.the(Part::ValidTo) else { return };
    let guess = |why: &str| [(!draft.is_snapshot).then(|| why.to_owned())];
    match is_daily {
        true => yaml.line("  end: inclusive".into(), guess("`exclusive` if a version ends on the day the next starts")),
        false => yaml.line("  end: exclusive".into(), guess("a version ends at the moment the next starts")),
    }
    let (default, why) = (end.default.as_deref().unwrap_or_default(), "the column's default");
    let (open_end, why) = match parse_open_end(default).or_else(|| local_date(default)) {
        Some(moment) if is_daily || moment.time() == Time::midnight() => (moment.date().to_string(), why),
        Some(moment) => (scalar(&moment.strftime("%F %T%.f").to_string()), why),
        None if default == "infinity" => {
            ("9999-12-31".to_owned(), "in place of infinity: update current rows to match")
        }
        None if end.not_null => ("9999-12-31".to_owned(), "the column is NOT NULL"),
        None => ("null".to_owned(), "or the date that current rows end on"),
    };
    yaml.line(format!("  open_end: {open_end}"), guess(why));
}

/// A date as a session's language may have it. Only the first and last days of a year cannot be misread.
fn local_date(text: &str) -> Option<DateTime> {
    let formats = ["%m/%d/%Y", "%d/%m/%Y", "%Y/%m/%d", "%d %b %Y", "%d-%b-%Y", "%b %d %Y"];
    let date = formats.iter().find_map(|format| Date::strptime(format, text).ok())?;
    (date == date.last_of_year() || date == date.first_of_year()).then(|| date.into())
}

pub(super) fn flags(yaml: &mut Yaml, draft: &Draft) {
    match (draft.the(Part::DeletedFlag), draft.deletes_when_absent) {
        (Some(column), true) => {
            yaml.line(format!("deletes: {{when_absent: true, flag: {}}}", flag(column, false).0), [])
        }
        (None, true) => yaml.line("deletes: {when_absent: true}".into(), []),
        (Some(column), false) => {
            // Of the two signals, this one fails loudly if it is wrong. The other would delete members.
            let (value, doubt) = flag(column, false);
            let signal = "the source marks deletes; use `when_absent: true` if it is complete";
            let line = format!("deletes: {{column: {}, flag: {value}}}", scalar(&column.name));
            yaml.line(line, [column.guess.clone(), doubt, Some(signal.into())]);
        }
        (None, false) => {}
    }
    if let Some(column) = draft.the(Part::InferredFlag) {
        let (value, doubt) = flag(column, false);
        yaml.line(format!("inferred: {{flag: {value}}}"), [column.guess.clone(), doubt]);
    }
}

/// A flag's setting, and a guess if its values are one. `starts_set` is whether a new row has the flag set.
fn flag(column: &Column, starts_set: bool) -> (String, Option<String>) {
    const PAIRS: [[&str; 2]; 10] = [
        ["Y", "N"],
        ["T", "F"],
        ["1", "0"],
        ["y", "n"],
        ["Yes", "No"],
        ["YES", "NO"],
        ["True", "False"],
        ["true", "false"],
        ["TRUE", "FALSE"],
        ["Current", "Expired"],
    ];
    let name = scalar(&column.name);
    let values = match column.data_type.spec {
        DataType::String(_) => {
            let default = column.default.as_deref().filter(|default| !default.is_empty());
            let default = default
                .or(column.allowed.first().map(String::as_str))
                .or(column.name.starts_with("dbt_").then_some("False"));
            let [yes, no] =
                match (PAIRS.into_iter().find(|pair| default.is_some_and(|value| pair.contains(&value))), default) {
                    (Some(pair), _) => pair,
                    (None, Some(value)) if starts_set => [value, "N"],
                    (None, Some(value)) => ["Y", value],
                    (None, None) => ["Y", "N"],
                };
            format!("{}, {}", scalar(yes), scalar(no))
        }
        _ if column.data_type.is_whole() => "1, 0".to_owned(),
        _ => return (name, None),
    };
    (format!("{{name: {name}, values: [{values}]}}"), Some("its values".into()))
}
