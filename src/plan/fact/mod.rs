//! The rules of a fact. [`load`] puts them in order.

pub(crate) mod checks;
pub(crate) mod keys;
pub(crate) mod load;
mod placeholders;
pub(crate) mod rows;
pub(crate) mod tables;
