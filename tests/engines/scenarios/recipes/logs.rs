//! The recipes whose engines are here to write the log themselves.

use super::{DIMENSION, blocks, deploy};
use crate::harness::{Outcome, Target, Warehouse};

/// The dates are the clock's, so this gives each version's place in its member's history.
const HISTORY: &str = "SELECT id, ROW_NUMBER() OVER (PARTITION BY id ORDER BY valid_from), city, length(notes), \
    is_current FROM dw.dim_customer";

fn execute_each<'a>(warehouse: &mut Warehouse, statements: impl IntoIterator<Item = &'a str>) -> Outcome {
    statements.into_iter().try_for_each(|statement| warehouse.execute(statement))
}

pub fn delta_change_data_feed() -> Outcome {
    const HEADING: &str = "Delta change data feed";
    let warehouse = &mut deploy(Target::Spark, HEADING)?;
    let view = &blocks(HEADING, "sql")[0];
    let first = [
        "CREATE TABLE stg.customer (id int, city string, notes string) USING delta \
            TBLPROPERTIES (delta.enableChangeDataFeed = true)",
        "INSERT INTO stg.customer VALUES (1, 'Lyon', 'a'), (2, 'Metz', 'a'), (3, 'Pau', 'a')",
        "UPDATE stg.customer SET city = IF(id = 1, 'Nice', city), id = IF(id = 3, 4, id) WHERE id <> 2",
        view,
    ];
    execute_each(warehouse, first)?;
    warehouse.load(DIMENSION, None)?;

    let overwrite = "INSERT OVERWRITE stg.customer VALUES (1, 'Nice', 'bb'), (4, 'Gap', 'a')";
    execute_each(warehouse, [overwrite, &view.replace(", 0)", ", 2)")])?;
    warehouse.load(DIMENSION, None)?;
    let history = "
        - [1, 1, Lyon, 2, false]
        - [1, 2, Nice, 2, true]
        - [2, 1, Metz, 1, false]
        - [3, 1, Pau, 1, false]
        - [4, 1, Pau, 1, false]
        - [4, 2, Gap, 1, true]";
    warehouse.expect(HISTORY, history)
}

pub fn postgres_slot() -> Outcome {
    let mut warehouse = Warehouse::new(Target::Postgres)?;
    let outcome = read_slot(&mut warehouse);
    outcome.and(warehouse.execute("SELECT pg_drop_replication_slot('customer_slot')"))
}

fn read_slot(warehouse: &mut Warehouse) -> Outcome {
    const HEADING: &str = "Postgres logical decoding";
    let (sql, spec) = (blocks(HEADING, "sql"), &blocks(HEADING, "yaml")[0]);
    let statements = |block: usize| sql[block].split_terminator(";\n");
    let table = "CREATE TABLE stg.customer (id int PRIMARY KEY, tags text[], city varchar(40), notes text);
        ALTER TABLE stg.customer ALTER notes SET STORAGE EXTERNAL;
        INSERT INTO stg.customer VALUES (1, '{a}', 'Lyon', repeat('x', 9000)), (2, NULL, 'Metz', NULL)";
    warehouse.execute(table)?;
    execute_each(warehouse, statements(0))?;

    // The copy and the log both hold this change.
    warehouse.execute("UPDATE stg.customer SET city = 'Toul' WHERE id = 2")?;
    let mut copying: serde_json::Value = serde_saphyr::from_str(spec).unwrap();
    copying["source"]["query"] = blocks("Rows from before the log", "sql")[0].clone().into();
    for (spec, load) in [(&copying.to_string(), "CALL dw.load_dim_customer()"), (spec, "")] {
        warehouse.generate(&[("customer.yml", spec)])?;
        warehouse.run_file("deploy.sql")?;
        warehouse.execute(load)?;
    }

    let changes = [
        "UPDATE stg.customer SET city = 'Nice' WHERE id = 1",
        "INSERT INTO stg.customer VALUES (3, NULL, 'L''Isle id[integer]:9', E'a[b]:''c\\n'), (4, NULL, 'null', '')",
        "BEGIN; UPDATE stg.customer SET city = 'Gone'; ROLLBACK",
        "BEGIN; SAVEPOINT inside; DELETE FROM stg.customer WHERE id = 2; RELEASE inside; COMMIT",
    ];
    execute_each(warehouse, changes)?;
    // A run that stopped before it advanced the slot, and then a whole one.
    execute_each(warehouse, statements(1).take(3).chain(statements(1)))?;
    warehouse.execute("UPDATE stg.customer SET id = 5 WHERE id = 4")?;
    execute_each(warehouse, statements(1))?;
    warehouse.expect("SELECT op FROM stg.changes WHERE table_name = 'stg.customer'", "[[UPDATE]]")?;
    let history = "
        - [1, 1, Lyon, 9000, false]
        - [1, 2, Nice, 9000, true]
        - [2, 1, Toul, null, false]
        - [3, 1, 'L''Isle id[integer]:9', 8, true]
        - [4, 1, 'null', 0, false]
        - [5, 1, 'null', 0, true]";
    warehouse.expect(HISTORY, history)?;
    warehouse.expect_silent_checks(DIMENSION)
}
