//! In a dbt project text must also stay out of Jinja's code, and inside its YAML value.

use std::collections::BTreeSet;

use dimgen::{Dialect, Files};
use serde_json::Value;

use super::generated;
use super::lexer::{Token, tokens};
use crate::random::awkward::Texts;
use crate::random::seeds;

#[test]
fn no_text_becomes_jinja_sql_or_yaml() {
    for seed in seeds(0..4) {
        let [tame, awkward] = [Texts::tame(seed), Texts::awkward(seed, Dialect::Dbt)]
            .map(|texts| Outline::of(&generated(&texts, Dialect::Dbt, seed)));
        assert!(tame.words.contains("ref") && !tame.files.is_empty());
        // Only awkward text needs the macro that escapes a literal.
        let is_new = |word: &&String| !tame.words.contains(*word) && *word != "replace";
        assert_eq!(awkward.words.iter().filter(is_new).collect::<Vec<_>>(), [""; 0], "seed {seed}");
        assert_eq!(awkward.files.len(), tame.files.len());
        for (found, expected) in awkward.files.iter().zip(&tame.files) {
            assert_eq!(found, expected, "seed {seed}");
        }
    }
}

/// What is left of a project without its text.
#[derive(Default)]
struct Outline {
    /// The shape of each file. They are sorted, since their names come from the tables'.
    files: Vec<String>,
    /// The words of all its Jinja code.
    words: BTreeSet<String>,
}

impl Outline {
    fn of(files: &Files) -> Self {
        let mut outline = Self::default();
        for (path, text) in files {
            assert!(path.chars().all(|c| c.is_ascii_alphanumeric() || "_/.".contains(c)), "{path}");
            let shape = match path.ends_with(".yml") {
                true => outline.yaml(&serde_saphyr::from_str(text).unwrap()),
                false => outline.sql(text),
            };
            // This file has just the macros that the others call.
            outline.files.extend(Some(shape).filter(|_| !path.ends_with("/adapters.sql")));
        }
        outline.files.sort();
        outline
    }

    /// dbt renders each string.
    fn yaml(&mut self, value: &Value) -> String {
        match value {
            Value::Object(map) => {
                let entries: String = map.iter().map(|(key, value)| format!("{key}: {},", self.yaml(value))).collect();
                format!("{{{entries}}}")
            }
            Value::Array(items) => format!("[{}]", items.iter().map(|item| self.yaml(item)).collect::<String>()),
            Value::String(text) => {
                self.without_tags(text);
                "text".into()
            }
            other => other.to_string(),
        }
    }

    fn sql(&mut self, text: &str) -> String {
        let shape = |token| match token {
            // A stage of another table is `of_` and that table's letters.
            Token::Bare(word) if !word.starts_with(char::is_numeric) && !word.starts_with("of_") => word + " ",
            Token::Comment => "-- ".into(),
            _ => "? ".into(),
        };
        let mut shapes: Vec<String> = tokens(Dialect::Dbt, &self.without_tags(text)).into_iter().map(shape).collect();
        // A long comment takes several lines.
        shapes.dedup_by(|next, last| next == "-- " && last == "-- ");
        shapes.concat()
    }

    /// Takes in the words of each tag, and leaves a 0 in its place.
    fn without_tags(&mut self, mut text: &str) -> String {
        let mut rest = String::new();
        while let Some(start) = ["{{", "{%", "{#"].iter().filter_map(|opener| text.find(opener)).min() {
            rest += &text[..start];
            rest += " 0 ";
            text = match text[start..].split_at(2) {
                ("{#", comment) => comment.split_once("#}").expect("an open comment").1,
                (opener, code) => self.after_code(code, if opener == "{{" { "}}" } else { "%}" }),
            };
        }
        rest + text
    }

    fn after_code<'a>(&mut self, code: &'a str, closer: &str) -> &'a str {
        let (mut characters, mut word) = (code.chars(), String::new());
        loop {
            let rest = characters.as_str();
            let character = characters.next().expect("an open tag");
            if character.is_alphanumeric() || character == '_' {
                word.push(character);
                continue;
            }
            // Which macros of its own a project has depends on its names.
            let is_code = |word: &String| !word.contains("dimgen_") && !word.starts_with(char::is_numeric);
            self.words.extend(Some(std::mem::take(&mut word)).filter(is_code));
            if let Some(rest) = rest.strip_prefix(closer) {
                return rest;
            }
            if matches!(character, '\'' | '"') {
                while let Some(inner) = characters.next().filter(|inner| *inner != character) {
                    if inner == '\\' {
                        characters.next();
                    }
                }
            }
        }
    }
}
