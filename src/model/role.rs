//! The part that a column plays, and all that a load needs to know of it.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    SurrogateKey,
    /// A surrogate key that the source gives.
    GivenKey,
    DurableKey,
    BusinessKey,
    Type0,
    Type1,
    /// `overwrite: current`.
    Type1Current,
    Type1_5,
    Type2,
    Type2Previous,
    /// The `current` column of a Type 2 column.
    Type6,
    Type3,
    Type3Previous,
    Type3ChangedAt,
    ValidFrom,
    ValidTo,
    CurrentFlag,
    DeletedFlag,
    InferredFlag,
    InferredAt,
    Version,
    Hash,
    ChangeReason,
    LastSeen,
    InsertedAt,
    UpdatedAt,
    InsertedRun,
    UpdatedRun,
}

/// Where a column's value comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Value {
    /// The source, and only the first time.
    First,
    /// The source, and a change overwrites it.
    Overwritten,
    /// As `Overwritten`, and the old value moves to another column.
    Shifted,
    /// The source, and a change adds a version.
    Versioned,
    /// As `Versioned`, but NULL means "not known".
    VersionedOnceKnown,
    /// The member's latest value of another column.
    Copied,
    /// The last change of a `Shifted` column.
    Remembered,
    /// The versioned values of this version and those before it.
    Derived,
    /// The load's own keys, dates and flags.
    Housekeeping,
    /// The clock or the run id, whenever the row is written for another reason.
    Audit,
}

/// How many of a member's rows a new value goes into.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    Version,
    Member,
}

impl Role {
    /// What each role means. The questions below read only this.
    fn meaning(self) -> (Value, Reach) {
        match self {
            Self::Type0 | Self::GivenKey => (Value::First, Reach::Version),
            Self::Type1 => (Value::Overwritten, Reach::Member),
            Self::Type1Current => (Value::Overwritten, Reach::Version),
            Self::Type1_5 => (Value::VersionedOnceKnown, Reach::Version),
            Self::Type2 => (Value::Versioned, Reach::Version),
            Self::Type3 => (Value::Shifted, Reach::Member),
            Self::Type6 => (Value::Copied, Reach::Member),
            Self::Type3Previous | Self::Type3ChangedAt => (Value::Remembered, Reach::Member),
            Self::Type2Previous | Self::DeletedFlag | Self::Hash | Self::ChangeReason => {
                (Value::Derived, Reach::Version)
            }
            Self::SurrogateKey
            | Self::DurableKey
            | Self::BusinessKey
            | Self::ValidFrom
            | Self::ValidTo
            | Self::CurrentFlag
            | Self::InferredFlag
            | Self::InferredAt
            | Self::Version
            | Self::LastSeen => (Value::Housekeeping, Reach::Version),
            Self::InsertedAt | Self::UpdatedAt | Self::InsertedRun | Self::UpdatedRun => (Value::Audit, Reach::Version),
        }
    }

    fn value(self) -> Value {
        self.meaning().0
    }

    pub fn is_surrogate_key(self) -> bool {
        matches!(self, Self::SurrogateKey | Self::GivenKey)
    }

    pub fn is_audit(self) -> bool {
        self.value() == Value::Audit
    }

    /// Whether a source row has a value for it, besides its business key.
    pub fn is_attribute(self) -> bool {
        self.keeps_first_value() || self.is_compared()
    }

    pub fn keeps_first_value(self) -> bool {
        self.value() == Value::First
    }

    /// Whether a load looks for changes in it.
    pub fn is_compared(self) -> bool {
        self.is_overwritten() || self.is_versioned()
    }

    /// Whether a change can add a version. These are also the columns that are hashed.
    pub fn is_versioned(self) -> bool {
        matches!(self.value(), Value::Versioned | Value::VersionedOnceKnown)
    }

    /// Whether a NULL is no change, and the first known value goes into every version.
    pub fn ignores_null(self) -> bool {
        self.value() == Value::VersionedOnceKnown
    }

    /// Whether a change replaces the stored value.
    pub fn is_overwritten(self) -> bool {
        matches!(self.value(), Value::Overwritten | Value::Shifted)
    }

    /// Whether the latest version has the latest row's value, whatever that is.
    pub fn takes_every_value(self) -> bool {
        self.is_compared() && !self.ignores_null()
    }

    /// Whether an overwrite moves the old value to `previous`.
    pub fn shifts(self) -> bool {
        self.value() == Value::Shifted
    }

    /// Whether it tells of the last change of a column that [shifts](Self::shifts).
    pub fn remembers_shift(self) -> bool {
        self.value() == Value::Remembered
    }

    /// Whether it has the member's latest value of a versioned column.
    pub fn copies_latest(self) -> bool {
        self.value() == Value::Copied
    }

    /// Whether loads keep it equal in all of a member's versions.
    pub fn is_member_wide(self) -> bool {
        self.meaning().1 == Reach::Member
    }

    pub fn is_overwritten_in_current_only(self) -> bool {
        self.is_overwritten() && !self.is_member_wide()
    }

    /// Whether a change in the tick where its version starts writes it again.
    pub fn is_corrected(self) -> bool {
        self.is_versioned() || self.value() == Value::Derived
    }
}
