//! `dimgen migrate`.

use std::path::PathBuf;

use super::{Outcome, console, dialect_parser};
use crate::migrate::{Options, Rename, accept, script};
use crate::{Dialect, Project};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The spec, or the folder of specs, that the tables were made from
    old: PathBuf,
    /// The spec or folder that they are to follow
    #[arg(required_unless_present = "accept")]
    new: Option<PathBuf>,
    /// The dialect to write
    #[arg(long, value_name = "NAME", value_parser = dialect_parser(), ignore_case = true)]
    dialect: Dialect,
    /// A column that keeps its values under a new name; may be repeated
    #[arg(long, value_name = "[TABLE.]OLD=NEW", value_parser = rename)]
    rename: Vec<Rename>,
    /// Write the steps that lose data too
    #[arg(long)]
    allow_loss: bool,
    /// Write only the new stamps and definitions, for tables that you have altered by hand; OLD may be left out
    #[arg(long)]
    accept: bool,
}

fn rename(text: &str) -> Result<Rename, &'static str> {
    match text.split_once('=').map(|(from, to)| (from.trim(), to.trim())) {
        Some((from, to)) if !from.is_empty() && !to.is_empty() => Ok(Rename { from: from.into(), to: to.into() }),
        _ => Err("write the old name, `=` and the new name"),
    }
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let old = Project::load(&[self.old])?;
        let new = self.new.map_or_else(|| Ok(old.clone()), |new| Project::load(&[new]))?;
        if self.accept {
            return console::print(&accept(&old, &new, self.dialect)?);
        }
        let options = Options { renames: self.rename, allow_loss: self.allow_loss };
        console::print(&script(&old, &new, self.dialect, &options)?)
    }
}
