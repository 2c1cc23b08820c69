//! Random facts under every kind of `load`, and the rows that each load must leave.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::common::table::{Row, Table};
use crate::random::Random;

/// Its first versions are backdated, so a member that comes late gives `rekey` work.
pub const DIMENSION: &str = "
dimension: dw.dim_store
source: {table: stg.store}
business_key: {code: string(5)}
surrogate_key: store_key
columns: {region: {type: int, scd: 2}}
history: {first_valid_from: 1900-01-01}
unknown_member: true
special_members: {walk_in: {key: -2, values: {code: w}}}
inferred: {flag: is_inferred, max_age_days: 36500}
audit: {inserted_run: made_by}
";

pub const SOURCE: [(&str, &str); 7] = [
    ("id", "int"),
    ("part", "string"),
    ("day", "date"),
    ("code", "string"),
    ("amount", "int"),
    ("lsn", "bigint"),
    ("op", "string"),
];

/// Values by column, without the NULLs. A key that starts with `?` stands for that of a member who has none yet.
type Values = BTreeMap<&'static str, String>;

pub struct Facts {
    pub spec: Value,
    key: &'static [&'static str],
    replace_by: &'static [&'static str],
    stored: Vec<Values>,
}

/// What a load that passes must do.
#[derive(Default)]
pub struct Expected {
    rows: Vec<Values>,
    pub placeholders: Vec<String>,
    /// Inserted, updated and deleted.
    pub counts: [usize; 3],
}

impl Facts {
    pub fn draw(seed: u64, random: &mut Random) -> Self {
        let load = ["merge", "append", "replace_by", "replace_all"][seed as usize % 4];
        let keys: [&[&str]; 4] = [&["id"], &["id", "part"], &["day", "store_key"], &[]];
        let key = random.pick(&keys[..if load == "merge" { 3 } else { 4 }]);
        let groups: [&[&str]; 4] = [&["day"], &["part", "day"], &["store_key"], &["part"]];
        let replace_by = if load == "replace_by" { random.pick(&groups) } else { &[] };

        let mut lookup = json!({"dimension": "dw.dim_store", "match": {"code": "code"}, "at": "day"});
        lookup["missing"] = json!(random.pick(&["unknown", "infer", "fail"]));
        if let Some(when_null) = random.pick(&[None, Some("keep"), Some("walk_in")]) {
            lookup["when_null"] = json!(when_null);
        }
        let mut spec = json!({
            "fact": "dw.fact",
            "source": {"table": "stg.fact"},
            "load": if replace_by.is_empty() { json!(load) } else { json!({"replace_by": replace_by}) },
            "columns": {"amount": {"type": "int", "default": 0}, "twice": {"type": "int", "expr": "amount * 2"}},
            "audit": {"inserted_run": "made_by", "updated_run": "changed_by"},
        });
        for (name, data_type) in [("id", "int"), ("part", "string(3)"), ("day", "date")] {
            let list = if key.contains(&name) { "key" } else { "columns" };
            spec[list][name] = json!({"type": data_type, "nullable": name == "part" || list == "columns"});
        }
        if key.contains(&"store_key") {
            spec["key"]["store_key"] = json!("lookup");
        } else if !replace_by.contains(&"store_key") && random.percent(50) {
            (spec["columns"]["code"], lookup["rekey"]) = (json!("string(5)"), json!(true));
        }
        spec["lookups"] = json!({"store_key": lookup});
        if load == "merge" && random.percent(70) {
            spec["source"]["order_by"] = json!({"name": "lsn", "type": "bigint"});
        }
        if load == "merge" && random.percent(70) {
            spec["deletes"] = json!({"column": "op", "values": ["d"]});
        }
        if random.percent(30) {
            spec["source"]["where"] = json!("op <> 'x'");
        }
        if random.percent(60) {
            spec["surrogate_key"] =
                random.pick(&[json!("fact_key"), json!({"name": "fact_key", "strategy": "max_plus_one"})]);
        }
        Self { spec, key, replace_by, stored: Vec::new() }
    }

    fn lookup(&self, key: &str) -> &Value {
        &self.spec["lookups"]["store_key"][key]
    }

    pub fn rekeys(&self) -> bool {
        *self.lookup("rekey") == true
    }

