//! Compares a table's two definitions, and gives the macros their values.

use std::collections::{HashMap, HashSet};

use minijinja::{Value, context};

use super::change::{Change, Content, Target};
use crate::Diagnostic;
use crate::emit::script::Emitter;
use crate::emit::templates::{named_by, value};
use crate::plan::column::Col;
use crate::plan::definition::{ColumnDefinition, Definition, Index, Numbering};
use crate::plan::relation::named;
use crate::sql::{Sql, any_in_brackets, join};

pub(super) struct Alteration<'a> {
    sql: &'a Sql,
    change: &'a Change,
    old: &'a Definition,
    new: &'a Definition,
    columns: Vec<Column<'a>>,
}

/// A column with its two definitions.
struct Column<'a> {
    target: &'a Target,
    /// `None` if the column is added.
    old: Option<&'a ColumnDefinition>,
    new: &'a ColumnDefinition,
}

impl Column<'_> {
    fn is_added(&self) -> bool {
        self.old.is_none()
    }

    fn is_tightened(&self) -> bool {
        self.new.required && !self.old.is_some_and(|old| old.required)
    }

    fn is_loosened(&self) -> bool {
        self.old.is_some_and(|old| old.required) && !self.new.required
    }

    fn is_retyped(&self) -> bool {
        self.old.is_some_and(|old| old.type_name != self.new.type_name)
    }

    fn is_redescribed(&self) -> bool {
        self.old.and_then(|old| old.description.as_ref()) != self.new.description.as_ref()
    }
}

impl<'a> Alteration<'a> {
    pub fn new(sql: &'a Sql, change: &'a Change, old: &'a Definition, new: &'a Definition) -> Self {
        let [before, after] =
            [old, new].map(|table| table.columns.iter().map(|it| (&it.name, it)).collect::<HashMap<_, _>>());
        let columns = change.columns.iter().filter_map(|target| {
            let old = target.old.as_ref().filter(|_| !target.is_replaced(sql)).and_then(|old| before.get(&old.stored));
            Some(Column { target, old: old.copied(), new: after.get(&target.new.stored)? })
        });
        Self { sql, change, old, new, columns: columns.collect() }
    }

    /// Any engine can add a column that may be NULL, and update rows.
    pub fn is_rebuilt(&self) -> bool {
        let needs_more = self.change.alters_columns(self.sql)
            || self.change.rows.kept.is_some()
            || self.columns.iter().any(|column| column.is_tightened() || column.is_loosened())
            || !self.old.is_built_like(self.new);
        needs_more && !self.sql.can().alters_columns
    }

