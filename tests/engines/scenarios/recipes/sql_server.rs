//! Rows as SQL Server's change tables and temporal tables hold them.

use super::{deploy, load};
use crate::common::table::rows;
use crate::harness::{Outcome, Target};

const COLUMNS: [(&str, &str); 3] = [("id", "int"), ("city", "string"), ("notes", "string")];

pub fn change_table(target: Target) -> Outcome {
    const CHANGES: &str = "stg.dbo_customer_CT";
    let warehouse = &mut deploy(target, "SQL Server change tables")?;
    let added = [("__$start_lsn", "binary"), ("__$command_id", "int"), ("__$operation", "int")];
    warehouse.create_staging(CHANGES, &[added, COLUMNS].concat())?;
    warehouse.create_staging("stg.lsn_time_mapping", &[("start_lsn", "binary"), ("tran_end_time", "timestamp")])?;
    // The bytes have no sign, and the last commit's clock was set back.
    let commits = "
        - ['0000002a0000007f0003', '2026-03-01 00:00:00']
        - ['0000002a000000800001', '2026-03-02 00:00:00']
        - ['0000002b000000100001', '2026-03-03 00:00:00']
        - ['0000002b000000110001', '2026-03-02 23:00:00']";
    warehouse.stage("stg.lsn_time_mapping", &rows(commits))?;

    // Two updates in one transaction, and an update that is logged as a delete and an insert.
    let first = "
        - ['0000002a0000007f0003', 1, 2, 1, Lyon, a]
        - ['0000002a0000007f0003', 2, 2, 2, Metz, a]
        - ['0000002a0000007f0003', 3, 2, 3, Pau, a]
        - ['0000002a000000800001', 9, 3, 1, Lyon, null]
        - ['0000002a000000800001', 9, 4, 1, Nize, a]
        - ['0000002a000000800001', 10, 3, 1, Nize, null]
        - ['0000002a000000800001', 10, 4, 1, Nice, a]
        - ['0000002a000000800001', 11, 1, 2, Metz, a]
        - ['0000002a000000800001', 11, 2, 2, Metz, b]";
    let versions = "
        - [1, Lyon, a, '2026-03-01 00:00:00', '2026-03-02 00:00:00']
        - [1, Nice, a, '2026-03-02 00:00:00', null]
        - [2, Metz, b, '2026-03-01 00:00:00', null]
        - [3, Pau, a, '2026-03-01 00:00:00', null]";
    load(warehouse, CHANGES, first, versions)?;

    // A delete, and a business key that changes.
    let all = format!(
        "{first}
        - ['0000002b000000100001', 1, 1, 2, Metz, b]
        - ['0000002b000000100001', 2, 3, 3, Pau, a]
        - ['0000002b000000100001', 2, 4, 4, Pau, a]
        - ['0000002b000000110001', 1, 3, 4, Pau, a]
        - ['0000002b000000110001', 1, 4, 4, Gap, a]"
    );
    let versions = "
        - [1, Lyon, a, '2026-03-01 00:00:00', '2026-03-02 00:00:00']
        - [1, Nice, a, '2026-03-02 00:00:00', null]
        - [2, Metz, b, '2026-03-01 00:00:00', '2026-03-03 00:00:00']
        - [3, Pau, a, '2026-03-01 00:00:00', '2026-03-03 00:00:00']
        - [4, Gap, a, '2026-03-03 00:00:00', null]";
    load(warehouse, CHANGES, &all, versions)
}

pub fn temporal_table(target: Target) -> Outcome {
    let warehouse = &mut deploy(target, "SQL Server temporal tables")?;
    let columns = [&COLUMNS[..], &[("row_start", "timestamp"), ("row_end", "timestamp")]].concat();
    warehouse.create_staging("stg.customer", &columns)?;
    warehouse.create_staging("stg.customer_history", &columns)?;
    let history = "
        - [1, Lyon, a, '2026-03-01 00:00:00', '2026-03-02 00:00:00']
        - [1, Nize, a, '2026-03-02 00:00:00', '2026-03-02 00:00:00']
        - [2, Metz, a, '2026-03-01 00:00:00', '2026-03-03 00:00:00']";
    warehouse.stage("stg.customer_history", &rows(history))?;
    let current = "[[1, Nice, b, '2026-03-02 00:00:00', '9999-12-31 23:59:59.999999']]";
    let closed = "
        - [1, Lyon, b, '2026-03-01 00:00:00', '2026-03-02 00:00:00']
        - [2, Metz, a, '2026-03-01 00:00:00', '2026-03-03 00:00:00']";
    load(
        warehouse,
        "stg.customer",
        current,
        &format!("{closed}\n        - [1, Nice, b, '2026-03-02 00:00:00', null]"),
    )?;

    let ended = "\n        - [1, Nice, b, '2026-03-02 00:00:00', '2026-03-05 00:00:00']";
    warehouse.stage("stg.customer_history", &rows(&format!("{history}{ended}")))?;
    load(warehouse, "stg.customer", "[]", &format!("{closed}{ended}"))
}
