//! From snapshots that dbt has made, through `dimgen import`, to dimensions that carry on from them.

use std::process::Command;

use serde_json::json;

use super::project::Dbt;
use super::scenarios::BUILD;
use crate::common::table::rows;
use crate::harness::{Outcome, Target};

const PROJECT: &str = "{name: theirs, profile: dimgen}";
const COLUMNS: &str = "[{name: id, data_type: int}, {name: city, data_type: text}, {name: seen, data_type: timestamp}]";

/// The older form, which gives no types.
const BLOCK: &str = "{% snapshot check_new_record_snapshot %}
{{ config(unique_key=['id'], strategy='check', check_cols='all', hard_deletes='new_record') }}
select id, city, seen from {{ ref('customers') }}
{% endsnapshot %}";

fn extension(definition: &str) -> &'static str {
    if definition == BLOCK { "sql" } else { "yml" }
}

/// Each snapshot's entity, `hard_deletes` and definition.
fn snapshots() -> Vec<(String, &'static str, String)> {
    let strategies = [("check", "check_cols: [city]"), ("timestamp", "updated_at: seen")];
    let of = |(strategy, setting), deletes| {
        let name = format!("{strategy}_{deletes}");
        let conventions = match deletes {
            "invalidate" => ", dbt_valid_to_current: \"CAST('9999-12-31' AS timestamp)\"",
            _ => "",
        };
        let config = format!("unique_key: id, strategy: {strategy}, {setting}, hard_deletes: {deletes}{conventions}");
        let yaml = format!(
            "snapshots: [{{name: {name}_snapshot, relation: ref('customers'), config: {{{config}}}, columns: {COLUMNS}}}]"
        );
        let text = if name == "check_new_record" { BLOCK.into() } else { yaml };
        (name, deletes, text)
    };
    strategies.iter().flat_map(|it| ["ignore", "invalidate", "new_record"].map(|deletes| of(*it, deletes))).collect()
}

fn import(definition: &str) -> Outcome<String> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("snapshot").with_extension(extension(definition));
    std::fs::write(&file, definition).unwrap();
    let mut dimgen = Command::new(env!("CARGO_BIN_EXE_dimgen"));
    let output = dimgen.arg("import").arg(file).args(["--dialect", "dbt"]).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr).into()) }
}

pub fn keeps_every_version(target: Target) -> Outcome {
    let mut dbt = Dbt::new(target)?;
    dbt.warehouse.create_staging("stg.customer", &[("id", "int"), ("city", "string"), ("seen", "timestamp")])?;
    let snapshots = snapshots();
    let paths: Vec<_> =
        snapshots.iter().map(|(name, _, text)| format!("snapshots/{name}.{}", extension(text))).collect();
    let mut theirs = vec![("dbt_project.yml", PROJECT), ("models/customers.sql", "SELECT * FROM stg.customer")];
    theirs.extend(paths.iter().zip(&snapshots).map(|(path, (.., text))| (path.as_str(), text.as_str())));
    dbt.replace_project(theirs.iter().map(|(path, text)| (path.to_string(), dbt.warehouse.own(text))).collect())?;
    for night in [
        "[[1, Lyon, 2026-03-01], [2, Pau, 2026-03-01], [3, Caen, 2026-03-01]]",
        "[[1, Nice, 2026-03-02], [3, Caen, 2026-03-01]]",
    ] {
        dbt.warehouse.stage("stg.customer", &rows(night))?;
        dbt.run("build", &json!({}))?.all_succeeded()?;
    }

    let mut specs = vec![("dimgen.yml".to_owned(), "dbt: {existing_project: true, views: false}".to_owned())];
    for (name, _, text) in &snapshots {
        specs.push((format!("{name}.yml"), import(text)?));
    }
    // The first may also be named as a table. Two more are refused.
    let first = specs[1].1.clone();
    specs[1].1 = first.replace("{ref: ", "{table: dw.");
    let other = |name: &str, spec: &str| (format!("{name}.yml"), spec.replace("dim_check_ignore", name));
    specs.push(other("lost", &first.replace("{ref: ", "{table: dw.no_")));
    specs.push(other("wider", &first.replace("\ncolumns:", "\ncolumns:\n  town: {type: string, scd: 2, from: city}")));
    dbt.generate(&specs, &theirs)?;
    let refusals = [("lost", "there is no"), ("wider", "lacks town")];
    dbt.run(BUILD, &json!({}))?.failed_in(&refusals)?;
    let versions =
        |table: &str| format!("SELECT dbt_scd_id, id, city, seen, dbt_valid_from, dbt_valid_to FROM dw.{table}");
    for (name, ..) in &snapshots {
        let old = dbt.warehouse.query(&versions(&format!("{name}_snapshot")))?;
        let new = dbt.warehouse.query(&versions(&format!("dim_{name}")))?;
        new.matches(&old).map_err(|rows| format!("{name} was not taken over as it is:\n{rows}"))?;
    }

    // The old snapshots leave the project, and the dimensions go on.
    specs.truncate(1 + snapshots.len());
    let without = |text: &str| text.lines().filter(|line| !line.contains("take_over")).collect::<Vec<_>>().join("\n");
    specs.iter_mut().for_each(|(_, text)| *text = without(text));
    dbt.generate(&specs, &theirs[..2])?;
    dbt.warehouse.stage("stg.customer", &rows("[[1, Metz, 2026-03-03], [2, Pau, 2026-03-01]]"))?;
    let later = dbt.warehouse.query("SELECT current_date + 2")?.rows[0][0].clone().unwrap();
    dbt.succeed("build --exclude test_type:generic", &later)?;
    for (name, deletes, _) in &snapshots {
        let (is_open, dim) = ("COALESCE(dbt_valid_to, '9999-12-31') = '9999-12-31'", format!("dw.dim_{name}"));
        let kept = format!("dbt_scd_id IN (SELECT dbt_scd_id FROM dw.{name}_snapshot)");
        let others = match *deletes {
            "ignore" => "[2, Pau, true, true], [3, Caen, true, true]",
            "invalidate" => "[2, Pau, false, true], [2, Pau, true, false], [3, Caen, false, true]",
            _ => {
                "[2, Pau, false, true], [2, Pau, false, true], [2, Pau, true, false],
                 [3, Caen, false, true], [3, Caen, true, false]"
            }
        };
        let expected = format!("[[1, Lyon, false, true], [1, Nice, false, true], [1, Metz, true, false], {others}]");
        dbt.warehouse.expect(&format!("SELECT id, city, {is_open}, {kept} FROM {dim}"), &expected)?;
    }
    Ok(())
}
