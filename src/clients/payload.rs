//! Reading what a client sends to a hook as an agent event.
//!
//! Every payload is read in the dialects of all clients, because several of them also run each
//! other's hook files.

use std::fmt;

use anyhow::Context;
use serde_json::Value;

use super::client::{Client, HookProtocol};
use super::registry::{self, VOCABULARY};
use super::shared::dialect::{Dialect, EventType, PayloadField};
use super::shared::records;
use crate::model::environment::Environment;
use crate::model::event::{
    Call, DelegationStage, Event, EventKind, Reply, StartReason, Surface, Tool,
};
use crate::model::file_edit::FileEdit;
use crate::text::path_style::PathStyle;
use crate::text::paths;

/// An event, and what is needed to reply to it.
pub(crate) struct Payload {
    /// The client that really sent it.
    pub sender: &'static Client,
    pub surface: Surface,
    pub protocol: &'static HookProtocol,
    /// The event's name, as the client spells it.
    pub event_name: String,
    pub event: Event,
    /// All the folders that the client has open, if it tells.
    pub open_folders: Vec<String>,
    /// The input of a call that is about to start a subagent.
    delegated_input: Option<Value>,
}

impl Payload {
    /// `None` if the client has no way to take such a reply at this event.
    pub(crate) fn in_clients_form(&self, reply: &Reply) -> Option<Value> {
        let tool = &self.sender.dialect.delegating_tool;

        match (reply, tool, &self.delegated_input) {
            (Reply::Context(brief), Some(tool), Some(input)) => (tool.with_brief)(input, brief),
            _ => (self.protocol.reply)(reply, &self.event_name),
        }
    }
}

/// Why a payload is no event that we act on.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum IgnoredPayload {
    ClientWithoutHooks,
    Withheld,
    NoEventName,
    UnusedEvent(String),
    NoToolCall(String),
}

impl fmt::Display for IgnoredPayload {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ClientWithoutHooks => write!(out, "this client has no hooks"),
            Self::Withheld => write!(
                out,
                "another client runs this hook, and gives it no payload"
            ),
            Self::NoEventName => write!(out, "the payload names no event"),
            Self::UnusedEvent(name) => write!(out, "the event `{name}` is ignored"),
            Self::NoToolCall(name) => write!(out, "the event `{name}` holds no tool call"),
        }
    }
}

pub(crate) fn parse(bytes: &[u8]) -> anyhow::Result<Value> {
    records::parse_json(bytes).context("its payload is not JSON")
}

/// Whether the input is empty because another client is running `lender`'s command. One that appends
/// the payload as a here-document gives it to the `exit 0` at the command's end.
pub(crate) fn is_withheld(lender: &Client, bytes: &[u8], environment: &Environment) -> bool {
    let mut variables = registry::all()
        .filter(|client| {
            let borrowed = client.dialect.borrows.as_ref();
            borrowed.is_some_and(|hooks| hooks.lender == lender.name)
        })
        .filter_map(|client| client.hooks.as_ref()?.project_variable);

    bytes.is_empty() && variables.any(|name| environment.variable(name).is_some())
}

