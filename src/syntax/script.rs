//! A place in a run of tokens, with the steps that the engines' grammars are written in.

use std::collections::HashMap;
use std::fmt::Display;

use sqlparser::ast::Visit;
use sqlparser::parser::{Parser, ParserError};
use sqlparser::tokenizer::{Location, Token, TokenWithSpan};

use super::constructs::{self, Part};
use super::respell::{blank_escapes, respell};
use super::round_trip::{self, DEPTH};
use super::{Checked, Fault, Widths, tokens};
use crate::Dialect;

/// sqlparser grows the stack itself, but unoptimised its frames can be larger than the margin that it keeps.
const STACK_PER_LEVEL: usize = if cfg!(debug_assertions) { 256 << 10 } else { 32 << 10 };

/// The most in one statement. sqlparser recurses on joins without counting them as depth.
const JOINS: usize = 1000;

pub(super) struct Script {
    pub dialect: Dialect,
    parser: Parser<'static>,
    /// The strings that [`blank_escapes`] may have changed, by token index, as they were.
    strings: HashMap<usize, String>,
    end: Location,
    depth: usize,
    widths: Option<Widths>,
}

impl Script {
    /// Reads all of `tokens` with `grammar`.
    pub fn run(dialect: Dialect, tokens: Vec<TokenWithSpan>, grammar: impl FnOnce(&mut Self) -> Checked) -> Checked {
        Self::run_at(0, dialect, tokens, grammar)
    }

    /// Reads tokens that lie inside this script, such as those of a quoted body.
    pub fn inner(&self, tokens: Vec<TokenWithSpan>, grammar: impl FnOnce(&mut Self) -> Checked) -> Checked {
        Self::run_at(self.depth, self.dialect, tokens, |script| script.measuring(self.widths.as_ref()).nested(grammar))
    }

    /// From here on, what is read is measured too.
    pub fn measuring(&mut self, widths: Option<&Widths>) -> &mut Self {
        self.widths = widths.cloned();
        self
    }

    fn run_at(
        depth: usize,
        dialect: Dialect,
        tokens: Vec<TokenWithSpan>,
        grammar: impl FnOnce(&mut Self) -> Checked,
    ) -> Checked {
        let mut tokens = respell(dialect, tokens)?;
        let mut strings = HashMap::new();
        for (index, TokenWithSpan { token, .. }) in tokens.iter_mut().enumerate() {
            strings.extend(tokens::string(token).map(|text| (index, text.to_owned())));
            blank_escapes(token);
        }
        let stack = stack_for(&tokens)?;
        let end = tokens.last().map_or(Location::new(1, 1), |token| token.span.end);
        let mut script =
            Self { dialect, parser: round_trip::parser(dialect, tokens), strings, end, depth, widths: None };
        stacker::maybe_grow(stack, stack + stack / 4, || {
            grammar(&mut script)?;
            if script.at_end() { Ok(()) } else { script.expected("nothing more") }
        })
    }

    /// Reads a part that may hold more of its own kind.
    pub fn nested(&mut self, grammar: impl FnOnce(&mut Self) -> Checked) -> Checked {
        if self.depth == DEPTH {
            return Err(self.locate(ParserError::RecursionLimitExceeded));
        }
        self.depth += 1;
        grammar(self)?;
        self.depth -= 1;
        Ok(())
    }

    pub fn peek(&self) -> &TokenWithSpan {
        self.parser.peek_token_ref()
    }

    pub fn next(&mut self) -> TokenWithSpan {
        self.parser.next_token()
    }

    pub fn at_end(&self) -> bool {
        self.peek().token == Token::EOF
    }

    /// Whether `pattern` (see [`tokens::starts_with`]) comes after `skipped` more tokens.
    pub fn sees_after(&self, skipped: usize, pattern: &str) -> bool {
        tokens::starts_with((self.parser.index() + skipped..).map(|index| self.parser.token_at(index)), pattern)
    }

    pub fn sees(&self, pattern: &str) -> bool {
        self.sees_after(0, pattern)
    }

    /// Steps over `pattern` if it comes next.
    pub fn eat(&mut self, pattern: &str) -> bool {
        let seen = self.sees(pattern);
        if seen {
            pattern.split(' ').for_each(|_| self.parser.advance_token());
        }
        seen
    }

    pub fn expect(&mut self, pattern: &str) -> Checked {
        if self.eat(pattern) { Ok(()) } else { self.expected(&format!("`{}`", pattern.replace('|', "` or `"))) }
    }

    pub fn expected<T>(&self, what: &str) -> Checked<T> {
        let found = if self.at_end() { "the end".to_owned() } else { format!("`{}`", self.peek().token) };
        self.refuse(format!("expected {what}, found {}", found.lines().next().unwrap_or_default()))
    }

    pub fn refuse<T>(&self, message: impl Into<String>) -> Checked<T> {
        Err(Fault::new(self.here(), message))
    }

    fn here(&self) -> Location {
        if self.at_end() { self.end } else { self.peek().span.start }
    }

    /// One or more of `item`, between commas. Returns how many.
    pub fn list(&mut self, mut item: impl FnMut(&mut Self) -> Checked) -> Checked<usize> {
        let mut count = 1;
        item(self)?;
        while self.eat(",") {
            item(self)?;
            count += 1;
        }
        Ok(count)
    }

