//! An engine's limits on columns. Views and stages have more than their table, so it is the SQL that is measured.

use crate::Diagnostic;
use crate::plan::outline::Outline;
use crate::sql::Sql;
use crate::syntax::Widths;
use crate::yaml::Origin;

/// No query has this many columns for each of its table's.
const MOST_PER_COLUMN: usize = 8;

/// What to measure the table's files with, if it is wide enough to come near a limit.
pub(crate) fn gauge(sql: &Sql, table: &Outline) -> Option<Widths> {
    (table.own()?.columns.len() * MOST_PER_COLUMN > sql.limits().table_columns?).then(Widths::default)
}

/// `file` is the last that `widths` has measured.
pub(crate) fn check(sql: &Sql, widths: &Widths, file: &str, origin: &Origin) -> Result<(), Diagnostic> {
    let limits = sql.limits();
    let measures =
        [("a table or view", widths.table(), limits.table_columns), ("a query", widths.query(), limits.query_columns)];
    for (what, width, limit) in measures {
        if let Some(limit) = limit.filter(|limit| width > *limit) {
            let message = format!("{file} needs {what} of {width} columns, and {} allows {limit}", sql.dialect);
            let help = "views and loads hold some columns twice or more; move some to a second table with the same key";
            return Err(origin.error(&["columns"], "unsupported", message).help(help));
        }
    }
    Ok(())
}
