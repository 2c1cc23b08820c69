//! What a name suggests about a housekeeping or audit column.

use super::draft::Part;
use super::words::{self, among};
use crate::csv_file::loose;

/// Words that say that a column is the warehouse's own.
const MARKS: &str = "dw w etl dbt meta sys audit fivetran airbyte";
/// Words that say whose column it is, or what type, but not what it means.
const NOISE: &str = "scd scd2 row record is date time timestamp at on utc flag";

/// The usual names of each housekeeping column, the surest first. After the `?` come names that attributes have too.
const HOUSEKEEPING: &[(Part, &str)] = &[
    (
        Part::ValidFrom,
        "validfrom effectivefrom effectivestart validstart activefrom versionstart starteffective startvalid \
         ? effective start from",
    ),
    (
        Part::ValidTo,
        "validto effectiveto effectiveend validend activeto versionend endeffective endvalid ? expiry end to",
    ),
    (Part::CurrentFlag, "current currentversion latest latestversion mostrecent ? active valid"),
    (Part::Version, "versionnumber ? version"),
    (Part::Hash, "hash hashdiff hashvalue changehash type2hash 2hash"),
    (Part::ChangeReason, "changereason"),
    (Part::DeletedFlag, "deleted softdeleted"),
    (Part::InferredFlag, "inferred inferredmember placeholder"),
    (Part::DurableKey, "durablekey supernaturalkey"),
];

/// A part that a name suggests.
#[derive(Clone, Copy)]
pub(super) struct Suggestion {
    pub part: Part,
    /// Of two columns, the lower wins.
    pub rank: usize,
    /// Whether an ordinary attribute could have this name.
    pub is_weak: bool,
}

/// The words that carry a name's meaning: `valid` and `from` for `DW_ValidFromDate`.
fn meaning(words: &[String]) -> Vec<&str> {
    words.iter().map(String::as_str).filter(|word| !among(word, MARKS) && !among(word, NOISE)).collect()
}

pub(super) fn housekeeping(name: &str) -> Option<Suggestion> {
    let words = words::standard(name);
    let stem = if loose(name).contains("durable") { "durablekey".to_owned() } else { meaning(&words).concat() };
    let is_of_the_row = name.starts_with('_') || words.iter().any(|word| among(word, "row record scd scd2 dw etl"));
    HOUSEKEEPING.iter().find_map(|&(part, names)| {
        let rank = names.split(' ').position(|name| name == stem)?;
        let is_common = names.split(' ').take(rank).any(|name| name == "?");
        let is_date = matches!(part, Part::ValidFrom | Part::ValidTo);
        Some(Suggestion { part, rank, is_weak: is_common && !(is_date && is_of_the_row) })
    })
}

/// Whether a name starts as the warehouse's own columns do, such as `etl_source`.
pub(super) fn is_marked(name: &str) -> bool {
    matches!(&words::standard(name)[..], [first, _, ..] if among(first, "etl dw dbt fivetran airbyte"))
}

/// For a date or timestamp: `InsertedDate`, `last_modified`.
pub(super) fn audit_moment(name: &str) -> Option<Suggestion> {
    let words = words::standard(name);
    let is_marked = name.starts_with('_') || words.iter().any(|word| among(word, MARKS) || among(word, "row record"));
    let (part, is_common) = match meaning(&words)[..] {
        ["insert" | "load" | "ingest" | "batch"] => (Part::InsertedAt, false),
        ["create"] => (Part::InsertedAt, true),
        ["last", "load" | "sync"] | ["sync"] => (Part::UpdatedAt, false),
        ["update"] | ["last", "update" | "change"] => (Part::UpdatedAt, true),
        ["change"] if words.iter().any(|word| word == "at") => (Part::UpdatedAt, true),
        [] | ["run" | "process"] if words.iter().any(|word| among(word, "etl dw")) => (Part::InsertedAt, false),
        _ => return None,
    };
    Some(Suggestion { part, rank: usize::from(!is_marked), is_weak: is_common && !is_marked })
}

/// For a number or text: `batchid`, `Lineage Key`, `UpdateAuditKey`.
pub(super) fn audit_run(name: &str) -> Option<Suggestion> {
    const RUNS: &str = "batch run load lineage audit execution etl pipeline";
    // Alone, these are as often the business's.
    const MARKED_RUNS: &str = "job process package log";
    const OTHERS: &str = "insert create update last by row record id key sk number";
    let words = words::standard(name);
    let has = |list| words.iter().any(|word| among(word, list));
    let is_known = |word: &String| [RUNS, MARKED_RUNS, OTHERS, MARKS].iter().any(|list| among(word, list));
    let is_marked = has(MARKS) || has("insert create update");
    let names_a_run = has(RUNS) || is_marked && has(MARKED_RUNS);
    let is_an_id = has("id key sk") || has("lineage batch") || has("number") && (is_marked || has("run"));
    (words.iter().all(is_known) && names_a_run && is_an_id).then(|| Suggestion {
        part: if has("update last") { Part::UpdatedRun } else { Part::InsertedRun },
        rank: usize::from(!is_marked),
        is_weak: !is_marked && !has("id key sk lineage"),
    })
}

/// Who wrote a row, from which file, or on which day: `created_by`, `source_filename`, `LoadDateKey`.
pub(super) fn is_provenance(name: &str) -> bool {
    const FILES: &str =
        "sourcefile sourcefilename sourcefilepath srcfile srcfilename inputfile inputfilename rescueddata";
    let words = words::standard(name);
    let is_a_date = words.iter().any(|word| among(word, "date timestamp at"));
    matches!(meaning(&words)[..], [.., "insert" | "create" | "load" | "update", "by" | "user"])
        || among(&loose(name), FILES)
        || is_a_date && audit_moment(&without_key(name)).is_some_and(|found| !found.is_weak)
}

/// The name of the date that a key stands for: `valid_from_date` for `ValidFromDateKey`.
pub(super) fn without_key(name: &str) -> String {
    let mut words = words::standard(name);
    words.retain(|word| !among(word, "key sk id"));
    words.join("_")
}

/// Whether a date of this name moves whenever its row is written, as `source_updated_at` does.
pub(super) fn is_write_time(name: &str) -> bool {
    words::standard(name).iter().any(|word| among(word, "insert load ingest update sync extract extracted"))
}

/// For `PreviousRegion`: the part, and the name of the column that it would follow, as [`loose`] gives it.
pub(super) fn follower(name: &str) -> Option<(Part, String)> {
    let name = loose(name);
    let affixes = [
        (Part::Previous, "previous prev prior old", true),
        (Part::Current, "current curr", true),
        (Part::ChangedAt, "changedat changedon changeddate changeat changeon changedate", false),
    ];
    affixes.into_iter().find_map(|(part, affixes, may_lead)| {
        let without = |affix| name.strip_prefix(affix).filter(|_| may_lead).or(name.strip_suffix(affix));
        Some((part, affixes.split(' ').find_map(without)?.to_owned()))
    })
}
