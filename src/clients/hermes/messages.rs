//! Hermes' messages and tool results, which are alike in a hook's payload and in an export.

use serde_json::Value;

use crate::clients::shared::records::all_text;
use crate::model::event::CommandExit;

/// How a message starts that holds the summary of a compaction.
const SUMMARY_OPENINGS: [&str; 2] = ["[CONTEXT COMPACTION", "[PRIOR CONTEXT"];

/// The exit code of a command that Hermes has stopped for taking too long, or at the user's wish.
const STOPPED: [i64; 2] = [124, 130];

/// What hooks have added to a user's message. A summary that quotes such text is not meant.
pub(super) fn added_context(message: &Value) -> Option<&str> {
    let sent = message["api_content"].as_str()?;
    let typed = message["content"].as_str().unwrap_or_default();

    Some(sent.strip_prefix(typed).unwrap_or(sent))
}

pub(super) fn is_summary(message: &Value) -> bool {
    let text = all_text(&message["content"]);

    SUMMARY_OPENINGS
        .iter()
        .any(|opening| text.trim_start().starts_with(opening))
}

/// A result is JSON in a string, to which Hermes may append hints. It is null if it is not JSON.
pub(super) fn decoded(value: &Value) -> Value {
    let Some(text) = value.as_str() else {
        return value.clone();
    };

    let mut values = serde_json::Deserializer::from_str(text).into_iter();
    values.next().and_then(Result::ok).unwrap_or_default()
}

/// `None` unless the conversation's own shell ran the command to its end.
pub(super) fn command_exit(input: &Value, result: &Value) -> Option<CommandExit> {
    if input["background"] == true || !result["error"].is_null() {
        return None;
    }

    match result["exit_code"].as_i64()? {
        0 => Some(CommandExit::Success),
        code if code < 0 || STOPPED.contains(&code) => None,
        _ => Some(CommandExit::Failure),
    }
}
