//! A dimension's `surrogate_key`.

use super::block::Block;
use super::table;
use super::value::Value;
use crate::model::{Column, DataType, Dimension, KeyStrategy, Late, SurrogateKey};

pub(super) fn read(block: Block, name: String, is_dateless: bool) -> SurrogateKey {
    let strategy = block.read("strategy", |value| {
        let strategy = value.choice(&[
            ("identity", KeyStrategy::Identity),
            ("sequence", KeyStrategy::Sequence),
            ("max_plus_one", KeyStrategy::MaxPlusOne),
            ("hash", KeyStrategy::Hash),
            ("given", KeyStrategy::Given),
        ])?;
        if strategy == KeyStrategy::Hash && is_dateless {
            value.conflict("a hash key needs history with dates", "choose another strategy, or keep `valid_from`");
        }
        Some(strategy)
    });
    let stated = block.read("type", |value| Some((value, value.data_type()?)));
    let hash_type = DataType::String(Some(32));
    let data_type = match stated {
        Some((value, stated)) if strategy == Some(KeyStrategy::Hash) && stated != hash_type => {
            value.inapplicable("to be `string(32)` for a hash key", "remove it");
            hash_type
        }
        _ if strategy == Some(KeyStrategy::Hash) => hash_type,
        Some((value, stated)) if strategy == Some(KeyStrategy::Given) => {
            let is_portable = !matches!(stated, DataType::Native(_));
            value.expect("one of dimgen's own types", is_portable.then_some(stated)).unwrap_or(DataType::BigInt)
        }
        Some((value, stated)) => integer(value, stated).unwrap_or(DataType::BigInt),
        None => DataType::BigInt,
    };
    let given = (strategy == Some(KeyStrategy::Given)).then(|| {
        let (from, expr) = table::origin_in_source(block);
        Column { from: from.unwrap_or(name.clone()), expr, nullable: false, ..Column::plain(&name, data_type.clone()) }
    });
    for value in ["from", "expr"].into_iter().filter_map(|key| block.get(key)).filter(|_| given.is_none()) {
        value.inapplicable("`strategy: given`", "add it, or remove this");
    }
    SurrogateKey { name, data_type, strategy, given }
}

/// The type of a key that is numbered.
pub(super) fn integer(value: Value, stated: DataType) -> Option<DataType> {
    let is_integer = matches!(stated, DataType::SmallInt | DataType::Int | DataType::BigInt);
    value.expect("`smallint`, `int` or `bigint`", is_integer.then_some(stated))
}

/// What the rest of the spec must be, for a key that the source gives or for none. `value` is the `surrogate_key`.
pub(super) fn check(value: Value, dimension: &Dimension) {
    let refuse = |holds: bool, message: &str, help: &str| holds.then(|| value.conflict(message, help));
    let (history, has_placeholders) = (dimension.history.as_ref(), dimension.inferred.is_some());
    if dimension.given_key().is_some() {
        let help = "choose another strategy, or make every column Type 0, 1 or 3";
        refuse(history.is_some(), "a given key cannot tell a member's versions apart", help);
        refuse(has_placeholders, "a placeholder would have no given key", "remove `inferred`");
    }
    if dimension.surrogate_key.is_none() {
        let help = "name a surrogate key";
        refuse(has_placeholders, "`inferred` needs a surrogate key", help);
        refuse(dimension.late == Late::Splice, "`late: splice` needs a surrogate key", help);
        let is_unordered = history.is_some_and(|history| history.dates.is_none() && history.version.is_none());
        refuse(is_unordered, "without a surrogate key, versions need a valid-from or a `version`", help);
        let may_be_blank = history.is_none() && dimension.business_key.iter().all(|part| part.nullable);
        refuse(may_be_blank, "without a surrogate key or history, one key part must not be nullable", help);
    }
}
