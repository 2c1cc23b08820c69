//! The subcommands, and how they find a project.

use serde_json::{Value, json};

use crate::support::{DIMENSION, FACT, Folder, changed, repository, snapshot};

#[test]
fn init_makes_a_project_that_generates_without_warnings() {
    let folder = Folder::with(&[]);
    folder.run("init new/project", 0);
    assert_eq!(folder.run("check new/project", 0).stderr, "Checked 1 dimension and 1 fact: 0 warnings\n");
    folder.run("generate new/project", 0);
    assert!(folder.read("new/project/generated/postgres/deploy.sql").contains("load_fact_orders"));
}

#[test]
fn init_overwrites_nothing() {
    let folder = Folder::with(&[("fact_orders.yml", "mine")]);
    snapshot("errors", "init_in_the_way", &folder.run_unchanged("init", 1).stderr);
}

#[test]
fn bad_usage_exits_with_2() {
    let folder = Folder::with(&[("customer.yml", DIMENSION)]);
    for arguments in [
        "",
        "generat",
        "generate --dialect oracle",
        "generate --check --stdout",
        "generate --change-date 01/02/2026",
        "generate --change-date 2026-02-30",
        "generate --change-date 2026-03-01T00:00:00+02:00",
        "check --format xml",
        "completions",
    ] {
        assert!(!folder.run_unchanged(arguments, 2).stderr.is_empty());
    }
}

#[test]
fn specs_are_the_yaml_files_directly_in_a_folder() {
    let not_specs = [("a/.hidden.yml", "a: 1"), ("a/notes.txt", "a: 1"), ("a/data/rows.yml", "a: 1")];
    let folder = Folder::with(&[&[("a/customer.YAML", DIMENSION), ("a/sales.yml", FACT)][..], &not_specs].concat());
    for arguments in ["check a", "check a/sales.yml a/customer.YAML", "check a ./a/sales.yml a/"] {
        assert!(folder.run(arguments, 0).stderr.starts_with("Checked 1 dimension and 1 fact"));
    }
    snapshot("errors", "no_specs", &folder.run("check", 1).stderr);
    assert!(folder.run("check absent.yml", 1).stderr.starts_with("error[unreadable]: cannot read absent.yml"));
}

#[test]
fn paths_in_the_settings_are_relative_to_them() {
    let settings = "paths: [dimensions, facts\\sales.yml]\ndialects: postgres\nout: sql";
    let folder = Folder::with(&[
        ("dw/dimgen.yml", settings),
        ("dw/compose.yml", "services: {}"),
        ("dw/dimensions/customer.yml", DIMENSION),
        ("dw/facts/sales.yml", FACT),
    ]);
    folder.run("generate dw", 0);
    assert!(folder.path("dw/sql/postgres/dw.fact_sales/lookup.sql").exists() && !folder.path("dw/sql/duckdb").exists());
    folder.run("generate dw/dimgen.yml --check", 0);
    assert!(folder.command("generate --check").current_dir(folder.path("dw")).output().unwrap().status.success());
}

#[test]
fn the_nearest_settings_apply_and_flags_override_them() {
    let folder = Folder::with(&[
        ("dimgen.yml", "dialects: [postgres]\nout: outer"),
        ("a/customer.yml", DIMENSION),
        ("b/customer.yml", DIMENSION),
        ("b/dimgen.yml", "dialects: [postgres]"),
    ]);
    for (arguments, written) in [
        ("generate a", "outer/postgres"),
        ("generate b/customer.yml", "b/generated/postgres"),
        ("generate b --dialect DuckDB --out flagged", "flagged/duckdb"),
    ] {
        folder.run(arguments, 0);
        assert!(folder.path(written).join("deploy.sql").exists(), "{arguments}");
    }
    assert!(!folder.path("flagged/postgres").exists());
    snapshot("errors", "two_settings_files", &folder.run("check . b", 1).stderr);
}

