//! Microsoft's own parser, ScriptDom, by way of `maxdop`, a formatter built on it.

use std::fs;
use std::path::Path;
use std::process::Command;

use dimgen::{Dialect, Files};

use crate::common::{case, projects};
use crate::harness::{Outcome, environment};
use crate::random::awkward::Texts;
use crate::random::seeds;
use crate::scenarios::constructs;

/// What the parser says of the files that do not parse.
fn syntax_errors(dialect: Dialect, files: &Files) -> Outcome<Vec<String>> {
    let folder = tempfile::tempdir().unwrap();
    for (path, sql) in files {
        fs::write(folder.path().join(path.replace('/', "+")), sql).unwrap();
    }
    let grammar = if dialect == Dialect::Fabric { "fabricdw" } else { "2016" };
    let output = Command::new(Path::new(&environment("DIMGEN_TSQL_BIN")).join("maxdop"))
        .args(["--write", "--parser-version", grammar, "."])
        .current_dir(&folder)
        .output()
        .map_err(|error| format!("maxdop: {error}"))?;
    let messages = String::from_utf8_lossy(&output.stderr);
    let errors: Vec<_> =
        messages.lines().filter(|line| line.contains("pars") || line.contains("(error ")).map(String::from).collect();
    if errors.is_empty() && !output.status.success() {
        return Err(format!("maxdop ended with {}: {messages}", output.status).into());
    }
    Ok(errors)
}

pub fn accepts_every_file(dialect: Dialect) -> Outcome {
    let mut files = projects::every_file(dialect);
    files.extend(projects::every_script(dialect));
    for seed in seeds(0..4) {
        for (kind, texts) in [("awkward", Texts::awkward(seed, dialect)), ("words", Texts::words(seed, dialect))] {
            let generated = texts.generate(dialect).map_err(|errors| errors.to_string())?.into_values();
            files.extend(generated.enumerate().map(|(index, sql)| (format!("{kind}-{seed}-{index}.sql"), sql)));
        }
    }
    let errors = syntax_errors(dialect, &files)?;
    if errors.is_empty() { Ok(()) } else { Err(errors.join("\n").into()) }
}

pub fn agrees_on_constructs(dialect: Dialect) -> Outcome {
    let name = |index| format!("sample-{index}.sql");
    let files = constructs::samples().enumerate().map(|(index, (_, sql))| (name(index), format!("{sql};\n")));
    let errors = syntax_errors(dialect, &files.collect())?;
    constructs::agree_with(dialect, |index, _| Ok(!errors.iter().any(|error| error.contains(&name(index)))))
}

/// The parser reads into a procedure's body, and into every batch of a file.
pub fn rejects_planted_errors(dialect: Dialect) -> Outcome {
    let files = case::named("core/types-side-by-side").project().generate(dialect).map_err(|e| e.to_string())?;
    let mut plants = vec![("INSERT INTO", "INSERT INTO INTO"), ("END TRY", "END"), ("WHERE ", "WHERE AND ")];
    if dialect == Dialect::Tsql {
        // Valid from SQL Server 2022.
        plants.push(("WHERE ", "WHERE 1 IS DISTINCT FROM 2 AND "));
    }
    for (sound, broken) in plants {
        let (before, after) = files["deploy.sql"].rsplit_once(sound).ok_or(format!("there is no {sound}"))?;
        let planted = Files::from([("deploy.sql".into(), format!("{before}{broken}{after}"))]);
        assert!(
            syntax_errors(dialect, &planted)?.iter().any(|line| line.contains("(error ")),
            "{broken} was let through"
        );
    }
    Ok(())
}
