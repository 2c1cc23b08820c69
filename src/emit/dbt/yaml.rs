//! Writes dbt's YAML files from a tree, so that the user's properties can join dimgen's.

use super::jinja;
use crate::sql::fold::WIDTH;
use crate::sql::layout;
use crate::yaml::{Content, Entry, Node};

#[derive(Clone)]
pub(super) enum Yaml {
    /// As it is written.
    Scalar(String),
    List(Vec<Yaml>),
    /// The keys are as they are written.
    Map(Vec<(String, Yaml)>),
}

impl Yaml {
    /// Text that stays text when dbt renders it as Jinja.
    pub fn text(text: &str) -> Self {
        Self::Scalar(scalar(text))
    }

    /// A number, a switch or a word of dimgen's own.
    pub fn bare(value: impl ToString) -> Self {
        Self::Scalar(value.to_string())
    }

    pub fn texts<S: AsRef<str>>(items: impl IntoIterator<Item = S>) -> Self {
        Self::List(items.into_iter().map(|item| Self::text(item.as_ref())).collect())
    }

    /// Leaves out what is `None` or empty.
    pub fn map<'a>(entries: impl IntoIterator<Item = (&'a str, Option<Self>)>) -> Self {
        let stated = entries.into_iter().filter_map(|(key, value)| Some((quoted(key), value.filter(Self::is_stated)?)));
        Self::Map(stated.collect())
    }

    /// What the user wrote for dbt. Its Jinja is dbt's to render.
    pub fn of(node: &Node) -> Self {
        match &node.content {
            Content::Null => Self::bare("null"),
            Content::Scalar { text, quoted: false } if is_word_or_number(text) => Self::bare(text),
            Content::Scalar { text, .. } => Self::Scalar(quoted(text)),
            Content::List(items) => Self::List(items.iter().map(Self::of).collect()),
            Content::Map(entries) => Self::Map(entries.iter().map(Self::entry).collect()),
        }
    }

    pub fn entry(entry: &Entry) -> (String, Self) {
        (quoted(&entry.key), Self::of(&entry.value))
    }

    /// A lone value is a list of one.
    pub fn into_items(self) -> Vec<Self> {
        if let Self::List(items) = self { items } else { vec![self] }
    }

    /// The word, or the first key, that says which test this is.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Scalar(name) => Some(name),
            Self::Map(entries) => entries.first().map(|(key, _)| key.as_str()),
            Self::List(_) => None,
        }
    }

    fn is_stated(&self) -> bool {
        match self {
            Self::List(items) => !items.is_empty(),
            Self::Map(entries) => !entries.is_empty(),
            Self::Scalar(_) => true,
        }
    }

    /// For a template to print `margin` from the left.
    pub fn lines(&self, margin: usize) -> String {
        let mut text = String::new();
        self.write_block(margin, &mut text);
        layout::verbatim(text.trim_matches([' ', '\n']))
    }

    /// On one line, if it holds no list of maps and no map of maps.
    fn inline(&self, may_be_map: bool) -> Option<String> {
        Some(match self {
            Self::Scalar(text) if !text.starts_with('"') && text.contains(',') => format!("\"{text}\""),
            Self::Scalar(text) => text.clone(),
            Self::List(items) => {
                format!("[{}]", items.iter().map(|it| it.inline(false)).collect::<Option<Vec<_>>>()?.join(", "))
            }
            Self::Map(entries) if may_be_map || entries.is_empty() => {
                let entry = |(key, value): &(String, Self)| {
                    Some(format!("{}: {}", Self::Scalar(key.clone()).inline(false)?, value.inline(false)?))
                };
                format!("{{{}}}", entries.iter().map(entry).collect::<Option<Vec<_>>>()?.join(", "))
            }
            Self::Map(_) => return None,
        })
    }

    /// Writes what follows `key:` or `-`, which is `margin` from the left.
    fn write_after(&self, margin: usize, may_be_map: bool, text: &mut String) {
        let used = text.rsplit('\n').next().unwrap_or_default().chars().count();
        let inline = self.inline(may_be_map).filter(|line| used + line.chars().count() < WIDTH || !self.is_stated());
        match (self, inline) {
            (Self::Scalar(line), _) => write_scalar(line, used, margin + 2, text),
            (_, Some(line)) => text.extend([" ", &line, "\n"]),
            _ => {
                text.push('\n');
                self.write_block(margin + 2, text);
            }
        }
    }

    fn write_block(&self, margin: usize, text: &mut String) {
        let spaces = " ".repeat(margin);
        match self {
            Self::Scalar(line) => text.extend([&spaces, line.as_str(), "\n"]),
            Self::Map(entries) => {
                for (key, value) in entries {
                    text.extend([&spaces, key.as_str(), ":"]);
                    value.write_after(margin, key == "arguments", text);
                }
            }
            Self::List(items) => {
                for item in items {
                    text.extend([&spaces, "-"]);
                    if matches!(item, Self::Map(entries) if !entries.is_empty()) {
                        let mut block = String::new();
                        item.write_block(margin + 2, &mut block);
                        text.extend([" ", block.trim_start()]);
                    } else {
                        item.write_after(margin, false, text);
                    }
                }
            }
        }
    }
}

