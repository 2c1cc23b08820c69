//! Runs the migrations of `tests/migrations` on loaded tables.

use dimgen::Dialect;
use serde_json::json;

use super::customers::{self, DIMENSION, FACT, SPEC};
use crate::common::migration::{self, Load, Migration};
use crate::common::table::{Row, Table, same_rows};
use crate::harness::{Outcome, Target, Warehouse, check_all};

/// Every migration, or those whose name contains one of the comma-separated parts of `DIMGEN_MIGRATIONS`, else of `usual`.
pub fn run_all(target: Target, usual: &str) -> Outcome {
    let filter = std::env::var("DIMGEN_MIGRATIONS").unwrap_or(usual.into());
    let mut migrations = migration::all();
    migrations.retain(|migration| filter.split(',').any(|part| migration.name.contains(part)));
    migrations.retain(|it| target.has_identity() || !it.needs_identity());
    check_all(&migrations, |migration| migration.name.clone(), |migration| run(target, migration))
}

/// The warehouse as it stands before the migration, and the script.
fn prepare(target: Target, migration: &Migration) -> Outcome<(Warehouse, String)> {
    let mut warehouse = Warehouse::deploy(target, &migration.old())?;
    let Migration { source, fact_source, other_source, .. } = migration;
    for (table, columns) in [("stg.customer", source), ("stg.sales", fact_source), ("stg.town", other_source)] {
        let columns: Vec<_> = columns.iter().filter_map(|column| column.split_once(' ')).collect();
        if !columns.is_empty() {
            warehouse.create_staging(table, &columns)?;
        }
    }
    load(&mut warehouse, &migration.before)?;
    let settings = target.setting().map_or(json!({}), |(section, key, value)| json!({section: {key: value}}));
    let script = migration.script(target.dialect(), &settings.to_string(), |text| warehouse.own(text));
    Ok((warehouse, script))
}

fn run(target: Target, migration: &Migration) -> Outcome {
    let (mut warehouse, script) = prepare(target, migration)?;
    if let Some(error) = &migration.fails {
        return stops(&mut warehouse, &script, error);
    }
    warehouse.engine.run_file(&script).map_err(|failure| failure.during("the migration"))?;
    warehouse.generate(&migration.changed())?;
    holds(&mut warehouse, DIMENSION, migration.expect.as_ref())?;
    holds(&mut warehouse, FACT, migration.expect_facts.as_ref())?;
    if script.contains("Stamp ") {
        stops(&mut warehouse, &script, migration.again.as_deref().unwrap_or("bad_target: dw."))?;
    }

    let tables: Vec<_> = [DIMENSION].into_iter().chain(migration.fact.as_ref().map(|_| FACT)).collect();
    tables.iter().try_for_each(|table| warehouse.expect_silent_checks(table))?;
    let mut fresh = Warehouse::deploy(target, &migration.changed())?;
    same_rows(&definitions(&mut fresh)?, &definitions(&mut warehouse)?)
        .map_err(|rows| format!("the definitions are not those of a fresh deploy:\n{rows}"))?;

    let counts = warehouse.load_counting(DIMENSION, Some("2026-03-31"))?;
    assert_eq!((counts.new, counts.versioned, counts.deleted), (0, 0, 0), "the next load changed members");
    load(&mut warehouse, &migration.after)?;
    holds(&mut warehouse, DIMENSION, migration.finally.as_ref())
}

/// A column that no spec knows keeps its values: in place it is left alone, and a rebuild stops.
pub fn keeps_a_column_of_the_users(target: Target) -> Outcome {
    let (mut warehouse, script) = prepare(target, &migration::named("ends-become-exclusive"))?;
    warehouse.execute("ALTER TABLE dw.dim_customer ADD COLUMN mine int DEFAULT 7")?;
    let outcome = warehouse.engine.run_file(&script);
    assert_eq!(outcome.is_ok(), target == Target::Postgres, "{outcome:?}");
    warehouse.expect("SELECT DISTINCT mine FROM dw.dim_customer", "[[7]]")
}

/// Delta would store it as NULL, and then every load would add a version.
pub fn an_empty_string_stays_out_of_a_partition(target: Target) -> Outcome {
    const REFUSAL: &str = "city is empty, which a partition would store as NULL for id = 2";
    let (partitioned, staged) = ("physical: {partition_by: city}", "[[1, null], [2, '']]");
    let mut warehouse = customers::deploy(target, &format!("{SPEC}{partitioned}"))?;
    let outcome = customers::load(&mut warehouse, "2026-03-01", staged);
    assert!(outcome.as_ref().is_err_and(|failure| failure.message.contains(REFUSAL)), "{outcome:?}");
    customers::load(&mut warehouse, "2026-03-01", "[[1, null], [2, ' ']]")?;
    warehouse.expect("SELECT id, city FROM dw.dim_customer", "[[1, null], [2, ' ']]")?;

    let (source, before) = (["id int", "city string"], json!([{"at": "2026-03-01", "rows": [["2", ""]]}]));
    let migration = json!({"spec": SPEC, "new_spec": partitioned, "source": source, "before": before});
    let (mut warehouse, script) = prepare(target, &serde_json::from_value(migration).unwrap())?;
    stops(&mut warehouse, &script, REFUSAL)
}

