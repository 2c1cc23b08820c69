//! The names that a load's own SQL uses, which users' columns and tables must keep clear of.

use std::collections::HashSet;

use super::relation::CteName;
use crate::sql::Sql;

/// The aliases, work columns and variables of the templates. A test holds this list against them.
const WORK_NAMES: &str = "
    action by_member cause changed_names check_name checked_rows chg copy_number delete_tick deleted_at different_rows
    dim dim_ended dim_first dim_key dim_then effective_at end_tick error_code fact first_problem first_start first_tick
    guard_order handover_tick is_copy is_delete is_insert is_planned is_stored key_store key_tick last_tick link_1 load_date
    must_start never new_durable_key new_key next_start offending_key overwrite p_change_date p_run_id phase problem
    problems rank_in_kind rank_in_tick rank_in_version reason row_order seen src start_tick starts_at step table_name
    tick v_counts v_load_date v_problem v_run_id v_started_at values_run ver version_rank version_reason
    versions_before was_delete";

pub(crate) fn work_names() -> impl Iterator<Item = &'static str> {
    WORK_NAMES.split_whitespace().chain(CteName::WORDS.iter().copied())
}

pub(crate) fn is_cte_name(name: &str) -> bool {
    CteName::WORDS.iter().any(|word| name.eq_ignore_ascii_case(word))
}

/// Hands out names that differ from one another and from the templates' own.
pub(crate) struct Namer<'a> {
    pub sql: &'a Sql,
    taken: HashSet<String>,
}

impl<'a> Namer<'a> {
    pub fn new(sql: &'a Sql) -> Self {
        Self { sql, taken: work_names().map(String::from).chain(sql.variables().iter().cloned()).collect() }
    }

    pub fn free(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while !self.taken.insert(self.sql.shortened(&name).to_lowercase()) {
            name.push('_');
        }
        self.sql.name(&self.sql.shortened(&name))
    }
}
