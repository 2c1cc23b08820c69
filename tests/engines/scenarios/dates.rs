//! What depends on the load's own date.

use std::fs;
use std::process::Command;

use jiff::Timestamp;
use jiff::civil::DateTime;

use super::customers::{self, DIMENSION, FACT_SPEC, SPEC};
use crate::common::table::rows;
use crate::harness::{Outcome, Target};

/// Without a change date a load reads the clock once, in the spec's zone and not the session's.
pub fn clock(target: Target) -> Outcome {
    let now = || Timestamp::now().in_tz("Asia/Tokyo").unwrap().datetime();
    let spec = SPEC.to_string() + "history: {grain: timestamp, time_zone: Asia/Tokyo}";
    let mut warehouse = customers::deploy(target, &spec)?;
    customers::load(&mut warehouse, "2020-01-01 00:00:00", "[[1, Lyon]]")?;
    warehouse.stage("stg.customer", &rows("[[1, Nice], [2, Metz]]"))?;
    let before = now();
    warehouse.load(DIMENSION, None)?;
    let after = now();

    let starts_and_ends = "SELECT CASE WHEN city = 'Lyon' THEN valid_to ELSE valid_from END FROM dw.dim_customer";
    let times = warehouse.query(starts_and_ends)?.rows.concat();
    assert_eq!(times, vec![times[0].clone(); 3]);
    let time: DateTime = times[0].as_ref().unwrap().parse().unwrap();
    assert!((before..=after).contains(&time), "{time} is not between {before} and {after}");
    Ok(())
}

/// A script made with `--change-date` has that date, whatever the session's is.
pub fn fixed_at_generation(target: Target) -> Outcome {
    let mut warehouse = customers::deploy(target, SPEC)?;
    let (folder, dialect) = (tempfile::tempdir().unwrap(), target.dialect().to_string());
    fs::write(folder.path().join("customer.yml"), warehouse.own(SPEC)).unwrap();
    if let Some((section, key, value)) = target.setting() {
        fs::write(folder.path().join("dimgen.yml"), format!("{section}: {{{key}: {value}}}")).unwrap();
    }
    let mut generate = Command::new(env!("CARGO_BIN_EXE_dimgen"));
    generate.args(["generate", "customer.yml", "--dialect", &dialect, "--change-date", "2026-03-04"]);
    assert!(generate.current_dir(&folder).output().unwrap().status.success());
    let path = warehouse.own("dw.dim_customer/load.sql");
    let script = fs::read_to_string(folder.path().join("generated").join(dialect).join(&path)).unwrap();
    assert!(!script.contains("${"), "{script}");
    warehouse.files.insert(path, script);
    customers::load(&mut warehouse, "2020-01-01", "[[1, Lyon]]")?;
    warehouse.expect("SELECT valid_from FROM dw.dim_customer", "[[2026-03-04]]")
}

/// Only facts of the last days are given the key of a version that arrived after them.
pub fn rekey_by_days(target: Target) -> Outcome {
    let spec = SPEC.replace("customer_key", "{name: customer_key, strategy: max_plus_one}") + "unknown_member: true";
    let mut warehouse = customers::deploy_with_sales(target, &spec, &format!("{FACT_SPEC}    rekey: {{days: 3}}"))?;
    let sales = "[[1, 1, 2026-03-06], [2, 1, 2026-03-07], [3, 2, 2026-03-09]]";
    customers::load_sales(&mut warehouse, "2026-03-09", sales)?;
    customers::load(&mut warehouse, "2026-03-01", "[[1, Lyon], [2, Metz]]")?;
    customers::load_sales(&mut warehouse, "2026-03-10", "[]")?;
    let keys = "SELECT sale_id, customer_key FROM dw.fact_sales";
    warehouse.expect(keys, "[[1, -1], [2, 1], [3, 2]]")?;

    // A real key is never replaced with -1, even if its version no longer covers the sale.
    warehouse.execute("UPDATE dw.dim_customer SET valid_from = CAST('2026-03-10' AS date) WHERE id = 2")?;
    customers::load_sales(&mut warehouse, "2026-03-10", "[]")?;
    warehouse.expect(keys, "[[1, -1], [2, 1], [3, 2]]")
}
