//! `load_all.sql`: every load with one change date and run id, and then every table's checks.

use minijinja::{Value, context};

use super::query::{Spelled, with_clause};
use super::script::Emitter;
use super::templates::value;
use crate::Diagnostic;
use crate::model::{DataType, TableName, TimeZone};
use crate::plan::outline::Outline;
use crate::plan::query::Query;
use crate::plan::storage::Access;
use crate::sql::{Sql, layout};

/// What it does for one table.
pub(crate) struct Part {
    zone: TimeZone,
    access: Access,
    values: Value,
}

fn template(emitter: &Emitter) -> String {
    format!("load_all/{}.sql", emitter.sql.dialect)
}

/// The moment at which it started, on the clock of `zone`.
fn clock(emitter: &Emitter, zone: &TimeZone) -> Result<String, Diagnostic> {
    let values = context! { clock_table => clock_table(&emitter.sql) };
    Ok(emitter.sql.in_zone(&emitter.templates.call(&template(emitter), "started_at", values)?, zone))
}

/// Where an engine without variables keeps that moment.
fn clock_table(sql: &Sql) -> Option<String> {
    sql.settings.load_all.as_ref().map(|(name, _)| sql.table(&sql.beside(name, "", "_dimgen_clock")))
}

pub(crate) fn part(emitter: &Emitter, outline: &Outline) -> Result<Part, Diagnostic> {
    let (sql, table, zone) = (&*emitter.sql, &outline.table, outline.load.zone.clone());
    let faults = |query: &Query, lead: &str| {
        let Spelled { ctes, select } = Spelled::new(&emitter.templates, query, &emitter.naming(table), "")?;
        let lead = sql.text(&format!("{lead}: {}: ", sql.renamed(table)));
        let message = sql.concatenate([lead, "check_name".into(), sql.text(" for "), "offending_key".into()]);
        Ok::<_, Diagnostic>(context! { ctes => with_clause(&ctes, "\n"), select, message })
    };
    let script = || emitter.load_at(outline, &clock(emitter, &zone)?).map(|text| layout::verbatim(text.trim_end()));
    let values = context! {
        label => sql.comment(&sql.renamed(table).to_string()),
        procedure => sql.table(&sql.beside(table, "load_", "")),
        takes_run_id => outline.load.takes_run_id(),
        script => (!sql.has_procedures()).then(script).transpose()?,
        checks => faults(&outline.invariants, "broken_invariant")?,
        warnings => outline.warnings.as_ref().map(|query| faults(query, "warning")).transpose()?,
    };
    Ok(Part { zone, access: outline.own().map(|table| table.access.clone()).unwrap_or_default(), values })
}

/// `parts` are in the order of loading.
pub(crate) fn file(emitter: &Emitter, name: &TableName, parts: &[Part]) -> Result<String, Diagnostic> {
    let (sql, mut zones, mut tables) = (&*emitter.sql, Vec::new(), Vec::new());
    for Part { zone, values, .. } in parts {
        if !zones.contains(&zone) {
            zones.push(zone);
        }
        let zone = zones.iter().position(|known| *known == zone).unwrap_or(0) + 1;
        tables.push(context! { zone, ..values.clone() });
    }
    let title = "Runs every load in dependency order, with one change date and run id, and then every table's checks.";
    let argument = context! {
        header => emitter.templates.header(sql, None, &[title.into()])?,
        procedure => sql.definition(name, "", ""),
        now => sql.spell().now.as_str(),
        instant_type => sql.type_name(&DataType::TimestampTz),
        clock_table => clock_table(sql),
        iceberg => sql.is_iceberg(),
        is_dated => sql.settings.change_date.is_none(),
        clocks => zones.into_iter().map(|zone| clock(emitter, zone)).collect::<Result<Vec<_>, _>>()?,
        access => value(&Access::of_all(sql, name, parts.iter().map(|part| &part.access))),
        tables,
    };
    emitter.templates.file("files/call.sql", context! { macros => template(emitter), name => "load_all", argument })
}
