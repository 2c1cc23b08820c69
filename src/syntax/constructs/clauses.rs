//! The constructs that statements and queries use.

use sqlparser::ast::{
    AssignmentTarget, BinaryOperator, Delete, Distinct, Expr, FromTable, GroupByExpr, Insert, JoinConstraint,
    JoinOperator, LimitClause, OffsetRows, Query, Select, SelectItem, SetExpr, SetOperator,
    SetQuantifier as Quantifier, Statement, TableFactor, TableWithJoins, Update, UpdateTableFromKind,
};

use super::Construct::*;
use super::{Verdict, Walk};

impl Walk {
    pub(super) fn statement(&self, statement: &Statement) -> Verdict {
        match statement {
            Statement::Insert(insert) => self.insert(insert),
            Statement::Update(update) => self.update(update),
            Statement::Delete(delete) => self.delete(delete),
            Statement::Merge(merge) => {
                self.uses(Merge)?;
                self.uses_if(merge.output.is_some(), Output)?;
                let predicates = merge.clauses.iter().flat_map(|clause| &clause.predicate);
                predicates.chain([&*merge.on]).try_for_each(|predicate| self.condition(predicate))
            }
            Statement::CreateTable(table) => {
                self.uses_if(table.or_replace, CreateOrReplaceTable)?;
                self.uses_if(table.temporary, CreateTemporary)?;
                self.uses_if(table.if_not_exists, CreateIfNotExists)?;
                self.uses_if(table.query.is_some(), CreateTableAs)
            }
            Statement::CreateView(view) => {
                self.uses_if(view.or_replace, CreateOrReplaceView)?;
                self.uses_if(view.or_alter, CreateOrAlter)
            }
            Statement::CreateIndex(index) => {
                self.uses_if(index.if_not_exists, CreateIfNotExists)?;
                index.predicate.iter().try_for_each(|predicate| self.condition(predicate))
            }
            Statement::Drop { cascade, .. } => self.uses_if(*cascade, DropCascade),
            Statement::Query(query) => self.uses_if(matches!(*query.body, SetExpr::Values(_)), ValuesAsQuery),
            _ => Verdict::Continue(()),
        }
    }

    fn insert(&self, insert: &Insert) -> Verdict {
        self.uses_if(insert.or.is_some(), InsertOr)?;
        self.uses_if(insert.overwrite, InsertOverwrite)?;
        self.uses_if(insert.source.as_ref().is_some_and(|query| query.with.is_some()), WithInSubquery)?;
        self.uses_if(insert.on.is_some(), OnConflict)?;
        self.uses_if(insert.returning.is_some(), Returning)?;
        self.uses_if(insert.output.is_some(), Output)
    }

    fn update(&self, update: &Update) -> Verdict {
        self.uses_if(has_alias(&update.table), TargetAlias)?;
        for assignment in &update.assignments {
            self.uses_if(matches!(assignment.target, AssignmentTarget::Tuple(_)), RowAssignment)?;
            self.value(&assignment.value)?;
        }
        if let Some(UpdateTableFromKind::BeforeSet(tables) | UpdateTableFromKind::AfterSet(tables)) = &update.from {
            self.uses(UpdateFrom)?;
            tables.iter().try_for_each(|tables| self.joins(tables))?;
        }
        self.uses_if(update.returning.is_some(), Returning)?;
        self.uses_if(update.output.is_some(), Output)?;
        update.selection.iter().try_for_each(|selection| self.condition(selection))
    }

    fn delete(&self, delete: &Delete) -> Verdict {
        let (FromTable::WithFromKeyword(tables) | FromTable::WithoutKeyword(tables)) = &delete.from;
        self.uses_if(!delete.tables.is_empty(), DeleteAlias)?;
        self.uses_if(delete.tables.is_empty() && tables.iter().any(has_alias), TargetAlias)?;
        self.uses_if(delete.using.is_some(), DeleteUsing)?;
        tables.iter().chain(delete.using.iter().flatten()).try_for_each(|tables| self.joins(tables))?;
        self.uses_if(delete.returning.is_some(), Returning)?;
        self.uses_if(delete.output.is_some(), Output)?;
        delete.selection.iter().try_for_each(|selection| self.condition(selection))
    }

    pub(super) fn query(&self, query: &Query) -> Verdict {
        if let Some(with) = &query.with {
            self.uses_if(with.recursive, Recursive)?;
            for step in &with.cte_tables {
                self.uses_if(step.materialized.is_some(), Materialized)?;
                let writes = matches!(*step.query.body, SetExpr::Insert(_) | SetExpr::Update(_) | SetExpr::Delete(_));
                self.uses_if(writes, WriteInWith)?;
                self.subquery(&step.query)?;
            }
        }
        let (limit, offset) = match &query.limit_clause {
            Some(LimitClause::LimitOffset { limit, offset, .. }) => (limit.is_some(), offset.as_ref()),
            other => (other.is_some(), None),
        };
        self.uses_if(limit, Limit)?;
        offset
            .iter()
            .try_for_each(|offset| self.uses(if offset.rows == OffsetRows::None { BareOffset } else { Fetch }))?;
        self.uses_if(query.fetch.is_some(), if offset.is_some() { Fetch } else { FetchAlone })?;
        self.uses_if(!query.locks.is_empty(), ForUpdate)?;
        self.uses_if(query.for_clause.is_some(), ForXml)?;

        let mut bodies = vec![&*query.body];
        while let Some(body) = bodies.pop() {
            let SetExpr::SetOperation { left, op, set_quantifier, right } = body else { continue };
            self.uses_if(*op == SetOperator::Minus, Minus)?;
            match (op, set_quantifier) {
                (_, Quantifier::None) | (SetOperator::Union, Quantifier::All) => {}
                (_, Quantifier::All | Quantifier::Distinct) => self.uses(SetQuantifier)?,
                _ => self.uses(SetByName)?,
            }
            bodies.extend([&**left, &**right]);
        }
        Verdict::Continue(())
    }

