//! What each operator and function gives. Where engines differ, it is what Postgres gives.

use std::cmp::Ordering;

use super::datum::{Datum, Number, TOO_LARGE};
use crate::model::DataType;
use crate::value::Value;

#[derive(Clone, Debug)]
pub(in crate::reference) enum Function {
    And,
    Or,
    Not,
    /// True for those of less, equal and greater that it lists.
    Compare(&'static [Ordering]),
    IsSame,
    In,
    Between,
    Like,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Abs,
    Round,
    Coalesce,
    NullIf,
    /// `||`.
    Join,
    /// Passes over NULL.
    Concat,
    Upper,
    Lower,
    Trim {
        start: bool,
        end: bool,
    },
    Length,
    Left,
    Right,
    Substring,
    Replace,
    Year,
    Month,
    Day,
    Cast(DataType),
}

/// The decimals of a quotient that does not come out even.
const QUOTIENT_SCALE: u8 = 16;
/// In bytes. Each `replace` could multiply a text's length.
const LONGEST_TEXT: usize = 1 << 25;

impl Function {
    /// The function of that lower-case name, if it takes so many arguments.
    pub fn named(name: &str, arguments: usize) -> Option<Self> {
        Some(match (name, arguments) {
            ("abs", 1) => Self::Abs,
            ("round", 1 | 2) => Self::Round,
            ("coalesce", 1..) => Self::Coalesce,
            ("nullif", 2) => Self::NullIf,
            ("concat", 1..) => Self::Concat,
            ("upper", 1) => Self::Upper,
            ("lower", 1) => Self::Lower,
            ("ltrim", 1) => Self::Trim { start: true, end: false },
            ("rtrim", 1) => Self::Trim { start: false, end: true },
            ("length" | "char_length", 1) => Self::Length,
            ("left", 2) => Self::Left,
            ("right", 2) => Self::Right,
            ("replace", 3) => Self::Replace,
            ("year", 1) => Self::Year,
            ("month", 1) => Self::Month,
            ("day", 1) => Self::Day,
            _ => return None,
        })
    }

    pub fn call(&self, arguments: &[Datum]) -> Result<Datum, String> {
        let truth = |truth: Option<bool>| truth.map_or(Datum::Null, Datum::Boolean);
        // In three-valued logic: `decisive` if any is, else NULL if any is.
        let decided = |truths: Vec<Option<bool>>, decisive: bool| match truths.contains(&Some(decisive)) {
            true => Datum::Boolean(decisive),
            false => truth((!truths.contains(&None)).then_some(!decisive)),
        };
        let truths = || arguments.iter().map(Datum::truth).collect::<Result<Vec<_>, _>>();
        let equal = |a: &Datum, b: &Datum| Ok::<_, String>(a.compare(b)?.map(Ordering::is_eq));
        Ok(match (self, arguments) {
            (Self::And, _) => decided(truths()?, false),
            (Self::Or, _) => decided(truths()?, true),
            (Self::In, [a, list @ ..]) => decided(list.iter().map(|b| equal(a, b)).collect::<Result<_, _>>()?, true),
            (Self::Between, [a, low, high]) => {
                decided(vec![a.compare(low)?.map(Ordering::is_ge), a.compare(high)?.map(Ordering::is_le)], false)
            }
            (Self::IsSame, [a, b]) => Datum::Boolean(equal(a, b)?.unwrap_or(a == b)),
            (Self::Coalesce, _) => arguments.iter().find(|it| **it != Datum::Null).cloned().unwrap_or(Datum::Null),
            (Self::NullIf, [a, b]) if equal(a, b)? != Some(true) => a.clone(),
            (Self::NullIf, _) => Datum::Null,
            (Self::Concat, _) => Datum::Text(arguments.iter().filter_map(Datum::text).collect()),
            _ if arguments.contains(&Datum::Null) => Datum::Null,
            (Self::Not, [a]) => truth(a.truth()?.map(|it| !it)),
            (Self::Compare(wanted), [a, b]) => truth(a.compare(b)?.map(|order| wanted.contains(&order))),
            (Self::Year, [a]) => Datum::Number(Number::whole(a.time()?.year())),
            (Self::Month, [a]) => Datum::Number(Number::whole(a.time()?.month())),
            (Self::Day, [a]) => Datum::Number(Number::whole(a.time()?.day())),
            (Self::Cast(data_type), [a]) => cast(a, data_type)?,
            (Self::Add | Self::Subtract | Self::Multiply | Self::Divide | Self::Remainder, [a, b]) => {
                Datum::Number(self.arithmetic(a.number()?, b.number()?)?)
            }
            (Self::Abs, [a]) => {
                let Number { units, scale } = a.number()?;
                Datum::Number(Number { units: units.checked_abs().ok_or(TOO_LARGE)?, scale })
            }
            (Self::Round, [a, decimals @ ..]) => {
                let scale = u8::try_from(decimals.first().map_or(Ok(0), count)?).map_err(|_| TOO_LARGE)?;
                Datum::Number(a.number()?.with_scale(scale)?)
            }
            (_, [a, rest @ ..]) => self.of_text(&a.text().unwrap_or_default(), rest)?,
            (_, []) => Datum::Null,
        })
    }

