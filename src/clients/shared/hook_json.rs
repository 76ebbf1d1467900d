//! The forms of hook settings and of replies that several clients have in common.

use serde::Serialize;
use serde_json::Value;

use super::binary::Binary;
use crate::model::event::Reply;

/// The command alone, for a client that lets a call through when its hook fails.
pub(crate) fn bare_command(binary: Binary, client: &str) -> String {
    format!("{} hook {client}", binary.program())
}

/// The command with its exit status thrown away, so a machine that lacks the binary blocks nothing.
///
/// `|| true` would do that in a POSIX shell, but Windows PowerShell 5 can't parse it.
pub(crate) fn hook_command(binary: Binary, client: &str) -> String {
    format!("{}; exit 0", bare_command(binary, client))
}

/// For our own structs, which have only named fields and so always serialise.
pub(crate) fn to_json(value: impl Serialize) -> Value {
    serde_json::to_value(value).unwrap_or_default()
}

/// An element of `hooks.EVENT` in the settings: commands, and the tools that they run for.
#[derive(Serialize)]
pub(crate) struct HookGroup {
    #[serde(skip_serializing_if = "Option::is_none")]
    matcher: Option<&'static str>,
    hooks: [CommandHook; 1],
}

#[derive(Serialize)]
struct CommandHook {
    r#type: &'static str,
    command: String,
    timeout: u32,
}

impl HookGroup {
    /// `timeout` is in the client's own unit.
    pub(crate) fn new(command: String, matcher: Option<&'static str>, timeout: u32) -> Self {
        let hook = CommandHook {
            r#type: "command",
            command,
            timeout,
        };

        Self {
            matcher,
            hooks: [hook],
        }
    }
}

/// The usual form of each reply.
pub(crate) fn standard_reply(reply: &Reply, event: &str) -> Option<Value> {
    Some(match reply {
        Reply::Context(text) => to_json(NestedReply::context(event, text)),
        Reply::Deny(reason) => to_json(NestedReply::denial(reason)),
        Reply::Continue(reason) => to_json(DecisionReply::block(reason)),
    })
}

/// A reply under `hookSpecificOutput`, which repeats the event's name.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct NestedReply<'a> {
    hook_specific_output: EventReply<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct EventReply<'a> {
    hook_event_name: &'a str,
    #[serde(flatten)]
    fields: ReplyFields<'a>,
}

impl<'a> NestedReply<'a> {
    pub(crate) fn context(event: &'a str, text: &'a str) -> Self {
        Self::new(event, ReplyFields::context(text))
    }

    pub(crate) fn denial(reason: &'a str) -> Self {
        Self::new("PreToolUse", ReplyFields::denial(reason))
    }

    pub(crate) fn new(hook_event_name: &'a str, fields: ReplyFields<'a>) -> Self {
        Self {
            hook_specific_output: EventReply {
                hook_event_name,
                fields,
            },
        }
    }
}

/// The fields that add context, deny a tool call or ask for another turn.
#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub(crate) enum ReplyFields<'a> {
    Context {
        additional_context: &'a str,
    },
    Denial {
        permission_decision: &'static str,
        permission_decision_reason: &'a str,
    },
    Decision(DecisionReply<'a>),
}

impl<'a> ReplyFields<'a> {
    pub(crate) fn context(additional_context: &'a str) -> Self {
        Self::Context { additional_context }
    }

    pub(crate) fn denial(reason: &'a str) -> Self {
        Self::Denial {
            permission_decision: "deny",
            permission_decision_reason: reason,
        }
    }
}

/// A reply that keeps the agent from what it was about to do: calling a tool, or stopping.
#[derive(Serialize)]
pub(crate) struct DecisionReply<'a> {
    decision: &'static str,
    reason: &'a str,
}

impl<'a> DecisionReply<'a> {
    pub(crate) fn block(reason: &'a str) -> Self {
        Self {
            decision: "block",
            reason,
        }
    }

    pub(crate) fn deny(reason: &'a str) -> Self {
        Self {
            decision: "deny",
            reason,
        }
    }
}
