//! A random spec, drawn from every setting that changes what a load does.

use jiff::civil::{Date, DateTime, date};
use jiff::tz::Offset;
use serde_json::{Value, json};

use super::features::Features;
use super::surroundings::Surroundings;
use super::values::{KEY_TYPES, MOMENTS_A_DAY, ORDERS, TYPES, key_part, moment, timestamp_text};
use super::{Random, facts};
use crate::common::table::Row;

pub const DIMENSION: &str = "dw.dim";

/// Key columns are `k0`, `k1`; attributes `a0`, `a1` and so on.
#[derive(Clone)]
pub struct Spec {
    pub yaml: Value,
    pub fact: Option<Value>,
    pub settings: Value,
    pub key_types: Vec<&'static str>,
    /// For each attribute, the few values that its rows take.
    pub values: Vec<Vec<Option<&'static str>>>,
    /// That of moment 0.
    pub first_day: Date,
    pub surroundings: Surroundings,
    pub features: Features,
}

impl Spec {
    pub fn draw(random: &mut Random) -> Self {
        let yaml = json!({"dimension": DIMENSION, "source": {"table": "stg.source"}});
        let settings = json!({"spark": {"load": "atomic"}});
        // A week before Los Angeles, where sessions start, skips an hour.
        let (first_day, surroundings) = (date(2026, 3, 1), Surroundings::default());
        let mut spec = Self {
            yaml,
            fact: None,
            settings,
            key_types: Vec::new(),
            values: Vec::new(),
            first_day,
            surroundings,
            features: Features::default(),
        };
        let versioned = random.percent(88);
        let dated = versioned && random.percent(90);
        spec.draw_keys(random, versioned && !dated);
        spec.draw_columns(random, versioned);
        if versioned {
            spec.draw_history(random, dated);
        }
        spec.draw_feed(random, versioned, dated);
        if spec.yaml["unknown_member"] == true && random.percent(60) {
            facts::draw(&mut spec, random);
        }
        let has_order = dated || !versioned || spec.yaml["history"]["version"].is_string();
        if has_order && !spec.is_feed() && spec.yaml["deletes"].is_null() && random.percent(50) {
            spec.settings["spark"]["load"] = json!("two_step");
        }
        spec.keep_needed_last_seen();
        spec
    }

    /// The spec reader refuses a backdated member whose delete could be replayed unnoticed.
    pub(super) fn keep_needed_last_seen(&mut self) {
        let (yaml, source) = (&self.yaml, &self.yaml["source"]);
        let backdates = yaml["history"]["first_valid_from"].is_string() || yaml["inferred"].is_object();
        let deleting = [&yaml["deletes"]["column"], &source["effective_until"], &source["replaces"]];
        if backdates && deleting.iter().any(|key| !key.is_null()) && yaml["history"]["last_seen"] == false {
            self.yaml["history"]["last_seen"] = json!("last_seen");
        }
    }

    fn draw_keys(&mut self, random: &mut Random, dateless: bool) {
        for index in 0..random.pick(&[1, 1, 2]) {
            self.key_types.push(random.pick(KEY_TYPES));
            self.yaml["business_key"][format!("k{index}")] = json!(self.key_types[index]);
        }
        if self.key_types.iter().any(|it| it.starts_with("string")) && random.percent(50) {
            self.yaml["key_match"] = json!("ignore_case");
        }
        let strategies = ["identity", "sequence", "max_plus_one", "max_plus_one", "max_plus_one", "hash", "hash"];
        let strategy = random.pick(&strategies[..if dateless { 5 } else { 7 }]);
        self.yaml["surrogate_key"] = json!({"name": "sk", "strategy": strategy});
        if random.percent(30) {
            let stored = json!({"name": "dk", "store": "dw.store", "read_only": random.percent(20)});
            self.yaml["durable_key"] = random.pick(&[json!({"name": "dk"}), stored]);
        }
        self.yaml["unknown_member"] = json!(random.percent(50));
    }

