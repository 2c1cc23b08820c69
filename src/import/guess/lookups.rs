//! Turns references to the dimensions that are being drafted into lookups.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::csv_file::loose;
use crate::import::draft::{Column, Draft, Kind, Lookup, Part};
use crate::import::key_name::{KeyName, Owner, Sort};
use crate::import::table_name;
use crate::import::words::{self, among};

/// The `chosen` tables, with their lookups. Any other reference stays a plain column, and says why.
pub(in crate::import) fn link(drafts: &[Draft], chosen: &BTreeSet<usize>) -> Vec<(usize, Draft)> {
    let mut linker = Linker { drafts, chosen, looks_up: HashMap::new() };
    chosen.iter().filter_map(|&at| Some((at, linker.table(at, drafts.get(at)?.clone())))).collect()
}

struct Linker<'a> {
    drafts: &'a [Draft],
    chosen: &'a BTreeSet<usize>,
    /// The lookups made so far, by the tables' places.
    looks_up: HashMap<usize, Vec<usize>>,
}

impl<'a> Linker<'a> {
    fn table(&mut self, own: usize, mut draft: Draft) -> Draft {
        let mut targets = Vec::new();
        let mut sources = HashSet::new();
        if draft.kind == Kind::Dimension {
            sources.extend(draft.with(Part::BusinessKey).map(|column| column.name.to_lowercase()));
        }
        let mut unlinked = Vec::new();
        for (at, column) in draft.columns.iter_mut().enumerate().filter(|(_, column)| column.reference.is_some()) {
            match self.target(own, draft.kind, column) {
                Ok((target, dimension, returns_durable_key)) => {
                    self.looks_up.entry(own).or_default().push(target);
                    column.lookup = Some(Lookup {
                        dimension: dimension.name.clone(),
                        matches: matches(column, dimension, &mut sources),
                        at: None,
                        returns_durable_key,
                        has_unknown_member: !dimension.special_members.is_empty(),
                    });
                    // A member cannot get a version for each of its parent's.
                    if target == own && !returns_durable_key {
                        column.part = Some(Part::Type1);
                    }
                    targets.push((at, dimension));
                }
                Err(Plain::Natural) => {}
                Err(Plain::Because(why)) => {
                    column.guess = Some(column.guess.iter().chain([&why]).cloned().collect::<Vec<_>>().join("; "));
                    unlinked.push(column.name.clone());
                }
            }
        }
        if !unlinked.is_empty() {
            let names = unlinked.join(", ");
            draft.doubts.push(format!(
                "where the keys in {names} come from. Until they are `lookups`, the source must supply them."
            ));
        }
        if draft.kind == Kind::Fact {
            date(&mut draft, &targets);
        }
        draft
    }

    /// The dimension's place, its draft, and whether the column holds its durable key.
    fn target(&self, own: usize, kind: Kind, column: &Column) -> Result<(usize, &'a Draft, bool), Plain> {
        let reference = column.reference.as_ref().ok_or(Plain::Natural)?;
        let name = reference.table.join(".");
        let is_loaded = column
            .part
            .is_some_and(|part| part.scd().is_some() || matches!(part, Part::FactColumn | Part::BusinessKey));
        let (target, dimension) = match reference.target.and_then(|at| Some((at, self.drafts.get(at)?))) {
            _ if !is_loaded => return Err(Plain::Natural),
            Some(found) => found,
            None if name.is_empty() => return Err(Plain::Because("by its name, another table's key".into())),
            None => return Err(Plain::Because(format!("a key of {name}, which is not in this file"))),
        };
        let holds = |key: &Column| match &reference.column {
            Some(name) => name.eq_ignore_ascii_case(&key.name),
            None if reference.is_declared => dimension.is_primary_key(key),
            None => {
                let is_named = KeyName::of(&column.name).sort == Sort::Surrogate
                    || loose(&column.name).ends_with(&loose(&key.name));
                let is_durable = loose(&column.name).contains("durable");
                is_named
                    && is_durable == (key.part == Some(Part::DurableKey))
                    && column.data_type.is_whole() == key.data_type.is_whole()
            }
        };
        let key =
            [Part::SurrogateKey, Part::DurableKey].into_iter().find(|part| dimension.the(*part).is_some_and(holds));
        let why = match key.filter(|_| dimension.kind == Kind::Dimension) {
            None => return Err(Plain::Natural),
            Some(_) if !self.chosen.contains(&target) => "which is not drafted with it (see `--out`)",
            Some(_) if kind == Kind::Dimension && column.part == Some(Part::BusinessKey) => {
                "but a business key cannot be a lookup"
            }
            Some(_) if target != own && self.reaches(target, own) => "which looks this table up in turn",
            Some(_)
                if !column.followers.is_empty()
                    || !matches!(
                        column.part,
                        Some(Part::Type1 | Part::Type2 | Part::FactColumn | Part::BusinessKey)
                    ) =>
            {
                "but of a type that a lookup cannot have"
            }
            Some(key) => return Ok((target, dimension, key == Part::DurableKey)),
        };
        Err(Plain::Because(format!("a key of {name}, {why}")))
    }