/// `called_as` is the client that the hook's command names.
pub(crate) fn read(
    called_as: &'static Client,
    payload: &Value,
    environment: &Environment,
) -> Result<Payload, IgnoredPayload> {
    let sender = borrower(called_as, payload, environment).unwrap_or(called_as);
    let protocol = sender
        .hooks
        .as_ref()
        .ok_or(IgnoredPayload::ClientWithoutHooks)?;
    let name = VOCABULARY
        .event_name(payload)
        .ok_or(IgnoredPayload::NoEventName)?;

    let dialect = &sender.dialect;
    if (dialect.is_irrelevant)(payload) {
        return Err(IgnoredPayload::UnusedEvent(name.to_owned()));
    }

    let cwd = (dialect.start_folder)(environment).or(VOCABULARY.text(payload, PayloadField::Cwd));
    let fallback_cwd = paths::from_native(&environment.cwd);
    let cwd = PathStyle::NATIVE.normalise(cwd.unwrap_or_default().to_owned());
    let cwd = paths::join(&fallback_cwd, &cwd.replace('\\', "/"));
    let subagent = VOCABULARY.text(payload, PayloadField::Subagent);
    let session = dialect
        .own_text(payload, PayloadField::Conversation)
        .or(VOCABULARY.text(payload, PayloadField::Conversation));
    let conversation = subagent.or(session);
    let parent = session
        .filter(|_| session != conversation)
        .or(dialect.own_text(payload, PayloadField::Parent));

    // Only the conversation's record knows where such a shell is.
    let shell = dialect.lasting_shell.map(|read| read(payload));
    let call_cwd = if shell.is_some() { "" } else { &cwd };

    let delegation = delegation_stage(dialect, name, payload);
    let delegated_input = VOCABULARY
        .value(payload, PayloadField::ToolInput)
        .filter(|_| delegation == Some(DelegationStage::Begins));

    let event = Event {
        kind: match delegation {
            Some(stage) => EventKind::Delegation(stage),
            None => event_kind(dialect, name, payload, call_cwd)?,
        },
        conversation: conversation.unwrap_or_default().to_owned(),
        is_from_subagent: subagent.is_some() || (sender.dialect.is_from_subagent)(payload),
        parent: parent.map(str::to_owned),
        transcript: transcript(dialect, payload, environment),
        summary: (dialect.summary)(payload),
        history: (dialect.history)(payload),
        shell,
        cwd,
    };

    Ok(Payload {
        sender,
        surface: (dialect.surface)(payload, environment),
        protocol,
        event_name: name.to_owned(),
        event,
        open_folders: open_folders(dialect, payload),
        delegated_input: delegated_input.cloned(),
    })
}

/// The client that is running a hook file of `lender`'s, if it is another.
fn borrower(
    lender: &Client,
    payload: &Value,
    environment: &Environment,
) -> Option<&'static Client> {
    registry::all().find(|client| {
        let borrowed = client.dialect.borrows.as_ref();
        borrowed.is_some_and(|hooks| {
            hooks.lender == lender.name && (hooks.is_sender)(payload, environment)
        })
    })
}

fn open_folders(dialect: &Dialect, payload: &Value) -> Vec<String> {
    let Some(key) = dialect.open_folders else {
        return Vec::new();
    };

    let folders = records::items(&payload[key])
        .iter()
        .filter_map(Value::as_str);
    folders.map(str::to_owned).collect()
}

fn transcript(dialect: &Dialect, payload: &Value, environment: &Environment) -> Option<String> {
    match VOCABULARY.text(payload, PayloadField::Transcript) {
        Some(path) => Some(path.to_owned()),
        None => {
            (dialect.find_transcript)(payload, environment).map(|path| paths::from_native(&path))
        }
    }
}

fn event_kind(
    dialect: &Dialect,
    name: &str,
    payload: &Value,
    cwd: &str,
) -> Result<EventKind, IgnoredPayload> {
    let kind = match VOCABULARY.event_type(name) {
        Some(EventType::Start) => Some(EventKind::Start(start_reason(payload))),
        Some(EventType::SubagentStart) => Some(EventKind::SubagentStart),
        Some(EventType::SubagentEnd(key)) => {
            Some(EventKind::SubagentEnd(edit_of(&payload[key], cwd)))
        }
        Some(EventType::Prompt) => Some(EventKind::Prompt(VOCABULARY.prompt(payload).to_owned())),
        Some(EventType::BeforeTool) => tool_call(payload, cwd).map(EventKind::BeforeTool),
        Some(EventType::AfterTool) => tool_call(payload, cwd).map(EventKind::AfterTool),
        Some(EventType::Before(tool_type)) => {
            let call = VOCABULARY.call_of_type(tool_type, payload, cwd);
            Some(EventKind::BeforeTool(call))
        }
        Some(EventType::BeforeCompaction) if dialect.announces_compaction() => {
            Some(EventKind::BeforeCompaction)
        }
        Some(EventType::Stop) => Some(EventKind::Stop {
            forced: payload["stop_hook_active"] == true || (dialect.is_forced_stop)(payload),
        }),
        Some(EventType::BeforeCompaction) | None => {
            return Err(IgnoredPayload::UnusedEvent(name.to_owned()));
        }
    };

    kind.ok_or_else(|| IgnoredPayload::NoToolCall(name.to_owned()))
}

