//! `Agent/.harness/template.toml`: what the tree was made from.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::model::config::Table;
use crate::model::words::Language;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Record {
    /// A built-in name, a git URL, or a folder relative to the project root.
    pub source: String,
    pub name: String,
    pub version: String,
    pub language: Language,
    /// The tree was made by hand, so it gets no built-in skills or personas.
    #[serde(default)]
    pub adopted: bool,
    #[serde(default)]
    pub variables: Table<Value>,
}
