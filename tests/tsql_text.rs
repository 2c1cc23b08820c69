//! Faults in T-SQL that parse, and that only SQL Server or Fabric would otherwise find.

mod common;

use std::collections::BTreeSet;
use std::sync::LazyLock;

use dimgen::{Dialect, Files};
use sqlparser::dialect::MsSqlDialect;
use sqlparser::tokenizer::{Token, Tokenizer};

static TSQL: LazyLock<Files> = LazyLock::new(|| all_sql(Dialect::Tsql));
static FABRIC: LazyLock<Files> = LazyLock::new(|| all_sql(Dialect::Fabric));

fn all_sql(dialect: Dialect) -> Files {
    common::projects::every_file(dialect).into_iter().chain(common::projects::every_script(dialect)).collect()
}

/// Words and signs in upper case, without comments. Every literal and quoted name is `?`.
fn words(sql: &str) -> Vec<String> {
    let tokens = Tokenizer::new(&MsSqlDialect {}, sql).tokenize().unwrap();
    let word = |token| match token {
        Token::Whitespace(_) => None,
        Token::Word(word) if word.quote_style.is_some() => Some("?".into()),
        Token::SingleQuotedString(_) | Token::NationalStringLiteral(_) => Some("?".into()),
        other => Some(other.to_string().to_uppercase()),
    };
    tokens.into_iter().filter_map(word).collect()
}

fn assert_no_faults(files: &Files, faults: fn(&str) -> Vec<String>) {
    let found: Vec<_> = files
        .iter()
        .flat_map(|(path, sql)| faults(sql).into_iter().map(move |fault| format!("{path}: {fault}")))
        .collect();
    assert!(found.is_empty(), "{} faults, starting with:\n{}", found.len(), found[..found.len().min(30)].join("\n"));
}

/// A variable lives from its declaration to the end of its batch, and may be declared only once there.
fn variable_faults(sql: &str) -> Vec<String> {
    let mut faults = Vec::new();
    for batch in words(sql).split(|word| word == "GO") {
        let mut declared = BTreeSet::new();
        let (mut statement, mut depth, mut previous) = ("", 0, "");
        for (at, word) in batch.iter().map(String::as_str).enumerate() {
            match word {
                "DECLARE" | "PROCEDURE" | "EXEC" => statement = word,
                ";" => statement = "",
                "AS" if statement == "PROCEDURE" => statement = "",
                "(" => depth += 1,
                ")" => depth -= 1,
                _ if word.starts_with('@') && !word.starts_with("@@") => {
                    let declares = depth == 0
                        && (statement == "PROCEDURE" || statement == "DECLARE" && ["DECLARE", ","].contains(&previous));
                    let names_an_argument =
                        statement == "EXEC" && previous != "EXEC" && batch.get(at + 1).is_some_and(|next| next == "=");
                    if declares && !declared.insert(word) {
                        faults.push(format!("{word} is declared twice"));
                    } else if !names_an_argument && !declared.contains(word) {
                        faults.push(format!("{word} is not declared"));
                    }
                }
                _ => {}
            }
            previous = word;
        }
    }
    faults
}

#[test]
fn every_variable_is_declared() {
    assert!(TSQL.values().chain(FABRIC.values()).any(|sql| sql.contains("DECLARE @")));
    assert_no_faults(&TSQL, variable_faults);
    assert_no_faults(&FABRIC, variable_faults);
}

#[test]
fn planted_variable_faults_are_found() {
    let sound = "CREATE PROCEDURE p @a int = 1, @b int AS DECLARE @c int = COALESCE(@a, @b), @d int;
        EXEC @c = q @Name = @d; SELECT '@e', @@ROWCOUNT; -- @f";
    assert_eq!(variable_faults(sound), [""; 0]);
    for (sql, fault) in [
        (sound.replace("(@a, @b)", "(@a, @x)"), "@X is not declared"),
        (sound.replace("EXEC @c", "EXEC @x"), "@X is not declared"),
        (sound.replace("= @d", "= @x"), "@X is not declared"),
        (format!("{sound}\nGO\nSELECT @a;"), "@A is not declared"),
        (format!("{sound}\nDECLARE @A int;"), "@A is declared twice"),
    ] {
        assert_eq!(variable_faults(&sql), [fault], "{sql}");
    }
}

/// A window function that has a frame takes RANGE by default, which is slow and cannot order by a long string.
fn frame_faults(sql: &str) -> Vec<String> {
    let words = words(sql);
    let depth = |word: &str| i32::from(word == "(") - i32::from(word == ")");
    // The words up to the bracket that closes the one at `start`.
    let bracketed = |start: usize| {
        let mut open = 0;
        let inside = words[start..].iter().take_while(|word| {
            open += depth(word);
            open > 0
        });
        &words[start..start + inside.count()]
    };
    let mut faults = Vec::new();
    for at in (0..words.len()).filter(|at| ["FIRST_VALUE", "MAX", "MIN", "COUNT", "SUM"].contains(&&*words[*at])) {
        let after = at + bracketed(at + 1).len() + 2;
        if words.get(after).is_some_and(|word| word == "OVER") {
            let window = bracketed(after + 1).join(" ");
            let order = window.split_once("ORDER BY").unwrap_or_default().1;
            if !order.is_empty() && !order.contains(" ROWS ") {
                faults.push(window);
            }
        }
    }
    faults
}

