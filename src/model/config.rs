//! `Agent/harness.toml`, and the reading that all our TOML files share.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, bail};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::layout::FORMAT;
use super::words::Language;
use crate::text::lines;

/// The settings of one harness. Every key is optional.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Config {
    /// The on-disk format of the tree.
    pub format: Option<u32>,
    /// The language of generated text. By default, that of BOOT.md.
    pub language: Option<Language>,
    /// The persona to boot when none is chosen.
    pub persona: Option<String>,
    pub budget: Budget,
    pub guard: Guard,
    pub skills: Skills,
    pub recall: Recall,
    pub memory: Memory,
    /// The level of each lint rule that should differ from its default.
    pub lint: Table<Level>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Level {
    #[serde(alias = "allow")]
    Off,
    Info,
    #[serde(alias = "warn")]
    Warning,
    #[serde(alias = "deny")]
    Error,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Guard {
    pub mode: GuardMode,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum GuardMode {
    Off,
    /// Let a listing pass, and tell the agent about the index.
    Warn,
    /// Block what is aimed at listing `Agent/`.
    #[default]
    Deny,
    /// Also block wider walks that pass through it.
    Strict,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Recall {
    /// The most skills to suggest for one task. 0 turns the prompt hook's suggestions off.
    pub limit: usize,
    /// How often to remind an agent that starts work without loading a suggested skill.
    pub reminders: usize,
    /// When the prompt hook may bring back a dormant or archived skill by itself.
    pub revive: Revive,
    /// Days without use after which `skill tidy` proposes to archive a skill.
    pub idle_days: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Revive {
    /// Unless git tracks the tree.
    #[default]
    Private,
    Always,
    Never,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Memory {
    /// Remind the agent of EVO.md once per conversation, after real work.
    pub remind: bool,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Budget {
    /// Tokens for the boot chain, not counting the user's request.
    pub boot: usize,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Skills {
    /// Folders of skills that beat `Agent/skills`, strongest first. They are never indexed.
    pub search_paths: Vec<String>,
    /// Keep a link to each skill in `.agents/skills` and `.claude/skills`.
    pub link: bool,
}

impl Level {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Off => "off",
            Self::Info => "info",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

impl Default for Recall {
    fn default() -> Self {
        Self { limit: 3, reminders: 2, revive: Revive::default(), idle_days: 90 }
    }
}

impl Default for Memory {
    fn default() -> Self {
        Self { remind: true }
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self { boot: 2400 }
    }
}

/// Parses one of our TOML files, refusing a newer format before anything else is judged.
pub(crate) fn from_toml<T: DeserializeOwned>(path: &str, text: &str) -> Result<T> {
    check_toml_format(path, text)?;
    parse(text).map_err(|error| {
        let line = error.span().map_or(1, |span| lines::line_at(text, span.start).0);
        anyhow!("{path}: line {line}: {}; correct that line", error.message().trim_end())
    })
}

pub(crate) fn parse<T: DeserializeOwned>(text: &str) -> Result<T, toml::de::Error> {
    if lines::ending(text) == "\r" {
        toml::from_str(&text.replace('\r', "\n"))
    } else {
        toml::from_str(text)
    }
}

/// The dotted keys in `text` that `T` has no field for.
pub(crate) fn unknown_keys<T: DeserializeOwned>(text: &str) -> Vec<String> {
    let mut unknown = Vec::new();
    if let Ok(table) = parse::<toml::Table>(text) {
        let _: Result<T, _> =
            serde_ignored::deserialize(table, |path| unknown.push(path.to_string()));
    }
    unknown
}

/// `text` with the setting at a dotted path changed or removed, and its comments kept.
pub(crate) fn with_setting(
    text: &str,
    path: &str,
    value: Option<toml_edit::Value>,
) -> Result<String> {
    let mut document: toml_edit::DocumentMut = text.parse()?;
    let (section, key) =
        path.split_once('.').map_or((None, path), |(section, key)| (Some(section), key));
    let table = match section {
        Some(section) => document.entry(section).or_insert(toml_edit::table()).as_table_like_mut(),
        None => document.as_item_mut().as_table_like_mut(),
    };
    let table = table.ok_or_else(|| {
        anyhow!("`{path}` can't be set, as its section is not a table; correct that")
    })?;
    match (value, table.get_mut(key).and_then(toml_edit::Item::as_value_mut)) {
        (Some(mut new), Some(old)) => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
        (Some(new), None) => drop(table.insert(key, new.into())),
        (None, _) => drop(table.remove(key)),
    }
    if table.is_empty() {
        section.map(|section| document.remove(section));
    }
    Ok(lines::with_ending(&document.to_string(), lines::ending(text)))
}

pub(crate) fn check_toml_format(path: &str, text: &str) -> Result<()> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    parse(text).map_or(Ok(()), |Versioned { format }| check_format(path, format))
}

pub(crate) fn check_format(path: &str, format: u32) -> Result<()> {
    if format > FORMAT {
        bail!(
            "{path}: it has format {format}, and this harness reads {FORMAT}; install a newer one"
        );
    }
    Ok(())
}

/// One of our records as TOML, under its format number.
pub(crate) fn to_toml<T: Serialize>(record: &T) -> Result<String> {
    let body = toml::to_string(record)?;
    let gap = if body.starts_with('[') { "\n" } else { "" };
    Ok(format!("format = {FORMAT}\n{gap}{body}"))
}

pub(crate) type Table<T> = BTreeMap<String, T>;
