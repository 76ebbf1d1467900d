//! What a prompt brings up: skills that fit it, older memories, and the boot if that is due.

use log::debug;

use super::added_context::AddedContext;
use super::hook::Hook;
use super::{memories, skills, start};
use crate::model::event::{Reply, StartReason};
use crate::model::usage::task_summary;

pub(super) fn answer(hook: &mut Hook<'_>, prompt: &str) -> Option<Reply> {
    hook.conversation.task = task_summary(prompt);

    let skills = skills::suggest(hook, prompt);
    let memories = memories::recall(hook, prompt);

    let mut context = AddedContext::default();
    context.push(hook.attempt(skills).flatten());
    context.push(hook.attempt(memories).flatten());
    context.push(hook.take_notes());
    let text = context.into_text();

    if let Some(reason) = due_boot(hook) {
        return start::deliver_boot(hook, reason, text);
    }
    if text.is_none() {
        debug!("no reply: the prompt brings up no skill and no memory");
    }

    text.map(Reply::Context)
}

/// Why this prompt must bring the boot, if it must.
fn due_boot(hook: &Hook<'_>) -> Option<StartReason> {
    let boots_here = hook.protocol.boots_at_prompt || hook.conversation.is_subagent;

    if boots_here && hook.conversation.boot.is_none() {
        Some(StartReason::Fresh)
    } else if hook.conversation.lost_boot {
        Some(StartReason::Compacted)
    } else {
        None
    }
}
