//! Rows as Debezium, Airbyte and Fivetran write them.

use super::{DIMENSION, VERSIONS, deploy, load};
use crate::common::table::rows;
use crate::harness::{Outcome, Target, Warehouse};

const STAGING: &str = "stg.customer";

fn with_columns(target: Target, heading: &str, added: &[(&str, &str)]) -> Outcome<Warehouse> {
    let mut warehouse = deploy(target, heading)?;
    warehouse.create_staging(STAGING, &[&[("id", "int"), ("city", "string"), ("notes", "string")], added].concat())?;
    Ok(warehouse)
}

pub fn debezium(target: Target) -> Outcome {
    let added = [("__op", "string"), ("__lsn", "bigint"), ("__source_ts_ms", "bigint"), ("__deleted", "string")];
    let warehouse = &mut with_columns(target, "Debezium", &added)?;
    // The update was under way during the snapshot. The delete has only its key, and a tombstone follows it.
    let staged = "
        - [1, Lyon, long, r, 500, 1772323200000, 'false']
        - [2, Metz, null, r, 500, 1772323200000, 'false']
        - [1, Nice, __debezium_unavailable_value, u, 480, 1772409600123, 'false']
        - [2, '', null, d, 600, 1772496000000, 'true']
        - [2, null, null, null, null, null, null]
        - [null, null, null, t, 610, 1772496000000, 'false']";
    let closed = "
        - [1, Lyon, long, '2026-03-01 00:00:00', '2026-03-02 00:00:00.123000']
        - [2, Metz, null, '2026-03-01 00:00:00', '2026-03-03 00:00:00']";
    let versions = format!("{closed}\n        - [1, Nice, long, '2026-03-02 00:00:00.123000', null]");
    load(warehouse, STAGING, staged, &versions)?;

    // An interrupted snapshot sends a row twice, an incremental one has no LSN, and an old change comes again.
    let staged = "
        - [3, Pau, null, r, 700, 1772582400000, 'false']
        - [3, Pau, null, r, null, 1772668800000, 'false']
        - [2, Caen, null, u, 590, 1772409600000, 'false']";
    let versions = format!("{versions}\n        - [3, Pau, null, '2026-03-04 00:00:00', null]");
    load(warehouse, STAGING, staged, &versions)?;

    warehouse.execute("TRUNCATE dw.dim_customer_position")?;
    warehouse.stage(STAGING, &rows("[[1, Brest, long, r, 20, 1772755200000, 'false']]"))?;
    warehouse.load(DIMENSION, Some("2026-03-31"))?;
    warehouse.expect("SELECT id, city FROM dw.dim_customer WHERE is_current", "[[1, Brest], [3, Pau]]")
}

pub fn airbyte(target: Target) -> Outcome {
    let added = [
        ("_ab_cdc_lsn", "numeric"),
        ("_ab_cdc_updated_at", "string"),
        ("_ab_cdc_deleted_at", "string"),
        ("_airbyte_extracted_at", "timestamptz"),
        ("_airbyte_generation_id", "bigint"),
    ];
    let warehouse = &mut with_columns(target, "Airbyte", &added)?;
    // A snapshot that was retried, and one without CDC columns. Then two updates in a transaction, and a delete.
    let staged = "
        - [1, Lyon, long, 500, '2026-03-01T00:00:00Z', null, '2026-03-01 00:00:01+00', 0]
        - [1, Lyon, long, 500, '2026-03-01T00:10:00Z', null, '2026-03-01 00:10:01+00', 0]
        - [2, Metz, null, null, null, null, '2026-03-01 00:00:00+00', null]
        - [1, Nize, __debezium_unavailable_value, 990, '2026-03-02T08:00:00.5Z', null, '2026-03-04 00:00:00+00', 0]
        - [1, Nice, __debezium_unavailable_value, 1000, '2026-03-02T08:00:00.5Z', null, '2026-03-04 00:00:00+00', 0]
        - [2, null, null, 1100, '2026-03-03T00:00:00Z', '2026-03-03T00:00:00Z', '2026-03-04 00:00:00+00', 0]";
    let closed = "
        - [1, Lyon, long, '2026-03-01 00:00:00', '2026-03-02 08:00:00.500000']
        - [2, Metz, null, '2026-03-01 00:00:00', '2026-03-03 00:00:00']";
    let versions = format!("{closed}\n        - [1, Nice, long, '2026-03-02 08:00:00.500000', null]");
    load(warehouse, STAGING, staged, &versions)?;

    let sent_again = "[[1, Nize, long, 990, '2026-03-02T08:00:00.5Z', null, '2026-03-05 00:00:00+00', 0]]";
    load(warehouse, STAGING, sent_again, &versions)?;

    let refreshed = "[[1, Pau, long, 7, '2026-03-06T00:00:00Z', null, '2026-03-06 00:00:01+00', 1]]";
    let versions = format!(
        "{closed}
        - [1, Nice, long, '2026-03-02 08:00:00.500000', '2026-03-06 00:00:00']
        - [1, Pau, long, '2026-03-06 00:00:00', null]"
    );
    load(warehouse, STAGING, refreshed, &versions)
}

