//! The tables that models build.

use std::collections::HashMap;

use crate::model::{DataType, Role, TableName, Upstream};
use crate::plan::column::Col;
use crate::plan::defaults;
use crate::plan::dimension::side_table::SideTable;
use crate::plan::dimension::writes;
use crate::plan::fact_table::FactTable;
use crate::plan::relation::{Fragment, Named, fragment, named};
use crate::plan::table::Table;
use crate::plan::write::Assignment;
use crate::sql::Sql;
use crate::yaml::Origin;

pub(crate) struct Target {
    pub name: TableName,
    pub origin: Origin,
    pub description: Option<String>,
    /// In table order.
    pub columns: Vec<Column>,
    /// The columns that tell its rows apart, as SQL names them.
    pub unique_key: Vec<String>,
    /// The unknown member's key, and its select list.
    pub unknown: Option<(String, Vec<Fragment>)>,
    /// The flags that a changed spec may have added, each with its value in the rows from before.
    pub flags: Vec<(String, String)>,
    /// The snapshot whose rows it starts with, and what stands there for a valid-to of NULL.
    pub take_over: Option<Upstream>,
    open_end: Option<(String, String)>,
}

pub(crate) struct Column {
    /// As the spec has it, and as SQL does.
    pub label: String,
    pub name: String,
    type_name: String,
    /// Its type as `dimgen_existing` takes it.
    stored_type: String,
    pub description: Option<String>,
    /// Whether it is worked out in whichever integer type the engine likes.
    is_counted: bool,
    /// dbt's generic tests of it.
    pub is_unique: bool,
    pub is_never_null: bool,
    /// The dimension and the column of it that a lookup gives.
    pub refers_to: Option<(TableName, Col)>,
}

impl Column {
    pub(super) fn new(sql: &Sql, column: &Col, is_key: bool) -> Self {
        Self {
            stored_type: stored_type(sql, &column.data_type, is_key),
            label: column.label.clone(),
            name: column.stored.clone(),
            type_name: sql.type_name(&column.data_type),
            description: column.description.clone(),
            is_counted: false,
            is_unique: false,
            is_never_null: false,
            refers_to: None,
        }
    }

    /// A select-list item that has the column's name and type.
    fn item(&self, value: Option<&Fragment>) -> Fragment {
        let Self { name, type_name, .. } = self;
        match value.cloned() {
            None => format!("CAST(NULL AS {type_name}) AS {name}").into(),
            Some(value) if self.is_counted => fragment!["CAST(", value, format!(" AS {type_name}) AS {name}")],
            Some(value) if value == format!("chg.{name}").into() => value,
            Some(value) => fragment![value, format!(" AS {name}")],
        }
    }
}

impl Target {
    pub(super) fn new(name: &TableName, origin: &Origin, description: Option<&str>, columns: Vec<Column>) -> Self {
        let unique_key = columns.iter().take(1).map(|column| column.name.clone()).collect();
        let description = description.map(String::from);
        Self {
            name: name.clone(),
            origin: origin.clone(),
            description,
            columns,
            unique_key,
            unknown: None,
            flags: Vec::new(),
            take_over: None,
            open_end: None,
        }
    }

    pub(super) fn of_dimension(table: &Table) -> Self {
        let spec = &table.spec;
        let column = |(role, column): &(Role, Col)| {
            let own = Column::new(&table.sql, column, *role == Role::BusinessKey);
            let is_integer = matches!(column.data_type, DataType::SmallInt | DataType::Int | DataType::BigInt);
            let is_own = matches!(role, Role::SurrogateKey | Role::DurableKey | Role::Version);
            let is_key = *role == Role::BusinessKey;
            Column {
                is_unique: *role == Role::SurrogateKey
                    || (is_key && spec.history.is_none() && table.key.columns.len() == 1),
                is_never_null: matches!(role, Role::SurrogateKey | Role::ValidFrom)
                    || (is_key && spec.unknown_member.is_none()),
                is_counted: is_integer && (is_own || table.flag(*role).is_some()),
                description: own.description.clone().or(purpose(*role).map(String::from)),
                ..own
            }
        };
        let columns = table.columns.iter().map(column).collect();
        let mut target = Self::new(&spec.name, &spec.origin, spec.description.as_deref(), columns);
        if spec.unknown_member.is_some() {
            let row = Assignment::listed(&writes::unknown_member(table));
            target.unknown = Some((table.unknown_key(), target.select_list(&row, None)));
        }
        if !defaults::is_snapshotted(spec, &table.sql) {
            let unset = |role| Some((table.one(role)?.label.clone(), table.flag_value(role, false)?));
            target.flags = [Role::InferredFlag, Role::DeletedFlag].into_iter().filter_map(unset).collect();
        }
        target.take_over.clone_from(&spec.dbt.take_over);
        let has_open_end = target.take_over.is_some() && spec.dates().is_some_and(|dates| dates.open_end.is_some());
        target.open_end =
            table.one(Role::ValidTo).filter(|_| has_open_end).map(|it| (it.label.clone(), table.open_end()));
        target
    }

