//! Writes marked text as the Jinja that dbt reads. Users' text is escaped here and nowhere else.

use std::collections::BTreeSet;

use super::library;
use crate::dialect::marks::{ARGUMENT, CALL, END_CALL, END_TAG, LIST, TAG, VALUE};

/// Past this many bytes a list gets a line for each item.
const LONGEST_LIST: usize = 72;

/// Remembers what the files that it wrote need of the project's macros.
#[derive(Default)]
pub(super) struct Writer {
    pub macros: BTreeSet<String>,
    /// The names that some adapter must quote.
    pub quoted: BTreeSet<String>,
}

enum Part {
    Text(String),
    Jinja(String),
}

impl Writer {
    pub fn write(&mut self, mut marked: &str) -> String {
        let (mut written, mut tags) = (String::with_capacity(marked.len() * 3 / 2), 0);
        loop {
            let (text, mark) = take_until(&mut marked, &[CALL, TAG, END_TAG]);
            if tags == 0 {
                push_escaped(&mut written, text)
            } else {
                self.macros.extend(library::calls(text).map(String::from));
                written += text
            }
            match mark {
                Some(CALL) => {
                    let line = written.rsplit('\n').next().unwrap_or_default();
                    match self.call(&mut marked, line.len() - line.trim_start_matches(' ').len()) {
                        Part::Text(text) if tags == 0 => push_escaped(&mut written, &text),
                        Part::Text(text) => written += &string(&text),
                        Part::Jinja(expression) if tags == 0 => written.extend(["{{ ", &expression, " }}"]),
                        Part::Jinja(expression) => written += &expression,
                    }
                }
                Some(TAG) => {
                    tags += 1;
                    written += if marked.starts_with('[') { "{{" } else { "{" };
                    marked = marked.strip_prefix('[').unwrap_or(marked);
                }
                Some(_) => {
                    tags -= 1;
                    if text.ends_with(']') {
                        written.pop();
                        written.push('}');
                    }
                    written.push('}');
                }
                None => return written,
            }
        }
    }

    /// Reads a call, whose opening mark has been taken. `margin` is the indentation of its line.
    fn call(&mut self, marked: &mut &str, margin: usize) -> Part {
        let (name, mut mark) = take_until(marked, &[ARGUMENT, END_CALL]);
        let mut arguments = Vec::new();
        while mark == Some(ARGUMENT) {
            let mut parts = Vec::new();
            loop {
                let text;
                (text, mark) = take_until(marked, &[CALL, ARGUMENT, END_CALL]);
                push(&mut parts, Part::Text(on_one_line(text)));
                if mark != Some(CALL) {
                    break;
                }
                push(&mut parts, self.call(marked, if name == LIST { margin + 4 } else { margin }));
            }
            arguments.push(parts);
        }

        let only_text = match arguments.as_slice() {
            [parts] => text_of(parts),
            _ => None,
        };
        match (name, only_text) {
            ("dimgen_text", Some(text)) if text.bytes().all(is_plain_everywhere) => {
                return Part::Text(format!("'{text}'"));
            }
            ("dimgen_name", Some(text)) => drop(self.quoted.insert(text.to_owned())),
            _ => {}
        }
        let takes_numbers = name.starts_with("dimgen_") && name != "dimgen_name";
        let arguments: Vec<_> = arguments.iter().map(|parts| expression(parts, takes_numbers)).collect();
        Part::Jinja(match name {
            VALUE => arguments.concat(),
            LIST if arguments.iter().map(String::len).sum::<usize>() > LONGEST_LIST => {
                let indent = " ".repeat(margin);
                let lines: String = arguments.iter().map(|item| format!("\n{indent}    {item},")).collect();
                format!("[{lines}\n{indent}]")
            }
            LIST => format!("[{}]", arguments.join(", ")),
            _ => {
                if !self.macros.contains(name) {
                    self.macros.insert(name.to_owned());
                }
                format!("{name}({})", arguments.join(", "))
            }
        })
    }
}

