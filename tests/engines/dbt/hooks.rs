//! The statements in hooks, when a run fails or is only a part.

use serde_json::json;

use super::project::Dbt;
use crate::common::table::rows;
use crate::harness::{Outcome, Target};

/// dbt runs this hook after the model's own write, and before dimgen's post-hook.
const MAY_FAIL: &str = r#"
dbt: {config: {post_hook: "SELECT CAST('{{ 'oops' if var('fails', '') == model.name else 1 }}' AS int)"}}"#;
const DIMENSION: &str = "
dimension: dw.people
source: {table: stg.log, effective_at: at, sequence: lsn}
business_key: {id: int}
surrogate_key: person_key
columns: {city: {type: string, scd: 2}}
lookups: {boss_key: {dimension: dw.people, match: {id: boss}, scd: 1}}
unknown_member: {key: 0, values: {id: 0}}
special_members: {board: {key: -2, values: {id: 99}}}";
const FACT: &str = "
fact: dw.moves
source: {table: stg.log}
load: replace_all
columns: {city: string}
lookups: {person_key: {dimension: dw.people, match: {id: id}}}";
const STATE: &str = "SELECT (SELECT COUNT(*) FROM dw.people WHERE id = 1) AS versions,
    (SELECT MAX(last_position) FROM dw.people_position) AS reached, (SELECT MAX(city) FROM dw.moves) AS city";

pub fn go_with_their_model(target: Target) -> Outcome {
    let mut dbt = Dbt::new(target)?;
    let columns = [("lsn", "bigint"), ("id", "int"), ("city", "string"), ("boss", "int"), ("at", "timestamp")];
    dbt.warehouse.create_staging("stg.log", &columns)?;
    let settings = "dbt: {views: false}".to_owned();
    let (people, moves) = (format!("{DIMENSION}{MAY_FAIL}"), format!("{FACT}{MAY_FAIL}"));
    dbt.generate(&[("people.yml", people), ("moves.yml", moves), ("dimgen.yml", settings)], &[])?;
    dbt.warehouse.stage("stg.log", &rows("[[1, 1, Lyon, 99, '2026-03-01 00:00:00']]"))?;
    dbt.succeed("build", "2026-03-09")?;
    dbt.warehouse.expect("SELECT boss_key FROM dw.people WHERE id = 1", "[['-2']]")?;

    dbt.warehouse.stage("stg.log", &rows("[[2, 1, Nice, 99, '2026-03-02 00:00:00']]"))?;
    dbt.succeed("run --empty --select people moves", "2026-03-09")?;
    for node in ["people", "moves"] {
        let variables = json!({"change_date": "2026-03-09", "fails": node});
        dbt.run(&format!("run --select people_position {node}"), &variables)?.failed_in(&[(node, "oops")])?;
        dbt.warehouse.expect(STATE, "[[1, 1, Lyon]]")?;
    }
    dbt.succeed("run --full-refresh --select people_position people moves", "2026-03-09")?;
    dbt.warehouse.expect(STATE, "[[2, 2, Nice]]")?;

    dbt.warehouse.execute("DROP TABLE dw.people")?;
    let afresh = dbt.run("run --select people", &json!({"change_date": "2026-03-09"}))?;
    afresh.failed_in(&[("people", "would pass over the rows")])
}
