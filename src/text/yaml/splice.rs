//! Edits at the places that an outline gives, in the style of what stands around them.
//!
//! Anchors and block scalars can carry an edit further than it seems to reach, so the caller parses
//! the result. Where there are several ways, the one that keeps most of the style comes first.

use std::ops::Range;

use serde_json::{Map, Value};

use super::outline::{Member, NodeKind, YamlNode};
use super::write::{self, Quotes};
use crate::text::edit::Edit;
use crate::text::lines::{self, Line};

/// The edits of one way to make a change.
pub(crate) type Way = Vec<Edit>;

/// Gives `member` of `map` a new value. A comment on the line of its key stays.
pub(crate) fn replace(source: &str, map: &YamlNode, member: &Member, value: &Value) -> Vec<Way> {
    let colon_end = after_colon(source, key_end(member));
    let start = value_start(source, colon_end);
    let end = end_of(source, member);
    let old = source.get(start..end).unwrap_or_default();
    let new = write::inline(value, Quotes::like(old, map.is_flow));

    if value.is_object() && !map.is_flow {
        let key_line = line_at(source, member.span.start);
        let indent = format!("{}  ", indentation(key_line));
        let below = line_at(source, end - 1).end;
        let nested = insert_lines(source, below, &block_entries(value, &indent));
        return vec![vec![Edit::new(colon_end..end, ""), nested]];
    }
    if old.is_empty() {
        return vec![vec![Edit::new(colon_end..colon_end, format!(" {new}"))]];
    }
    if let Some(header_end) = block_header_end(source, start) {
        return replace_block_scalar(source, start..header_end, end, value, &new);
    }

    let in_place = vec![Edit::new(start..end, new.as_str())];
    let key_line_end = line_at(source, colon_end - 1).span().end;
    let after_key = vec![
        Edit::new(colon_end..colon_end, format!(" {new}")),
        Edit::new(key_line_end.min(end)..end, ""),
    ];
    vec![in_place, after_key]
}

/// Adds the entries of the map `entries` to `map`.
pub(crate) fn add_entries(source: &str, map: &YamlNode, entries: &Value) -> Vec<Way> {
    let first = map.members.first();
    if map.is_flow {
        // A map that is written as JSON stays JSON, since some clients read it as such.
        let first_key = first.map_or("", |member| &source[member.span.clone()]);
        let braced = write::inline(entries, Quotes::like(first_key, true));
        return vec![vec![append_in_flow(
            source,
            map,
            &braced[1..braced.len() - 1],
        )]];
    }

    let (Some(first), Some(last)) = (first, map.members.last()) else {
        let added = block_entries(entries, "");
        return vec![vec![insert_lines(source, source.len(), &added)]];
    };
    let first_line = line_at(source, first.span.start);
    let added = block_entries(entries, indentation(first_line));

    // Blank lines may belong to the last value, and then the front is the safe place.
    let below_last = line_at(source, end_of(source, last) - 1).end;
    [below_last, first_line.start]
        .map(|offset| vec![insert_lines(source, offset, &added)])
        .into()
}

/// Adds `item` at the end of `list`, quoted as the last one is.
pub(crate) fn append(source: &str, list: &YamlNode, item: &Value) -> Way {
    let last = list.members.last();
    let last_text = last.map_or("", |member| &source[member.span.clone()]);
    let item = write::inline(item, Quotes::like(last_text, list.is_flow));

    let Some(last) = last.filter(|_| !list.is_flow) else {
        return vec![append_in_flow(source, list, &item)];
    };
    let dash = dash_line(source, last);
    let below = line_at(source, end_of(source, last) - 1).end;
    let added = format!("{}- {item}\n", indentation(dash));

    vec![insert_lines(source, below, &added)]
}

/// Takes out the member at `position`. A comment at the end of its line stays.
pub(crate) fn remove(source: &str, collection: &YamlNode, position: usize) -> Way {
    let member = &collection.members[position];
    let end = end_of(source, member);

    if collection.is_flow {
        let span = member.span.start..end;
        return remove_in_flow(source, span, collection.members[..position].last());
    }

    let first_line = match collection.kind {
        NodeKind::List => dash_line(source, member),
        _ => line_at(source, member.span.start),
    };
    let last_line = line_at(source, end - 1);
    let comment = source[end..last_line.end].trim_start();

    let span = if comment.is_empty() {
        first_line.start..last_line.end
    } else {
        first_line.start + indentation(first_line).len()..last_line.end - comment.len()
    };
    vec![Edit::new(span, "")]
}

pub(crate) fn key_end(member: &Member) -> usize {
    let key = member.key.as_ref();

    key.map_or(member.span.start, |key| key.span.end)
}

pub(crate) fn after_colon(source: &str, key_end: usize) -> usize {
    let rest = source[key_end..].trim_start_matches(' ').strip_prefix(':');

    rest.map_or(key_end, |rest| source.len() - rest.len())
}

