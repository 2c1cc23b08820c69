//! Tables that are built or were filled their owner's way.

use super::customers::{self, DIMENSION, FACT, FACT_SPEC, SPEC};
use crate::common::table::rows;
use crate::harness::{Outcome, Target, Warehouse};

/// Its rows for "unknown" and "not applicable" follow none of the conventions, and no load closes them.
pub fn adopted_special_rows(target: Target) -> Outcome {
    let mut warehouse = Warehouse::new(target)?;
    warehouse.create_staging("stg.customer", &[("id", "int"), ("city", "string")])?;
    warehouse.execute(
        "CREATE TABLE dw.dim_customer (
            customer_key bigint, id int, city varchar(40), valid_from date, valid_to date, is_current boolean
        )",
    )?;
    warehouse.execute(
        "INSERT INTO dw.dim_customer VALUES (0, 0, 'Unknown', NULL, NULL, NULL), (-2, NULL, 'N/A', '1900-01-01', NULL, true),
            (-3, NULL, 'Withheld', '1900-01-01', NULL, true), (1, 7, 'Lyon', '2026-01-01', '9999-12-31', true)",
    )?;
    let spec = SPEC.replace("customer_key", "{name: customer_key, strategy: max_plus_one}")
        + "deletes: {when_absent: true}\nspecial_members: {not_applicable: {key: -2}, withheld: {key: -3}}\n";

    warehouse.generate(&[("customer.yml", format!("{spec}unknown_member: {{key: 0, values: {{id: 7}}}}"))])?;
    let failure = warehouse.run_file("deploy.sql").expect_err("the member 7 passed for the unknown one");
    assert!(failure.message.contains("the business key of unknown is in a row with another key"), "{failure}");
    if target == Target::Postgres {
        warehouse.execute("ROLLBACK")?;
    }

    warehouse.generate(&[("customer.yml", format!("{spec}unknown_member: {{key: 0, values: {{id: 0}}}}"))])?;
    warehouse.run_file("deploy.sql")?;
    customers::load(&mut warehouse, "2026-03-01", "[[8, Metz]]")?;
    warehouse.expect(
        "SELECT customer_key, city, is_current FROM dw.dim_customer",
        "[[0, Unknown, null], [-2, N/A, true], [-3, Withheld, true], [1, Lyon, false], [2, Metz, true]]",
    )
}

pub fn varchar_loses_nothing(target: Target) -> Outcome {
    let physical =
        "physical: {varchar: true, run_as: owner, foreign_keys: true, index_lookups: true, grants: {execute: etl}}";
    let spec =
        SPEC.replace("id: int", "id: string(9)") + "unknown_member: true\ninferred: {flag: is_inferred}\n" + physical;
    let fact = FACT_SPEC.replace("id: int, sold_on", "remark: string(9), sold_on") + "    missing: infer\n" + physical;
    let mut warehouse = Warehouse::deploy(target, &[("customer.yml", spec), ("sales.yml", fact)])?;
    warehouse.create_staging("stg.customer", &[("id", "string"), ("city", "string")])?;
    warehouse.create_staging(
        "stg.sales",
        &[("sale_id", "int"), ("id", "string"), ("sold_on", "date"), ("remark", "string")],
    )?;
    customers::load(&mut warehouse, "2026-03-01", "[[é, Besançon], [b, null]]")?;
    customers::load_sales(&mut warehouse, "2026-03-01", "[[1, é, 2026-03-01, ça]]")?;
    for (table, staging, staged, column) in [
        (DIMENSION, "stg.customer", "[[a, Łódź]]", "city"),
        (DIMENSION, "stg.customer", "[[東, Lyon]]", "id"),
        (FACT, "stg.sales", "[[2, b, 2026-03-01, 東]]", "remark"),
        (FACT, "stg.sales", "[[2, 東, 2026-03-01, a]]", "id"),
    ] {
        warehouse.stage(staging, &rows(staged))?;
        let message = warehouse.load_failing(table, Some("2026-03-02"), "bad_value")?;
        assert!(message.contains(&format!("{column} has characters that varchar would lose")), "{message}");
    }
    warehouse.expect("SELECT id, city FROM dw.dim_customer WHERE customer_key > 0", "[[é, Besançon], [b, null]]")
}
