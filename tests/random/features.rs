//! The keys of `docs/warehouse.md` and `docs/change-feeds.md`, added to a drawn spec, and the cells that they read.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::spec::{DIMENSION, Spec, draw_flag};
use super::values::ORDERS;
use super::{Random, outriggers};
use crate::common::table::Row;

/// The member whose business key a special member has.
pub const SPECIAL: usize = 901;
/// Longer than any column that has it.
const MARKER: &str = "~as before~";
/// The audit columns that read the clock, and those with the run id.
pub const CLOCKS: [&str; 2] = ["made_at", "written_at"];
pub const RUNS: [&str; 2] = ["made_run", "written_run"];

#[derive(Clone, Default)]
pub struct Features {
    /// The source's further columns, which come last, each with its type unless the spec gives that.
    pub columns: BTreeMap<String, Option<&'static str>>,
    /// What marks a delete, and what does not.
    pub codes: Option<[&'static [&'static str]; 2]>,
    /// The dimension that this one looks up.
    pub other: Option<Value>,
    /// Whether two members with the same rows may end up differently.
    pub parts_twins: bool,
}

/// Where in its member's life a row is.
pub struct Place {
    pub member: usize,
    pub moment: usize,
    pub order: usize,
    /// It rises with each row of the member.
    pub position: usize,
}

impl Features {
    pub fn draw(spec: &mut Spec, random: &mut Random) {
        spec.settings["spark"]["load"] = json!("atomic");
        draw_order(spec, random);
        draw_deletes(spec, random);
        draw_values(spec, random);
        draw_keys(spec, random);
        outriggers::draw(spec, random);
        draw_parent(spec, random);
        if random.percent(25) {
            spec.yaml["source"]["where"] = json!("wanted = 1");
            spec.reads("wanted", Some("int"));
        }
        if random.percent(40) {
            let updated_run = json!({"name": RUNS[1], "type": random.pick(&["int", "string(8)"])});
            spec.yaml["audit"] = json!({
                "inserted_at": CLOCKS[0], "updated_at": CLOCKS[1], "inserted_run": RUNS[0], "updated_run": updated_run
            });
        }
        spec.keep_needed_last_seen();
        let columns = spec.source_columns();
        spec.surroundings.staged.retain(|name, _| columns.contains(name));
    }
}

fn remove(map: &mut Value, key: &str) {
    map.as_object_mut().map(|map| map.remove(key));
}

fn draw_order(spec: &mut Spec, random: &mut Random) {
    let second = json!({"name": "step", "type": random.pick(ORDERS).0});
    if spec.has_effective_at() && !spec.deletes_when_absent() && random.percent(40) {
        remove(&mut spec.yaml["source"], "order_by");
        remove(&mut spec.yaml, "late");
        spec.yaml["source"]["sequence"] = random.pick(&[json!("lsn"), json!(["lsn", second])]);
        spec.reads("lsn", None);
    } else if spec.yaml["source"]["order_by"].is_object() && random.percent(60) {
        spec.yaml["source"]["order_by"] = json!(["commit_no", second]);
        spec.reads("commit_no", None);
    }
    if spec.step_column().is_object() {
        spec.reads("step", None);
    }
}

fn draw_deletes(spec: &mut Spec, random: &mut Random) {
    let (absent, marked) = (spec.deletes_when_absent(), spec.yaml["deletes"]["column"].is_string());
    let has_ticks = spec.has_dates() || !spec.has_history();
    if marked && random.percent(50) {
        let text = (json!(["d", "D2"]), "string", [&["d", "D2", "d "][..], &["D", "u", "", " d"]]);
        let numbers = (json!([1, 3]), random.pick(&["int", "string"]), [&["1", "3"][..], &["0", "2", "13"]]);
        let (values, staged, codes) = random.pick(&[text, numbers]);
        spec.yaml["deletes"]["values"] = values;
        spec.surroundings.staged.insert("is_gone".into(), ("code".into(), staged));
        spec.features.codes = Some(codes);
    }
    if marked && has_ticks && random.percent(40) {
        spec.yaml["deletes"]["ties"] = json!(random.pick(&["delete_first", "delete_last"]));
    }
    if absent && random.percent(55) {
        let mut names: Vec<_> = spec.attributes().map(|(name, _)| name.clone()).collect();
        names.push("k0".into());
        random.shuffle(&mut names);
        names.truncate(random.pick(&[1, 1, 2]));
        spec.yaml["deletes"]["within"] = json!(names);
        spec.features.parts_twins = true;
    }

    let bars_ends = spec.has_sequence() || absent || (marked && spec.splices());
    let may_end = spec.has_effective_at() && !bars_ends;
    if may_end && random.percent(55) {
        spec.yaml["source"]["effective_until"] = json!({"name": "ends_at", "type": spec.effective_at_type()});
        spec.reads("ends_at", None);
        imply_deletes(spec, random);
    }
    let is_partial = absent && (spec.is_feed() || spec.yaml["deletes"]["within"].is_array());
    if !is_partial && random.percent(25) {
        let last = spec.key_columns().pop().unwrap();
        spec.yaml["source"]["replaces"] = json!({last: "former"});
        spec.reads("former", None);
        spec.yaml["durable_key"] = random.pick(&[json!("dk"), json!("dk"), json!("dk"), json!(false)]);
        spec.fact.iter_mut().for_each(|fact| remove(&mut fact["lookups"]["found"], "returns"));
        // One member's row could make another's late, which no trial of one member shows.
        if (spec.has_dates() || spec.has_effective_at()) && !spec.splices() {
            spec.yaml["late"] = json!("skip");
        }
        imply_deletes(spec, random);
    }
}

