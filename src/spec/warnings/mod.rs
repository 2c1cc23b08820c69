//! The classic mistakes in specs that are valid.

mod feeds;

use crate::model::{Column, DataType, Dimension, Fact, FactLoad, Lookup, Rule};
use crate::{Diagnostic, Project};

/// Words in the names of columns that record when a row was written.
const WRITTEN: &[&str] = &[
    "load",
    "loaded",
    "etl",
    "elt",
    "batch",
    "ingested",
    "ingestion",
    "extract",
    "extracted",
    "sync",
    "synced",
    "refresh",
    "refreshed",
    "inserted",
    "update",
    "updated",
    "modified",
    "snapshot",
];
/// Words that, before `id`, name one run of a pipeline.
const RUNS: &[&str] = &["load", "etl", "elt", "batch", "run"];

pub(crate) fn warnings(project: &Project) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for dimension in &project.dimensions {
        found.extend(all_type_2(dimension));
        found.extend(feeds::of_dimension(dimension));
        let versioned = dimension.attributes.iter().filter(|attribute| attribute.rule.role().is_versioned());
        found.extend(versioned.filter_map(|attribute| tracked_load_time(dimension, &attribute.column)));
    }
    for fact in &project.facts {
        found.extend(keyless_append(fact));
        found.extend(feeds::of_fact(fact));
        found.extend(fact.lookups.iter().filter_map(|lookup| undated_lookup(project, fact, lookup)));
    }
    found.into_iter().map(Diagnostic::into_warning).collect()
}

/// A lone Type 2 column is a choice; several with no other kind are likelier a habit.
fn all_type_2(dimension: &Dimension) -> Option<Diagnostic> {
    let all = dimension.attributes.iter().all(|attribute| matches!(attribute.rule, Rule::Type2 { .. }));
    (all && dimension.attributes.len() > 1).then(|| {
        let message = format!("every column of `{}` is Type 2", dimension.name);
        let help = "even a corrected typo will add a version; use `scd: 1` where no report needs the old value";
        dimension.origin.error(&["columns"], "all_type_2", message).help(help)
    })
}

fn tracked_load_time(dimension: &Dimension, column: &Column) -> Option<Diagnostic> {
    let is_moment = matches!(column.data_type, DataType::Date | DataType::Timestamp | DataType::TimestampTz);
    let looks_so = |name: &String| {
        let words = words(name);
        let names_a_run = matches!(words.as_slice(), [.., run, id] if id == "id" && RUNS.contains(&run.as_str()));
        names_a_run || (is_moment && words.iter().any(|word| WRITTEN.contains(&word.as_str())))
    };
    let source = &dimension.source;
    let mut placing = source.effective_at.iter().chain(&source.effective_until).chain(&source.order_by);
    let places_rows = placing.any(|it| it.name.eq_ignore_ascii_case(&column.from));
    (places_rows || looks_so(&column.name) || looks_so(&column.from)).then(|| {
        let message = format!("`{}` seems to record when a row was written, and it makes versions", column.name);
        let help = "each new value will add a version, though nothing else changed; use `scd: 1`, or leave it out";
        dimension.origin.error(&["columns", &column.name], "tracked_load_time", message).help(help)
    })
}

/// `ETLLoadDate` and `etl_load_date` both give `etl`, `load` and `date`.
fn words(name: &str) -> Vec<String> {
    let letters: Vec<_> = [' '].into_iter().chain(name.chars()).chain([' ']).collect();
    let mut spaced = String::new();
    for &[before, letter, after] in letters.array_windows() {
        if letter.is_uppercase() && (before.is_lowercase() || after.is_lowercase()) {
            spaced.push(' ');
        }
        spaced.push(letter);
    }
    spaced.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

fn keyless_append(fact: &Fact) -> Option<Diagnostic> {
    (fact.load == FactLoad::Append && !fact.has_key()).then(|| {
        let message = format!("`{}` is appended to, and has no key", fact.name);
        let help = "a load that is run again doubles its rows; add `key`, or use `load: {replace_by: [COLUMN]}`";
        fact.origin.error(&["load"], "keyless_append", message).help(help)
    })
}

fn undated_lookup(project: &Project, fact: &Fact, lookup: &Lookup) -> Option<Diagnostic> {
    let dimension = project.dimensions.get(lookup.dimension)?;
    (lookup.at.is_none() && !lookup.returns_durable_key && dimension.dates().is_some()).then(|| {
        let message = format!("`{}` joins the history of `{}` without a date", lookup.name, dimension.name);
        let help = "a fact that is late or loaded again gets today's version; add `at` with the fact's date column";
        fact.origin.error(&["lookups", &lookup.name], "undated_lookup", message).help(help)
    })
}
