//! The `physical` block, without an engine.

use dimgen::{Dialect, Project};

use crate::common::projects::PHYSICAL;
use crate::support::{DIMENSION, FACT, changed, snapshot};

fn project(dimension: &str, fact: &str, settings: &str) -> Result<Project, String> {
    let sources = [("customer.yml", changed(DIMENSION, dimension)), ("sales.yml", changed(FACT, fact))];
    let sources = [&sources[..], &[("dimgen.yml", format!("dimgen: 1\n{settings}"))]].concat();
    Project::from_sources(&sources).map_err(|errors| errors.to_string())
}

fn deploy(dimension: &str, settings: &str, dialect: Dialect) -> String {
    project(dimension, "", settings).unwrap().generate(dialect).unwrap().remove("deploy.sql").unwrap()
}

/// Without the stamp's statements and the loads' bodies, which have snapshots of their own.
#[test]
fn definitions_are_as_their_snapshots() {
    let project = Project::from_sources(&PHYSICAL).unwrap();
    for dialect in [
        Dialect::Postgres,
        Dialect::Tsql,
        Dialect::Fabric,
        Dialect::Spark,
        Dialect::Databricks,
        Dialect::Bigquery,
        Dialect::Snowflake,
    ] {
        let mut shown = String::new();
        for (path, sql) in project.generate(dialect).unwrap() {
            if path.ends_with("create.sql") || path.ends_with("grants.sql") {
                shown.extend(sql.split_inclusive("\n\n").filter(|part| !part.starts_with("-- The stamp says")));
            } else if path.ends_with("load.sql") {
                let words = ["OWNER", "DEFINER", "REVOKE", "varbinary", "would lose"];
                shown.extend(sql.split_inclusive('\n').filter(|line| words.iter().any(|word| line.contains(word))));
            }
        }
        snapshot("physical", dialect.name(), &shown);
    }
}

#[test]
fn a_block_of_another_dialect_changes_nothing() {
    let others = "physical: {tsql: {varchar: true, columnstore: true}, spark: {cluster_by: city}}";
    for dialect in [Dialect::Postgres, Dialect::Fabric, Dialect::Duckdb] {
        assert_eq!(deploy(others, "", dialect), deploy("", "", dialect));
    }
    let generated = |changes| project(changes, "", "").unwrap().generate(Dialect::Dbt).unwrap();
    assert_eq!(generated(others), generated(""));
}

#[test]
fn a_spec_comes_before_the_defaults_and_a_dialect_before_the_shared_keys() {
    let has_index = |spec, defaults: &str| {
        deploy(spec, &format!("defaults: {{physical: {defaults}}}"), Dialect::Postgres).contains("_by_city")
    };
    assert!(has_index("", "{indexes: [city]}") && has_index("", "{postgres: {indexes: [City, not_here]}}"));
    assert!(has_index("physical: {indexes: [id], postgres: {indexes: [city]}}", "{}"));
    assert!(!has_index("physical: {indexes: false}", "{postgres: {indexes: [city]}}"));
    assert!(
        !has_index("physical: false", "{indexes: [city]}")
            && !has_index("physical: {postgres: false}", "{indexes: city}")
    );
}

