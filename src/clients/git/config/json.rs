//! A member of a JSON object, added and removed so that all other bytes stay.
//!
//! It goes first in its object, where it can copy the layout of its neighbour and needs no comma
//! after the user's text.

use jsonc_parser::ast::{Object, ObjectProp, Value as Node};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions};
use serde_json::{Value, json};

use crate::text::lines;

/// Puts `name` into the object that `keys` lead to, and makes those that are missing.
pub(in crate::clients::git) fn add(
    text: &str,
    keys: &[&str],
    name: &str,
    value: &Value,
) -> Option<String> {
    let root = parse(text)?;
    let Some(object) = follow(&root, keys) else {
        let (last, above) = keys.split_last()?;
        return add(text, above, last, &json!({ name: value }));
    };

    let inside = object.start() + 1;
    let member = match object.properties.first() {
        None => inline(name, value),
        Some(first) if !text[inside..first.start()].contains('\n') => inline(name, value) + ",",
        Some(first) => {
            let step = indent_at(text, root.properties.first()?.start());
            let member = on_lines(name, value, indent_at(text, first.start()), step);
            lines::with_ending(&member, lines::ending(text)) + ","
        }
    };

    Some([&text[..inside], &member, &text[inside..]].concat())
}

/// Puts `prefix`, which is escaped, at the start of a member's string.
pub(in crate::clients::git) fn prepend(
    text: &str,
    keys: &[&str],
    name: &str,
    prefix: &str,
) -> Option<String> {
    let root = parse(text)?;
    let inside = follow(&root, keys)?.get_string(name)?.start() + 1;

    Some([&text[..inside], prefix, &text[inside..]].concat())
}

/// `None` if there is no such member, or it has a user's comment.
pub(in crate::clients::git) fn remove(text: &str, keys: &[&str], name: &str) -> Option<String> {
    let root = parse(text)?;
    let object = follow(&root, keys)?;
    let member = object.get(name)?;
    if has_comment(&text[member.start()..member.end()]) {
        return None;
    }

    // The line break after a comment has to stay, unless another one follows.
    let after = text[member.end()..].trim_start();
    let mut end = member.end();
    if let Some(beyond) = after.strip_prefix(',') {
        end = text.len() - beyond.len();
    }
    let mut before = text[..member.start()].trim_end();
    let ends_its_line = text[end..]
        .trim_start_matches([' ', '\t'])
        .starts_with(['\r', '\n']);
    if !before.ends_with(['{', ',']) && !ends_its_line {
        before = &text[..member.start()];
    }

    let mut rest = [before, &text[end..]].concat();
    if end == member.end()
        && let Some(comma) = comma_before(text, object, member)
    {
        rest.remove(comma);
    }
    Some(rest)
}

/// Like [`remove`], and the objects that this leaves empty go too.
pub(super) fn remove_and_prune(text: &str, keys: &[&str], name: &str) -> Option<String> {
    let rest = remove(text, keys, name)?;
    let is_empty = follow(&parse(&rest)?, keys)?.properties.is_empty();

    match keys.split_last() {
        Some((last, above)) if is_empty => remove_and_prune(&rest, above, last).or(Some(rest)),
        _ => Some(rest),
    }
}

fn parse(text: &str) -> Option<Object<'_>> {
    let parsed =
        jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &ParseOptions::default());

    match parsed.ok()?.value? {
        Node::Object(root) => Some(root),
        _ => None,
    }
}

fn follow<'o, 't>(root: &'o Object<'t>, keys: &[&str]) -> Option<&'o Object<'t>> {
    keys.iter()
        .try_fold(root, |object, key| object.get_object(key))
}

fn comma_before(text: &str, object: &Object<'_>, member: &ObjectProp<'_>) -> Option<usize> {
    let mut members = object.properties.iter();
    let previous = members.rfind(|other| other.end() <= member.start())?;

    let gap = &text[previous.end()..member.start()];
    Some(previous.end() + gap.find(',')?)
}

/// A comment is all that can put a `/` outside a string.
fn has_comment(source: &str) -> bool {
    let unescaped = source.replace("\\\\", "").replace("\\\"", "");

    unescaped
        .split('"')
        .step_by(2)
        .any(|code| code.contains('/'))
}

fn indent_at(text: &str, offset: usize) -> &str {
    let (_, line) = lines::line_at(text, offset);

    &line.text[..line.text.len() - line.text.trim_start().len()]
}

fn inline(name: &str, value: &Value) -> String {
    format!("{}: {value}", Value::from(name))
}

/// It starts with a line break.
fn on_lines(name: &str, value: &Value, indent: &str, step: &str) -> String {
    let Value::Object(members) = value else {
        return format!("\n{indent}{}", inline(name, value));
    };

    let inner = [indent, step].concat();
    let members: Vec<String> = members
        .iter()
        .map(|(name, value)| on_lines(name, value, &inner, step))
        .collect();
    format!(
        "\n{indent}{}: {{{}\n{indent}}}",
        Value::from(name),
        members.join(",")
    )
}