fn imply_deletes(spec: &mut Spec, random: &mut Random) {
    if spec.yaml["deletes"].is_null() && (!spec.can_leave_gaps() || random.percent(40)) {
        spec.yaml["deletes"] = json!({"flag": draw_flag(random, "is_deleted")});
    }
    spec.features.parts_twins = true;
}

/// Whether a spec can spell the value out.
fn is_constant(text: &&str) -> bool {
    !["a\nb", "NaN", "-Infinity", "1e300", "5e-324"].contains(text)
}

fn draw_values(spec: &mut Spec, random: &mut Random) {
    let is_partial = random.percent(18);
    if is_partial {
        spec.yaml["source"]["unchanged_when"] = Value::Null;
    }
    for index in 0..spec.values.len() {
        let (name, values) = (format!("a{index}"), &mut spec.values[index]);
        let column = &mut spec.yaml["columns"][&name];
        let constant = values.iter().copied().flatten().find(is_constant);
        if constant.is_some() && column["scd"] != 1.5 && random.percent(25) {
            column["default"] = json!(constant);
            values.push(None);
        }
        let is_marked = random.percent(20);
        if is_marked {
            let is_text = column["type"].as_str().is_some_and(|it| it.starts_with("string"));
            let marker = random.pick(&[None, if is_text { Some(MARKER) } else { constant }]);
            column["unchanged_when"] = json!(marker);
            values.extend([marker; 2]);
            if marker.is_some() {
                spec.surroundings.staged.remove(column["from"].as_str().unwrap_or(&name));
            }
            if index == 0 && marker == Some(MARKER) {
                spec.fact.iter_mut().for_each(|fact| remove(&mut fact["lookups"]["found"], "fill"));
            }
        } else if is_partial {
            values.push(None);
        }
        let is_required = column["nullable"] == false && column["default"].is_null();
        spec.features.parts_twins |= is_required && (is_marked || is_partial);
        if !is_required && column["from"].is_null() && random.percent(12) {
            column["expr"] = json!(format!("CASE WHEN is_known = 1 THEN {name} END"));
            spec.reads("is_known", Some("int"));
        }
    }
}

fn draw_keys(spec: &mut Spec, random: &mut Random) {
    if spec.key_types.len() == 2 && random.percent(55) {
        spec.yaml["business_key"]["k0"] = json!({"type": spec.key_types[0], "nullable": true});
    }
    if spec.key_types.len() == 1 && random.percent(12) {
        spec.yaml["business_key"]["k0"] = json!({"type": spec.key_types[0], "expr": "coalesce(k0, k0)"});
    }
    let is_ordered = spec.has_dates() || !spec.has_history() || spec.yaml["history"]["version"].is_string();
    if spec.fact.is_none() && is_ordered && !spec.splices() && random.percent(20) {
        spec.yaml["surrogate_key"] = json!(false);
        spec.yaml["unknown_member"] = json!(false);
        return;
    }
    if !spec.has_history() && spec.yaml["inferred"].is_null() && random.percent(60) {
        spec.yaml["surrogate_key"] = json!({"name": "sk", "type": "int", "strategy": "given", "from": "given"});
        spec.reads("given", None);
    }
    let highest = if spec.yaml["durable_key"]["store"].is_string() { 0 } else { 7 };
    if random.percent(35) {
        let mut values: BTreeMap<_, _> = spec.key_columns().into_iter().zip(spec.key_cells(SPECIAL)).collect();
        let first = spec
            .values
            .first()
            .and_then(|values| values.iter().copied().flatten().find(|it| is_constant(it) && *it != MARKER));
        values.extend(first.map(|value| ("a0".to_owned(), Some(value.to_owned()))));
        spec.yaml["special_members"] = json!({"walk_in": {"key": random.pick(&[-2, highest]), "values": values}});
    }
    // The facts' own check knows only -1.
    if spec.yaml["unknown_member"] == true && spec.fact.is_none() && random.percent(50) {
        spec.yaml["unknown_member"] = json!({"key": random.pick(&[-9, highest - 3])});
    }
}

