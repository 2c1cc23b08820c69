//! Values that do not fit their columns, and rows of the hour when clocks go back.

use dimgen::{Project, Simulation};
use jiff::ToSpan;
use jiff::tz::TimeZone;

/// A dimension keyed by `id`, whose rows are written as `1|Lyon|-`, with `-` for NULL.
struct Table(Simulation);

impl Table {
    fn new(source: &str, rest: &str) -> Self {
        let key = if rest.contains("business_key") { "" } else { "business_key: {id: int}" };
        let spec = format!("dimension: dw.d\nsource: {{table: stg.d, {source}}}\nsurrogate_key: sk\n{key}\n{rest}");
        Self(Simulation::new(&Project::from_sources(&[("d.yml", spec)]).unwrap(), "dw.d").unwrap())
    }

    /// The code of the refusal, or `ok`. Cells come in the order of the spec.
    fn load(&mut self, at: &str, rows: &[&str]) -> &'static str {
        let header: Vec<_> = self.0.source_columns().into_iter().map(String::from).collect();
        let cells = |row: &&str| row.split('|').map(|cell| (cell != "-").then(|| cell.to_owned())).collect();
        let rows: Vec<_> = rows.iter().map(cells).collect();
        self.0.load(at, &crate::names(&header), &rows).map_or_else(|error| error.code, |_| "ok")
    }

    fn rows(&self, columns: &[&str]) -> Vec<String> {
        let rows = crate::model::table(&self.0).select(columns).unwrap();
        rows.iter().map(|row| Vec::from_iter(row.iter().map(|cell| cell.as_deref().unwrap_or("-"))).join("|")).collect()
    }
}

const CITY: &str = "columns: {city: {type: string, scd: 2}}";
const IN_PARIS: &str = "effective_at: {name: at, type: timestamptz}";

#[test]
fn a_value_that_conversion_would_change_is_refused() {
    let rest = "business_key: {id: int, size: 'decimal(4,1)'}\ndeletes: {column: op}\ncolumns:
  n: {type: smallint, scd: 0}
  price: {type: 'decimal(4,2)', scd: 2}
  code: {type: {postgres: varchar(3), tsql: nvarchar(max)}, scd: 1}";
    let mut table = Table::new("order_by: {name: lsn, type: int}", rest);
    for (row, expected) in [
        ("1.6|1|1|1|abc|1|0", "bad_value"),
        ("1|1.25|1|1|abc|1|0", "bad_value"),
        ("1|1|1e-1|1|abc|1|0", "bad_value"),
        ("1|1|1|1|abc |1|0", "bad_value"),
        ("1|1|1|1|abc|1.5|0", "bad_value"),
        (" |1|1|1|abc|1|0", "bad_value"),
        ("1|1|1||abc|1|0", "bad_value"),
        ("1|1|1|1|abc|1|2", "bad_value"),
        ("1|1|1|1|abc|1|on", "bad_value"),
        ("1|1|1|1|abc|1|", "bad_value"),
        ("1.6|1|-|-|-|1|1", "bad_value"),
        ("1.6|-|1|1|abc|1|0", "null_key"),
        ("1|1|0.5||abcd|1|YES ", "ok"),
        ("2.0|1.50|1|-2.345|abc|1|0.0", "ok"),
    ] {
        assert_eq!(table.load("2026-03-01", &[row]), expected, "{row}");
    }
    assert_eq!(table.load("2026-03-02", &["2|1.5|1|1|a|1|0", "1.6|1.5|1|2|b|1|0"]), "bad_value");
    assert_eq!(table.load("2026-03-02", &["2|1.5|1|-2.35|abc|1|-", "2|1.5|1|-2.351|abc|1|n"]), "ok");
    assert_eq!(table.rows(&["id", "size", "price", "valid_from"]), ["2|1.5|-2.35|2026-03-01"]);
}

#[test]
fn a_change_date_far_ahead_needs_allow_future() {
    let today = TimeZone::UTC.to_datetime(jiff::Timestamp::now()).date();
    let [near, far] = [366, 368].map(|days| (today + days.days()).to_string());
    assert_eq!(Table::new("", CITY).load(&near, &["1|Lyon"]), "ok");
    assert_eq!(Table::new("", CITY).load(&far, &[]), "bad_value");
    assert_eq!(Table::new("effective_at: at", CITY).load(&far, &["1|Lyon|2026-03-01"]), "bad_value");
    assert_eq!(Table::new("allow_future: true", CITY).load(&far, &["1|Lyon"]), "ok");
}

#[test]
fn a_date_is_read_as_a_moment() {
    let mut table = Table::new("effective_at: at", CITY);
    let rows = ["1|Lyon|2026-03-01 9:00:00", "1|Nice|2026-03-01 10:00:00", "1|Metz|2026-03-02 01:00:00+18"];
    assert_eq!(table.load("2026-03-02", &rows), "ok");
    assert_eq!(table.rows(&["city", "valid_from"]), ["Nice|2026-03-01"]);
}

