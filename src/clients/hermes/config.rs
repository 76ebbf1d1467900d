//! Our hooks in the user's `config.yaml`, edited line by line so that the rest stays as typed.

use anyhow::{Result, ensure};

use crate::project::snapshot::Snapshot;
use crate::text::edit::{self, Edit};
use crate::text::lines::{self, Line};
use crate::text::{paths, yaml};

/// From the home folder.
pub(super) const FILE: &str = ".hermes/config.yaml";

const COMMAND: &str = "harness hook hermes";
const WIRED_EVENTS: [&str; 2] = ["pre_llm_call", "pre_tool_call"];
/// Ends each line that we add. YAML's indentation leaves no one place for a region.
const MARK: &str = "  # harness";
const INDENT: &str = "  ";

pub(super) fn has_hooks(snapshot: &Snapshot<'_>) -> Result<bool> {
    let Some(home) = &snapshot.environment.home else {
        return Ok(false);
    };
    let config = snapshot.tree.text(&paths::from_native(&home.join(FILE)))?;

    Ok(config.is_some_and(|text| text.contains(COMMAND)))
}

pub(super) fn add_hooks(config: &str) -> Result<String> {
    let mut config = config.to_owned();

    for event in WIRED_EVENTS {
        if has_hook(&config, event) {
            continue;
        }

        config = edit::apply(&config, vec![hook_insertion(&config, event)]);
        ensure!(
            has_hook(&config, event),
            "its `hooks` are not in plain block style; \
             add `- command: {COMMAND}` under `{event}` yourself"
        );
    }

    Ok(config)
}

pub(super) fn remove_hooks(config: &str) -> String {
    let all: Vec<Line<'_>> = lines::lines(config).collect();
    let mut edits = Vec::new();

    for (index, line) in all.iter().enumerate() {
        if !is_ours(line) {
            continue;
        }

        let depth = indentation(line).len();
        let mut nested = all[index + 1..]
            .iter()
            .take_while(|below| indentation(below).len() > depth);

        // A key of ours stays, without our mark, if the user has put something under it.
        let removed = if nested.all(is_ours) {
            line.start..line.end
        } else {
            line.span().end - MARK.len()..line.span().end
        };
        edits.push(Edit::new(removed, ""));
    }

    edit::apply(config, edits)
}

fn has_hook(config: &str, event: &str) -> bool {
    yaml::parse(config).is_ok_and(|parsed| parsed["hooks"][event].to_string().contains(COMMAND))
}

/// Adds our hook, and those of the keys above it that are missing.
fn hook_insertion(config: &str, event: &str) -> Edit {
    let content: Vec<Line<'_>> = lines::lines(config)
        .filter(|line| !line.is_blank() && !line.text.trim_start().starts_with('#'))
        .collect();

    let Some(hooks) = content.iter().position(|line| is_key(line.text, "hooks")) else {
        // Nothing can follow a last line that has no line ending.
        let can_append = config.is_empty() || lines::is_terminated(config);
        let offset = if can_append { config.len() } else { 0 };
        let added = format!("hooks:{MARK}\n{}", event_lines(event, INDENT));
        return insertion(config, offset, &added);
    };

    let nested: Vec<&Line<'_>> = content[hooks + 1..]
        .iter()
        .take_while(|line| !indentation(line).is_empty())
        .collect();

    for [key, first_hook] in nested.array_windows() {
        if is_key(key.text.trim_start(), event) {
            return insertion(config, key.end, &hook_line(indentation(first_hook)));
        }
    }

    let indent = nested.first().map_or(INDENT, |line| indentation(line));
    insertion(config, content[hooks].end, &event_lines(event, indent))
}

fn insertion(config: &str, offset: usize, added: &str) -> Edit {
    let added = lines::with_ending(added, lines::ending(config));

    Edit::new(offset..offset, added)
}

fn event_lines(event: &str, indent: &str) -> String {
    let hook = hook_line(&format!("{indent}{INDENT}"));

    format!("{indent}{event}:{MARK}\n{hook}")
}

fn hook_line(indent: &str) -> String {
    format!("{indent}- {{command: {COMMAND}, timeout: 10}}{MARK}\n")
}

/// Whether the line is `key:`, with at most a comment after it.
fn is_key(line: &str, key: &str) -> bool {
    let uncommented = line.split(" #").next().unwrap_or_default();

    uncommented.trim_end().strip_suffix(':') == Some(key)
}

fn is_ours(line: &Line<'_>) -> bool {
    line.text.ends_with(MARK)
}

fn indentation<'a>(line: &Line<'a>) -> &'a str {
    &line.text[..line.text.len() - line.text.trim_start().len()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn removing_our_hooks_restores_the_very_text() {
        for config in [
            "",
            "model: m",
            "model: m\r\n",
            "hooks:  # mine\n    pre_tool_call:\n    - command: mine\n",
        ] {
            let added = add_hooks(config).unwrap();

            assert_eq!(remove_hooks(&added), config);
        }
    }

    #[test]
    fn a_key_of_ours_stays_if_the_user_has_put_a_hook_under_it() {
        let config = add_hooks("").unwrap() + "    - command: mine\n";

        assert_eq!(
            remove_hooks(&config),
            "hooks:\n  pre_llm_call:\n    - command: mine\n"
        );
    }
}