    /// What a query takes for a stored NULL, by the column's name in the spec.
    pub fn defaults(&self) -> Vec<(String, String)> {
        self.flags.iter().chain(&self.open_end).cloned().collect()
    }

    pub(super) fn of_side_table(table: &Table) -> Self {
        let side = SideTable::new(table);
        let key: Vec<_> = table.key.columns.iter().chain(side.slot()).collect();
        let columns = key.iter().copied().chain(side.values(table)).enumerate();
        let columns = columns.map(|(index, column)| Column::new(&table.sql, column, index < key.len()));
        Self {
            unique_key: key.iter().map(|column| column.stored.clone()).collect(),
            ..Self::new(&side.name, &table.spec.origin, Some(SideTable::DESCRIPTION), columns.collect())
        }
    }

    pub(super) fn of_fact(fact: &FactTable) -> Self {
        let spec = &fact.spec;
        let in_key = fact.key.columns.len();
        let column = |(index, column): (usize, &Col)| {
            let lookup = fact.joins.iter().find(|join| join.column.label == column.label);
            let refers_to = lookup.and_then(|join| {
                let role = if join.spec.returns_durable_key { Role::DurableKey } else { Role::SurrogateKey };
                Some((join.table.spec.name.clone(), join.table.one(role)?.clone()))
            });
            let is_key = index < in_key;
            Column {
                is_unique: is_key && in_key == 1,
                is_never_null: is_key,
                refers_to,
                ..Column::new(&fact.sql, column, is_key)
            }
        };
        let columns = fact.stored().enumerate().map(column).collect();
        Self {
            unique_key: fact.key.columns.iter().map(|column| column.stored.clone()).collect(),
            ..Self::new(&spec.name, &spec.origin, spec.description.as_deref(), columns)
        }
    }

    /// Every column, from `values` by its name in SQL. The others are those of `alias`, or else NULL.
    pub(super) fn select_list(&self, values: &[Named], alias: Option<&str>) -> Vec<Fragment> {
        let values: HashMap<_, _> = values.iter().map(|it| (&it.name, &it.value)).collect();
        let item = |column: &Column| match (values.get(&column.name), alias) {
            (None, Some(alias)) => format!("{alias}.{}", column.name).into(),
            (value, _) => column.item(value.copied()),
        };
        self.columns.iter().map(item).collect()
    }

    /// Each column's name in the spec, with its type.
    pub fn types(&self) -> Vec<Named> {
        self.columns.iter().map(|column| named(&column.label, column.stored_type.as_str())).collect()
    }
}

/// Text has a word in place of its type, so that a NULL of it can take the collation that staging gives.
fn stored_type(sql: &Sql, data_type: &DataType, is_key: bool) -> String {
    match data_type {
        DataType::String(_) => if is_key { "string key" } else { "string" }.into(),
        _ => sql.type_name(data_type),
    }
}

/// The description of a column that dimgen keeps.
fn purpose(role: Role) -> Option<&'static str> {
    Some(match role {
        Role::SurrogateKey => "The key of this row, which facts hold. It never changes.",
        Role::DurableKey => "The key that all of a member's versions share.",
        Role::Type2Previous => "The last different value before this version.",
        Role::Type6 => "The member's latest value, in every version.",
        Role::Type3Previous => "The value before the latest change.",
        Role::Type3ChangedAt => "When the value last changed.",
        Role::ValidFrom => "When this version starts.",
        Role::ValidTo => "When this version ends.",
        Role::CurrentFlag => "Whether this is the member's current version.",
        Role::DeletedFlag => "Whether the member was deleted in the source.",
        Role::InferredFlag => "Whether this is a placeholder for a member that only facts have named.",
        Role::InferredAt => "When the placeholder was added.",
        Role::Version => "The version's number, from 1.",
        Role::Hash => "A hash of the values whose change adds a version.",
        Role::ChangeReason => "Why this version exists.",
        Role::LastSeen => "The date of the member's latest row.",
        _ => return None,
    })
}
