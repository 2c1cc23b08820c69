//! A fact's table: its columns, and the lookups that fill some of them.

use std::sync::Arc;

use super::column::{Col, Names};
use super::key::Key;
use super::lookup::{Input, Join};
use super::names::Namer;
use super::query::Query;
use super::relation::named;
use super::source;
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
    /// What only lookups read, with its value in the source.
    pub(super) unstored: Vec<(Col, String)>,
}

impl FactTable {
    pub fn new(spec: &Fact, dimensions: &[Dimension], sql: &Arc<Sql>) -> Self {
        let mut namer = Namer::new(sql);
        let key = Key { sql: sql.clone(), columns: spec.key.iter().map(|it| Col::new(&mut namer, it)).collect() };
        let columns: Vec<_> = spec.columns.iter().map(|column| Col::new(&mut namer, column)).collect();
        let mut fact =
            Self { sql: sql.clone(), spec: spec.clone(), key, columns, joins: Vec::new(), unstored: Vec::new() };
        for lookup in &spec.lookups {
            let Some(table) = dimensions.get(lookup.dimension).map(|spec| Table::new(spec, sql)) else { continue };
            let key_type = if lookup.returns_durable_key { &DataType::BigInt } else { &table.surrogate_key.data_type };
            let column =
                Names { description: lookup.description.clone(), ..Names::new(&mut namer, &lookup.name, key_type) };
            let alias = namer.free(&format!("dim_{}", lookup.name));
            let mut input = |from: &str, data_type: &DataType, stage: fn(&Sql, &str, &DataType) -> String| {
                fact.input(&mut namer, from, data_type, stage(sql, &source::read(sql, from), data_type))
            };
            let keys = lookup.matches.iter().zip(&table.key.columns);
            let keys = keys.map(|(from, key)| input(from, &key.data_type, Sql::staged_key)).collect();
            let at = lookup.at.as_ref().map(|from| input(from, &DataType::Timestamp, Sql::staged));
            let fill = lookup.fill.iter().filter_map(|(name, from)| {
                let target = table.all(Role::is_attribute).find(|column| column.label == *name)?;
                Some((target.clone(), input(from, &target.data_type, Sql::staged)))
            });
            let fill = fill.collect();
            fact.joins.push(Join { spec: lookup.clone(), table, column: column.into(), alias, keys, at, fill });
        }
        fact
    }

    fn input(&mut self, namer: &mut Namer, from: &str, data_type: &DataType, value: String) -> Input {
        let stored = self.spec.stored(from).and_then(|stored| self.read().find(|column| column.label == stored.name));
        if let Some(column) = stored {
            return Input::Stored(column.clone());
        }
        if let Some((column, _)) = self.unstored.iter().find(|(_, staged)| *staged == value) {
            return Input::Staged(column.clone());
        }
        let column = Col::from(Names::new(namer, from, data_type));
        self.unstored.push((column.clone(), value));
        Input::Staged(column)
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

    pub fn source(&self) -> Query {
        let sql = &*self.sql;
        let keys = self.spec.key.iter().map(|key| sql.staged_key(&source::read(sql, &key.from), &key.data_type));
        let others =
            self.spec.columns.iter().map(|column| sql.staged(&source::read(sql, &column.from), &column.data_type));
        let stored = self.read().zip(keys.chain(others)).map(|(column, value)| named(&column.name, value));
        let unstored = self.unstored.iter().map(|(column, value)| named(&column.name, value.as_str()));
        source::query(&self.spec.source, stored.chain(unstored).collect())
    }

    /// That of the first dated lookup's dimension.
    pub fn time_zone(&self) -> TimeZone {
        let dated = self.joins.iter().find(|join| join.at.is_some()).or(self.joins.first());
        dated.map_or(TimeZone { name: "UTC".into(), windows: None }, |join| join.table.spec.time_zone.clone())
    }

    pub fn change_date(&self) -> String {
        self.sql.change_date(&self.time_zone(), Grain::Timestamp)
    }

    pub fn with(&self, missing: Missing) -> impl Iterator<Item = &Join> {
        self.joins.iter().filter(move |join| join.spec.missing == missing)
    }
}
