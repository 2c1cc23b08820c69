//! A dimension's lookups with `missing: infer`, which add placeholders to other dimensions.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::placeholders::{self, Mentions};
use super::{dating, lookups, rows};
use crate::dialect::data::Staging;
use crate::model::{Missing, TableName};
use crate::plan::relation::Stage;
use crate::plan::routine::Step;
use crate::plan::table::Table;
use crate::sql::join;

/// The dimensions that its load writes to, itself included, in the order in which every load locks them.
pub(super) fn written(table: &Arc<Table>) -> Vec<&Arc<Table>> {
    let targets = table.spec.lookups().zip(&table.looked_up).filter(|(lookup, _)| lookup.missing == Missing::Infer);
    let tables = targets.map(|(_, target)| target).chain([table]);
    tables.map(|it| (&it.spec.name, it)).collect::<BTreeMap<&TableName, _>>().into_values().collect()
}

/// Puts their steps into a load's, whose first reads the source.
///
/// The guard judges rows that have their keys. So where stages keep their rows, placeholders come before it, and a
/// refusal rolls them back. Views see them whenever they are written, so there they wait for the guard.
pub(super) fn add_to(steps: &mut Vec<Step>, table: &Table) {
    let inferring = lookups::all(table).into_iter().filter(|it| it.join.spec.missing == Missing::Infer);
    let own = inferring.zip(1..).flat_map(|(outrigger, number)| {
        let dating = dating::columns(table).into_iter().map(|name| format!("src.{name}"));
        let is_sound = rows::source(table).has_problems().then(|| "src.problem IS NULL".into());
        let order = Some(join([table.key.order("src")].into_iter().chain(dating), ", "));
        let mentions =
            Mentions { rows: Stage::Source, order, condition: is_sound, change_date: table.change_date.clone() };
        placeholders::add(&outrigger.join, mentions, number)
    });
    let guard = steps.iter().position(|step| matches!(step, Step::Guard(_)));
    let place = guard.filter(|_| table.sql.can().staging == Staging::Views).unwrap_or(0) + 1;
    let later = steps.split_off(place.min(steps.len()));
    steps.extend(own.chain(later));
}