    fn draw_columns(&mut self, random: &mut Random, versioned: bool) {
        for index in 0..random.between(usize::from(versioned), 5) {
            let name = format!("a{index}");
            let (data_type, values) = if random.percent(25) { TYPES[0] } else { random.pick(TYPES) };
            let scd = match (versioned, index) {
                (true, 0) => random.pick(&[json!(2), json!(2), json!(2), json!(1.5)]),
                (true, _) => random.pick(&[json!(0), json!(1), json!(1), json!(1.5), json!(2), json!(3)]),
                (false, _) => random.pick(&[json!(0), json!(1), json!(1), json!(3)]),
            };
            let mut column = json!({"type": data_type, "scd": scd});
            for (option, value, wanted) in [
                ("overwrite", "current".into(), scd == 1 && versioned && random.percent(45)),
                ("current", format!("{name}_current"), scd == 2 && random.percent(30)),
                ("previous", format!("{name}_previous"), scd == 3 || scd == 2 && random.percent(35)),
                ("changed_at", format!("{name}_changed"), scd == 3 && random.percent(60)),
                ("from", format!("{name}_source"), random.percent(10)),
            ] {
                if wanted {
                    column[option] = json!(value);
                }
            }
            let mut values: Vec<_> = values.iter().copied().map(Some).collect();
            random.shuffle(&mut values);
            values.truncate(random.between(2, 3));
            if scd != 1.5 && random.percent(10) {
                column["nullable"] = json!(false);
            } else {
                values.extend(vec![None; if scd == 1.5 { 2 } else { 1 }]);
            }
            self.yaml["columns"][name] = column;
            self.values.push(values);
        }
    }

    fn draw_history(&mut self, random: &mut Random, dated: bool) {
        let history = &mut self.yaml["history"];
        let (valid_to, flag) = (dated && random.percent(88), random.percent(75));
        if !dated {
            history["valid_from"] = json!(false);
        } else {
            history["grain"] = json!(random.pick(&["date", "date", "timestamp"]));
            if random.percent(30) {
                history["first_valid_from"] = json!(random.pick(&["1900-01-01", "2000-01-01"]));
            }
        }
        if valid_to {
            history["end"] = json!(random.pick(&["inclusive", "exclusive"]));
            history["open_end"] = random.pick(&[json!("9999-12-31"), json!(null), json!("2999-01-01")]);
        } else {
            history["valid_to"] = json!(false);
        }
        history["current_flag"] = if flag { draw_flag(random, "is_current") } else { json!(false) };
        if !flag && !valid_to || random.percent(40) {
            history["version"] = json!("version");
        }
        if random.percent(35) {
            history["hash"] = json!("row_hash");
        }
        if random.percent(40) {
            history["change_reason"] =
                random.pick(&[json!({"name": "reason"}), json!({"name": "reason", "from": "why"})]);
        }
    }

    fn draw_feed(&mut self, random: &mut Random, versioned: bool, dated: bool) {
        let (can_leave_gaps, yaml) = (self.can_leave_gaps(), &mut self.yaml);
        let effective_at = (dated || !versioned) && random.percent(72);
        if effective_at {
            let data_type = random.pick(&["timestamp", "timestamp", "date", "timestamptz"]);
            yaml["source"]["effective_at"] = json!({"name": "changed_at", "type": data_type});
            if data_type == "timestamptz" {
                yaml["history"]["time_zone"] = json!(random.pick(&["UTC", "Europe/Paris", "Asia/Kolkata"]));
            }
            if random.percent(15) {
                yaml["source"]["allow_future"] = json!(true);
            }
        }
        if (dated || !versioned) && random.percent(if effective_at { 35 } else { 15 }) {
            yaml["source"]["order_by"] = json!({"name": "position"});
            if random.percent(60) {
                yaml["source"]["order_by"]["type"] = json!(random.pick(ORDERS).0);
            }
        }
        let (deletes, absent) = (random.percent(70), random.percent(40));
        if deletes {
            yaml["deletes"] = if absent { json!({"when_absent": true}) } else { json!({"column": "is_gone"}) };
            if absent && random.percent(30) {
                yaml["deletes"]["max_percent"] = json!(62.5);
            }
            if !can_leave_gaps || random.percent(45) {
                yaml["deletes"]["flag"] = draw_flag(random, "is_deleted");
            }
        }
        if effective_at && !(deletes && absent) && random.percent(50) {
            yaml["late"] = json!("splice");
        } else if (dated || effective_at) && random.percent(55) {
            yaml["late"] = json!("skip");
        }
        if effective_at && random.percent(35) {
            yaml["history"]["last_seen"] = random.pick(&[json!("last_seen"), json!("last_seen"), json!(false)]);
        }
    }

    /// The same spec with one more setting.
    pub fn with(&self, change: impl FnOnce(&mut Value)) -> Self {
        let mut spec = self.clone();
        change(&mut spec.yaml);
        spec
    }

    pub fn spliced(&self) -> Self {
        self.with(|yaml| yaml["late"] = json!("splice"))
    }

