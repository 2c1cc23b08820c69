//! From SQL text to an [`Expression`].

use std::cmp::Ordering::{Equal, Greater, Less};

use sqlparser::ast::{
    self, BinaryOperator, CastKind, DateTimeField, Expr, FunctionArg, FunctionArgExpr, FunctionArguments, InTarget,
    TrimWhereField, UnaryOperator,
};
use sqlparser::dialect::GenericDialect;
use sqlparser::parser::Parser;
use sqlparser::tokenizer::Token;

use super::Expression;
use super::datum::{Datum, Number};
use super::functions::Function;
use crate::spec::parse_type;

/// In bytes, and in levels. Each operator of a chain is a level.
const LONGEST: usize = 10_000;
const DEEPEST: usize = 64;

pub(super) fn parse(text: &str) -> Result<Expression, String> {
    if text.len() > LONGEST {
        return Err(format!("it is longer than {LONGEST} bytes"));
    }
    let parsed = Parser::new(&GenericDialect {}).try_with_sql(text).and_then(|mut parser| {
        let parsed = parser.parse_expr()?;
        parser.expect_token(&Token::EOF).map(|_| parsed)
    });
    convert(&parsed.map_err(|error| error.to_string())?, 0)
}

fn convert(sql: &Expr, depth: usize) -> Result<Expression, String> {
    if depth > DEEPEST {
        return Err(format!("it nests more than {DEEPEST} deep"));
    }
    let unknown = || format!("it does not know `{sql}`");
    let inner = |sql: &Expr| convert(sql, depth + 1);
    let call = |function, arguments: &[&Expr]| {
        Ok::<_, String>(Expression::Call(function, arguments.iter().map(|it| inner(it)).collect::<Result<_, _>>()?))
    };
    let unless = |negated: bool, it| if negated { Expression::Call(Function::Not, vec![it]) } else { it };
    let with = |function, first, second| Expression::Call(function, vec![first, second]);
    let is = |sql, datum| Ok::<_, String>(with(Function::IsSame, inner(sql)?, Expression::Literal(datum)));
    let cast = |to: &ast::DataType| parse_type(&to.to_string()).map(Function::Cast).map_err(|_| unknown());
    Ok(match sql {
        Expr::Identifier(name) if !name.value.starts_with('@') => Expression::Column(name.value.clone()),
        Expr::Value(value) => literal(&value.value).ok_or_else(unknown)?,
        Expr::TypedString(it) => {
            Expression::Call(cast(&it.data_type)?, vec![literal(&it.value.value).ok_or_else(unknown)?])
        }
        Expr::Nested(it) | Expr::UnaryOp { op: UnaryOperator::Plus, expr: it } => inner(it)?,
        Expr::UnaryOp { op: UnaryOperator::Not, expr } => unless(true, inner(expr)?),
        Expr::UnaryOp { op: UnaryOperator::Minus, expr } => {
            with(Function::Subtract, Expression::Literal(Datum::Number(Number::whole(0))), inner(expr)?)
        }
        Expr::BinaryOp { left, op, right } => call(operator(op).ok_or_else(unknown)?, &[left, right])?,
        Expr::IsNull(it) | Expr::IsNotNull(it) => unless(matches!(sql, Expr::IsNotNull(_)), is(it, Datum::Null)?),
        Expr::IsTrue(it) | Expr::IsNotTrue(it) => {
            unless(matches!(sql, Expr::IsNotTrue(_)), is(it, Datum::Boolean(true))?)
        }
        Expr::IsFalse(it) | Expr::IsNotFalse(it) => {
            unless(matches!(sql, Expr::IsNotFalse(_)), is(it, Datum::Boolean(false))?)
        }
        Expr::IsDistinctFrom(a, b) => unless(true, call(Function::IsSame, &[a, b])?),
        Expr::IsNotDistinctFrom(a, b) => call(Function::IsSame, &[a, b])?,
        Expr::In { expr, target: InTarget::List(list), negated, .. } => {
            unless(*negated, call(Function::In, &[&**expr].into_iter().chain(list).collect::<Vec<_>>())?)
        }
        Expr::Between { expr, negated, low, high } => unless(*negated, call(Function::Between, &[expr, low, high])?),
        Expr::Like { negated, any: false, expr, pattern, escape_char: None } => {
            unless(*negated, call(Function::Like, &[expr, pattern])?)
        }
        Expr::Cast { kind: CastKind::Cast | CastKind::DoubleColon, expr, data_type, format: None } => {
            call(cast(data_type)?, &[expr])?
        }
        Expr::Extract { field: DateTimeField::Year, expr, .. } => call(Function::Year, &[expr])?,
        Expr::Extract { field: DateTimeField::Month, expr, .. } => call(Function::Month, &[expr])?,
        Expr::Extract { field: DateTimeField::Day, expr, .. } => call(Function::Day, &[expr])?,
        Expr::Substring { expr, substring_from: Some(start), substring_for, .. } => call(
            Function::Substring,
            &[&**expr, start].into_iter().chain(substring_for.as_deref()).collect::<Vec<_>>(),
        )?,
        Expr::Trim { expr, trim_where, trim_what: None, trim_characters: None } => {
            let [start, end] =
                [TrimWhereField::Trailing, TrimWhereField::Leading].map(|only| *trim_where != Some(only));
            call(Function::Trim { start, end }, &[expr])?
        }
        Expr::Function(function) => {
            let arguments = arguments(function).ok_or_else(unknown)?;
            let named = Function::named(&function.name.to_string().to_lowercase(), arguments.len());
            call(named.ok_or_else(unknown)?, &arguments)?
        }
        Expr::Case { operand, conditions, else_result, .. } => {
            let branch = |it: &ast::CaseWhen| Ok::<_, String>((inner(&it.condition)?, inner(&it.result)?));
            let otherwise = else_result.as_deref().map_or(Ok(Expression::Literal(Datum::Null)), inner)?;
            Expression::Case {
                subject: Box::new(operand.as_deref().map_or(Ok(Expression::Literal(Datum::Boolean(true))), inner)?),
                branches: conditions.iter().map(branch).collect::<Result<_, _>>()?,
                otherwise: Box::new(otherwise),
            }
        }
        _ => return Err(unknown()),
    })
}

