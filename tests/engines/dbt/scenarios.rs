//! What only dbt can get wrong.

use serde_json::json;

use super::project::Dbt;
use crate::common::table::rows;
use crate::harness::{Outcome, Target};

pub const CUSTOMER: &str = "
dimension: dw.dim_customer
source: {table: stg.customer}
business_key: {id: int}
surrogate_key: customer_key
columns:
  city: {type: string(9), scd: 2}
";
pub const HISTORY: &str = "SELECT id, city, valid_from, valid_to FROM dw.dim_customer WHERE id IS NOT NULL";
pub const BUILD: &str = "build --exclude-resource-type test";

pub fn with_customers(target: Target, customers: &str) -> Outcome<Dbt> {
    let mut dbt = Dbt::new(target)?;
    dbt.warehouse.create_staging("stg.customer", &[("id", "int"), ("city", "string"), ("name", "string")])?;
    dbt.warehouse.stage("stg.customer", &rows(customers))?;
    Ok(dbt)
}

fn fails(dbt: &mut Dbt, command: &str, date: &str, message: &str) -> Outcome {
    let message = dbt.warehouse.own(message);
    dbt.run(command, &json!({"change_date": date}))?.failed_with(&message)
}

/// Runs of the snapshot alone are guarded and dated, and a later build shows them all. Then the spec grows.
pub fn bare_snapshots_and_new_settings(target: Target) -> Outcome {
    let mut dbt = with_customers(target, "[[1, Lyon, Ann], [2, Pau, Bob]]")?;
    dbt.generate(&[("customer.yml", CUSTOMER)], &[])?;
    fails(&mut dbt, "run", "2026-03-01", "Use `dbt build`")?;
    dbt.succeed(BUILD, "2026-03-01")?;
    for (customers, date, refusal) in [
        (
            "[[1, Nice, Ann], [1, Metz, Ann]]",
            "2026-03-02",
            Some("duplicate_key: dw.dim_customer: rows disagree for id = 1"),
        ),
        ("[[1, Nice, Ann]]", "2026-03-03", None),
        ("[[1, Metz, Ann]]", "2026-03-03", None),
        ("[[1, Caen, Ann]]", "2026-03-02", Some("late_change: dw.dim_customer: ")),
    ] {
        dbt.warehouse.stage("stg.customer", &rows(customers))?;
        match refusal {
            Some(message) => fails(&mut dbt, "snapshot", date, message)?,
            None => dbt.succeed("snapshot", date)?,
        }
    }
    dbt.warehouse.expect("SELECT city FROM dw.dim_customer_snapshot", "[[Lyon], [Pau], [Nice], [Metz]]")?;

    let grown = format!("{CUSTOMER}  name: {{type: string(9), scd: 1}}\ndeletes: {{when_absent: true}}");
    dbt.generate(&[("customer.yml", grown)], &[])?;
    dbt.warehouse.stage("stg.customer", &rows("[[1, Metz, Ann]]"))?;
    dbt.succeed(BUILD, "2026-03-05")?;
    let history =
        "[[1, Lyon, 2026-03-01, 2026-03-02], [1, Metz, 2026-03-03, 9999-12-31], [2, Pau, 2026-03-01, 2026-03-04]]";
    dbt.warehouse.expect(HISTORY, history)?;
    dbt.warehouse.expect("SELECT DISTINCT id, name FROM dw.dim_customer", "[[1, Ann], [2, null]]")?;

    // As a placeholder that an incremental model of the first release has added.
    dbt.warehouse.execute("INSERT INTO dw.dim_customer (id, valid_from) VALUES (9, '1900-01-01')")?;
    fails(&mut dbt, BUILD, "2026-03-06", "has other members")?;
    dbt.warehouse.execute("DELETE FROM dw.dim_customer WHERE id = 9")?;

    // The table is now the only copy of the history, and a new snapshot would replace it.
    dbt.warehouse.execute("DROP TABLE dw.dim_customer_snapshot")?;
    fails(&mut dbt, BUILD, "2026-03-06", "would replace")?;
    dbt.warehouse.expect(HISTORY, history)
}

