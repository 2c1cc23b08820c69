//! Where each column of a fact comes from.

use std::collections::{HashMap, HashSet};

use super::change::{Change, Content, Target};
use super::columns;
use super::review::Review;
use super::rows::{Fill, Rows};
use crate::model::{Fact, Lookup, Missing};
use crate::plan::column::Col;
use crate::plan::fact;
use crate::plan::fact_table::FactTable;
use crate::plan::lookup::Join;
use crate::plan::relation::{Relation, fragment};
use crate::plan::table::Table;
use crate::sql::Session;

/// It runs after the changes of the dimensions.
pub(super) fn change(old: &FactTable, new: &FactTable, review: &mut Review) -> Change {
    // A new field does not compile until it is judged here. The unnamed ones show in the columns or the definitions.
    let Fact {
        name,
        key: _,
        columns: _,
        lookups: _,
        description: _,
        source: _,
        allow_future: _,
        origin: _,
        filter: _,
        order_by: _,
        load: _,
        deletes: _,
        surrogate_key: _,
        key_parts: _,
        audit: _,
        dbt: _,
    } = &new.spec;
    let dialect = new.sql.dialect;
    columns::is_same_key("key", &old.key.columns, &new.key.columns, dialect, review);
    let keys = old.key.columns.iter().zip(&new.key.columns);
    let mut targets: Vec<_> = keys.map(|(old, new)| Target::kept(Some(old), new)).collect();
    let mut rows = Rows::new(name, "fact", &old.key, &new.key);

    let pairs = columns::paired(&Vec::from_iter(&old.columns), &Vec::from_iter(&new.columns), review);
    for column in &new.columns {
        let mut target = Target::kept(pairs.get(&column.label).copied(), column);
        match &target.old {
            Some(before) => columns::judge_type(before, column, dialect, review),
            None => target.content = Content::FromOld(rows.source_value(column)),
        }
        targets.push(target);
    }
    rows.fill = (!rows.filled.is_empty()).then(|| Fill {
        source: fact::rows::source(new, Session::Unknown).query(),
        stored_rows: Relation::from(&old.spec.name).into(),
        row_key: old.key.columns.clone(),
        conditions: vec![old.key.equals("fact", new.key.columns.iter().map(|column| column.on("src")))],
        dating: Vec::new(),
    });

    let old_labels = targets.iter().filter_map(|it| Some((it.new.label.clone(), it.old.as_ref()?.label.clone())));
    let facts = Facts { old, new, old_labels: old_labels.collect() };
    let [was, is] = [old, new].map(|fact| fact.joins.iter().map(|join| &join.column).collect::<Vec<_>>());
    let pairs = columns::paired(&was, &is, review);
    for join in &new.joins {
        let before = pairs.get(&join.column.label);
        let before = before.and_then(|before| old.joins.iter().find(|old| old.column.label == before.label));
        let mut target = Target::kept(before.map(|before| &before.column), &join.column);
        if before.is_none_or(|before| !facts.find_the_same(before, join)) {
            target.content = look_up(before, join, &mut rows, review);
        }
        targets.push(target);
    }

    let carried: HashSet<_> = targets.iter().filter_map(|target| Some(&target.old.as_ref()?.label)).collect();
    let stored = old.columns.iter().map(|column| ("columns", column)).chain(was.into_iter().map(|it| ("lookups", it)));
    let dropped: Vec<_> = stored.filter(|(_, column)| !carried.contains(&column.label)).collect();
    dropped.iter().for_each(|(list, column)| columns::judge_drop(list, column, review));
    let dropped = dropped.into_iter().map(|(_, column)| column.clone()).collect();
    Change { name: name.clone(), columns: targets, dropped, row_key: new.key.columns.clone(), rows }
}

struct Facts<'a> {
    old: &'a FactTable,
    new: &'a FactTable,
    /// The old label of each stored column, by its new one.
    old_labels: HashMap<String, String>,
}