    /// What only a query in brackets can use.
    pub(super) fn subquery(&self, query: &Query) -> Verdict {
        let takes_all_rows = matches!(&*query.body, SetExpr::Select(select) if select.top.is_none())
            && query.limit_clause.is_none()
            && query.fetch.is_none()
            && query.for_clause.is_none();
        self.uses_if(query.with.is_some(), WithInSubquery)?;
        self.uses_if(query.order_by.is_some() && takes_all_rows, OrderInSubquery)
    }

    pub(super) fn select(&self, select: &Select) -> Verdict {
        let distributes =
            !(select.sort_by.is_empty() && select.cluster_by.is_empty() && select.distribute_by.is_empty());
        self.uses_if(matches!(select.distinct, Some(Distinct::On(_))), DistinctOn)?;
        self.uses_if(select.into.is_some(), SelectInto)?;
        self.uses_if(!select.lateral_views.is_empty(), LateralView)?;
        self.uses_if(!select.connect_by.is_empty(), ConnectBy)?;
        self.uses_if(matches!(select.group_by, GroupByExpr::All(_)), GroupByAll)?;
        self.uses_if(distributes, Distribution)?;
        self.uses_if(!select.named_window.is_empty(), NamedWindow)?;
        self.uses_if(select.qualify.is_some(), Qualify)?;
        select.projection.iter().try_for_each(|item| self.item(item))?;
        select.from.iter().try_for_each(|tables| self.joins(tables))?;
        select.selection.iter().chain(&select.having).try_for_each(|condition| self.condition(condition))
    }

    fn item(&self, item: &SelectItem) -> Verdict {
        match item {
            // In T-SQL `@total = a` and `'total' = a` give a name, and `date 'Day'` is a column and its alias.
            SelectItem::UnnamedExpr(
                Expr::BinaryOp { op: BinaryOperator::Eq, .. } | Expr::TypedString(_) | Expr::Interval(_),
            ) => Verdict::Continue(()),
            SelectItem::UnnamedExpr(expr) | SelectItem::ExprWithAlias { expr, .. } => self.value(expr),
            SelectItem::Wildcard(options) | SelectItem::QualifiedWildcard(_, options) => {
                self.uses_if(options.opt_except.is_some(), StarExcept)
            }
            SelectItem::ExprWithAliases { .. } => Verdict::Continue(()),
        }
    }

    fn joins(&self, tables: &TableWithJoins) -> Verdict {
        tables.joins.iter().try_for_each(|join| match &join.join_operator {
            JoinOperator::CrossApply | JoinOperator::OuterApply => self.uses(Apply),
            JoinOperator::Semi(_) | JoinOperator::Anti(_) => self.uses(SemiJoin),
            JoinOperator::LeftSemi(_) | JoinOperator::LeftAnti(_) => self.uses(LeftSemiJoin),
            JoinOperator::Join(constraint)
            | JoinOperator::Inner(constraint)
            | JoinOperator::Left(constraint)
            | JoinOperator::LeftOuter(constraint)
            | JoinOperator::Right(constraint)
            | JoinOperator::RightOuter(constraint)
            | JoinOperator::FullOuter(constraint) => match constraint {
                JoinConstraint::On(condition) => self.condition(condition),
                JoinConstraint::None => self.uses(JoinWithoutCondition),
                _ => self.uses(JoinUsing),
            },
            _ => Verdict::Continue(()),
        })
    }

    pub(super) fn table(&self, table: &TableFactor) -> Verdict {
        match table {
            TableFactor::Table { with_hints, with_ordinality, .. } => {
                self.uses_if(!with_hints.is_empty(), TableHints)?;
                self.uses_if(*with_ordinality, WithOrdinality)
            }
            TableFactor::Derived { lateral, subquery, alias, .. } => {
                self.uses_if(*lateral, Lateral)?;
                self.uses_if(alias.is_none(), UnnamedSubquery)?;
                self.subquery(subquery)
            }
            TableFactor::Function { lateral, .. } => self.uses_if(*lateral, Lateral),
            TableFactor::NestedJoin { table_with_joins, .. } => self.joins(table_with_joins),
            TableFactor::Pivot { .. } | TableFactor::Unpivot { .. } => self.uses(Pivot),
            _ => Verdict::Continue(()),
        }
    }
}

fn has_alias(tables: &TableWithJoins) -> bool {
    matches!(tables.relation, TableFactor::Table { alias: Some(_), .. })
}
