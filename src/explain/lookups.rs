//! Which key a lookup gives.

use std::ptr;

use super::markdown::{code, codes};
use super::values;
use crate::Project;
use crate::model::{Dimension, Lookup, Missing, Rekey, WhenNull};

pub(super) fn of_fact(lookup: &Lookup, target: &Dimension) -> String {
    let dated = |at| format!("the version valid at {}", code(at));
    rule(lookup, target, &lookup.at.as_ref().map_or("its current version".to_owned(), dated))
}

pub(super) fn of_dimension(project: &Project, owner: &Dimension, lookup: &Lookup) -> Option<String> {
    let target = project.dimensions.get(lookup.dimension)?;
    let version = match (ptr::eq(owner, target), target.dates()) {
        (true, _) if lookup.returns_durable_key => "any of its versions",
        (true, _) => "its current version as the load leaves it",
        (false, Some(_)) => "the version valid at the row's date",
        (false, None) => "its current version",
    };
    Some(rule(lookup, target, version))
}

fn rule(lookup: &Lookup, target: &Dimension, version: &str) -> String {
    let key = if lookup.returns_durable_key { "durable key" } else { "key" };
    let version = if target.history.is_some() { format!(", in {version}") } else { String::new() };
    let mut sentences = vec![format!("The {key} of {} for {}{version}.", code(&target.name), codes(&lookup.matches))];
    if lookup.nearest {
        sentences.push("A member with no version then gives its last before, else its first.".to_owned());
    }
    sentences.extend(lookup.when_null.as_ref().map(|when_null| match when_null {
        WhenNull::Keep => "A NULL stays NULL.".to_owned(),
        WhenNull::Member(name) => format!("A NULL gives the member {}.", code(name)),
    }));
    let unknown = target.unknown_member.as_ref().map_or("-1".to_owned(), values::key);
    sentences.push(match lookup.missing {
        Missing::Unknown => format!("No match gives {unknown}."),
        Missing::Infer => format!("A member never seen gets a placeholder; otherwise no match gives {unknown}."),
        Missing::Fail => "No match stops the load.".to_owned(),
    });
    if !lookup.fill.is_empty() {
        let filled = codes(lookup.fill.iter().map(|(column, _)| column));
        sentences.push(format!("A placeholder takes {filled} from the source row."));
    }
    sentences.extend(lookup.rekey.map(|rekey| match rekey {
        Rekey::All => "Each load corrects this key in all stored facts.".to_owned(),
        Rekey::Days(days) => format!("Each load corrects this key in the facts of the last {days} days."),
    }));
    sentences.join(" ")
}
