//! A script's first and last steps: it requires the old stamps, and writes the new ones.

use std::collections::BTreeSet;

use minijinja::context;

use super::Done;
use super::review::Rename;
use super::script::Script;
use super::side::Side;
use crate::Diagnostic;
use crate::emit::script::File;
use crate::emit::templates::value;
use crate::model::TableName;
use crate::plan::definition::Definition;
use crate::plan::outline::Outline;
use crate::plan::stamp::{Stamp, digest};

pub(super) struct Stamping<'a> {
    old: &'a Side,
    new: &'a Side,
    renames: &'a [Rename],
    /// The old and new outlines of each table that both sides have.
    followed: Vec<(Outline, Outline)>,
    /// The tables whose stamps the load of a new table looks for.
    needed: BTreeSet<String>,
}

impl<'a> Stamping<'a> {
    pub fn new(old: &'a Side, new: &'a Side, renames: &'a [Rename]) -> Self {
        Self { old, new, renames, followed: Vec::new(), needed: BTreeSet::new() }
    }

    pub fn follow(&mut self, old: Outline, new: Outline) {
        self.followed.push((old, new));
    }

    pub fn note_new(&mut self, table: &Outline) {
        self.needed.extend(table.load.stamps.iter().map(|stamp| stamp.table.clone()));
    }

    /// Gives the tables to lock. A fact comes before its dimensions, as in its load.
    pub fn add_to(&self, script: &mut Script) -> Result<Vec<&TableName>, Diagnostic> {
        let is_migrated = |(old, new): &&(Outline, Outline)| {
            [old, new].iter().any(|it| script.touched.contains(&it.table)) || digest_of(old) != digest_of(new)
        };
        let mut needed: BTreeSet<_> = self.needed.iter().collect();
        needed
            .extend(self.followed.iter().filter(is_migrated).flat_map(|(_, new)| &new.load.stamps).map(|it| &it.table));

        script.leave();
        let mut locked = Vec::new();
        for (old, new) in self.followed.iter().rev() {
            let (Some(table), Some(stamp)) = (old.own(), stamp_of(new)) else { continue };
            if needed.contains(&stamp.table) {
                let is_altered = [old, new].iter().any(|it| script.altered.contains(&it.table));
                self.add_steps(script, table, stamp, is_altered, &self.identity(old, new)?)?;
                locked.push(&new.table);
            }
        }
        locked.sort_by_key(|table| (self.new.dimensions.iter().any(|it| it.spec.name == **table), *table));
        Ok(locked)
    }

    /// Tells one migration from another where the stamp stays as it is, as when two columns swap names.
    fn identity(&self, old: &Outline, new: &Outline) -> Result<String, Diagnostic> {
        let mut parts =
            vec![self.old.emitter.statements(old, File::Load)?, self.new.emitter.statements(new, File::Load)?];
        if parts.first() == parts.last() {
            parts =
                vec![self.old.emitter.statements(old, File::Create)?, self.new.emitter.statements(new, File::Create)?];
        }
        parts.extend(self.renames.iter().map(|Rename { from, to }| format!("{from}={to}")));
        Ok(digest(&parts.join("\n")))
    }

    fn add_steps(&self, script: &mut Script, old: &Definition, new: &Stamp, is_altered: bool, migration: &str) -> Done {
        let (sql, table) = (&self.old.sql, &old.table);
        let Some(stamp) = &old.stamp else { return Ok(()) };
        // `not_as_old` is the code by which schedulers know a second run.
        let stamp = stamp.refusing(sql, table, "not_as_old: has this script run already?");
        let (label, is_same) = (sql.renamed(table), stamp.digest == new.digest);
        let change = context! { old => value(&stamp), new => value(new), migration };
        let mut required = old.clone();
        required.stamp = Some(stamp);

        script.start_with(|script| {
            let comment = format!("{label} must have the old stamp, or have none and fit the old spec.");
            script.call(table, &comment, "settle", value(&required))?;
            if is_same && is_altered {
                script.call(
                    table,
                    "Its stamp stays, so only this tells of a second run.",
                    "refuse_rerun",
                    change.clone(),
                )?;
            }
            Ok(())
        })?;
        if is_altered || !is_same { script.call(table, &format!("Stamp {label}."), "restamp", change) } else { Ok(()) }
    }
}

fn digest_of(table: &Outline) -> Option<&String> {
    stamp_of(table).map(|stamp| &stamp.digest)
}

fn stamp_of(table: &Outline) -> Option<&Stamp> {
    table.own()?.stamp.as_ref()
}
