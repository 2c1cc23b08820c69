//! What a stamp is taken of.

use std::collections::{BTreeMap, BTreeSet};

use dimgen::{Dialect, Project};

use crate::support::{DIMENSION, FACT, Folder, changed, repository};

/// The digest that the table's load looks for first.
fn stamp_in(project: &Project, dialect: Dialect, table: &str) -> String {
    let load = project.generate(dialect).unwrap().remove(&format!("{table}/load.sql")).unwrap();
    let starts = ["'dimgen_stamp_", "stamp = '", "stamp <> '"];
    starts.iter().find_map(|start| load.split_once(start)).unwrap().1[..8].to_owned()
}

fn stamps(dimension: &str, fact: &str) -> [String; 2] {
    let project =
        Project::from_sources(&[("customer.yml", changed(DIMENSION, dimension)), ("sales.yml", changed(FACT, fact))]);
    let project = project.unwrap_or_else(|errors| panic!("{errors}"));
    ["dw.dim_customer", "dw.fact_sales"].map(|table| stamp_in(&project, Dialect::Duckdb, table))
}

/// Deployed tables hold these. A change to one makes every user's next deploy fail.
#[test]
fn stamps_are_those_of_every_release() {
    let project = Project::load(&[repository().join("tests/release/warehouse")]).unwrap();
    let tables = ["dim_account", "dim_customer", "dim_store", "fact_sales"];
    let of = |dialect| {
        tables.map(|table| stamp_in(&project, dialect, &format!("{}dw.{table}", crate::common::release::PREFIX)))
    };
    assert_eq!(of(Dialect::Postgres), ["d36efdbf", "ecc11283", "89ff6518", "f6cbc486"]);
    assert_eq!(of(Dialect::Spark), ["d36efdbf", "4aaf9a24", "fecd7010", "f6cbc486"]);

    // The first four bytes of the SHA-256 of these lines, with tabs between their words:
    //     column city string(40) 2 / current_flag is_current / dimension / grain date / key id int 1 /
    //     surrogate_key customer_key bigint sequence / time_zone UTC / valid_from valid_from (nothing) /
    //     valid_to valid_to inclusive 9999-12-31 00:00:00
    let plain = "dimension: dw.d\nsource: {table: stg.d}\nbusiness_key: {id: int}\nsurrogate_key: customer_key\n\
        columns: {city: {type: string(40), scd: 2}}";
    assert_eq!(stamp_in(&Project::from_sources(&[("d.yml", plain)]).unwrap(), Dialect::Duckdb, "dw.d"), "9c140ce3");
}

