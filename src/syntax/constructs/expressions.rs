//! The constructs that expressions use.

use sqlparser::ast::{
    BinaryOperator as Operator, CastKind, DataType, Expr, Function, FunctionArg, FunctionArgExpr,
    FunctionArgumentClause, FunctionArguments, Interval as IntervalLiteral, UnaryOperator, Value, WindowFrameUnits,
    WindowType,
};

use super::Construct::{self, *};
use super::{Verdict, Walk};

/// T-SQL's functions that are conditions.
const PREDICATES: &[&str] = &["CONTAINS", "FREETEXT", "MATCH", "REGEXP_LIKE", "UPDATE"];
/// T-SQL's types that sqlparser does not know by name.
const OTHER_TYPES: &[&str] =
    &["datetime2", "datetimeoffset", "money", "nchar", "smalldatetime", "smallmoney", "uniqueidentifier", "xml"];

impl Walk {
    pub(super) fn expression(&self, expression: &Expr) -> Verdict {
        if let Some(construct) = self.own_construct(expression) {
            self.uses(construct)?;
        }
        match expression {
            Expr::BinaryOp { left, op: Operator::And | Operator::Or, right } => {
                self.condition(left)?;
                self.condition(right)
            }
            Expr::UnaryOp { op: UnaryOperator::Not, expr } => self.condition(expr),
            Expr::BinaryOp { left, right, .. } | Expr::Between { expr: left, low: right, .. } => {
                self.operand(left)?;
                self.operand(right)
            }
            Expr::In { expr, .. } | Expr::IsNull(expr) | Expr::IsNotNull(expr) | Expr::Cast { expr, .. } => {
                self.operand(expr)
            }
            Expr::Case { operand, conditions, else_result, .. } => {
                for branch in conditions {
                    if operand.is_some() { self.value(&branch.condition) } else { self.condition(&branch.condition) }?;
                    self.value(&branch.result)?;
                }
                else_result.iter().try_for_each(|result| self.value(result))
            }
            Expr::Subquery(query) | Expr::Exists { subquery: query, .. } => self.subquery(query),
            Expr::Function(function) => self.call(function),
            _ => Verdict::Continue(()),
        }
    }

    /// The construct that an expression is, whatever its parts are.
    fn own_construct(&self, expression: &Expr) -> Option<Construct> {
        Some(match expression {
            Expr::BinaryOp { op, .. } => operator(op)?,
            Expr::IsDistinctFrom(..) | Expr::IsNotDistinctFrom(..) => DistinctFrom,
            Expr::IsTrue(_)
            | Expr::IsNotTrue(_)
            | Expr::IsFalse(_)
            | Expr::IsNotFalse(_)
            | Expr::IsUnknown(_)
            | Expr::IsNotUnknown(_) => IsTrue,
            Expr::IsJson { .. } => IsJson,
            Expr::ILike { .. } => Ilike,
            Expr::RLike { .. } => Rlike,
            Expr::SimilarTo { .. } => SimilarTo,
            Expr::AnyOp { right, .. } | Expr::AllOp { right, .. } => match unbracketed(right) {
                Expr::Subquery(_) => AnyOfQuery,
                _ => AnyOfArray,
            },
            Expr::Cast { kind: CastKind::DoubleColon, expr, data_type, .. } if !is_member(expr, data_type) => ColonCast,
            Expr::Cast { kind: CastKind::TryCast, .. } => TryCast,
            Expr::Cast { kind: CastKind::SafeCast, .. } => SafeCast,
            Expr::AtTimeZone { .. } => AtTimeZone,
            Expr::Extract { .. }
            | Expr::Position { .. }
            | Expr::Overlay { .. }
            | Expr::Substring { special: false, substring_from: Some(_), .. } => KeywordArguments,
            Expr::Trim { .. } => Trim,
            // `array[0]` may be an item of a column.
            Expr::Array(array) if array.named && array.elem.len() != 1 => ArrayConstructor,
            Expr::Array(array) if !array.named && self.arrays == 0 => Brackets,
            // Otherwise it may be a column of that name, as in `interval - 1`.
            Expr::Interval(IntervalLiteral { value, leading_field: Some(_), .. }) => match &**value {
                Expr::Value(value) if matches!(value.value, Value::Number(..)) => UnquotedInterval,
                Expr::Value(_) => Interval,
                _ => return None,
            },
            _ => return None,
        })
    }

