//! The SQL of `expr` and `where`, as far as `docs/simulating.md` lists it.

mod datum;
mod functions;
mod parse;

use self::datum::Datum;
use self::functions::Function;
use crate::Dialect;
use crate::model::UserSql;

#[derive(Clone, Debug)]
pub(super) enum Expression {
    Column(String),
    Literal(Datum),
    Call(Function, Vec<Expression>),
    /// The result of the first branch whose value equals the subject. No other result is worked out.
    Case {
        subject: Box<Expression>,
        branches: Vec<(Expression, Expression)>,
        otherwise: Box<Expression>,
    },
}

/// The cell of a source column, by its name.
type Cells<'a> = &'a dyn Fn(&str) -> Option<String>;

impl Expression {
    /// Of texts for several dialects it takes the first that it can work out, starting with Postgres's.
    /// The error names what it cannot.
    pub fn parse(sql: &UserSql) -> Result<Self, String> {
        let dialects = [Dialect::Postgres, Dialect::Duckdb].into_iter().chain(Dialect::ALL.iter().copied());
        let readings = dialects.filter_map(|dialect| sql.in_dialect(dialect)).map(parse::parse);
        readings.reduce(|first, next| first.or_else(|error| next.or(Err(error)))).unwrap_or(Err("it is empty".into()))
    }

    pub fn columns(&self) -> Vec<&str> {
        match self {
            Self::Column(name) => vec![name],
            Self::Literal(_) => Vec::new(),
            Self::Call(_, arguments) => arguments.iter().flat_map(Self::columns).collect(),
            Self::Case { subject, branches, otherwise } => {
                let parts = branches.iter().flat_map(|(value, result)| [value, result]);
                [&**subject].into_iter().chain(parts).chain([&**otherwise]).flat_map(Self::columns).collect()
            }
        }
    }

    /// Its value as a cell's text.
    pub fn text(&self, cells: Cells) -> Result<Option<String>, String> {
        Ok(self.value(cells)?.text())
    }

    pub fn holds(&self, cells: Cells) -> Result<bool, String> {
        Ok(self.value(cells)?.truth()? == Some(true))
    }

    fn value(&self, cells: Cells) -> Result<Datum, String> {
        match self {
            Self::Column(name) => Ok(cells(name).map_or(Datum::Null, Datum::Cell)),
            Self::Literal(datum) => Ok(datum.clone()),
            Self::Call(function, arguments) => {
                function.call(&arguments.iter().map(|argument| argument.value(cells)).collect::<Result<Vec<_>, _>>()?)
            }
            Self::Case { subject, branches, otherwise } => {
                let subject = subject.value(cells)?;
                for (value, result) in branches {
                    if subject.compare(&value.value(cells)?)?.is_some_and(|order| order.is_eq()) {
                        return result.value(cells);
                    }
                }
                otherwise.value(cells)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(sql: &str) -> Result<Option<String>, String> {
        let row = [("n", "9"), ("m", "10"), ("s", " Ab é "), ("code", "007"), ("d", "2026-03-04 00:00:00"), ("b", "t")];
        let cells = |name: &str| row.iter().find(|(own, _)| *own == name).map(|(_, text)| text.to_string());
        Expression::parse(&UserSql::Shared(sql.into()))?.text(&cells)
    }

    #[test]
    fn the_subset_gives_what_postgres_gives() {
        for (sql, expected) in [
            ("n < m AND NOT n >= 10.5", "true"),
            ("code = '7' OR code <> 7", "false"),
            ("d = '2026-03-04' AND d < DATE '2026-03-05'", "true"),
            ("b AND b = TRUE AND nothing IS NOT TRUE", "true"),
            ("nothing = 1 OR n = 9", "true"),
            ("nothing IS DISTINCT FROM 1 AND nothing IS NULL", "true"),
            ("n IN (1, 9) AND m NOT BETWEEN 1 AND 9", "true"),
            ("s LIKE ' A_ %' AND s NOT LIKE '%a%'", "true"),
            ("-n * 1.50 + m % 4 - 1", "-12.50"),
            ("round(n / 8.0, 2)", "1.13"),
            ("abs(-m / 2)", "5"),
            ("CASE n WHEN 9 THEN 'nine' ELSE 1 / 0 END", "nine"),
            ("coalesce(nothing, nullif(n, 9), code)", "007"),
            ("concat(upper(trim(s)), nothing, '-', length(s))", "AB É-6"),
            ("lower(ltrim(s)) || rtrim(s) || replace(code, '0', 'x')", "ab é  Ab éxx7"),
            ("left(code, 2) || right(s, 2) || substring(s FROM 2 FOR 2) || substr(code, 3)", "00é Ab7"),
            ("year(d) * 10000 + EXTRACT(MONTH FROM d) * 100 + day(d)", "20260304"),
            ("CAST(code AS int) || CAST(d AS date) || n::decimal(5,2)", "72026-03-049.00"),
        ] {
            assert_eq!(value(sql), Ok(Some(expected.into())), "{sql}");
        }
        for sql in ["nothing || 'a'", "n NOT IN (1, NULL)", "CASE WHEN nothing > 1 THEN 1 END", "nothing = 1 AND b"] {
            assert_eq!(value(sql), Ok(None), "{sql}");
        }
    }

    #[test]
    fn nothing_is_guessed() {
        let long = vec!["n"; 500].join(" + ");
        for (sql, cause) in [
            ("md5(s)", "`md5(s)`"),
            ("upper(s, 1)", "`upper(s, 1)`"),
            ("n IN (SELECT 1)", "`n IN (SELECT 1)`"),
            ("n m", "Expected"),
            ("n / 2", "engines differ"),
            ("n / 0.0", "zero"),
            ("s + 1", "is no number"),
            ("1e30 * 1e30", "too large"),
            (&long, "nests"),
        ] {
            assert!(value(sql).is_err_and(|error| error.contains(cause)), "{sql}: {:?}", value(sql));
        }
    }
}