#[test]
fn a_spec_saved_as_utf_16_is_read() {
    let folder = Folder::with(&[]);
    folder.write("c.yml", format!("\u{feff}{DIMENSION}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert!(folder.run("explain", 0).stdout.contains("dw.dim_customer"));
}

#[cfg(unix)]
#[test]
fn a_named_pipe_or_device_is_refused_and_not_waited_for() {
    for (pipe, arguments) in [
        ("other.yml", "check"),
        ("new/dimgen.yml", "check new"),
        ("own/files/header.sql", "check"),
        ("seeds/stg.customer.csv", "check"),
        ("rows.csv", "simulate customer.yml --load 2026-03-01=rows.csv"),
        ("table.sql", "import table.sql --dialect postgres"),
        ("unused", "import /dev/zero --dialect postgres"),
    ] {
        let folder =
            Folder::with(&[("customer.yml", DIMENSION), ("dimgen.yml", "templates: own\ndbt: {seeds: seeds}")]);
        ["own/files/.keep", "seeds/.keep", "new/.keep"].iter().for_each(|path| folder.write(path, ""));
        assert!(std::process::Command::new("mkfifo").arg(folder.path(pipe)).status().unwrap().success());
        let error = folder.run(arguments, 1).stderr;
        assert!(error.contains("it is a pipe, socket or device"), "{pipe}: {error}");
    }
}

#[cfg(unix)]
#[test]
fn standard_input_is_read_though_it_is_a_pipe() {
    use std::io::Write;
    let (reader, mut writer) = std::io::pipe().unwrap();
    writer.write_all(b"id,city\n1,Lyon\n").unwrap();
    drop(writer);
    let folder = Folder::with(&[("customer.yml", DIMENSION)]);
    let output = folder.command("simulate customer.yml --load 2026-03-01=/dev/stdin").stdin(reader).output().unwrap();
    assert!(String::from_utf8(output.stdout).unwrap().contains("Lyon"));
}

#[test]
fn a_script_past_the_limit_is_not_imported() {
    let folder = Folder::with(&[("dump.sql", &"CREATE TABLE t (id int);\n".repeat(170_000))]);
    assert!(folder.run("import dump.sql --dialect postgres", 1).stderr.contains("larger than 4 MB"));
}

#[test]
fn check_warns_of_the_classic_mistakes() {
    let columns = "columns:\n  city: {type: string, scd: 2}\n  ETLLoadDate: {type: timestamp, scd: 2}";
    let folder = Folder::with(&[
        ("customer.yml", &changed(DIMENSION, &format!("source: {{table: stg.customer, order_by: lsn}}\n{columns}"))),
        ("sales.yml", &FACT.replace(", at: sold_on", "")),
    ]);
    snapshot("errors", "warnings", &folder.run_unchanged("check", 0).stderr);
}

#[test]
fn only_the_marks_of_a_load_are_taken_for_one() {
    let warns = |column: &str| {
        let folder = Folder::with(&[("customer.yml", &changed(DIMENSION, &format!("columns: {{{column}}}")))]);
        folder.run("check", 0).stderr.contains("tracked_load_time")
    };
    assert!(warns("_fivetran_synced: {type: timestamptz, scd: 2}") && warns("BatchID: {type: int, scd: 1.5}"));
    assert!(warns("a: {type: timestamp, scd: 2, from: updated_at}"));
    assert!(!warns("loaded_at: {type: timestamp, scd: 1}") && !warns("max_load: {type: int, scd: 2}"));
    assert!(!warns("downloaded_on: {type: date, scd: 2}"));
}

#[test]
fn check_speaks_json() {
    let folder = Folder::with(&[("customer.yml", &changed(DIMENSION, "late: {é: 1}\nkey_match: exct"))]);
    let run = folder.run("check --format json", 1);
    let expected = json!({
        "severity": "error", "code": "invalid_value", "message": "`key_match` cannot be `exct`",
        "help": "did you mean `exact`?", "file": "customer.yml", "line": 8, "column": 12, "end_column": 16,
    });
    assert_eq!(serde_json::from_str::<Value>(&run.stdout).unwrap()["diagnostics"][1], expected);
    assert_eq!(run.stderr, "");
    folder.write("customer.yml", DIMENSION);
    let clean = folder.run("check --format json", 0).stdout;
    assert_eq!(serde_json::from_str::<Value>(&clean).unwrap(), json!({"diagnostics": []}));
}

#[test]
fn check_finds_what_a_dialect_cannot_do() {
    let folder = Folder::with(&[("customer.yml", &changed(DIMENSION, &format!("surrogate_key: {}", "k".repeat(64))))]);
    folder.run("check", 0);
    assert!(folder.run_unchanged("check --dialect postgres", 1).stderr.contains("customer.yml:6"));
}

#[test]
fn explain() {
    for (name, project) in [("starter", "src/cli/starter"), ("every_key", "tests/spec/every_key")] {
        let output = Folder::with(&[]).command("explain").arg(repository().join(project)).output().unwrap();
        snapshot("explain", name, &String::from_utf8(output.stdout).unwrap());
    }
}

#[test]
fn a_csv_that_cannot_be_loaded_is_an_error_that_says_why() {
    let folder =
        Folder::with(&[("customer.yml", DIMENSION), ("other.yml", &changed(DIMENSION, "dimension: dw.other"))]);
    let mut messages = vec![folder.run("simulate . --load 2026-03-01=rows.csv", 1).stderr];
    for rows in [
        &b"1,Lyon"[..],
        b"id\n1",
        b"id,City,CITY\n1,Lyon,Nice",
        b"id,city\n1",
        b"id,city\n1,Lyon, France",
        b"id,city\n1,\"Lyon\n2,Nice",
        b"id, city\n1, \"Lyon\"",
        b"id,city\nN/A,Lyon",
        b"id,city\n1,Lyon\n1,Nice",
        b"id,city\n1,Orl\xe9ans",
    ] {
        folder.write("rows.csv", rows);
        messages.push(folder.run("simulate customer.yml --load 2026-03-01=rows.csv", 1).stderr);
    }
    snapshot("errors", "csv", &messages.join("\n"));
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(Folder::with(&[]).run(&format!("completions {shell}"), 0).stdout.contains("change-date"), "{shell}");
    }
}

#[test]
fn a_pipe_gets_no_colour() {
    let folder = Folder::with(&[("customer.yml", &changed(DIMENSION, "late: never"))]);
    assert!(!folder.run("generate", 1).stderr.contains('\u{1b}'));
}

#[test]
fn a_closed_pipe_changes_no_exit_status() {
    let folder = Folder::with(&[("customer.yml", DIMENSION), ("dimgen.yml", "dialects: [postgres]")]);
    for (arguments, status) in [
        ("--help", 0),
        ("explain", 0),
        ("schema", 0),
        ("completions bash", 0),
        ("check --format json", 0),
        ("generate --stdout", 0),
        ("generate --check", 1),
        ("check absent.yml", 1),
        ("generate", 0),
    ] {
        let closed = std::io::pipe().unwrap().1;
        let run = folder.command(arguments).stdout(closed.try_clone().unwrap()).stderr(closed).status().unwrap();
        assert_eq!(run.code(), Some(status), "{arguments}");
    }
}

#[test]
fn the_pre_commit_hooks_run() {
    let hooks = std::fs::read_to_string(repository().join(".pre-commit-hooks.yaml")).unwrap();
    let hooks: Vec<Value> = serde_saphyr::from_str(&hooks).unwrap();
    let folder = Folder::with(&[("customer.yml", DIMENSION), ("dimgen.yml", "dialects: [postgres]")]);
    let run = |statuses: [i32; 2]| {
        for (hook, status) in hooks.iter().zip(statuses) {
            folder.run(hook["entry"].as_str().unwrap().strip_prefix("dimgen").unwrap(), status);
        }
    };
    run([0, 1]);
    folder.run("generate", 0);
    run([0, 0]);
}