    fn written(&self) -> impl Iterator<Item = &'a Target> {
        self.change.columns.iter().filter(|target| target.is_written(self.sql))
    }

    pub fn writes(&self) -> bool {
        self.written().next().is_some()
    }

    /// The columns that become NOT NULL with values that are the user's.
    fn unproven(&self) -> impl Iterator<Item = &Col> {
        let filled: HashSet<_> = self.change.rows.filled.iter().map(|column| &column.label).collect();
        let tightened = self.columns.iter().filter(|column| column.is_tightened()).map(|column| column.target);
        tightened.filter(move |it| it.content == Content::Kept || filled.contains(&it.new.label)).map(|it| &it.new)
    }

    pub fn needs_work_table(&self) -> bool {
        self.is_rebuilt() || self.writes() || self.change.rows.kept.is_some() || self.unproven().next().is_some()
    }

    pub fn values(&self, emitter: &Emitter) -> Result<Value, Diagnostic> {
        let sql = self.sql;
        let work_table = sql.table(&sql.beside(&self.change.name, "", "_migrating"));
        let empty_table = self.new.without_stamp().starting_with(Vec::new());
        Ok(context! {
            table => value(self.new),
            empty_table => value(&empty_table),
            work_table => work_table.as_str(),
            work_view => sql.stage(&self.change.name, "migrated"),
            guard_view => sql.stage(&self.change.name, "migration_guard"),
            old_key => value(&self.old.columns.iter().find(|column| column.numbered_by.is_some())),
            old_columns => value(&self.old.columns),
            is_guarded => self.change.rows.has_guards() || self.unproven().next().is_some(),
            query => self.query(emitter, &work_table)?,
            update => self.update(&work_table),
            ..self.alterations()
        })
    }

    fn query(&self, emitter: &Emitter, work_table: &str) -> Result<String, Diagnostic> {
        let (sql, change, alias) = (self.sql, self.change, self.change.rows.alias);
        let aliased = |value: String, column: &Col| {
            if value == column.on(alias) { value } else { format!("{value} AS {}", column.stored) }
        };
        // A work table could inherit the identity of a bare column, and number the rows anew.
        let identity = self.columns.iter().find(|column| column.new.numbered_by == Some(Numbering::Identity));
        let converted = change.columns.iter().map(|target| match target.value(sql, alias) {
            bare if identity.is_some_and(|it| it.new.name == target.new.stored) && !target.is_retyped(sql) => {
                aliased(sql.cast(&bare, &target.new.data_type), &target.new)
            }
            value => aliased(value, &target.new),
        });
        let is_rebuilt = self.is_rebuilt();
        let is_in_key = |target: &Target| change.row_key.iter().any(|key| key.label == target.new.label);
        let selected = change.columns.iter().filter(|it| is_rebuilt || it.is_written(sql) || is_in_key(it));
        let selected = selected.map(|Target { new, content, .. }| match content {
            Content::FromNew(value) => aliased(value.clone(), new),
            _ => new.on(alias),
        });
        let mut rows = change.rows.clone();
        for column in self.unproven() {
            rows.stop_if_new(
                format!("{} IS NULL", column.on(alias)),
                "bad_value",
                &format!("{} is NULL", column.label),
            );
        }
        let source = rows.fill.as_ref().map(|fill| emitter.query(&change.name, &fill.source, "")).transpose()?;
        let values = context! {
            table => sql.table(&change.name),
            converted => converted.collect::<Vec<_>>(),
            selected => selected.collect::<Vec<_>>(),
            into => sql.spell().into.of(work_table),
            ..rows.values(source)
        };
        emitter.templates.part("migrate/rows.sql", named_by(&emitter.naming(&change.name), values))
    }

    /// The values of a load's update step.
    fn update(&self, work_table: &str) -> Value {
        let alias = self.change.rows.alias;
        let worked_out = |column: &Col| format!("chg.{}", column.stored);
        let on = self.change.row_key.iter().map(|key| format!("{} = {}", key.on(alias), worked_out(key)));
        let written = || self.written().map(|target| &target.new);
        let differences = written().map(|it| self.sql.differs(&it.on(alias), &worked_out(it), &it.data_type));
        context! {
            table => self.sql.table(&self.change.name),
            alias,
            stage => work_table,
            on => join(on, " AND "),
            assignments => value(&written().map(|column| named(&column.stored, worked_out(column))).collect::<Vec<_>>()),
            conditions => vec![any_in_brackets(differences)],
        }
    }

    fn alterations(&self) -> Value {
        let picked = |pick: fn(&Column) -> bool| -> Vec<Value> {
            let with_history = |column: &Column| {
                let (is_retyped, is_loosened) = (column.is_retyped(), column.is_loosened());
                let stays_required = !column.is_tightened() && column.new.required;
                context! { is_retyped, is_loosened, stays_required, ..value(column.new) }
            };
            self.columns.iter().filter(|column| pick(column)).map(with_history).collect()
        };
        let replaced =
            self.change.columns.iter().filter(|it| it.is_replaced(self.sql)).filter_map(|it| it.old.as_ref());
        context! {
            dropped => self.change.dropped.iter().chain(replaced).map(|it| it.stored.clone()).collect::<Vec<_>>(),
            renamed => self.renames(),
            altered => picked(|column| column.is_retyped() || column.is_loosened()),
            added => picked(|column| column.is_added()),
            tightened => picked(|column| column.is_tightened()),
            described => picked(|column| column.is_redescribed()),
            is_redescribed => self.old.description != self.new.description,
            is_refilled => self.old.is_overwritten != self.new.is_overwritten,
            ..self.indexes()
        }
    }

    /// A column whose new name is still in use, as in a swap, goes by way of a spare one.
    fn renames(&self) -> Vec<Value> {
        let sql = self.sql;
        let renamed = self.columns.iter().filter(|column| !column.is_added() && column.target.is_renamed());
        let renamed: Vec<_> =
            renamed.filter_map(|it| Some((&it.target.old.as_ref()?.label, &it.target.new.label))).collect();
        let in_use: HashSet<_> = renamed.iter().map(|(from, _)| from.to_lowercase()).collect();
        let rename = |from: &str, to: &str| {
            let path = sql.text(&format!("{}.{}", sql.table(&self.change.name), sql.name(from)));
            context! { from => sql.name(from), to => sql.name(to), path, text => sql.text(to) }
        };
        let (blocked, free): (Vec<_>, Vec<_>) =
            renamed.into_iter().partition(|(_, to)| in_use.contains(&to.to_lowercase()));
        let spare = || (1..).map(|number| format!("dimgen_renamed_{number}")).zip(&blocked);
        let away = spare().map(|(spare, (from, _))| rename(from, &spare));
        let direct = free.iter().map(|(from, to)| rename(from, to));
        away.chain(direct).chain(spare().map(|(spare, (_, to))| rename(&spare, to))).collect()
    }

    /// An index is made again if it differs, or holds a column that is redefined. So is a primary key, unless only renamed.
    fn indexes(&self) -> Value {
        let redefined = self.columns.iter().filter(|it| {
            it.is_added() || it.is_retyped() || it.is_loosened() || it.is_tightened() || it.target.is_renamed()
        });
        let redefined: Vec<_> = redefined.collect();
        let (old, new) = (&self.old.indexes, &self.new.indexes);
        let is_remade = |index: &&Index| {
            !(old.contains(index) && new.contains(index))
                || redefined.iter().any(|it| index.holds.contains(&it.new.name))
        };
        let [old_indexes, new_indexes] = [old, new].map(|all| value(&all.iter().filter(is_remade).collect::<Vec<_>>()));
        let renamed_table = self.sql.renamed(&self.change.name);
        let schema: String =
            [renamed_table.catalog, renamed_table.schema].iter().flatten().map(|it| self.sql.name(it) + ".").collect();

        let (old_key, new_key) = (self.old.primary_key.as_ref(), self.new.primary_key.as_ref());
        let is_in_key = |column: &Column| new_key.is_some_and(|key| key.holds.contains(&column.new.name));
        let is_key_remade =
            old_key.is_some() != new_key.is_some() || redefined.iter().any(|it| it.is_retyped() && is_in_key(it));
        let [old_primary_key, new_primary_key] = [old_key, new_key].map(|key| value(&key.filter(|_| is_key_remade)));
        // Every index holds the whole key, so none stands in the way of these.
        let is_key_redefined = redefined.iter().any(|it| it.target.new.ignores_case);
        let old_computed = value(&self.old.computed.iter().filter(|_| is_key_redefined).collect::<Vec<_>>());
        context! { schema, old_computed, old_indexes, new_indexes, old_primary_key, new_primary_key }
    }
}
