//! A plan's steps in one engine's way of staging and writing. It goes by capabilities, never by a dialect's name.

pub(crate) mod dbt;
pub(crate) mod merge;
pub(crate) mod statements;
