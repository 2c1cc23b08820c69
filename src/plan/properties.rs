//! A table's properties: those that its dialect gives such a table, and then its spec's.

use serde::Serialize;

use super::storage::Property;
use crate::dialect::data::{OwnProperty, Tables};

/// Lists of `'name' = 'value'`.
#[derive(Serialize)]
pub(super) struct Properties {
    when_new: Vec<String>,
    when_altered: Vec<String>,
    isolating: Vec<String>,
}

impl Properties {
    pub fn new(own: &[OwnProperty], stated: &[Property], is_of: impl Fn(Tables) -> bool) -> Self {
        let is_stated = |name: &String| stated.iter().any(|it| it.folded == name.to_lowercase());
        let is_wanted =
            |own: &&OwnProperty| own.tables.is_none_or(&is_of) && !own.rival.iter().chain([&own.name]).any(is_stated);
        let own = || own.iter().filter(is_wanted);
        let spelled = |own: &OwnProperty| format!("'{}' = '{}'", own.name, own.value);
        let stated = || stated.iter().map(|it| format!("{} = {}", it.text, it.value));
        Self {
            when_new: own().map(spelled).chain(stated()).collect(),
            when_altered: own()
                .filter(|it| it.tables != Some(Tables::NewDimensions))
                .map(spelled)
                .chain(stated())
                .collect(),
            isolating: own().filter(|it| it.isolates).map(spelled).collect(),
        }
    }
}
