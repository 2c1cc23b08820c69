//! Finds the columns that hold other tables' keys, and those tables.

use std::collections::{HashMap, HashSet};

use crate::import::draft::{Column, Draft, Kind, Reference};
use crate::import::key_name::{KeyName, Owner, Sort};
use crate::import::table_name::{self, Directory};
use crate::import::words::{among, singular};

pub(super) fn resolve(drafts: &mut [Draft]) {
    let mut directory = Directory::default();
    let mut subjects: HashMap<String, Vec<usize>> = HashMap::new();
    for (at, draft) in drafts.iter().enumerate() {
        directory.add(&draft.name, at);
        if table_name::kind(&draft.name) != Some(Kind::Fact) && !table_name::is_staging(&draft.name) {
            subjects.entry(table_name::subject(&draft.name)).or_default().push(at);
        }
    }
    let tables = Tables { subjects, names: drafts.iter().map(|draft| draft.name.clone()).collect() };
    for (at, draft) in drafts.iter_mut().enumerate().filter(|(_, draft)| !draft.is_snapshot) {
        let primary: Vec<_> = draft.columns.iter().map(|column| draft.is_primary_key(column)).collect();
        for (column, is_primary) in draft.columns.iter_mut().zip(primary) {
            match &mut column.reference {
                Some(reference) => reference.target = directory.find(&reference.table),
                None if column.part.is_none() && !column.is_numbered && !is_primary => {
                    column.reference = tables.by_name(column, &draft.name, at);
                }
                None => {}
            }
        }
    }
}

/// The tables that another refers to.
pub(super) fn targets(drafts: &[Draft]) -> HashSet<usize> {
    let columns = drafts.iter().enumerate().flat_map(|(at, draft)| draft.columns.iter().map(move |it| (at, it)));
    columns.filter_map(|(at, column)| column.reference.as_ref()?.target.filter(|target| *target != at)).collect()
}

struct Tables {
    /// The tables that may be dimensions, by what they hold.
    subjects: HashMap<String, Vec<usize>>,
    names: Vec<Vec<String>>,
}

impl Tables {
    fn by_name(&self, column: &Column, table: &[String], own: usize) -> Option<Reference> {
        let key = KeyName::of(&column.bare_name);
        let owner = key.owner(table);
        let is_fact = table_name::kind(table) == Some(Kind::Fact);
        if !matches!(key.sort, Sort::Surrogate | Sort::Id) || owner == Owner::Same && !is_fact {
            return None;
        }
        let is_of_staff = among(&table_name::subject(table), "employee staff worker");
        let is_a_parent =
            key.subject == ["parent"] || is_of_staff && among(&key.subject.concat(), "manager supervisor");
        let target = if is_a_parent { Some(own) } else { self.holding(&key, table) };
        let is_a_number = key.sort == Sort::Surrogate && column.data_type.is_whole();
        match target {
            // `Source Customer ID` is the customer's own.
            Some(target) if target == own && !key.is_of_a_relative() => None,
            Some(target) => {
                Some(Reference { table: self.names.get(target)?.clone(), target: Some(target), ..Reference::default() })
            }
            None => (is_a_number && owner != Owner::Same).then(Reference::default),
        }
    }

    /// The table that the subject ends with, as in `Bill To Customer Key`, or starts with, as in `sk_dateid_placed`.
    fn holding(&self, key: &KeyName, from: &[String]) -> Option<usize> {
        const SHORTEST_ENDING: usize = 4;
        let subject = singular(&key.subject.concat());
        let endings = subject.char_indices().filter_map(|(at, _)| subject.get(at..));
        let endings = endings.filter(|ending| ending.len() >= SHORTEST_ENDING || *ending == subject);
        let first = key.subject.first().map(String::as_str).filter(|first| among(first, "date time"));
        let tables = endings.chain(first).find_map(|subject| self.subjects.get(subject))?;
        let schema = |name: &[String]| name.iter().rev().nth(1).cloned();
        tables.iter().copied().max_by_key(|at| {
            self.names.get(*at).map(|name| (table_name::kind(name).is_some(), schema(name) == schema(from)))
        })
    }
}