/// Each changes the meaning of stored rows, and its stamp is pinned too.
const MEANINGS: &[(&str, &str)] = &[
    ("business_key: {id: bigint}", "51672d67"),
    ("business_key: {id: string(9)}", "fae49b7b"),
    ("business_key: {id: string(9)}\nkey_match: ignore_case", "8487489c"),
    ("surrogate_key: other_key", "d2e48733"),
    ("surrogate_key: {name: customer_key, type: int}", "df8bd9a0"),
    ("surrogate_key: {name: customer_key, strategy: max_plus_one}", "3db0dcbf"),
    ("surrogate_key: {name: customer_key, strategy: hash}", "02961142"),
    ("durable_key: {name: member_key}", "383dbc01"),
    ("durable_key: {name: member_key, store: dw.people}", "97e83fc2"),
    ("columns: {a: {type: int, scd: 2}, b: {type: int, scd: 0}}", "4bad573a"),
    ("columns: {a: {type: int, scd: 2}, b: {type: int, scd: 1}}", "140728bb"),
    ("columns: {a: {type: int, scd: 2}, b: {type: int, scd: 1, overwrite: current}}", "651e4fa7"),
    ("columns: {a: {type: int, scd: 2}, b: {type: int, scd: 1.5}}", "332b65ca"),
    ("columns: {a: {type: int, scd: 2}, b: {type: int, scd: 2}}", "27f2b28d"),
    ("columns: {a: {type: int, scd: 2}, b: {type: int, scd: 2, previous: c}}", "4cb237ab"),
    ("columns: {a: {type: int, scd: 2}, b: {type: int, scd: 2, current: c}}", "49855f49"),
    ("columns: {a: {type: int, scd: 2}, b: {type: int, scd: 3, previous: c, changed_at: d}}", "5a70812c"),
    ("columns: {a: {type: int, scd: 2}, b: {type: 'decimal(9,2)', scd: 2}}", "47f76bc2"),
    ("columns: {a: {type: int, scd: 2}, b: {type: {duckdb: JSON}, scd: 2}}", "a37826ae"),
    ("columns: {a: {type: int, scd: 2}, b: {type: int, scd: 2}}\nhistory: {hash: h}", "39aed5ef"),
    ("columns: {b: {type: int, scd: 2}, a: {type: int, scd: 2}}\nhistory: {hash: h}", "64fbe015"),
    ("history: {grain: timestamp, end: inclusive}", "cf68dd8e"),
    ("history: {end: exclusive}", "2ca29ffb"),
    ("history: {open_end: null}", "d0351c7b"),
    ("history: {open_end: 2999-12-31}", "ef990cf8"),
    ("history: {first_valid_from: 1900-01-01}", "ec803371"),
    ("history: {time_zone: Europe/Paris}", "cc318b69"),
    ("history: {valid_to: false}", "db61d91e"),
    ("history: {current_flag: {values: [Y, N]}}", "e21c2f94"),
    ("history: {current_flag: {values: [N, Y]}}", "3da723e1"),
    ("history: {current_flag: {values: [1, 0]}}", "97d355d4"),
    ("history: {version: version}", "3dbd0b77"),
    ("history: {change_reason: why}", "4f54c9af"),
    ("inferred: {flag: is_inferred, at: inferred_at}", "fa211938"),
    ("deletes: {when_absent: true}", "8313ad49"),
    ("deletes: {when_absent: true, flag: gone}", "ea8b4c6d"),
];

#[test]
fn each_meaning_has_a_stamp_of_its_own() {
    let found: BTreeMap<_, _> =
        MEANINGS.iter().map(|(changes, _)| (*changes, stamps(changes, "")[0].clone())).collect();
    assert_eq!(found, MEANINGS.iter().map(|(changes, stamp)| (*changes, stamp.to_string())).collect());
    let mut all: Vec<_> = found.into_values().chain(stamps("", "")).collect();
    let lookup =
        |more: &str| format!("lookups: {{customer_key: {{dimension: dw.dim_customer, match: {{id: id}}{more}}}}}");
    for fact in [
        "key: {sale_id: bigint}",
        "columns: {sold_on: timestamp}",
        &lookup(""),
        &lookup(", at: sold_on, outside_history: nearest"),
        &lookup(", returns: durable_key"),
    ] {
        all.push(stamps("durable_key: {name: member_key}", fact)[1].clone());
    }
    let count = all.len();
    all.sort();
    all.dedup();
    assert_eq!(all.len(), count);
}

#[test]
fn what_needs_no_migration_leaves_the_stamp_alone() {
    let feed = "source: {table: stg.feed, effective_at: at}";
    for (one, other) in [
        ("", "description: Who buys."),
        ("", "late: skip"),
        ("", "history: {end: inclusive, open_end: 9999-12-31, time_zone: UTC}"),
        ("", "surrogate_key: {name: Customer_Key, strategy: identity}"),
        ("", "business_key: {id: {type: integer, from: number}}"),
        ("", &format!("{feed}\nlate: splice")),
        (feed, &format!("{feed}\nhistory: {{last_seen: seen_at}}")),
        ("deletes: {when_absent: true, max_percent: 5}", "deletes: {column: gone}"),
        (
            "columns: {a: {type: int, scd: 2}, b: {type: int, scd: 2}}",
            "columns: {b: {type: int, scd: 2}, a: {type: int, scd: 2}}",
        ),
    ] {
        assert_eq!(stamps(one, ""), stamps(other, ""), "{other}");
    }
    let lookup =
        "lookups: {customer_key: {dimension: dw.dim_customer, match: {id: buyer}, at: sold_on, missing: fail}}";
    assert_eq!(stamps("", ""), stamps("", &format!("source: {{table: stg.other}}\n{lookup}")));
}

