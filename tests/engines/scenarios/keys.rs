//! Keys that the engine numbers, and durable keys kept outside the dimension.

use super::customers::{self, SPEC};
use crate::common::table::rows;
use crate::harness::{Outcome, Target, Warehouse};

/// The engine may leave gaps, so the keys are only known to be positive, distinct and stable.
pub fn numbered_by(target: Target, strategy: &str) -> Outcome {
    let key = format!("{{name: customer_key, strategy: {strategy}}}");
    let mut warehouse = customers::deploy(target, &(SPEC.replace("customer_key", &key) + "unknown_member: true"))?;
    customers::load(&mut warehouse, "2026-03-01", "[[1, Lyon], [2, Metz]]")?;
    let keys = "SELECT customer_key, id, city FROM dw.dim_customer";
    let first = warehouse.query(keys)?.rows;
    warehouse.run_file("deploy.sql")?;
    customers::load(&mut warehouse, "2026-03-02", "[[1, Nice], [2, Metz], [3, Caen]]")?;

    let second = warehouse.query(keys)?.rows;
    assert!(first.iter().all(|row| second.contains(row)), "a key moved: {first:?}, then {second:?}");
    warehouse.expect("SELECT COUNT(DISTINCT customer_key) FROM dw.dim_customer WHERE customer_key > 0", "[[4]]")?;
    warehouse.expect("SELECT customer_key, id FROM dw.dim_customer WHERE customer_key <= 0", "[[-1, null]]")
}

/// Two dimensions add to one store, and a third only reads it.
pub fn shared_store(target: Target) -> Outcome {
    let spec = |name: &str, read_only: bool| {
        let store = format!("durable_key: {{name: person_id, store: dw.people, read_only: {read_only}}}");
        let keyed = SPEC.replace("{id: int}", "{code: string(10)}\nkey_match: ignore_case");
        keyed.replace("dim_customer", name) + &store
    };
    let specs = [("a.yml", spec("buyer", false)), ("b.yml", spec("seller", false)), ("c.yml", spec("critic", true))];
    let mut warehouse = Warehouse::deploy(target, &specs)?;
    warehouse.create_staging("stg.customer", &[("code", "string"), ("city", "string")])?;
    let mut load = |table: &str, date: &str, staged: &str, expected: &str| {
        warehouse.stage("stg.customer", &rows(staged))?;
        warehouse.load(table, Some(date))?;
        warehouse.expect(&format!("SELECT code, city, person_id FROM {table}"), expected)
    };

    load("dw.buyer", "2026-03-01", "[[m, Lyon], [k, Metz]]", "[[k, Metz, 1], [m, Lyon, 2]]")?;
    load("dw.critic", "2026-03-01", "[[K, Nice], [a, Caen]]", "[[K, Nice, 1], [a, Caen, -1]]")?;
    load("dw.seller", "2026-03-02", "[['M ', Pau], [A, Caen]]", "[[M, Pau, 2], [A, Caen, 3]]")?;
    load("dw.critic", "2026-03-03", "[[a, Dax], [z, Gap]]", "[[K, Nice, 1], [a, Caen, 3], [a, Dax, 3], [z, Gap, -1]]")?;
    warehouse.expect("SELECT code, person_id FROM dw.people", "[[k, 1], [m, 2], [A, 3]]")
}

/// A member that a read-only store lacks has the unknown member's durable key, whichever that is.
pub fn rekey_keeps_a_real_durable_key(target: Target) -> Outcome {
    let dimension = "dimension: dw.dim_customer\nsource: {table: stg.customer}\nbusiness_key: {id: int}\n\
        surrogate_key: customer_key\ncolumns: {city: {type: string(40), scd: 2}}\nunknown_member: {key: 0}\n\
        durable_key: {name: person_key, store: dw.people, read_only: true}";
    let fact = "fact: dw.fact_sales\nsource: {table: stg.sales}\nkey: {sale_id: int}\ncolumns: {id: int, sold_on: date}\n\
        lookups: {buyer: {dimension: dw.dim_customer, match: {id: id}, at: sold_on, returns: durable_key, rekey: true}}";
    let mut warehouse = Warehouse::deploy(target, &[("customer.yml", dimension), ("sales.yml", fact)])?;
    warehouse.create_staging("stg.customer", &[("id", "int"), ("city", "string")])?;
    warehouse.create_staging("stg.sales", &[("sale_id", "int"), ("id", "int"), ("sold_on", "date")])?;
    warehouse.stage("stg.customer", &rows("[[1, Lyon]]"))?;
    warehouse.load("dw.dim_customer", Some("2026-03-01"))?;
    warehouse.execute("INSERT INTO dw.fact_sales (sale_id, id, sold_on, buyer) VALUES (1, 1, '2026-03-02', 7)")?;
    warehouse.load("dw.fact_sales", Some("2026-03-03"))?;
    warehouse.expect("SELECT person_key FROM dw.dim_customer WHERE id = 1", "[[0]]")?;
    warehouse.expect("SELECT buyer FROM dw.fact_sales", "[[7]]")
}
