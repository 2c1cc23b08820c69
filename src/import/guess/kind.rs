//! Tells a fact from a dimension.

use crate::import::draft::{Column, Draft, Kind, Part};
use crate::import::key_name::{KeyName, Owner, Sort};
use crate::import::{names, table_name};
use crate::model::DataType;

/// How many columns of each sort a table has.
#[derive(Default)]
struct Shape {
    /// Of other tables.
    keys: usize,
    measures: usize,
    labels: usize,
    has_own_key: bool,
    has_own_id: bool,
    has_history: bool,
}

impl Shape {
    fn of(draft: &Draft) -> Self {
        let mut shape = Self::default();
        for column in &draft.columns {
            shape.count(column, &draft.name);
        }
        shape
    }

    fn count(&mut self, column: &Column, table: &[String]) {
        let (key, data_type) = (KeyName::of(&column.bare_name), &column.data_type);
        let is_own = column.reference.is_none() && key.owner(table) != Owner::Other;
        if let Some(found) = names::housekeeping(&column.bare_name) {
            self.has_history |= !found.is_weak && matches!(found.part, Part::ValidFrom | Part::CurrentFlag);
        } else if column.is_numbered || is_own && key.sort == Sort::Surrogate {
            self.has_own_key = true;
        } else if is_own && matches!(key.sort, Sort::Id | Sort::Code | Sort::Natural) {
            self.has_own_id = true;
        } else if names::audit_run(&column.bare_name).is_some() || names::is_marked(&column.bare_name) {
            // Either kind has these.
        } else if column.reference.is_some() || key.sort == Sort::Id && !is_own {
            self.keys += 1;
        } else if data_type.is_text() && matches!(key.sort, Sort::Name | Sort::Plain | Sort::Natural) {
            self.labels += 1;
        } else if data_type.is_integer() || matches!(data_type.spec, DataType::Decimal { .. } | DataType::Double) {
            self.measures += usize::from(key.sort == Sort::Plain);
        }
    }

    fn is_a_facts(&self) -> bool {
        let describes_a_member = self.has_own_key && self.has_own_id && self.labels > self.measures;
        !self.has_history
            && !describes_a_member
            && match self.keys {
                0 => false,
                1 => self.measures > 2 * self.labels + 1,
                2 => self.measures >= self.labels,
                keys => keys + self.measures > self.labels,
            }
    }
}

pub(super) fn decide(draft: &mut Draft, is_referred_to: bool) {
    let is_stated = |part: Part| part.scd().is_some() || part.is_history();
    if draft.is_snapshot || draft.columns.iter().filter_map(|column| column.part).any(is_stated) {
        return;
    }
    let shape = Shape::of(draft);
    let counts = format!("other tables' keys: {}, measures: {}, labels: {}", shape.keys, shape.measures, shape.labels);
    let is_keyless_event = shape.is_a_facts() && !shape.has_own_key && shape.keys > 2 && shape.measures > 0;
    let (kind, why, is_sure) = match table_name::kind(&draft.name) {
        Some(Kind::Dimension) if is_keyless_event => (Kind::Fact, format!("despite its name ({counts})"), false),
        Some(Kind::Fact) if shape.has_history => (
            Kind::Fact,
            "by its name, though it has columns of history, which a fact's load does not keep".into(),
            false,
        ),
        Some(Kind::Dimension) => return,
        Some(Kind::Fact) => (Kind::Fact, super::BY_NAME.into(), true),
        None if shape.has_history => (Kind::Dimension, "it keeps history".into(), true),
        None if table_name::is_calendar(&draft.name) => (Kind::Dimension, "it is a calendar".into(), true),
        None if is_referred_to && !(shape.is_a_facts() && shape.labels == 0) => {
            (Kind::Dimension, "other tables refer to it".into(), true)
        }
        None if shape.is_a_facts() => (Kind::Fact, format!("by its columns ({counts})"), shape.labels == 0),
        None => (Kind::Dimension, format!("by its columns ({counts})"), shape.labels > shape.keys + shape.measures),
    };
    if !is_sure {
        let (drafted, other) = if kind == Kind::Fact { ("fact", "dimension") } else { ("dimension", "fact") };
        draft.doubts.push(format!("whether this is a {drafted}. If not, import it with `--kind {other}`."));
    }
    (draft.kind, draft.kind_guess) = (kind, Some(why));
}
