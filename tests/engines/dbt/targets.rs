//! Two targets in one database.

use serde_json::json;

use super::scenarios::{BUILD, CUSTOMER, HISTORY, with_customers};
use crate::common::table::rows;
use crate::harness::{Outcome, Target};

pub fn stay_apart(target: Target) -> Outcome {
    const FIRST: &str = "[[1, Lyon, 2026-03-01, 9999-12-31]]";
    let mut dbt = with_customers(target, "[[1, Lyon, Ann]]")?;
    dbt.generate(&[("customer.yml", CUSTOMER)], &[])?;
    dbt.succeed(BUILD, "2026-03-01")?;
    dbt.warehouse.stage("stg.customer", &rows("[[1, Nice, Ann]]"))?;
    dbt.switch_to("dev")?;
    match dbt.run(BUILD, &json!({})) {
        Err(failure) if failure.message.contains("the target test with schema") => {}
        Err(failure) => return Err(failure),
        Ok(_) => return Err("a second target built into the first one's schema".into()),
    }

    dbt.switch_to("test")?;
    dbt.generate(&[("customer.yml", CUSTOMER), ("dimgen.yml", "dbt: {production_targets: test}")], &[])?;
    let state = dbt.switch_to("dev")?;
    let in_dev = HISTORY.replace("dw.", &format!("{0}dev_{0}dw.", dbt.warehouse.prefix()));
    dbt.succeed(&format!("run --select dim_customer --defer --state {state}"), "2026-03-02")?;
    dbt.warehouse.expect(&in_dev, FIRST)?;
    dbt.succeed(BUILD, "2026-03-02")?;
    dbt.warehouse.expect(&in_dev, "[[1, Nice, 2026-03-02, 9999-12-31]]")?;
    dbt.warehouse.expect(HISTORY, FIRST)?;

    // The table is now development's own, and as safe as any.
    dbt.warehouse.execute(&format!("DROP TABLE {0}dev_{0}dw.dim_customer_snapshot", dbt.warehouse.prefix()))?;
    dbt.run("snapshot", &json!({}))?.failed_with("would replace")?;

    // dbt would build over a clone that is a view as if it had no rows.
    dbt.switch_to("test")?;
    let names = CUSTOMER.replace("dim_customer", "dim_name").replace("scd: 2", "scd: 1");
    dbt.generate(&[("name.yml", names.as_str()), ("dimgen.yml", "dbt: {production_targets: test}")], &[])?;
    dbt.succeed(BUILD, "2026-03-02")?;
    let state = dbt.switch_to("dev")?;
    dbt.succeed(&format!("clone --select dim_name --state {state}"), "2026-03-02")?;
    dbt.run(BUILD, &json!({}))?.failed_in(&[("dim_name", "is a view")])
}
