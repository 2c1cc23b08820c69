//! What DuckDB has and sqlparser lacks.

use super::constructs::Construct::*;
use super::constructs::Support;
use super::{Checked, Script};

/// DuckDB takes most of what any engine does.
#[rustfmt::skip]
pub(super) const SUPPORT: Support = Support {
    always: &[
        AnyOfArray, AnyOfQuery, ArrayConstructor, AtTimeZone, BareOffset, BitShift, Brackets, ColonCast,
        Concatenation, ConditionAsValue, CreateIfNotExists, CreateOrReplaceTable, CreateOrReplaceView, CreateTableAs,
        CreateTemporary, DeleteUsing, DistinctFrom, DistinctOn, DollarString, DoubleEquals, DoubleQuotedName,
        DropCascade, Fetch, FetchAlone, Filter, GroupByAll, GroupsFrame, HexString, Ilike, InsertOr, Interval, IsTrue,
        JoinUsing, KeywordArguments, Lateral, Limit, Materialized, Merge, NamedWindow, NationalString, NullsOrder,
        OnConflict, OrderInCall, OrderInSubquery, OtherOperator, Pivot, Qualify, Recursive, Returning, RowAssignment,
        RowComparison, SemiJoin, SetByName, SetQuantifier, SimilarTo, StarExcept, StringAsName, TargetAlias, Trim,
        TryCast, TypedLiteral, UnnamedSubquery, UnquotedInterval, UpdateFrom, ValueAsCondition, ValuesAsQuery,
        WithInSubquery, WithOrdinality, WriteInWith,
    ],
    in_queries: &[
        NullSafeEquals,
    ],
};

pub(super) fn statement(script: &mut Script) -> Checked {
    if script.eat("SET VARIABLE|SESSION") {
        script.name()?;
        script.expect("=|TO")?;
        script.expression()
    } else if script.eat("RESET VARIABLE") {
        script.name()
    } else if script.eat("COMMENT ON TABLE|COLUMN|VIEW|INDEX|SEQUENCE") {
        script.name()?;
        script.expect("IS")?;
        script.expression()
    } else if script.eat("CREATE SEQUENCE") || script.eat("CREATE OR REPLACE SEQUENCE") {
        script.sequence()
    } else {
        script.statement()
    }
}
