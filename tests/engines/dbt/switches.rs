//! Changes of spec that turn a snapshot into an incremental model, and back. Each is a dimension of one project.

use serde_json::json;

use super::project::Dbt;
use super::scenarios::BUILD;
use crate::common::table::rows;
use crate::harness::{Outcome, Target};

const PLAIN: &str = "
source: {table: stg.customer}
business_key: {id: int}
surrogate_key: sk
columns: {city: {type: string, scd: 2}}
";

/// Each dimension's name, and the edit of [`PLAIN`] that makes it an incremental model.
const KEPT: [(&str, &str, &str); 4] = [
    ("inferred", "columns:", "inferred: {flag: is_inferred}\ncolumns:"),
    ("dated", "stg.customer", "stg.customer, effective_at: at"),
    ("ordered", "stg.customer", "stg.customer, order_by: {name: id, type: int}"),
    ("asked", "columns:", "dbt: {snapshot: false}\ncolumns:"),
];
const REFUSED: [(&str, &str, &str); 4] = [
    ("numbered", "key: sk", "key: {name: sk, strategy: max_plus_one}"),
    ("dateless", "columns:", "history: {valid_from: false, valid_to: false}\ncolumns:"),
    ("overwritten", "scd: 2", "scd: 1"),
    ("behind", "columns:", "dbt: {snapshot: false}\ncolumns:"),
];

fn generate(dbt: &mut Dbt, are_edited: bool, more: &str) -> Outcome {
    let spec = |(name, old, new): (&str, &str, &str)| {
        let body = if are_edited { PLAIN.replace(old, new) } else { format!("{PLAIN}{more}") };
        (format!("{name}.yml"), format!("dimension: dw.{name}{body}"))
    };
    let mut specs: Vec<_> = KEPT.into_iter().chain(REFUSED).map(spec).collect();
    specs.push(("theirs.yml".into(), format!("dimension: dw.theirs{PLAIN}")));
    specs.push(("dimgen.yml".into(), "dbt: {views: false}".into()));
    dbt.generate(&specs, &[("dbt_project.yml", "{name: switches, profile: dimgen}")])
}

fn night(dbt: &mut Dbt, command: &str, city: &str, date: &str, failures: &[(&str, &str)]) -> Outcome {
    dbt.warehouse.stage("stg.customer", &rows(&format!("[[1, {city}, {date}]]")))?;
    dbt.run(command, &json!({"change_date": date}))?.failed_in(failures).map_err(|it| it.during(date))
}

pub fn keep_history_or_are_refused(target: Target) -> Outcome {
    let mut dbt = Dbt::new(target)?;
    dbt.warehouse.create_staging("stg.customer", &[("id", "int"), ("city", "string"), ("at", "date")])?;
    // A snapshot of the user's own has the name that dimgen's would.
    dbt.warehouse.execute(
        "CREATE TABLE dw.theirs_snapshot AS SELECT 1 AS id, 'Old' AS city, 'key' AS dbt_scd_id,
         now() AS dbt_updated_at, now() AS dbt_valid_from, CAST(NULL AS timestamp) AS dbt_valid_to",
    )?;
    let untouched = dbt.warehouse.read("dw.theirs_snapshot")?;
    generate(&mut dbt, false, "")?;
    night(&mut dbt, BUILD, "Lyon", "2026-03-01", &[("theirs_snapshot", "rows that dimgen did not record")])?;
    dbt.warehouse.read("dw.theirs_snapshot")?.matches(&untouched)?;
    let build = format!("{BUILD} --exclude +theirs stg_dimgen__*");
    night(&mut dbt, &format!("{build} behind"), "Pau", "2026-03-02", &[])?;

    generate(&mut dbt, true, "")?;
    let refusals = [
        ("numbered", "keys are not numbers"),
        ("dateless", "keys are not numbers"),
        ("overwritten", "it has history"),
        ("behind", "has versions that the table lacks"),
    ];
    night(&mut dbt, &format!("{BUILD} --exclude +theirs"), "Nice", "2026-03-03", &refusals)?;
    dbt.warehouse.expect("SELECT DISTINCT is_inferred FROM dw.inferred", "[[false]]")?;

    // The first release marked no snapshot.
    dbt.warehouse.execute("ALTER TABLE dw.dated_snapshot DROP COLUMN dimgen_retired")?;
    generate(&mut dbt, false, "")?;
    let is_stale = "write `dbt: {snapshot: false}`";
    let snapshots = KEPT.map(|(name, ..)| format!("{name}_snapshot"));
    let select = format!("--select +{}", KEPT.map(|it| it.0).join(" +"));
    night(
        &mut dbt,
        &format!("{BUILD} {select}"),
        "Metz",
        "2026-03-04",
        &snapshots.each_ref().map(|it| (&**it, is_stale)),
    )?;
    night(&mut dbt, &format!("run {select}"), "Metz", "2026-03-04", &KEPT.map(|it| (it.0, is_stale)))?;

    generate(&mut dbt, false, "dbt: {snapshot: false}")?;
    night(&mut dbt, &format!("{BUILD} {select}"), "Metz", "2026-03-04", &[])?;
    let history = |name| format!("SELECT city, valid_from FROM dw.{name}");
    for (name, ..) in KEPT {
        let all = "[[Lyon, 2026-03-01], [Pau, 2026-03-02], [Nice, 2026-03-03], [Metz, 2026-03-04]]";
        dbt.warehouse.expect(&history(name), all)?;
    }
    for name in ["numbered", "dateless", "overwritten"] {
        dbt.warehouse.expect(&history(name), "[[Lyon, 2026-03-01], [Pau, 2026-03-02]]")?;
    }
    Ok(())
}
