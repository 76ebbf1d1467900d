//! What a prompt brings up: skills that fit it, older memories, and the boot if that is due.

use log::debug;

use super::added_context::AddedContext;
use super::hook::Hook;
use super::{focus, memories, persona, reflection, rules, skills, start, subagent};
use crate::model::event::{EventKind, Reply, StartReason};
use crate::model::usage::task_summary;

pub(super) fn answer(hook: &mut Hook<'_>, prompt: &str) -> Option<Reply> {
    let mut context = AddedContext::default();
    context.push(subagent::send_to_rules(hook));

    let typed = without_echo(hook, prompt);
    hook.conversation.is_in_asked_turn = typed.is_none();

    if let Some(typed) = typed {
        let task = focus::follow(hook, &typed);
        persona::choose_at_prompt(hook, &task);
        hook.conversation.task = task_summary(task.words());

        let skills = skills::suggest(hook, task.words());
        let memories = memories::recall(hook, task.words());
        context.push(hook.attempt(skills).flatten());
        context.push(hook.attempt(memories).flatten());
        context.push(memories::recall_personal(hook, task.words()));
        context.push(reflection::answer_wish(hook, &typed));
    }

    // For a client that drops context around tool calls, this is the first chance.
    context.push(rules::arriving_late(hook));
    context.push(rules::overdue(hook));
    context.push(reflection::remind(hook));
    context.push(hook.take_notes());
    let text = context.into_text();

    // A delegation that was refused or cancelled has told of no end.
    hook.conversation.hidden_subagents = 0;

    if let Some(reason) = due_boot(hook) {
        return start::deliver_boot(hook, reason, text);
    }
    let text = start::with_due_skills_index(hook, text);
    let text = persona::with_due_memory(hook, text);
    if text.is_none() {
        debug!("no reply: the prompt brings up no skill and no memory");
    }

    text.map(Reply::Context)
}

/// Some clients make a prompt of a stop hook's reason, or start a subagent's prompt with its brief.
pub(super) fn expect_echo(hook: &mut Hook<'_>, event: &EventKind, reply: Option<&Reply>) {
    if let (EventKind::Stop { .. }, Some(Reply::Continue(text)))
    | (EventKind::SubagentStart, Some(Reply::Context(text))) = (event, reply)
    {
        hook.conversation.expected_echo = Some(text.trim().to_owned());
    }
}

/// The prompt without words of our own. `None` if that is all it holds.
fn without_echo(hook: &mut Hook<'_>, prompt: &str) -> Option<String> {
    // A prompt that the user has queued may come first, so the echo is awaited until it is seen.
    let echo = hook.conversation.expected_echo.as_deref();
    let Some((before, after)) = echo.and_then(|echo| prompt.split_once(echo)) else {
        return Some(prompt.to_owned());
    };
    hook.conversation.expected_echo = None;

    debug!("the prompt repeats words of ours, which are no task");
    let rest = format!("{before}{after}");

    Some(rest.trim().to_owned()).filter(|rest| !rest.is_empty())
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
