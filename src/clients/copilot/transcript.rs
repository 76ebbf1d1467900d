//! Copilot CLI's transcripts: a file of JSON lines for each conversation, with its subagents.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use crate::clients::shared::records::{self, Sink, all_text, count, items};
use crate::clients::shared::vocabulary::Vocabulary;
use crate::model::event::{Call, CallOutcome, TokenUse, Tool, TranscriptRecord};
use crate::model::file_edit::Replaced;

/// A compaction that fails or is cancelled leaves the same type of record.
pub(super) const COMPACTION_MARK: &str =
    r#""type":"session.compaction_complete","data":{"success":true"#;

const CONVERSATIONS: &str = "session-state";
const FILE: &str = "events.jsonl";
/// What the client puts before a hook's reason.
const DENIAL_LEAD: &str = "Denied by preToolUse hook: ";
/// A command that fails is a call that succeeds. Only the text after this tells.
const EXIT_CODE_LEAD: &str = " with exit code ";

pub(super) fn recognises(head: &str) -> bool {
    records::starts_with_record(head, |record| {
        let kind = record["type"].as_str();
        matches!(kind, Some("session.start" | "tool.execution_start")) && record["data"].is_object()
    })
}

pub(super) fn read(input: &mut dyn BufRead, vocabulary: Vocabulary, sink: Sink<'_>) -> Result<()> {
    let mut reader = CopilotReader {
        vocabulary,
        sink,
        cwd: String::new(),
        turn: 0,
        unanswered: HashMap::new(),
    };

    let marks = [
        "\"session.",
        "\"user.message\"",
        "\"assistant.message\"",
        "\"hook.end\"",
        "\"abort\"",
        "\"tool.execution_",
    ];
    records::each_line(input, &marks, |record| reader.record(record))
}

/// The newest transcript in the client's `folder` of a conversation that started within `root`.
pub(super) fn newest(root: &Path, folder: &Path) -> Option<PathBuf> {
    let mut paths: Vec<PathBuf> = records::newest_first(&folder.join(CONVERSATIONS))
        .into_iter()
        .map(|conversation| conversation.join(FILE))
        .filter(|path| path.is_file())
        .collect();
    paths.sort_by_cached_key(|path| Reverse(records::modified(path)));

    paths
        .into_iter()
        .find(|path| started_in(path).is_some_and(|cwd| cwd.starts_with(root)))
}

/// `None` for an id that is more than a name.
pub(super) fn of_conversation(folder: &Path, id: &str) -> Option<PathBuf> {
    let is_name = id
        .chars()
        .all(|letter| letter.is_ascii_alphanumeric() || letter == '-');

    is_name.then(|| folder.join(CONVERSATIONS).join(id).join(FILE))
}

fn started_in(transcript: &Path) -> Option<PathBuf> {
    let file = File::open(transcript).ok()?;
    let first_line = BufReader::new(file).lines().next()?.ok()?;
    let record = records::parse_json(first_line.as_bytes()).ok()?;

    record["data"]["context"]["cwd"].as_str().map(PathBuf::from)
}

struct CopilotReader<'s> {
    vocabulary: Vocabulary,
    sink: Sink<'s>,
    cwd: String,
    turn: usize,
    /// The calls whose results are still to come, by id.
    unanswered: HashMap<String, UnansweredCall>,
}

struct UnansweredCall {
    call: Call,
    turn: usize,
}

impl CopilotReader<'_> {
    fn record(&mut self, record: &Value) {
        let data = &record["data"];
        let is_subagents = record["agentId"].is_string();

        match record["type"].as_str().unwrap_or_default() {
            "session.start" => {
                self.move_to(&data["context"]);
                (self.sink)(TranscriptRecord::StartedIn(self.cwd.clone()));
            }
            "session.resume" => self.move_to(&data["context"]),
            "session.context_changed" => self.move_to(data),
            "session.usage_record" => (self.sink)(TranscriptRecord::Tokens(tokens(&data["usage"]))),
            "assistant.message" => self.turn += 1,
            "abort" => (self.sink)(TranscriptRecord::Interrupted),
            "user.message" if !is_subagents => self.prompt(data),
            "hook.end" if !is_subagents => {
                let text = all_text(&data["output"]["additionalContext"]);
                (self.sink)(TranscriptRecord::Context(text));
            }
            "tool.execution_start" => self.call(data, is_subagents),
            "tool.execution_complete" => self.result(data),
            _ => {}
        }
    }

    fn move_to(&mut self, context: &Value) {
        if let Some(cwd) = context["cwd"].as_str() {
            self.cwd = cwd.replace('\\', "/");
        }
    }

    fn prompt(&mut self, message: &Value) {
        (self.sink)(TranscriptRecord::Prompted(all_text(&message["content"])));

        for attachment in items(&message["attachments"]) {
            if attachment["type"] == "file" {
                (self.sink)(TranscriptRecord::Attached(all_text(&attachment["path"])));
            }
        }
    }

    fn call(&mut self, data: &Value, is_subagents: bool) {
        let name = data["toolName"].as_str().unwrap_or_default();
        let call = self.vocabulary.call(name, &data["arguments"], &self.cwd);

        // A file that a subagent opens is neither a step of its parent's boot nor its parent's
        // skill. A folder that it opens is listed all the same.
        let opens_markdown = matches!(&call.tool, Tool::Read(path) if path.ends_with(".md"));
        if is_subagents && opens_markdown {
            return;
        }

        let turn = self.turn;
        self.unanswered
            .insert(all_text(&data["toolCallId"]), UnansweredCall { call, turn });
    }

    fn result(&mut self, data: &Value) {
        let id = all_text(&data["toolCallId"]);
        let Some(UnansweredCall { mut call, turn }) = self.unanswered.remove(&id) else {
            return;
        };

        let output = match data["error"]["message"].as_str() {
            Some(error) => error.strip_prefix(DENIAL_LEAD).unwrap_or(error).to_owned(),
            None => all_text(&data["result"]),
        };
        if output.starts_with("Created file") {
            call.tool.has_replaced(Replaced::NewFile);
        }

        (self.sink)(TranscriptRecord::Call {
            outcome: outcome(data, &call.tool, &output),
            call,
            turn,
            output,
        });
    }
}

fn outcome(result: &Value, tool: &Tool, output: &str) -> CallOutcome {
    if matches!(
        result["error"]["code"].as_str(),
        Some("denied" | "rejected")
    ) {
        return CallOutcome::Denied;
    }

    let exit_code = output.rsplit_once(EXIT_CODE_LEAD).map(|(_, rest)| rest);
    let is_failed_command =
        tool.command().is_some() && exit_code.is_some_and(|code| !code.starts_with('0'));

    if result["success"] == true && !is_failed_command {
        CallOutcome::Done
    } else {
        CallOutcome::Failed
    }
}

fn tokens(usage: &Value) -> TokenUse {
    TokenUse {
        input: count(&usage["inputTokens"]),
        cached: count(&usage["cacheReadTokens"]),
        output: count(&usage["outputTokens"]),
    }
}
