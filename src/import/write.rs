//! Prints a draft as a spec, with a comment on each guess.

use jiff::civil::Time;

use super::draft::{Column, Draft, Part};
use super::yaml::{Yaml, is_unprintable, prose, scalar};
use crate::model::DataType;
use crate::spec::parse_open_end;

pub(super) fn spec(draft: &Draft, file_name: &str) -> String {
    let mut yaml = Yaml::default();
    yaml.comment(&format!("Imported from {file_name}. Check each guess."));
    draft.notes.iter().for_each(|note| yaml.comment(note));
    let schema_guess = draft.is_snapshot.then(|| "dbt's target has a say in the schema".to_owned());
    yaml.line(format!("dimension: {}", scalar(&draft.name.join("."))), [schema_guess]);
    if let Some(description) = &draft.description {
        yaml.line(format!("description: {}", prose(description)), []);
    }
    source(&mut yaml, draft);
    keys(&mut yaml, draft);
    attributes(&mut yaml, draft);
    history(&mut yaml, draft);
    flags(&mut yaml, draft);
    if let Some((key, snapshot)) = &draft.take_over {
        yaml.line("dbt:".into(), []);
        yaml.line("  snapshot: false".into(), []);
        yaml.line(format!("  take_over: {{{key}: {}}}", scalar(snapshot)), []);
    }
    for column in draft.with(Part::LeftOut) {
        let why = column.guess.as_ref().map(|why| format!(" (guess: {why})")).unwrap_or_default();
        let blocks = column.not_null && column.default.is_none() && !column.is_computed;
        let advice = if blocks { " It is NOT NULL, so it needs a default." } else { "" };
        yaml.comment(&format!("Left out: {}{why}.{advice}", column.name));
    }
    yaml.0
}

fn source(yaml: &mut Yaml, draft: &Draft) {
    yaml.line("source:".into(), []);
    if let Some(source) = &draft.source {
        let is_plain = |line: &str| !line.contains(|c| c != '\t' && is_unprintable(c));
        let value = match source.value.contains('\n') && source.value.split('\n').all(is_plain) {
            true => source.value.lines().fold("|2-".to_owned(), |block, line| format!("{block}\n    {line}")),
            false => scalar(&source.value),
        };
        if let Some(guess) = source.guess.filter(|_| value.starts_with('|')) {
            yaml.0 += "  ";
            yaml.comment(&format!("guess: {guess}"));
        }
        let guess = source.guess.filter(|_| !value.starts_with('|'));
        yaml.line(format!("  {}: {value}", source.key), [guess.map(str::to_owned)]);
    }
    if let Some(column) = &draft.effective_at {
        yaml.line(format!("  effective_at: {}", scalar(column)), []);
        yaml.line("late: skip".into(), []);
    }
}

fn keys(yaml: &mut Yaml, draft: &Draft) {
    yaml.line("business_key:".into(), []);
    for column in draft.with(Part::BusinessKey) {
        let mut column = column.clone();
        if let DataType::Native(_) = column.data_type.spec {
            (column.data_type.spec, column.data_type.is_exact) = (DataType::String(None), false);
        }
        let value = match &column.from {
            Some(from) => format!("{{type: {}, from: {}}}", data_type(&column), scalar(from)),
            None => data_type(&column),
        };
        yaml.line(format!("  {}: {value}", scalar(&column.name)), [column.guess.clone(), type_guess(&column)]);
    }
    if let Some(key) = draft.the(Part::SurrogateKey) {
        let options = match &key.data_type.spec {
            DataType::String(_) => ", strategy: hash".to_owned(),
            spec if key.is_numbered => format!(", type: {spec}"),
            spec => format!(", type: {spec}, strategy: max_plus_one"),
        };
        yaml.line(format!("surrogate_key: {{name: {}{options}}}", scalar(&key.name)), [key.guess.clone()]);
    }
    if let Some(key) = draft.the(Part::DurableKey) {
        yaml.line(format!("durable_key: {{name: {}}}", scalar(&key.name)), [key.guess.clone()]);
    }
}

