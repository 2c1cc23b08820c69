//! The columns of a dimension's table, each with its role.

use super::{Attribute, Column, DataType, Dimension, Role, Rule};

/// A column of a dimension's table.
#[derive(Clone, Debug)]
pub(crate) struct Field<'a> {
    pub name: &'a str,
    pub data_type: DataType,
    pub role: Role,
    /// The key or attribute that this is, or that it follows (as `previous` does).
    pub column: Option<&'a Column>,
}

impl Dimension {
    /// Every stored column, in table order.
    pub fn fields<'a>(&'a self) -> Vec<Field<'a>> {
        let mut fields = Vec::new();
        let mut add = |name: Option<&'a String>, role, data_type: &DataType, column| {
            fields.extend(name.map(|name| Field { name, data_type: data_type.clone(), role, column }));
        };
        let tick = &self.grain.data_type();
        if let Some(key) = &self.surrogate_key {
            let role = if key.given.is_some() { Role::GivenKey } else { Role::SurrogateKey };
            add(Some(&key.name), role, &key.data_type, key.given.as_ref());
        }
        add(self.durable_key.as_ref().map(|key| &key.name), Role::DurableKey, &DataType::BigInt, None);
        for key in &self.business_key {
            add(Some(&key.name), Role::BusinessKey, &key.data_type, Some(key));
        }
        for Attribute { column, rule, .. } in &self.attributes {
            add(Some(&column.name), rule.role(), &column.data_type, Some(column));
            match rule {
                Rule::Type2 { current, previous } => {
                    add(previous.as_ref(), Role::Type2Previous, &column.data_type, Some(column));
                    add(current.as_ref(), Role::Type6, &column.data_type, Some(column));
                }
                Rule::Type3 { previous, changed_at } => {
                    add(Some(previous), Role::Type3Previous, &column.data_type, Some(column));
                    add(changed_at.as_ref(), Role::Type3ChangedAt, tick, Some(column));
                }
                _ => {}
            }
        }
        add(self.dates().map(|dates| &dates.valid_from), Role::ValidFrom, tick, None);
        add(self.dates().and_then(|dates| dates.valid_to.as_ref()), Role::ValidTo, tick, None);
        let inferred = self.inferred.as_ref();
        for (flag, role) in [
            (self.current_flag(), Role::CurrentFlag),
            (self.deleted_flag(), Role::DeletedFlag),
            (inferred.map(|inferred| &inferred.flag), Role::InferredFlag),
        ] {
            if let Some(flag) = flag {
                add(Some(&flag.name), role, &flag.data_type(), None);
            }
        }
        add(inferred.and_then(|inferred| inferred.at.as_ref()), Role::InferredAt, &DataType::Timestamp, None);
        if let Some(history) = &self.history {
            add(history.version.as_ref(), Role::Version, &DataType::Int, None);
            add(history.hash.as_ref(), Role::Hash, &DataType::String(Some(64)), None);
            let reason = history.change_reason.as_ref().map(|reason| &reason.name);
            add(reason, Role::ChangeReason, &DataType::String(None), None);
        }
        add(self.last_seen.as_ref(), Role::LastSeen, &DataType::Timestamp, None);
        for column in &self.audit.columns {
            add(Some(&column.name), column.role, &column.data_type, None);
        }
        fields
    }

    /// The name and type of every stored column, in table order.
    pub fn stored_columns(&self) -> Vec<(&str, DataType)> {
        self.fields().into_iter().map(|field| (field.name, field.data_type)).collect()
    }
}

impl Rule {
    pub fn role(&self) -> Role {
        match self {
            Self::Type0 => Role::Type0,
            Self::Type1 { current_only: false } => Role::Type1,
            Self::Type1 { current_only: true } => Role::Type1Current,
            Self::Type1_5 => Role::Type1_5,
            Self::Type2 { .. } => Role::Type2,
            Self::Type3 { .. } => Role::Type3,
        }
    }
}
