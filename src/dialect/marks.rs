//! Keeps dbt's Jinja apart from SQL and users' text until a file is finished.
//!
//! Control characters, which no spec may hold, mark calls and tags. Only they become Jinja, and all else is escaped.
//! Dialect data and templates write them visibly: `«NAME¦A¦B»` is a call with two arguments of SQL, `«TEXT»` is that
//! text as a Jinja value, and `[[ ]]`, `[% %]` and `[# #]` are dbt's own tags.

pub(crate) const CALL: char = '\u{e}';
pub(crate) const ARGUMENT: char = '\u{f}';
pub(crate) const END_CALL: char = '\u{10}';
pub(crate) const TAG: char = '\u{11}';
pub(crate) const END_TAG: char = '\u{12}';

/// The names of calls that give their one argument as a value, and their arguments as a list.
pub(crate) const VALUE: &str = "";
pub(crate) const LIST: &str = "list";

/// Turns the visible forms of a dialect's spelling into marks, as YAML writes them between double quotes.
pub(super) fn in_data(yaml: &str) -> String {
    yaml.replace('«', "\\x0e").replace('¦', "\\x0f").replace('»', "\\x10")
}

/// Turns the visible forms in a template into marks.
pub(crate) fn in_template(template: &str) -> String {
    let forms = [("[[", "\u{11}["), ("]]", "]\u{12}"), ("[%", "\u{11}%"), ("%]", "%\u{12}")];
    let comments = [("[#", "\u{11}#"), ("#]", "#\u{12}"), ("«", "\u{e}\u{f}"), ("»", "\u{10}")];
    forms.into_iter().chain(comments).fold(template.to_owned(), |text, (form, mark)| text.replace(form, mark))
}

pub(crate) fn call<S: AsRef<str>>(name: &str, arguments: impl IntoIterator<Item = S>) -> String {
    let mut call = format!("{CALL}{name}");
    for argument in arguments {
        call.push(ARGUMENT);
        call += argument.as_ref();
    }
    call.push(END_CALL);
    call
}

pub(crate) fn list<S: AsRef<str>>(items: impl IntoIterator<Item = S>) -> String {
    call(LIST, items)
}

/// `{{ expression }}`.
pub(crate) fn printed(expression: &str) -> String {
    format!("{TAG}[ {expression} ]{END_TAG}")
}
