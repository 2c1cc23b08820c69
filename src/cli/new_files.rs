//! Writes the files of a new project, which are the user's from then on.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::{Outcome, console};
use crate::{Diagnostic, Diagnostics};

/// Writes nothing if one of the files, or the settings of another project, is there already.
pub(super) fn start_project(folder: &Path, files: &[(impl AsRef<str>, impl AsRef<str>)], advice: &str) -> Outcome {
    let paths = files.iter().map(|(name, _)| name.as_ref()).chain(["dimgen.yaml"]).map(|name| folder.join(name));
    let exists = |path: PathBuf| {
        let error = Diagnostic::error("foreign_file", format!("{} exists already", path.display()));
        error.help(format!("nothing was written; {advice}"))
    };
    let in_the_way: Vec<_> = paths.filter(|path| path.symlink_metadata().is_ok()).map(exists).collect();
    if !in_the_way.is_empty() {
        return Err(Diagnostics(in_the_way));
    }
    std::fs::create_dir_all(folder).map_err(|cause| Diagnostic::io("write", folder, &cause))?;
    for (name, text) in files {
        let path = folder.join(name.as_ref());
        let written = std::fs::File::create_new(&path).and_then(|mut file| file.write_all(text.as_ref().as_bytes()));
        written.map_err(|cause| Diagnostic::io("write", &path, &cause))?;
        console::status(&format!("Created {}", path.display()));
    }
    Ok(())
}
