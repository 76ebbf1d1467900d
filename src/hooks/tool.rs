//! Around each tool call: the guard, the user's rules, and noticing loaded skills and writes.
//!
//! This runs very often, so it never reads the skill library.

use log::debug;

use super::added_context::AddedContext;
use super::hook::Hook;
use super::{focus, reflection, rules, start, subagent};
use crate::guard::{self, Effect, Judgement, ProjectView, Verdict, refusal};
use crate::model::config::GuardMode;
use crate::model::event::{Call, Reply, StartReason, Tool, ToolContext};
use crate::model::layout;
use crate::policy::scope::Scopes;
use crate::project::scan;
use crate::text::paths;

pub(super) fn before(hook: &mut Hook<'_>, call: &Call) -> Option<Reply> {
    let snapshot = hook.snapshot;
    let project = ProjectView::of(snapshot);
    let effects = guard::effects(&project, call);

    if let Tool::Edit(edits) = &call.tool {
        for edit in edits {
            debug!("it edits {}: {}", edit.path, edit.describe());
        }
    }

    let judgement = project.judge(&effects);
    let mode = snapshot.config.guard.mode;
    debug!("the guard says {:?}, in mode {mode:?}", judgement.verdict);
    if judgement.blocks(mode) {
        return Some(Reply::Deny(refusal::reason(snapshot, &judgement)));
    }
    if let Some(reason) = refuse_claimed_file(hook, &effects) {
        return Some(Reply::Deny(reason));
    }
    if let Some(reason) = rules::refuse(hook, &effects) {
        return Some(Reply::Deny(reason));
    }

    observe(hook, &effects);
    rules::follow(hook, &effects);
    focus::notice_writes(hook, &effects);
    if hook.protocol.tool_context == ToolContext::Dropped {
        rules::keep_for_prompt(hook, &effects);
    }

    let mut context = AddedContext::default();
    if hook.protocol.tool_context == ToolContext::Before {
        reflection::notice_writes(hook, &effects);
        context.push(rules::arriving(hook, &effects));
        context.push(advise(hook, &judgement, &effects));
        context.push(reflection::remind(hook));
    }

    let advice = context.into_text();
    if hook.conversation.lost_boot && subagent::hears_before_tool(hook) {
        return subagent::brief(hook, advice);
    }
    if advice.is_none() {
        debug!("no reply: the call is allowed");
    }

    advice.map(Reply::Context)
}

pub(super) fn after(hook: &mut Hook<'_>, call: &Call) -> Option<Reply> {
    let project = ProjectView::of(hook.snapshot);
    let effects = guard::effects(&project, call);
    let tool_context = hook.protocol.tool_context;

    let mut advice = None;
    if tool_context != ToolContext::Before {
        advice = advise(hook, &project.judge(&effects), &effects);
    }

    // Reads and writes can be noted twice without harm.
    observe(hook, &effects);
    reflection::notice_writes(hook, &effects);

    focus::notice_writes(hook, &effects);
    rules::follow(hook, &effects);

    let mut context = AddedContext::default();
    if tool_context != ToolContext::Dropped {
        context.push(rules::arriving(hook, &effects));
        context.push(reflection::remind(hook));
    }

    if hook.conversation.awaits_boot_with_result() {
        return start::deliver_boot(hook, StartReason::Compacted, context.into_text());
    }
    context.push(subagent::send_to_rules(hook));
    context.push(advice);

    let text = context.into_text();
    if text.is_none() {
        debug!("no reply: there is nothing to add to the call's result");
    }

    text.map(Reply::Context)
}

/// The refusal of an edit inside another owner's claim.
fn refuse_claimed_file(hook: &mut Hook<'_>, effects: &[Effect]) -> Option<String> {
    let snapshot = hook.snapshot;
    let me = snapshot.environment.variable("HARNESS_OWNER")?;
    let scopes = hook.attempt(Scopes::load(snapshot))?;

    for effect in effects {
        if let Effect::Writes(path) = effect
            && let Some(owner) = scopes.holder(me, path)
        {
            debug!("{path} is claimed by {owner}");
            let language = snapshot.language();
            return Some(language.format("scope-denied", &[("path", path), ("owner", owner)]));
        }
    }

    None
}

/// Notes the skills that a call loads, and the files that it touches.
fn observe(hook: &mut Hook<'_>, effects: &[Effect]) {
    for effect in effects {
        if let Effect::Reads(path) = effect
            && layout::is_skill_file(paths::file_name(path))
            && !hook.snapshot.is_sample(path)
        {
            note_loaded_skill(hook, path);
        }

        if let Effect::Reads(path) | Effect::Writes(path) = effect
            && !layout::is_of_tree(path)
            && !paths::escapes(path)
        {
            hook.conversation.note_touched(path);
        }
    }
}

/// A use is counted once in a conversation.
fn note_loaded_skill(hook: &mut Hook<'_>, path: &str) {
    if hook.conversation.loaded.iter().any(|known| known == path) {
        return;
    }
    let Ok(file) = scan::read_skill(hook.snapshot.tree, path) else {
        return;
    };

    debug!("the agent loads {path}");
    hook.conversation.loaded.push(path.to_owned());
    hook.conversation.suggested.clear();

    let task = hook.conversation.task.clone();
    let now = hook.snapshot.environment.now;
    hook.record_usage(|usage| usage.skill(&file.name()).loaded(&task, now));
}

/// Words for the agent that never block it: the guard's warning, a file's place, or a reminder.
fn advise(hook: &mut Hook<'_>, judgement: &Judgement, effects: &[Effect]) -> Option<String> {
    let snapshot = hook.snapshot;
    if snapshot.config.guard.mode == GuardMode::Warn && judgement.verdict == Verdict::Deny {
        return Some(refusal::reason(snapshot, judgement));
    }

    for effect in effects {
        if let Effect::Misses(path) = effect {
            return Some(refusal::real_place(snapshot, path));
        }
    }

    remind_of_skills(hook, effects)
}

/// For an agent that starts to work without having loaded a suggested skill.
fn remind_of_skills(hook: &mut Hook<'_>, effects: &[Effect]) -> Option<String> {
    let snapshot = hook.snapshot;
    let conversation = &mut hook.conversation;

    let starts_work = effects
        .iter()
        .any(|effect| matches!(effect, Effect::Works | Effect::Writes(_)));
    if !starts_work || conversation.suggested.is_empty() {
        return None;
    }
    if conversation.reminders >= snapshot.config.recall.reminders {
        debug!("no reminder of skills: `recall.reminders` are used up");
        return None;
    }

    conversation.reminders += 1;
    let suggested = conversation.suggested.iter();
    let paths: Vec<String> = suggested.map(|path| snapshot.openable(path)).collect();
    let language = snapshot.language();

    Some(language.format("recall-reminder", &[("paths", &paths.join(", "))]))
}
