//! What one recorded call shows.

use crate::guard::Effect;
use crate::model::event::{Call, Tool};
use crate::text::prose;

/// With these an agent only looks around; it has not begun the task.
const ORIENTING_PROGRAMS: [&str; 17] = [
    "cat", "cd", "date", "find", "git", "grep", "harness", "head", "ls", "pwd", "rg", "sed",
    "test", "tree", "wc", "which", "whoami",
];

/// A command can be very long, and only its start is shown anyway.
const BYTES_TO_DESCRIBE: usize = 1000;
const DESCRIPTION_LENGTH: usize = 40;

/// A call that was made in `old_root`, as if it were made in `root`.
pub(super) fn relocated(call: Call, old_root: Option<&str>, root: &str) -> Call {
    let moved = |text| replace_root(text, old_root, root);

    Call {
        tool: with_paths_moved(call.tool, &moved),
        cwd: moved(call.cwd),
    }
}

fn with_paths_moved(tool: Tool, moved: &impl Fn(String) -> String) -> Tool {
    match tool {
        Tool::Shell(command) => Tool::Shell(moved(command)),
        Tool::PowerShell(command) => Tool::PowerShell(moved(command)),
        Tool::Read(path) => Tool::Read(moved(path)),
        Tool::Peek(path, lines) => Tool::Peek(moved(path), lines),
        Tool::List(path) => Tool::List(moved(path)),
        Tool::Glob { pattern, folder } => Tool::Glob {
            pattern: moved(pattern),
            folder: moved(folder),
        },
        Tool::Grep { path, include } => Tool::Grep {
            path: moved(path),
            include,
        },
        Tool::Edit(mut edits) => {
            for edit in &mut edits {
                edit.path = moved(std::mem::take(&mut edit.path));
            }
            Tool::Edit(edits)
        }
        Tool::Several(tools) => {
            let tools = tools.into_iter().map(|tool| with_paths_moved(tool, moved));
            Tool::Several(tools.collect())
        }
        Tool::Other => Tool::Other,
    }
}

/// Whether a call does part of the task, and does not just look around.
pub(super) fn is_work(tool: &Tool, effects: &[Effect]) -> bool {
    match tool {
        Tool::Edit(_) => true,
        Tool::Shell(command) if effects.is_empty() => !is_orienting(command),
        _ => effects
            .iter()
            .any(|effect| matches!(effect, Effect::Works | Effect::Writes(_))),
    }
}

/// A few words by which a finding refers to the call.
pub(super) fn describe(tool: &Tool, root: &str) -> String {
    let text = match tool {
        Tool::Shell(command) | Tool::PowerShell(command) => format!("`{command}`"),
        Tool::Read(path) | Tool::Peek(path, _) => format!("a read of {path}"),
        Tool::List(path) => format!("a listing of {path}"),
        Tool::Glob { pattern, folder } => format!("a glob for {pattern} in {folder}"),
        Tool::Grep { path, .. } => format!("a search in {path}"),
        Tool::Edit(edits) => {
            let files: Vec<&str> = edits.iter().map(|edit| edit.path.as_str()).collect();
            format!("an edit of {}", files.join(", "))
        }
        Tool::Several(tools) => {
            let parts: Vec<String> = tools.iter().map(|tool| describe(tool, root)).collect();
            parts.join(" and ")
        }
        Tool::Other => "a call".to_owned(),
    };

    let start = &text[..text.floor_char_boundary(BYTES_TO_DESCRIBE)];
    let with_relative_paths = start.replace(&format!("{root}/"), "");
    prose::shorten(&prose::one_line(&with_relative_paths), DESCRIPTION_LENGTH)
}

fn replace_root(text: String, old_root: Option<&str>, root: &str) -> String {
    match old_root {
        Some(old_root) => text.replace(old_root, root),
        None => text,
    }
}

fn is_orienting(command: &str) -> bool {
    let program = command.split_whitespace().next().unwrap_or_default();
    ORIENTING_PROGRAMS.contains(&program)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_relocated_call_names_the_new_root_in_its_command_and_its_folder() {
        let call = Call {
            tool: Tool::Shell("cat /old/Quest.md".to_owned()),
            cwd: "/old/src".to_owned(),
        };

        let moved = relocated(call, Some("/old"), "/new");

        assert_eq!(moved.tool, Tool::Shell("cat /new/Quest.md".to_owned()));
        assert_eq!(moved.cwd, "/new/src");
    }

    #[test]
    fn a_command_without_effects_is_work_unless_it_only_looks_around() {
        assert!(is_work(&Tool::Shell("sleep 1".to_owned()), &[]));
        assert!(!is_work(&Tool::Shell("git status".to_owned()), &[]));
    }
}
