//! A script that is put together from a table's statements and a dialect's macros, as `migrate` and `selftest` print.

use minijinja::{Error, ErrorKind, Value, context};

use super::script::Emitter;
use super::templates::named_by;
use crate::model::TableName;
use crate::sql::{fold, layout};
use crate::syntax::tokens;
use crate::{Diagnostic, Dialect, syntax};

pub(crate) struct Macros {
    pub emitter: Emitter,
    /// The folder under `templates/` that has a file of macros for each dialect.
    folder: &'static str,
}

impl Macros {
    pub fn new(emitter: &Emitter, folder: &'static str) -> Self {
        Self { emitter: emitter.clone(), folder }
    }

    /// What the dialect's macro `name` makes of `argument`, which is about the table `owner`.
    pub fn call(&self, owner: &TableName, name: &str, argument: Value) -> Result<String, Diagnostic> {
        let values = named_by(&self.emitter.naming(owner), self.values(name, argument));
        self.emitter.templates.file("files/call.sql", values)
    }

    fn values(&self, name: &str, argument: Value) -> Value {
        context! { macros => format!("{}/{}.sql", self.folder, self.emitter.sql.dialect), name, argument }
    }

    /// Finished statements, for a macro to print: as they are, or as one T-SQL literal for each batch.
    pub fn piece(&self, statements: &str) -> Value {
        let (dialect, text) = (self.emitter.sql.dialect, statements.to_owned());
        let quoted_batches = Value::from_function(move || {
            let invalid = |error: Diagnostic| Error::new(ErrorKind::InvalidOperation, error.message().to_owned());
            // An option would last only as long as its literal runs, so the script sets these itself.
            let batches = syntax::statements(dialect, &text).map_err(invalid)?.into_iter();
            let batches = batches.filter(|batch| !batch.starts_with("SET ANSI_NULLS"));
            Ok::<_, Error>(batches.map(|batch| quoted(dialect, batch)).collect::<Vec<_>>())
        });
        context! { sql => layout::verbatim(statements.trim_end()), quoted_batches }
    }

    /// The whole script, syntax-checked.
    pub fn finish(&self, argument: Value) -> Result<String, Diagnostic> {
        let text = self.emitter.templates.file("files/call.sql", self.values("script", argument))?;
        syntax::check(self.emitter.sql.dialect, &format!("{}.sql", self.folder), &text)?;
        Ok(text)
    }
}

/// In a literal, T-SQL drops a backslash with the line end that follows it.
fn quoted(dialect: Dialect, batch: &str) -> String {
    let text = refolded(dialect, batch).replace('\'', "''").replace("\\\n", "\\\\\n\n");
    layout::verbatim(&format!("N'\n{text}'"))
}

/// Leaves each line room for its quotes to be doubled, and for the literal's end.
fn refolded(dialect: Dialect, batch: &str) -> String {
    let room = |line: &str| fold::WIDTH.saturating_sub(line.matches('\'').count() + "';".len());
    let mut folded: String = batch.split('\n').map(|line| fold::sql_line(line, room(line))).collect();
    folded.pop();
    // A line of a user's query may lie inside a literal, which must stay as it is.
    let words = |sql| tokens::read(dialect, sql).ok().map(|all| Vec::from_iter(all.into_iter().map(|it| it.token)));
    if folded == batch || words(&folded) == words(batch) { folded } else { batch.to_owned() }
}