pub fn fivetran_soft_deletes(target: Target) -> Outcome {
    let warehouse = &mut with_columns(target, "Fivetran soft deletes", &[("_fivetran_deleted", "boolean")])?;
    let others = "[3, Pau, null, false], [4, Pau, null, false], [5, Pau, null, null], [6, Gap, null, true]";
    warehouse.stage(STAGING, &rows(&format!("[[1, Lyon, null, false], [2, Metz, null, false], {others}]")))?;
    warehouse.load(DIMENSION, Some("2026-03-01"))?;
    warehouse.stage(STAGING, &rows(&format!("[[1, Nice, null, false], [2, Metz, null, true], {others}]")))?;
    warehouse.load(DIMENSION, Some("2026-03-05"))?;
    warehouse.execute("UPDATE stg.customer SET _fivetran_deleted = true WHERE id > 1")?;
    warehouse.load_failing(DIMENSION, Some("2026-03-06"), "too_many_deletes")?;
    let versions = "
        - [1, Lyon, null, 2026-03-01, 2026-03-04]
        - [1, Nice, null, 2026-03-05, null]
        - [2, Metz, null, 2026-03-01, 2026-03-04]
        - [3, Pau, null, 2026-03-01, null]
        - [4, Pau, null, 2026-03-01, null]
        - [5, Pau, null, 2026-03-01, null]";
    warehouse.expect(VERSIONS, versions)
}

pub fn fivetran_history(target: Target) -> Outcome {
    let added = [("_fivetran_start", "timestamptz"), ("_fivetran_end", "timestamptz"), ("_fivetran_active", "boolean")];
    let warehouse = &mut with_columns(target, "Fivetran history mode", &added)?;
    let staged = "
        - [1, Lyon, a, '2026-03-01 00:00:00+00', '9999-12-31 23:59:59.999+00', true]
        - [2, Metz, a, '2026-03-01 00:00:00+00', '9999-12-31 23:59:59.999+00', true]";
    let versions = "[[1, Lyon, a, '2026-03-01 00:00:00', null], [2, Metz, a, '2026-03-01 00:00:00', null]]";
    load(warehouse, STAGING, staged, versions)?;

    // A Type 1 change, a Type 2 change, and a member that is deleted and returns.
    let staged = "
        - [1, Lyon, a, '2026-03-01 00:00:00+00', '2026-03-01 23:59:59.999+00', false]
        - [1, Lyon, b, '2026-03-02 00:00:00+00', '2026-03-02 23:59:59.999+00', false]
        - [1, Nice, b, '2026-03-03 00:00:00+00', '9999-12-31 23:59:59.999+00', true]
        - [2, Metz, a, '2026-03-01 00:00:00+00', '2026-03-04 00:00:00+00', false]
        - [2, Metz, a, '2026-03-06 00:00:00+00', '9999-12-31 23:59:59.999+00', true]";
    let versions = "
        - [1, Lyon, b, '2026-03-01 00:00:00', '2026-03-03 00:00:00']
        - [1, Nice, b, '2026-03-03 00:00:00', null]
        - [2, Metz, a, '2026-03-01 00:00:00', '2026-03-04 00:00:00.001000']
        - [2, Metz, a, '2026-03-06 00:00:00', null]";
    load(warehouse, STAGING, staged, versions)
}
