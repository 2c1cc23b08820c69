//! A column's names: in its table, and in the stages of a load.

use std::ops::Deref;
use std::sync::Arc;

use super::names::Namer;
use crate::dialect::data::Pattern;
use crate::model::{Column, DataType};
use crate::sql::Sql;

#[derive(Clone, Debug)]
pub(crate) struct Col(Arc<Names>);

#[derive(Clone, Debug)]
pub(crate) struct Names {
    /// As the spec has it.
    pub label: String,
    pub stored: String,
    /// The stored name, unless a work column has it.
    pub name: String,
    pub data_type: DataType,
    pub description: Option<String>,
    pub null: String,
    pub ignores_case: bool,
    /// Of a key part: whether NULL is one of its values.
    pub is_nullable: bool,
    /// With `unchanged_when`, the staged column that is 1 where a row states a value, and 0 for a marker or a delete.
    pub is_stated: Option<String>,
    /// What such a column has where there is no value before a marker, if not NULL.
    pub default: Option<String>,
    /// How it is lowered if it ignores case, and under which collation of dimgen's making.
    pub(super) lower_case: &'static Pattern,
    pub(super) collation: Option<String>,
    /// Its value in the state before, in the member's first and last states, and the number of its run of equal values.
    pub old: String,
    pub first: String,
    pub last: String,
    pub run: String,
    pub previous: Option<Col>,
    pub current: Option<Col>,
    pub changed_at: Option<Col>,
}

impl Names {
    pub fn new(namer: &mut Namer, label: &str, data_type: &DataType) -> Self {
        Self {
            label: label.to_owned(),
            stored: namer.sql.name(label),
            name: namer.free(label),
            null: namer.sql.null(data_type),
            data_type: data_type.clone(),
            description: None,
            ignores_case: false,
            is_nullable: false,
            is_stated: None,
            default: None,
            lower_case: &namer.sql.spell().lower_case,
            collation: None,
            old: String::new(),
            first: String::new(),
            last: String::new(),
            run: String::new(),
            previous: None,
            current: None,
            changed_at: None,
        }
    }
}

impl Deref for Col {
    type Target = Names;

    fn deref(&self) -> &Names {
        &self.0
    }
}

impl From<Names> for Col {
    fn from(names: Names) -> Self {
        Self(Arc::new(names))
    }
}

impl Col {
    pub fn new(namer: &mut Namer, column: &Column) -> Self {
        Names { description: column.description.clone(), ..Names::new(namer, &column.name, &column.data_type) }.into()
    }

    pub fn of_key_part(namer: &mut Namer, part: &Column) -> Self {
        Names { is_nullable: part.nullable, ..Names::clone(&Self::new(namer, part)) }.into()
    }

    pub fn is_string(&self) -> bool {
        matches!(self.data_type, DataType::String(_))
    }

    pub fn is_native(&self) -> bool {
        matches!(self.data_type, DataType::Native(_))
    }

    /// The column of the relation `alias`. No alias is the stage being read, and `old` is the state before in it.
    pub fn on(&self, alias: &str) -> String {
        match alias {
            "" => self.name.clone(),
            "old" => self.old.clone(),
            _ if is_stage(alias) => format!("{alias}.{}", self.name),
            _ => format!("{alias}.{}", self.stored),
        }
    }

    pub fn differs(&self, left: &str, right: &str, sql: &Sql) -> String {
        sql.differs(&self.on(left), &self.on(right), &self.data_type)
    }
}

/// Queries call a stage `src`, `chg` or `ver`, and a stored table anything else.
pub(super) fn is_stage(alias: &str) -> bool {
    matches!(alias, "" | "src" | "chg" | "ver")
}

/// An item of a select list, with `AS` unless it is the column of that name in `alias`.
pub(crate) fn aliased(value: String, alias: &str, name: &str) -> String {
    if value == format!("{alias}.{name}") { value } else { format!("{value} AS {name}") }
}
