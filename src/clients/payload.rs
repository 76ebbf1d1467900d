//! Hook payloads and tool calls as agent events.
//!
//! One reader serves every client, because several of them also run each other's hook files.

use serde_json::Value;

use super::Client;
use crate::model::event::{self, Call, Event, EventKind, StartReason, Tool};
use crate::text::paths;

pub(crate) struct Payload {
    /// The client that really sent it.
    pub sender: &'static Client,
    /// The event's name, as the client spells it.
    pub name: String,
    pub event: Event,
}

/// `None` for an event that we don't act on.
pub(crate) fn read(
    called_as: &'static Client,
    payload: &Value,
    fallback_cwd: &str,
) -> Option<Payload> {
    let has = |key: &str| payload.get(key).is_some();
    let signs = [
        ("cursor_version", &super::cursor::CLIENT),
        ("toolArgs", &super::copilot::CLIENT),
    ];
    let sender = signs
        .into_iter()
        .find(|(key, _)| has(key))
        .map_or(called_as, |(_, client)| client);
    // Copilot's own events come without a name.
    let implied = [
        ("toolResult", "postToolUse"),
        ("toolName", "preToolUse"),
        ("tool_name", "preToolUse"),
        ("source", "sessionStart"),
        ("trigger", "preCompact"),
    ];
    let implied = implied
        .into_iter()
        .find(|(key, _)| has(key))
        .map(|(_, name)| name);
    let name = text(payload, "hook_event_name hookEventName").or(implied)?;
    let root = payload["workspace_roots"][0].as_str();
    let cwd = paths::join(
        fallback_cwd,
        &text(payload, "cwd")
            .or(root)
            .unwrap_or_default()
            .replace('\\', "/"),
    );
    let call = || {
        let input = ["tool_input", "toolArgs", "args"]
            .iter()
            .find_map(|key| payload.get(key))?;
        let parsed = input
            .as_str()
            .and_then(|json| serde_json::from_str(json).ok());
        Some(call(
            text(payload, "tool_name toolName")?,
            parsed.as_ref().unwrap_or(input),
            &cwd,
        ))
    };
    let moment = match name.replace('_', "").to_lowercase().as_str() {
        "sessionstart" => EventKind::Start(match text(payload, "source") {
            Some("compact") => StartReason::Compacted,
            Some("resume") => StartReason::Resumed,
            _ => StartReason::Fresh,
        }),
        "userpromptsubmit" | "beforeagent" | "prellmcall" => {
            let prompt =
                text(payload, "prompt user_message").or(payload["extra"]["user_message"].as_str());
            // Gemini puts the start hook's text in front of the prompt.
            EventKind::Prompt(
                prompt
                    .unwrap_or_default()
                    .rsplit("</hook_context>")
                    .next()?
                    .to_owned(),
            )
        }
        "pretooluse" | "beforetool" | "pretoolcall" => EventKind::BeforeTool(call()?),
        "posttooluse" | "aftertool" | "posttoolcall" => EventKind::AfterTool(call()?),
        "beforeshellexecution" => EventKind::BeforeTool(self::call("shell", payload, &cwd)),
        "beforereadfile" => EventKind::BeforeTool(self::call("read", payload, &cwd)),
        "precompact" if name.starts_with(char::is_lowercase) => EventKind::BeforeCompaction,
        "stop" | "afteragent" => EventKind::Stop {
            forced: payload["stop_hook_active"] == true,
        },
        _ => return None,
    };
    let conversation = text(payload, "session_id conversation_id sessionId")
        .unwrap_or_default()
        .to_owned();
    let transcript = text(payload, "transcript_path").map(str::to_owned);
    Some(Payload {
        sender,
        name: name.to_owned(),
        event: Event {
            conversation,
            cwd,
            transcript,
            moment,
        },
    })
}

pub(super) fn call(tool: &str, input: &Value, cwd: &str) -> Call {
    let path = text(
        input,
        "file_path filePath absolute_path notebook_path path dir_path target_directory",
    );
    let here = || path.unwrap_or(".").to_owned();
    let mut cwd = cwd.to_owned();
    let tool = match tool.replace('_', "").to_lowercase().as_str() {
        "bash" | "shell" | "powershell" | "runshellcommand" | "execcommand" | "terminal"
        | "runinterminal" => {
            cwd = paths::join(
                &cwd,
                text(input, "workdir dir_path working_directory").unwrap_or_default(),
            );
            command_line(input.get("command").or(input.get("cmd"))).map(Tool::Shell)
        }
        "read" | "readfile" | "view" => path.map(|path| match input["limit"].as_u64() {
            Some(lines) => Tool::Peek(path.to_owned(), lines as usize),
            None => Tool::Read(path.to_owned()),
        }),
        "list" | "ls" | "listdirectory" | "listdir" => Some(Tool::List(here())),
        "readmanyfiles" => input["include"][0].as_str().map(|it| Tool::Glob {
            pattern: it.to_owned(),
            folder: here(),
        }),
        "searchfiles"
            if input["target"] == "files"
                && text(input, "pattern").is_some_and(|it| it.contains('/')) =>
        {
            text(input, "pattern").map(|it| Tool::Glob {
                pattern: it.to_owned(),
                folder: here(),
            })
        }
        "glob" | "filesearch" => text(input, "pattern glob_pattern query").map(|it| Tool::Glob {
            pattern: it.to_owned(),
            folder: here(),
        }),
        "grep" | "rg" | "grepsearch" | "searchfilecontent" | "searchfiles" => {
            let include = text(
                input,
                "glob include include_pattern includePattern file_glob",
            );
            Some(Tool::Grep {
                path: here(),
                include: include.map(str::to_owned),
            })
        }
        "write"
        | "edit"
        | "multiedit"
        | "notebookedit"
        | "writefile"
        | "replace"
        | "create"
        | "createfile"
        | "strreplace"
        | "replacestringinfile"
        | "delete"
        | "patch"
        | "applypatch" => {
            let patch = text(input, "command patchText patch input")
                .or(input.as_str())
                .unwrap_or_default();
            Some(Tool::Edit(
                path.map(str::to_owned)
                    .into_iter()
                    .chain(event::patched_files(patch))
                    .collect(),
            ))
        }
        _ => None,
    };
    Call {
        tool: tool.unwrap_or(Tool::Other),
        cwd,
    }
}

/// The first of these keys that holds some text.
pub(super) fn text<'v>(value: &'v Value, keys: &str) -> Option<&'v str> {
    keys.split(' ')
        .find_map(|key| value.get(key)?.as_str().filter(|text| !text.is_empty()))
}

fn command_line(command: Option<&Value>) -> Option<String> {
    match command? {
        Value::Array(words) => {
            match &words.iter().filter_map(Value::as_str).collect::<Vec<_>>()[..] {
                [_, "-c" | "-lc", script] => Some((*script).to_owned()),
                words => shlex::try_join(words.iter().copied()).ok(),
            }
        }
        other => other.as_str().map(str::to_owned),
    }
}
