//! Strings that a column would not give back, because of its `physical` design, and the guards on them.

use std::collections::HashSet;

use super::fact_table::FactTable;
use super::source::{Raw, Reader};
use super::table::Table;
use super::varchar;
use crate::dialect::data::Partitions;
use crate::model::{Column, DataType, Design, Lookup, Missing};
use crate::sql::Sql;

#[derive(Clone, Copy)]
pub(crate) enum Loss {
    /// A code page lacks some.
    Characters,
    /// Delta keeps a partition's value in a folder's name, where an empty one is NULL.
    Emptiness,
}

impl Loss {
    const ALL: [Self; 2] = [Self::Characters, Self::Emptiness];

    pub fn condition(self, sql: &Sql, value: &str, is_key: bool) -> Option<String> {
        let text = if is_key { Sql::staged_key } else { Sql::staged };
        match self {
            Self::Characters => sql.loses_characters(value, is_key),
            Self::Emptiness => Some(format!("{} = ''", text(sql, value, &DataType::String(None)))),
        }
    }

    pub fn cause(self, label: &str) -> String {
        match self {
            Self::Characters => format!("{label} has characters that varchar would lose"),
            Self::Emptiness => format!("{label} is empty, which a partition would store as NULL"),
        }
    }

    /// The names of the spec's columns whose values are at risk, if only in a column that follows them.
    pub fn in_dimension(self, table: &Table) -> HashSet<&str> {
        let design = table.spec.physical.in_dialect(table.sql.dialect);
        match self {
            Self::Characters => varchar::of_dimension(table).into_iter().map(|column| column.label.as_str()).collect(),
            Self::Emptiness if design.partition_by.is_none() => HashSet::new(),
            Self::Emptiness => (table.spec.fields().into_iter().zip(table.all(|_| true)))
                .filter(|(_, column)| column.is_string() && names_partitions(&table.sql, design, &column.label))
                .filter(|(field, _)| table.spec.lookups().all(|lookup| lookup.name != field.name))
                .map(|(field, _)| field.column.map_or(field.name, |column| &column.name))
                .collect(),
        }
    }

    pub fn in_fact(self, fact: &FactTable) -> HashSet<&str> {
        let design = fact.spec.physical.in_dialect(fact.sql.dialect);
        let columns = match self {
            Self::Characters => varchar::of_fact(fact),
            Self::Emptiness => {
                fact.read().filter(|it| it.is_string() && names_partitions(&fact.sql, design, &it.label)).collect()
            }
        };
        columns.into_iter().map(|column| column.label.as_str()).collect()
    }

    /// Each column comes with whether it is a key's.
    fn guard_columns<'a>(self, sql: &Sql, columns: impl Iterator<Item = (&'a Column, bool)>, reader: &mut Reader) {
        for (column, is_key) in columns {
            let raw = reader.value(column);
            self.guard(sql, &column.name, &raw, is_key, reader);
        }
    }

    fn guard_placeholders(self, lookup: &Lookup, target: &Table, reader: &mut Reader) {
        let at_risk = if lookup.missing == Missing::Infer { self.in_dimension(target) } else { HashSet::new() };
        let keys = target.key.columns.iter().zip(&lookup.matches).map(|(part, from)| (&part.label, from, true));
        let filled = lookup.fill.iter().map(|(name, from)| (name, from, false));
        for (label, from, is_key) in keys.chain(filled).filter(|(label, ..)| at_risk.contains(label.as_str())) {
            let raw = reader.named(from);
            self.guard(&target.sql, label, &raw, is_key, reader);
        }
    }

    fn guard(self, sql: &Sql, label: &str, raw: &Raw, is_key: bool, reader: &mut Reader) {
        self.condition(sql, &raw.sql, is_key).into_iter().for_each(|loses| reader.refuse(loses, &self.cause(label)));
    }
}

/// Whether a partition's value is kept as a folder's name.
pub(crate) fn has_named_partitions(sql: &Sql) -> bool {
    sql.physical().partitions == Some(Partitions::Values) && !sql.is_iceberg()
}

fn names_partitions(sql: &Sql, design: &Design, label: &str) -> bool {
    let mut named = design.partition_by.iter().flat_map(|it| &it.columns);
    has_named_partitions(sql) && named.any(|name| name.to_lowercase() == label.to_lowercase())
}

/// Refuses the source's values that would not come back from their columns, the placeholders' included.
pub(super) fn guard_dimension(table: &Table, reader: &mut Reader) {
    for loss in Loss::ALL {
        let (spec, at_risk) = (&table.spec, loss.in_dimension(table));
        let keys = spec.business_key.iter().chain(spec.given_key()).map(|part| (part, true));
        let read = spec.attributes.iter().map(|attribute| (&attribute.column, false));
        loss.guard_columns(&table.sql, keys.chain(read).filter(|(it, _)| at_risk.contains(it.name.as_str())), reader);
        spec.lookups()
            .zip(&table.looked_up)
            .for_each(|(lookup, target)| loss.guard_placeholders(lookup, target, reader));
    }
}

pub(super) fn guard_fact(fact: &FactTable, reader: &mut Reader) {
    for loss in Loss::ALL {
        let (spec, at_risk) = (&fact.spec, loss.in_fact(fact));
        let read = spec.key.iter().map(|part| (part, true)).chain(spec.columns.iter().map(|column| (column, false)));
        loss.guard_columns(&fact.sql, read.filter(|(it, _)| at_risk.contains(it.name.as_str())), reader);
        fact.joins.iter().for_each(|join| loss.guard_placeholders(&join.spec, &join.table, reader));
    }
}