fn attributes(yaml: &mut Yaml, draft: &Draft) {
    let attributes: Vec<_> = draft.columns.iter().filter_map(|column| Some((column, column.part?.scd()?))).collect();
    if !attributes.is_empty() {
        yaml.line("columns:".into(), []);
    }
    for (column, scd) in attributes {
        let mut options = vec![format!("type: {}", data_type(column)), format!("scd: {scd}")];
        options.extend((column.part == Some(Part::Type1Current)).then(|| "overwrite: current".into()));
        for (part, key) in [(Part::Current, "current"), (Part::Previous, "previous"), (Part::ChangedAt, "changed_at")] {
            let follower = column.followers.iter().find(|(has, _)| *has == part);
            options.extend(follower.map(|(_, name)| format!("{key}: {}", scalar(name))));
        }
        options.extend((column.not_null && column.part != Some(Part::Type1_5)).then(|| "nullable: false".into()));
        options.extend(column.from.iter().map(|from| format!("from: {}", scalar(from))));
        options.extend(column.description.iter().map(|text| format!("description: {}", prose(text))));
        let line = format!("  {}: {{{}}}", scalar(&column.name), options.join(", "));
        yaml.line(line, [column.guess.clone(), type_guess(column)]);
    }
}

fn history(yaml: &mut Yaml, draft: &Draft) {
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
    if !lines.0.is_empty() {
        yaml.line("history:".into(), []);
        yaml.0 += &lines.0;
    }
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
    let (open_end, why) = match parse_open_end(default) {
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

fn flags(yaml: &mut Yaml, draft: &Draft) {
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
    const PAIRS: [[&str; 2]; 7] =
        [["Y", "N"], ["T", "F"], ["1", "0"], ["y", "n"], ["Yes", "No"], ["True", "False"], ["Current", "Expired"]];
    let name = scalar(&column.name);
    let values = match column.data_type.spec {
        DataType::String(_) => {
            let default = column.default.as_deref().filter(|default| !default.is_empty());
            let default = default.or(column.name.starts_with("dbt_").then_some("False"));
            let [yes, no] =
                match (PAIRS.into_iter().find(|pair| default.is_some_and(|value| pair.contains(&value))), default) {
                    (Some(pair), _) => pair,
                    (None, Some(value)) if starts_set => [value, "N"],
                    (None, Some(value)) => ["Y", value],
                    (None, None) => ["Y", "N"],
                };
            format!("{}, {}", scalar(yes), scalar(no))
        }
        _ if column.data_type.is_integer() => "1, 0".to_owned(),
        _ => return (name, None),
    };
    (format!("{{name: {name}, values: [{values}]}}"), Some("its values".into()))
}

fn data_type(column: &Column) -> String {
    match &column.data_type.spec {
        DataType::Native(names) => {
            names.iter().map(|(dialect, name)| format!("{{{dialect}: {}}}", scalar(name))).collect()
        }
        decimal @ DataType::Decimal { .. } => format!("\"{decimal}\""),
        other => other.to_string(),
    }
}

fn type_guess(column: &Column) -> Option<String> {
    match (&column.data_type.spec, column.data_type.written.as_str()) {
        (_, "") => Some("its type".into()),
        (DataType::Native(_), _) => Some("no type that dimgen knows, so kept as written".into()),
        (DataType::String(None), written) if written.contains('.') => Some(format!("write the base type of {written}")),
        (_, written) => (!column.data_type.is_exact).then(|| format!("the nearest type to {written}")),
    }
}

fn moment_guess(column: &Column) -> Option<String> {
    let has_zone = column.data_type.spec == DataType::TimestampTz;
    (has_zone || !column.data_type.is_exact)
        .then(|| format!("loads write a `timestamp`, and it is {}", column.data_type.written))
}
