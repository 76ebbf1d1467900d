//! Adding our hooks, in the style of whatever stands around them.

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::Value;

use super::entries::{self, COMMAND, HOOKS, MARK, WAS_MARK};
use crate::text::edit::{self, Edit};
use crate::text::lines::{self, Line};
use crate::text::yaml::splice::{self, after_colon, indentation, insert_lines, line_at};
use crate::text::yaml::{self, Member, NodeKind, YamlNode};

const INDENT: &str = "  ";
const TIMEOUT_SECONDS: u32 = 10;

pub(crate) fn add_hooks(config: &str) -> Result<String> {
    let mut config = config.to_owned();

    // Each goes in above the one before.
    for event in entries::missing_events(&config)?.into_iter().rev() {
        config = with_hook(&config, event).map_err(|cause| {
            anyhow!("{cause}; add `- command: {COMMAND}` under `{HOOKS}:` and `{event}:` yourself")
        })?;
    }

    Ok(config)
}

fn with_hook(config: &str, event: &str) -> Result<String> {
    // Two events may share one list, through an alias.
    if !entries::missing_events(config)?.contains(&event) {
        return Ok(config.to_owned());
    }

    let keys = [HOOKS, event];
    let root = entries::outline(config)?;
    let ways = match root.as_deref() {
        Some(root) if root.is_flow || root.member(HOOKS).is_some() => {
            vec![add_within(config, root, &keys)?]
        }
        // The end is the better place, but the document may close before it.
        Some(root) if !root.is_empty() => {
            let indent = indentation(line_at(config, root.span.start));
            let at_end = insert_lines(config, config.len(), &block_lines(&keys, indent));
            vec![vec![at_end], add_within(config, root, &keys)?]
        }
        _ => vec![vec![insert_lines(
            config,
            config.len(),
            &block_lines(&keys, ""),
        )]],
    };

    ways.into_iter()
        .map(|edits| edit::apply(config, edits))
        .find(|edited| adds_only_our_hook(config, edited, event))
        .context("our hook can't be added without changing what else it says")
}

/// Adds our hook at `keys` below `collection`, and those of the keys that are missing.
fn add_within(config: &str, collection: &YamlNode, keys: &[&str]) -> Result<Vec<Edit>> {
    ensure!(
        collection.kind == kind_above(keys),
        "`{HOOKS}` must map each event to a list"
    );

    let existing = keys.first().and_then(|key| collection.member(key));
    let Some(member) = existing else {
        return Ok(vec![insert_first(config, collection, keys)]);
    };

    let rest = &keys[1..];
    if !member.value.is_empty() {
        add_within(config, &member.value, rest)
    } else if collection.is_flow {
        Ok(vec![fill_in_flow(config, member, rest)])
    } else {
        Ok(fill_in_block(config, member, rest))
    }
}

fn kind_above(keys: &[&str]) -> NodeKind {
    if keys.is_empty() {
        NodeKind::List
    } else {
        NodeKind::Map
    }
}

/// The front of a collection is the one place that needs no search for where a value ends.
fn insert_first(config: &str, collection: &YamlNode, keys: &[&str]) -> Edit {
    let Some(first) = collection.members.first() else {
        let inside = collection.span.start + 1;
        return Edit::new(inside..inside, flow_member(keys));
    };
    let start = first.span.start;
    if collection.is_flow {
        return Edit::new(start..start, format!("{}, ", flow_member(keys)));
    }

    let first_line = match collection.kind {
        NodeKind::List => splice::dash_line(config, first),
        _ => line_at(config, start),
    };
    let above: Vec<Line<'_>> = lines::lines(&config[..first_line.start]).collect();

    // Comments stay with the member below them.
    let comments = above
        .iter()
        .rev()
        .take_while(|line| line.text.trim_start().starts_with('#'));
    let offset = comments.last().unwrap_or(&first_line).start;

    insert_lines(config, offset, &block_lines(keys, indentation(first_line)))
}

fn fill_in_flow(config: &str, member: &Member, keys: &[&str]) -> Edit {
    let key_end = splice::key_end(member);
    let colon_end = after_colon(config, key_end);

    Edit::new(
        key_end..member.span.end.max(colon_end),
        format!(": {}", flow_value(keys)),
    )
}

/// An empty value that is spelled out, such as `{}` or `null`, is kept as a comment.
fn fill_in_block(config: &str, member: &Member, keys: &[&str]) -> Vec<Edit> {
    let line = line_at(config, member.span.start);
    if member.span.end > line.end {
        return vec![Edit::new(member.value.span.clone(), flow_value(keys))];
    }

    let indent = format!("{}{INDENT}", indentation(line));
    let below = insert_lines(config, line.end, &block_lines(keys, &indent));

    let key_end = splice::key_end(member);
    if member.span.end == key_end {
        return vec![below];
    }

    let colon_end = after_colon(config, key_end);
    vec![Edit::new(colon_end..colon_end, WAS_MARK), below]
}

fn block_lines(keys: &[&str], indent: &str) -> String {
    match keys {
        [] => format!("{indent}- {}{MARK}\n", flow_member(keys)),
        [key, rest @ ..] => {
            let below = block_lines(rest, &format!("{indent}{INDENT}"));
            format!("{indent}{key}:{MARK}\n{below}")
        }
    }
}

fn flow_member(keys: &[&str]) -> String {
    match keys {
        [] => format!("{{command: {COMMAND}, timeout: {TIMEOUT_SECONDS}}}"),
        [key, rest @ ..] => format!("{key}: {}", flow_value(rest)),
    }
}

fn flow_value(keys: &[&str]) -> String {
    match kind_above(keys) {
        NodeKind::List => format!("[{}]", flow_member(keys)),
        _ => format!("{{{}}}", flow_member(keys)),
    }
}

/// Anchors and merged keys can carry an edit further than it seems to reach.
fn adds_only_our_hook(config: &str, edited: &str, event: &str) -> bool {
    let has_hook = entries::missing_events(edited).is_ok_and(|events| !events.contains(&event));

    // Hermes reads more than this parser does, such as a key that is repeated.
    let Ok(before) = yaml::parse(config) else {
        return has_hook;
    };
    has_hook && yaml::parse(edited).is_ok_and(|after| users_part(after) == users_part(before))
}

/// The settings without our entries, and without whatever is then empty.
fn users_part(settings: Value) -> Option<Value> {
    match settings {
        Value::Object(map) if map.get("command").and_then(Value::as_str) == Some(COMMAND) => None,
        Value::Object(map) => {
            let kept = map
                .into_iter()
                .filter_map(|(key, value)| Some((key, users_part(value)?)));
            let kept: serde_json::Map<String, Value> = kept.collect();
            (!kept.is_empty()).then_some(Value::Object(kept))
        }
        Value::Array(items) => {
            let kept: Vec<Value> = items.into_iter().filter_map(users_part).collect();
            (!kept.is_empty()).then_some(Value::Array(kept))
        }
        Value::Null => None,
        scalar => (scalar != "").then_some(scalar),
    }
}
