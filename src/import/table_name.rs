//! What a table's name says of it.

use super::draft::Kind;
use super::words::{self, among};

const DIMENSION: &str = "dim dims dimension dimensions d lkp lu";
const FACT: &str = "fact facts fct ft f bridge brg agg";
const STAGING: &str = "stg stage staging tmp temp raw landing integration";

/// The words of the name's last part. `dimagent` is parted, and `factory` is not.
fn table_words(table: &[String]) -> Vec<String> {
    const WHOLE: [&str; 4] = ["dimension", "dimmer", "factor", "faction"];
    let mut words = words::split(table.last().map_or("", String::as_str));
    let first = words.first().filter(|first| !WHOLE.iter().any(|whole| first.starts_with(whole)));
    let parted = first.and_then(|first| {
        let part =
            |prefix: &str| Some([prefix, first.strip_prefix(prefix).filter(|rest| rest.len() > 2)?].map(String::from));
        ["dim", "fact", "fct"].into_iter().find_map(part)
    });
    if let Some(parted) = parted {
        words.splice(..1, parted);
    }
    // What comes before the tag in `gold_dim_customer` is a layer or a mart.
    let tag = words.split_last().and_then(|(_, rest)| rest.iter().position(|word| among(word, "dim fact fct")));
    if let Some(tag) = tag.filter(|_| !words.iter().any(|word| among(word, STAGING))) {
        words.drain(..tag);
    }
    words
}

/// Whether the name starts or ends with one of these words.
fn is_tagged(table: &[String], tags: &str) -> bool {
    let words = table_words(table);
    // After `tbl` or `dw`, a tag still counts.
    let first = words.iter().find(|word| !among(word, "t tb tbl dw dwh edw w"));
    words.len() > 1 && [first, words.last()].into_iter().flatten().any(|word| among(word, tags))
}

fn is_in(table: &[String], schemas: &str) -> bool {
    table.iter().rev().nth(1).is_some_and(|schema| words::split(schema).iter().any(|word| among(word, schemas)))
}

/// The kind that the table's name states, or else its schema's.
pub(super) fn kind(table: &[String]) -> Option<Kind> {
    let kinds = [(Kind::Fact, FACT), (Kind::Dimension, DIMENSION)];
    let first = table_words(table).into_iter().next().unwrap_or_default();
    let leading = kinds.iter().find(|(_, tags)| among(&first, tags) && is_tagged(table, tags));
    let tagged = leading.or_else(|| kinds.iter().find(|(_, tags)| is_tagged(table, tags)));
    tagged.or_else(|| kinds.iter().find(|(_, tags)| is_in(table, tags))).map(|(kind, _)| *kind)
}

pub(super) fn is_staging(table: &[String]) -> bool {
    // `dim_sales_stage` is a dimension.
    let first = table_words(table).into_iter().next().unwrap_or_default();
    let is_about_stages = kind(table).is_some() && among(&first, "dim d") && is_tagged(table, "stage");
    is_in(table, STAGING) || is_in(table, "source src bronze") || is_tagged(table, STAGING) && !is_about_stages
}

/// A log, or a table that a tool keeps for itself.
pub(super) fn is_bookkeeping(table: &[String]) -> bool {
    const NAMES: &str = "sysdiagrams audit lineage databasechangelog flywayschemahistory schemamigrations";
    let words = table_words(table);
    let is_named = among(&words.concat(), NAMES) || words.ends_with(&["build".into(), "version".into()]);
    kind(table).is_none() && (is_named || is_tagged(table, "log etl audit") || is_in(table, "etl audit log"))
}

/// What a table holds: `customer` for `dw.DimCustomer` or `customer_snapshot`.
pub(super) fn entity(table: &[String]) -> Vec<String> {
    let all = table_words(table);
    let tags = [DIMENSION, FACT, "stg staging snapshot snap scd scd1 scd2 history hist t tb tbl dw dwh edw w"];
    let words: Vec<_> = all.iter().filter(|word| !tags.iter().any(|tags| among(word, tags))).cloned().collect();
    if words.is_empty() { all } else { words }
}

/// The same as one singular word, to compare by.
pub(super) fn subject(table: &[String]) -> String {
    words::singular(&entity(table).concat())
}

/// Whether its members are days, or other units of time.
pub(super) fn is_calendar(table: &[String]) -> bool {
    const UNITS: &str = "date calendar day week month quarter year time timeofday period datetime hour minute";
    let subject = subject(table);
    let unit = ["calendar", "fiscal"].iter().find_map(|kind| subject.strip_prefix(kind).filter(|it| !it.is_empty()));
    among(unit.unwrap_or(&subject), UNITS) || entity(table).last().is_some_and(|last| among(last, "date calendar"))
}

pub(super) fn parts(table: &str) -> Vec<String> {
    table.split('.').map(|part| part.trim().trim_matches(['[', ']', '"', '`']).to_owned()).collect()
}

/// Whether two names agree in the parts that both have.
pub(super) fn same_table(one: &[String], other: &[String]) -> bool {
    !one.is_empty()
        && !other.is_empty()
        && one.iter().rev().zip(other.iter().rev()).all(|(a, b)| a.eq_ignore_ascii_case(b))
}

/// Finds tables by name, in a script of any size.
#[derive(Default)]
pub(super) struct Directory(std::collections::HashMap<String, Vec<(Vec<String>, usize)>>);

impl Directory {
    pub fn add(&mut self, name: &[String], at: usize) {
        self.0
            .entry(name.last().map(|last| last.to_lowercase()).unwrap_or_default())
            .or_default()
            .push((name.to_vec(), at));
    }

    /// The table of just this name, or else the last that agrees with it.
    pub fn find(&self, name: &[String]) -> Option<usize> {
        let namesakes = self.0.get(&name.last()?.to_lowercase())?.iter().filter(|(other, _)| same_table(name, other));
        namesakes.max_by_key(|(other, _)| other.len() == name.len()).map(|(_, at)| *at)
    }
}
