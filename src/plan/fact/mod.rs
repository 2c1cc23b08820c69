//! The rules of a fact. [`load`] puts them in order.

pub(crate) mod checks;
mod guards;
pub(crate) mod keys;
pub(crate) mod load;
mod rekey;
pub(crate) mod replace;
pub(crate) mod rows;
pub(crate) mod tables;
mod writes;
