//! Breaks a finished file's long lines. Only here is their length known, since a call's Jinja is longer than its mark.
//!
//! It changes nothing but white space between words, so SQL and Jinja mean what they did.

pub(super) const WIDTH: usize = 120;
/// A line may break before these words, the best first.
const CLAUSES: &[&str] = &["WHEN ", "THEN ", "ELSE ", "OR ", "AND ", "OVER ", "ON ", "ORDER ", "FROM ", "WHERE "];

/// What a character is part of.
#[derive(Clone, Copy, Default)]
struct Place {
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

pub(super) fn fold(text: &str) -> String {
    fold_to(text, WIDTH)
}

/// Leaves `kept` as it is: the user's own SQL, whose literals may be spelled in any way.
pub(super) fn fold_around(text: &str, kept: &str) -> String {
    match text.rsplit_once(kept) {
        Some((before, after)) => [fold(before).trim_end_matches('\n'), kept, &fold(after)].concat(),
        None => fold(text),
    }
}

fn fold_to(text: &str, width: usize) -> String {
    let (mut folded, mut place) = (String::with_capacity(text.len()), Place::default());
    for line in text.lines() {
        place.sql_quote = None;
        let margin = " ".repeat(line.len() - line.trim_start_matches(' ').len());
        if !place.in_jinja && line.trim_start().starts_with("--") {
            fold_comment(line, &margin, width, &mut folded);
            continue;
        }
        let mut line = line.to_owned();
        loop {
            let (breaks, end) = scan(&line, place);
            let Some(chosen) = choose(&line, &breaks, margin.len() + 8, width) else {
                folded.extend([&line, "\n"]);
                place = end;
                break;
            };
            let (before, after) = line.split_at(chosen.at);
            // Two strings in a row are one in Jinja.
            let quote = chosen.place.jinja_quote.map(String::from).unwrap_or_default();
            folded.extend([if quote.is_empty() { before.trim_end() } else { before }, &quote, "\n"]);
            line = format!("{margin}    {quote}{after}");
            place = Place { jinja_quote: None, ..chosen.place };
        }
    }
    folded
}

/// `shortest` keeps each break from leaving the rest as long as it was.
fn choose<'a>(line: &str, breaks: &'a [Break], shortest: usize, width: usize) -> Option<&'a Break> {
    let (limit, _) = line.char_indices().nth(width)?;
    let usable = || breaks.iter().filter(|it| it.at > shortest);
    let rank = |it: &&Break| it.rank + if it.at < limit / 3 { 100 } else { 0 };
    usable().filter(|it| it.at < limit).rev().min_by_key(rank).or_else(|| usable().next())
}

/// The line's breaks, and the place at its end.
fn scan(line: &str, mut place: Place) -> (Vec<Break>, Place) {
    let (mut breaks, mut previous) = (Vec::new(), [' '; 2]);
    for (at, character) in line.char_indices() {
        let rest = &line[at..];
        let is_open = place.jinja_quote.is_none() && (place.in_jinja || place.sql_quote.is_none());
        if is_open && !place.in_jinja && (rest.starts_with("--") || rest.starts_with("{#")) {
            breaks.push(Break { at, rank: 0, place });
            break;
        }
        let kind = match previous {
            _ if character == ' ' => None,
            [_, ' '] if place.jinja_quote.is_some() => Some(1000),
            _ if !is_open => None,
            [',', ' '] => Some(1),
            [_, ' '] if !place.in_jinja && CLAUSES.iter().any(|word| rest.starts_with(word)) => Some(0),
            [_, ' '] if rest.starts_with(['~', '+', '|']) || rest.starts_with("AS ") => Some(3),
            ['{', ' '] | ['S', ' '] => Some(60),
            [_, ' '] if rest.starts_with('}') => Some(60),
            [_, ' '] => Some(25),
            [_, '(' | '['] if !rest.starts_with([')', ']']) && (place.in_jinja || previous[1] == '(') => Some(6),
            _ => None,
        };
        breaks.extend(kind.map(|kind| Break { at, rank: place.depth * 10 + kind, place }));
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
        match (self.in_jinja, previous, character) {
            (false, '{', '{' | '%') => (self.in_jinja, self.depth) = (true, self.depth + 1),
            (true, '}' | '%', '}') => (self.in_jinja, self.depth) = (false, self.depth.saturating_sub(1)),
            (true, _, '\'' | '"') => self.jinja_quote = Some(character),
            (false, ..) if self.sql_quote.is_some() => self.sql_quote = self.sql_quote.filter(|it| *it != character),
            (false, _, '\'' | '"') => self.sql_quote = Some(character),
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
    use super::fold_to as fold;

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
