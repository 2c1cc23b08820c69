//! The order of a fact's load: stage, guard, infer, look up, write.

use std::collections::BTreeSet;

use super::{keys, placeholders, rows};
use crate::model::{Grain, Missing, Rekey, Role};
use crate::plan::audit::{self, Audited};
use crate::plan::fact_table::FactTable;
use crate::plan::guard::{Guard, RequiredMember};
use crate::plan::lookup::Join;
use crate::plan::relation::Stage;
use crate::plan::routine::{Count, Report, Routine, Step};
use crate::plan::stamp::Stamp;
use crate::plan::write::{Assignment, Change, Insert, Update, Write};

pub(crate) fn routine(fact: &FactTable) -> Routine {
    let spec = &fact.spec;
    let comment = "The source in the types of the fact and its dimensions, with what is wrong with each row.";
    let source = rows::source(fact, fact.sql.session(&fact.zone));
    let guard = guard(fact, source.has_problems());
    let mut steps = vec![Step::derive(Stage::Source, comment, source.query()), Step::Guard(guard.into())];
    steps.extend(fact.with(Missing::Infer).zip(1..).flat_map(|(join, number)| placeholders::add(fact, join, number)));
    let comment = "Find each fact's keys, and keep the facts that are new or differ.";
    steps.extend([Step::derive(Stage::Changes, comment, keys::changes(fact)), Step::Write(write(fact))]);

    let dimensions = || fact.with(Missing::Infer).map(|join| &join.table.spec);
    let locked: [BTreeSet<_>; 2] =
        [dimensions().map(|spec| &spec.name).collect(), dimensions().filter_map(|spec| spec.written_store()).collect()];
    let counts = vec![
        Count::of("inserted", Some("action = 'insert'".into())),
        Count::of("updated", Some("action = 'update'".into())),
    ];
    Routine {
        table: spec.name.clone(),
        zone: fact.zone.clone(),
        grain: Grain::Timestamp,
        is_dated: !spec.allow_future
            || fact.with(Missing::Infer).any(|join| join.table.has(Role::InferredAt))
            || spec.lookups.iter().any(|lookup| matches!(lookup.rekey, Some(Rekey::Days(_)))),
        locks: [&spec.name].into_iter().chain(locked.into_iter().flatten()).cloned().collect(),
        stamps: Stamp::all_written_by(fact),
        steps: audit::applied(steps, &fact.sql, fact.joins.iter().map(|it| Audited::of_dimension(&it.table)).collect()),
        report: Report::new(&fact.key, &fact.sql, counts, false),
    }
}

fn guard(fact: &FactTable, has_problems: bool) -> Guard {
    let (sql, wording) = (&*fact.sql, fact.wording());
    let values = fact.columns.iter().chain(fact.unstored.iter().map(|(column, _)| column));
    let values: Vec<_> = values.map(|column| (column.name.as_str(), &column.data_type)).collect();
    let mut guard = Guard::new((&fact.key).into(), wording, &fact.key, &[], &values, has_problems);
    if !fact.spec.allow_future {
        guard.refuse_far_future(wording, &sql.guarded_date(&fact.change_date()), &fact.zone);
    }
    let required = |join: &Join| RequiredMember {
        problem: join.no_version(wording),
        join: join.clause("src"),
        is_missing: join.is_missing("src"),
    };
    guard.required = fact.with(Missing::Fail).map(required).collect();
    guard
}

fn write(fact: &FactTable) -> Write {
    let (on, is_update) = (fact.key.same("fact", "chg"), "chg.action = 'update'".to_owned());
    let update = Update {
        comment: "A fact that is loaded again is updated.".into(),
        assignments: fact.replaced().map(Assignment::staged).collect(),
        on: on.clone(),
        conditions: vec![is_update.clone()],
        differences: Vec::new(),
    };
    let insert = Insert {
        comment: "Insert the new facts.".into(),
        assignments: fact.stored().map(Assignment::staged).collect(),
        condition: Some("chg.action = 'insert'".into()),
        ..Insert::default()
    };
    let update = Some(update).filter(|update| !update.assignments.is_empty()).map(Change::Update);
    Write {
        table: fact.spec.name.clone(),
        alias: "fact",
        stage: Stage::Changes,
        on: vec![on],
        updating: Some(is_update),
        changes: update.into_iter().chain([Change::Insert(insert)]).collect(),
    }
}
