use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::model::{Dimension, Role};

fn try_import(file: &str, dialect: Dialect, text: &str) -> Result<String, Diagnostics> {
    import(&Input { path: Path::new(file), text, dialect, table: None, kind: None, delimiter: None, is_project: false })
}

#[track_caller]
fn dimension(file: &str, dialect: Dialect, text: &str) -> Dimension {
    let spec = try_import(file, dialect, text).unwrap_or_else(|errors| panic!("{errors}"));
    Project::from_sources(&[("spec.yml", spec)]).unwrap().dimensions.remove(0)
}

#[test]
fn guesses_each_columns_part() {
    use Role::*;
    let tables: [(&str, &[(&str, Role)]); 8] = [
        // Without history, a primary key that nothing numbers is the business key.
        ("(id int PRIMARY KEY, name text, version int)", &[("id", BusinessKey), ("name", Type1), ("version", Type1)]),
        (
            "(item_id int, start_date date, dw_valid_from date, PRIMARY KEY (item_id, dw_valid_from), curr_ind int)",
            &[("item_id", BusinessKey), ("start_date", Type2), ("dw_valid_from", ValidFrom), ("curr_ind", CurrentFlag)],
        ),
        (
            "(ItemKey int, VendorID int, ItemID int, StartDate date, EndDate date)",
            &[
                ("ItemKey", SurrogateKey),
                ("ItemID", BusinessKey),
                ("VendorID", Type2),
                ("StartDate", ValidFrom),
                ("EndDate", ValidTo),
            ],
        ),
        // These dates are not dates, and this index is no key.
        (
            "(sk int, code text, size int, valid_from int); CREATE INDEX ON dim_item (size)",
            &[("sk", SurrogateKey), ("code", BusinessKey), ("size", Type1), ("valid_from", Type1)],
        ),
        (
            "(sk int, code text, current_size int, previous_size int, size_changed_at date)",
            &[
                ("sk", SurrogateKey),
                ("code", BusinessKey),
                ("current_size", Type3),
                ("previous_size", Type3Previous),
                ("size_changed_at", Type3ChangedAt),
            ],
        ),
        (
            "(sk int, item_durable_key bigint, code text, a int, prev_a int, current_a int, is_current bool)",
            &[
                ("sk", SurrogateKey),
                ("item_durable_key", DurableKey),
                ("code", BusinessKey),
                ("a", Type2),
                ("prev_a", Type2Previous),
                ("current_a", Type6),
                ("is_current", CurrentFlag),
            ],
        ),
        (
            "(id int, a int, dbt_scd_id text, dbt_updated_at timestamp, dbt_valid_from timestamp, dbt_valid_to timestamp)",
            &[
                ("dbt_scd_id", SurrogateKey),
                ("id", BusinessKey),
                ("a", Type2),
                ("dbt_valid_from", ValidFrom),
                ("dbt_valid_to", ValidTo),
            ],
        ),
        (
            "(sk serial, a text, b int, gone int); ALTER TABLE dim_item DROP COLUMN gone, ADD c int; \
             ALTER TABLE other ADD d int; ALTER TABLE dim_item RENAME COLUMN b TO e; CREATE UNIQUE INDEX i ON dim_item (abs(e))",
            &[("sk", SurrogateKey), ("e", BusinessKey), ("a", Type1), ("c", Type1)],
        ),
    ];
    for (columns, expected) in tables {
        let dimension = dimension("t.sql", Dialect::Postgres, &format!("CREATE TABLE dim_item {columns};"));
        let parts: Vec<_> = dimension.fields().iter().map(|field| (field.name, field.role)).collect();
        assert_eq!(parts, expected, "{columns}");
    }
}

#[test]
fn a_snapshot_of_every_column_gets_a_stand_in() {
    let text = "{%- snapshot s -%}{{ config(unique_key=['a', 'b'], check_cols='all') }} select * from {{ ref('m') }}{%- endsnapshot %}";
    let spec = try_import("s.sql", Dialect::Duckdb, text).unwrap();
    for line in ["  table: m  # guess", "  a: string", "  b: string", "  your_column: {type: string, scd: 2}  # guess"]
    {
        assert!(spec.contains(line), "{spec}");
    }
}

#[test]
fn a_snapshots_schema_may_be_jinja() {
    let text =
        "snapshots: [{name: s, relation: ref('m'), config: {unique_key: id, schema: \"{{ env_var('S', 'dw') }}\"}}]";
    assert_eq!(dimension("s.yml", Dialect::Dbt, text).name.to_string(), "dw.dim_s");
}

