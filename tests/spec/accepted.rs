//! Specs that must be accepted, and other ways to write the same one.

use dimgen::{Dialect, Files, Project};

use crate::common::case;
use crate::support::{DIMENSION, FACT, changed};

/// The SQL for the usual dimension with `changes`, under some `defaults`.
fn sql(changes: &str, defaults: &str) -> Files {
    sql_of(&changed(DIMENSION, changes), &format!("defaults: {{{defaults}}}"))
}

fn sql_of(spec: &str, settings: &str) -> Files {
    let project = Project::from_sources(&[("customer.yml", spec), ("dimgen.yml", settings)]).unwrap();
    project.generate(Dialect::Postgres).unwrap()
}

#[test]
fn every_worked_case() {
    let cases = case::all();
    assert!(cases.len() > 30);
    for case in cases {
        Project::from_sources(&case.sources()).unwrap();
    }
}

#[test]
fn a_file_as_any_editor_saves_it() {
    let spec = changed(
        DIMENSION,
        "description: |\n  Two\n  lines.\nsource:\n  query: |\n    SELECT id, city\n    FROM stg.c;",
    );
    for saved in [
        format!("\u{feff}{spec}"),
        spec.replace('\n', "\r\n"),
        spec.replace('\n', "\r"),
        format!("# A title\n\n---\n{spec}\n\n...\n"),
        format!("---\n{spec}---\n"),
        spec.replace("scd: 2", "SCD: '2'").replace("dimension:", "Dimension:").replace("true", "Yes"),
    ] {
        assert_eq!(sql_of(&saved, ""), sql_of(&spec, ""), "{saved:?}");
    }
}

#[test]
fn anchors_and_merge_keys() {
    let merged = "x-text: &text {type: string(40), scd: 2}\nx-one: &one {scd: 1}\nx-shared: &shared {a: *text}\n\
                  columns: {z: *text, <<: *shared, b: {scd: 0, <<: *text}, c: {<<: [*one, *text]}}";
    let plain = "columns: {z: {type: string(40), scd: 2}, a: {type: string(40), scd: 2}, \
                 b: {type: string(40), scd: 0}, c: {type: string(40), scd: 1}}";
    assert_eq!(sql(merged, ""), sql(plain, ""));
}

#[test]
fn one_anchor_may_serve_thousands_of_columns() {
    let columns: String = (0..5000).map(|n| format!("\n  c{n}: *text")).collect();
    let spec = changed(DIMENSION, &format!("x-text: &text {{type: string(40), scd: 2}}\ncolumns:{columns}"));
    assert!(Project::from_sources(&[("customer.yml", spec)]).is_ok());
}

#[test]
fn sql_spellings_of_types() {
    let with_type = |text: &str| sql(&format!("columns: {{a: {{type: '{text}', scd: 2}}}}"), "");
    for (own, spelled) in [
        ("string(50)", "VARCHAR(50)"),
        ("string(50)", "character  varying ( 50 )"),
        ("string", "nvarchar(MAX)"),
        ("int", "Integer"),
        ("decimal(9,2)", "numeric(9, 2)"),
        ("decimal(9,0)", "decimal(9)"),
        ("double", "double precision"),
        ("boolean", "bit"),
        ("timestamp", "datetime2(6)"),
        ("timestamptz", "timestamp(6) with time zone"),
        ("uuid", "uniqueidentifier"),
        ("binary", "varbinary(max)"),
    ] {
        assert_eq!(with_type(spelled), with_type(own), "{spelled}");
    }
}

#[test]
fn names_that_yaml_would_read_as_other_things_keep_their_text() {
    let files = sql("columns: {007: {type: int, scd: 2}, 1.50: {type: int, scd: 2}, null: {type: int, scd: 2}}", "");
    for name in ["\"007\"", "\"1.50\"", "\"null\""] {
        assert!(files["dw.dim_customer/create.sql"].contains(name), "{name}");
    }
}