impl Facts<'_> {
    /// Whether the keys that `old` stored are those that `new` would give.
    fn find_the_same(&self, old: &Join, new: &Join) -> bool {
        // The unnamed fields say only what later loads do.
        let Lookup {
            matches,
            at,
            nearest,
            returns_durable_key,
            dimension: _,
            missing: _,
            fill: _,
            rekey: _,
            when_null: _,
            name: _,
            description: _,
        } = &new.spec;
        let is_same_input = |(was, is): (&String, &String)| match (self.old.spec.stored(was), self.new.spec.stored(is))
        {
            (Some(was), Some(is)) => self.old_labels.get(&is.name) == Some(&was.name),
            _ => was.eq_ignore_ascii_case(is),
        };
        let is_same_date = match (&old.spec.at, at) {
            (Some(was), Some(is)) => is_same_input((was, is)),
            (was, is) => was == is,
        };
        let has_dates = old.table.spec.dates().is_some() && new.table.spec.dates().is_some();
        old.table.sql.table(&old.table.spec.name) == new.table.sql.table(&new.table.spec.name)
            && old.spec.returns_durable_key == *returns_durable_key
            && old.spec.matches.iter().zip(matches).all(is_same_input)
            && (!has_dates || (is_same_date && old.spec.nearest == *nearest))
    }
}

fn look_up(old: Option<&Join>, new: &Join, rows: &mut Rows, review: &mut Review) -> Content {
    let label = &new.column.label;
    if !new.can_repeat() {
        let help = "list what `match` and `at` read under `columns`, so that stored facts can be looked up";
        review.refuse(&["lookups", label], &format!("the lookup `{label}` is new or finds other rows"), help);
    } else if let Some(old) = old.map(|old| &old.column.label) {
        review.lose(
            &["lookups", old],
            &format!("the keys in `{old}`, which are looked up again"),
            "give the new lookup its own name",
        );
    }
    rows.joins.push(new.clause("fact"));
    if new.spec.missing != Missing::Fail {
        return Content::FromNew(new.found_or_unknown());
    }
    let cause = format!("{} has no version to give {label}", new.table.sql.renamed(&new.table.spec.name));
    rows.stop_if_new(format!("{} IS NULL", new.found()), "missing_member", &cause);
    Content::FromNew(new.found())
}

/// Points the facts at the versions that stay when `dimension` loses its history. It runs before that.
pub(super) fn without_old_versions(fact: &FactTable, dimension: &Table) -> Option<Change> {
    let key = dimension.row_key.on("dim");
    let window = format!("PARTITION BY {} ORDER BY {}", dimension.key.member("dim"), dimension.latest_first());
    let select = format!(
        "(SELECT {key} AS old_key, FIRST_VALUE({key}) OVER ({window} ROWS UNBOUNDED PRECEDING) AS new_key FROM "
    );
    let successors = fragment![select, dimension.relation(), " AS dim)"];
    let mut rows = Rows::new(&fact.spec.name, "fact", &fact.key, &fact.key);
    let kept = |column: &Col| Target::kept(Some(column), column);
    let mut columns: Vec<_> = fact.key.columns.iter().chain(&fact.columns).map(kept).collect();
    for Join { table, spec, column, alias, .. } in &fact.joins {
        let mut target = kept(column);
        if table.spec.name == dimension.spec.name && !spec.returns_durable_key {
            let on = format!(" AS {alias}\n    ON {alias}.old_key = {}", column.on("fact"));
            rows.joins.push(fragment!["LEFT JOIN ", successors.clone(), on]);
            target.content = Content::FromNew(format!("COALESCE({alias}.new_key, {})", column.on("fact")));
        }
        columns.push(target);
    }
    let (name, row_key) = (fact.spec.name.clone(), fact.key.columns.clone());
    (!rows.joins.is_empty()).then(|| Change { name, columns, dropped: Vec::new(), row_key, rows })
}
