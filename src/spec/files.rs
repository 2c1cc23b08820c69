//! Finding and reading a project's files.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::settings::is_settings_file;
use crate::{Diagnostic, text_file};

const MAX_FOLDER_DEPTH: usize = 8;

/// The dimgen.yml that `paths` name, lie beside or hold; failing that, the working folder's.
pub(super) fn find_settings(paths: &[&Path]) -> Result<Option<PathBuf>, Diagnostic> {
    let is_there = |path: &PathBuf| path.exists() && !path.is_dir();
    let in_folder = |folder: &Path| ["dimgen.yml", "dimgen.yaml"].iter().map(|name| folder.join(name)).find(is_there);
    let near = |path: &&Path| match path.parent() {
        _ if is_settings_file(path) => Some(path.to_path_buf()),
        Some(folder) if path.is_file() => in_folder(folder),
        _ => in_folder(path),
    };
    match distinct(paths.iter().filter_map(near).collect()).as_slice() {
        [] => Ok(in_folder(Path::new(""))),
        [only] => Ok(Some(only.clone())),
        [first, second, ..] => {
            let message = format!("both {} and {} would apply", first.display(), second.display());
            Err(Diagnostic::error("conflict", message).help("run dimgen once for each project"))
        }
    }
}

/// A file itself, or the YAML files directly in a folder. Subfolders are left alone: they hold output and data.
pub(super) fn specs_at(path: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    if !on_disk(path).is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let is_spec = |path: &PathBuf| has_extension(path, &["yml", "yaml"]) && !is_settings_file(path) && !path.is_dir();
    Ok(children(path)?.into_iter().filter(is_spec).collect())
}

/// The specs at `places` that are not among `known`. A place that cannot be read has none.
pub(super) fn specs_besides<'a>(known: &[PathBuf], places: impl Iterator<Item = &'a PathBuf>) -> Vec<PathBuf> {
    let found = distinct(places.cloned().collect()).into_iter().flat_map(|place| specs_at(&place).unwrap_or_default());
    distinct(known.iter().cloned().chain(found).collect()).into_iter().skip(known.len()).collect()
}

/// Drops every later path to the same file.
pub(super) fn distinct(mut paths: Vec<PathBuf>) -> Vec<PathBuf> {
    let mut seen = HashSet::new();
    paths.retain(|path| seen.insert(identity(path)));
    paths
}

/// The same for every spelling of a path.
pub(super) fn identity(path: &Path) -> PathBuf {
    on_disk(path).canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// The working folder is the empty path, so that messages name its files without `./`.
pub(super) fn on_disk(path: &Path) -> &Path {
    if path.as_os_str().is_empty() { Path::new(".") } else { path }
}

/// The files under `folder`, by their path in it. No `extensions` means all files.
pub(super) fn read_folder(folder: &Path, extensions: &[&str]) -> Result<BTreeMap<String, String>, Diagnostic> {
    let mut files = BTreeMap::new();
    let mut pending = vec![(folder.to_owned(), String::new())];
    while let Some((folder, prefix)) = pending.pop() {
        if prefix.matches('/').count() > MAX_FOLDER_DEPTH {
            let message = format!("{} is more than {MAX_FOLDER_DEPTH} folders deep", folder.display());
            return Err(Diagnostic::error("limit", message));
        }
        for path in children(&folder)? {
            let name = format!("{prefix}{}", path.file_name().unwrap_or_default().to_string_lossy());
            if path.is_dir() {
                pending.push((path, name + "/"));
            } else if has_extension(&path, extensions) {
                files.insert(name, normalized(&text_file::read(&path)?));
            }
        }
    }
    Ok(files)
}

/// Output must not depend on the editor or on git's line ends.
pub(crate) fn normalized(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n")
}

pub(super) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    extensions.is_empty()
        || path.extension().is_some_and(|own| extensions.iter().any(|one| own.eq_ignore_ascii_case(one)))
}

/// Sorted, and without hidden files.
fn children(folder: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    let names =
        std::fs::read_dir(on_disk(folder)).and_then(|entries| entries.map(|entry| Ok(entry?.file_name())).collect());
    let mut names: Vec<std::ffi::OsString> = names.map_err(|cause| Diagnostic::io("read", on_disk(folder), &cause))?;
    names.retain(|name| !name.as_encoded_bytes().starts_with(b"."));
    names.sort();
    Ok(names.iter().map(|name| folder.join(name)).collect())
}