#[test]
fn times_that_clocks_skip_keep_their_order() {
    let mut table =
        Table::new("effective_at: at", &format!("{CITY}\nhistory: {{time_zone: Europe/Paris, grain: timestamp}}"));
    let rows = ["1|d|2026-03-29 03:30", "1|c|2026-03-29 03:00", "1|b|2026-03-29 02:30", "1|a|2026-03-29 01:45"];
    assert_eq!(table.load("2026-03-30", &rows), "ok");
    assert_eq!(table.rows(&["city"]), ["a", "b", "c", "d"]);
}

#[test]
fn the_latest_instant_stands_when_clocks_go_back() {
    for late in ["fail", "splice"] {
        let rest = format!(
            "{CITY}\nlate: {late}\ndeletes: {{column: op}}\nhistory: {{time_zone: Europe/Paris, last_seen: seen}}"
        );
        let mut table = Table::new(IN_PARIS, &rest);
        let rows = [
            ["1|Lyon|2026-10-25 00:50Z|0", "1|Nice|2026-10-25 01:10Z|0"],
            ["2|Lyon|2026-10-25 00:30Z|0", "2|Nice|2026-10-25 01:30Z|0"],
            ["3|-|2026-10-25 00:50Z|1", "3|Nice|2026-10-25 01:10Z|0"],
            ["4|Lyon|2026-10-25 00:50Z|0", "4|-|2026-10-25 01:10Z|1"],
        ];
        assert_eq!(table.load("2026-10-26", &["4|Metz|2026-10-01 00:00Z|0"]), "ok");
        assert_eq!(table.load("2026-10-26", rows.as_flattened()), "ok");
        let expected = [
            "1|Nice|true|2026-10-25 02:10:00",
            "2|Nice|true|2026-10-25 02:30:00",
            "3|Nice|true|2026-10-25 02:10:00",
            "4|Metz|false|2026-10-25 02:10:00",
        ];
        assert_eq!(table.rows(&["id", "city", "is_current", "seen"]), expected, "{late}");
    }
}

#[test]
fn versions_never_run_backwards() {
    let mut table = Table::new(IN_PARIS, &format!("{CITY}\nhistory: {{time_zone: Europe/Paris, grain: timestamp}}"));
    assert_eq!(table.load("2026-10-26", &["1|Lyon|2026-10-25 00:50Z", "1|Nice|2026-10-25 01:10Z"]), "bad_value");
    let rows = ["1|Nice|2026-10-25 01:30Z", "1|Lyon|2026-10-25 00:30Z", "2|Metz|2026-10-25 01:10Z"];
    assert_eq!(table.load("2026-10-26", &rows), "ok");
    assert_eq!(table.rows(&["city", "valid_from"]), ["Nice|2026-10-25 02:30:00", "Metz|2026-10-25 02:10:00"]);
}

#[test]
fn a_type_1_5_value_is_not_lost_to_a_later_null_of_its_tick() {
    let (a, b, null) = ("1|A|2026-03-04 09:00", "1|B|2026-03-04 10:00", "1|-|2026-03-04 11:00");
    let runs: [(&str, &[&[&str]], &str); 9] = [
        ("fail", &[&[a, b, null]], "B"),
        ("fail", &[&[a], &[null]], "A"),
        ("fail", &[&[b], &[a, null]], "B"),
        ("splice", &[&[a, b, null]], "B"),
        ("splice", &[&[a], &[null]], "A"),
        ("splice", &[&[null], &[a]], "A"),
        ("splice", &[&[null], &[a, b]], "B"),
        ("splice", &[&[b], &[a, null]], "B"),
        ("splice", &[&[null], &[a], &[b]], "A"),
    ];
    for (late, batches, expected) in runs {
        let mut table =
            Table::new("effective_at: at", &format!("late: {late}\ncolumns: {{tier: {{type: string, scd: 1.5}}}}"));
        assert_eq!(table.load("2026-03-01", &["1|Old|2026-03-01"]), "ok");
        batches.iter().for_each(|rows| assert_eq!(table.load("2026-03-05", rows), "ok"));
        assert_eq!(table.rows(&["tier"]), ["Old", expected], "{late}: {batches:?}");
    }
    for late in ["fail", "splice"] {
        let rest = format!(
            "late: {late}\ncolumns: {{tier: {{type: string, scd: 1.5}}}}\nhistory: {{time_zone: Europe/Paris}}"
        );
        let mut table = Table::new(IN_PARIS, &rest);
        assert_eq!(table.load("2026-10-26", &["1|A|2026-10-25 00:50Z", "1|-|2026-10-25 01:10Z"]), "ok");
        assert_eq!(table.rows(&["tier"]), ["A"], "{late}");
    }
}