    pub fn source_columns(&self) -> Vec<String> {
        let attributes = self.attributes().map(|(name, column)| column["from"].as_str().unwrap_or(name).to_string());
        let others = [
            &self.yaml["source"]["effective_at"]["name"],
            &self.yaml["source"]["order_by"]["name"],
            &self.yaml["deletes"]["column"],
            &self.yaml["history"]["change_reason"]["from"],
        ];
        let others = others.into_iter().filter_map(|name| name.as_str().map(String::from));
        self.key_columns()
            .into_iter()
            .chain(attributes)
            .chain(others)
            .chain(self.features.columns.keys().cloned())
            .collect()
    }

    pub fn key_columns(&self) -> Vec<String> {
        (0..self.key_types.len()).map(|index| format!("k{index}")).collect()
    }

    pub fn attributes(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.yaml["columns"].as_object().into_iter().flatten()
    }

    /// A member's key. Members share each part of a composite one.
    pub fn key(&self, member: usize) -> Vec<String> {
        let numbers = if self.key_types.len() == 1 { vec![member] } else { vec![member % 3, member / 3] };
        self.key_types.iter().zip(numbers).map(|(it, number)| key_part(it, number, !self.ignores_case())).collect()
    }

    /// The same as a row has it, where a third of the members have NULL in a part that may be.
    pub fn key_cells(&self, member: usize) -> Row {
        let mut cells: Row = self.key(member).into_iter().map(Some).collect();
        cells[0].take_if(|_| self.yaml["business_key"]["k0"]["nullable"] == true && member % 3 == 1);
        cells
    }

    pub fn has_history(&self) -> bool {
        self.attributes().any(|(_, column)| column["scd"] == 2 || column["scd"] == 1.5)
    }

    pub(super) fn can_leave_gaps(&self) -> bool {
        let history = &self.yaml["history"];
        let numbered_and_flagged = history["version"].is_string() && history["current_flag"] != false;
        if self.has_dates() { history["valid_to"] != false } else { numbered_and_flagged }
    }

    pub fn ignores_case(&self) -> bool {
        self.yaml["key_match"] == "ignore_case"
    }

    pub fn has_dates(&self) -> bool {
        self.yaml["history"]["grain"].is_string()
    }

    pub fn has_effective_at(&self) -> bool {
        self.yaml["source"]["effective_at"].is_object()
    }

    pub fn is_feed(&self) -> bool {
        self.has_effective_at()
            || !self.yaml["source"]["order_by"].is_null()
            || self.yaml["deletes"]["ties"].is_string()
    }

    /// One of four values of the `order_by` column, if there is one.
    pub fn order(&self, rank: usize) -> Option<String> {
        let order_by = self.yaml["source"]["order_by"].as_object()?;
        let typed = ORDERS.iter().find(|(name, _)| order_by.get("type").is_some_and(|stated| stated == name));
        Some(typed.unwrap_or(&ORDERS[0]).1[rank].into())
    }

    pub fn deletes_when_absent(&self) -> bool {
        self.yaml["deletes"]["when_absent"] == true
    }

    pub fn splices(&self) -> bool {
        self.yaml["late"] == "splice"
    }

    /// Whether the engine is free to choose surrogate keys.
    pub fn engine_numbers_keys(&self) -> bool {
        ["identity", "sequence"].iter().any(|strategy| self.yaml["surrogate_key"]["strategy"] == *strategy)
    }

    /// The first moment of a moment's tick.
    pub fn tick(&self, moment: usize) -> usize {
        let by_day = self.yaml["history"]["grain"] != "timestamp" || self.effective_at_type() == "date";
        if by_day { moment - moment % MOMENTS_A_DAY } else { moment }
    }

    pub fn effective_at_type(&self) -> &Value {
        &self.yaml["source"]["effective_at"]["type"]
    }

    pub fn moment(&self, number: usize) -> DateTime {
        moment(self.first_day, number)
    }

    /// A moment on the spec's clock, as a value of the `effective_at` column.
    pub fn effective_at(&self, number: usize) -> String {
        let at = self.moment(number);
        match self.effective_at_type().as_str() {
            Some("date") => at.date().to_string(),
            Some("timestamptz") => {
                timestamp_text(Offset::UTC.to_datetime(self.zone().to_timestamp(at).unwrap())) + "+00"
            }
            _ => timestamp_text(at),
        }
    }
}

pub fn draw_flag(random: &mut Random, name: &str) -> Value {
    random.pick(&[json!(name), json!({"name": name, "values": ["Y", "N"]}), json!({"name": name, "values": [1, 0]})])
}

/// Reads a flag of any of those kinds.
pub fn is_set(flag: &str) -> bool {
    ["true", "Y", "1"].contains(&flag)
}
