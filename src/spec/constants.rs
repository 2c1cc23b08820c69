//! The values and the SQL that a spec spells out.

use std::collections::BTreeMap;

use jiff::tz::TimeZone;

use super::names::excerpt;
use super::value::Value;
use crate::model::{Constant, DataType, Marker, UserSql};
use crate::value::{self, has_decimals_beyond};

/// `text` as a value of that type, or why it is none. Nothing is rounded or cut.
pub(crate) fn parse(text: &str, data_type: &DataType) -> Result<Constant, String> {
    let is_too_long = matches!(data_type, DataType::String(Some(most)) if text.chars().count() > *most as usize);
    let is_too_fine = matches!(data_type, DataType::Decimal { scale, .. } if has_decimals_beyond(text, *scale));
    let is_infinite = *data_type == DataType::Double && text.trim().parse().is_ok_and(|it: f64| !it.is_finite());
    if is_too_long || is_too_fine || is_infinite {
        return Err(format!("`{}` does not fit {data_type}", excerpt(text)));
    }
    Ok(Constant(value::Value::parse(text, data_type, &TimeZone::UTC)?.text().unwrap_or_default()))
}

/// The marker as a column of that type reads it, if the type can hold it. A text's length does not count.
pub(super) fn marker_for(marker: &Marker, data_type: &DataType) -> Option<Marker> {
    match (marker, data_type) {
        (Marker::Null, _) | (_, DataType::String(_) | DataType::Native(_)) => Some(marker.clone()),
        (Marker::Text(text) | Marker::Value(Constant(text)), _) if text.trim().is_empty() => None,
        (Marker::Text(text) | Marker::Value(Constant(text)), _) => parse(text, data_type).ok().map(Marker::Value),
    }
}

impl<'a> Value<'a> {
    /// A scalar's text exactly as it is, even if empty.
    pub fn exact_text(self) -> Option<&'a str> {
        let text = self.expect("a single value", self.node.text())?;
        match text.chars().find(|it| it.is_control()) {
            Some(control) => {
                let message = format!("`{}` holds the control character U+{:04X}", self.key, u32::from(control));
                self.fail("invalid_value", message, "remove it")
            }
            None => Some(text),
        }
    }

    pub fn constant(self, data_type: &DataType) -> Option<Constant> {
        let refuse = |cause| self.fail("invalid_value", cause, format!("write a value of type {data_type}"));
        parse(self.exact_text()?, data_type).map_or_else(refuse, Some)
    }

    /// `unchanged_when`, before any column has read it.
    pub fn marker(self) -> Option<Marker> {
        if self.is_null() { Some(Marker::Null) } else { self.exact_text().map(|text| Marker::Text(text.into())) }
    }

    /// One text, or one for each dialect.
    pub fn user_sql(self) -> Option<UserSql> {
        let text = |value: Value| value.text().and_then(|_| value.prose());
        if self.node.entries().is_empty() {
            return text(self).map(UserSql::Shared);
        }
        let texts: Vec<_> = self.entries("DIALECT: SQL").into_iter().map(|it| it.dialect().zip(text(it))).collect();
        texts.into_iter().collect::<Option<BTreeMap<_, _>>>().map(UserSql::PerDialect)
    }
}
