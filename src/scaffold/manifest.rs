//! `pack.toml`, and the variables that it declares.

use anyhow::{Result, bail};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::model::toml_file::Table;

/// Variables that we supply to every pack.
pub(crate) const SUPPLIED: [&str; 2] = ["language", "project"];

/// A template pack.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Manifest {
    /// The on-disk format that the pack is written for.
    #[expect(dead_code, reason = "checked before the rest is parsed")]
    format: Option<u32>,
    pub name: String,
    pub version: String,
    #[serde(default)]
    pub description: String,
    /// The pack below this one: a built-in name, a folder relative to this one, or a git URL.
    pub extends: Option<String>,
    /// Globs of project paths that the packs below this one must not make.
    #[serde(default)]
    pub exclude: Vec<String>,
    #[serde(default)]
    pub variables: Table<Variable>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Variable {
    /// Without one, the variable must be answered.
    pub default: Option<Value>,
    /// The wizard's question.
    pub prompt: Option<String>,
    /// By default, the type of `default`.
    #[serde(rename = "type")]
    kind: Option<Type>,
    /// The only values allowed.
    #[serde(default)]
    pub choices: Vec<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Type {
    #[serde(alias = "str", alias = "text", alias = "choice")]
    String,
    #[serde(alias = "boolean")]
    Bool,
    #[serde(alias = "int", alias = "number")]
    Integer,
}

impl Variable {
    pub(crate) fn kind(&self) -> Type {
        self.kind
            .unwrap_or(match self.default.as_ref().or(self.choices.first()) {
                Some(Value::Bool(_)) => Type::Bool,
                Some(Value::Number(_)) => Type::Integer,
                _ => Type::String,
            })
    }

    /// The typed value of an answer.
    pub(crate) fn accept(&self, name: &str, answer: &str) -> Result<Value> {
        let value = match (
            self.kind(),
            answer.to_lowercase().as_str(),
            answer.parse::<i64>(),
        ) {
            (Type::String, ..) => answer.into(),
            (Type::Bool, "true" | "yes" | "y" | "1", _) => true.into(),
            (Type::Bool, "false" | "no" | "n" | "0", _) => false.into(),
            (Type::Integer, _, Ok(number)) => number.into(),
            (Type::Bool, ..) => bail!("`{answer}` won't do for `{name}`; give true or false"),
            (Type::Integer, ..) => bail!("`{answer}` won't do for `{name}`; give a whole number"),
        };
        if !self.choices.is_empty() && !self.choices.contains(&value) {
            let choices: Vec<String> = self.choices.iter().map(as_typed).collect();
            bail!(
                "`{answer}` won't do for `{name}`; give one of {}",
                choices.join(", ")
            );
        }
        Ok(value)
    }
}

/// A value as the user would type it.
pub(crate) fn as_typed(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}