/// A text without a final line ending stays without one.
pub(crate) fn insert_lines(source: &str, offset: usize, added: &str) -> Edit {
    let is_on_open_line = offset == source.len() && offset > 0 && !lines::is_terminated(source);
    let added = if is_on_open_line {
        format!("\n{}", added.trim_end())
    } else {
        added.to_owned()
    };

    Edit::new(
        offset..offset,
        lines::with_ending(&added, lines::ending(source)),
    )
}

pub(crate) fn indentation(line: Line<'_>) -> &str {
    &line.text[..line.text.len() - line.text.trim_start().len()]
}

/// The line that holds the byte at `offset`.
pub(crate) fn line_at(source: &str, offset: usize) -> Line<'_> {
    lines::line_at(source, offset).1
}

/// The line of an item's dash, which may stand above the item.
pub(crate) fn dash_line<'s>(source: &'s str, item: &Member) -> Line<'s> {
    lines::lines(source)
        .take_while(|line| line.start <= item.span.start)
        .filter(|line| line.text.trim_start().starts_with('-'))
        .last()
        .unwrap_or_default()
}

/// Past the colon of a key without a value, and before the blank lines after a block scalar.
fn end_of(source: &str, member: &Member) -> usize {
    let end = source[..member.span.end]
        .trim_end_matches([' ', '\t', '\r', '\n'])
        .len();

    if member.key.is_none() {
        return end;
    }

    // The outline gives a block scalar without content no place of its own.
    let colon_end = after_colon(source, key_end(member));
    let header_end = block_header_end(source, value_start(source, colon_end));
    end.max(header_end.unwrap_or(colon_end))
}

/// After the likes of `>-`, if a block scalar begins at `start`.
fn block_header_end(source: &str, start: usize) -> Option<usize> {
    let rest = source[start..].strip_prefix(['|', '>'])?;
    let rest = rest.trim_start_matches(|mark: char| !mark.is_whitespace());

    Some(source.len() - rest.len())
}

/// Past the comments, the anchor and the tag that may come before a value.
fn value_start(source: &str, colon_end: usize) -> usize {
    let mut rest = source[colon_end..].trim_start_matches([' ', '\t', '\r', '\n']);

    while rest.starts_with(['#', '&', '!']) {
        let ends: &[char] = if rest.starts_with('#') {
            &['\r', '\n']
        } else {
            &[' ', '\r', '\n']
        };
        rest = rest[rest.find(ends).unwrap_or(rest.len())..].trim_start();
    }

    source.len() - rest.len()
}

/// The block stays one if it can hold the new text exactly.
fn replace_block_scalar(
    source: &str,
    header: Range<usize>,
    end: usize,
    value: &Value,
    inline: &str,
) -> Vec<Way> {
    let content = line_at(source, header.start).span().end.min(end)..end;

    let mut ways = Vec::new();
    let first_line = lines::lines(&source[content.clone()]).find(|line| !line.is_blank());
    if let (Some(text), Some(first_line)) = (value.as_str(), first_line)
        && let Some(block) = write::block_content(text, indentation(first_line))
    {
        let block = lines::with_ending(&block, lines::ending(source));
        ways.push(vec![Edit::new(content.clone(), block)]);
    }

    ways.push(vec![Edit::new(header, inline), Edit::new(content, "")]);
    ways
}

fn block_entries(entries: &Value, indent: &str) -> String {
    let written: String = entries
        .as_object()
        .into_iter()
        .flat_map(Map::iter)
        .map(|(key, value)| write::entry(key, value))
        .collect();

    written
        .lines()
        .flat_map(|line| [indent, line, "\n"])
        .collect()
}

/// The new member is set off as the last one is, unless that would move a comment.
fn append_in_flow(source: &str, collection: &YamlNode, added: &str) -> Edit {
    let Some((last, others)) = collection.members.split_last() else {
        let inside = collection.span.start + 1;
        return Edit::new(inside..inside, added);
    };

    let end = end_of(source, last);
    let separator = others
        .last()
        .map(|before| &source[end_of(source, before)..last.span.start])
        .filter(|gap| gap.trim() == "," && !source[end..collection.span.end].contains('#'));

    Edit::new(end..end, format!("{}{added}", separator.unwrap_or(", ")))
}

/// One comma goes with the member at `span`: the one before it, unless a comment is in between.
fn remove_in_flow(source: &str, span: Range<usize>, before: Option<&Member>) -> Way {
    if let Some(start) = before.map(|before| end_of(source, before))
        && source[start..span.start].trim() == ","
    {
        return vec![Edit::new(start..span.end, "")];
    }

    let after_comma = source[span.end..].trim_start().strip_prefix(',');
    let end = after_comma.map_or(span.end, |rest| source.len() - rest.trim_start().len());
    vec![Edit::new(span.start..end, "")]
}
