//! Reads a table from a CSV with a row for each column.

use std::collections::BTreeMap;

use super::draft::{Column, Draft, Part};
use super::types::Type;
use super::{Input, names, table_name};
use crate::Diagnostic;
use crate::csv_file::{CsvFile, Row, loose};

/// Each heading's usual spellings.
const NAME: &[&str] = &["name", "column name", "column", "field name", "field", "attribute name", "attribute"];
const TYPE: &[&str] = &["data type", "column type", "type"];
const SCD: &[&str] = &["scd type", "scd"];
const SUBTYPE: &[&str] = &["scd subtype", "subtype"];
const TABLE: &[&str] = &["table", "table name", "dimension"];
const SIZE: &[&str] = &["length", "size", "max length", "character maximum length", "precision", "numeric precision"];
const SCALE: &[&str] = &["scale", "numeric scale"];
const NULLABLE: &[&str] = &["nullable", "is nullable", "null"];
const FROM: &[&str] = &["from", "source column"];
const DESCRIPTION: &[&str] = &["description", "comment"];

pub(super) fn read(input: &Input) -> Result<Vec<Draft>, Diagnostic> {
    let headings = [&["name", "type", "scd type", "subtype"], NAME, TYPE, SCD, SUBTYPE].concat();
    let file = CsvFile::parse(&input.path.display().to_string(), input.text, input.delimiter, &headings)?;
    let sheet = Sheet::new(&file)?;
    let mut tables: BTreeMap<&str, Vec<&Row>> = BTreeMap::new();
    let mut table = "";
    for row in &file.rows {
        // People name a table on its first row only.
        table = sheet.cell(row, TABLE).map_or(table, |(_, name)| name);
        tables.entry(table).or_default().push(row);
    }
    let mut notes = Vec::new();
    let stem = input.path.file_stem().unwrap_or_default().to_string_lossy();
    let unnamed = input.table.unwrap_or(&stem);
    if input.table.is_none() && tables.contains_key("") {
        notes.push("The table is named after the file, which is a guess: `--table` names it.".into());
    }
    let tables =
        tables.into_iter().map(|(name, rows)| (table_name::parts(if name.is_empty() { unnamed } else { name }), rows));
    let draft = |(name, rows)| {
        Ok(Draft { name, columns: columns(input, &sheet, rows)?, notes: notes.clone(), ..Draft::default() })
    };
    input.choose("rows below the header", tables.collect())?.into_iter().map(draft).collect()
}

fn columns<'a>(input: &Input, sheet: &Sheet<'a>, rows: Vec<&'a Row>) -> Result<Vec<Column>, Diagnostic> {
    let mut columns = Vec::new();
    let mut seen = BTreeMap::new();
    for row in rows {
        let column = sheet.column(input, row)?;
        // A name can be given once, and so can each housekeeping part.
        let single = column.part.filter(|part| part.is_history() || *part == Part::SurrogateKey);
        let part = single.map(|part| (sheet.at(SUBTYPE).or(sheet.at(SCD)), format!("{part:?}")));
        for claim in [(sheet.at(NAME), column.name.to_lowercase())].into_iter().chain(part) {
            let at = claim.0.unwrap_or_default();
            if let Some(first) = seen.insert(claim, row.number) {
                return Err(sheet.file.error(row, at, format!("row {first} has this too")));
            }
        }
        columns.push(column);
    }
    Ok(columns)
}

/// The file, and the column of each spelling that its header has.
struct Sheet<'a> {
    file: &'a CsvFile,
    columns: BTreeMap<&'static str, usize>,
}

impl<'a> Sheet<'a> {
    fn new(file: &'a CsvFile) -> Result<Self, Diagnostic> {
        let mut columns = BTreeMap::new();
        for heading in [NAME, TYPE, SCD, SUBTYPE, TABLE, SIZE, SCALE, NULLABLE, FROM, DESCRIPTION].concat() {
            columns.extend(file.column(heading)?.map(|column| (heading, column)));
        }
        let sheet = Self { file, columns };
        for (spellings, heading) in [(NAME, "name"), (TYPE, "type")] {
            if sheet.at(spellings).is_none() {
                let error = file.error(&file.header, 0, format!("the header has no `{heading}`"));
                return Err(error.help("the headings are `name`, `type`, `scd type` and `subtype`"));
            }
        }
        Ok(sheet)
    }

    fn at(&self, spellings: &[&str]) -> Option<usize> {
        spellings.iter().find_map(|spelling| self.columns.get(spelling).copied())
    }

    /// The row's cell under a heading and its column, unless it says nothing.
    fn cell(&self, row: &'a Row, spellings: &[&str]) -> Option<(usize, &'a str)> {
        let says_nothing = |text: &str| ["", "-", "n/a", "null"].contains(&text.to_lowercase().as_str());
        spellings.iter().filter_map(|spelling| self.columns.get(spelling)).find_map(|&at| {
            let text = row.cells.get(at)?.trim();
            (!says_nothing(text) || spellings == NAME && !text.is_empty()).then_some((at, text))
        })
    }

