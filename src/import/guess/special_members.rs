//! Finds the special members among the rows that a script inserts.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use crate::import::draft::{Column, Draft, Part, SpecialMember};
use crate::spec::parse_constant;

/// More than these are ordinary members whose keys are signed, as hashes are.
const MOST: usize = 10;

/// A row whose key is 0 or less is one. Every column has its part by now.
pub(super) fn find(draft: &mut Draft) {
    let Some(key) = draft.the(Part::SurrogateKey) else { return };
    // A time of day may well have the key 0.
    let highest = if draft.has_given_key { -1 } else { 0 };
    let key_of = |row: &BTreeMap<String, String>| row.get(&key.name)?.parse::<i64>().ok().filter(|it| *it <= highest);
    let rows = draft.inserted.iter().filter_map(|row| key_of(row).map(|key| ((key != -1, Reverse(key)), row)));
    let mut business_keys = HashSet::new();
    let member = |((_, Reverse(key)), row): (_, &BTreeMap<String, String>)| {
        let value = |column: &Column| {
            let text = row.get(&column.name).filter(|text| !text.contains(char::is_control))?;
            (text.is_ascii() || !column.is_varchar).then_some(())?;
            Some((column.name.clone(), parse_constant(text, &column.data_type.spec).ok()?.0))
        };
        // A business key is given whole, and to one member.
        let whole: Option<Vec<_>> = draft.with(Part::BusinessKey).map(value).collect();
        let is_new = |parts: &Vec<_>| business_keys.insert(format!("{parts:?}").to_lowercase());
        let mut values = whole.filter(is_new).unwrap_or_default();
        let is_plain = |column: &&Column| column.reference.is_none() && column.part.and_then(Part::scd).is_some();
        values.extend(draft.columns.iter().filter(is_plain).filter_map(value));
        SpecialMember { key, values }
    };
    let rows: BTreeMap<_, _> = rows.collect();
    if rows.len() > MOST {
        let doubt =
            format!("which rows are special members. The script inserts {} with a key of 0 or less.", rows.len());
        return draft.doubts.push(doubt);
    }
    draft.special_members = rows.into_iter().map(member).collect();
}
