//! How a fact is loaded, and what each of its columns holds.

use super::markdown::{code, codes, described, table};
use super::{lookups, values};
use crate::Project;
use crate::model::Fact;

pub(super) fn rows(fact: &Fact) -> String {
    let (key, source) = (codes(fact.key.iter().map(|column| &column.name)), values::source(&fact.source));
    format!("One row per {key}, from {source}. A row that is loaded again is updated.\n")
}

pub(super) fn columns(project: &Project, fact: &Fact) -> String {
    let stored = fact.key.iter().chain(&fact.columns).map(|column| {
        let read = values::computed(column).unwrap_or_else(|| format!("{} in the source.", code(&column.from)));
        let value = Vec::from_iter([read].into_iter().chain(values::default(column))).join(" ");
        [code(&column.name), column.data_type.to_string(), described(&column.description, &value)]
    });
    let keys = fact.lookups.iter().filter_map(|lookup| {
        let dimension = project.dimensions.get(lookup.dimension)?;
        let data_type = if lookup.returns_durable_key {
            "bigint".to_owned()
        } else {
            dimension.surrogate_key.as_ref()?.data_type.to_string()
        };
        Some([code(&lookup.name), data_type, described(&lookup.description, &lookups::of_fact(lookup, dimension))])
    });
    table(["Column", "Type", "Value"], stored.chain(keys))
}
