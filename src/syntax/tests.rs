use super::*;

fn check_text(dialect: Dialect, sql: &str) -> Checked {
    read_text(dialect, sql, None)
}

const POSTGRES: &str = include_str!("../../tests/syntax/postgres.sql");
const TSQL: &str = include_str!("../../tests/syntax/tsql.sql");
const SPARK: &str = include_str!("../../tests/syntax/spark.sql");
const DUCKDB: &str = include_str!("../../tests/syntax/duckdb.sql");
const SAMPLES: [(Dialect, &str); 4] =
    [(Dialect::Postgres, POSTGRES), (Dialect::Tsql, TSQL), (Dialect::Spark, SPARK), (Dialect::Duckdb, DUCKDB)];

#[track_caller]
fn accepts(dialect: Dialect, sql: &str) {
    if let Err(error) = check(dialect, "load.sql", sql) {
        panic!("{}", crate::Diagnostics::from(error));
    }
}

/// Each edit must be refused on its own line, or within the `reach` lines after it.
#[track_caller]
fn refuses(dialect: Dialect, sql: &str, edits: &[(&str, &str, u64)]) {
    for &(right, wrong, reach) in edits {
        let line = sql[..sql.find(right).expect(right)].matches('\n').count() as u64 + 1;
        let fault = check_text(dialect, &sql.replacen(right, wrong, 1)).expect_err(wrong);
        assert!((line..=line + reach).contains(&fault.at.line), "{wrong} is on line {line}: {fault:?}");
    }
}

#[test]
fn accepts_each_engines_own_syntax() {
    for (dialect, sql) in SAMPLES {
        accepts(dialect, sql);
        accepts(dialect, &sql.replace('\n', "\r\n"));
    }
    accepts(Dialect::Fabric, TSQL);
    accepts(
        Dialect::Fabric,
        "CREATE TABLE #a WITH (DISTRIBUTION = ROUND_ROBIN) AS WITH b AS (SELECT 1 AS id) SELECT id FROM b;",
    );
}

fn load_of_the_example(dialect: Dialect) -> String {
    let project = crate::Project::load(&[concat!(env!("CARGO_MANIFEST_DIR"), "/examples/store")]).unwrap();
    project.generate(dialect).unwrap().remove("dw.dim_store/load.sql").unwrap()
}

#[test]
fn refuses_faults_in_a_databricks_script() {
    let edits = [
        ("    END IF;", "    END;", 0),
        ("= 'string' THEN", "= 'string'", 1),
        ("SQLSTATE '42703'", "SQLSTATE", 0),
        ("SET (dimgen_problem) =", "SET VAR dimgen_problem =", 0),
        ("    -- What the load", "    CACHE TABLE a;\n    -- What the load", 0),
        ("    -- What the load", "    SET TIME ZONE 'UTC';\n    -- What the load", 0),
        ("    -- What the load", "    DECLARE late INT;\n    -- What the load", 0),
        ("src.region,", "src.region", 1),
        ("\nBEGIN\n", "\nSET spark.sql.ansi.enabled = true;\nBEGIN\n", 1),
    ];
    refuses(Dialect::Databricks, &load_of_the_example(Dialect::Databricks), &edits);
}

#[test]
fn refuses_faults_in_a_bigquery_procedure() {
    let edits = [
        ("p_run_id STRING)", "p_run_id)", 0),
        ("DECLARE v_problem STRING;", "DECLARE v_problem STRING", 3),
        ("    BEGIN TRANSACTION;", "    BEGIN TRANSACTION; DECLARE late INT64;", 0),
        ("RAISE USING MESSAGE = v_problem", "RAISE v_problem", 0),
        ("WHEN ERROR THEN\n", "WHEN OTHER THEN\n", 0),
        ("COUNTIF(overwrite = 1)", "COUNT(*) FILTER (WHERE overwrite = 1)", 0),
        ("src.region,", "src.region::STRING,", 0),
        ("        END IF;", "        END;", 0),
    ];
    refuses(Dialect::Bigquery, &load_of_the_example(Dialect::Bigquery), &edits);
}

