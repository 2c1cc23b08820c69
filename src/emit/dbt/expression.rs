//! Jinja expressions, as marked text that stands inside a tag.

use crate::dialect::marks;
use crate::lower::dbt::call::{Argument, Call};

pub(super) fn text(text: &str) -> String {
    marks::call(marks::VALUE, [text])
}

pub(super) fn of(argument: &Argument) -> String {
    match argument {
        Argument::Nothing => "none".into(),
        Argument::Switch(is_on) => is_on.to_string(),
        Argument::Number(number) => number.to_string(),
        Argument::Text(value) => text(value),
        Argument::List(items) => format!("[{}]", items.iter().map(|item| text(item)).collect::<Vec<_>>().join(", ")),
        Argument::Map(entries) => {
            let entries: Vec<_> =
                entries.iter().map(|(key, value)| format!("{}: {}", text(key), text(value))).collect();
            format!("{{{}}}", entries.join(", "))
        }
    }
}

/// `first` are the arguments that go by their place.
pub(super) fn call(call: &Call, first: &[String]) -> String {
    let named = call.arguments.iter().map(|(name, value)| format!("{name}={}", of(value)));
    format!("{}({})", call.name, first.iter().cloned().chain(named).collect::<Vec<_>>().join(", "))
}

pub(super) fn reference(node: &str) -> String {
    marks::call("ref", [node])
}

/// All of a stored table. `--empty` and `--sample` would leave out rows of a bare `ref()`.
pub(super) fn whole(relation: &str) -> String {
    marks::printed(&format!("{relation}.render()"))
}