fn draw_parent(spec: &mut Spec, random: &mut Random) {
    if spec.yaml["unknown_member"] == false || !random.percent(35) {
        return;
    }
    let durable_key = &spec.yaml["durable_key"];
    let is_durable = durable_key["name"].is_string() && durable_key["read_only"] != true && random.percent(70);
    let needs_durable_key = spec.splices() || spec.yaml["source"].get("unchanged_when").is_some();
    if needs_durable_key && !is_durable {
        return;
    }
    let mut lookup = json!({"dimension": DIMENSION, "scd": 1});
    for part in spec.key_columns() {
        lookup["match"][&part] = json!(format!("parent_{part}"));
        spec.reads(&format!("parent_{part}"), None);
    }
    if is_durable {
        lookup["returns"] = json!("durable_key");
        outriggers::draw_type(spec, &mut lookup, "parent", random);
    } else if spec.has_history() && random.percent(30) {
        lookup["overwrite"] = json!("current");
    }
    if !is_durable && spec.engine_numbers_keys() {
        spec.yaml["surrogate_key"]["strategy"] = json!("max_plus_one");
    }
    if random.percent(50) {
        let member = if spec.yaml["special_members"].is_object() { "walk_in" } else { "unknown" };
        lookup["when_null"] = json!(random.pick(&["keep", member]));
    }
    spec.yaml["lookups"]["parent"] = lookup;
    spec.features.parts_twins = true;
}

impl Spec {
    pub(super) fn reads(&mut self, column: &str, staged: Option<&'static str>) {
        self.features.columns.insert(column.into(), staged);
    }

    pub fn has_sequence(&self) -> bool {
        !self.yaml["source"]["sequence"].is_null()
    }

    pub fn has_markers(&self) -> bool {
        let mut blocks = self.attributes().map(|(_, column)| column).chain([&self.yaml["source"]]);
        blocks.any(|block| block.get("unchanged_when").is_some())
    }

    /// The second column of `sequence` or `order_by`.
    fn step_column(&self) -> &Value {
        &self.yaml["source"][if self.has_sequence() { "sequence" } else { "order_by" }][1]
    }

    /// A row's cells in [`Features::columns`].
    pub(super) fn further_cells(&self, place: &Place, random: &mut Random) -> Row {
        let step = ORDERS.iter().find(|(name, _)| self.step_column()["type"] == *name);
        let rank = if self.has_sequence() { place.position } else { place.order };
        let parent = match random.between(1, 10) {
            1 | 2 => vec![None; self.key_types.len()],
            3 => self.key_cells(SPECIAL + random.between(0, 1)),
            _ => self.key_cells(random.between(0, 11)),
        };
        let cell = |name: &String| match name.as_str() {
            // From 9 to 10, text would sort otherwise.
            "lsn" | "commit_no" => Some((8 + if step.is_some() { rank / 2 } else { rank }).to_string()),
            "step" => step.map(|(_, values)| values[rank % 2 + (rank / 2) % 3].into()),
            "ends_at" => match random.between(1, 20) {
                1..=7 => None,
                8 => Some(if self.effective_at_type() == "date" {
                    "9999-12-31".into()
                } else {
                    format!("9999-12-30{}", &self.effective_at(0)[10..])
                }),
                _ => Some(self.effective_at(place.moment + random.pick(&[0, 1, 1, 2, 3, 4, 4, 8]))),
            },
            "former" if random.percent(25) => {
                let stride = if self.key_types.len() == 1 { 1 } else { 3 };
                self.key((place.member + stride).saturating_sub(stride * random.pick(&[0, 1, 2, 2, 2, 3]))).pop()
            }
            "given" => Some((100 + place.member).to_string()),
            "wanted" => Some("1".into()),
            "is_known" => Some(random.pick(&["1", "1", "1", "0"]).into()),
            "parent_k0" => parent[0].clone(),
            "parent_k1" => parent[1].clone(),
            "other_label" => random.pick(&[None, Some("7".into()), Some("8".into())]),
            "other_code" => outriggers::code(self, random),
            _ => None,
        };
        self.features.columns.keys().map(cell).collect()
    }

    /// Where a source row has that column.
    pub fn column(&self, name: &str) -> Option<usize> {
        self.source_columns().iter().position(|own| own == name)
    }

    /// Adds rows that `where` leaves out, and drops a part of a source that is complete only in part.
    pub(super) fn disturb(&self, rows: &mut Vec<(usize, Row)>, random: &mut Random) {
        let part = self.yaml["deletes"]["within"][0].as_str();
        let part = part.and_then(|name| self.column(self.yaml["columns"][name]["from"].as_str().unwrap_or(name)));
        if let Some(column) = part.filter(|_| !rows.is_empty()) {
            let silent = random.pick(rows).1[column].clone();
            rows.retain(|(_, row)| row[column] != silent);
        }
        let Some(wanted) = self.column("wanted") else { return };
        for (member, mut row) in rows.clone().into_iter().step_by(5) {
            let spoiled = random.between(0, row.len() - 1);
            row[spoiled] = None;
            row[wanted] = random.pick(&[None, Some("0".into())]);
            rows.push((member, row));
        }
    }
}
