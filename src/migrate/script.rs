//! The script's steps. Each calls a macro in `templates/migrate/DIALECT.sql`.

use std::collections::BTreeSet;

use minijinja::{Value, context};

use super::alteration::Alteration;
use super::change::Change;
use crate::Diagnostic;
use crate::emit::macros::Macros;
use crate::emit::templates::value;
use crate::model::{TableName, TimeZone};
use crate::plan::definition::Definition;
use crate::plan::table::Table;
use crate::sql::Sql;

pub(super) struct Script<'a> {
    sql: &'a Sql,
    macros: &'a Macros,
    steps: Vec<Value>,
    /// The spec in hand, and the zone in which its load converts times.
    owner: Option<TableName>,
    zone: String,
    /// The tables whose loads must wait.
    locked: BTreeSet<TableName>,
}

impl<'a> Script<'a> {
    pub fn new(macros: &'a Macros) -> Self {
        let sql = &macros.emitter.sql;
        Self { sql, macros, steps: Vec::new(), owner: None, zone: String::new(), locked: BTreeSet::new() }
    }

    pub fn turn_to(&mut self, table: &TableName, zone: &TimeZone) {
        (self.owner, self.zone) = (Some(table.clone()), self.sql.text(&zone.name));
    }

    pub fn statements(&mut self, comment: &str, statements: &str) {
        if !statements.trim().is_empty() {
            let comment = self.sql.comment(&format!("{}. {comment}", self.steps.len() + 1));
            self.steps.push(context! { comment, ..self.macros.piece(statements) });
            self.locked.extend(self.owner.clone());
        }
    }

    fn call(&mut self, table: &TableName, comment: &str, name: &str, argument: Value) -> Result<(), Diagnostic> {
        self.statements(comment, &self.macros.call(table, name, argument)?);
        Ok(())
    }

    /// Drops the view of a history that ends, and any that would stand in the way.
    pub fn release_views(&mut self, old: &Table, loses_history: bool) -> Result<(), Diagnostic> {
        let view = |suffix| self.sql.definition(&old.spec.name, "", suffix);
        let history = old.spec.history.as_ref().map(|_| view("_history"));
        let (gone, staying) = if loses_history { (history, None) } else { (None, history) };
        let staying: Vec<_> = [view("_current")].into_iter().chain(staying).collect();
        let comment = format!("Drop the old views of {}.", self.sql.renamed(&old.spec.name));
        self.call(&old.spec.name, &comment, "release_views", context! { gone => Vec::from_iter(gone), staying })
    }

    /// `before` and `after` are the definitions among which the table's own are.
    pub fn change(&mut self, change: &Change, before: &[Definition], after: &[Definition]) -> Result<(), Diagnostic> {
        let name = self.sql.table(&change.name);
        let (Some(old), Some(new)) = (named(before, &name), named(after, &name)) else { return Ok(()) };
        let alteration = Alteration::new(self.sql, change, old, new);
        let (label, values) = (
            self.sql.renamed(&change.name),
            context! { zone => self.zone.as_str(), ..alteration.values(&self.macros.emitter)? },
        );
        let mut call = |is_needed: bool, comment: String, name: &str| {
            if is_needed { self.call(&change.name, &comment, name, values.clone()) } else { Ok(()) }
        };

        let (works, in_place) = (alteration.needs_work_table(), !alteration.is_rebuilt());
        call(
            !in_place,
            format!("This fails if {label} has columns beyond its spec, which would be lost."),
            "count_columns",
        )?;
        call(works, format!("Work out the new rows of {label}. A fault in any stops the script here."), "work_out")?;
        call(!in_place, format!("Make {label} anew."), "replace_table")?;
        call(!in_place, "Copy its rows back, keys included.".into(), "copy_back")?;
        call(in_place, format!("Change the columns of {label}."), "alter")?;
        call(
            in_place && change.rows.kept.is_some(),
            "Delete the versions that are not current.".into(),
            "delete_rows",
        )?;
        call(in_place && alteration.writes(), "Write the new values where they differ.".into(), "write_back")?;
        call(in_place, format!("Complete the definition of {label}."), "complete")?;
        call(works, "Drop the work table.".into(), "drop_work_table")?;
        if !new.first_row.is_empty() && old.first_row.is_empty() {
            self.call(&new.table, &format!("Give {label} its unknown member."), "create_table", value(new))?;
        }
        Ok(())
    }

    /// The side tables that only one spec has. A key store stays, since other specs may share it.
    pub fn add_and_drop_tables(&mut self, before: &[Definition], after: &[Definition]) -> Result<(), Diagnostic> {
        let seen = self.owner.as_ref().map(|owner| self.sql.table(&self.sql.beside(owner, "", "_seen")));
        if let Some(name) = seen.filter(|name| named(before, name).is_some() && named(after, name).is_none()) {
            self.statements("Drop the side table.", &format!("DROP TABLE {name};"));
        }
        for table in after.iter().filter(|table| named(before, &table.name).is_none()) {
            self.call(
                &table.table,
                "Make the side table. Loads fill it from the stored versions.",
                "create_table",
                value(table),
            )?;
        }
        Ok(())
    }

    /// Ends the turn of a spec whose table exists.
    pub fn leave(&mut self) {
        self.owner = None;
    }

    pub fn finish(self) -> Value {
        let locks: Vec<_> = self.locked.iter().map(|table| self.macros.emitter.lock(table)).collect();
        context! { steps => self.steps, locks }
    }
}

fn named<'v>(definitions: &'v [Definition], name: &str) -> Option<&'v Definition> {
    definitions.iter().find(|table| table.name == name)
}