    /// Most batches keep only the rows that leave them sound.
    pub fn draw_batch(&self, random: &mut Random, dimension: &Table) -> Vec<Row> {
        let (may_fail, mut batch) = (random.percent(20), Vec::new());
        for _ in 0..random.pick(&[0, 4, 9, 9, 14, 14]) {
            let drawn = [
                random.pick(&["1", "2", "3", "4", "5", "6", "7", "8", ""]),
                random.pick(&["p", "P", ""]),
                random.pick(&["2026-03-01", "2026-03-02", "2026-03-03", "2026-03-05", "2026-03-07", ""]),
                random.pick(&["a", "A", "b", "c", "d", "e", "w", ""]),
                random.pick(&["0", "5", ""]),
                random.pick(&["8", "9", "10", "11"]),
                random.pick(&["u", "u", "u", "d", "x"]),
            ];
            let row: Row = drawn.iter().map(|value| (!value.is_empty()).then(|| value.to_string())).collect();
            let before = batch.len();
            batch.extend(vec![row; random.pick(&[1, 1, 1, 2])]);
            if self.expect(&batch, dimension, "").is_err() && !(may_fail && random.percent(40)) {
                batch.truncate(before);
            }
        }
        batch
    }

    /// What the load of `batch` must do where the dimension has these rows, or the code with which it must stop.
    pub fn expect(&self, batch: &[Row], dimension: &Table, run: &str) -> Result<Expected, &'static str> {
        let rows: Vec<_> = batch.iter().filter_map(|row| self.staged(row, dimension)).collect();
        self.guard(&rows)?;
        let mut placeholders: Vec<_> = rows.iter().filter_map(|row| row.get("unseen").cloned()).collect();
        placeholders.sort();
        placeholders.dedup();
        let mut expected = Expected { rows: self.stored.clone(), placeholders, ..Expected::default() };