#[test]
fn each_meaning_of_a_warehouse_or_a_feed_has_a_stamp_of_its_own() {
    let of_dimension = [
        "",
        "unknown_member: {key: 0}",
        "unknown_member: {values: {id: 0}}",
        "special_members: {lost: {key: -2}}",
        "audit: {inserted_at: at}",
        "audit: {updated_at: at}",
        "audit: {updated_run: at}",
        "lookups: {boss: {dimension: dw.dim_customer, match: {id: boss}, scd: 1}}",
        "columns: {city: {type: string(40), scd: 2}, boss: {type: bigint, scd: 1}}",
    ];
    let of_fact = [
        "",
        "key: {sale_id: int, customer_key: lookup}",
        "key: {customer_key: lookup, sale_id: int}",
        "key: {sale_id: {type: int, nullable: true}, customer_key: lookup}",
        "key: DROP\nload: append\ncolumns: {sale_id: int, sold_on: date}",
        "surrogate_key: row_key",
        "audit: {updated_at: at}",
    ];
    let all =
        of_dimension.map(|it| stamps(it, "")[0].clone()).into_iter().chain(of_fact.map(|it| stamps("", it)[1].clone()));
    assert_eq!(all.collect::<BTreeSet<_>>().len(), of_dimension.len() + of_fact.len());

    for (dimension, fact) in [
        ("unknown_member: {values: {city: Unknown}}", "load: append"),
        ("columns: {city: {type: string(40), scd: 2, expr: upper(city), default: x}}", "load: {replace_by: sold_on}"),
        ("source: {table: stg.feed, effective_at: at, sequence: lsn, where: ok}", "deletes: {column: gone}"),
        ("late: splice\nsource: {table: stg.feed, effective_at: at, unchanged_when: same}", ""),
        ("physical: {tsql: {varchar: true}}", "physical: {postgres: {foreign_keys: true}}"),
    ] {
        assert_eq!(stamps(dimension, fact), stamps("", ""), "{dimension}");
    }
    let on_sql_server = |changes| {
        let project = Project::from_sources(&[("customer.yml", changed(DIMENSION, changes))]).unwrap();
        stamp_in(&project, Dialect::Tsql, "dw.dim_customer")
    };
    assert_eq!(on_sql_server("physical: {columnstore: true, indexes: city}"), on_sql_server(""));
    assert_ne!(on_sql_server("physical: {varchar: true}"), on_sql_server(""));
}

#[test]
fn accepting_converts_nothing_and_needs_one_path() {
    let folder = Folder::with(&[("old.yml", DIMENSION), ("new.yml", &changed(DIMENSION, "business_key: {code: int}"))]);
    folder.run("migrate old.yml new.yml --dialect postgres", 1);
    folder.run("migrate new.yml --dialect postgres", 2);
    for paths in ["old.yml new.yml", "new.yml"] {
        let script = folder.run(&format!("migrate {paths} --accept --dialect postgres"), 0).stdout;
        assert!(script.contains("CREATE OR REPLACE PROCEDURE") && script.contains("ADD CONSTRAINT dimgen_stamp_"));
        assert!(!script.contains("_migrating") && !script.contains("RENAME"));
    }
}

#[test]
fn only_sql_server_keeps_the_seventh_digit_of_an_open_end() {
    let spec = changed(DIMENSION, "history: {grain: timestamp, open_end: '9999-12-31 23:59:59.9999999'}");
    let project = Project::from_sources(&[("customer.yml", &spec)]).unwrap();
    for dialect in Dialect::ALL {
        let all: String = project.generate(*dialect).unwrap().into_values().collect();
        let ends = all.matches("23:59:59.999999").count();
        let kept = all.matches("23:59:59.9999999").count();
        assert!(ends > 0 && kept == if *dialect == Dialect::Tsql { ends } else { 0 }, "{dialect}");
        assert!(!all.contains("59.9999999' AS datetime2(6)"), "{dialect}");
        assert_eq!(all.contains("valid_to datetime2(7) NOT NULL"), *dialect == Dialect::Tsql);
    }
}