    fn reaches(&self, from: usize, to: usize) -> bool {
        let (mut seen, mut next) = (HashSet::new(), vec![from]);
        while let Some(table) = next.pop() {
            if seen.insert(table) {
                next.extend(self.looks_up.get(&table).into_iter().flatten());
            }
        }
        seen.contains(&to)
    }
}

/// Why a reference is no lookup.
enum Plain {
    /// It holds the other table's business key, as the source does.
    Natural,
    Because(String),
}

/// A name for each source column: `ShipDate` for `ShipDateKey`, `ParentAccountCode` for `ParentAccountKey`.
fn matches(column: &Column, dimension: &Draft, taken: &mut HashSet<String>) -> Vec<(String, String)> {
    let joiner = match () {
        () if column.name.contains(' ') => " ",
        () if column.name.contains('_') || column.name == column.name.to_lowercase() => "_",
        () => "",
    };
    let mut stem = words::as_written(&column.name);
    stem.retain(|word| !among(&word.to_lowercase(), "key sk fk id wid skey dim durable"));
    stem.dedup();
    let entity = table_name::entity(&dimension.name);
    let role: Vec<_> = stem
        .iter()
        .filter(|word| !entity.iter().any(|it| words::singular(it) == words::singular(&word.to_lowercase())))
        .cloned()
        .collect();
    let has_role = KeyName::of(&column.bare_name).owner(&dimension.name) != Owner::Same;
    let is_day = table_name::is_calendar(&dimension.name) && dimension.with(Part::BusinessKey).count() == 1;
    let mut source = |part: &Column| {
        let is_generic = KeyName::of(&part.name).subject.is_empty();
        let words = match () {
            () if is_day && has_role => stem.clone(),
            () if is_generic => [stem.clone(), vec![part.name.clone()]].concat(),
            () if has_role => [role.clone(), vec![part.name.clone()]].concat(),
            () => vec![part.name.clone()],
        };
        let mut name = words.join(joiner);
        while name.is_empty() || !taken.insert(name.to_lowercase()) {
            name = [&column.name, name.as_str()].join("_");
        }
        name
    };
    dimension.with(Part::BusinessKey).map(|part| (part.name.clone(), source(part))).collect()
}

/// Gives the fact's date to its lookups in dimensions with dated history.
fn date(fact: &mut Draft, targets: &[(usize, &Draft)]) {
    let is_daily = |dimension: &Draft| {
        table_name::is_calendar(&dimension.name)
            && dimension.with(Part::BusinessKey).all(|part| part.data_type.is_moment())
    };
    let dates = fact.columns.iter().enumerate().filter_map(|(at, column)| {
        let name = match &column.lookup {
            Some(lookup) if targets.iter().any(|(place, it)| *place == at && is_daily(it)) => {
                &lookup.matches.first()?.1
            }
            None if column.data_type.is_moment()
                && matches!(column.part, Some(Part::FactColumn | Part::BusinessKey)) =>
            {
                &column.name
            }
            _ => return None,
        };
        Some((!column.not_null, name.clone()))
    });
    let date = dates.min_by_key(|(is_nullable, _)| *is_nullable).map(|(_, name)| name);
    let mut is_dated = false;
    for (at, _) in targets.iter().filter(|(_, dimension)| dimension.the(Part::ValidFrom).is_some()) {
        let lookup = fact.columns.get_mut(*at).and_then(|column| column.lookup.as_mut());
        if let Some(lookup) = lookup.filter(|lookup| !lookup.returns_durable_key) {
            (lookup.at, is_dated) = (date.clone(), true);
        }
    }
    if is_dated && date.is_none() {
        fact.doubts.push(
            "which version a lookup gets. The table has no date, so it is the current one; `at` names a date.".into(),
        );
    }
}
