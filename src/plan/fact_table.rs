//! A fact's table: its columns, and the lookups that fill some of them.

use std::sync::Arc;

use super::column::{Col, Names};
use super::fault::Wording;
use super::key::Key;
use super::lookup::{Input, Join};
use super::names::Namer;
use super::table::Table;
use crate::model::{DataType, Dimension, Fact, Grain, Missing, Role, TimeZone};
use crate::sql::Sql;

pub(crate) struct FactTable {
    pub sql: Arc<Sql>,
    pub spec: Fact,
    pub key: Key,
    /// Those that are neither in the key nor looked up.
    pub columns: Vec<Col>,
    pub joins: Vec<Join>,
    /// What only lookups read.
    pub(super) unstored: Vec<(Col, Unstored)>,
    /// That of the first dated lookup's dimension.
    pub zone: TimeZone,
}

#[derive(PartialEq)]
pub(super) struct Unstored {
    pub from: String,
    pub purpose: Purpose,
}

#[derive(PartialEq)]
pub(super) enum Purpose {
    Key,
    Fill,
    /// A date on the clock of that zone.
    Date(TimeZone),
}

impl FactTable {
    pub fn new(spec: &Fact, dimensions: &[Dimension], sql: &Arc<Sql>) -> Self {
        let mut namer = Namer::new(sql);
        let key =
            Key { sql: sql.clone(), columns: spec.key.iter().map(|it| Col::of_key_part(&mut namer, it)).collect() };
        let columns: Vec<_> = spec.columns.iter().map(|column| Col::new(&mut namer, column)).collect();
        let dated = spec.lookups.iter().find(|lookup| lookup.at.is_some()).or(spec.lookups.first());
        let zone = dated.and_then(|it| dimensions.get(it.dimension)).map_or(TimeZone::utc(), |it| it.time_zone.clone());
        let mut fact =
            Self { sql: sql.clone(), spec: spec.clone(), key, columns, joins: Vec::new(), unstored: Vec::new(), zone };
        for lookup in &spec.lookups {
            let Some(table) = dimensions.get(lookup.dimension).map(|spec| Table::new(spec, dimensions, sql)) else {
                continue;
            };
            let key_type = if lookup.returns_durable_key { &DataType::BigInt } else { &table.row_key.data_type };
            let column =
                Names { description: lookup.description.clone(), ..Names::new(&mut namer, &lookup.name, key_type) };
            let alias = namer.free(&format!("dim_{}", lookup.name));
            let mut input =
                |from: &str, data_type: &DataType, purpose| fact.input(&mut namer, from, data_type, purpose);
            let keys = lookup.matches.iter().zip(&table.key.columns);
            let keys = keys.map(|(from, key)| input(from, &key.data_type, Purpose::Key)).collect();
            let on_its_clock = || Purpose::Date(table.spec.time_zone.clone());
            let at = lookup.at.as_ref().map(|from| input(from, &DataType::Timestamp, on_its_clock()));
            let fill = lookup.fill.iter().filter_map(|(name, from)| {
                let target = table.all(Role::is_attribute).find(|column| column.label == *name)?;
                Some((target.clone(), input(from, &target.data_type, Purpose::Fill)))
            });
            let fill = fill.collect();
            let at_in_own_zone = match (&at, &lookup.at) {
                (Some(Input::Stored(stored)), Some(from))
                    if matches!(stored.data_type, DataType::Date | DataType::Timestamp)
                        && table.spec.time_zone.name != fact.zone.name =>
                {
                    Some(fact.stage(&mut namer, from, &stored.data_type, on_its_clock()))
                }
                _ => None,
            };
            let (spec, column) = (lookup.clone(), column.into());
            fact.joins.push(Join { spec, table, column, alias, keys, at, at_in_own_zone, fill });
        }
        fact
    }

    fn input(&mut self, namer: &mut Namer, from: &str, data_type: &DataType, purpose: Purpose) -> Input {
        let stored = self.spec.stored(from).and_then(|stored| self.read().find(|column| column.label == stored.name));
        stored.cloned().map_or_else(|| Input::Staged(self.stage(namer, from, data_type, purpose)), Input::Stored)
    }

    fn stage(&mut self, namer: &mut Namer, from: &str, data_type: &DataType, purpose: Purpose) -> Col {
        let wanted = Unstored { from: from.to_owned(), purpose };
        if let Some((column, _)) =
            self.unstored.iter().find(|(it, known)| *known == wanted && it.data_type == *data_type)
        {
            return column.clone();
        }
        let column = Col::from(Names::new(namer, from, data_type));
        self.unstored.push((column.clone(), wanted));
        column
    }

    pub fn wording(&self) -> Wording<'_> {
        Wording { sql: &self.sql, table: &self.spec.name }
    }

    /// The stored columns that come straight from the source.
    pub fn read(&self) -> impl Iterator<Item = &Col> {
        self.key.columns.iter().chain(&self.columns)
    }

    /// Every stored column but the key.
    pub fn replaced(&self) -> impl Iterator<Item = &Col> {
        self.columns.iter().chain(self.joins.iter().map(|join| &join.column))
    }

    /// Every stored column, in table order.
    pub fn stored(&self) -> impl Iterator<Item = &Col> {
        self.key.columns.iter().chain(self.replaced())
    }

    pub fn change_date(&self) -> String {
        self.sql.change_date(&self.zone, Grain::Timestamp)
    }

    pub fn with(&self, missing: Missing) -> impl Iterator<Item = &Join> {
        self.joins.iter().filter(move |join| join.spec.missing == missing)
    }
}