        let is_merge = self.spec["load"] == "merge";
        for fact in expected.rows.iter_mut().filter(|_| self.rekeys()) {
            let is_loaded = is_merge && rows.iter().any(|row| same(self.key, row, fact));
            let is_inferred = |code: &&String| expected.placeholders.contains(code) && fact.contains_key("day");
            let found =
                version(dimension, fact).or(fact.get("code").filter(is_inferred).map(|code| format!("?{code}")));
            if let Some(key) = found.filter(|key| !is_loaded && fact.get("store_key") != Some(key)) {
                fact.extend([("store_key", key), ("changed_by", run.into())]);
                expected.counts[1] += 1;
            }
        }
        expected.rows.retain(|fact| !self.replaces(&rows, fact));
        expected.counts[2] = self.stored.len() - expected.rows.len();
        for (index, row) in rows.iter().enumerate() {
            let place = |index: usize, row: &Values| (row.get("lsn").map(|lsn| lsn.parse::<u8>().unwrap()), index);
            let follows =
                |(at, other): (usize, &Values)| same(self.key, row, other) && place(at, other) > place(index, row);
            if self.key.is_empty() || !rows.iter().enumerate().any(follows) {
                self.apply(row, run, &mut expected);
            }
        }
        Ok(expected)
    }

    fn staged(&self, row: &Row, dimension: &Table) -> Option<Values> {
        let mut row: Values = SOURCE.iter().zip(row).filter_map(|((name, _), it)| Some((*name, it.clone()?))).collect();
        let op = row.remove("op").unwrap();
        if op == "x" && !self.spec["source"]["where"].is_null() {
            return None;
        }
        row.retain(|name, _| *name != "lsn" || !self.spec["source"]["order_by"].is_null());
        row.extend(row.get("amount").map(|amount| ("twice", (amount.parse::<u8>().unwrap() * 2).to_string())));
        row.entry("amount").or_insert("0".into());
        let is_keyed_by_store = self.key.contains(&"store_key");
        if op == "d" && !self.spec["deletes"].is_null() {
            row.retain(|name, _| self.key.contains(name) || *name == "lsn" || (*name == "code" && is_keyed_by_store));
            row.insert("deletes", String::new());
            if !is_keyed_by_store {
                return Some(row);
            }
        }
        let (code, missing) = (row.get("code").cloned(), self.lookup("missing"));
        let is_unseen = !dimension.select(&["code"]).unwrap().iter().any(|member| member[0] == code);
        row.extend(code.clone().filter(|_| is_unseen && missing == "infer").map(|code| ("unseen", code)));
        let key = match (code.as_deref(), self.lookup("when_null").as_str(), version(dimension, &row)) {
            (None, Some("keep"), _) => return Some(row),
            (None, Some(_), _) | (Some("w"), ..) => "-2".into(),
            (.., Some(key)) => key,
            _ if missing == "fail" || (row.contains_key("unseen") && row.contains_key("day")) => {
                format!("?{}", code.unwrap_or_default())
            }
            _ => "-1".into(),
        };
        row.insert("store_key", key);
        Some(row)
    }

    fn guard(&self, rows: &[Values]) -> Result<(), &'static str> {
        let lacks_key = |row: &Values| ["id", "day"].iter().any(|it| self.key.contains(it) && !row.contains_key(it));
        let is_twin = |row: &Values, other: &Values| same(self.key, row, other) && same(&["lsn"], row, other);
        let disagrees = |row: &Values| rows.iter().any(|other| is_twin(row, other) && row != other);
        let stays = |fact: &&Values| !self.replace_by.is_empty() && !self.replaces(rows, fact);
        let has_moved = |row: &Values| self.stored.iter().filter(stays).any(|fact| same(self.key, row, fact));
        let is_missing = |row: &Values| row.get("store_key").is_some_and(|key| key.starts_with('?'));
        let faults = [
            ("null_key", rows.iter().any(lacks_key)),
            ("duplicate_key", !self.key.is_empty() && rows.iter().any(|row| disagrees(row) || has_moved(row))),
            ("too_many_deletes", rows.is_empty() && self.spec["load"] == "replace_all"),
            ("missing_member", self.lookup("missing") == "fail" && rows.iter().any(is_missing)),
        ];
        faults.into_iter().find(|(_, holds)| *holds).map_or(Ok(()), |(code, _)| Err(code))
    }

    fn replaces(&self, rows: &[Values], fact: &Values) -> bool {
        self.spec["load"] == "replace_all"
            || (!self.replace_by.is_empty() && rows.iter().any(|row| same(self.replace_by, row, fact)))
    }

    fn apply(&self, row: &Values, run: &str, Expected { rows, counts, .. }: &mut Expected) {
        let (columns, mut fact) = (self.loaded_columns(), row.clone());
        fact.retain(|name, _| columns.contains(name));
        fact.extend([("made_by", run.into()), ("changed_by", run.into())]);
        let stored = rows.iter().position(|other| !self.key.is_empty() && same(self.key, row, other));
        match (stored, row.contains_key("deletes")) {
            (None, false) => {
                rows.push(fact);
                counts[0] += 1;
            }
            (Some(at), false) if self.spec["load"] == "merge" && !same(&columns, &rows[at], &fact) => {
                fact.extend(["made_by", "fact_key"].into_iter().filter_map(|it| Some((it, rows[at].get(it)?.clone()))));
                rows[at] = fact;
                counts[1] += 1;
            }
            (Some(at), true) => {
                rows.remove(at);
                counts[2] += 1;
            }
            _ => {}
        }
    }

    fn loaded_columns(&self) -> Vec<&'static str> {
        ["id", "part", "day", "amount", "twice", "store_key"]
            .into_iter()
            .chain(self.rekeys().then_some("code"))
            .collect()
    }

    /// Takes in a load that left these tables. A fact that stays must keep its surrogate key.
    pub fn check(&mut self, expected: Expected, dimension: &Table, actual: &Table) -> Result<(), String> {
        let mut expected = expected.rows;
        for fact in expected.iter_mut().filter(|fact| fact.get("store_key").is_some_and(|key| key.starts_with('?'))) {
            let named = [("code", fact["store_key"][1..].to_owned()), ("day", fact["day"].clone())].into();
            fact.insert("store_key", version(dimension, &named).ok_or("a placeholder is missing")?);
        }
        let mut columns = [self.loaded_columns(), vec!["made_by", "changed_by"]].concat();
        let as_row = |fact: &Values, columns: &[&str]| columns.iter().map(|it| fact.get(it).cloned()).collect::<Row>();
        let rows = expected.iter().map(|fact| as_row(fact, &columns)).collect();
        actual.matches(&Table {
            columns: columns.iter().map(|it| it.to_string()).collect(),
            rows,
            types: Vec::new(),
        })?;

        columns.extend((!self.spec["surrogate_key"].is_null()).then_some("fact_key"));
        let rows = actual.select(&columns)?;
        if let Some(fact) =
            expected.iter().find(|it| it.contains_key("fact_key") && !rows.contains(&as_row(it, &columns)))
        {
            return Err(format!("{fact:?} has lost its surrogate key"));
        }
        let values = |row: Row| columns.iter().zip(row).filter_map(|(name, value)| Some((*name, value?))).collect();
        self.stored = rows.into_iter().map(values).collect();
        Ok(())
    }

    /// What a refused load must leave.
    pub fn unchanged(&self) -> Expected {
        Expected { rows: self.stored.clone(), ..Expected::default() }
    }
}

fn same(columns: &[&str], one: &Values, other: &Values) -> bool {
    columns.iter().all(|column| one.get(column) == other.get(column))
}

/// The key of the version that the row's code and day name.
fn version(dimension: &Table, row: &Values) -> Option<String> {
    let (code, day) = (Some(row.get("code")?.clone()), Some(row.get("day")?.clone()));
    let versions = dimension.select(&["code", "valid_from", "valid_to", "store_key"]).unwrap();
    versions.into_iter().find(|it| it[0] == code && it[1] <= day && day <= it[2])?.pop()?
}
