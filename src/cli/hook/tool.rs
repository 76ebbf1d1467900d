//! Around each tool call: the guard, and noticing skills and work. No skill is loaded for it.

use super::{Hook, start, stop};
use crate::guard::{self, Effect, ProjectView, Verdict, refusal};
use crate::model::config::GuardMode;
use crate::model::event::{Call, Reply, StartReason};
use crate::model::layout;
use crate::policy::scope::Scopes;
use crate::project::{scan, usage};
use crate::text::paths;

pub(super) fn before(hook: &mut Hook<'_>, call: &Call) -> Option<Reply> {
    let (snapshot, scene) = (hook.snapshot, ProjectView::of(hook.snapshot));
    let effects = guard::effects(&scene, call);
    let judgement = scene.judge(&effects);
    if judgement.blocks(snapshot.config.guard.mode) {
        return Some(Reply::Deny(refusal::reason(snapshot, &judgement)));
    }
    if let Some(reason) = trespass(hook, &effects) {
        return Some(Reply::Deny(reason));
    }
    observe(hook, &effects);
    hook.client
        .hears_before_tool
        .then(|| advice(hook, &scene, &effects))
        .flatten()
}

pub(super) fn after(hook: &mut Hook<'_>, call: &Call) -> Option<Reply> {
    let scene = ProjectView::of(hook.snapshot);
    let mut effects = guard::effects(&scene, call);
    let advice = (!hook.client.hears_before_tool)
        .then(|| advice(hook, &scene, &effects))
        .flatten();
    // Commands were counted before they ran. Reads and edits can be noted twice without harm.
    effects.retain(|effect| *effect != Effect::Works);
    observe(hook, &effects);
    if hook.conversation.lost_boot {
        return start::answer(hook, StartReason::Compacted, "").map(Reply::Context);
    }
    advice
}

/// The refusal of an edit inside another owner's claim.
fn trespass(hook: &mut Hook<'_>, effects: &[Effect]) -> Option<String> {
    let snapshot = hook.snapshot;
    let me = snapshot.environment.variable("HARNESS_OWNER")?;
    let scopes = hook.attempt(Scopes::load(snapshot.tree))?;
    effects.iter().find_map(|effect| match effect {
        Effect::Writes(path) => Some(snapshot.language().format(
            "scope-denied",
            &[("path", path), ("owner", scopes.holder(me, path)?)],
        )),
        _ => None,
    })
}

fn observe(hook: &mut Hook<'_>, effects: &[Effect]) {
    let is_task = |path: &str| !paths::is_within(path, layout::AGENT);
    let mut work = 0;
    for effect in effects {
        match effect {
            Effect::Reads(path) if layout::is_skill_file(paths::file_name(path)) => {
                loaded(hook, path)
            }
            Effect::Writes(path) if is_task(path) => work = stop::REAL_WORK,
            Effect::Works => work = work.max(1),
            _ => {}
        }
    }
    // Capped, so that the record stops changing and later calls write nothing.
    hook.conversation.work = (hook.conversation.work + work).min(stop::REAL_WORK);
}

/// A use is counted once in a conversation.
fn loaded(hook: &mut Hook<'_>, path: &str) {
    let (snapshot, conversation) = (hook.snapshot, &mut hook.conversation);
    if conversation.loaded.iter().any(|known| known == path) {
        return;
    }
    let Ok(file) = scan::read_skill(snapshot.tree, path) else {
        return;
    };
    conversation.loaded.push(path.to_owned());
    conversation.suggested.clear();
    let recorded = usage::update(snapshot.root, |usage| {
        usage
            .skill(&file.name())
            .loaded(&conversation.task, snapshot.environment.now)
    });
    hook.attempt(recorded);
}

/// Words for the agent that never block it.
fn advice(hook: &mut Hook<'_>, scene: &ProjectView<'_>, effects: &[Effect]) -> Option<Reply> {
    let (snapshot, conversation, judgement) =
        (hook.snapshot, &mut hook.conversation, scene.judge(effects));
    if snapshot.config.guard.mode == GuardMode::Warn && judgement.verdict == Verdict::Deny {
        return Some(Reply::Context(refusal::reason(snapshot, &judgement)));
    }
    let starts_work = effects
        .iter()
        .any(|effect| matches!(effect, Effect::Works | Effect::Writes(_)));
    if !starts_work
        || conversation.suggested.is_empty()
        || conversation.reminders >= snapshot.config.recall.reminders
    {
        return None;
    }
    conversation.reminders += 1;
    Some(Reply::Context(snapshot.language().format(
        "recall-reminder",
        &[("paths", &conversation.suggested.join(", "))],
    )))
}
