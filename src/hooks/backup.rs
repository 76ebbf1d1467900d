//! Keeping the copy of a private tree fresh while an agent works in it.

use super::hook::Hook;
use crate::model::event::{EventKind, Tool};
use crate::project::backup::Backup;
use crate::quest::worktrees;

/// Refreshes the copy where a conversation or a turn is at its edge, and just before a `git clean`.
pub(super) fn refresh(hook: &mut Hook<'_>, event: &EventKind) {
    let refresh = match event {
        EventKind::Start(_) | EventKind::Stop { .. } => Backup::refresh,
        EventKind::BeforeTool(call) if may_clean(&call.tool) => Backup::refresh_now,
        _ => return,
    };

    hook.attempt(worktrees::keep_copy(hook.snapshot));
    if let Some(backup) = Backup::of(hook.snapshot.root) {
        hook.attempt(refresh(&backup, hook.snapshot.environment));
    }
}

/// A wrong guess only costs a refresh, so the two words are enough.
fn may_clean(tool: &Tool) -> bool {
    let Some(command) = tool.command() else {
        return false;
    };

    command.contains("git") && command.split_whitespace().any(|word| word == "clean")
}