/// YAML reads a line break in a scalar as one space, so a long one breaks at single spaces.
fn write_scalar(scalar: &str, mut used: usize, margin: usize, text: &mut String) {
    let mut words = scalar.split(' ').peekable();
    let mut may_break = false;
    while let Some(word) = words.next() {
        let length = word.chars().count() + 1;
        if may_break && used + length > WIDTH && word.starts_with(|first: char| first != '-') {
            text.extend(["\n", &" ".repeat(margin - 1)]);
            used = margin - 1;
        }
        text.extend([" ", word]);
        used += length;
        may_break = !word.is_empty() && words.peek().is_some();
    }
    text.push('\n');
}

fn is_word_or_number(text: &str) -> bool {
    text.ends_with(|last: char| last.is_ascii_alphanumeric())
        && text.chars().all(|character| character.is_ascii_alphanumeric() || "_.+-".contains(character))
}

/// `text` as a YAML value, which dbt will render as Jinja.
pub(super) fn scalar(text: &str) -> String {
    let mut escaped = String::new();
    jinja::push_escaped(&mut escaped, text);
    quoted(&escaped)
}

/// `text` in YAML, between quotes unless it is plainly text without them.
pub(super) fn quoted(text: &str) -> String {
    const OTHER_VALUES: &[&str] = &["y", "n", "yes", "no", "on", "off", "true", "false", "null"];
    let is_plain = text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.chars().all(|character| character.is_ascii_alphanumeric() || " _.,'-()".contains(character))
        && !text.ends_with([' ', ','])
        && !OTHER_VALUES.iter().any(|word| text.eq_ignore_ascii_case(word));
    if is_plain {
        return text.to_owned();
    }
    let escape = |character: char| match character {
        '"' | '\\' => format!("\\{character}"),
        '\n' => "\\n".into(),
        '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => format!("\\u{:04x}", u32::from(character)),
        _ if character.is_control() => format!("\\u{:04x}", u32::from(character)),
        _ => character.into(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn a_yaml_reader_gets_back_what_was_written() {
        let (long, spaced) = ("word, - it's ".repeat(30) + "end", "a  \\ \"b\": #".repeat(30));
        let tree = Yaml::map([
            ("texts", Some(Yaml::texts(["a, b", "no", "1"]))),
            ("long", Some(Yaml::texts([&long, &spaced]))),
            ("maps", Some(Yaml::List(vec![Yaml::map([("hook", Some(Yaml::text("a: #\n  b\n")))])]))),
            ("empty", Some(Yaml::List(Vec::new()))),
        ]);
        let text = layout::finish(tree.lines(0));
        assert!(text.lines().all(|line| line.len() <= WIDTH || line.contains('#')), "{text}");
        let expected = json!({"texts": ["a, b", "no", "1"], "long": [long, spaced], "maps": [{"hook": "a: #\n  b\n"}]});
        assert_eq!(serde_saphyr::from_str::<Value>(&text).unwrap(), expected);
    }
}