/// A snapshot's model becomes an incremental one, with the same keys. Then it is corrupted in each way.
pub fn tests_find_corruption(target: Target) -> Outcome {
    let mut dbt = with_customers(target, "[[1, Lyon, Ann]]")?;
    let customer = format!("{CUSTOMER}  name: {{type: string(9), scd: 1}}\nunknown_member: true\n");
    dbt.generate(&[("customer.yml", &customer)], &[])?;
    dbt.succeed(BUILD, "2026-03-01")?;
    let first = dbt.warehouse.query("SELECT customer_key FROM dw.dim_customer WHERE id = 1")?.rows.concat();

    let fact = "
fact: dw.fact_sales
source: {table: stg.sales}
key: {sale_id: int}
columns: {id: int, sold_on: date}
lookups:
  customer_key: {dimension: dw.dim_customer, match: {id: id}, at: sold_on, missing: infer}";
    dbt.warehouse.create_staging("stg.sales", &[("sale_id", "int"), ("id", "int"), ("sold_on", "date")])?;
    dbt.warehouse.stage("stg.sales", &rows("[[1, 1, 2026-03-01], [2, 7, 2026-03-02]]"))?;
    dbt.warehouse.stage("stg.customer", &rows("[[1, Nice, Ann]]"))?;
    dbt.generate(
        &[
            ("customer.yml", &*format!("{customer}inferred: {{flag: is_inferred, at: inferred_at}}")),
            ("sales.yml", fact),
        ],
        &[],
    )?;
    // With no variable, the date is the clock's.
    dbt.run("build", &json!({}))?.all_succeeded()?;
    let keys = dbt.warehouse.query("SELECT customer_key FROM dw.fact_sales WHERE sale_id = 1")?.rows.concat();
    assert_eq!(keys, first);
    dbt.warehouse
        .expect("SELECT id, city FROM dw.dim_customer WHERE is_current AND id > 0", "[[1, Nice], [7, null]]")?;

    for table in ["dim_customer", "fact_sales"] {
        dbt.warehouse.execute(&format!("CREATE TABLE dw.sound_{table} AS SELECT * FROM dw.{table}"))?;
    }
    let (dimension, facts) = ("dimgen_checks_dim_customer", "dimgen_checks_fact_sales");
    let related = "relationships_fact_sales_customer_key__customer_key__ref_dim_customer_";
    for (corruption, expected) in [
        (
            "dim_customer SET customer_key = '-1' WHERE city = 'Nice'",
            vec![dimension, "unique_dim_customer_customer_key"],
        ),
        ("dim_customer SET is_current = true WHERE city = 'Lyon'", vec![dimension]),
        ("dim_customer SET valid_from = valid_from + 1 WHERE city = 'Nice'", vec![dimension]),
        ("dim_customer SET name = 'Bob' WHERE city = 'Lyon'", vec![dimension]),
        ("dim_customer SET inferred_at = '2026-01-01' WHERE id = 7", vec!["dimgen_placeholders_dim_customer"]),
        ("fact_sales SET customer_key = 'none' WHERE sale_id = 1", vec![facts, related]),
        ("fact_sales SET customer_key = '-1' WHERE sale_id = 1", vec![facts]),
    ] {
        dbt.warehouse.execute(&format!("UPDATE dw.{corruption}"))?;
        let results = dbt.run("test --exclude test_name:not_null", &json!({}))?;
        let failures = results.failures();
        if !failures.iter().map(|it| it.0).eq(expected) || failures.iter().any(|it| !it.1.starts_with("Got ")) {
            return Err(format!("after {corruption}, these failed: {failures:?}").into());
        }
        let table = corruption.split(' ').next().unwrap();
        dbt.warehouse
            .execute(&format!("DELETE FROM dw.{table}; INSERT INTO dw.{table} SELECT * FROM dw.sound_{table}"))?;
    }
    Ok(())
}

