//! From a name to its words, however they are joined or shortened.

/// The words of housekeeping columns. Each entry is a word, and then its other spellings.
const VOCABULARY: &str = "valid vld, effective eff efft effctv efctv, start strt starts begin beg bgn, from frm, \
    to until till thru through, end ends, expiry exp expr expir exprtn expire expired expires expiration, \
    current curr cur crnt currnt, latest, most, recent, active actv, version ver vrsn, number num no nbr nr, hash checksum, diff, \
    value, change chg changed, reason rsn, deleted delete del, soft, inferred, member, placeholder, durable, \
    supernatural, key, id wid, sk, is, type, date dt dte, time tm, timestamp ts dts dtm dttm tms tmstmp datetime, at, on, \
    utc, flag flg fl ind indicator yn, row, record rec rcd, scd, dw dwh edw, etl elt, dbt, meta, sys, audit, \
    insert ins insrt inserted, create crt crtd created creation, load loaded, ingest ingested ingestion, \
    update upd updt updated modify modified modification, sync synced refresh refreshed, last lst, batch btch, run, \
    lineage, execution exec invocation, job, process proc, package, pipeline workflow, log, by, user";

/// Longer than any name that is made of the vocabulary alone.
const LONGEST_RUN: usize = 40;

/// `DimCustomerID` and `dim_customer_id` both give `dim`, `customer`, `id`.
pub(super) fn split(name: &str) -> Vec<String> {
    as_written(name).iter().map(|word| word.to_lowercase()).collect()
}

/// The same, in the name's own letter case.
pub(super) fn as_written(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let (mut chars, mut before) = (name.chars().peekable(), ' ');
    while let Some(c) = chars.next() {
        let ends_capitals = before.is_uppercase() && chars.peek().is_some_and(|next| next.is_lowercase());
        if !c.is_alphanumeric() || c.is_uppercase() && (!before.is_uppercase() || ends_capitals) {
            spaced.push(' ');
        }
        spaced.extend(c.is_alphanumeric().then_some(c));
        before = c;
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

/// `EFF_STRT_DT` and `effectivestartdate` both give `effective`, `start`, `date`. A run of letters is parted only
/// if all of it is in the vocabulary, so `weekend` stays whole.
pub(super) fn standard(name: &str) -> Vec<String> {
    let parted = |word: String| match pieces(&word) {
        Some(pieces) => pieces.into_iter().map(str::to_owned).collect(),
        None => vec![word],
    };
    split(name).into_iter().flat_map(parted).collect()
}

/// The fewest words of the vocabulary that spell `run`.
fn pieces(run: &str) -> Option<Vec<&'static str>> {
    if run.len() > LONGEST_RUN {
        return None;
    }
    static SPELLINGS: std::sync::LazyLock<std::collections::HashMap<&str, &str>> = std::sync::LazyLock::new(|| {
        let entry = |entry: &'static str| entry.split(' ').filter_map(move |it| Some((it, entry.split(' ').next()?)));
        VOCABULARY.split(", ").flat_map(entry).collect()
    });
    // For each length, the best way to spell that much of the run.
    let mut best = vec![Some(Vec::new())];
    for end in 1..=run.len() {
        let ways = best.iter().enumerate().filter_map(|(start, before)| {
            let (before, word) = (before.as_deref()?, SPELLINGS.get(run.get(start..end)?)?);
            Some([before, &[*word]].concat())
        });
        best.push(ways.min_by_key(Vec::len));
    }
    best.pop().flatten()
}

/// Whether `word` is one of a list with spaces between.
pub(super) fn among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// Enough of a singular to compare two names by: `categories` and `category` give the same.
pub(super) fn singular(word: &str) -> String {
    match word.strip_suffix("ies") {
        Some(stem) => format!("{stem}y"),
        None if ["sses", "ches", "shes", "xes", "tuses"].iter().any(|ending| word.ends_with(ending)) => {
            word.strip_suffix("es").unwrap_or(word).to_owned()
        }
        None if word.ends_with("ss") || word.ends_with("us") => word.to_owned(),
        None => word.strip_suffix('s').unwrap_or(word).to_owned(),
    }
}

/// Whether `short` is `long` with letters left out, as `acct` is of `account`.
pub(super) fn abbreviates(short: &str, long: &str) -> bool {
    let mut letters = long.chars();
    short.len() > 1 && short.chars().next() == long.chars().next() && short.chars().all(|c| letters.any(|it| it == c))
}
