//! Breaks long lines. Only in a finished line is the length known, with its indentation and dbt's Jinja.
//!
//! It changes nothing but white space between words, so SQL and Jinja mean what they did.

pub(crate) const WIDTH: usize = 120;

/// A line may break before these words. Of two at one depth of brackets, the lower rank is the better.
const WORDS: &[(usize, &[&str])] = &[
    (CLAUSE, &["FROM ", "WHERE ", "GROUP BY ", "HAVING ", "ORDER BY "]),
    (1, &["WHEN ", "THEN ", "ELSE ", "OVER ", "ON ", "ROWS "]),
    (2, &["OR "]),
    (3, &["AND "]),
    (5, &["~ ", "+ ", "| ", "|| ", "<> ", "> ", "< ", "IS DISTINCT ", "IN ", "AS "]),
];
const CLAUSE: usize = 0;
const AFTER_COMMA: usize = 4;
const AFTER_BRACKET: usize = 8;
const PER_BRACKET: usize = 10;

/// What a character is part of.
#[derive(Clone, Copy, Default)]
struct Place {
    may_have_jinja: bool,
    /// The quote that will end a literal or name in SQL.
    sql_quote: Option<char>,
    in_jinja: bool,
    /// The quote that will end a string in Jinja.
    jinja_quote: Option<char>,
    is_escaped: bool,
    depth: usize,
}

/// Where a line can end. `rank` is lower for a better place.
struct Break {
    at: usize,
    rank: usize,
    place: Place,
}

/// One line of plain SQL, as lines that each end in a newline.
pub(crate) fn sql_line(line: &str, width: usize) -> String {
    // Engines differ on whether a backslash escapes a quote, or carries a comment on.
    if line.len() <= width || line.contains('\\') {
        return format!("{line}\n");
    }
    fold_to(line, width, Place::default())
}

/// A file of a dbt project.
pub(crate) fn jinja(text: &str) -> String {
    fold_to(text, WIDTH, Place { may_have_jinja: true, ..Place::default() })
}

/// Leaves `kept` as it is: the user's own SQL, whose literals may be spelled in any way.
pub(crate) fn jinja_around(text: &str, kept: &str) -> String {
    match text.rsplit_once(kept) {
        Some((before, after)) => [jinja(before).trim_end_matches('\n'), kept, &jinja(after)].concat(),
        None => jinja(text),
    }
}

fn fold_to(text: &str, width: usize, mut place: Place) -> String {
    let mut folded = String::with_capacity(text.len());
    for line in text.lines() {
        place.sql_quote = None;
        let margin = " ".repeat(line.len() - line.trim_start_matches(' ').len());
        if !place.in_jinja && line.trim_start().starts_with("--") {
            fold_comment(line, &margin, width, &mut folded);
            continue;
        }
        let (mut start, mut rest, depth) = (String::new(), line, place.depth);
        loop {
            let (breaks, end) = scan(rest, place, width.saturating_sub(start.len()));
            let Some(chosen) = choose(rest, &breaks, width.saturating_sub(start.len())) else {
                folded.extend([&start, rest, "\n"]);
                place = end;
                break;
            };
            let (before, after) = rest.split_at(chosen.at);
            // Two strings in a row are one in Jinja.
            let quote = chosen.place.jinja_quote.map(String::from).unwrap_or_default();
            folded.extend([start.as_str(), if quote.is_empty() { before.trim_end() } else { before }, &quote, "\n"]);
            let is_clause = chosen.rank == CLAUSE + depth * PER_BRACKET;
            (start, rest, place) =
                (format!("{margin}{}{quote}", if is_clause { "" } else { "    " }), after, chosen.place);
        }
    }
    folded
}

fn choose<'a>(line: &str, breaks: &'a [Break], width: usize) -> Option<&'a Break> {
    let (limit, _) = line.char_indices().nth(width)?;
    let margin = line.len() - line.trim_start().len();
    let usable = || breaks.iter().filter(|it| it.at > margin + 8);
    let rank = |it: &&Break| it.rank + if it.at < margin + limit.saturating_sub(margin) / 4 { 100 } else { 0 };
    usable().filter(|it| it.at < limit).rev().min_by_key(rank).or_else(|| usable().next())
}

