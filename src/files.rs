//! What generation gives.

use std::collections::BTreeMap;

/// Generated text by path. Paths are relative to the dialect's folder and use `/`.
pub type Files = BTreeMap<String, String>;
