//! The queries that give facts their dimension keys.

use serde::Serialize;

use super::rows;
use crate::model::Rekey;
use crate::plan::column::{Col, aliased};
use crate::plan::fact_table::FactTable;
use crate::plan::lookup::Join;
use crate::plan::query::{Query, Selects, shape};
use crate::plan::relation::{CteName, Fragment, Relation};
use crate::sql::{Session, any_in_brackets, join};

/// The source's rows, `src`, with their keys.
#[derive(Serialize)]
struct Keyed {
    items: Vec<String>,
    joins: Vec<Fragment>,
}
shape!(Keyed, "queries/fact_lookup.sql");

#[derive(Serialize)]
struct FactChanges {
    table: Relation,
    loaded: Keyed,
    /// The stored facts, `fact`, with their keys put right, and which of them need that.
    rekeyed: Option<Keyed>,
    needs_rekey: String,
    is_new: String,
    is_change: String,
}
shape!(FactChanges, "queries/fact_changes.sql");

impl Keyed {
    fn new(fact: &FactTable, name_of: fn(&Col) -> &str) -> Self {
        let key = |join: &Join| format!("{} AS {}", join.key("src"), name_of(&join.column));
        let read = fact.read().map(|column| aliased(column.on("src"), "src", name_of(column)));
        Self {
            items: read.chain(fact.joins.iter().map(key)).collect(),
            joins: fact.joins.iter().map(|join| join.clause("src")).collect(),
        }
    }
}

/// For people who load the fact in their own way.
pub(crate) fn lookup(fact: &FactTable) -> Query {
    let source = rows::source(fact, Session::Unknown).only(|_| true).query();
    Selects::new(&fact.key, Keyed::new(fact, |column| &column.stored)).after(source.into_ctes(CteName::Staged))
}

/// The facts that are new or differ.
pub(super) fn changes(fact: &FactTable) -> Query {
    let sql = &*fact.sql;
    let miskeyed: Vec<_> = fact.joins.iter().filter_map(|join| Some((join, is_miskeyed(fact, join)?))).collect();
    let corrected = |join: &Join| {
        let stored = join.column.on("fact");
        let corrected = |when| format!("CASE WHEN {when} THEN {} ELSE {stored} END", join.found());
        is_miskeyed(fact, join).map_or(stored.clone(), corrected)
    };
    let keys = fact.key.columns.iter().map(|column| fact.key.matched(column, column.on("fact")));
    let items = keys.chain(fact.columns.iter().map(|column| column.on("fact")));
    let rekeyed = Keyed {
        items: items.chain(fact.joins.iter().map(corrected)).collect(),
        joins: miskeyed.iter().map(|(join, _)| join.clause("fact")).collect(),
    };

    let is_new = join(fact.key.columns.iter().take(1).map(|column| format!("{} IS NULL", column.on("fact"))), "");
    let differences = fact.replaced().map(|column| column.differs("chg", "fact", sql));
    let changes = FactChanges {
        table: (&fact.spec.name).into(),
        loaded: Keyed::new(fact, |column| &column.name),
        rekeyed: (!miskeyed.is_empty()).then_some(rekeyed),
        needs_rekey: any_in_brackets(miskeyed.into_iter().map(|(_, condition)| condition)),
        is_change: any_in_brackets([is_new.clone()].into_iter().chain(differences)),
        is_new,
    };
    let changes = Selects::new(&fact.key, changes);
    changes.after([changes.cte(CteName::Keyed), changes.cte(CteName::Copies)])
}

/// Whether `rekey` replaces the stored key. It never puts -1 in the place of a real one.
fn is_miskeyed(fact: &FactTable, lookup: &Join) -> Option<String> {
    let mut conditions = vec![format!("{} <> {}", lookup.found(), lookup.column.on("fact"))];
    conditions.extend(lookup.spec.returns_durable_key.then(|| format!("{} <> -1", lookup.found())));
    if let Rekey::Days(days) = lookup.spec.rekey? {
        let (sql, grain) = (&*fact.sql, lookup.table.spec.grain);
        let since = sql.add_days(&sql.cut(&fact.change_date(), grain), -i64::from(days), grain);
        conditions.push(format!("{} >= {since}", lookup.date("fact")?));
    }
    Some(join(conditions, " AND "))
}
