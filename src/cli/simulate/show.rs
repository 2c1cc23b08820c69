//! A simulated dimension as text.

use std::collections::BTreeMap;
use std::error::Error;

use unicode_width::UnicodeWidthStr;

use super::Rows;
use crate::Simulation;

pub(super) const LEGEND: &str = "+ inserted, ~ updated\n";

/// A longer cell pushes its own row out of line, not every row.
const WIDEST_COLUMN: usize = 64;

/// A table's rows before a load, by their keys.
pub(super) struct Before(BTreeMap<String, Vec<Option<String>>>);

impl Before {
    pub fn of(table: &Simulation) -> Self {
        Self(table.row_keys().into_iter().zip(table.rows()).collect())
    }
}

/// Marks the rows that differ from `before`.
pub(super) fn table(before: &Before, after: &Simulation) -> String {
    let columns = after.columns();
    let mut lines = vec![(' ', columns.iter().map(|name| cell(Some(name))).collect::<Vec<_>>())];
    for (key, row) in after.row_keys().iter().zip(after.rows()) {
        let mark = before.0.get(key).map_or('+', |old| if *old == row { ' ' } else { '~' });
        lines.push((mark, row.iter().map(|value| cell(value.as_deref())).collect()));
    }
    let mut widths = vec![0; columns.len()];
    for (_, cells) in &lines {
        for (width, cell) in widths.iter_mut().zip(cells) {
            *width = cell.width().min(WIDEST_COLUMN).max(*width);
        }
    }
    let line = |(mark, cells): &(char, Vec<String>)| {
        let padded = |(cell, width): (&String, &usize)| cell.clone() + &" ".repeat(width.saturating_sub(cell.width()));
        format!("{mark} {}\n", cells.iter().zip(&widths).map(padded).collect::<Vec<_>>().join("  ").trim_end())
    };
    lines.iter().map(line).collect()
}

/// Quoted where two different values would otherwise look alike.
fn cell(value: Option<&str>) -> String {
    let Some(text) = value else { return "NULL".to_owned() };
    let is_clear = !["", "NULL"].contains(&text) && text.trim() == text && !text.starts_with('"');
    if is_clear && !text.contains(char::is_control) { text.to_owned() } else { format!("{text:?}") }
}

pub(super) fn csv(columns: &[&str], rows: &Rows, null: &str) -> Result<String, Box<dyn Error>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(columns)?;
    for row in rows {
        writer.write_record(row.iter().map(|value| value.as_deref().unwrap_or(null)))?;
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}
