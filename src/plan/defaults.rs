//! The choices that a spec leaves to the engine.

use crate::dialect::data::Identity;
use crate::model::{DataType, Dimension, KeyStrategy};
use crate::sql::Sql;

/// The spec's strategy, or else the engine's best.
pub(crate) fn strategy(spec: &Dimension, sql: &Sql) -> KeyStrategy {
    let is_bigint = spec.surrogate_key.data_type == DataType::BigInt;
    let can_hash = spec.history.is_none() || spec.dates().is_some();
    match (spec.surrogate_key.strategy, sql.can().identity) {
        (None | Some(KeyStrategy::Identity), Identity::Sequence) => KeyStrategy::Sequence,
        (Some(strategy), _) => strategy,
        (None, Identity::Column) => KeyStrategy::Identity,
        (None, Identity::BigintColumn) if is_bigint => KeyStrategy::Identity,
        (None, Identity::Never) if is_bigint && can_hash => KeyStrategy::Hash,
        (None, _) => KeyStrategy::MaxPlusOne,
    }
}

/// Whether the engine keeps the history in a snapshot, and builds the dimension afresh from that.
/// A snapshot takes one row a member, and what is built afresh can keep no numbers and no placeholders.
pub(crate) fn is_snapshotted(spec: &Dimension, sql: &Sql) -> bool {
    let is_hashed = strategy(spec, sql) == KeyStrategy::Hash;
    let may_be = sql.can().snapshots && !spec.dbt.is_incremental;
    may_be && is_hashed && spec.dates().is_some() && !spec.is_feed() && spec.inferred.is_none()
}

/// The spec with the key type and key store that follow from those choices.
pub(super) fn applied(spec: &Dimension, sql: &Sql) -> Dimension {
    let mut applied = spec.clone();
    let strategy = *applied.surrogate_key.strategy.insert(strategy(spec, sql));
    if strategy == KeyStrategy::Hash {
        applied.surrogate_key.data_type = DataType::String(Some(32));
    }
    if let Some(key) = applied.durable_key.as_mut().filter(|_| is_snapshotted(spec, sql)) {
        key.store.get_or_insert(sql.beside(&spec.name, "", "_keys"));
    }
    applied
}
