//! Dates and times as people write them.

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::temporal::Pieces;
use jiff::tz::{AmbiguousOffset, Offset, TimeZone};

/// Spellings besides ISO 8601, with a space for each separator.
const DATE_FORMATS: &[&str] = &["%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y"];
const TIME_FORMATS: &[&str] = &["%H:%M:%S%.f", "%H:%M", "%I:%M:%S%.f %p", "%I:%M %p"];

/// A time, cut to the microsecond, and its offset if it has one.
#[derive(Clone, Copy)]
pub(crate) struct Written {
    at: DateTime,
    offset: Option<Offset>,
}

impl Written {
    /// `None` if the text is no date. It is an error if it can be read as two.
    pub fn parse(text: &str) -> Result<Option<Self>, String> {
        if let Ok(pieces) = Pieces::parse(text) {
            return Ok(Self::new(pieces.date(), pieces.time().unwrap_or_default(), pieces.to_numeric_offset()));
        }
        let time_start = text.split_once(':').and_then(|(before, _)| before.rfind(' ')).unwrap_or(text.len());
        let (date, time) = text.split_at(time_start);
        let time = match time.trim() {
            "" => Some(Time::midnight()),
            time => TIME_FORMATS.iter().find_map(|format| Time::strptime(format, time).ok()),
        };
        let date = date.replace(['-', '/', '.', ','], " ");
        if date.split_whitespace().count() != 3 {
            return Ok(None);
        }
        // A year of two digits would be read as one of the first century.
        let readings = DATE_FORMATS.iter().filter_map(|format| Date::strptime(format, date.trim()).ok());
        let mut readings = readings.filter(|date| date.year() >= 1000);
        let Some((date, time)) = readings.next().zip(time) else { return Ok(None) };
        match readings.find(|other| *other != date) {
            Some(other) => Err(format!("{text:?} is ambiguous (write {date} or {other})")),
            None => Ok(Self::new(date, time, None)),
        }
    }

    fn new(date: Date, time: Time, offset: Option<Offset>) -> Option<Self> {
        let time = time.with().nanosecond(0).build().ok()?;
        (date.year() > 0).then(|| Self { at: date.to_datetime(time), offset })
    }

    /// A time without an offset already is on that clock.
    pub fn on_clock_of(self, zone: &TimeZone) -> Option<DateTime> {
        match self.offset {
            None => Some(self.at),
            Some(offset) => Some(zone.to_datetime(offset.to_timestamp(self.at).ok()?)),
        }
    }

    pub fn in_utc(self) -> Option<DateTime> {
        self.at.checked_sub(SignedDuration::from_secs(self.offset?.seconds().into())).ok()
    }
}

/// The instant of a wall-clock time, in UTC: the first of two, or for a time that clocks skip, that of the skip.
/// So a later time never has an earlier instant.
pub(crate) fn instant(at: DateTime, zone: &TimeZone) -> DateTime {
    let by = |offset: Offset| at.saturating_sub(SignedDuration::from_secs(offset.seconds().into()));
    match zone.to_ambiguous_timestamp(at).offset() {
        AmbiguousOffset::Unambiguous { offset } | AmbiguousOffset::Fold { before: offset, .. } => by(offset),
        AmbiguousOffset::Gap { before, after } => {
            let skip = after.to_timestamp(at).ok().and_then(|earlier| zone.following(earlier).next());
            skip.map_or(by(before), |skip| Offset::UTC.to_datetime(skip.timestamp()))
        }
    }
}

/// A load's change date, not yet cut to the grain.
pub(crate) fn change_time(text: &str, zone: &TimeZone) -> Result<DateTime, String> {
    let at = Written::parse(text.trim())?.and_then(|written| written.on_clock_of(zone));
    at.ok_or_else(|| format!("{text:?} is not a change date (write 2026-03-31 or 2026-03-31 23:59:59)"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Option<String>, String> {
        Ok(Written::parse(text)?.map(|written| written.at.to_string()))
    }

    #[test]
    fn a_spelling_with_one_reading_is_read() {
        for text in ["2026/3/31", "31.03.2026", "3/31/2026", "31-Mar-2026", "March 31, 2026", "20260331"] {
            assert_eq!(read(text), Ok(Some("2026-03-31T00:00:00".into())), "{text}");
        }
        for text in ["3/3/2026 5:07 PM", "03.03.2026 17:07:00", "2026-03-03 17:07"] {
            assert_eq!(read(text), Ok(Some("2026-03-03T17:07:00".into())), "{text}");
        }
    }

    #[test]
    fn nothing_is_guessed() {
        assert_eq!(read("03/04/2026"), Err(r#""03/04/2026" is ambiguous (write 2026-04-03 or 2026-03-04)"#.into()));
        for text in ["31/03/26", "46112", "3112026", "2026", "2026-03", "2026-03-31 25:00"] {
            assert_eq!(read(text), Ok(None), "{text}");
        }
    }
}
