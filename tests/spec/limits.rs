//! The engines' limits on keys and columns, and the limits on a template override.

use dimgen::{Dialect, Project};

use crate::support::{DIMENSION, FACT, Folder, changed};

fn refusal(dialect: Dialect, dimension: &str, fact: &str) -> Option<String> {
    let sources = [("customer.yml", changed(DIMENSION, dimension)), ("sales.yml", changed(FACT, fact))];
    let errors = Project::from_sources(&sources).unwrap().generate(dialect).err()?;
    errors.iter().next().map(|error| format!("{}: {}", error.code(), error.message()))
}

fn columns(count: usize, scd: u8) -> String {
    let columns: Vec<_> = (0..count).map(|number| format!("c{number}: {{type: int, scd: {scd}}}")).collect();
    format!("columns: {{{}}}", columns.join(", "))
}

#[test]
fn sql_server_counts_the_bytes_of_an_index_key() {
    let check = |dialect: &str, dimension: &str, fact: &str| {
        let folder = Folder::with(&[("a.yml", &changed(DIMENSION, dimension)), ("b.yml", &changed(FACT, fact))]);
        let warnings = folder.run(&format!("check --dialect {dialect}"), 0).stderr;
        let warning = warnings.lines().find_map(|line| line.strip_prefix("warning[wide_key]: ")).map(String::from);
        (warning, folder.run(&format!("generate --dialect {dialect} --stdout=deploy.sql"), 0).stdout)
    };
    // The index of versions also has a date, of three bytes.
    let (warning, deploy) = check("tsql", "business_key: {id: string(848)}", "key: {sale_id: string(448), line: int}");
    assert!(warning.is_none() && deploy.contains("_version") && deploy.contains("pk_fact_sales"));
    let (warning, deploy) = check("tsql", "business_key: {id: string(849)}", "");
    assert_eq!(warning.unwrap(), "`business_key` needs an index of 1701 bytes, and tsql allows 1700");
    assert!(!deploy.contains("_version") && deploy.contains("An index is left out"));
    let (warning, deploy) = check("tsql", "", "key: {sale_id: string(448), line: bigint}");
    assert_eq!(warning.unwrap(), "`key` needs an index of 904 bytes, and tsql allows 900");
    assert!(!deploy.contains("pk_fact_sales"));
    assert_eq!(check("fabric", "business_key: {id: string(900)}", "key: {sale_id: string(900)}").0, None);
}

#[test]
fn a_view_or_stage_may_be_too_wide_where_its_table_is_not() {
    let feed = format!("{}\nsource: {{table: stg.feed, effective_at: at}}", columns(850, 2));
    assert!(
        refusal(Dialect::Postgres, &feed, "")
            .is_some_and(|it| it.starts_with("unsupported: load.sql needs a query of 17"))
    );
    for dialect in [Dialect::Tsql, Dialect::Fabric] {
        assert_eq!(
            refusal(dialect, &columns(510, 2), "").unwrap(),
            format!("unsupported: views.sql needs a table or view of 1025 columns, and {dialect} allows 1024")
        );
    }
}

#[test]
fn a_column_cannot_have_the_name_of_the_change_date() {
    let named = "columns: {V_Load_Date: {type: date, scd: 2}}";
    assert!(refusal(Dialect::Postgres, named, "").is_some_and(|it| it.starts_with("name_collision")));
    assert_eq!(refusal(Dialect::Duckdb, named, ""), None);
}

#[test]
fn an_override_that_runs_away_is_stopped() {
    let folder = Folder::with(&[("customer.yml", DIMENSION), ("dimgen.yml", "templates: own")]);
    let for_ever = |body: &str| {
        format!("{{% for a in range(99999) %}}{{% for b in range(99999) %}}{body}{{% endfor %}}{{% endfor %}}")
    };
    for (text, cause) in [
        (for_ever(""), "files/header.sql is still at work at line 1"),
        (for_ever(&"-- text\n".repeat(999)), "still at work"),
        (
            format!("{{% set all = namespace(text='x') %}}{}", for_ever("{% set all.text = all.text ~ all.text %}")),
            "still at work",
        ),
        ("{% macro again() %}{{ again() }}{% endmacro %}{{ again() }}".into(), "recursion limit"),
        ("{% include 'files/header.sql' %}".into(), "recursion limit"),
    ] {
        folder.write("own/files/header.sql", &text);
        for dialect in ["postgres", "dbt"] {
            let error = folder.run(&format!("check --dialect {dialect}"), 1).stderr;
            assert!(error.contains("error[template]") && error.contains(cause), "{error}");
        }
    }
}
