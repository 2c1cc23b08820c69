//! How a dimension dates, deletes and matches its rows.

use jiff::civil::{DateTime, Time};

use super::markdown::{code, table, text};
use crate::model::{Dates, DeleteSignal, Dimension, End, Grain, KeyMatch, Late};

pub(super) fn describe(dimension: &Dimension) -> String {
    let mut rows = vec![("Change date", change_date(dimension))];
    if let Some(dates) = dimension.dates() {
        rows.extend(ranges(dimension.grain, dates));
    } else if dimension.history.is_some() {
        rows.push(("Versions", "They have no dates, and every change adds one.".to_owned()));
    }
    rows.push(("Deletes", deletes(dimension)));
    if dimension.dates().is_some() || dimension.source.effective_at.is_some() {
        rows.push(("Late rows", late(dimension.late).to_owned()));
    }
    if dimension.key_match == KeyMatch::IgnoreCase {
        rows.push(("Keys", "Letter case is ignored, and the first spelling is kept.".to_owned()));
    }
    if let Some(key) = &dimension.durable_key
        && let Some(store) = &key.store
    {
        let access = if key.read_only { "Read from" } else { "Kept in" };
        rows.push(("Durable keys", format!("{access} {}.", code(store))));
    }
    if dimension.unknown_member.is_some() {
        rows.push(("Unknown member", "The row with key -1 stands for no match. Loads never touch it.".to_owned()));
    }
    if dimension.inferred.is_some() {
        rows.push(("Placeholders", "A member's first real row fills its placeholder in place.".to_owned()));
    }
    table(["Convention", "Here"], rows.into_iter().map(|(name, choice)| [name.to_owned(), choice]))
}

fn change_date(dimension: &Dimension) -> String {
    let source = &dimension.source;
    let date = source
        .effective_at
        .as_ref()
        .map_or("The load's date".to_owned(), |at| format!("Each row's {}", code(&at.name)));
    let ties = source.order_by.first().map(|order| format!(" {} orders rows with equal dates.", code(&order.name)));
    let future = if source.allow_future { " Dates far in the future are accepted." } else { "" };
    format!("{date}, in {}.{}{future}", text(&dimension.time_zone.name), ties.unwrap_or_default())
}

fn ranges(grain: Grain, dates: &Dates) -> Vec<(&'static str, String)> {
    let tick = if grain == Grain::Date { "day" } else { "microsecond" };
    let mut rows =
        vec![("Grain", format!("One {tick}. A second change in the same {tick} corrects the version in place."))];
    if let Some(valid_to) = &dates.valid_to {
        let end = match dates.end {
            End::Inclusive => format!("Inclusive: {} is the version's last {tick}.", code(valid_to)),
            End::Exclusive => format!("Exclusive: {} is where the next version starts.", code(valid_to)),
        };
        let open_end = dates.open_end.map_or("NULL".to_owned(), moment);
        rows.push(("End", format!("{end} A current version has {open_end}.")));
    }
    let start = dates.first_valid_from.map_or("the date of the member's first row".to_owned(), moment);
    rows.push(("First version", format!("Starts at {start}.")));
    rows
}

fn moment(moment: DateTime) -> String {
    if moment.time() == Time::midnight() {
        moment.date().to_string()
    } else {
        format!("{} {}", moment.date(), moment.time())
    }
}

fn deletes(dimension: &Dimension) -> String {
    let Some(deletes) = &dimension.deletes else {
        return "None: a member that leaves the source stays as it is.".to_owned();
    };
    let effect = match (&deletes.flag, &dimension.history) {
        (None, _) => "its version is closed, and none follows",
        (Some(_), Some(_)) => "it gets a flagged version with its last values",
        (Some(_), None) => "it is flagged in place",
    };
    match &deletes.signal {
        DeleteSignal::Column(column) => format!("A row with {} set deletes its member: {effect}.", code(&column.name)),
        DeleteSignal::Implied => format!("An end or a former key deletes its member: {effect}."),
        DeleteSignal::Absent { max_percent, .. } => {
            let limit = |percent| format!("A load that would delete more than {percent}% of the members");
            let refused = max_percent.map_or("An empty source".to_owned(), limit);
            format!("A member that is absent from the source is deleted: {effect}. {refused} is refused.")
        }
    }
}

fn late(late: Late) -> &'static str {
    match late {
        Late::Fail => "One that disagrees with the history stops the load.",
        Late::Skip => "One that disagrees with the history is passed over and counted.",
        Late::Splice => "They are worked into the history at their dates.",
    }
}