#[test]
fn refuses_faults_in_a_snowflake_procedure() {
    let edits = [
        ("LANGUAGE SQL ", "", 0),
        ("v_problem varchar;", "v_problem varchar", 1),
        ("IF (v_problem IS NOT NULL)", "IF v_problem IS NOT NULL", 0),
        ("v_load_date := CAST", "v_load_date = CAST", 0),
        ("RETURN TABLE(v_report)", "RETURN TABLE(v_report", 0),
        ("COUNT(CASE WHEN overwrite = 1 THEN 1 END)", "COUNT(*) FILTER (WHERE overwrite = 1)", 0),
        ("WHEN OTHER THEN", "WHEN OTHER", 1),
        ("src.region,", "src.region", 1),
    ];
    refuses(Dialect::Snowflake, &load_of_the_example(Dialect::Snowflake), &edits);
}

#[test]
fn refuses_faults_inside_postgres_bodies() {
    let edits = [
        ("v_new bigint;", "v_new bigint", 1),
        ("            id,\n", "            id\n", 1),
        ("SELECT id, name FROM source", "SELECT id, name, FROM source", 0),
        ("SELECT id, name FROM source", "SELECT TOP 1 id FROM source", 0),
        ("ANALYZE pg_temp.changes;", "ANALYZE pg_temp.changes; END;", 1),
        ("INTO v_new, v_key", "INTO v_new v_key", 0),
        ("IS NOT NULL THEN", "IS NOT NULL", 1),
        ("100%% of %'", "100% of %'", 0),
        ("v_new + 1;", "v_new + ;", 0),
        ("max(sk)) FROM", "max(sk) FROM", 0),
        ("END IF;", "END;", 0),
        ("SET valid_to = v_date", "valid_to = v_date", 0),
        ("v_row.id > 3", "v_row.id >", 0),
        ("$inner$ SELECT 1", "$inner$ SELEC 1", 0),
        ("        NULL;", "        DELETE dw.dim WHERE;", 0),
        ("END\n$load$", "END; DROP TABLE dw.dim;\n$load$", 0),
        ("NOTICE 'done';", "NOTICE 'done'", 0),
        ("CALL dw.load_dim('2026-03-01');", "END; CALL dw.load_dim('2026-03-01');", 0),
    ];
    refuses(Dialect::Postgres, POSTGRES, &edits);
}

#[test]
fn refuses_faults_inside_tsql_bodies() {
    let edits = [
        ("(sk, name) VALUES", "(sk name) VALUES", 0),
        ("''a'' AS letter", "''a'' AS", 0),
        ("GO\nCREATE OR ALTER VIEW", "CREATE OR ALTER VIEW", 0),
        ("go\nCREATE", "CREATE", 0),
        ("= NULL,\n    @rows", "= NULL\n    @rows", 1),
        ("DECLARE @message", "DECLARE message", 0),
        ("@Resource = N'dw.dim'", "@Resource = N'dw.' + N'dim'", 0),
        ("THROW 50000, N'locked', 1", "THROW 50000, CONCAT(N'a', N'b'), 1", 0),
        ("                id,\n", "                id\n", 1),
        ("#changes ORDER BY id;", "#changes ORDER BY id LIMIT 1;", 0),
        ("THROW 50001, @message, 1", "THROW 50001, @message", 0),
        ("PRINT N'fine';", "PRINT N'fine'; END", 0),
        ("@change_date), is_current", "@change_date) is_current", 0),
        ("OVER (ORDER BY id)", "OVER (ORDER id)", 0),
        ("ROLLBACK TRANSACTION;\n        THROW", "ROLLBACK TRANSACTION\n        THROW", 1),
        ("END CATCH;", "END;", 0),
        ("END CATCH;\nEND;", "END CATCH;\nEND; END; SELECT 1;", 1),
    ];
    refuses(Dialect::Tsql, TSQL, &edits);
    refuses(Dialect::Fabric, TSQL, &edits);
}