#[test]
fn ordered_windows_have_a_rows_frame() {
    let planted = "SELECT FIRST_VALUE(LOWER(a)) OVER (ORDER BY b, c COLLATE x ROWS UNBOUNDED PRECEDING), MAX(a);";
    assert_eq!(frame_faults(planted).len(), 0);
    assert_eq!(frame_faults(&planted.replace(" ROWS UNBOUNDED PRECEDING", "")).len(), 1);
    assert_no_faults(&TSQL, frame_faults);
    assert_no_faults(&FABRIC, frame_faults);
}

/// Fabric has these types in expressions, but not in tables.
const UNSTORABLE_TYPES: &str =
    "NVARCHAR NCHAR NTEXT TEXT IMAGE DATETIME SMALLDATETIME DATETIMEOFFSET MONEY SMALLMONEY TINYINT XML";

/// Features that Fabric lacks, or does not document.
const MISSING_FEATURES: &[&str] = &[
    "INDEX",
    "SEQUENCE",
    "NEXT VALUE FOR",
    "DEFAULT",
    "CHECK (",
    "IDENTITY (",
    "DATETIME2 ( 7 )",
    "SAVE TRANSACTION",
    "ISOLATION LEVEL",
    "XACT_ABORT",
    "SP_GETAPPLOCK",
    "SP_ADDEXTENDEDPROPERTY",
    "TRIGGER",
    "FOR XML",
];

/// What ScriptDom's Fabric grammar accepts, or may come to, although Fabric Warehouse refuses it.
fn fabric_faults(sql: &str) -> Vec<String> {
    let mut faults = Vec::new();
    for statement in words(sql).split(|word| word == ";") {
        let text = format!(" {} ", statement.join(" "));
        let has = |phrase: &str| text.contains(&format!(" {phrase} "));
        let mut refuse = |found: bool, what: &str| faults.extend(found.then(|| what.to_string()));
        MISSING_FEATURES.iter().for_each(|feature| refuse(has(feature), feature));

        let makes_table = has("CREATE TABLE") || has("ALTER TABLE");
        let is_query = has("SELECT") && text.rfind(" SELECT ") > text.rfind(" TABLE ");
        for name in UNSTORABLE_TYPES.split(' ') {
            refuse(makes_table && !is_query && has(name), name);
        }
        refuse(makes_table && text.matches(" DATETIME2 ").count() > text.matches(" DATETIME2 ( ").count(), "DATETIME2");
        let has_key = has("PRIMARY KEY") || has("UNIQUE");
        refuse(has_key && has("CREATE TABLE"), "a key inside CREATE TABLE");
        refuse(has_key && !(has("NONCLUSTERED") && has("NOT ENFORCED")), "an enforced key");
        let query = text.split_once(" CREATE TABLE ").and_then(|(_, rest)| rest.split_once(" ROUND_ROBIN ) AS "));
        refuse(query.is_some_and(|(_, query)| query.contains(" @")), "a variable in CREATE TABLE AS");
        let ends_in_order = text.rsplit(')').next().is_some_and(|last| last.contains(" ORDER BY "));
        refuse(has("INSERT INTO") && ends_in_order, "INSERT with ORDER BY");
        refuse(has("FOREIGN KEY") && !has("NOT ENFORCED"), "an enforced key");
        let selects_into_temporary = text.contains(" INTO #") && !text.contains(" INSERT INTO #");
        let is_distributed = has("DISTRIBUTION = ROUND_ROBIN");
        refuse(
            selects_into_temporary || text.contains(" CREATE TABLE #") && !is_distributed,
            "an undistributed #table",
        );
    }
    faults
}

#[test]
fn fabric_has_nothing_that_fabric_refuses() {
    assert_no_faults(&FABRIC, fabric_faults);
}

#[test]
fn planted_fabric_faults_are_found() {
    for (sql, fault) in [
        ("CREATE TABLE t (a nvarchar(9));", "NVARCHAR"),
        ("CREATE TABLE t (a datetime2);", "DATETIME2"),
        ("CREATE TABLE t (a int DEFAULT 1);", "DEFAULT"),
        ("CREATE TABLE t (a bigint IDENTITY(1, 1));", "IDENTITY ("),
        ("CREATE TABLE t (a int PRIMARY KEY NONCLUSTERED NOT ENFORCED);", "a key inside CREATE TABLE"),
        ("ALTER TABLE t ADD CONSTRAINT k PRIMARY KEY (a);", "an enforced key"),
        ("CREATE INDEX i ON t (a);", "INDEX"),
        ("CREATE TABLE #t WITH (DISTRIBUTION = ROUND_ROBIN) AS SELECT @a AS a;", "a variable in CREATE TABLE AS"),
        ("INSERT INTO t (a) SELECT a FROM u ORDER BY a;", "INSERT with ORDER BY"),
        ("SELECT a INTO #t FROM t;", "an undistributed #table"),
    ] {
        assert_eq!(fabric_faults(sql), [fault], "{sql}");
    }
}
