//! Markdown and Mermaid in which the user's text stays text.

/// A name or a piece of SQL, as inline code on one line.
pub(super) fn code(name: impl ToString) -> String {
    let name = name.to_string().replace(['\r', '\n'], " ");
    let longest_run = name.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, pad) = ("`".repeat(longest_run + 1), if longest_run > 0 { " " } else { "" });
    format!("{fence}{pad}{name}{pad}{fence}")
}

pub(super) fn codes<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    names.into_iter().map(code).collect::<Vec<_>>().join(", ")
}

/// Prose on one line, with nothing in it that Markdown would act on.
pub(super) fn text(prose: &str) -> String {
    let line = prose.split_whitespace().collect::<Vec<_>>().join(" ");
    let first_mark = line.find(|c: char| !c.is_ascii_digit());
    let mut escaped = String::new();
    for (at, c) in line.char_indices() {
        let starts_a_list = Some(at) == first_mark && "-+.)=".contains(c);
        if starts_a_list || r"\`*_[]<>#&~$".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

/// The user's description of a column, and then ours.
pub(super) fn described(description: &Option<String>, rule: &str) -> String {
    description.as_ref().map_or(rule.to_owned(), |prose| format!("*{}*<br>{rule}", text(prose)))
}

pub(super) fn table<const N: usize>(headings: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let line = |cells: [String; N]| format!("| {} |\n", cells.map(|cell| cell.replace('|', r"\|")).join(" | "));
    let rows: String = rows.into_iter().map(line).collect();
    format!("{}{}|\n{rows}", line(headings.map(str::to_owned)), "|---".repeat(N))
}

/// A quoted Mermaid label.
pub(super) fn label(name: impl ToString) -> String {
    let escape = |c: char| match c.is_alphanumeric() || " ._-".contains(c) {
        true => c.to_string(),
        false => format!("#{};", u32::from(c)),
    };
    format!("\"{}\"", name.to_string().chars().map(escape).collect::<String>())
}
