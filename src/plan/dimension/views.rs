//! The reporting views: today's members, and every version beside the latest.

use std::sync::Arc;

use serde::Serialize;

use crate::model::Role;
use crate::plan::query::shape;
use crate::plan::table::Table;

#[derive(Serialize)]
pub(crate) struct Views {
    #[serde(skip)]
    pub table: Arc<Table>,
    pub current_view: String,
    pub history_view: String,
    current_columns: Vec<Shown>,
    history_columns: Vec<Shown>,
    exists_today: Vec<String>,
    each_member: String,
    latest_first: String,
}
shape!(Views, "queries/views.sql");

#[derive(Serialize)]
struct Shown {
    stored: String,
    /// Its two names, if a version's value can differ from the latest.
    then: Option<String>,
    now: Option<String>,
}

impl Views {
    pub fn new(table: &Arc<Table>) -> Self {
        let (sql, spec) = (&*table.sql, &table.spec);
        let shown = |hidden: &[Role]| {
            let is_shown = |role| !matches!(role, Role::Hash | Role::LastSeen | Role::Type6) && !hidden.contains(&role);
            let columns = table.columns.iter().filter(|(role, _)| is_shown(*role)).map(|(role, column)| {
                let varies = role.is_compared() && !role.is_member_wide();
                let name = |when| varies.then(|| sql.name(&sql.shortened(&format!("{}_{when}", column.label))));
                Shown { stored: column.stored.clone(), then: name("then"), now: name("now") }
            });
            columns.collect()
        };
        let exists_today = [table.is_current("dim"), table.flag_is(Role::DeletedFlag, "dim", false)];
        Self {
            table: table.clone(),
            current_view: sql.definition(&spec.name, "", "_current"),
            history_view: sql.definition(&spec.name, "", "_history"),
            current_columns: shown(&[Role::ValidTo, Role::CurrentFlag, Role::DeletedFlag]),
            history_columns: shown(&[]),
            exists_today: exists_today.into_iter().flatten().collect(),
            each_member: table.stored_member("dim"),
            latest_first: table.latest_first(),
        }
    }
}
