//! Bringing an earlier version's hooks up to date in place, so that the user's changes to them stay.

use anyhow::Result;
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstObjectProp};
use serde_json::Value;

use super::json_file::{self, HOOKS, JsonSetting, mentions_us};
use super::records::all_text;
use super::released::{COMMAND_ENDING, ReleasedHooks};

const MATCHER: &str = "matcher";

/// What the earlier version wrote into the file that these entries are for.
pub(crate) fn released(entries: &[JsonSetting]) -> Option<&'static ReleasedHooks> {
    entries.iter().find_map(|entry| match entry {
        JsonSetting::Replaces(released) => Some(*released),
        _ => None,
    })
}

/// Whether the earlier version did not wire this event.
pub(crate) fn is_new(event: &str, entries: &[JsonSetting]) -> bool {
    released(entries).is_some_and(|released| !released.has(event))
}

/// Whether `text` has hooks that [`renew`] would change.
pub(crate) fn is_due(text: &str, entries: &[JsonSetting]) -> Result<bool> {
    Ok(renew(text, entries)? != text)
}

/// Renews the hooks of ours that `text` has. It adds none.
pub(crate) fn renew(text: &str, entries: &[JsonSetting]) -> Result<String> {
    let root = json_file::syntax_tree(text)?;
    let (Some(top), Some(released)) = (root.object_value(), released(entries)) else {
        return Ok(text.to_owned());
    };

    let wanted: Vec<(&str, &Value)> = entries.iter().filter_map(JsonSetting::as_hook).collect();
    let ending = wanted.first().map_or("", |(_, hook)| ending_of(hook));

    for (event, list) in json_file::hook_lists(&top) {
        let ours = wanted.iter().find(|(name, _)| *name == event);
        for group in list.elements().into_iter().filter(mentions_us) {
            let was_old = has_old_command(&group);
            renew_commands(&group, ending);

            if let (Some((_, hook)), Some(former)) = (ours, released.matcher(&event))
                && let Some(matcher) = renewed_matcher(&group, former, hook, was_old)
            {
                set_matcher(&list, &group, &matcher);
            }
        }

        remove_repeats(&list);
    }

    Ok(root.to_string())
}

/// What follows `harness hook CLIENT` in a hook of this version.
fn ending_of(hook: &Value) -> &str {
    let handler = hook.get(HOOKS).map_or(hook, |handlers| &handlers[0]);
    let command = handler["command"].as_str().unwrap_or_default();

    let from_client = command.rsplit("harness hook ").next().unwrap_or_default();
    from_client.trim_start_matches(char::is_alphanumeric)
}

/// The objects that hold our commands: the members of a group, or the entry itself.
fn our_handlers(group: &CstNode) -> Vec<CstObject> {
    let mut handlers = json_file::hooks_in_group(group);
    if handlers.is_empty() {
        handlers.push(group.clone());
    }

    handlers
        .into_iter()
        .filter(mentions_us)
        .filter_map(|handler| handler.as_object())
        .collect()
}

/// Each old command in a group, as its field and its text without the old ending.
fn old_commands(group: &CstNode) -> Vec<(CstObjectProp, String)> {
    let fields = our_handlers(group)
        .into_iter()
        .flat_map(|handler| handler.properties());

    fields
        .filter_map(|field| {
            let value = field.to_serde_value().filter(mentions_us)?;
            let start = value.as_str()?.trim_end().strip_suffix(COMMAND_ENDING)?;
            Some((field, start.trim_end().to_owned()))
        })
        .collect()
}

fn has_old_command(group: &CstNode) -> bool {
    !old_commands(group).is_empty()
}

/// Only the ending changes, so a path to the binary or a variable before it stays.
fn renew_commands(group: &CstNode, ending: &str) {
    for (field, start) in old_commands(group) {
        field.set_value(CstInputValue::String(start + ending));
    }
}

/// The group's matcher with the tools that are watched since `former`; `None` if it stays as it is.
fn renewed_matcher(group: &CstNode, former: &str, ours: &Value, was_old: bool) -> Option<String> {
    let current = group.as_object()?.get(MATCHER)?.to_serde_value()?;
    let current = current.as_str()?;
    let ours = all_text(&ours[MATCHER]);

    if current == former {
        return (ours != former).then_some(ours);
    }

    // The user's own matcher gains the new tools once, together with the new command.
    // It is never widened to all tools, which would leave nothing of the user's choice.
    let matches_all = |matcher: &str| matches!(matcher, "" | "*" | ".*");
    if !was_old || matches_all(current) || matches_all(&ours) {
        return None;
    }

    let known: Vec<&str> = former.split('|').chain(current.split('|')).collect();
    let mut tools = vec![current];
    tools.extend(ours.split('|').filter(|tool| !known.contains(tool)));

    (tools.len() > 1).then(|| tools.join("|"))
}

/// The user's hooks in our group must not start to run for more tools, so ours then move out.
fn set_matcher(list: &CstArray, group: &CstNode, matcher: &str) {
    let matcher = CstInputValue::String(matcher.to_owned());

    if json_file::hooks_in_group(group).iter().all(mentions_us) {
        if let Some(field) = group.as_object().and_then(|group| group.get(MATCHER)) {
            field.set_value(matcher);
        }
        return;
    }

    let fields = vec![(MATCHER.to_owned(), matcher)];
    let Some(own_group) = list.append(CstInputValue::Object(fields)).as_object() else {
        return;
    };
    let copies = own_group.array_value_or_set(HOOKS);
    copies.ensure_multiline();

    for handler in our_handlers(group) {
        copies.append(verbatim(&handler));
        handler.remove();
    }
}

/// A copy with its comments and layout. Of the values that can be put in, only a number is raw text.
fn verbatim(handler: &CstObject) -> CstInputValue {
    let handler = CstNode::from(handler.clone());
    let is_crlf = handler
        .root_node()
        .is_some_and(|root| root.to_string().contains("\r\n"));
    let newline = if is_crlf { "\r\n" } else { "\n" };
    let indent = handler.indent_text().unwrap_or_default();

    // These are removed with it, so they go above the copy.
    let mut lines: Vec<String> = comments_beside(&handler)
        .map(|comment| comment.to_string())
        .collect();
    lines.push(handler.to_string());

    CstInputValue::Number(lines.join(&format!("{newline}{indent}")))
}

/// The comments on a node's first and last line.
fn comments_beside(node: &CstNode) -> impl Iterator<Item = CstNode> {
    let is_beside = |node: &CstNode| node.is_whitespace() || node.is_comment() || node.is_comma();
    let before = node.previous_siblings().take_while(is_beside);
    let after = node.next_siblings().take_while(is_beside);

    before.chain(after).filter(CstNode::is_comment)
}

fn holds_comment(node: &CstNode) -> bool {
    node.is_comment() || node.children().iter().any(holds_comment)
}

/// A merge of two branches can leave an old and a new hook, which are the same once renewed.
/// One with a comment always stays.
fn remove_repeats(list: &CstArray) {
    let value_of = |group: &CstNode| json_file::parse(&group.to_string()).ok();
    let (commented, plain): (Vec<CstNode>, Vec<CstNode>) = list
        .elements()
        .into_iter()
        .filter(mentions_us)
        .partition(|group| holds_comment(group) || comments_beside(group).next().is_some());
    let mut seen: Vec<Option<Value>> = commented.iter().map(value_of).collect();

    for group in plain {
        let is_all_ours = json_file::hooks_in_group(&group).iter().all(mentions_us);
        let value = value_of(&group);

        if is_all_ours && seen.contains(&value) {
            group.remove();
        } else {
            seen.push(value);
        }
    }
}