fn literal(value: &ast::Value) -> Option<Expression> {
    Some(Expression::Literal(match value {
        ast::Value::Null => Datum::Null,
        ast::Value::Boolean(truth) => Datum::Boolean(*truth),
        ast::Value::Number(text, _) => Datum::Number(Number::parse(text)?),
        ast::Value::SingleQuotedString(text) | ast::Value::NationalStringLiteral(text) => Datum::Text(text.clone()),
        _ => return None,
    }))
}

fn operator(operator: &BinaryOperator) -> Option<Function> {
    Some(match operator {
        BinaryOperator::And => Function::And,
        BinaryOperator::Or => Function::Or,
        BinaryOperator::Eq => Function::Compare(&[Equal]),
        BinaryOperator::NotEq => Function::Compare(&[Less, Greater]),
        BinaryOperator::Lt => Function::Compare(&[Less]),
        BinaryOperator::LtEq => Function::Compare(&[Less, Equal]),
        BinaryOperator::Gt => Function::Compare(&[Greater]),
        BinaryOperator::GtEq => Function::Compare(&[Greater, Equal]),
        BinaryOperator::Plus => Function::Add,
        BinaryOperator::Minus => Function::Subtract,
        BinaryOperator::Multiply => Function::Multiply,
        BinaryOperator::Divide => Function::Divide,
        BinaryOperator::Modulo => Function::Remainder,
        BinaryOperator::StringConcat => Function::Join,
        _ => return None,
    })
}

/// Those of a plain call, with no window or other clause.
fn arguments(function: &ast::Function) -> Option<Vec<&Expr>> {
    let FunctionArguments::List(list) = &function.args else { return None };
    let is_plain = function.over.is_none() && list.clauses.is_empty() && list.duplicate_treatment.is_none();
    let arguments = list.args.iter().map(|argument| match argument {
        FunctionArg::Unnamed(FunctionArgExpr::Expr(sql)) if is_plain => Some(sql),
        _ => None,
    });
    arguments.collect()
}
