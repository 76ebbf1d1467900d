//! Finding the frontmatter block and its top-level entries, by lines alone.

use std::ops::Range;

use serde_json::Value;

use super::edit::{self, Edit};
use super::lines::{self, lines};
use super::yaml;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Split {
    Absent,
    Unterminated,
    Found(Frontmatter),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Frontmatter {
    /// Where the opening fence starts: past 0 if blank lines come first.
    pub start: usize,
    pub yaml: Range<usize>,
    pub body: usize,
}

/// A top-level key with all the lines of its value.
#[derive(Clone, Debug)]
pub(crate) struct KeyValue<'a> {
    pub key: &'a str,
    pub start: usize,
    /// The colon, which may be a full-width one.
    pub colon: Range<usize>,
    /// The end of the value's last line, before the line ending.
    pub end: usize,
}

pub(crate) fn split(text: &str) -> Split {
    let is_fence = |line: &str| line.trim_end_matches([' ', '\t']) == "---";
    let mut rest = lines(text).skip_while(lines::Line::is_blank);
    let Some(open) = rest.next().filter(|line| is_fence(line.text)) else {
        return Split::Absent;
    };
    match rest.find(|line| is_fence(line.text)) {
        Some(close) => Split::Found(Frontmatter {
            start: open.start,
            yaml: open.end..close.start,
            body: close.end,
        }),
        None => Split::Unterminated,
    }
}

pub(crate) fn body_start(text: &str) -> usize {
    match split(text) {
        Split::Found(block) => block.body,
        _ => 0,
    }
}

pub(crate) fn entries<'a>(text: &'a str, block: &Frontmatter) -> Vec<KeyValue<'a>> {
    let mut found: Vec<KeyValue<'a>> = Vec::new();
    for line in lines(&text[block.yaml.clone()]) {
        let start = block.yaml.start + line.start;
        let end = start + line.text.len();
        if let Some((key, colon)) = key_of(line.text) {
            found.push(KeyValue {
                key,
                start,
                colon: start + colon.start..start + colon.end,
                end,
            });
        } else if let Some(open) = found.last_mut()
            && !line.is_blank()
            && !line.text.starts_with('#')
        {
            open.end = end;
        }
    }
    found
}

fn key_of(line: &str) -> Option<(&str, Range<usize>)> {
    let (at, colon) = line.match_indices([':', '：']).next()?;
    let key = line[..at].trim_end().trim_matches(['"', '\'']);
    let is_key = key.starts_with(|first: char| first.is_alphanumeric() || first == '_')
        && key
            .chars()
            .all(|each| each.is_alphanumeric() || matches!(each, '_' | '-' | '.'));
    is_key.then_some((key, at..at + colon.len()))
}

/// The entry for `key` in any letter case, the exact spelling first.
pub(crate) fn find<'a>(text: &'a str, key: &str) -> Option<KeyValue<'a>> {
    let Split::Found(block) = split(text) else {
        return None;
    };
    let entries = entries(text, &block).into_iter();
    entries
        .filter(|entry| entry.key.eq_ignore_ascii_case(key))
        .min_by_key(|entry| entry.key != key)
}

/// The edit that gives `key` this value, adding the key or the whole block as needed.
pub(crate) fn setting(text: &str, key: &str, value: &Value) -> Edit {
    let ending = lines::ending(text);
    let written = lines::with_ending(&yaml::entry(key, value), ending);
    match (find(text, key), split(text)) {
        (Some(entry), _) => {
            let remarks = remarks(&text[entry.colon.end..entry.end], ending);
            Edit::new(
                entry.start..entry.end,
                written.trim_end().to_owned() + &remarks,
            )
        }
        (None, Split::Found(block)) => {
            let at = if key == "name" {
                block.yaml.start
            } else {
                block.yaml.end
            };
            Edit::new(at..at, written)
        }
        (None, _) => Edit::new(0..0, format!("---{ending}{written}---{ending}")),
    }
}

/// What stands with a value and is no part of it: a comment, or a stray line below a plain value.
fn remarks(value: &str, ending: &str) -> String {
    let mut lines = lines(value).map(|line| line.text);
    let first = lines.next().unwrap_or_default();

    let opener = first.trim_start().chars().next().unwrap_or_default();
    let is_plain = !matches!(opener, '"' | '\'' | '[' | '{' | '|' | '>');
    let value_end = if is_plain {
        0
    } else {
        first.rfind(['"', '\'', ']', '}']).unwrap_or(0)
    };
    let mut kept = first[value_end..]
        .find(" #")
        .map_or("", |at| &first[value_end + at..])
        .to_owned();

    for line in lines.filter(|line| is_plain && !line.is_empty()) {
        if line.trim_start().starts_with('#') || !line.starts_with([' ', '\t', '-']) {
            kept.extend([ending, line]);
        }
    }
    kept
}

pub(crate) fn set(text: &str, key: &str, value: &Value) -> String {
    edit::apply(text, vec![setting(text, key, value)])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn renamed(entry: &str) -> String {
        let text = set(&format!("---\n{entry}\n---\n"), "name", &"new".into());
        text.trim_matches(['-', '\n']).to_owned()
    }

    #[test]
    fn a_new_value_replaces_every_line_of_the_old() {
        assert_eq!(renamed("name: >\n  old\n  # name"), "name: new");
        assert_eq!(renamed("name: 'old # one'"), "name: new");
    }

    #[test]
    fn comments_and_stray_lines_outlast_a_new_value() {
        assert_eq!(
            renamed("name: 'old' # see the wiki"),
            "name: new # see the wiki"
        );
        assert_eq!(renamed("name: old\nAsk first."), "name: new\nAsk first.");
    }
}
