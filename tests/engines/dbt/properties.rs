//! The user's own tests, configs and schemas, the views, and the test of a snapshot's dimension.

use serde_json::json;

use super::scenarios::{BUILD, CUSTOMER, with_customers};
use crate::common::table::rows;
use crate::harness::{Outcome, Target};

const OWN: &str = "
  name: {type: string, scd: 1}
unknown_member: true
dbt:
  config:
    tags: [nightly]
    meta: {owner: \"{{ var('owner', 'sales') }}\"}
    indexes: [{columns: [id, valid_from], unique: false}]
  columns:
    CITY:
      data_tests: [{accepted_values: {name: known_city, arguments: {values: [Lyon, Nice]}}}]
    customer_key:
      data_tests: [unique]";
const PROJECT: &str = "
name: theirs
profile: dimgen
models: {theirs: {dimgen: {staging: {+schema: staging}}}}";
const SETTINGS: &str =
    "dbt: {existing_project: true, staging_schema: false, snapshot_schema: states, adapters: postgres}";

pub fn reach_dbt(target: Target) -> Outcome {
    let mut dbt = with_customers(target, "[[1, Lyon, Ann]]")?;
    // Their generate_schema_name is dbt's, which would add to the schema's name.
    let spec = format!("{}{OWN}", CUSTOMER.trim_end().replace("dw.dim_customer", "dim_customer"));
    dbt.generate(&[("customer.yml", spec.as_str()), ("dimgen.yml", SETTINGS)], &[("dbt_project.yml", PROJECT)])?;
    dbt.succeed(&format!("{BUILD} --select tag:nightly"), "2026-03-01")?;
    dbt.warehouse.stage("stg.customer", &rows("[[1, Metz, Anne]]"))?;
    dbt.succeed(&format!("{BUILD} --select tag:nightly"), "2026-03-03")?;
    dbt.run("test", &json!({}))?.failed_in(&[("known_city", "Got 1 result")])?;

    let own = format!("{}dw", dbt.warehouse.prefix());
    dbt.warehouse.expect(&format!("SELECT city FROM {own}_staging.stg_dimgen__dim_customer"), "[[Metz]]")?;
    dbt.warehouse.expect(&format!("SELECT city FROM {own}_states.dim_customer_snapshot"), "[[Lyon], [Metz]]")?;
    dbt.warehouse.expect(&format!("SELECT count(*) FROM pg_indexes WHERE schemaname = '{own}'"), "[[1]]")?;
    dbt.warehouse
        .expect("SELECT id, city, name FROM dw.dim_customer_current", "[[1, Metz, Anne], [null, null, null]]")?;
    dbt.warehouse.expect(
        "SELECT city_then, city_now, name FROM dw.dim_customer_history WHERE id = 1",
        "[[Lyon, Metz, Anne], [Metz, Metz, Anne]]",
    )?;

    dbt.warehouse.execute("CREATE TABLE dw.sound AS SELECT * FROM dw.dim_customer")?;
    for (corruption, check) in [
        ("valid_from = NULL", "missing_start"),
        ("id = NULL", "null_business_key"),
        ("customer_key = '-1'", "duplicate_surrogate_key"),
        ("is_current = true", "flag_and_end_disagree"),
        ("is_current = true, valid_to = '9999-12-31'", "several_current_rows"),
        ("valid_to = valid_from - 1", "inverted_range"),
        ("valid_to = valid_to + 1", "overlapping_range"),
        ("valid_to = valid_to - 1", "unexplained_gap"),
        ("name = 'Ann'", "inconsistent_column"),
    ] {
        dbt.warehouse.execute(&format!("UPDATE dw.dim_customer SET {corruption} WHERE city = 'Lyon'"))?;
        let results = dbt.run("test --select dimgen_checks_dim_customer --store-failures", &json!({}))?;
        results.failed_with("Got ").map_err(|it| it.during(corruption))?;
        let found = format!("SELECT DISTINCT dimgen_check FROM {own}_dbt_test__audit.dimgen_checks_dim_customer");
        dbt.warehouse.expect(&found, &format!("[[{check}]]"))?;
        dbt.warehouse.execute("DELETE FROM dw.dim_customer; INSERT INTO dw.dim_customer SELECT * FROM dw.sound")?;
    }

    let spec = spec.replace("table: stg.customer", "query: SELECT * FROM stg.customer");
    let spec = [("customer.yml", spec), ("dimgen.yml", SETTINGS.replace("postgres", "snowflake"))];
    match dbt.generate(&spec, &[("dbt_project.yml", PROJECT)]) {
        Err(failure) if failure.message.contains("the adapter postgres is not supported") => Ok(()),
        other => other.and(Err("dbt read a project that has no macros for its adapter".into())),
    }
}