/// The line's breaks up to the first that is past `width`, and the place where that reading ends.
fn scan(line: &str, mut place: Place, width: usize) -> (Vec<Break>, Place) {
    let (mut breaks, mut previous) = (Vec::<Break>::new(), [' '; 2]);
    for (count, (at, character)) in line.char_indices().enumerate() {
        let rest = &line[at..];
        let is_open = place.jinja_quote.is_none() && (place.in_jinja || place.sql_quote.is_none());
        let is_sql = is_open && !place.in_jinja;
        if is_sql && (rest.starts_with("--") || (place.may_have_jinja && rest.starts_with("{#"))) {
            breaks.push(Break { at, rank: 1, place });
            break;
        }
        let word = || WORDS.iter().find(|(_, words)| words.iter().any(|word| rest.starts_with(word)));
        let kind = match previous {
            _ if character == ' ' => None,
            [_, ' '] if place.jinja_quote.is_some() => Some(1000),
            _ if !is_open => None,
            [',', ' '] => Some(AFTER_COMMA),
            [_, ' '] if line[..at].ends_with(" DISTINCT ") => Some(60),
            [_, ' '] if rest.starts_with("AND ") && line[..at].rsplit(' ').nth(2) == Some("BETWEEN") => Some(25),
            [_, ' '] if let Some((rank, _)) = word() => Some(*rank),
            ['{' | 'S', ' '] => Some(60),
            [_, ' '] if rest.starts_with('}') => Some(60),
            [_, ' '] => Some(25),
            [_, '(' | '['] if !rest.starts_with([')', ']']) && (place.in_jinja || previous[1] == '(') => {
                Some(AFTER_BRACKET)
            }
            _ => None,
        };
        breaks.extend(kind.map(|kind| Break { at, rank: place.depth * PER_BRACKET + kind, place }));
        if kind.is_some() && count > width && at > line.len() - line.trim_start().len() + 8 {
            break;
        }
        place.read(previous[1], character);
        previous = [previous[1], character];
    }
    (breaks, place)
}

impl Place {
    fn read(&mut self, previous: char, character: char) {
        if let Some(quote) = self.jinja_quote {
            self.jinja_quote = Some(quote).filter(|_| self.is_escaped || character != quote);
            self.is_escaped = !self.is_escaped && character == '\\';
            return;
        }
        let is_plain = !self.may_have_jinja;
        match (self.in_jinja, previous, character) {
            (false, '{', '{' | '%') if !is_plain => (self.in_jinja, self.depth) = (true, self.depth + 1),
            (true, '}' | '%', '}') => (self.in_jinja, self.depth) = (false, self.depth.saturating_sub(1)),
            (true, _, '\'' | '"') => self.jinja_quote = Some(character),
            (false, ..) if self.sql_quote.is_some() => self.sql_quote = self.sql_quote.filter(|it| *it != character),
            (false, _, '\'' | '"' | '`') => self.sql_quote = Some(character),
            // A doubled bracket is part of a T-SQL name.
            (false, _, '[') | (false, ']', ']') if is_plain => self.sql_quote = Some(']'),
            (_, _, '(' | '[') | (true, _, '{') => self.depth += 1,
            (_, _, ')' | ']') => self.depth = self.depth.saturating_sub(1),
            // The first brace of a tag's end has a space before it, and a dict's has none.
            (true, _, '}') if previous != ' ' => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
    }
}

/// Breaks between words, and never inside a tag.
fn fold_comment(line: &str, margin: &str, width: usize, folded: &mut String) {
    let text = line.trim_start().trim_start_matches('-');
    let start = format!("{margin}-- {}", if text.starts_with("  ") { "    " } else { "" });
    let mut line = line.to_owned();
    while let Some((limit, _)) = line.char_indices().nth(width) {
        let is_outside = |at: &usize| *at > start.len() && line[..*at].rfind("{{") <= line[..*at].rfind("}}");
        let spaces = || line.match_indices(' ').map(|(at, _)| at);
        let fitting = spaces().take_while(|at| *at <= limit).filter(is_outside).last();
        let Some(at) = fitting.or_else(|| spaces().find(is_outside)) else { break };
        folded.extend([line[..at].trim_end(), "\n"]);
        line = format!("{start}{}", line[at..].trim_start());
    }
    folded.extend([&line, "\n"]);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fold(text: &str, width: usize) -> String {
        fold_to(text, width, Place { may_have_jinja: true, ..Place::default() })
    }

    #[test]
    fn no_engines_quoted_name_is_broken() {
        for name in ["[one ]] two, three]", "`one two, three`", "\"one '{{ two, three\""] {
            assert_eq!(
                sql_line(&format!("SELECT first, {name}, last"), 16),
                format!("SELECT first,\n    {name},\n    last\n")
            );
        }
    }

    #[test]
    fn sql_breaks_before_a_clause_and_never_in_a_literal() {
        let line = "  WHEN length(a) > 9 OR b = 'one two three four five six' THEN 1";
        assert_eq!(fold(line, 45), "  WHEN length(a) > 9\n      OR b = 'one two three four five six'\n      THEN 1\n");
        let literal = "'one -- two three four five six'\n";
        assert_eq!(fold(literal, 20), literal);
    }

    #[test]
    fn jinja_breaks_between_arguments_and_else_splits_a_string() {
        assert_eq!(fold("{{ f(first_one, {'a': 1, 'b': 2}) }}", 30), "{{ f(first_one,\n    {'a': 1, 'b': 2}) }}\n");
        assert_eq!(fold("{{ f('it\\'s a rather long text') }}", 24), "{{ f('it\\'s a rather '\n    'long text') }}\n");
    }

    #[test]
    fn a_comment_stays_a_comment() {
        let comment = "-- It's one {{ '\\u007b' }} two three";
        assert_eq!(fold(comment, 20), "-- It's one\n-- {{ '\\u007b' }}\n-- two three\n");
    }
}