#[test]
fn a_table_gets_the_properties_that_it_needs_unless_its_spec_states_them() {
    let properties = |dialect, key: &str, columns: usize, stated: &str| {
        let columns: Vec<_> = (0..columns).map(|n| format!("c{n}: {{type: int, scd: 2}}")).collect();
        let spec = format!(
            "{{dimension: dw.d, source: {{table: stg.d}}, business_key: {{id: int}}, surrogate_key: {key},
            columns: {{{}}}, physical: {{properties: {{{stated}}}}}}}",
            columns.join(", ")
        );
        let files = Project::from_sources(&[("d.yml", &spec)]).unwrap().generate(dialect).unwrap();
        let listed = files["dw.d/create.sql"].split("TBLPROPERTIES (").nth(1).unwrap().split(')').next().unwrap();
        listed.replace("delta.", "").replace([' ', '\n', '\''], "")
    };
    let (hashed, serializable) = ("{name: k, strategy: hash}", "isolationLevel=Serializable");
    for (dialect, key, columns, stated, expected) in [
        (
            Dialect::Spark,
            "'a key'",
            1,
            "a: b",
            format!("{serializable},enableDeletionVectors=true,columnMapping.mode=name,a=b"),
        ),
        (
            Dialect::Spark,
            "k",
            40,
            "delta.enabledeletionvectors: false",
            format!("{serializable},enabledeletionvectors=false"),
        ),
        (Dialect::Databricks, hashed, 1, "a: b", format!("{serializable},enableDeletionVectors=false,a=b")),
        (
            Dialect::Databricks,
            "k",
            40,
            "a: b",
            format!("dataSkippingNumIndexedCols=-1,{serializable},enableDeletionVectors=true,a=b"),
        ),
        (
            Dialect::Databricks,
            "k",
            40,
            "delta.dataSkippingStatsColumns: id",
            format!("{serializable},enableDeletionVectors=true,dataSkippingStatsColumns=id"),
        ),
    ] {
        assert_eq!(properties(dialect, key, columns, stated), expected);
    }
}

#[test]
fn what_cannot_be_built_is_refused_by_name() {
    use Dialect::{Bigquery, Databricks, Dbt, Duckdb, Postgres, Snowflake, Spark, Tsql};
    let given = "surrogate_key: {name: customer_key, type: string, strategy: given, from: k}\nunknown_member: {key: x}\ncolumns: DROP";
    let refusals = [
        (Postgres, "physical: {indexes: [cty]}", ""),
        (Postgres, "physical: {indexes: [[city, city], {columns: city, include: city}]}", ""),
        (Postgres, "physical: {indexes: [city, {columns: id, name: ix_dim_customer_by_city}]}", ""),
        (Postgres, "", "physical: {indexes: [{columns: sold_on, current_only: true}]}"),
        (Postgres, "", "physical: {partition_by: sold_on, indexes: [{columns: customer_key, unique: true}]}"),
        (Postgres, "physical: {partition_by: is_current}", "physical: {foreign_keys: true}"),
        (Postgres, "source: {table: customer}\nphysical: {run_as: owner}", ""),
        (Postgres, "physical: {varchar: true}", ""),
        (Duckdb, "", "physical: {foreign_keys: true}"),
        (Dbt, "physical: {indexes: [city]}", ""),
        (Spark, "physical: {spark: {cluster_by: city, partition_by: id}}", ""),
        (Tsql, "physical: {tsql: {partition_by: valid_from}}", ""),
        (Tsql, "physical: {varchar: [id]}", ""),
        (Tsql, "unknown_member: {values: {city: Łódź}}\nphysical: {varchar: true}", ""),
        (Tsql, "columns: {note: {type: string, scd: 2}}\nphysical: {indexes: [note]}", ""),
        (Tsql, "business_key: {id: string(9)}\nkey_match: ignore_case\nphysical: {columnstore: true}", ""),
        (Databricks, "physical: {cluster_by: is_current, grants: {execute: etl}}", ""),
        (Databricks, "physical: {cluster_by: is_current}", ""),
        (Bigquery, "physical: {partition_by: city}", ""),
        (Bigquery, "physical: {grants: {select: analysts}}", ""),
        (Snowflake, "physical: {partition_by: valid_to, run_as: owner}", ""),
        (Tsql, given, "physical: {foreign_keys: true}"),
        (Spark, "unknown_member: {values: {city: ''}}\nphysical: {partition_by: city}", ""),
    ];
    let refusal = |(dialect, dimension, fact): (Dialect, &str, &str)| {
        let generated =
            project(dimension, fact, "").and_then(|it| it.generate(dialect).map_err(|errors| errors.to_string()));
        generated.err().unwrap_or_else(|| panic!("{dimension} {fact} was accepted")) + "\n"
    };
    snapshot("physical", "refusals", &refusals.map(refusal).concat());
}