#[test]
fn refuses_faults_in_scripts() {
    let edits = [
        ("enabled = true;", "enabled = true", 1),
        ("seen TIMESTAMP_NTZ,", "seen TIMESTAMP_NTZ", 1),
        ("COMMENT 'A table'", "COMMENT A table", 0),
        ("        id,\n", "        id\n", 1),
        ("AS SELECT id FROM changes", "AS SELECT id, FROM changes", 0),
        ("THEN INSERT (id", "INSERT (id", 0),
    ];
    refuses(Dialect::Spark, SPARK, &edits);
    let edits = [
        ("id IS NULL LIMIT 1)", "id IS LIMIT 1)", 0),
        ("        id,\n", "        id\n", 1),
        ("DROP TABLE temp.changes;", "DROP TABLE temp.changes END; DROP TABLE more;", 0),
    ];
    refuses(Dialect::Duckdb, DUCKDB, &edits);
    let model = "select\n    id,\n    name\nfrom dim\nwhere id > 0\n";
    accepts(Dialect::Dbt, model);
    refuses(Dialect::Dbt, model, &[("id,", "id", 1), ("name", "name,", 0), ("> 0", "> {{ x }}", 0)]);
}

#[test]
fn a_persons_own_query_may_leave_out_as() {
    for &dialect in Dialect::ALL {
        accepts(
            dialect,
            "select s.id customer, count(*) n,\n  max(x)\n  as top_x\nfrom stg\n  s where a != 1 group by s.id",
        );
    }
    accepts(Dialect::Tsql, "SELECT customer = s.id, 'x' 'y' FROM stg s WITH (NOLOCK)");
}

#[test]
fn an_error_shows_its_file_and_line() {
    let error =
        check(Dialect::Postgres, "dw.dim/load.sql", "DO $é$ BEGIN\n  SELECT\n    a\n    b;\nEND $é$;").unwrap_err();
    let shown = crate::Diagnostics::from(error).to_string();
    for part in ["a comma is missing before `b`", "postgres/dw.dim/load.sql:4:5", "4 |     b;"] {
        assert!(shown.contains(part), "{shown}");
    }
}

#[test]
fn long_chains_do_not_overflow_the_stack() {
    for (first, link) in [("SELECT a FROM t WHERE a", " OR a"), ("SELECT 1", " UNION SELECT 1"), ("SELECT a", "::int")]
    {
        accepts(Dialect::Postgres, &format!("DO $$ BEGIN {first}{}; END $$", link.repeat(20_000)));
    }
}

#[test]
fn nested_joins_do_not_overflow_the_stack() {
    let joins =
        |open: &str, close: &str, depth| format!("SELECT 1 FROM {}t{}", open.repeat(depth), close.repeat(depth));
    accepts(Dialect::Postgres, &joins("t JOIN ", " ON a", 50));
    assert!(check_text(Dialect::Postgres, &joins("t JOIN ", " ON a", 1000)).is_err());
    assert!(check_text(Dialect::Postgres, &joins("t JOIN ", " ON a", 1001)).unwrap_err().message.contains("joins"));
    accepts(Dialect::Dbt, &joins("(t JOIN ", " ON a)", 90));
    accepts(Dialect::Dbt, &joins("(", ")", 90));
}

#[test]
fn deep_nesting_is_refused() {
    let nest = |open: &str, close: &str, depth| format!("{}SELECT 1 AS a{}", open.repeat(depth), close.repeat(depth));
    for &dialect in Dialect::ALL {
        for (open, close) in [("SELECT a FROM (", ") AS t"), ("SELECT (", ")"), ("SELECT IIF(1 IN (", "), 1, 0)")] {
            accepts(dialect, &nest(open, close, 30));
            assert!(check_text(dialect, &nest(open, close, 30).replace("1 AS a", "1 +")).is_err());
            assert!(check_text(dialect, &nest(open, close, 5000)).is_err());
        }
    }
    assert!(check_text(Dialect::Tsql, &nest("BEGIN ", " END", 5000)).unwrap_err().message.contains("nested"));
    let blocks = format!("DO $$ {} $$", nest("BEGIN ", "; END", 5000));
    assert!(check_text(Dialect::Postgres, &blocks).unwrap_err().message.contains("nested"));
}

