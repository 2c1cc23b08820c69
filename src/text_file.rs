//! Reads a file that another program saved, such as SSMS or a spreadsheet.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::Diagnostic;

/// The most that is read of one file.
const MEGABYTES: u64 = 32;

/// The text of a UTF-8 file, or of a UTF-16 file with a byte-order mark.
pub(crate) fn read(path: &Path) -> Result<String, Diagnostic> {
    read_at_most(path, MEGABYTES)
}

pub(crate) fn read_at_most(path: &Path, megabytes: u64) -> Result<String, Diagnostic> {
    let refuse = |reason: &str| Diagnostic::error("unreadable", format!("cannot read {}: {reason}", path.display()));
    // Even opening a named pipe waits for a writer, who may never come.
    if path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir()) && !is_given_by_the_shell(path) {
        return Err(refuse("it is a pipe, socket or device, not a file"));
    }
    let mut bytes = Vec::new();
    let size = File::open(path)
        .and_then(|file| file.take((megabytes << 20) + 1).read_to_end(&mut bytes))
        .map_err(|error| refuse(&error.to_string()))?;
    if size as u64 > megabytes << 20 {
        return Err(refuse(&format!("it is larger than {megabytes} MB")));
    }
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed || text.contains('\0') {
        return Err(refuse("it is not UTF-8 text").help("save it again as UTF-8 (in Excel, as \"CSV UTF-8\")"));
    }
    Ok(text.into_owned())
}

/// Standard input, and what `<(COMMAND)` stands for.
fn is_given_by_the_shell(path: &Path) -> bool {
    path == Path::new("/dev/stdin")
        || path.parent().is_some_and(|folder| ["/dev/fd", "/proc/self/fd"].map(Path::new).contains(&folder))
}
