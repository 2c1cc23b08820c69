//! Settings of a session that no result may depend on.

use crate::harness::{Outcome, SESSION_ZONE, Target, Warehouse};
use crate::random::Random;
use crate::random::scenario::Scenario;

/// Each setting, with values that are not the usual one.
type Settings = &'static [(&'static str, &'static [&'static str])];

const ZONES: (&str, &[&str]) = ("TimeZone", &["Pacific/Kiritimati", "Europe/Paris", "Asia/Kathmandu"]);
const POSTGRES: Settings = &[
    ZONES,
    ("DateStyle", &["German", "SQL, DMY", "Postgres, MDY"]),
    ("extra_float_digits", &["0", "-5"]),
    ("bytea_output", &["escape"]),
    ("IntervalStyle", &["sql_standard"]),
];
const DUCKDB: Settings = &[
    ZONES,
    ("default_order", &["DESC"]),
    ("default_null_order", &["NULLS_FIRST"]),
    ("default_collation", &["nocase", "noaccent", "de"]),
    ("integer_division", &["true"]),
];

#[derive(Debug, Default)]
pub struct Session(Vec<(&'static str, &'static str)>);

impl Session {
    /// About two of every three settings, for a scenario that is untidy.
    pub fn draw(target: Target, scenario: &Scenario) -> Self {
        let settings = match target {
            _ if !scenario.is_untidy => &[],
            Target::Postgres => POSTGRES,
            Target::Duckdb => DUCKDB,
            _ => &[],
        };
        let random = &mut Random::new(!scenario.seed);
        let mut drawn = Vec::new();
        for (name, values) in settings {
            if random.percent(67) {
                drawn.push((*name, random.pick(values)));
            }
        }
        Self(drawn)
    }

    /// Runs generated SQL under these settings. The tests' own statements need the usual ones.
    pub fn around<T>(&self, warehouse: &mut Warehouse, work: impl FnOnce(&mut Warehouse) -> Outcome<T>) -> Outcome<T> {
        for (name, value) in &self.0 {
            warehouse.execute(&format!("SET {name} = '{value}'"))?;
        }
        let result = work(warehouse)?;
        for (name, _) in &self.0 {
            let reset =
                if *name == ZONES.0 { format!("SET {name} = '{SESSION_ZONE}'") } else { format!("RESET {name}") };
            warehouse.execute(&reset)?;
        }
        Ok(result)
    }
}
