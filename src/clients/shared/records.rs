//! Finding transcript files and reading their JSON records.
//!
//! The formats are internal to the clients and change without notice, so whatever has an
//! unexpected shape is skipped, or reads as empty.

use std::cmp::Reverse;
use std::fs;
use std::io::{BufRead, Read};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::SystemTime;

use anyhow::Result;
use memchr::memmem::Finder;
use regex_lite::{Captures, Regex};
use serde_json::Value;

use crate::model::event::TranscriptRecord;
use crate::model::layout::MIB;

/// A longer line holds an image or the like, and is skipped.
pub(crate) const LONGEST_LINE: u64 = 32 * MIB;

/// How many lines are looked at to recognise a format.
const FIRST_LINES: usize = 20;

/// The keys under which a message's text may be nested.
const TEXT_KEYS: [&str; 6] = [
    "text",
    "content",
    "functionResponse",
    "response",
    "output",
    "error",
];

/// Takes each record as it is read, so that no transcript is held in memory whole.
pub(crate) type Sink<'s> = &'s mut dyn FnMut(TranscriptRecord);

/// Visits the lines that hold one of `marks`. Only those are parsed, to save time.
pub(crate) fn each_line(
    input: &mut dyn BufRead,
    marks: &[&str],
    mut visit: impl FnMut(&Value),
) -> Result<()> {
    let finders: Vec<Finder<'_>> = marks.iter().map(Finder::new).collect();
    let mut line = Vec::new();

    while input.take(LONGEST_LINE).read_until(b'\n', &mut line)? > 0 {
        if line.len() as u64 == LONGEST_LINE {
            input.skip_until(b'\n')?;
        } else if finders.iter().any(|finder| finder.find(&line).is_some())
            && let Ok(record) = parse_json(&line)
        {
            visit(&record);
        }
        line.clear();
    }

    Ok(())
}

/// Parses JSON that may start with a byte order mark, or hold half of a character.
pub(crate) fn parse_json(bytes: &[u8]) -> serde_json::Result<Value> {
    let bytes = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes);

    serde_json::from_slice(bytes).or_else(|_| serde_json::from_str(&with_whole_characters(bytes)))
}

/// Replaces what is not UTF-8, and each escape of a lone surrogate. JavaScript and Python write
/// those for a text that was cut inside an emoji, and serde refuses them.
fn with_whole_characters(json: &[u8]) -> String {
    // Pairs and escaped backslashes are matched only to be stepped over.
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?i)\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(?<lone>\\ud[89a-f]\w\w)";
        Regex::new(pattern).expect("the pattern is valid")
    });

    let json = String::from_utf8_lossy(json);
    let mended = ESCAPE.replace_all(&json, |escape: &Captures<'_>| match escape.name("lone") {
        Some(_) => char::REPLACEMENT_CHARACTER.to_string(),
        None => escape[0].to_owned(),
    });

    mended.into_owned()
}

/// Whether one of the first lines is a record that passes `test`.
pub(crate) fn starts_with_record(head: &str, test: impl Fn(&Value) -> bool) -> bool {
    head.lines()
        .take(FIRST_LINES)
        .filter_map(|line| parse_json(line.as_bytes()).ok())
        .any(|record| test(&record))
}

/// All the text in a message's content, however it is nested.
pub(crate) fn all_text(content: &Value) -> String {
    match content {
        Value::String(text) => text.clone(),
        Value::Array(parts) => parts.iter().map(all_text).collect::<Vec<_>>().join("\n"),
        Value::Object(part) => TEXT_KEYS
            .iter()
            .filter_map(|key| part.get(*key))
            .map(all_text)
            .collect(),
        _ => String::new(),
    }
}

pub(crate) fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub(crate) fn count(number: &Value) -> u64 {
    number.as_u64().unwrap_or(0)
}

/// What `folder` holds, the newest first.
pub(crate) fn newest_first(folder: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(folder) else {
        return Vec::new();
    };

    let mut paths: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    paths.sort_by_cached_key(|path| Reverse(modified(path)));
    paths
}

pub(crate) fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).ok()?.modified().ok()
}
