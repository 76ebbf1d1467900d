//! Delivering the boot.

use log::debug;

use super::hook::Hook;
use super::{focus, persona, rules, subagent};
use crate::boot::{self, Boot};
use crate::index;
use crate::memory::proposal;
use crate::model::event::{Reply, StartReason, ToolContext};
use crate::model::layout;
use crate::policy::handoff;
use crate::project::conversation::{BootPlace, GivenMemory};
use crate::project::root;
use crate::quest::briefing;

/// What becomes of a skills index that the client's limit has no room for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Overflow {
    /// A prompt comes before any work, and brings it.
    ToNextPrompt,
    ReadByAgent,
}

pub(super) fn answer(hook: &mut Hook<'_>, reason: StartReason) -> Option<Reply> {
    if reason == StartReason::Resumed && loses_context_of_calls(hook) {
        rules::forget_all_but_boot(hook);
    }
    if reason == StartReason::Resumed && has_kept_boot(hook) {
        debug!("no reply: a resumed conversation still has its boot");
        return None;
    }

    if reason == StartReason::Fresh && hook.conversation.boot.is_some() {
        hook.conversation.forget_task();
    }

    match reason {
        StartReason::Fresh => {}
        StartReason::Resumed => hook.conversation.lost_boot = true,
        StartReason::Compacted => hook.conversation.note_compaction(),
    }
    let overflow = if reason == StartReason::Compacted || hook.protocol.may_skip_prompt {
        Overflow::ReadByAgent
    } else {
        Overflow::ToNextPrompt
    };
    let reply = deliver(hook, reason, None, overflow);
    hook.conversation.boot = Some(BootPlace::Start);
    reply
}

/// `more` is further context. It ends the boot's text, so that both fit the client's limit.
pub(super) fn deliver_boot(
    hook: &mut Hook<'_>,
    reason: StartReason,
    more: Option<String>,
) -> Option<Reply> {
    deliver(hook, reason, more, Overflow::ReadByAgent)
}

/// `more`, after the skills index if the boot has promised it.
pub(super) fn with_due_skills_index(hook: &mut Hook<'_>, more: Option<String>) -> Option<String> {
    if !std::mem::take(&mut hook.conversation.awaits_skills_index) {
        return more;
    }

    let snapshot = hook.snapshot;
    let indexes = hook.attempt(index::fresh(snapshot));
    let mut boot = boot::load(snapshot, None, indexes.as_ref());
    boot.files.retain(|file| file.path == layout::SKILLS_INDEX);

    debug!("delivering the skills index, which the boot had no room for");
    let opening = snapshot.language().word("boot-deferred-opening");
    let closing = more.unwrap_or_default();
    Some(boot.joined(snapshot, opening, &closing, hook.protocol.size_limit))
}

fn deliver(
    hook: &mut Hook<'_>,
    reason: StartReason,
    more: Option<String>,
    overflow: Overflow,
) -> Option<Reply> {
    if hook.conversation.is_subagent {
        return subagent::brief(hook, more);
    }

    let snapshot = hook.snapshot;
    let quest = hook.attempt(snapshot.quest()).unwrap_or_default();
    let awaits_prompt = persona::choose_at_boot(hook, &quest, reason);

    let mut boot = load(hook);
    let mut closing = closing_lines(hook, &boot, reason);

    if awaits_prompt {
        boot.hold_files_of_persona(snapshot);
        hook.conversation.given_memory = GivenMemory::Held;
    } else {
        hook.conversation.given_memory = GivenMemory::Of(boot.persona.clone());
    }
    if !awaits_prompt && reason != StartReason::Compacted {
        closing.extend(persona::announcement(hook, &boot.persona));
    }

    if focus::has_set_aside(&hook.conversation, &quest) {
        boot.set_quest_aside();
        closing.push(briefing::set_aside(snapshot));
    } else {
        closing.extend(briefing::state(snapshot, &quest));
    }
    closing.extend(hook.take_notes());
    closing.extend(more);

    hook.conversation.note_boot(BootPlace::History);
    rules::note_boot(hook);
    debug!("delivering the boot of `{}` ({reason:?})", boot.persona);

    // Other clients' rules take only what the boot's own files leave, of the budget and of the limit.
    let limit = hook.protocol.size_limit;
    let closing = closing.join("\n");
    let mut alone = boot.text(snapshot, &closing, limit);
    if overflow == Overflow::ToNextPrompt && boot.defer_skills_index() {
        hook.conversation.awaits_skills_index = true;
        alone = boot.text(snapshot, &closing, limit);
    }
    let fits = |part: &str| limit.holds(&format!("{alone}{part}"));
    let theirs = rules::clients_part(hook, || boot.spare_tokens(snapshot), fits);

    Some(Reply::Context(boot.text(
        snapshot,
        &(theirs + &closing),
        limit,
    )))
}

/// What a resume does to a start's context, it also does to that from before a tool call.
fn loses_context_of_calls(hook: &Hook<'_>) -> bool {
    !hook.protocol.keeps_start_context && hook.protocol.tool_context == ToolContext::Before
}

fn has_kept_boot(hook: &Hook<'_>) -> bool {
    let is_kept = match hook.conversation.boot {
        Some(BootPlace::History) => true,
        Some(BootPlace::Start) => hook.protocol.keeps_start_context,
        None => false,
    };

    is_kept && !hook.conversation.lost_boot
}

fn load(hook: &mut Hook<'_>) -> Boot {
    let snapshot = hook.snapshot;
    let indexes = hook.attempt(index::fresh(snapshot));
    let persona = hook.attempt(hook.persona());
    let mut boot = boot::load(snapshot, persona, indexes.as_ref());

    let loaded = rules::loaded_at_start(hook);
    boot.files
        .retain(|file| !loaded.iter().any(|rule| rule.path == file.path));

    rules::note_faults(hook);

    if boot.files.iter().any(|file| file.text.is_none()) {
        for error in snapshot.unreadable_boot_files(&boot.persona) {
            hook.fail(error);
        }
    }

    // An index is delivered fresh, but the agent reads its further pages from the disk.
    if boot.has_stale_pages && root::is_unseen_by_git(snapshot.root) {
        let synced = hook.change("sync", |_, _| Ok(()));
        boot.has_stale_pages = hook.attempt(synced).flatten().is_none();
    }

    boot
}

/// What the agent is told after the boot's files.
fn closing_lines(hook: &mut Hook<'_>, boot: &Boot, reason: StartReason) -> Vec<String> {
    let tree = hook.snapshot.tree;
    let language = hook.snapshot.language();

    let instruction = match reason {
        StartReason::Fresh | StartReason::Resumed => "boot-closing",
        StartReason::Compacted => "boot-compacted",
    };
    let mut lines = vec![language.word(instruction).to_owned()];

    if boot.has_stale_pages {
        lines.push(language.word("boot-stale-pages").to_owned());
    }

    let proposals = hook.attempt(proposal::count(tree)).unwrap_or(0);
    if reason == StartReason::Compacted {
        let brief_file = hook.snapshot.own_file(handoff::SAVED_BRIEF);
        if let Some(brief) = hook.attempt(tree.text(&brief_file)).flatten() {
            lines.push(language.format("boot-handoff", &[("brief", brief.trim())]));
        }
    } else if proposals > 0 {
        lines.push(language.format("boot-proposals", &[("count", &proposals.to_string())]));
    }

    lines
}