fn load(warehouse: &mut Warehouse, loads: &[Load]) -> Outcome {
    for Load { at, rows, facts, other_rows, erase, undo } in loads {
        if let Some(key) = erase {
            warehouse.erase(DIMENSION, key)?;
            continue;
        }
        if let Some(outcome) = undo {
            let undo = |warehouse: &mut Warehouse| warehouse.undo(DIMENSION);
            if outcome == "done" {
                undo(warehouse)?
            } else {
                drop(warehouse.failing(DIMENSION, outcome, undo)?)
            }
            continue;
        }
        let batches =
            [(DIMENSION, "stg.customer", rows), (FACT, "stg.sales", facts), ("dw.dim_town", "stg.town", other_rows)];
        let batch = batches.into_iter().find_map(|(table, staging, rows)| Some((table, staging, rows.as_ref()?)));
        let (table, staging, rows) = batch.ok_or("a load has rows")?;
        warehouse.stage(staging, rows)?;
        if let Some(at) = at {
            warehouse.load(table, Some(at)).map_err(|failure| failure.during(format!("the load of {at}")))?;
        }
    }
    Ok(())
}

fn holds(warehouse: &mut Warehouse, table: &str, expected: Option<&Table>) -> Outcome {
    let Some(expected) = expected else { return Ok(()) };
    Ok(warehouse.read(table)?.matches(expected).map_err(|rows| format!("{table} is wrong:\n{rows}"))?)
}

fn stops(warehouse: &mut Warehouse, script: &str, error: &str) -> Outcome {
    let before = (warehouse.read(DIMENSION)?, definitions(warehouse)?);
    let failure =
        warehouse.engine.run_file(script).err().ok_or(format!("the script should have stopped with {error}"))?;
    if !failure.message.lines().take(2).any(|line| line.contains(&warehouse.own(error))) {
        return Err(failure.during(format!("the script should have stopped with {error}, but")));
    }
    if warehouse.target == Target::Postgres {
        warehouse.execute("ROLLBACK")?;
    }
    assert_eq!(before, (warehouse.read(DIMENSION)?, definitions(warehouse)?), "the stopped script changed something");
    Ok(())
}

const POSTGRES_DEFINITIONS: &str = "
    SELECT concat_ws(' ', relname, attname, format_type(atttypid, atttypmod), attnotnull, attidentity,
        col_description(attrelid, attnum), obj_description(attrelid), pg_get_partkeydef(attrelid),
        (SELECT string_agg(it, ' ' ORDER BY it) FROM unnest(reloptions) AS it WHERE it <> 'fillfactor=100'))
    FROM pg_attribute JOIN pg_class ON pg_class.oid = attrelid
    WHERE relnamespace = 'SCHEMA'::regnamespace AND relkind IN ('r', 'p', 'v') AND attnum > 0 AND NOT attisdropped
    UNION ALL SELECT indexdef FROM pg_indexes WHERE schemaname = 'SCHEMA'
    UNION ALL SELECT concat_ws(' ', conname, pg_get_constraintdef(oid)) FROM pg_constraint
        WHERE connamespace = 'SCHEMA'::regnamespace AND contype = 'f'
    UNION ALL SELECT concat_ws(' ', relname, grantee::regrole, privilege_type) FROM pg_class, aclexplode(relacl)
        WHERE relnamespace = 'SCHEMA'::regnamespace AND grantee <> relowner
    UNION ALL SELECT concat_ws(' ', proname, grantee::regrole) FROM pg_proc, aclexplode(COALESCE(proacl, acldefault('f', proowner)))
        WHERE pronamespace = 'SCHEMA'::regnamespace AND (grantee <> 0 OR prosecdef)
    UNION ALL SELECT pg_get_functiondef(oid) FROM pg_proc WHERE pronamespace = 'SCHEMA'::regnamespace";

const DUCKDB_DEFINITIONS: &str = "
    SELECT concat_ws(' ', table_name, column_name, data_type, is_nullable, column_default, comment)
    FROM duckdb_columns() WHERE schema_name = 'SCHEMA'
    UNION ALL SELECT concat_ws(' ', table_name, comment) FROM duckdb_tables() WHERE schema_name = 'SCHEMA'
    UNION ALL SELECT sql FROM duckdb_views() WHERE schema_name = 'SCHEMA'";

const BIGQUERY_DEFINITIONS: &str = "SELECT table_name, column_name, data_type FROM dw.INFORMATION_SCHEMA.COLUMNS";

/// What the catalog says of the warehouse's objects, apart from the order of columns and the schemas' names.
fn definitions(warehouse: &mut Warehouse) -> Outcome<Vec<Row>> {
    let schema = warehouse.own("dw.").replace('.', "");
    let mut rows = match warehouse.target.dialect() {
        Dialect::Postgres => warehouse.engine.query(&POSTGRES_DEFINITIONS.replace("SCHEMA", &schema))?.rows,
        Dialect::Bigquery => warehouse.query(BIGQUERY_DEFINITIONS)?.rows,
        Dialect::Spark | Dialect::Databricks => spark_definitions(warehouse, &schema)?,
        _ => warehouse.engine.query(&DUCKDB_DEFINITIONS.replace("SCHEMA", &schema))?.rows,
    };
    for text in rows.iter_mut().flatten().flatten() {
        // Where a line folds depends on the length of the schema's name.
        let lines = text.replace(schema.trim_end_matches("dw"), "");
        *text = if lines.contains('\n') { lines.split_whitespace().collect() } else { lines };
    }
    rows.sort();
    Ok(rows)
}

fn spark_definitions(warehouse: &mut Warehouse, schema: &str) -> Outcome<Vec<Row>> {
    let mut rows = Vec::new();
    for table in warehouse.query(&format!("SHOW TABLES IN {schema}"))?.rows {
        let [_, Some(name), Some(is_temporary)] = table.as_slice() else { panic!("SHOW TABLES gave {table:?}") };
        if is_temporary == "false" {
            let columns = warehouse.query(&format!("DESCRIBE TABLE {schema}.{name}"))?.rows;
            rows.extend(columns.into_iter().map(|column| [vec![Some(name.clone())], column].concat()));
        }
    }
    Ok(rows)
}
