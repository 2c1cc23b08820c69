//! Counts the columns of the tables that some files make, and of the queries that they run.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;
use std::rc::Rc;

use sqlparser::ast::{
    Expr, ObjectName, Query, Select, SelectItem, SelectItemQualifiedWildcardKind, SetExpr, Statement, TableFactor,
    Visit, Visitor, WindowType, visit_expressions,
};

/// Clones share their counts. A `*` of a table that none of the files makes counts as nothing.
#[derive(Clone, Default)]
pub(crate) struct Widths(Rc<RefCell<Measured>>);

#[derive(Default)]
struct Measured {
    /// Of each table, view and CTE so far, by name.
    known: HashMap<String, usize>,
    table: usize,
    query: usize,
    /// How many queries the walk is in, and the width of the last outermost one.
    depth: usize,
    last: usize,
}

impl Widths {
    /// The most columns in a table or a view.
    pub fn table(&self) -> usize {
        self.0.borrow().table
    }

    /// The most values that a query holds of a row at once.
    pub fn query(&self) -> usize {
        self.0.borrow().query
    }

    pub(super) fn measure(&self, tree: &impl Visit, is_view: bool) {
        let measured = &mut *self.0.borrow_mut();
        let _ = tree.visit(measured);
        if is_view {
            measured.table = measured.table.max(measured.last);
        }
    }
}

impl Visitor for Measured {
    type Break = ();

    fn pre_visit_query(&mut self, query: &Query) -> ControlFlow<()> {
        if self.depth == 0 {
            self.last = self.of_query(query);
        }
        self.depth += 1;
        ControlFlow::Continue(())
    }

    fn post_visit_query(&mut self, _: &Query) -> ControlFlow<()> {
        self.depth -= 1;
        ControlFlow::Continue(())
    }

    fn post_visit_statement(&mut self, statement: &Statement) -> ControlFlow<()> {
        match statement {
            Statement::CreateTable(table) if table.query.is_none() => {
                self.made(table.name.to_string(), table.columns.len())
            }
            Statement::CreateTable(table) => self.made(table.name.to_string(), self.last),
            Statement::CreateView(view) => self.made(view.name.to_string(), self.last),
            _ => {}
        }
        ControlFlow::Continue(())
    }
}

impl Measured {
    fn made(&mut self, name: String, width: usize) {
        self.table = self.table.max(width);
        self.known.insert(name, width);
    }

    fn of_query(&mut self, query: &Query) -> usize {
        for cte in query.with.iter().flat_map(|with| &with.cte_tables) {
            let width = self.of_query(&cte.query);
            self.known.insert(cte.alias.name.to_string(), width);
        }
        self.of_body(&query.body)
    }

    fn of_body(&mut self, body: &SetExpr) -> usize {
        let (mut rest, mut widest) = (body, 0);
        // A long chain of UNIONs leans to the left.
        while let SetExpr::SetOperation { left, right, .. } = rest {
            (rest, widest) = (left, widest.max(self.of_body(right)));
        }
        widest.max(match rest {
            SetExpr::Select(select) => self.of_select(select),
            SetExpr::Query(query) => self.of_query(query),
            _ => 0,
        })
    }

    fn of_select(&mut self, select: &Select) -> usize {
        let from = select.from.iter();
        let from = from.flat_map(|it| [&it.relation].into_iter().chain(it.joins.iter().map(|join| &join.relation)));
        let read: HashMap<_, _> = from.filter_map(|factor| self.of_factor(factor)).collect();
        let (mut starred, mut listed) = (0, 0);
        for item in &select.projection {
            match item {
                SelectItem::Wildcard(_) => starred += read.values().sum::<usize>(),
                SelectItem::QualifiedWildcard(SelectItemQualifiedWildcardKind::ObjectName(name), _) => {
                    starred += read.get(&name.to_string()).unwrap_or(&0);
                }
                _ => listed += 1,
            }
        }
        let width = starred + listed;
        self.query = self.query.max(width).max(between_windows(select, starred));
        select.into.iter().for_each(|into| self.made(into_name(into), width));
        width
    }

    /// Its name in the query, and its width.
    fn of_factor(&mut self, factor: &TableFactor) -> Option<(String, usize)> {
        match factor {
            TableFactor::Table { name, alias, .. } => {
                let own = |name: &ObjectName| name.to_string();
                Some((alias.as_ref().map_or(own(name), |it| it.name.to_string()), *self.known.get(&own(name))?))
            }
            TableFactor::Derived { subquery, alias, .. } => {
                Some((alias.as_ref().map(|it| it.name.to_string()).unwrap_or_default(), self.of_query(subquery)))
            }
            _ => None,
        }
    }
}

fn into_name(into: &sqlparser::ast::SelectInto) -> String {
    into.to_string().trim_start_matches("INTO ").to_owned()
}

/// Sorting for one window after another, an engine holds every column that is read, each result and each sort key.
fn between_windows(select: &Select, starred: usize) -> usize {
    let (mut columns, mut sort_keys, mut results) = (HashSet::new(), HashSet::new(), 0);
    let _ = visit_expressions(&select.projection, |expression| {
        match expression {
            Expr::Identifier(_) | Expr::CompoundIdentifier(_) => drop(columns.insert(expression.to_string())),
            Expr::Function(function) => {
                if let Some(WindowType::WindowSpec(window)) = &function.over {
                    results += 1;
                    let keys = window.partition_by.iter().chain(window.order_by.iter().map(|order| &order.expr));
                    sort_keys.extend(keys.map(ToString::to_string));
                }
            }
            _ => {}
        }
        ControlFlow::<()>::Continue(())
    });
    if results == 0 { 0 } else { starred.max(columns.len()) + results + sort_keys.len() }
}
