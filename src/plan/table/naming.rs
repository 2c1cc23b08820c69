//! The names that a dimension's columns have in its stages.

use std::collections::{HashMap, HashSet};

use crate::model::{Attribute, DataType, Dimension, Field, KeyMatch, Role};
use crate::plan::column::{Col, Names};
use crate::plan::names::Namer;
use crate::sql::Sql;

/// Users' columns choose their names first, then the work columns that go with them.
pub(super) fn columns(spec: &Dimension, sql: &Sql) -> Vec<(Role, Col)> {
    let fields = spec.fields();
    let mut namer = Namer::new(sql);
    let named: Vec<Names> = fields.iter().map(|field| Names::new(&mut namer, field.name, &field.data_type)).collect();
    // In a Type 1.5 column NULL means "as before" already.
    let is_marked = |it: &&Attribute| !it.markers.is_empty() && !it.rule.role().ignores_null();
    let marked: HashSet<_> = spec.attributes.iter().filter(is_marked).map(|it| it.column.name.as_str()).collect();
    let mut followers: HashMap<Role, Col> = HashMap::new();
    let mut columns = Vec::new();
    // Backwards, since `previous` and its like come after the column that they follow.
    for (Field { role, column, .. }, mut names) in fields.iter().zip(named).rev() {
        names.old = namer.free(&format!("old_{}", names.label));
        if role.is_attribute() {
            [names.first, names.last, names.run] =
                ["first", "last", "run"].map(|what| namer.free(&format!("{what}_of_{}", names.label)));
            names.previous = followers.remove(&Role::Type2Previous).or(followers.remove(&Role::Type3Previous));
            names.current = followers.remove(&Role::Type6);
            names.changed_at = followers.remove(&Role::Type3ChangedAt);
        }
        if column.is_some_and(|column| column.name == names.label) {
            names.description = column.and_then(|column| column.description.clone());
        }
        names.ignores_case = *role == Role::BusinessKey
            && spec.key_match == KeyMatch::IgnoreCase
            && matches!(names.data_type, DataType::String(_));
        names.is_nullable = *role == Role::BusinessKey && column.is_some_and(|column| column.nullable);
        if role.is_attribute() && marked.contains(names.label.as_str()) {
            names.is_stated = Some(namer.free(&format!("has_{}", names.label)));
            names.default = column.and_then(|it| Some(sql.typed_constant(it.default.as_ref()?, &it.data_type)));
        }
        names.collation = sql.collation(&spec.name).filter(|_| names.ignores_case);
        let column = Col::from(names);
        followers.insert(*role, column.clone());
        columns.push((*role, column));
    }
    columns.reverse();
    columns
}
