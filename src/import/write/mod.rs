//! Prints a draft as a spec, with a comment on each guess.

mod history;

use super::draft::{Column, Draft, Kind, Part, SpecialMember};
use super::yaml::{Yaml, constant, is_unprintable, prose, scalar};
use crate::model::DataType;

pub(super) fn spec(draft: &Draft, file_name: &str) -> String {
    let mut yaml = Yaml::default();
    yaml.comment(&format!("Imported from {file_name}. Check each guess."));
    draft.doubts.iter().for_each(|doubt| yaml.paragraph(&format!("UNSURE: {doubt}")));
    draft.notes.iter().for_each(|note| yaml.paragraph(note));
    let schema_guess = draft.is_snapshot.then(|| "dbt's target has a say in the schema".to_owned());
    let kind = if draft.kind == Kind::Fact { "fact" } else { "dimension" };
    yaml.line(format!("{kind}: {}", scalar(&draft.name.join("."))), [draft.kind_guess.clone(), schema_guess]);
    if let Some(description) = &draft.description {
        yaml.line(format!("description: {}", prose(description)), []);
    }
    source(&mut yaml, draft);
    match draft.kind {
        Kind::Dimension => dimension(&mut yaml, draft),
        Kind::Fact => fact(&mut yaml, draft),
    }
    audit(&mut yaml, draft);
    varchar(&mut yaml, draft);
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

fn dimension(yaml: &mut Yaml, draft: &Draft) {
    key(yaml, "business_key", draft);
    if draft.ignores_case.is_some() {
        yaml.line("key_match: ignore_case".into(), [draft.ignores_case.clone()]);
    }
    match draft.the(Part::SurrogateKey) {
        Some(key) => surrogate_key(yaml, draft, key),
        None => yaml.line("surrogate_key: false".into(), [Some("the table has none".into())]),
    }
    if let Some(key) = draft.the(Part::DurableKey) {
        yaml.line(format!("durable_key: {{name: {}}}", scalar(&key.name)), [key.guess.clone()]);
    }
    attributes(yaml, draft);
    lookups(yaml, draft);
    history::history(yaml, draft);
    history::flags(yaml, draft);
    special_members(yaml, draft);
}

fn fact(yaml: &mut Yaml, draft: &Draft) {
    match draft.the(Part::BusinessKey) {
        Some(_) => key(yaml, "key", draft),
        None => yaml.line("load: append".into(), [Some("the one way that needs no key and removes nothing".into())]),
    }
    if let Some(key) = draft.the(Part::SurrogateKey) {
        surrogate_key(yaml, draft, key);
    }
    let mut lines = Yaml::default();
    for column in draft.with(Part::FactColumn).filter(|column| column.lookup.is_none()) {
        let mut options = vec![format!("type: {}", data_type(column))];
        options.extend(column.not_null.then(|| "nullable: false".into()));
        options.extend(origin_and_description(column));
        lines.entry(&column.name, &options, [column.guess.clone(), type_guess(column)]);
    }
    yaml.block("columns", lines);
    lookups(yaml, draft);
}

fn key(yaml: &mut Yaml, heading: &str, draft: &Draft) {
    yaml.line(format!("{heading}:"), []);
    for column in draft.with(Part::BusinessKey) {
        let mut column = column.clone();
        if let DataType::Native(_) = column.data_type.spec {
            (column.data_type.spec, column.data_type.is_exact) = (DataType::String(None), false);
        }
        let value = match &column.from {
            _ if column.lookup.is_some() => "lookup".to_owned(),
            Some(from) => format!("{{type: {}, from: {}}}", data_type(&column), scalar(from)),
            None => data_type(&column),
        };
        let type_guess = type_guess(&column).filter(|_| column.lookup.is_none());
        yaml.line(format!("  {}: {value}", scalar(&column.name)), [column.guess.clone(), type_guess]);
    }
}

fn surrogate_key(yaml: &mut Yaml, draft: &Draft, key: &Column) {
    let (name, written) = (scalar(&key.name), &key.data_type);
    let integer = if written.is_integer() { written.spec.clone() } else { DataType::BigInt };
    let options = match () {
        () if written.is_text() => "strategy: hash".to_owned(),
        () if draft.has_given_key => format!("type: {integer}, strategy: given, from: {name}"),
        () if key.is_numbered || draft.kind == Kind::Fact => format!("type: {integer}"),
        () => format!("type: {integer}, strategy: max_plus_one"),
    };
    let guesses = [
        key.guess.clone(),
        draft.has_given_key.then(|| "a calendar's keys have a meaning, so the source supplies them".into()),
        (written.is_whole() && !written.is_integer()).then(|| format!("the nearest type to {}", written.written)),
    ];
    yaml.line(format!("surrogate_key: {{name: {name}, {options}}}"), guesses);
}

fn attributes(yaml: &mut Yaml, draft: &Draft) {
    let attributes: Vec<_> = draft
        .columns
        .iter()
        .filter(|column| column.lookup.is_none())
        .filter_map(|column| Some((column, column.part?.scd()?)))
        .collect();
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
        options.extend(origin_and_description(column));
        yaml.entry(&column.name, &options, [column.guess.clone(), type_guess(column)]);
    }
}