/// The project has a model to read, a snapshot of its own and settings for all snapshots. `form` is `yaml` or `block`.
pub fn into_an_existing_project(target: Target, form: &str) -> Outcome {
    let mut dbt = with_customers(target, "[[1, Lyon, Ann], [2, Pau, Bob]]")?;
    let project = r#"
name: theirs
profile: dimgen
snapshots:
  +hard_deletes: invalidate
  +dbt_valid_to_current: "CAST('2999-01-01' AS timestamp)"
  +snapshot_meta_column_names: {dbt_valid_from: since, dbt_valid_to: until}"#;
    let snapshot = "snapshots: [{name: own, relation: ref('customers'), config: {unique_key: id, strategy: check, check_cols: all}}]";
    let theirs = [
        ("dbt_project.yml", project),
        ("models/customers.sql", "SELECT * FROM stg.customer"),
        ("snapshots/own.yml", snapshot),
    ];
    let settings = format!("dbt: {{existing_project: true, snapshots: {form}}}");
    // Their generate_schema_name is dbt's, which would add to the schema's name.
    let spec = CUSTOMER.replace("{table: stg.customer}", "{ref: customers}").replace("dw.dim_customer", "dim_customer");
    dbt.generate(&[("customer.yml", spec), ("dimgen.yml", settings)], &theirs)?;
    dbt.succeed(BUILD, "2026-03-01")?;
    dbt.warehouse.stage("stg.customer", &rows("[[1, Nice, Ann]]"))?;
    dbt.succeed("build", "2026-03-02")?;
    dbt.warehouse.expect(
        HISTORY,
        "[[1, Lyon, 2026-03-01, 2026-03-01], [1, Nice, 2026-03-02, 9999-12-31], [2, Pau, 2026-03-01, 9999-12-31]]",
    )?;
    dbt.warehouse.expect("SELECT city, until = '2999-01-01' FROM dw.own", "[[Lyon, false], [Pau, false], [Nice, true]]")
}

