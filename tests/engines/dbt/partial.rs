//! `--empty` and `--sample`, and a source whose values depend on the session that reads it.

use serde_json::json;

use super::project::Dbt;
use super::scenarios::BUILD;
use crate::common::table::{Table, rows};
use crate::harness::{Outcome, Target};

/// A snapshot, an incremental copy and a feed, each with its surrogate key and what else it has.
const DIMENSIONS: [(&str, &str, &str); 3] = [
    ("snapshotted", "sk", ""),
    ("copied", "{name: sk, strategy: max_plus_one}", ""),
    ("fed", "sk", ", effective_at: at"),
];
const FACT: &str = "
fact: dw.sales
source: {table: stg.customer}
key: {id: int}
lookups: {sk: {dimension: dw.snapshotted, match: {id: id}}}";

pub fn never_deletes(target: Target) -> Outcome {
    let mut dbt = Dbt::new(target)?;
    let columns =
        [("id", "int"), ("city", "string"), ("at", "timestamp"), ("share", "double"), ("born", "timestamptz")];
    dbt.warehouse.create_staging("stg.customer", &columns)?;
    let dimension = |(name, key, dated): (&str, &str, &str)| {
        let spec = format!(
            "dimension: dw.{name}
source: {{ref: customers{dated}}}
business_key: {{id: int}}
surrogate_key: {key}
columns: {{city: {{type: string, scd: 2}}, share: {{type: string, scd: 1}}, born: {{type: date, scd: 1}}}}
deletes: {{when_absent: true}}
unknown_member: true"
        );
        (format!("{name}.yml"), spec)
    };
    let mut specs = DIMENSIONS.map(dimension).to_vec();
    specs.push(("sales.yml".into(), FACT.into()));
    dbt.generate(&specs, &[("models/customers.sql", "{{ config(event_time='at') }} SELECT * FROM stg.customer")])?;
    let stage = |dbt: &mut Dbt, city: &str, at: &str| {
        let rest = "0.123456789012, '2000-01-01 23:30:00+00'";
        let staged = format!("[[1, {city}, '{at} 00:00:00', {rest}], [2, Pau, '2026-01-01 00:00:00', {rest}]]");
        dbt.warehouse.stage("stg.customer", &rows(&staged))
    };
    let tables = |dbt: &mut Dbt| -> Outcome<Vec<Table>> {
        let tables = ["snapshotted", "snapshotted_snapshot", "copied", "fed", "sales"];
        tables.iter().map(|table| dbt.warehouse.read(&format!("dw.{table}"))).collect()
    };
    stage(&mut dbt, "Lyon", "2026-03-01")?;
    dbt.succeed(BUILD, "2026-03-01")?;

    let before = tables(&mut dbt)?;
    stage(&mut dbt, "Nice", "2026-03-02")?;
    dbt.succeed("build --empty --exclude test_type:generic", "2026-03-02")?;
    for (before, after) in before.iter().zip(tables(&mut dbt)?) {
        after.matches(before).map_err(|rows| format!("--empty changed a table:\n{rows}"))?;
    }

    dbt.succeed(&format!("{BUILD} --sample {}", json!({"start": "2026-03-01", "end": "2026-03-09"})), "2026-03-02")?;
    // The staging views still hold only the sample.
    let later =
        dbt.run(&format!("{BUILD} --exclude customers stg_dimgen__*"), &json!({"change_date": "2026-03-03"}))?;
    later.failed_in(&["snapshotted_snapshot", "copied", "fed"].map(|node| (node, "holds only a sample")))?;
    for (table, ..) in DIMENSIONS {
        dbt.warehouse.expect(
            &format!("SELECT id, city, is_current, share, born FROM dw.{table} WHERE id > 0"),
            "[[1, Lyon, false, 0.123456789012, 2000-01-01], [1, Nice, true, 0.123456789012, 2000-01-01],
              [2, Pau, true, 0.123456789012, 2000-01-01]]",
        )?;
    }
    Ok(())
}
