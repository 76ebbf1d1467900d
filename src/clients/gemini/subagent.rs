//! Gemini CLI's subagents. No event starts one, but a hook may change the call that does.

use serde::Serialize;
use serde_json::Value;

use crate::clients::shared::hook_json::to_json;

pub(super) const TOOL: &str = "invoke_agent";
const TASK_KEY: &str = "prompt";

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct InputReply {
    hook_specific_output: ChangedInput,
}

#[derive(Serialize)]
struct ChangedInput {
    #[serde(rename = "hookEventName")]
    event: &'static str,
    /// The whole input. The documentation says that it is merged, but it replaces the model's.
    tool_input: Value,
}

/// The reply that puts `brief` before the task.
pub(super) fn with_brief(input: &Value, brief: &str) -> Option<Value> {
    let task = input[TASK_KEY].as_str()?;
    // Gemini keeps the changed call in the history, so the model may copy from it.
    if task.contains(brief) {
        return None;
    }

    let mut tool_input = input.clone();
    tool_input[TASK_KEY] = format!("{brief}\n\n{task}").into();

    Some(to_json(InputReply {
        hook_specific_output: ChangedInput {
            event: "BeforeTool",
            tool_input,
        },
    }))
}
