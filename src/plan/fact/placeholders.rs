//! The inferred members that a fact load adds to a dimension.

use serde::Serialize;

use crate::model::{BEGINNING, Role};
use crate::plan::dimension::numbering::{self, NewRows};
use crate::plan::dimension::writes;
use crate::plan::fact_table::FactTable;
use crate::plan::key::Key;
use crate::plan::lookup::Join;
use crate::plan::query::{Selects, shape};
use crate::plan::relation::{CteName, Named, Stage, named};
use crate::plan::routine::Step;
use crate::plan::write::{Change, Write};
use crate::sql::join;

#[derive(Serialize)]
struct Placeholders {
    known: Vec<Named>,
    mentioned_member: String,
    names_member: String,
    is_member: String,
    fact_order: String,
    /// The fact's change date, if the stage must carry it.
    load_date: Option<String>,
}
shape!(Placeholders, "queries/placeholders.sql");

/// `number` tells this lookup's stages from the others'.
pub(super) fn add(fact: &FactTable, lookup: &Join, number: usize) -> Vec<Step> {
    let (sql, table, stage) = (&*fact.sql, &lookup.table, Stage::Unseen(number));
    let keys = table.key.columns.iter().zip(lookup.key_values("src"));
    let placeholders = Placeholders {
        known: lookup.known_values().map(|(column, value)| named(&column.name, value)).collect(),
        mentioned_member: join(keys.map(|(column, value)| Key::folded(column, value)), ", "),
        names_member: lookup.names_member(),
        is_member: lookup.is_member("dim", "src"),
        fact_order: fact.key.order("src"),
        load_date: (sql.stages_carry_date() && table.has(Role::InferredAt)).then(|| fact.change_date()),
    };
    let placeholders = Selects::new(table, placeholders);
    let comment =
        format!("The members that {} names and {} has never had.", lookup.column.label, sql.renamed(&table.spec.name));
    let mut steps = vec![Step::derive(stage, comment, placeholders.after([placeholders.cte(CteName::Mentions)]))];
    steps.extend(numbering::fill_store(table, Stage::UnseenKeys(number), stage, None));

    let made = table.spec.dates().map(|_| table.moment(BEGINNING));
    let rows = NewRows { made, order: None, versions_before: "0".into(), knows_durable_key: false };
    let mut insert = numbering::keyed_insert(table, &rows);
    insert.comment = "Add a placeholder for each.".into();
    insert.assignments.extend(writes::placeholder(table, |role, column| match role {
        Role::InferredAt => Some(sql.written_date(&fact.change_date())),
        Role::BusinessKey => Some(column.on("chg")),
        _ => lookup.fill.iter().any(|(target, _)| target.label == column.label).then(|| column.on("chg")),
    }));
    let on = table.key.same("dim", "chg");
    steps.push(Step::Write(Write::of(&table.spec.name, "dim", stage, on, Change::Insert(insert))));
    steps
}