/// `None` unless the event is about the tool that starts a subagent.
fn delegation_stage(dialect: &Dialect, name: &str, payload: &Value) -> Option<DelegationStage> {
    let tool = dialect.delegating_tool.as_ref()?;
    if VOCABULARY.text(payload, PayloadField::ToolName)? != tool.name {
        return None;
    }

    match VOCABULARY.event_type(name)? {
        EventType::BeforeTool => Some(DelegationStage::Begins),
        EventType::AfterTool if (tool.has_failed)(payload) => Some(DelegationStage::Fails),
        EventType::AfterTool => Some(DelegationStage::Returns),
        _ => None,
    }
}

fn start_reason(payload: &Value) -> StartReason {
    match VOCABULARY.text(payload, PayloadField::StartReason) {
        Some("compact") => StartReason::Compacted,
        Some("resume") => StartReason::Resumed,
        _ => StartReason::Fresh,
    }
}

/// One call that stands for all the changes to these files.
fn edit_of(files: &Value, cwd: &str) -> Call {
    let paths = records::items(files).iter().filter_map(Value::as_str);
    let edits = paths.map(|path| FileEdit::part(path, "", ""));

    Call {
        tool: Tool::Edit(edits.collect()),
        cwd: cwd.to_owned(),
    }
}

fn tool_call(payload: &Value, cwd: &str) -> Option<Call> {
    let name = VOCABULARY.text(payload, PayloadField::ToolName)?;
    let input = VOCABULARY.value(payload, PayloadField::ToolInput)?;

    // Some clients send the input as JSON inside a string.
    let decoded: Option<Value> = input
        .as_str()
        .and_then(|json| records::parse_json(json.as_bytes()).ok());

    Some(VOCABULARY.call(name, decoded.as_ref().unwrap_or(input), cwd))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn sent_to_claudes_hook(payload: Value) -> Result<Payload, IgnoredPayload> {
        let mut environment = Environment::read().unwrap();
        environment.cwd = "/start".into();

        read(registry::find("claude").unwrap(), &payload, &environment)
    }

    #[test]
    fn a_client_that_runs_anothers_hook_file_is_known_by_its_signature() {
        let payload = json!({ "hook_event_name": "sessionStart", "cursor_version": "1" });

        assert_eq!(sent_to_claudes_hook(payload).unwrap().sender.name, "cursor");
    }

    #[test]
    fn any_clients_keys_are_understood_from_any_other() {
        let payload = json!({ "source": "new", "sessionId": "s", "workspace_roots": ["a\\b"] });

        let event = sent_to_claudes_hook(payload).unwrap().event;

        assert_eq!(event.kind, EventKind::Start(StartReason::Fresh));
        assert_eq!(event.conversation, "s");
        assert_eq!(event.cwd, "/start/a/b");
    }

    #[test]
    fn a_hooks_earlier_text_is_no_part_of_the_prompt() {
        let prompt = "<hook_context>rules</hook_context>fix it";
        let payload = json!({ "hook_event_name": "BeforeAgent", "prompt": prompt });

        let event = sent_to_claudes_hook(payload).unwrap().event;

        assert_eq!(event.kind, EventKind::Prompt("fix it".into()));
    }

    #[test]
    fn a_compaction_that_a_start_event_will_follow_is_ignored() {
        let read = sent_to_claudes_hook(json!({ "hook_event_name": "PreCompact" }));

        assert_eq!(
            read.err(),
            Some(IgnoredPayload::UnusedEvent("PreCompact".into()))
        );
    }
}
