//! The rules of a dimension. [`load`] puts them in order.

pub(crate) mod checks;
mod compare;
mod events;
mod guards;
mod known_values;
pub(crate) mod lineage;
pub(crate) mod load;
pub(crate) mod numbering;
pub(crate) mod rows;
pub(crate) mod side_table;
mod splice;
pub(crate) mod tables;
mod timeline;
pub(crate) mod versions;
pub(crate) mod views;
pub(crate) mod writes;
