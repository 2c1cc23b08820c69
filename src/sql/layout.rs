//! Lets templates ignore two chores: indenting a value of several lines, and the comma after a list's last line.
//!
//! Control characters, which no name or literal holds, mark values in the text until [`finish`] lays it out.

use super::fold;

const START: char = '\u{1}';
const END: char = '\u{2}';
const KEPT_NEWLINE: char = '\u{3}';
const UNBROKEN: char = '\u{4}';
/// Stands in a frame for a finished text that is put there later.
pub(crate) const GAP: char = '\u{5}';

/// Users' text, whose lines must stay exactly as they are.
pub(crate) fn verbatim(text: &str) -> String {
    text.replace('\n', KEPT_NEWLINE.encode_utf8(&mut [0; 4]))
}

/// As [`verbatim`], and its line is never folded: users' SQL, or a literal that is spelled in pieces.
pub(crate) fn unbroken(sql: &str) -> String {
    format!("{UNBROKEN}{}", verbatim(sql))
}

/// A value whose later lines take the indentation of the line that it starts on.
pub(crate) fn block(text: &str) -> String {
    format!("{START}{text}{END}")
}

/// For text that is not yet as wide as it will be.
pub(crate) fn finish(text: String) -> String {
    lay_out(text, false)
}

/// For plain SQL, whose long lines are folded too.
pub(crate) fn finish_folded(text: String) -> String {
    lay_out(text, true)
}

fn lay_out(text: String, folds: bool) -> String {
    let indented = indent(text);
    let mut lines = indented.trim_matches('\n').split('\n').map(|line| line.trim_end_matches(' ')).peekable();
    let mut finished = String::with_capacity(indented.len());
    while let Some(line) = lines.next() {
        let next = lines.peek().map(|next| next.trim_start());
        if line.is_empty() && next == Some("") {
            continue;
        }
        let first_word = next.and_then(|next| next.split(' ').next()).unwrap_or_default();
        let ends_list =
            first_word.starts_with(')') || ["SELECT", "INTO", "FROM", "WHERE", "WHEN"].contains(&first_word);
        let is_comment = line.trim_start().starts_with("--");
        let line = line.strip_suffix(',').filter(|_| ends_list && !is_comment).unwrap_or(line);
        if line.contains([KEPT_NEWLINE, UNBROKEN]) {
            finished.extend([&line.replace(KEPT_NEWLINE, "\n").replace(UNBROKEN, ""), "\n"]);
        } else if folds && line.len() > fold::WIDTH {
            finished += &fold::sql_line(line, fold::WIDTH);
        } else {
            finished.extend([line, "\n"]);
        }
    }
    finished
}

fn indent(text: String) -> String {
    let mut indented = String::with_capacity(text.len());
    let (mut line_start, mut margins) = (0, Vec::new());
    for character in text.chars() {
        match character {
            START => margins.push(indented.bytes().skip(line_start).take_while(|byte| *byte == b' ').count()),
            END => drop(margins.pop()),
            '\n' => {
                indented.push('\n');
                line_start = indented.len();
                indented.extend(std::iter::repeat_n(' ', margins.last().copied().unwrap_or(0)));
            }
            _ => indented.push(character),
        }
    }
    indented
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_are_indented_and_lists_lose_their_last_comma() {
        let query = block(&format!("SELECT\n    {},\nFROM t", block("a\n    + b")));
        assert_eq!(finish(format!("(\n  {query}\n)")), "(\n  SELECT\n      a\n          + b\n  FROM t\n)\n");
    }

    #[test]
    fn verbatim_text_is_left_alone() {
        let literal = "'a, \n\n\nb,\nFROM c'";
        assert_eq!(finish(format!("  {}", block(&verbatim(literal)))), format!("  {literal}\n"));
    }
}