/// Jinja, quotes and YAML in users' text stay text. A snapshot and a feed share a key store, which a third spec reads.
pub fn awkward_text_and_a_shared_store(target: Target) -> Outcome {
    const TEXT: &str = "it's {{ boom }} {% boom %} {# \\ \"x\": #}";
    let mut dbt = Dbt::new(target)?;
    let columns = [("a", "string"), ("b", "string"), ("{{ boom }} it's", "string"), ("at", "timestamptz")];
    dbt.warehouse.create_staging("stg.customer", &columns)?;
    let spec = |name: &str, source: serde_json::Value, read_only: bool| {
        let spec = json!({
            "dimension": format!("dw.{name}"),
            "description": TEXT,
            "source": source,
            "business_key": {"a": "string(9)", "b": "string(9)"},
            "surrogate_key": "order",
            "durable_key": {"name": "{% id %}", "store": "dw.ids", "read_only": read_only},
            "columns": {"{{ boom }} it's": {"type": "string", "scd": 2, "description": TEXT}},
            "history": {"current_flag": {"name": "select", "values": ["{{ é'\\", "{#"]}, "time_zone": "Asia/Tokyo"},
        });
        (format!("{{{{ {name} }}}}.yml"), spec.to_string())
    };
    let query = "SELECT left(a, 1) || '{{ b }}' AS b, 'q' AS a, '{%\n' AS \"{{ boom }} it's\" FROM stg.customer -- {#";
    let sources = [
        spec("Copy", json!({"table": "stg.customer"}), false),
        spec("feed", json!({"table": "stg.customer", "effective_at": "at"}), false),
        spec("reader", json!({"query": query}), true),
    ];
    dbt.generate(&sources, &[])?;
    // dbt would join each of these two keys into a|b|c.
    let night = |value: &str| {
        rows(&format!("[['a|b', c, x, '2026-02-28 20:00:00+00'], [a, 'b|c', {value}, '2026-02-28 20:00:00+00']]"))
    };
    for (value, date) in [("x", "2026-03-01"), ("y", "2026-03-02")] {
        dbt.warehouse.stage("stg.customer", &night(value))?;
        dbt.succeed("build", date)?;
    }
    let select =
        |table| format!("SELECT \"{{% id %}}\", b, \"{{{{ boom }}}} it's\", valid_from, \"select\" FROM dw.{table}");
    dbt.warehouse.expect(
        &select("\"Copy\""),
        r#"[[1, b|c, x, 2026-03-01, "{#"], [1, b|c, y, 2026-03-02, "{{ é'\\"], [2, c, x, 2026-03-01, "{{ é'\\"]]"#,
    )?;
    dbt.warehouse.expect("SELECT count(*) FROM dw.\"Copy_snapshot\" WHERE dbt_valid_to IS NULL", "[[2]]")?;
    dbt.warehouse
        .expect(&select("feed"), r#"[[1, b|c, y, 2026-03-01, "{{ é'\\"], [2, c, x, 2026-03-01, "{{ é'\\"]]"#)?;
    dbt.warehouse.expect(&select("reader"), r#"[[-1, "a{{ b }}", "{%\n", 2026-03-01, "{{ é'\\"]]"#)?;
    let comment = match target {
        Target::Postgres => "SELECT obj_description('dw.feed'::regclass)",
        _ => "SELECT comment FROM duckdb_tables() WHERE table_name = 'feed'",
    };
    dbt.warehouse.expect(comment, &json!([[TEXT]]).to_string())
}

/// Names in mixed case, a native type, a key store that is only read, and a fact that both infers and insists.
pub fn features_that_no_case_has() -> Outcome {
    let store = "
dimension: dw.DimStore
source: {table: stg.Store}
business_key: {StoreNumber: int}
surrogate_key: StoreKey
durable_key: {name: StoreId, store: stg.StoreIds, read_only: true}
columns:
  Tags: {type: {dbt: json}, scd: 2, description: What it sells.}
late: skip";
    let fact = "
fact: dw.FactSales
source: {table: stg.Sales}
key: {SaleId: int}
columns: {SoldOn: date, StoreNumber: int, id: int}
lookups:
  StoreKey: {dimension: dw.DimStore, match: {StoreNumber: StoreNumber}, at: SoldOn, missing: fail}
  customer_key: {dimension: dw.dim_customer, match: {id: id}, at: SoldOn, missing: infer, rekey: {days: 30}}";
    let customer = format!(
        "{CUSTOMER}unknown_member: true\ninferred: {{flag: is_inferred}}\ndurable_key: {{name: lasting, store: dw.ids}}"
    );
    let mut dbt = with_customers(Target::Postgres, "[[5, Lyon, Ann]]")?;
    dbt.warehouse.create_staging("stg.Store", &[("StoreNumber", "int"), ("Tags", "json")])?;
    dbt.warehouse
        .create_staging("stg.Sales", &[("SaleId", "int"), ("SoldOn", "date"), ("StoreNumber", "int"), ("id", "int")])?;
    dbt.warehouse.execute("CREATE TABLE stg.StoreIds AS SELECT 70::bigint AS StoreId, 9 AS StoreNumber")?;
    dbt.generate(&[("store.yml", store), ("customer.yml", &customer), ("sales.yml", fact)], &[])?;

    dbt.warehouse.stage("stg.Store", &rows("[[9, '[1]'], [9, '[1]']]"))?;
    dbt.warehouse.stage("stg.Sales", &rows("[[1, 2026-03-05, 9, 5], [2, 2026-03-05, 12, 3]]"))?;
    fails(&mut dbt, BUILD, "2026-03-01", "missing_member: dw.FactSales: ")?;
    dbt.warehouse.stage("stg.Store", &rows("[[9, '[2]'], [12, '[]']]"))?;
    dbt.succeed(BUILD, "2026-03-03")?;
    // The row of store 9 is late.
    dbt.warehouse.stage("stg.Store", &rows("[[9, '[3]']]"))?;
    dbt.warehouse.stage("stg.Sales", &[])?;
    dbt.warehouse.stage("stg.customer", &rows("[[5, Nice, Ann]]"))?;
    dbt.succeed("build", "2026-03-02")?;

    dbt.warehouse.expect(
        r#"SELECT StoreId, Tags::text, valid_from FROM dw."DimStore""#,
        "[[70, '[1]', 2026-03-01], [70, '[2]', 2026-03-03], [-1, '[]', 2026-03-03]]",
    )?;
    dbt.warehouse.expect(
        r#"SELECT SaleId, lasting, city FROM dw."FactSales" JOIN dw.dim_customer USING (customer_key)"#,
        "[[1, 1, Nice], [2, 2, null]]",
    )
}
