//! What the user has stated and allowed, and what the migration has to refuse.

use std::collections::BTreeSet;

use crate::model::TableName;
use crate::yaml::Origin;
use crate::{Diagnostic, Diagnostics};

pub(crate) struct Options {
    pub renames: Vec<Rename>,
    pub allow_loss: bool,
}

/// `--rename [TABLE.]FROM=TO`.
#[derive(Clone, Debug)]
pub(crate) struct Rename {
    pub from: String,
    pub to: String,
}

pub(super) struct Review<'a> {
    options: &'a Options,
    used_renames: BTreeSet<usize>,
    errors: Vec<Diagnostic>,
    losses: Vec<String>,
    /// The table in hand: its names from the longest to the shortest, and its two specs.
    names: Vec<String>,
    old: Origin,
    new: Origin,
}

impl<'a> Review<'a> {
    pub fn new(options: &'a Options) -> Self {
        let (used_renames, errors, losses, names, old, new) = Default::default();
        Self { options, used_renames, errors, losses, names, old, new }
    }

    pub fn turn_to(&mut self, table: &TableName, old: &Origin, new: &Origin) {
        self.names = vec![table.to_string(), table.table.clone()];
        (self.old, self.new) = (old.clone(), new.clone());
    }

    fn table(&self) -> &str {
        self.names.first().map_or("", String::as_str)
    }

    pub fn allows_loss(&self) -> bool {
        self.options.allow_loss
    }

    /// The stated renames of this table's column `from`, each with its number for [`Self::used`].
    /// If the table `keeps_name`, a rename that names no table is taken to be another's, unless it is part of a swap.
    pub fn renames_of(&self, from: &str, keeps_name: bool) -> Vec<(usize, &'a str)> {
        let is_refilled = self.options.renames.iter().any(|rename| rename.to.to_lowercase() == from.to_lowercase());
        let bare = (!keeps_name || is_refilled).then(|| from.to_owned());
        let qualified = self.names.iter().map(|table| format!("{table}.{from}"));
        let names: Vec<_> = qualified.chain(bare).map(|name| name.to_lowercase()).collect();
        let renames = self.options.renames.iter().enumerate();
        let renames = renames.filter(|(_, rename)| names.contains(&rename.from.to_lowercase()));
        renames.map(|(number, rename)| (number, rename.to.as_str())).collect()
    }

    pub fn used(&mut self, rename: usize) {
        self.used_renames.insert(rename);
    }

    pub fn error(&mut self, error: Diagnostic) {
        self.errors.push(error);
    }

    /// A difference at `path` in the new spec that no flag can get past.
    pub fn refuse(&mut self, path: &[&str], what: &str, help: &str) {
        let message = format!("cannot migrate {}: {what}", self.table());
        self.errors.push(self.new.error(path, "cannot_migrate", message).help(help));
    }

    /// A step that loses `what`, which the old spec has at `path`. `otherwise` is a way to keep it.
    pub fn lose(&mut self, path: &[&str], what: &str, otherwise: &str) {
        if self.options.allow_loss {
            return self.losses.push(format!("{} loses {what}.", self.table()));
        }
        let error = self.old.error(path, "would_lose", format!("{} would lose {what}", self.table()));
        self.errors.push(error.help(format!("{otherwise}, or accept the loss with `--allow-loss`")));
    }

    /// The losses that were allowed.
    pub fn finish(mut self) -> Result<Vec<String>, Diagnostics> {
        let renames = self.options.renames.iter().enumerate();
        for (_, Rename { from, to }) in renames.filter(|(number, _)| !self.used_renames.contains(number)) {
            let help = "name a column of OLD and then one of NEW; if NEW has both, write `TABLE.OLD=NEW`";
            let message = format!("`--rename {from}={to}` renames nothing");
            self.errors.push(Diagnostic::error("unknown_column", message).help(help));
        }
        if self.errors.is_empty() { Ok(self.losses) } else { Err(Diagnostics::sorted(self.errors)) }
    }
}
