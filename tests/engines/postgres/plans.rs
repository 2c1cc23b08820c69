//! No plan pairs every row of a batch with every other, which Postgres does when it takes a stage for a few rows.

use crate::harness::postgres::Postgres;
use crate::harness::{Engine, Outcome, Target, Warehouse, check_all};
use crate::random::scenario::{Kind, Scenario};
use crate::random::seeds;
use crate::random::spec::DIMENSION;

const MEMBERS: usize = 1000;
/// Far more than a member's rows and versions, and far fewer than the members.
const MOST_ROWS_PER_MEMBER: f64 = 100.0;
const SHOW_PLANS: &str = "LOAD 'auto_explain'; SET auto_explain.log_min_duration = 0; SET auto_explain.log_analyze = on;
    SET auto_explain.log_timing = off; SET auto_explain.log_nested_statements = on; SET auto_explain.log_level = notice";

pub fn work_grows_with_the_batch() -> Outcome {
    check_all(&seeds(200..222), |seed| format!("seed {seed}"), |&seed| load(&Scenario::draw(seed, MEMBERS, 3)))
}

fn load(scenario: &Scenario) -> Outcome {
    let case = scenario.spec.case();
    let mut warehouse = Warehouse::deploy(Target::Postgres, &case.sources())?;
    for staging in case.stagings() {
        warehouse.create_staging(&staging.table, &staging.columns)?;
    }
    let mut watched = Postgres::connect()?;
    watched.execute(SHOW_PLANS)?;
    let mut plans = Vec::new();
    for step in scenario.steps.iter().filter(|step| matches!(step.kind, Kind::Load | Kind::Facts)) {
        let (source, table) =
            if step.kind == Kind::Facts { ("stg.facts", "dw.fact") } else { ("stg.source", DIMENSION) };
        warehouse.stage(source, &step.source())?;
        let call = format!("CALL {}('{}')", warehouse.own(&table.replace('.', ".load_")), step.at);
        // Random rows may set off a guard, whose plan counts all the same.
        watched.execute(&call).ok();
        plans.extend(watched.notices());
    }
    assert!(plans.iter().any(|plan| plan.lines().any(|line| rows_handled(line).is_some())), "no plan was shown");
    let is_too_busy = |line: &str| rows_handled(line).is_some_and(|rows| rows > MOST_ROWS_PER_MEMBER * MEMBERS as f64);
    plans.into_iter().find(|plan| plan.lines().any(is_too_busy)).map_or(Ok(()), |plan| Err(plan.into()))
}

/// Of a line that ends in `(actual rows=3 loops=200)`.
fn rows_handled(line: &str) -> Option<f64> {
    let (rows, loops) = line.split_once("(actual rows=")?.1.trim_end_matches(')').split_once(" loops=")?;
    Some(rows.parse::<f64>().ok()? * loops.parse::<f64>().ok()?)
}