    fn call(&self, function: &Function) -> Verdict {
        self.uses_if(function.filter.is_some(), Filter)?;
        self.uses_if(function.null_treatment.is_some(), NullsTreatment)?;
        if let Some(WindowType::WindowSpec(window)) = &function.over {
            let units = window.window_frame.as_ref().map(|frame| frame.units);
            self.uses_if(units == Some(WindowFrameUnits::Groups), GroupsFrame)?;
            window.partition_by.iter().try_for_each(|value| self.value(value))?;
        }
        let FunctionArguments::List(list) = &function.args else { return Verdict::Continue(()) };
        let is_ordered = list.clauses.iter().any(|clause| matches!(clause, FunctionArgumentClause::OrderBy(_)));
        self.uses_if(is_ordered, OrderInCall)?;
        for (index, argument) in list.args.iter().enumerate() {
            match argument {
                FunctionArg::Unnamed(FunctionArgExpr::Expr(argument)) if index == 0 && is_named(function, &["IIF"]) => {
                    self.condition(argument)?;
                }
                FunctionArg::Unnamed(FunctionArgExpr::Expr(argument)) if !is_named(function, PREDICATES) => {
                    self.value(argument)?;
                }
                _ => {}
            }
        }
        Verdict::Continue(())
    }

    /// An expression in a place that wants true or false.
    pub(super) fn condition(&self, expression: &Expr) -> Verdict {
        let is_predicate = matches!(unbracketed(expression), Expr::Function(call) if is_named(call, PREDICATES));
        self.uses_if(!is_condition(expression) && !is_predicate, ValueAsCondition)
    }

    /// An expression in a place that wants a value.
    pub(super) fn value(&self, expression: &Expr) -> Verdict {
        self.uses_if(is_condition(expression), ConditionAsValue)?;
        match expression {
            Expr::TypedString(literal) => self.uses_if(!literal.uses_odbc_syntax, TypedLiteral),
            Expr::Interval(interval) => self.uses_if(matches!(*interval.value, Expr::Value(_)), Interval),
            _ => Verdict::Continue(()),
        }
    }

    fn operand(&self, expression: &Expr) -> Verdict {
        self.uses_if(matches!(expression, Expr::Tuple(_)), RowComparison)?;
        self.value(expression)
    }
}

fn operator(operator: &Operator) -> Option<Construct> {
    use Operator::{And, BitwiseAnd, BitwiseOr, BitwiseXor, Divide, Modulo, Multiply, Or, Plus};
    Some(match operator {
        Plus | Operator::Minus | Multiply | Divide | Modulo | BitwiseAnd | BitwiseOr | BitwiseXor | And | Or => {
            return None;
        }
        _ if is_comparison(operator) => return None,
        Operator::StringConcat => Concatenation,
        Operator::Spaceship => NullSafeEquals,
        Operator::Xor => Xor,
        Operator::MyIntegerDivide => Div,
        Operator::PGBitwiseShiftLeft | Operator::PGBitwiseShiftRight => BitShift,
        _ => OtherOperator,
    })
}

fn is_comparison(operator: &Operator) -> bool {
    matches!(operator, Operator::Eq | Operator::NotEq | Operator::Lt | Operator::LtEq | Operator::Gt | Operator::GtEq)
}

fn is_condition(expression: &Expr) -> bool {
    match unbracketed(expression) {
        Expr::BinaryOp { op, .. } => {
            is_comparison(op) || !matches!(operator(op), None | Some(Concatenation | BitShift)) || is_logical(op)
        }
        Expr::UnaryOp { op, .. } => *op == UnaryOperator::Not,
        Expr::IsNull(_)
        | Expr::IsNotNull(_)
        | Expr::IsDistinctFrom(..)
        | Expr::IsNotDistinctFrom(..)
        | Expr::IsTrue(_)
        | Expr::IsNotTrue(_)
        | Expr::IsFalse(_)
        | Expr::IsNotFalse(_)
        | Expr::In { .. }
        | Expr::Between { .. }
        | Expr::Like { .. }
        | Expr::ILike { .. }
        | Expr::RLike { .. }
        | Expr::SimilarTo { .. }
        | Expr::AnyOp { .. }
        | Expr::AllOp { .. }
        | Expr::Exists { .. } => true,
        _ => false,
    }
}

fn is_logical(operator: &Operator) -> bool {
    matches!(operator, Operator::And | Operator::Or)
}

fn unbracketed(mut expression: &Expr) -> &Expr {
    while let Expr::Nested(inner) = expression {
        expression = inner;
    }
    expression
}

fn is_named(function: &Function, names: &[&str]) -> bool {
    let [only] = function.name.0.as_slice() else { return false };
    only.as_ident().is_some_and(|own| names.iter().any(|name| own.value.eq_ignore_ascii_case(name)))
}

/// Whether `left::right` may be T-SQL's way to a type's member, as in `geography::Point(0, 0, 4326)`.
fn is_member(left: &Expr, right: &DataType) -> bool {
    let DataType::Custom(name, _) = right else { return false };
    let name = name.to_string();
    matches!(left, Expr::Identifier(_) | Expr::CompoundIdentifier(_))
        && !OTHER_TYPES.iter().any(|other| name.eq_ignore_ascii_case(other))
}
