//! Brings a dialect's folder in line with its generated files, and touches nothing else in it.

mod manifest;
mod partial;
mod write;

use std::collections::HashSet;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use manifest::Manifest;
pub(crate) use partial::PartialRun;
pub(crate) use write::apply;

use crate::spool::{Spool, Text, Texts};
use crate::{Diagnostic, Diagnostics, Files};

/// A file that is not as it should be.
pub(crate) struct Change {
    /// The dialect's folder.
    root: PathBuf,
    pub path: PathBuf,
    /// `None` if the file is missing.
    pub old: Option<Text>,
    /// `None` if the file is an orphan.
    pub new: Option<Text>,
}

/// What becomes of dimgen's files that a run does not generate.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Orphans {
    Remove,
    /// They stay in the manifest too, for a later run to remove.
    Keep,
}

/// What must change under `root` for it to hold `files`. Orphans come first and the manifest last.
pub(crate) fn plan(root: &Path, files: Texts, fate: Orphans) -> Result<Vec<Change>, Diagnostics> {
    let previous = manifest(root)?;
    let change = |path: &str, old, new| Change { root: root.to_owned(), path: root.join(path), old, new };
    let (mut changes, mut errors) = (Vec::new(), Vec::new());

    let (mut orphans, mut kept) = (HashSet::new(), Texts::new());
    let mut spool = Spool::bounded();
    for (path, old) in spool.keep_all(listed(root, |path| !files.contains_key(path))?) {
        if fate == Orphans::Keep {
            kept.insert(path, old);
        } else {
            orphans.insert(path.to_lowercase());
            changes.push(change(&path, Some(old), None));
        }
    }

    let listing = (manifest::NAME.to_owned(), Text::Held(manifest::render(files.iter().chain(&kept).collect())?));
    for (path, new) in files.into_iter().chain([listing]) {
        match read(root, &path) {
            Err(error) => errors.push(error),
            // Where the disk ignores letter case, removing the orphan removes this file.
            Ok(Some(old)) if new.is(&old)? && !orphans.contains(&path.to_lowercase()) => {}
            Ok(Some(old)) if !previous.owns(&path, &old) => {
                errors.push(foreign(&root.join(path), "dimgen did not write it"))
            }
            Ok(old) => changes.push(change(&path, old.map(|old| spool.keep(old)), Some(new))),
        }
    }
    if errors.is_empty() { Ok(changes) } else { Err(Diagnostics::sorted(errors)) }
}

fn manifest(root: &Path) -> Result<Manifest, Diagnostic> {
    Ok(Manifest::parse(&read(root, manifest::NAME)?.unwrap_or_default()))
}

/// The `wanted` files of the manifest that are there, and still dimgen's.
fn listed(root: &Path, wanted: impl Fn(&str) -> bool) -> Result<Files, Diagnostic> {
    let manifest = manifest(root)?;
    let owned = |path: &str| Some((path.to_owned(), read(root, path).ok()?.filter(|text| manifest.owns(path, text))?));
    Ok(manifest.paths().filter(|path| wanted(path)).filter_map(owned).collect())
}

/// The text of a file, if it exists, whatever git or an editor did to its line ends.
fn read(root: &Path, path: &str) -> Result<Option<String>, Diagnostic> {
    let is_name = |part: &str| Path::new(part).components().eq([Component::Normal(part.as_ref())]);
    if !path.split('/').all(is_name) || path.contains(char::is_control) {
        return Err(Diagnostic::error("invalid_name", format!("`{path}` is not a path inside the output folder")));
    }
    let (mut place, mut is_file) = (root.to_owned(), false);
    for part in path.split('/') {
        place.push(part);
        match place.symlink_metadata() {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
            Err(cause) => return Err(Diagnostic::io("write", &place, &cause)),
            Ok(found) if found.is_symlink() => return Err(foreign(&place, "it is a link, which may lead elsewhere")),
            Ok(found) => is_file = found.is_file(),
        }
    }
    if !is_file {
        return Err(foreign(&place, "it is not a file"));
    }
    let bytes = std::fs::read(&place).map_err(|cause| Diagnostic::io("read", &place, &cause))?;
    Ok(Some(crate::spec::normalized(&String::from_utf8_lossy(&bytes))))
}

fn foreign(path: &Path, reason: &str) -> Diagnostic {
    let error = Diagnostic::error("foreign_file", format!("{} is in the way: {reason}", path.display()));
    error.help("move it, or choose another folder with `--out`")
}
