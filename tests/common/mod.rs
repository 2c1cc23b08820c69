//! What the test crates share. Each uses only a part.
#![allow(dead_code)]

pub mod case;
pub mod migration;
pub mod program;
pub mod projects;
pub mod release;
pub mod table;