#[test]
fn the_documented_defaults() {
    let stated = "key_match: exact\nlate: fail\ndimgen: 1\nsurrogate_key: {name: customer_key, type: bigint}\n\
                  history: {grain: date, time_zone: utc, end: inclusive, open_end: 9999-12-31, \
                  valid_from: valid_from, valid_to: valid_to, current_flag: {name: is_current, values: [true, false]}}";
    assert_eq!(sql(stated, ""), sql("", ""));
    assert_eq!(sql("history: {grain: timestamp, end: exclusive}", ""), sql("history: {grain: timestamp}", ""));
}

#[test]
fn last_seen_is_a_default_only_for_a_plain_feed() {
    let has_it = |changes: &str| {
        let feed = format!("source: {{table: stg.customer, effective_at: changed_at}}\n{changes}");
        sql(&feed, "")["dw.dim_customer/create.sql"].contains("last_seen")
    };
    assert!(has_it("") && has_it("columns: {city: {type: int, scd: 1}}"));
    assert!(
        !has_it("late: splice") && !has_it("deletes: {when_absent: true}") && !has_it("history: {last_seen: false}")
    );
}

#[test]
fn defaults_lie_under_a_spec_key_by_key() {
    for (changes, defaults, same_as) in [
        ("", "surrogate_key: {strategy: max_plus_one}", "surrogate_key: {name: customer_key, strategy: max_plus_one}"),
        ("surrogate_key: {type: int}", "surrogate_key: sk", "surrogate_key: {name: sk, type: int}"),
        ("history: {valid_to: b}", "history: {valid_from: a, valid_to: z}", "history: {valid_from: a, valid_to: b}"),
        (
            "history: {current_flag: live}",
            "history: {current_flag: {values: [Y, N]}}",
            "history: {current_flag: {name: live, values: [Y, N]}}",
        ),
        (
            "deletes: {column: gone}",
            "deletes: {when_absent: true, max_percent: 5, flag: d}",
            "deletes: {column: gone, flag: d}",
        ),
        ("deletes: false", "deletes: {when_absent: true}", ""),
        ("history: {version: false}", "history: {version: v}", ""),
        ("", "history: {open_end: '2999-12-31 23:59:59'}", "history: {open_end: 2999-12-31}"),
    ] {
        assert_eq!(sql(changes, defaults), sql(same_as, ""), "{defaults}");
    }
}

#[test]
fn a_default_that_does_not_apply_is_passed_over() {
    for (changes, defaults) in [
        ("columns: {city: {type: int, scd: 1}}", "history: {valid_from: since, version: v}"),
        ("history: {valid_from: false, valid_to: false}", "late: skip, history: {first_valid_from: 1900-01-01}"),
        ("", "late: splice, history: {last_seen: seen}, deletes: {flag: gone}"),
        ("surrogate_key: {name: k, strategy: hash}", "surrogate_key: {type: int}"),
    ] {
        assert_eq!(sql(changes, defaults), sql(changes, ""), "{defaults}");
    }
}

#[test]
fn the_order_of_files_does_not_matter() {
    let other = changed(DIMENSION, "dimension: dw.a_first");
    let mut sources = [("fact.yml", FACT), ("customer.yml", DIMENSION), ("other.yml", &other)];
    let generate =
        |sources: &[(&str, &str)]| Project::from_sources(sources).unwrap().generate(Dialect::Postgres).unwrap();
    let forwards = generate(&sources);
    sources.reverse();
    assert_eq!(generate(&sources), forwards);
}

#[test]
fn a_schema_is_renamed_in_one_dialect_only() {
    let renamed = changed(DIMENSION, "dimension: gold.dim_customer\nsource: {table: raw.customer}");
    let code = |files: Files| {
        let lines = files["deploy.sql"].lines().filter(|line| !line.trim_start().starts_with("--"));
        lines.filter(|line| !line.contains('\'')).collect::<Vec<_>>().join("\n")
    };
    assert_eq!(code(sql_of(DIMENSION, "postgres: {schemas: {dw: gold, stg: raw}}")), code(sql_of(&renamed, "")));
    assert_eq!(sql_of(DIMENSION, "tsql: {schemas: {dw: gold}}"), sql_of(DIMENSION, ""));
}
