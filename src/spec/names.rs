//! What a name may hold.

use crate::Diagnostic;
use crate::model::TableName;

/// What file systems allow in a folder's name. No engine allows much more in a table's or a column's.
const MAX_NAME_BYTES: usize = 255;

pub(super) fn check(name: &str) -> Result<(), Diagnostic> {
    let is_quoted = |(open, close)| name.len() > 2 && name.starts_with(open) && name.ends_with(close);
    if let Some(c) = name.chars().find(|&c| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}')) {
        Err(invalid(format!("a name cannot hold the control character U+{:04X}", u32::from(c))))
    } else if name.is_empty() {
        Err(invalid("a name cannot be empty"))
    } else if name.len() > MAX_NAME_BYTES {
        Err(too_long(name))
    } else if name.trim() != name {
        Err(invalid(format!("`{name}` starts or ends with a space")))
    } else if [('[', ']'), ('"', '"'), ('`', '`')].into_iter().any(is_quoted) {
        Err(invalid(format!("{name} is quoted as in SQL")).help("write the bare name: dimgen quotes it where needed"))
    } else {
        Ok(())
    }
}

pub(super) fn table(text: &str) -> Result<TableName, Diagnostic> {
    let mut parts = text.rsplit('.').map(str::to_owned);
    let (table, schema, catalog) = (parts.next().unwrap_or_default(), parts.next(), parts.next());
    let name = TableName { catalog, schema, table };
    if parts.next().is_some() || name.parts().any(str::is_empty) {
        let error = invalid(format!("`{}` is not a table's name", excerpt(text)));
        return Err(error.help("write TABLE, SCHEMA.TABLE or CATALOG.SCHEMA.TABLE"));
    }
    name.parts().try_for_each(check)?;
    Ok(name)
}

/// A dimension's or fact's name is also that of its output folder, on every system.
pub(super) fn check_folder(name: &TableName) -> Result<(), Diagnostic> {
    let folder = name.to_string();
    if folder.len() > MAX_NAME_BYTES {
        Err(too_long(&folder))
    } else if let Some(c) = folder.chars().find(|c| r#"/\:*?"<>|"#.contains(*c)) {
        Err(invalid(format!("`{folder}` also names a folder, so it cannot hold `{c}`")))
    } else if ["deploy.sql", "load_all.sql"].iter().any(|own| folder.eq_ignore_ascii_case(own)) {
        Err(invalid(format!("`{folder}` also names a folder, and a generated file has that name")))
    } else {
        Ok(())
    }
}

/// The start of a long text, for a message.
pub(super) fn excerpt(text: &str) -> String {
    let start: String = text.chars().take(60).take_while(|&c| c != '\n').collect();
    if start.len() < text.len() { start + "..." } else { start }
}

fn invalid(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("invalid_name", message)
}

fn too_long(name: &str) -> Diagnostic {
    invalid(format!("`{}` is longer than {MAX_NAME_BYTES} bytes", excerpt(name)))
}