    fn column(&self, input: &Input, row: &'a Row) -> Result<Column, Diagnostic> {
        let text = |spellings| self.cell(row, spellings).map(|(_, text)| text);
        let needed = |spellings| {
            text(spellings)
                .ok_or_else(|| self.file.error(row, self.at(spellings).unwrap_or_default(), "this cell is empty"))
        };
        let mut column = Column::new(needed(NAME)?, self.data_type(input, row, needed(TYPE)?)?);
        column.description = text(DESCRIPTION).map(str::to_owned);
        column.from = text(FROM).map(str::to_owned);
        column.part = self.part(row)?;
        if let Some((at, answer)) = self.cell(row, NULLABLE) {
            column.not_null = match loose(answer).as_str() {
                "no" | "n" | "false" | "0" | "notnull" => true,
                "yes" | "y" | "true" | "1" | "x" => false,
                _ => return Err(self.file.error(row, at, format!("`{answer}` is neither yes nor no"))),
            };
        }
        Ok(column)
    }

    fn data_type(&self, input: &Input, row: &'a Row, name: &str) -> Result<Type, Diagnostic> {
        if name.contains('(') != name.contains(')') {
            let error = self.file.error(row, self.at(TYPE).unwrap_or_default(), format!("`{name}` is cut short"));
            return Err(error.help("put a type that holds the delimiter in double quotes, as in \"decimal(12,2)\""));
        }
        // Catalogues give sizes apart, give them to integers too, and write -1 for no limit.
        let is_sized = ["char", "string", "dec", "num"].iter().any(|word| name.to_lowercase().contains(word));
        let sizes = [SIZE, SCALE].into_iter().map_while(|heading| self.cell(row, heading)).map(|(_, size)| size);
        let sizes: Vec<_> = sizes.filter(|size| is_sized && !name.contains('(') && *size != "-1").collect();
        let name = if sizes.is_empty() { name.to_owned() } else { format!("{name}({})", sizes.join(",")) };
        Ok(Type::read(input.dialect, &name))
    }

    fn part(&self, row: &'a Row) -> Result<Option<Part>, Diagnostic> {
        let refuse = |(at, text): (usize, &str), what, help| {
            self.file.error(row, at, format!("`{text}` is no {what}")).help(help)
        };
        let scd = self.cell(row, SCD).map(|cell| {
            let help = "use 0, 1, 1.5, 2, 3, 6, `business key` or `surrogate key`, or leave it empty";
            scd_type(cell.1).or_else(|| role(cell.1)).ok_or_else(|| refuse(cell, "SCD type", help))
        });
        let scd = scd.transpose()?;
        let Some(cell) = self.cell(row, SUBTYPE) else { return Ok(scd) };
        let help = "use `all` or `current` for Type 1, `previous`, `current` or `changed at` beside Type 2 or 3, \
                    or a housekeeping part such as `valid from`, `valid to` or `current flag`";
        subtype(scd, cell.1).map(Some).ok_or_else(|| refuse(cell, "subtype of this SCD type", help))
    }
}

/// `2`, `Type 2` or `SCD2`. A spreadsheet may write `2.0` or `1,5`.
fn scd_type(text: &str) -> Option<Part> {
    let text = text.to_lowercase().replace("scd", "").replace("type", "").replace(',', ".");
    let number: f32 = text.trim_matches([' ', '_', '-']).parse().ok()?;
    let types = [
        (0.0, Part::Type0),
        (1.0, Part::Type1),
        (1.5, Part::Type1_5),
        (2.0, Part::Type2),
        (3.0, Part::Type3),
        (6.0, Part::Type6),
    ];
    types.into_iter().find(|(scd, _)| *scd == number).map(|(_, part)| part)
}

/// A key or a housekeeping column, which either cell may name.
fn role(text: &str) -> Option<Part> {
    match loose(text).as_str() {
        "key" | "businesskey" | "naturalkey" | "bk" | "nk" => Some(Part::BusinessKey),
        "surrogatekey" | "surrogate" | "sk" => Some(Part::SurrogateKey),
        "ignore" | "audit" => Some(Part::LeftOut),
        _ => names::housekeeping(text).map(|suggestion| suggestion.part),
    }
}

fn subtype(scd: Option<Part>, text: &str) -> Option<Part> {
    use Part::*;
    match (scd, loose(text).as_str()) {
        (Some(Type1), "all" | "allversions" | "allrows" | "allhistory") | (Some(Type3), "current" | "currentvalue") => {
            scd
        }
        (Some(Type1), "current" | "currentonly" | "currentversion" | "currentrow") => Some(Type1Current),
        (Some(Type2 | Type6), "current" | "currentvalue") => Some(Current),
        (None | Some(Type2 | Type3 | Type6), "previous" | "previousvalue" | "prior") => Some(Previous),
        (None | Some(Type3), "changedat") => Some(ChangedAt),
        (None | Some(Type2), _) => role(text),
        _ => role(text).filter(|part| matches!(part, BusinessKey | SurrogateKey | DurableKey)),
    }
}
