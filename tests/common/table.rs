//! Rows as canonical text, so that every engine's result compares with one expectation.
//!
//! | Type | Text |
//! |---|---|
//! | boolean | `true`, `false` |
//! | decimal | with all the digits of its scale: `12.50` |
//! | double | as Rust displays it: `0.1`, `3`, `NaN`, `inf` |
//! | date | `2026-03-01` |
//! | timestamp | `2026-03-01 08:00:00`, with six decimals unless they are all zero |
//! | timestamptz | the same in UTC, followed by `+00` |
//! | uuid, binary | lower-case hexadecimal |

use std::collections::BTreeMap;
use std::fmt::Write;

use serde::Deserialize;

/// `None` is NULL.
pub type Row = Vec<Option<String>>;

#[derive(Clone, Debug, Default, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
pub struct Table {
    pub columns: Vec<String>,
    /// The engine's name for each column's type, if the table came from one.
    #[serde(default)]
    pub types: Vec<String>,
    pub rows: Vec<Row>,
}

/// Rows from YAML such as `[[1, Lyon], [2, null]]`.
pub fn rows(yaml: &str) -> Vec<Row> {
    serde_saphyr::from_str(yaml).unwrap_or_else(|error| panic!("{error}"))
}

impl Table {
    /// Where a column is, in whatever letter case the engine keeps it.
    pub fn position(&self, column: &str) -> Result<usize, String> {
        let position = self.columns.iter().position(|name| name.eq_ignore_ascii_case(column));
        position.ok_or_else(|| format!("there is no column {column} among {}", self.columns.join(", ")))
    }

    /// Every row, in just those columns.
    pub fn select(&self, columns: &[impl AsRef<str>]) -> Result<Vec<Row>, String> {
        let positions: Vec<_> = columns.iter().map(|name| self.position(name.as_ref())).collect::<Result<_, _>>()?;
        Ok(self.rows.iter().map(|row| positions.iter().map(|&position| row[position].clone()).collect()).collect())
    }

    /// The table without those of the columns that it has.
    pub fn without(&self, columns: &[&str]) -> Self {
        let is_kept = |name: &&String| !columns.iter().any(|column| column.eq_ignore_ascii_case(name));
        let columns: Vec<_> = self.columns.iter().filter(is_kept).cloned().collect();
        Self { rows: self.select(&columns).unwrap(), columns, types: Vec::new() }
    }

    /// Compares with `expected`, in its columns and in any order. The error shows the rows that differ.
    pub fn matches(&self, expected: &Table) -> Result<(), String> {
        let actual = self.select(&expected.columns)?;
        same_rows(&expected.rows, &actual).map_err(|rows| format!("columns    {}\n{rows}", expected.columns.join(", ")))
    }
}

/// Compares rows in any order. The error shows those that differ, and a few that do not.
pub fn same_rows(expected: &[Row], actual: &[Row]) -> Result<(), String> {
    const SHOWN: usize = 40;
    let mut counts: BTreeMap<&Row, (usize, usize)> = BTreeMap::new();
    expected.iter().for_each(|row| counts.entry(row).or_default().0 += 1);
    actual.iter().for_each(|row| counts.entry(row).or_default().1 += 1);
    if counts.values().all(|(expected, actual)| expected == actual) {
        return Ok(());
    }
    let show_equal = counts.len() <= SHOWN;
    let mut text = String::new();
    for (row, (expected, actual)) in counts.into_iter().filter(|(_, (a, b))| show_equal || a != b).take(SHOWN) {
        let label = match expected.cmp(&actual) {
            std::cmp::Ordering::Equal => "",
            std::cmp::Ordering::Greater => "missing",
            std::cmp::Ordering::Less => "unexpected",
        };
        let values: Vec<_> =
            row.iter().map(|value| value.as_ref().map_or("NULL".into(), |v| format!("{v:?}"))).collect();
        let times = if expected.max(actual) > 1 { format!(" ({actual} times, not {expected})") } else { String::new() };
        writeln!(text, "{label:10} {}{times}", values.join(", ")).unwrap();
    }
    Err(text)
}
