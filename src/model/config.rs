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
    pub skills: Skills,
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
}

impl Default for Budget {
    fn default() -> Self {
        Self { boot: 2400 }
    }
}

/// Parses one of our TOML files, refusing a newer format before anything else is judged.
pub(crate) fn from_toml<T: DeserializeOwned>(path: &str, text: &str) -> Result<T> {
    #[derive(Deserialize)]
    struct Versioned {
        format: Option<u32>,
    }
    let text = &lines::with_ending(text, "\n");
    if let Ok(Versioned { format: Some(format) }) = toml::from_str(text) {
        check_format(path, format)?;
    }
    toml::from_str(text).map_err(|error| {
        let line = error.span().map_or(1, |span| lines::line_at(text, span.start).0);
        anyhow!("{path}: line {line}: {}; correct that line", error.message().trim_end())
    })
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
