//! Carries out changes so that a full disk or a read-only folder leaves the old output whole.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::Change;
use crate::Diagnostic;
use crate::spool::Text;

/// Writes every text beside its place first, and only then removes and renames.
pub(crate) fn apply(changes: &[Change]) -> Result<(), Diagnostic> {
    let mut scratch = Scratch::default();
    for Change { path, new, .. } in changes {
        // An orphan gets an empty draft, which shows that its folder can be changed.
        let failed = |cause| Diagnostic::io("write", path, &cause);
        let mut draft = scratch.draft(path).map_err(failed)?;
        for piece in new.iter().flat_map(Text::pieces) {
            draft.write_all(piece.read()?.as_bytes()).map_err(failed)?;
        }
    }
    for (Change { path, new, .. }, draft) in changes.iter().zip(&scratch.drafts) {
        let done = if new.is_some() { fs::rename(draft, path) } else { fs::remove_file(path) };
        done.map_err(|cause| Diagnostic::io("write", path, &cause))?;
    }
    drop(scratch);
    for Change { root, path, .. } in changes.iter().filter(|change| change.new.is_none()) {
        let folders = path.ancestors().skip(1).take_while(|folder| folder != root);
        // Stops at the first folder that still holds something.
        let _ = folders.into_iter().try_for_each(fs::remove_dir);
    }
    Ok(())
}

/// What was made on the way. Dropping it removes the drafts that were not used, and new folders left empty.
#[derive(Default)]
struct Scratch {
    drafts: Vec<PathBuf>,
    /// Parents first.
    new_folders: Vec<PathBuf>,
}

impl Scratch {
    fn draft(&mut self, path: &Path) -> io::Result<File> {
        let absent = path.ancestors().skip(1).take_while(|folder| !folder.as_os_str().is_empty() && !folder.exists());
        for folder in absent.collect::<Vec<_>>().into_iter().rev() {
            fs::create_dir_all(folder)?;
            self.new_folders.push(folder.to_owned());
        }
        let draft = path.with_file_name(format!(".dimgen-{}-{}.tmp", std::process::id(), self.drafts.len()));
        let file = File::create_new(&draft)?;
        self.drafts.push(draft);
        Ok(file)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        for draft in &self.drafts {
            let _ = fs::remove_file(draft);
        }
        for folder in self.new_folders.iter().rev() {
            let _ = fs::remove_dir(folder);
        }
    }
}