    fn arithmetic(&self, a: Number, b: Number) -> Result<Number, String> {
        let (x, y, scale) = a.aligned(b)?;
        let (units, scale) = match self {
            Self::Add => (x.checked_add(y), Some(scale)),
            Self::Subtract => (x.checked_sub(y), Some(scale)),
            Self::Multiply => (a.units.checked_mul(b.units), a.scale.checked_add(b.scale)),
            _ if y == 0 => return Err("it divides by zero".into()),
            Self::Remainder => (x.checked_rem(y), Some(scale)),
            _ if scale == 0 && x.checked_rem(y) == Some(0) => (x.checked_div(y), Some(0)),
            _ if scale == 0 => return Err(format!("engines differ on {x} / {y}: write a decimal, as in {y}.0")),
            _ => (Number::whole(x).with_scale(QUOTIENT_SCALE)?.units.checked_div(y), Some(QUOTIENT_SCALE)),
        };
        Ok(units.zip(scale).map(|(units, scale)| Number { units, scale }).ok_or(TOO_LARGE)?)
    }

    fn of_text(&self, text: &str, rest: &[Datum]) -> Result<Datum, String> {
        let (length, text_of) = (text.chars().count(), |it: &Datum| it.text().unwrap_or_default());
        let part = |from: usize, to: usize| text.chars().take(to).skip(from).collect();
        Ok(Datum::Text(match (self, rest) {
            (Self::Like, [pattern]) => return Ok(Datum::Boolean(is_like(text, &text_of(pattern))?)),
            (Self::Length, _) => return Ok(Datum::Number(Number::whole(length as u64))),
            (Self::Join, [other]) => text.to_owned() + &text_of(other),
            (Self::Upper, _) => text.to_uppercase(),
            (Self::Lower, _) => text.to_lowercase(),
            (&Self::Trim { start, end }, _) => {
                text.trim_start_matches(|it| start && it == ' ').trim_end_matches(|it| end && it == ' ').to_owned()
            }
            (Self::Left, [most]) => part(0, count(most)?),
            (Self::Right, [most]) => part(length.saturating_sub(count(most)?), length),
            (Self::Substring, [start, most @ ..]) => {
                let (start, most) = (count(start)?, most.first().map_or(Ok(usize::MAX), count)?);
                part(start.saturating_sub(1), start.saturating_add(most).saturating_sub(1))
            }
            (Self::Replace, [old, new]) if !text_of(old).is_empty() => {
                let (old, new) = (text_of(old), text_of(new));
                if text.matches(&old).count().saturating_mul(new.len()) > LONGEST_TEXT {
                    return Err("a text is too long".into());
                }
                text.replace(&old, &new)
            }
            _ => text.to_owned(),
        }))
    }
}

fn count(datum: &Datum) -> Result<usize, String> {
    let number = datum.number()?;
    let count = usize::try_from(number.units).ok().filter(|_| number.scale == 0);
    count.ok_or_else(|| format!("engines differ on a count of {}", datum.text().unwrap_or_default()))
}

fn cast(datum: &Datum, data_type: &DataType) -> Result<Datum, String> {
    Ok(match (datum.read(data_type)?, data_type) {
        (Value::Text(text), DataType::String(Some(most))) => Datum::Text(text.chars().take(*most as usize).collect()),
        (Value::Boolean(truth), _) => Datum::Boolean(truth),
        (number @ (Value::Integer(_) | Value::Decimal { .. } | Value::Double(_)), _) => {
            Datum::Number(Datum::Cell(number.text().unwrap_or_default()).number()?)
        }
        (time @ (Value::Date(_) | Value::Timestamp(_) | Value::Instant(_)), _) => Datum::Time(time),
        (other, _) => other.text().map_or(Datum::Null, Datum::Text),
    })
}

fn is_like(text: &str, pattern: &str) -> Result<bool, String> {
    if pattern.contains(['\\', '[']) {
        return Err(format!("engines differ on the pattern {pattern:?}"));
    }
    let text: Vec<_> = text.chars().collect();
    // For each length, whether the pattern so far matches the start of the text that is so long.
    let mut matches: Vec<_> = (0..=text.len()).map(|length| length == 0).collect();
    for wanted in pattern.chars() {
        matches = match wanted {
            '%' => matches.iter().scan(false, |any, is_match| Some(*any | is_match).inspect(|it| *any = *it)).collect(),
            _ => {
                let longer =
                    matches.iter().zip(&text).map(|(is_match, it)| *is_match && (wanted == '_' || wanted == *it));
                [false].into_iter().chain(longer).collect()
            }
        };
    }
    Ok(matches.last() == Some(&true))
}
