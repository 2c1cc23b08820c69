//! Writes YAML with comments, in which no name or description can become anything else.

#[derive(Default)]
pub(super) struct Yaml(pub String);

impl Yaml {
    pub fn line<const N: usize>(&mut self, text: String, guesses: [Option<String>; N]) {
        self.0 += &text;
        let guesses: Vec<_> = guesses.into_iter().flatten().collect();
        if guesses.is_empty() {
            self.0.push('\n');
        } else {
            self.0 += "  ";
            self.comment(&format!("guess: {}", guesses.join("; ")));
        }
    }

    /// One entry of a block: `NAME: {OPTION, ...}`.
    pub fn entry<const N: usize>(&mut self, name: &str, options: &[String], guesses: [Option<String>; N]) {
        self.line(format!("  {}: {{{}}}", scalar(name), options.join(", ")), guesses);
    }

    /// A key and its lines, unless there are none.
    pub fn block(&mut self, key: &str, lines: Self) {
        if !lines.0.is_empty() {
            self.0 += &format!("{key}:\n{}", lines.0);
        }
    }

    /// A comment, on as many lines as it needs.
    pub fn paragraph(&mut self, text: &str) {
        const WIDTH: usize = 118;
        let mut line = String::new();
        for word in text.split_inclusive(' ') {
            if !line.is_empty() && line.len() + word.len() > WIDTH {
                self.comment(line.trim_end());
                line = "  ".to_owned();
            }
            line += word;
        }
        self.comment(&line);
    }

    pub fn comment(&mut self, text: &str) {
        self.0 += &format!("# {}\n", text.replace(is_unprintable, " "));
    }
}

/// What YAML forbids, or takes for the end of a line.
pub(super) fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// `text` as a YAML string, wherever it stands and whichever YAML reads it.
pub(super) fn scalar(text: &str) -> String {
    const NOT_STRINGS: [&str; 12] =
        ["y", "n", "yes", "no", "on", "off", "true", "false", "null", "nan", "inf", "infinity"];
    let is_word =
        text.starts_with(char::is_alphabetic) && text.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '.');
    if is_word && !NOT_STRINGS.contains(&text.to_lowercase().as_str()) {
        return text.to_owned();
    }
    let escaped = text.chars().map(|c| match c {
        '"' | '\\' => format!("\\{c}"),
        '\n' => r"\n".to_owned(),
        c if is_unprintable(c) => format!("\\u{:04x}", u32::from(c)),
        c => c.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

/// The same, but a plain integer or boolean needs no quotes.
pub(super) fn constant(text: &str) -> String {
    let is_integer = text.parse().is_ok_and(|number: i64| number.to_string() == text);
    if is_integer || text.parse::<bool>().is_ok() { text.to_owned() } else { scalar(text) }
}

/// A description, which in a spec may hold line ends and tabs but no other control character.
pub(super) fn prose(text: &str) -> String {
    scalar(&text.replace(|c| is_unprintable(c) && c != '\n' && c != '\t', " "))
}
