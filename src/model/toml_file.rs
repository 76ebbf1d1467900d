//! Reading and writing our TOML files, each under a format number.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::{Result, anyhow, bail};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::layout::FORMAT;
use crate::text::lines;

pub(crate) type Table<T> = BTreeMap<String, T>;

/// A record that a later release wrote. It is neither read nor replaced.
#[derive(Debug)]
pub(crate) struct NewerFormat {
    path: String,
    format: u32,
}

#[derive(Deserialize)]
struct Versioned {
    format: u32,
}

impl fmt::Display for NewerFormat {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { path, format } = self;
        write!(
            out,
            "{path}: it has format {format}, and this harness reads {FORMAT}; install a newer one"
        )
    }
}

impl std::error::Error for NewerFormat {}

/// Parses one of our TOML files, refusing a newer format before anything else is judged.
pub(crate) fn from_toml<T: DeserializeOwned>(path: &str, text: &str) -> Result<T> {
    check_toml_format(path, text)?;
    parse(text).map_err(|error| {
        let line = error
            .span()
            .map_or(1, |span| lines::line_at(text, span.start).0);
        anyhow!(
            "{path}: line {line}: {}; correct that line",
            error.message().trim_end()
        )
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
    let (section, key) = path
        .split_once('.')
        .map_or((None, path), |(section, key)| (Some(section), key));
    let table = match section {
        Some(section) => document
            .entry(section)
            .or_insert(toml_edit::table())
            .as_table_like_mut(),
        None => document.as_item_mut().as_table_like_mut(),
    };
    let table = table.ok_or_else(|| {
        anyhow!("`{path}` can't be set, as its section is not a table; correct that")
    })?;
    match (
        value,
        table.get_mut(key).and_then(toml_edit::Item::as_value_mut),
    ) {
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
    Ok(lines::with_ending(
        &document.to_string(),
        lines::ending(text),
    ))
}

/// For our JSON records. One without a number is of the first format.
pub(crate) fn check_json_format(path: &str, text: &str) -> Result<()> {
    serde_json::from_str(text).map_or(Ok(()), |Versioned { format }| check_format(path, format))
}

pub(crate) fn check_toml_format(path: &str, text: &str) -> Result<()> {
    parse(text).map_or(Ok(()), |Versioned { format }| check_format(path, format))
}

fn check_format(path: &str, format: u32) -> Result<()> {
    if format > FORMAT {
        bail!(NewerFormat {
            path: path.to_owned(),
            format
        });
    }
    Ok(())
}

/// One of our records as TOML, under its format number.
pub(crate) fn to_toml<T: Serialize>(record: &T) -> Result<String> {
    let body = toml::to_string(record)?;
    let gap = if body.starts_with('[') { "\n" } else { "" };
    Ok(format!("format = {FORMAT}\n{gap}{body}"))
}