    pub fn bracketed_list(&mut self, item: impl FnMut(&mut Self) -> Checked) -> Checked {
        self.expect("(")?;
        self.list(item)?;
        self.expect(")")
    }

    /// Statements between semicolons, to the end.
    pub fn each_statement(&mut self, statement: impl Fn(&mut Self) -> Checked) -> Checked {
        while !self.at_end() {
            if !self.sees(";") {
                statement(self)?;
            }
            if !self.at_end() {
                self.expect(";")?;
            }
        }
        Ok(())
    }

    /// The value of the string literal that comes next.
    pub fn string(&mut self) -> Checked<String> {
        let Some(text) = self.strings.remove(&self.parser.index()) else { return self.expected("a string") };
        self.parser.advance_token();
        Ok(text)
    }

    pub fn sees_string(&self) -> bool {
        tokens::string(&self.peek().token).is_some()
    }

    /// A name, with or without dots.
    pub fn name(&mut self) -> Checked {
        loop {
            if !matches!(self.peek().token, Token::Word(_)) {
                return self.expected("a name");
            }
            self.parser.advance_token();
            if !self.eat(".") {
                return Ok(());
            }
        }
    }

    pub fn statement(&mut self) -> Checked {
        // sqlparser would take these for the parts of some other engine's procedure.
        if self.sees("END|IF|CASE|WHILE|RAISE|RETURN|DECLARE|PRINT|THROW") {
            return self.expected("a statement");
        }
        self.part(Parser::parse_statement)
    }

    pub fn query(&mut self) -> Checked {
        self.part(Parser::parse_query)
    }

    pub fn expression(&mut self) -> Checked {
        self.part(Parser::parse_expr)
    }

    pub fn data_type(&mut self) -> Checked {
        self.part(Parser::parse_data_type)
    }

    /// The query of a view.
    pub fn view(&mut self) -> Checked {
        self.read(Part::View, Parser::parse_query)
    }

    pub fn source_query(&mut self) -> Checked {
        self.read(Part::SourceQuery, Parser::parse_query)
    }

    pub fn part<T: Display + PartialEq + Visit>(
        &mut self,
        parse: impl Fn(&mut Parser<'static>) -> Result<T, ParserError>,
    ) -> Checked {
        self.read(Part::Generated, parse)
    }

    /// Has sqlparser read what comes next, sees that the engine has all of it, and puts it through the round trip.
    fn read<T: Display + PartialEq + Visit>(
        &mut self,
        part: Part,
        parse: impl Fn(&mut Parser<'static>) -> Result<T, ParserError>,
    ) -> Checked {
        let start = self.parser.index();
        let tree = parse(&mut self.parser).map_err(|error| self.locate(error))?;
        let source: Vec<_> = (start..self.parser.index()).map(|index| self.parser.token_at(index)).collect();
        round_trip::check(self.dialect, &source, &tree, parse)?;
        self.widths.iter().for_each(|widths| widths.measure(&tree, part == Part::View));
        constructs::check(self.dialect, &source, &tree, part)
    }

    /// sqlparser gives a position only as the end of its message.
    fn locate(&self, error: ParserError) -> Fault {
        let (ParserError::ParserError(text) | ParserError::TokenizerError(text)) = error else {
            return Fault::new(self.here(), format!("this is nested more than {DEPTH} levels deep"));
        };
        let placed = text.rsplit_once(" at Line: ").and_then(|(message, place)| {
            let (line, column) = place.split_once(", Column: ")?;
            Some((message, Location::new(line.parse().ok()?, column.parse().ok()?)))
        });
        let (message, at) = placed.unwrap_or((&text, self.here()));
        Fault::new(at, tokens::lower_first(message).replacen("expected:", "expected", 1).replacen("found:", "found", 1))
    }

    /// The options of CREATE SEQUENCE and ALTER SEQUENCE, which sqlparser takes in one order only.
    pub fn sequence(&mut self) -> Checked {
        let _ = self.eat("IF NOT EXISTS") || self.eat("IF EXISTS");
        self.name()?;
        loop {
            if self.eat("AS") {
                self.data_type()?;
            } else if self.eat("OWNED BY") {
                self.name()?;
            } else if self.eat("START|RESTART WITH")
                || self.eat("INCREMENT BY")
                || self.eat("START|INCREMENT|MINVALUE|MAXVALUE|CACHE")
            {
                self.part(Parser::parse_number)?;
            } else if !(self.eat("NO MINVALUE|MAXVALUE|CYCLE|CACHE") || self.eat("CYCLE|RESTART")) {
                return Ok(());
            }
        }
    }
}

/// The bytes of stack that are enough for any statement of `tokens`.
fn stack_for(tokens: &[TokenWithSpan]) -> Checked<usize> {
    tokens.split(|token| token.token == Token::SemiColon).try_fold(0, |most, statement| {
        let joins: Vec<_> = statement.iter().filter(|token| tokens::is(&token.token, "JOIN")).collect();
        if let Some(join) = joins.get(JOINS) {
            return Err(Fault::new(join.span.start, format!("this statement has more than {JOINS} joins")));
        }
        // A chain of ORs is a tree as deep as it is long, and comparing or dropping a tree recurses.
        Ok(most.max((DEPTH + joins.len()) * STACK_PER_LEVEL + statement.len() * 1024))
    })
}