fn origin_and_description(column: &Column) -> impl Iterator<Item = String> {
    let from = column.from.iter().map(|from| format!("from: {}", scalar(from)));
    from.chain(column.description.iter().map(|text| format!("description: {}", prose(text))))
}

fn lookups(yaml: &mut Yaml, draft: &Draft) {
    let mut lines = Yaml::default();
    for (column, lookup) in draft.columns.iter().filter_map(|column| Some((column, column.lookup.as_ref()?))) {
        let is_declared = column.reference.as_ref().is_some_and(|reference| reference.is_declared);
        lines.line(
            format!("  {}:", scalar(&column.name)),
            [(!is_declared).then(|| "by its name, with no foreign key".into())],
        );
        let mut setting = |key: &str, value: &str, guess: Option<&str>| {
            lines.line(format!("    {key}: {value}"), [guess.map(str::to_owned)]);
        };
        setting("dimension", &scalar(&lookup.dimension.join(".")), None);
        let pairs = lookup.matches.iter().map(|(part, source)| format!("{}: {}", scalar(part), scalar(source)));
        setting("match", &format!("{{{}}}", pairs.collect::<Vec<_>>().join(", ")), Some("the source's name for it"));
        if let Some(scd) = column.part.and_then(Part::scd) {
            setting("scd", scd, None);
        }
        if let Some(at) = &lookup.at {
            setting("at", &scalar(at), Some("the fact's first date"));
        }
        if lookup.returns_durable_key {
            setting("returns", "durable_key", None);
        }
        if !lookup.has_unknown_member {
            setting("missing", "fail", Some("the file shows no unknown member"));
        }
        if !column.not_null && column.part != Some(Part::BusinessKey) {
            setting("when_null", "keep", None);
        }
        if let Some(text) = &column.description {
            setting("description", &prose(text), None);
        }
    }
    yaml.block("lookups", lines);
}

fn special_members(yaml: &mut Yaml, draft: &Draft) {
    let write = |yaml: &mut Yaml, indent: &str, name: &str, member: &SpecialMember| {
        yaml.line(format!("{indent}{name}:"), [Some("the script inserts it".into())]);
        yaml.line(format!("{indent}  key: {}", member.key), []);
        let pair = |(column, value): &(String, String)| format!("{}: {}", scalar(column), constant(value));
        let values: Vec<_> = member.values.iter().map(pair).collect();
        if !values.is_empty() {
            yaml.line(format!("{indent}  values: {{{}}}", values.join(", ")), []);
        }
    };
    let Some((unknown, others)) = draft.special_members.split_first() else { return };
    write(yaml, "", "unknown_member", unknown);
    let mut lines = Yaml::default();
    for member in others {
        write(&mut lines, "  ", &format!("special_{}", member.key.unsigned_abs()), member);
    }
    yaml.block("special_members", lines);
}

fn audit(yaml: &mut Yaml, draft: &Draft) {
    let mut lines = Yaml::default();
    for (part, key) in [
        (Part::InsertedAt, "inserted_at"),
        (Part::UpdatedAt, "updated_at"),
        (Part::InsertedRun, "inserted_run"),
        (Part::UpdatedRun, "updated_run"),
    ] {
        let Some(column) = draft.the(part) else { continue };
        let name = scalar(&column.name);
        let needs_a_run = column.not_null.then(|| "it is NOT NULL, so give each load a run id".to_owned());
        let (value, remark) = match column.data_type.spec {
            _ if column.data_type.is_moment() => {
                let is_daily = column.data_type.spec == DataType::Date;
                (name, moment_guess(column).or(is_daily.then(|| "loads write a `timestamp`, and it is a date".into())))
            }
            DataType::BigInt => (name, needs_a_run),
            _ => (format!("{{name: {name}, type: {}}}", data_type(column)), needs_a_run),
        };
        lines.line(format!("  {key}: {value}"), [column.guess.clone(), remark]);
    }
    yaml.block("audit", lines);
}

/// Of the physical design, only this decides what a load may store.
fn varchar(yaml: &mut Yaml, draft: &Draft) {
    use Part::*;
    let is_chosen = |part: Part| {
        part.scd().is_some() || matches!(part, BusinessKey | FactColumn | CurrentFlag | DeletedFlag | InferredFlag)
    };
    let strings = draft
        .columns
        .iter()
        .filter(|it| it.data_type.is_text() && it.lookup.is_none() && it.part.is_some_and(is_chosen));
    let (narrow, wide): (Vec<_>, Vec<_>) = strings.partition(|column| column.is_varchar);
    let names: Vec<_> = narrow.iter().map(|column| scalar(&column.name)).collect();
    if !names.is_empty() {
        let value = if wide.is_empty() { "true".to_owned() } else { format!("[{}]", names.join(", ")) };
        yaml.line(format!("physical: {{tsql: {{varchar: {value}}}}}"), []);
    }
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
