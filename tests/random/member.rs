//! One member's rows.

use super::Random;
use super::features::{Place, SPECIAL};
use super::spec::Spec;
use super::values::MOMENTS_A_DAY;
use crate::common::table::Row;

/// A member of the source system, whose values drift among a few, so that they often repeat and return.
pub struct Member<'a> {
    spec: &'a Spec,
    number: usize,
    values: Vec<Option<&'static str>>,
    sent: Vec<Row>,
    /// That of its next row in a log.
    position: usize,
}

impl<'a> Member<'a> {
    pub fn new(spec: &'a Spec, number: usize, random: &mut Random) -> Self {
        Self {
            spec,
            number,
            values: spec.values.iter().map(|values| random.pick(values)).collect(),
            sent: Vec::new(),
            position: 0,
        }
    }

    /// The key as a source might spell it.
    pub fn key(&self, random: &mut Random) -> Row {
        let spell = |(part, data_type): (Option<String>, &&str)| {
            let mut part = part?;
            if data_type.starts_with("string") {
                if self.spec.ignores_case() && random.percent(40) {
                    part = part.to_ascii_uppercase();
                }
                part += random.pick(&["", "", "", " ", "         "]);
            }
            Some(part)
        };
        self.spec.key_cells(self.number).into_iter().zip(&self.spec.key_types).map(spell).collect()
    }

    pub fn row(&mut self, random: &mut Random, moment: usize, order: usize, delete: bool) -> Row {
        let yaml = &self.spec.yaml;
        for (value, choices) in self.values.iter_mut().zip(&self.spec.values) {
            if random.percent(40) {
                *value = random.pick(choices);
            }
        }
        let blank = delete && yaml["deletes"]["column"].is_string() && random.percent(50);
        let values = self.values.iter().map(|value| value.filter(|_| !blank).map(String::from));
        let mut row: Row = self.key(random).into_iter().chain(values).collect();
        let marker = if delete { Some("true") } else { random.pick(&[Some("false"), Some("false"), None]) };
        let marker =
            marker.map(|truth| self.spec.features.codes.map_or(truth, |it| random.pick(it[usize::from(!delete)])));
        for (is_read, value) in [
            (self.spec.has_effective_at(), Some(self.spec.effective_at(moment))),
            (yaml["source"]["order_by"].is_object(), self.spec.order(order)),
            (yaml["deletes"]["column"].is_string(), marker.map(String::from)),
            (
                yaml["history"]["change_reason"]["from"].is_string(),
                random.pick(&[None, Some("moved"), Some("")]).map(String::from),
            ),
        ] {
            row.extend(is_read.then_some(value));
        }
        if !self.spec.features.columns.is_empty() {
            let place = Place { member: self.number, moment, order, position: self.position };
            row.extend(self.spec.further_cells(&place, random));
            self.position += 1;
        }
        row
    }

    /// A row, and under `deletes.ties` often its opposite, with the same date and order.
    pub fn rows(&mut self, random: &mut Random, moment: usize, order: usize, delete: bool) -> Vec<Row> {
        let mut rows = vec![self.row(random, moment, order, delete)];
        if self.spec.yaml["deletes"]["ties"].is_string() && random.percent(35) {
            self.position = self.position.saturating_sub(1);
            rows.push(self.row(random, moment, order, !delete));
        }
        rows
    }

    /// Rows for a load at the moment `now`: mostly recent, but also late, early, replayed and doubled.
    pub fn batch(&mut self, random: &mut Random, now: usize) -> Vec<Row> {
        let is_feed = self.spec.is_feed();
        let count = if random.percent(22) { 0 } else { random.pick(if is_feed { &[1, 1, 2, 3, 5] } else { &[1] }) };
        let mut rows = Vec::new();
        for _ in 0..count {
            let moment = match random.between(1, 100) {
                ..=66 => now - random.between(0, 6),
                67..=92 => random.between(0, now),
                _ => now + random.between(1, MOMENTS_A_DAY + 1),
            };
            let (order, delete) = (random.between(0, 3), random.percent(22));
            let replay = !self.sent.is_empty() && random.percent(20);
            rows.extend(if replay { vec![random.pick(&self.sent)] } else { self.rows(random, moment, order, delete) });
        }
        self.add_repeated_hour(random, now, &mut rows);
        self.sent.extend(rows.iter().cloned());
        if !rows.is_empty() && random.percent(10) {
            let mut copy = random.pick(&rows);
            copy.splice(..self.spec.key_types.len(), self.key(random));
            rows.push(copy);
        }
        rows
    }

    fn add_repeated_hour(&mut self, random: &mut Random, now: usize, rows: &mut Vec<Row>) {
        let spec = self.spec;
        while let Some(at) = spec.surroundings.repeated_hour(spec, random).filter(|_| random.percent(55)) {
            let (order, delete) = (random.between(0, 3), random.percent(22));
            let mut row = self.row(random, now, order, delete);
            row[spec.key_types.len() + spec.values.len()] = Some(at);
            rows.push(row);
        }
    }

    /// Rows that are likely to trip a guard.
    pub fn faulty_batch(&mut self, random: &mut Random, now: usize) -> Vec<Row> {
        let mut rows = vec![self.row(random, now, 1, false)];
        let column = random.between(0, rows[0].len() - 1);
        let name = &self.spec.source_columns()[column];
        let data_type =
            self.spec.yaml["business_key"][name].as_str().or(self.spec.yaml["columns"][name]["type"].as_str());
        match random.between(1, 4) {
            1 => rows.push(self.row(random, now, 1, false)),
            2 if name == "changed_at" => rows[0][column] = Some(self.spec.effective_at(random.pick(&[400, 1_600_000]))),
            2 | 3 if data_type.is_some_and(|it| it.starts_with("string(")) => {
                rows[0][column] =
                    Some(if name.starts_with('k') { "abcdefghi" } else { random.pick(&["abcd ", "abcde"]) }.into());
            }
            2 | 3 if name == "given" => rows[0][column] = Some(random.pick(&["-1", "99"]).into()),
            3 if name == "ends_at" => rows[0][column] = Some(self.spec.effective_at(0)),
            3 if self.spec.yaml["special_members"].is_object() => {
                rows[0].splice(..self.spec.key_types.len(), self.spec.key_cells(SPECIAL));
            }
            _ => rows[0][column] = None,
        }
        rows
    }
}
