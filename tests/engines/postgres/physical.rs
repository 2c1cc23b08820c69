//! The `physical` block, as the catalog and other roles find it.

use crate::common::table::rows;
use crate::harness::Target::Postgres;
use crate::harness::{Outcome, Warehouse};
use crate::scenarios::customers::{self, DIMENSION, FACT, FACT_SPEC, SPEC};

/// The dimension that is looked up sorts last, a late row is spliced in, and a fact adds a placeholder.
pub fn foreign_keys_hold_through_every_load() -> Outcome {
    let lookups = "lookups:\n  town_key: {dimension: dw.dim_town, match: {city: city}, scd: 2}\n";
    let spec = SPEC.replace("stg.customer", "stg.customer, effective_at: at")
        + lookups
        + "late: splice\ninferred: {flag: is_inferred}";
    let town = "dimension: dw.dim_town\nsource: {table: stg.customer}\nbusiness_key: {city: string(40)}\nsurrogate_key: town_key";
    let settings = "defaults: {unknown_member: true, physical: {foreign_keys: true, index_lookups: true}}";
    let fact = format!("{FACT_SPEC}    missing: infer\n    rekey: true");
    let sources = [("customer.yml", &*spec), ("town.yml", town), ("sales.yml", &fact), ("dimgen.yml", settings)];
    let mut warehouse = Warehouse::deploy(Postgres, &sources)?;
    warehouse.create_staging("stg.customer", &[("id", "int"), ("city", "string"), ("at", "date")])?;
    warehouse.create_staging("stg.sales", &[("sale_id", "int"), ("id", "int"), ("sold_on", "date")])?;
    warehouse.execute("ALTER TABLE dw.fact_sales RENAME CONSTRAINT fk_fact_sales_customer_key TO adopted")?;
    warehouse.run_file("deploy.sql")?;
    let schema = warehouse.prefix().to_owned() + "dw";
    warehouse.expect(
        &format!("SELECT conname FROM pg_constraint WHERE contype = 'f' AND connamespace = '{schema}'::regnamespace"),
        "[[adopted], [fk_dim_customer_town_key]]",
    )?;
    warehouse.expect(
        &format!("SELECT indexname FROM pg_indexes WHERE schemaname = '{schema}' AND indexname ~ '_by_'"),
        "[[ix_dim_customer_by_town_key], [ix_fact_sales_by_customer_key]]",
    )?;

    warehouse.stage("stg.customer", &rows("[[1, Lyon, 2026-03-01], [1, Nice, 2026-03-09]]"))?;
    ["dw.dim_town", DIMENSION].into_iter().try_for_each(|table| warehouse.load(table, Some("2026-03-10")))?;
    customers::load_sales(&mut warehouse, "2026-03-10", "[[1, 1, 2026-03-06], [2, 2, 2026-03-06]]")?;
    customers::load(&mut warehouse, "2026-03-11", "[[1, Metz, 2026-03-05], [2, Nice, 2026-03-02]]")?;
    warehouse.load(FACT, Some("2026-03-11"))?;
    warehouse.expect(
        "SELECT sale_id, city FROM dw.fact_sales JOIN dw.dim_customer USING (customer_key)",
        "[[1, Metz], [2, Nice]]",
    )?;
    let failure = warehouse.execute("DELETE FROM dw.dim_customer WHERE id = 2").expect_err("a fact lost its member");
    assert!(failure.message.contains("adopted"), "{failure}");
    Ok(())
}

/// Nor does the public get the load when its parameters change along with its rights.
pub fn a_caller_needs_no_right_on_any_table() -> Outcome {
    let audit = "audit: {inserted_run: run}\n";
    for (before, after) in [("", audit), (audit, "")] {
        let mut warehouse = customers::deploy(Postgres, &format!("{SPEC}{before}"))?;
        let [etl, reader] = ["etl", "reader"].map(|role| format!("{}{role}", warehouse.prefix()));
        warehouse.execute(&format!("CREATE ROLE {etl}; CREATE ROLE {reader}"))?;
        warehouse.execute("ALTER TABLE dw.dim_customer ADD COLUMN IF NOT EXISTS run bigint; DROP VIEW dw.dim_customer_current, dw.dim_customer_history")?;
        let stamp = warehouse.query(
            "SELECT conname FROM pg_constraint WHERE conrelid = 'dw.dim_customer'::regclass AND contype = 'c'",
        )?;
        warehouse
            .execute(&format!("ALTER TABLE dw.dim_customer DROP CONSTRAINT {}", stamp.rows[0][0].as_ref().unwrap()))?;
        let physical = format!("physical: {{run_as: owner, grants: {{execute: {etl}, select: {reader}}}}}");
        warehouse.generate(&[("customer.yml", format!("{SPEC}{after}{physical}"))])?;
        warehouse.run_file("deploy.sql")?;
        warehouse.expect(
            "SELECT prosecdef, proconfig[1], proowner::regrole::text FROM pg_proc WHERE oid = 'dw.load_dim_customer'::regproc",
            "[[true, 'search_path=pg_catalog, pg_temp', postgres]]",
        )?;

        warehouse.stage("stg.customer", &rows("[[1, Lyon]]"))?;
        warehouse.execute(&format!("SET ROLE {etl}"))?;
        warehouse.load(DIMENSION, Some("2026-03-01"))?;
        is_denied(warehouse.execute("SELECT FROM dw.dim_customer"));
        warehouse.execute(&format!("SET ROLE {reader}"))?;
        is_denied(warehouse.load(DIMENSION, Some("2026-03-02")));
        for name in ["", "_current", "_history"] {
            warehouse.expect(&format!("SELECT id FROM dw.dim_customer{name}"), "[[1]]")?;
        }
    }
    Ok(())
}

#[track_caller]
fn is_denied(outcome: Outcome) {
    assert!(outcome.as_ref().is_err_and(|failure| failure.message.contains("permission denied")), "{outcome:?}");
}

/// The key is then a plain index, and a fact whose date changes moves.
pub fn partitions_take_the_rows() -> Outcome {
    let spec = format!("{SPEC}unknown_member: true\nphysical: {{partition_by: {{columns: is_current, method: list}}}}");
    let fact = format!("{FACT_SPEC}physical: {{partition_by: sold_on, tablespace: false}}");
    let mut warehouse = customers::deploy_with_sales(Postgres, &spec, &fact)?;
    warehouse
        .execute("CREATE TABLE dw.april PARTITION OF dw.fact_sales FOR VALUES FROM ('2026-04-01') TO ('2026-05-01')")?;
    warehouse.run_file("deploy.sql")?;
    customers::load(&mut warehouse, "2026-03-01", "[[1, Lyon]]")?;
    customers::load(&mut warehouse, "2026-04-01", "[[1, Nice]]")?;
    customers::load_sales(&mut warehouse, "2026-04-02", "[[1, 1, 2026-03-02], [2, 1, 2026-03-02]]")?;
    customers::load_sales(&mut warehouse, "2026-04-02", "[[2, 1, 2026-04-02]]")?;
    warehouse.expect("SELECT sale_id, customer_key FROM dw.fact_sales_default", "[[1, 1]]")?;
    warehouse.expect("SELECT sale_id, customer_key FROM dw.april", "[[2, 2]]")?;
    [DIMENSION, FACT].into_iter().try_for_each(|table| warehouse.expect_silent_checks(table))
}
