//! The macros that differ by adapter, written from the same data as the SQL dialects.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use serde::Deserialize;
use serde_json::Value;

use super::jinja::{Writer, string};
use crate::dialect::data::{read, windows_zone};
use crate::{Diagnostic, Project};

/// Each adapter's prefix and its file under `dialects/`. The first is the default. Databricks takes Spark's macros.
pub(super) const ADAPTERS: [(&str, &str); 7] = [
    ("postgres", "postgres"),
    ("duckdb", "duckdb"),
    ("spark", "spark"),
    ("fabric", "fabric"),
    ("sqlserver", "tsql"),
    ("snowflake", "dbt/snowflake"),
    ("bigquery", "dbt/bigquery"),
];

/// What the common macros call.
const ALWAYS: &[&str] =
    &["concat_operator", "double_quotes", "sha256", "string", "string_key", "type_string", "type_timestamp"];

/// An entry of `dialects/dbt/macros.yml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Definition {
    key: String,
    #[serde(default)]
    takes: Vec<String>,
    holes: Option<Vec<String>>,
}

type Data = (BTreeMap<String, Definition>, Vec<Value>);

/// Those that the project calls.
pub(super) struct Macros {
    macros: Vec<Macro>,
    fixed_date: String,
}

struct Macro {
    name: String,
    parameters: String,
    /// In the order of [`ADAPTERS`].
    bodies: Vec<String>,
}

fn data() -> Result<&'static Data, Diagnostic> {
    static DATA: OnceLock<Result<Data, String>> = OnceLock::new();
    let data =
        DATA.get_or_init(|| Ok((read("dbt/macros")?, ADAPTERS.iter().map(|it| read(it.1)).collect::<Result<_, _>>()?)));
    data.as_ref().map_err(|message| Diagnostic::error("internal", message.clone()))
}

impl Macros {
    pub fn new(project: &Project, used: &Writer) -> Result<Self, Diagnostic> {
        let (definitions, adapters) = data()?;
        let mut macros = Vec::new();
        for (name, definition) in definitions {
            if ALWAYS.contains(&name.as_str()) || used.macros.contains(&format!("dimgen_{name}")) {
                let bodies = adapters.iter().map(|adapter| body(name, definition, adapter, project)).collect();
                macros.push(Macro { name: format!("dimgen_{name}"), parameters: definition.takes.join(", "), bodies });
            }
        }
        let bodies = adapters.iter().map(|adapter| name_body(adapter, project, used)).collect();
        macros.push(Macro { name: "dimgen_name".into(), parameters: "name".into(), bodies });
        let fixed_date =
            project.settings.change_date.map_or("none".into(), |at| at.strftime("'%Y-%m-%d %H:%M:%S%.6f'").to_string());
        Ok(Self { macros, fixed_date })
    }

    /// The file that dbt reads.
    pub fn dispatched(&self) -> String {
        let mut file =
            String::from("{# How each adapter spells what the models need. The default is Postgres's. #}\n\n");
        file += &define("dimgen_fixed_date", "", &format!("{{{{ return({}) }}}}", self.fixed_date));
        for Macro { name, parameters, bodies } in &self.macros {
            file += "\n";
            file += &define(name, parameters, &format!("{{{{ adapter.dispatch('{name}')({parameters}) }}}}"));
            let body_of =
                |wanted| ADAPTERS.iter().zip(bodies).find(|((adapter, _), _)| *adapter == wanted).map(|it| it.1);
            for (index, ((adapter, _), body)) in ADAPTERS.iter().zip(bodies).enumerate() {
                // Some versions of SQL Server's adapter fall back on Fabric's macros.
                let is_default =
                    Some(body) == bodies.first() && (*adapter != "sqlserver" || Some(body) == body_of("fabric"));
                if index == 0 || !is_default {
                    file +=
                        &define(&format!("{}__{name}", if index == 0 { "default" } else { adapter }), parameters, body);
                }
            }
        }
        file
    }

    /// The macros of one of [`ADAPTERS`], under the names that models call.
    pub fn direct(&self, adapter: usize) -> String {
        let direct = |it: &Macro| define(&it.name, &it.parameters, it.bodies.get(adapter).map_or("", String::as_str));
        self.macros.iter().map(direct).collect()
    }
}

