//! Our entries in `config.yaml`: how they are written, and how they are known again.

use std::rc::Rc;

use anyhow::{Result, anyhow};

use crate::text::paths;
use crate::text::yaml::{self, YamlNode};

pub(super) const COMMAND: &str = "harness hook hermes";
pub(super) const HOOKS: &str = "hooks";

/// The last two tell us where its shell is, in a conversation and in a subagent.
pub(super) const WIRED_EVENTS: [&str; 5] = [
    "pre_llm_call",
    "pre_tool_call",
    "pre_verify",
    "post_tool_call",
    "subagent_start",
];

/// Ends each line that we add, so that a key of ours can be told from one that the user left empty.
/// It lasts only until Hermes saves the file.
pub(super) const MARK: &str = "  # harness";
/// Put behind a key's colon, it turns an empty value such as `{}` into a comment.
pub(super) const WAS_MARK: &str = "  # harness, was";

/// One of our hooks, as it stands in the file.
pub(crate) struct WiredHook {
    pub event: &'static str,
    pub command: String,
}

/// Our hook for each event that has one.
pub(crate) fn wired_hooks(config: &str) -> Result<Vec<WiredHook>> {
    let Some(root) = outline(config)? else {
        return Ok(Vec::new());
    };

    let hooks = WIRED_EVENTS.into_iter().filter_map(|event| {
        let entries = &root.member(HOOKS)?.value.member(event)?.value.members;
        let command = entries.iter().find_map(|entry| our_command(&entry.value))?;

        Some(WiredHook {
            event,
            command: command.to_owned(),
        })
    });
    Ok(hooks.collect())
}

pub(crate) fn missing_events(config: &str) -> Result<Vec<&'static str>> {
    let wired = wired_hooks(config)?;

    let mut events = WIRED_EVENTS.to_vec();
    events.retain(|event| !wired.iter().any(|hook| hook.event == *event));
    Ok(events)
}

pub(super) fn outline(config: &str) -> Result<Option<Rc<YamlNode>>> {
    yaml::outline(config).map_err(|cause| anyhow!("it is not valid YAML: {cause}; mend that"))
}

pub(super) fn our_command(entry: &YamlNode) -> Option<&str> {
    let command = entry.member("command")?.value.text()?.trim();

    is_our_command(command).then_some(command)
}

/// The user may have given the program's whole path, or added a flag.
fn is_our_command(command: &str) -> bool {
    let words = shlex::split(command).unwrap_or_default();
    let [program, subcommand, client, ..] = &words[..] else {
        return false;
    };

    let name = paths::file_name(program).trim_end_matches(".exe");
    name == "harness" && subcommand == "hook" && client == "hermes"
}