/// The text before the first of `marks`, and that mark. Both are taken off `marked`.
fn take_until<'a>(marked: &mut &'a str, marks: &[char]) -> (&'a str, Option<char>) {
    let (text, rest) = marked.split_at(marked.find(marks).unwrap_or(marked.len()));
    let mut rest = rest.chars();
    let mark = rest.next();
    *marked = rest.as_str();
    (text, mark)
}

fn push(parts: &mut Vec<Part>, part: Part) {
    match (parts.last_mut(), part) {
        (_, Part::Text(text)) if text.is_empty() => {}
        (Some(Part::Text(last)), Part::Text(text)) => *last += &text,
        (_, part) => parts.push(part),
    }
}

fn text_of(parts: &[Part]) -> Option<&str> {
    match parts {
        [] => Some(""),
        [Part::Text(text)] => Some(text),
        _ => None,
    }
}

fn on_one_line(text: &str) -> String {
    let mut lines = text.split('\n');
    let first = lines.next().unwrap_or_default().to_owned();
    lines.fold(first, |line, next| line + " " + next.trim_start())
}

/// Whether every adapter reads this byte of a string literal as itself.
fn is_plain_everywhere(byte: u8) -> bool {
    (b' '..=b'~').contains(&byte) && !b"'\\$".contains(&byte)
}

fn expression(parts: &[Part], takes_numbers: bool) -> String {
    match text_of(parts) {
        Some(text) if takes_numbers && text.parse::<i64>().is_ok_and(|number| number.to_string() == text) => {
            text.into()
        }
        Some(text) => string(text),
        None => {
            let operand = |part: &Part| match part {
                Part::Text(text) => string(text),
                Part::Jinja(expression) => expression.clone(),
            };
            parts.iter().map(operand).collect::<Vec<_>>().join(" ~ ")
        }
    }
}

/// A Jinja string literal. It holds no brace, since dbt also looks through Jinja with patterns of its own.
pub(super) fn string(text: &str) -> String {
    let quote = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
    let mut literal = String::from(quote);
    for character in text.chars() {
        match character {
            '{' | '}' | '\u{2028}' | '\u{2029}' => literal += &format!("\\u{:04x}", u32::from(character)),
            _ if character.is_control() => literal += &format!("\\u{:04x}", u32::from(character)),
            _ if character == '\\' || character == quote => literal.extend(['\\', character]),
            _ => literal.push(character),
        }
    }
    literal.push(quote);
    literal
}

/// Adds `text` so that Jinja prints it as it is, whatever follows it.
pub(super) fn push_escaped(written: &mut String, text: &str) {
    let mut pieces = text.split('{');
    *written += pieces.next().unwrap_or_default();
    for piece in pieces {
        *written += if piece.is_empty() || piece.starts_with(['%', '#']) { "{{ '\\u007b' }}" } else { "{" };
        *written += piece;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dialect::marks::{call, in_template, list};

    fn written(marked: &str) -> String {
        Writer::default().write(marked)
    }

    #[test]
    fn calls_nest() {
        let name = format!("src.{}", call("dimgen_name", ["it's"]));
        let sum = call("dimgen_add_days", [name.as_str(), "-1"]);
        assert_eq!(written(&sum), r#"{{ dimgen_add_days('src.' ~ dimgen_name("it's"), -1) }}"#);
        let parts = list([call("dimgen_text", ["a"]), call("dimgen_text", ["é"])]);
        assert_eq!(written(&call("dimgen_concat", [parts])), r#"{{ dimgen_concat(["'a'", dimgen_text('é')]) }}"#);
    }

    #[test]
    fn only_marks_become_jinja() {
        let marked = in_template("[[ config(alias=«A») ]] B").replace('A', "{{'\"").replace('B', "{% {#{a} {");
        let expected = r#"{{ config(alias='\u007b\u007b\'"') }} {{ '\u007b' }}% {{ '\u007b' }}#{a} {{ '\u007b' }}"#;
        assert_eq!(written(&marked), expected);
    }
}