#[test]
fn in_dbt_a_snapshots_table_is_taken_over() {
    let table = "CREATE TABLE old.customers_snapshot (id int, city text, dbt_scd_id text, dbt_updated_at timestamp,
        dbt_valid_from timestamp, dbt_valid_to timestamp, dbt_is_deleted text)";
    let spec = try_import("t.sql", Dialect::Dbt, table).unwrap();
    for line in
        ["dimension: old.dim_customers", "{when_absent: true, flag", "take_over: {table: old.customers_snapshot}"]
    {
        assert!(spec.contains(line), "{spec}");
    }
    assert_eq!(dimension("t.sql", Dialect::Postgres, table).name.to_string(), "old.customers_snapshot");
}

#[test]
fn takes_the_open_end_from_the_default() {
    for (default, open_end) in
        [("99991231", "9999-12-31T00:00:00"), ("9999-12-31 23:59:59.9999999", "9999-12-31T23:59:59.9999999")]
    {
        let sql =
            format!("CREATE TABLE t (id int, a int, valid_from datetime2, valid_to datetime2 DEFAULT ('{default}'))");
        let dimension = dimension("t.sql", Dialect::Tsql, &sql);
        assert_eq!(dimension.dates().unwrap().open_end.unwrap().to_string(), open_end);
    }
}

#[test]
fn sql_servers_own_types_become_ones_that_a_cast_takes() {
    let sql = "CREATE TABLE t (id int, a [dbo].[Name], b [sysname], c [xml](CONTENT [dbo].[Notes]))";
    let spec = try_import("t.sql", Dialect::Tsql, sql).unwrap();
    for part in ["a: {type: string,", "write the base type of dbo.name", "b: {type: string(128),", "{tsql: xml}"] {
        assert!(spec.contains(part), "{spec}");
    }
    Project::from_sources(&[("t.yml", spec)]).unwrap().generate(Dialect::Tsql).unwrap();
}

#[test]
fn a_dump_with_rows_and_an_infinite_end() {
    let sql = "CREATE TABLE t (id int, a text, valid_from date, valid_to date DEFAULT 'infinity'::date);\n\
        COPY t (id, a) FROM stdin;\n1\tO'Brien /* \"\n2\t\\N\n\\.\n\nCOMMENT ON TABLE t IS 'After the rows';";
    let spec = try_import("t.sql", Dialect::Postgres, sql).unwrap();
    assert!(spec.contains("After the rows") && spec.contains("in place of infinity"), "{spec}");
}

#[test]
fn a_file_cut_anywhere_gives_a_spec_or_an_error() {
    for (file, dialect, text) in [
        ("ssms.sql", Dialect::Tsql, include_str!("../../tests/import/ssms.sql")),
        ("spark.sql", Dialect::Spark, include_str!("../../tests/import/spark.sql")),
        ("snapshot.yml", Dialect::Dbt, include_str!("../../tests/import/snapshot.yml")),
        ("columns.csv", Dialect::Postgres, include_str!("../../tests/import/columns.csv")),
    ] {
        for (cut, _) in text.char_indices().step_by(13) {
            match try_import(file, dialect, &text[..cut]) {
                Ok(spec) => assert!(spec.contains("\nbusiness_key:\n"), "{spec}"),
                Err(errors) => assert!(errors.to_string().contains(file), "{errors}"),
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn names_and_descriptions_stay_text(
        name in r#"no|null|007|1e3|~|[!-~é]([ -~]{0,8}[!-~])?"#,
        description in r#"[!-~]([ -~\n\té😀]{0,20}[!-~])?"#,
        noise in r"[\n\r\u{85}\u{2028}a-z: ]{0,8}",
    ) {
        let (quoted, literal) = (name.replace(']', "]]"), description.replace('\'', "''"));
        let sql = format!(
            "CREATE TABLE t (the_id int PRIMARY KEY, [{quoted}] int, [etl_x{noise}y] AS (1)); \
             COMMENT ON COLUMN t.[{quoted}] IS '{literal}'"
        );
        let dimension = dimension(&format!("{noise}t.sql"), Dialect::Tsql, &sql);
        let columns: Vec<_> = dimension.attributes.iter().map(|a| (&a.column.name, a.column.description.as_ref())).collect();
        prop_assert_eq!(columns, [(&name, Some(&description))]);
    }
}