#[test]
fn a_file_cut_anywhere_never_panics_and_a_cut_body_is_refused() {
    for (dialect, sql) in SAMPLES {
        for cut in (0..sql.len()).step_by(41) {
            let (kept, lost) = sql.split_at(cut);
            let in_body = kept.contains("BEGIN TRY") && lost.contains("END CATCH")
                || kept.contains("$load$") && lost.contains("$load$");
            assert!(check(dialect, "load.sql", kept).is_err() || !in_body, "{kept}");
        }
    }
}

#[test]
fn splits_statements_and_batches() {
    let sql = "-- é;\nSELECT 'é;';; DO $$ BEGIN NULL; END $$;\n-- end";
    assert_eq!(statements(Dialect::Postgres, sql).unwrap(), ["SELECT 'é;'", "DO $$ BEGIN NULL; END $$"]);
    assert_eq!(statements(Dialect::Spark, r"SELECT 'a\';'; SELECT 2").unwrap(), [r"SELECT 'a\';'", "SELECT 2"]);
    let sql = "SELECT 1 AS go;\nSELECT '\nGO\n';\n go \r\nGO\nSELECT 2;\nGO";
    assert_eq!(statements(Dialect::Tsql, sql).unwrap(), ["SELECT 1 AS go;\nSELECT '\nGO\n';", "SELECT 2;"]);
    assert!(statements(Dialect::Duckdb, "SELECT 'open").is_err());
}

#[test]
fn accepts_the_queries_that_people_write() {
    let queries = include_str!("../../tests/syntax/queries.txt").lines().map(|line| line.split_once(' ').unwrap());
    let check = |(dialect, query)| {
        check_subquery(Dialect::from_name(dialect).unwrap(), query).err().map(|fault| fault.diagnostic(dialect, query))
    };
    let errors = crate::Diagnostics(queries.filter_map(check).collect());
    assert!(errors.0.is_empty(), "{errors}");
}

/// The engine tests hold the same file to the engines themselves.
#[test]
fn refuses_the_constructs_that_an_engine_lacks() {
    let mut wrong = Vec::new();
    for line in include_str!("../../tests/syntax/constructs.txt").lines().filter(|line| !line.starts_with('#')) {
        let (takers, sql) = line.split_once(": ").unwrap();
        let listed = Dialect::DEFAULT.iter().filter(|dialect| **dialect != Dialect::Dbt).map(|it| (*it, it.name()));
        for (dialect, name) in listed.chain([(Dialect::Databricks, "spark")]) {
            let mark = takers.split(' ').find_map(|taker| taker.strip_prefix(name));
            let mut results = vec![("a file", check_text(dialect, sql), mark == Some(""))];
            if sql.starts_with("SELECT") && !sql.contains(" INTO ") {
                let expected = matches!(mark, Some("" | "?"));
                results.push(("a query", check_subquery(dialect, sql), expected));
                results.push(("a load", check_text(dialect, &format!("SELECT 1 FROM ({sql}) AS src")), expected));
            }
            let results = results.into_iter().filter(|(_, result, expected)| result.is_ok() != *expected);
            wrong.extend(results.map(|(place, result, _)| format!("{dialect}, in {place}: {sql}: {result:?}")));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_foreign_construct_is_named_at_its_place() {
    for (sql, message, line, column) in [
        ("SELECT qualify FROM t\nUNION SELECT a FROM t\nQUALIFY a = 1", "tsql has no QUALIFY", 3, 1),
        ("SELECT geography::Point(0, 0, 4326),\n  a,\n  b::int FROM t", "tsql has no `::` for CAST", 3, 4),
        ("SELECT a FROM t WHERE a == 1", "tsql has no `==`", 1, 25),
        ("SELECT a FROM t\nORDER BY a", "tsql has no ORDER BY in a subquery without TOP or OFFSET", 2, 1),
    ] {
        let fault = check_subquery(Dialect::Tsql, sql).unwrap_err();
        assert_eq!((fault.message.as_str(), fault.at), (message, Location::new(line, column)));
    }
}
