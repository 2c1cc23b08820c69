//! What a name says of a key: its sort, and whose it is.

use super::table_name;
use super::words::{self, among};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sort {
    /// `CustomerKey`, `sk_customerid`.
    Surrogate,
    /// `CustomerAlternateKey`, `customer_nk`.
    Natural,
    Id,
    /// `customer_code`, `CustomerNo`.
    Code,
    Name,
    Plain,
}

/// How well a key's subject agrees with a table's, the best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Owner {
    /// `CustomerID`, or just `id`.
    Same,
    /// `Source Customer ID`.
    Qualified,
    /// `cust_id`.
    Shortened,
    Other,
}

pub(super) struct KeyName {
    pub sort: Sort,
    /// The words that say what it is the key of.
    pub subject: Vec<String>,
}

/// Words that make a key another member's.
const RELATIVES: &str = "parent manager mgr supervisor previous prev prior old next master root to bill ship reports";

/// Parts the endings of keys from a run-together word: `agentid`, `dealeralternatekey`.
fn peeled(word: String) -> Vec<String> {
    const WHOLE: &str = "valid paid grid liquid fluid hybrid void android guid uuid turkey hockey risk task desk disk \
                         mask kiosk";
    let peel = |word: &str, endings: &'static str| {
        let part = |ending| Some((word.strip_suffix(ending).filter(|rest| rest.len() > 1)?.to_owned(), ending));
        endings.split(' ').find_map(part)
    };
    let is_whole = among(&word, "wid skey") || WHOLE.split(' ').any(|whole| word.ends_with(whole));
    match peel(&word, "key sk id code number num name").filter(|_| !is_whole) {
        Some((rest, ending)) => match peel(&rest, "alternate business natural surrogate durable") {
            Some((rest, sort)) => vec![rest, sort.into(), ending.into()],
            None => vec![rest, ending.into()],
        },
        None => vec![word],
    }
}

impl KeyName {
    pub fn of(name: &str) -> Self {
        let words: Vec<_> = words::split(name).into_iter().flat_map(peeled).collect();
        let words: Vec<_> = words.iter().map(String::as_str).collect();
        let (sort, subject) = match &words[..] {
            [rest @ .., "alternate" | "alt" | "business" | "natural" | "source" | "src", "key" | "id"]
            | [rest @ .., "source" | "src", "system" | "sys", "key"]
            | [rest @ .., "bk" | "nk" | "ak"]
            | ["bk" | "nk", rest @ ..] => (Sort::Natural, rest),
            [rest @ .., "surrogate" | "dim" | "dw" | "dwh" | "sk", "key" | "id"]
            | ["dim" | "dw" | "dwh", rest @ .., "id"]
            | [rest @ .., "key" | "sk" | "skey" | "wid" | "fk"]
            | ["sk" | "fk" | "key", rest @ ..] => (Sort::Surrogate, rest),
            [rest @ .., "id" | "uuid" | "guid" | "identifier"] | ["id", rest @ ..] => (Sort::Id, rest),
            [rest @ .., "code" | "cd" | "number" | "no" | "num" | "nbr" | "nr" | "ref" | "reference"] => {
                (Sort::Code, rest)
            }
            [rest @ .., "name" | "nm" | "label"] => (Sort::Name, rest),
            all => (Sort::Plain, all),
        };
        let subject = subject.iter().filter(|word| !among(word, "id dim dw dwh row durable"));
        Self { sort, subject: subject.map(|word| (*word).to_owned()).collect() }
    }

    /// Whether it is the key of a related member, as `ParentAccountKey` is.
    pub fn is_of_a_relative(&self) -> bool {
        self.subject.iter().any(|word| among(word, RELATIVES) || word.starts_with("parent"))
    }

    pub fn owner(&self, table: &[String]) -> Owner {
        let (entity, subject) = (table_name::subject(table), words::singular(&self.subject.concat()));
        let is_tagged = ["dim", "fact", "sk"].iter().any(|tag| subject.strip_prefix(tag) == Some(&entity));
        let last_word = table_name::entity(table).pop().map(|word| words::singular(&word));
        let is_one_word = self.subject.len() == 1;
        match () {
            () if subject.is_empty() || subject == entity || is_tagged => Owner::Same,
            () if self.is_of_a_relative() => Owner::Other,
            () if subject.ends_with(&entity) && (!is_one_word || entity.len() > 3) => Owner::Qualified,
            () if last_word.as_ref() == Some(&subject) => Owner::Shortened,
            () if words::abbreviates(&subject, &entity) && subject.len() * 3 <= entity.len() * 2 => Owner::Shortened,
            () if is_one_word && entity.len() <= 4 && words::abbreviates(&entity, &subject) => Owner::Shortened,
            () => Owner::Other,
        }
    }
}
