//! The load rules, as Rust types: the tables to define, and a routine of steps that loads each.
//!
//! A plan has its expressions spelled by [`Sql`](crate::sql::Sql). It leaves open how relations are named and staged and
//! how writes become statements, which [`lower`](crate::lower) and [`emit`](crate::emit) decide.

pub(crate) mod action;
mod as_of;
pub(crate) mod audit;
pub(crate) mod column;
pub(crate) mod defaults;
pub(crate) mod definition;
pub(crate) mod dimension;
pub(crate) mod fact;
pub(crate) mod fact_table;
pub(crate) mod fault;
pub(crate) mod fit;
pub(crate) mod guard;
pub(crate) mod key;
pub(crate) mod layout;
pub(crate) mod log;
pub(crate) mod lookup;
pub(crate) mod loss;
pub(crate) mod names;
pub(crate) mod outline;
pub(crate) mod physical;
pub(crate) mod preview;
mod properties;
pub(crate) mod query;
pub(crate) mod relation;
pub(crate) mod routine;
pub(crate) mod source;
pub(crate) mod stamp;
pub(crate) mod storage;
pub(crate) mod table;
pub(crate) mod undo;
pub(crate) mod varchar;
pub(crate) mod write;
