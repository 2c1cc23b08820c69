//! Compares a table's two definitions, and gives the macros their values.

use std::collections::{HashMap, HashSet};

use minijinja::{Value, context};

use super::change::{Change, Content, Target};
use super::{physical, rows};
use crate::Diagnostic;
use crate::emit::script::Emitter;
use crate::emit::templates::{named_by, value};
use crate::plan::column::Col;
use crate::plan::definition::{ColumnDefinition, Definition, Index, Numbering};
use crate::plan::loss::{self, Loss};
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
        self.new.required && self.new.numbered_by.is_none() && !self.old.is_some_and(|old| old.required)
    }

    fn is_loosened(&self) -> bool {
        self.old.is_some_and(|old| old.required) && !self.new.required
    }

    fn is_retyped(&self) -> bool {
        self.old.is_some_and(|old| old.type_name != self.new.type_name)
    }

    /// Whether it goes into a code page with values that no load has judged for that.
    fn is_narrowed(&self) -> bool {
        self.new.is_varchar && self.old.is_some_and(|old| !old.is_varchar)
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
            || self.is_rewritten()
            || self.columns.iter().any(|column| column.is_tightened() || column.is_loosened())
            || !self.old.is_built_like(self.new);
        needs_more && !self.sql.can().alters_columns
    }

    /// Whether rows change, and nothing tells which stored row each of the new ones is.
    pub fn is_rewritten(&self) -> bool {
        let lasts = |key: &Col| {
            let column = self.columns.iter().find(|column| column.new.name == key.stored);
            column.is_some_and(|column| !column.is_added() && !column.target.is_written(self.sql))
        };
        let is_keyed = !self.change.row_key.is_empty() && self.change.row_key.iter().all(lasts);
        !is_keyed && (self.writes() || self.change.rows.kept.is_some())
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
        let is_users = move |it: &&Column| match it.target.content {
            Content::Kept => true,
            Content::FromOld(_) => !it.is_added() || filled.contains(&it.target.new.label),
            Content::FromNew(_) => false,
        };
        self.columns.iter().filter(|column| column.is_tightened()).filter(is_users).map(|it| &it.target.new)
    }

    /// The columns that may not give back what the migration puts into them.
    fn at_risk(&self) -> impl Iterator<Item = (&Column<'a>, Loss)> {
        let partitions = self.new.storage.partitioning.as_ref().filter(|_| loss::has_named_partitions(self.sql));
        let fills_partitions = move |Column { target, new, .. }: &&Column| {
            partitions.is_some_and(|it| it.columns.contains(&new.name))
                && target.new.is_string()
                && (target.is_written(self.sql) || self.is_rebuilt())
        };
        let narrowed = self.columns.iter().filter(|it| it.is_narrowed()).map(|it| (it, Loss::Characters));
        narrowed.chain(self.columns.iter().filter(fills_partitions).map(|it| (it, Loss::Emptiness)))
    }

    fn is_guarded(&self) -> bool {
        self.change.rows.has_guards() || self.unproven().next().is_some() || self.at_risk().next().is_some()
    }

    pub fn needs_work_table(&self) -> bool {
        self.is_rebuilt() || self.writes() || self.change.rows.kept.is_some() || self.is_guarded()
    }

    /// Whether the table loses rows or its primary key on the way.
    pub fn unsettles_keys(&self) -> bool {
        self.is_rebuilt() || self.change.rows.kept.is_some() || self.is_key_remade()
    }

    fn moves(&self) -> bool {
        physical::moves(self.change, self.old, self.new)
    }

    /// Whether the primary key has the same columns under any names, and each of them `stays`.
    fn keeps_key(&self, stays: fn(&Column) -> bool) -> bool {
        let [old, new] = [self.old, self.new].map(|table| table.primary_key.iter().flat_map(|key| &key.holds));
        let in_key = new.filter_map(|name| self.columns.iter().find(|column| column.new.name == *name));
        in_key.map(|column| column.old.filter(|_| stays(column)).map(|old| &old.name)).eq(old.map(Some))
    }

    fn is_key_remade(&self) -> bool {
        !self.keeps_key(|column| !column.is_retyped())
            || self.old.storage.columnstore != self.new.storage.columnstore
            || self.moves()
    }

    pub fn values(&self, emitter: &Emitter) -> Result<Value, Diagnostic> {
        let sql = self.sql;
        let work_table = sql.table(&sql.beside(&self.change.name, "", "_migrating"));
        let empty_table = self.new.without_stamp().starting_with(Vec::new());
        let is_left_to_the_engine =
            |it: &&Column| it.is_added() && it.new.numbered_by.is_some() && !it.target.is_written(sql);
        let numbered_anew: Vec<_> = self.columns.iter().filter(is_left_to_the_engine).map(|it| &it.new.name).collect();
        Ok(context! {
            table => value(self.new),
            empty_table => value(&empty_table),
            work_table => work_table.as_str(),
            work_view => sql.stage(&self.change.name, "migrated"),
            guard_view => sql.stage(&self.change.name, "migration_guard"),
            old_key => value(&self.old.columns.iter().find(|column| column.numbered_by.is_some())),
            old_width => self.old.columns.len() + self.old.computed.len(),
            copied => value(&self.new.columns.iter().filter(|it| !numbered_anew.contains(&&it.name)).collect::<Vec<_>>()),
            is_guarded => self.is_guarded(),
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
        let is_whole = self.is_rebuilt() || self.is_rewritten();
        let is_in_key = |target: &Target| change.row_key.iter().any(|key| key.label == target.new.label);
        let selected = change.columns.iter().filter(|it| is_whole || it.is_written(sql) || is_in_key(it));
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
        for (Column { target, new, .. }, loss) in self.at_risk() {
            let loses = loss.condition(sql, &target.new.on(alias), new.is_key);
            loses.into_iter().for_each(|condition| rows.stop_if_new(condition, "bad_value", &loss.cause(&new.label)));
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
        let on = self.change.row_key.iter().map(|key| rows::same(self.sql, key, &key.on(alias), &worked_out(key)));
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
            ..context! { ..self.storage(), ..self.indexes() }
        }
    }

    fn storage(&self) -> Value {
        let (old, new) = (&self.old.storage, &self.new.storage);
        let has_other_properties = old.properties != new.properties;
        let unset = old.properties.iter().filter(|old| !new.properties.iter().any(|it| it.name == old.name));
        let is_columnstore_remade = old.columnstore != new.columnstore || self.moves();
        let [old_columnstore, new_columnstore] =
            [old, new].map(|it| it.columnstore.clone().filter(|_| is_columnstore_remade));
        let is_refilled = self.old.is_overwritten != self.new.is_overwritten || has_other_properties;
        context! {
            unset_properties => value(&unset.collect::<Vec<_>>()),
            is_refilled => is_refilled && new.partitioning.is_none(),
            is_recompressed => old.compression != new.compression && new.columnstore.is_none(),
            has_other_tablespace => old.tablespace != new.tablespace,
            moves => self.moves(),
            has_other_properties,
            old_columnstore,
            new_columnstore,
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

    /// An index is made again if it differs, or holds a column that is redefined.
    fn indexes(&self) -> Value {
        let redefined = self.columns.iter().filter(|it| {
            it.is_added() || it.is_retyped() || it.is_loosened() || it.is_tightened() || it.target.is_renamed()
        });
        let redefined: Vec<_> = redefined.collect();
        let (old, new, moves) = (&self.old.indexes, &self.new.indexes, self.moves());
        let is_remade = |index: &&Index| {
            moves
                || !(old.contains(index) && new.contains(index))
                || redefined.iter().any(|it| index.holds.contains(&it.new.name))
        };
        let [old_indexes, new_indexes] = [old, new].map(|all| value(&all.iter().filter(is_remade).collect::<Vec<_>>()));
        let schema = self.sql.qualifier(&self.change.name);

        let (old_key, new_key) = (self.old.primary_key.as_ref(), self.new.primary_key.as_ref());
        let is_key_remade = self.is_key_remade();
        let [old_primary_key, new_primary_key] = [old_key, new_key].map(|key| value(&key.filter(|_| is_key_remade)));
        // An index on one of these holds the whole key, so none stands in their way.
        let is_key_redefined = redefined.iter().any(|it| it.target.new.ignores_case);
        let old_computed = value(&self.old.computed.iter().filter(|_| is_key_redefined).collect::<Vec<_>>());
        let is_rekeyed = !self.keeps_key(|_| true);
        context! { schema, is_rekeyed, old_computed, old_indexes, new_indexes, old_primary_key, new_primary_key }
    }
}
