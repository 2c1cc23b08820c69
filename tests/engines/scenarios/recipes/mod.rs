//! The specs of `docs/cdc-recipes.md`, read from that page.

pub mod connectors;
pub mod logs;
pub mod sql_server;

use crate::common::table::rows;
use crate::harness::{Outcome, Target, Warehouse};

const PAGE: &str = include_str!("../../../../docs/cdc-recipes.md");
const DIMENSION: &str = "dw.dim_customer";
const VERSIONS: &str = "SELECT id, city, notes, valid_from, CASE WHEN valid_to < '9999-01-01' THEN valid_to END \
    FROM dw.dim_customer";

/// The code blocks of a language under a heading, with the tests' schema for the source's.
fn blocks(heading: &str, language: &str) -> Vec<String> {
    let page = PAGE.replace("\r\n", "\n");
    let section = page.split("\n## ").find(|section| section.lines().next() == Some(heading)).expect(heading);
    let blocks = section.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix(language));
    blocks.map(|block| block.replace("cdc.", "stg.").replace("dbo.", "stg.").replace("app.", "stg.")).collect()
}

fn deploy(target: Target, heading: &str) -> Outcome<Warehouse> {
    Warehouse::deploy(target, &[("customer.yml", &blocks(heading, "yaml")[0])])
}

/// Stages the rows and loads them twice. Each time the table must hold these versions.
fn load(warehouse: &mut Warehouse, table: &str, staged: &str, versions: &str) -> Outcome {
    warehouse.stage(table, &rows(staged))?;
    for _ in 0..2 {
        warehouse.load(DIMENSION, Some("2026-03-31"))?;
        warehouse.expect(VERSIONS, versions)?;
    }
    warehouse.expect_silent_checks(DIMENSION)
}

/// Declares the recipes that Postgres and DuckDB both run.
macro_rules! recipe_scenarios {
    ($target:expr) => {
        engine_tests! {
            recipe_for_airbyte => crate::scenarios::recipes::connectors::airbyte($target);
            recipe_for_change_tables => crate::scenarios::recipes::sql_server::change_table($target);
            recipe_for_debezium => crate::scenarios::recipes::connectors::debezium($target);
            recipe_for_fivetran_history => crate::scenarios::recipes::connectors::fivetran_history($target);
            recipe_for_fivetran_soft_deletes => crate::scenarios::recipes::connectors::fivetran_soft_deletes($target);
            recipe_for_temporal_tables => crate::scenarios::recipes::sql_server::temporal_table($target);
        }
    };
}
pub(crate) use recipe_scenarios;
