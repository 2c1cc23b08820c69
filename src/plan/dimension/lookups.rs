//! A dimension's lookups, and what they read from the source.

use super::dating;
use super::unstated::{if_stated, unless_delete, unless_marker};
use crate::model::{DataType, Grain, Lookup, Marker};
use crate::plan::as_of::Helpers;
use crate::plan::column::{Col, Names};
use crate::plan::lookup::{Input, Join};
use crate::plan::names::Namer;
use crate::plan::source::{Raw, Reader};
use crate::plan::table::Table;
use crate::sql::join;

pub(crate) struct Outrigger {
    pub join: Join,
    /// Whether the dimension looks itself up.
    pub is_own: bool,
    /// One for each matched column, or none.
    markers: Vec<Marker>,
    /// The row's `effective_at` on the other dimension's clock, where that is another.
    on_other_clock: Option<Col>,
}

pub(crate) fn all(table: &Table) -> Vec<Outrigger> {
    let (spec, mut namer) = (&table.spec, Namer::new(&table.sql));
    let looked_up = table.attributes().filter_map(|(it, column)| Some((it, it.lookup.as_deref()?, column)));
    let mut outriggers = Vec::new();
    for ((attribute, lookup, column), target) in looked_up.zip(&table.looked_up) {
        let alias = namer.free(&format!("dim_{}", lookup.name));
        let mut staged = |what: &str, from: &str, data_type: &DataType| {
            Col::from(Names::new(&mut namer, &format!("dimgen_{what}_{from}"), data_type))
        };
        let keys = lookup.matches.iter().zip(&target.key.columns);
        let keys = keys.map(|(from, part)| Input::Staged(staged("match", from, &part.data_type))).collect();
        let fill = lookup.fill.iter().filter_map(|(name, from)| {
            let filled = target.named(name)?;
            Some((filled.clone(), Input::Staged(staged("fill", from, &filled.data_type))))
        });
        let fill = fill.collect();
        let is_dated = spec.source.effective_at.is_some() && target.spec.dates().is_some();
        let on_other_clock = (is_dated && target.spec.time_zone.name != spec.time_zone.name)
            .then(|| staged("at", &lookup.name, &DataType::Timestamp));
        let is_own = target.spec.name == spec.name;
        let helpers = (is_dated && !is_own).then(|| Helpers::new(&mut namer, &lookup.name));
        // A parent has its durable key even when it is deleted.
        let spec = Lookup { nearest: lookup.nearest || (is_own && lookup.returns_durable_key), ..lookup.clone() };
        let (table, column) = (target.clone(), column.clone());
        let join = Join { spec, table, column, alias, helpers, keys, at: None, at_in_own_zone: None, fill };
        outriggers.push(Outrigger { join, is_own, markers: attribute.markers.clone(), on_other_clock });
    }
    outriggers
}

impl Outrigger {
    /// Whether the key is known only once the load has written the parent.
    pub fn waits_for_parent(&self) -> bool {
        self.is_own && !self.join.spec.returns_durable_key
    }

    /// The staged columns that it reads.
    pub fn inputs(&self) -> impl Iterator<Item = &Col> {
        let read = self.join.keys.iter().chain(self.join.fill.iter().map(|(_, input)| input));
        read.map(Input::column).chain(&self.on_other_clock)
    }

    /// The date at which the row `src` of `table` is looked up, in the other dimension's grain.
    pub fn date(&self, table: &Table) -> Option<String> {
        let (sql, grain) = (&*table.sql, self.join.table.spec.grain);
        self.join.table.spec.dates().filter(|_| !self.is_own)?;
        Some(match (&table.spec.source.effective_at, table.spec.grain, grain) {
            (Some(_), ..) => {
                sql.cut(&self.on_other_clock.as_ref().map_or("src.effective_at".into(), |it| it.on("src")), grain)
            }
            (None, Grain::Date, Grain::Timestamp) => {
                let next_day = sql.cast(&table.tick_after(&table.change_date), &DataType::Timestamp);
                sql.add_ticks(&next_day, -1, grain)
            }
            (None, Grain::Date, Grain::Date) => table.change_date.clone(),
            (None, Grain::Timestamp, _) => sql.cut(&table.change_date, grain),
        })
    }

    /// Each input but the date: its staged column, its value, the column that it is for, and whether that is a key part.
    fn read(&self, table: &Table, reader: &mut Reader) -> Vec<(&Col, Raw, &Col, bool)> {
        let Join { spec, keys, fill, table: target, .. } = &self.join;
        let mut read = Vec::new();
        for (index, ((from, input), part)) in spec.matches.iter().zip(keys).zip(&target.key.columns).enumerate() {
            let raw = unless_marker(table, reader.named(from), self.markers.get(index), &part.data_type);
            read.push((input.column(), raw, part, true));
        }
        for ((_, from), (filled, input)) in spec.fill.iter().zip(fill) {
            read.push((input.column(), reader.named(from), filled, false));
        }
        read
    }

    pub(super) fn stage_inputs(&self, table: &Table, reader: &mut Reader) {
        let (sql, Join { spec, table: target, column, .. }) = (&*table.sql, &self.join);
        for (staged, Raw { sql: raw, .. }, _, is_key) in self.read(table, reader) {
            let value =
                if is_key { sql.staged_key(&raw, &staged.data_type) } else { sql.staged(&raw, &staged.data_type) };
            reader.stage(&staged.name, unless_delete(table, value));
        }
        if let Some((staged, at)) = self.on_other_clock.as_ref().zip(table.spec.source.effective_at.as_ref()) {
            let raw = reader.raw(&at.name);
            reader.stage(&staged.name, dating::on_clock(table, at, &raw, &target.spec.time_zone));
        }
        if let Some(name) = &column.is_stated {
            let marked = spec.matches.iter().zip(&self.markers).zip(&target.key.columns);
            let are_markers =
                marked.map(|((from, marker), part)| sql.is_marker(&reader.named(from).sql, marker, &part.data_type));
            let is_marker = join(are_markers, " AND ");
            reader.stage(name, if_stated(table, &is_marker, "1", "0"));
        }
    }

    pub(super) fn check_inputs(&self, table: &Table, reader: &mut Reader) {
        for (_, raw, target, is_key) in self.read(table, reader) {
            reader.check_input(&self.join.spec, &raw, target, is_key);
        }
    }
}