fn define(name: &str, parameters: &str, body: &str) -> String {
    format!("{{% macro {name}({parameters}) %}}{body}{{% endmacro %}}\n")
}

fn body(name: &str, definition: &Definition, adapter: &Value, project: &Project) -> String {
    let is_utf8 = project.settings.utf8_hashes && name == "sha256";
    let pattern = adapter
        .pointer("/hashing/sha256_of_utf8")
        .filter(|_| is_utf8)
        .or(adapter.pointer(&format!("/{}", definition.key)));
    let Some(pattern) = pattern.and_then(Value::as_str) else {
        return format!(
            "{{{{ exceptions.raise_compiler_error('dimgen_{name} cannot be written for ' ~ target.type) }}}}"
        );
    };
    let mut holes = definition.holes.as_ref().unwrap_or(&definition.takes).clone();
    match (name, holes.as_mut_slice()) {
        ("text", [value]) => {
            for escape in adapter["spellings"]["text_escapes"].as_array().into_iter().flatten() {
                let [from, to] = [0, 1].map(|index| string(escape[index].as_str().unwrap_or_default()));
                *value += &format!(" | replace({from}, {to})");
            }
        }
        ("in_zone", [_, zone]) if adapter["capabilities"]["windows_zones"] == true => *zone = windows_name(project),
        _ => {}
    }
    let filled = |body: String, (index, hole): (usize, &String)| {
        body.replace(&format!("{{{index}}}"), &format!("{{{{ {hole} }}}}"))
    };
    holes.iter().enumerate().fold(pattern.to_owned(), filled)
}

/// Jinja for the literal `zone` as SQL Server knows it.
fn windows_name(project: &Project) -> String {
    let zones = project.dimensions.iter().map(|spec| &spec.time_zone);
    let zones: BTreeMap<_, _> =
        zones.filter_map(|zone| Some((&zone.name, zone.windows.as_deref().or(windows_zone(&zone.name))?))).collect();
    let literal = |name: &str| string(&format!("'{}'", name.replace('\'', "''")));
    let pairs: Vec<_> =
        zones.iter().map(|(iana, windows)| format!("{}: {}", literal(iana), literal(windows))).collect();
    format!("{{{}}}[zone] | default(zone)", pairs.join(", "))
}

/// Quotes a name only on an adapter that needs it, since quotes also fix its letter case.
fn name_body(adapter: &Value, project: &Project, used: &Writer) -> String {
    let reserved = adapter["names"]["reserved"].as_str().unwrap_or_default();
    let is_bare = |name: &&String| {
        !project.settings.always_quote
            && name.starts_with(|first: char| !first.is_ascii_digit())
            && name.chars().all(|character| character.is_ascii_alphanumeric() || character == '_')
            && !reserved.split_whitespace().any(|word| name.eq_ignore_ascii_case(word))
    };
    let quoted: Vec<_> = used.quoted.iter().filter(|name| !is_bare(name)).map(|name| string(name)).collect();
    if quoted.is_empty() {
        return "{{ name }}".into();
    }
    format!("{{{{ adapter.quote(name) if name in [{}] else name }}}}", quoted.join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dbt_knows_every_adapters_reserved_words() {
        let words = |data: &Value| -> std::collections::BTreeSet<String> {
            data["names"]["reserved"].as_str().unwrap().split_whitespace().map(String::from).collect()
        };
        let known = words(&read("dbt").unwrap());
        let unknown: Vec<_> = data().unwrap().1.iter().flat_map(words).filter(|word| !known.contains(word)).collect();
        assert_eq!(unknown, [""; 0]);
    }

    #[test]
    fn only_doubles_on_snowflake_and_bigquery_lack_a_spelling() {
        let (definitions, adapters) = data().unwrap();
        let mut lacking = Vec::new();
        for ((adapter, _), data) in ADAPTERS.iter().zip(adapters) {
            let lacks = |(_, it): &(&String, &Definition)| data.pointer(&format!("/{}", it.key)).is_none();
            lacking.extend(definitions.iter().filter(lacks).map(|(name, _)| format!("{adapter} {name}")));
        }
        assert_eq!(lacking, ["snowflake encode_double", "bigquery encode_double"]);
    }
}
