//! Delivering the boot.

use jiff::SignedDuration;

use super::Hook;
use crate::memory::proposal;
use crate::model::event::StartReason;
use crate::policy::handoff;
use crate::project::root;
use crate::{boot, index};

/// `more` is further context, which must fit under the client's cap too.
pub(super) fn answer(hook: &mut Hook<'_>, start: StartReason, more: &str) -> Option<String> {
    let (snapshot, now) = (hook.snapshot, hook.snapshot.environment.now);
    if let Some((time, via)) = &hook.conversation.booted {
        let is_echo =
            via != hook.called_as && now.duration_since(*time) < SignedDuration::from_secs(5);
        // A resumed conversation still has it, and some clients run two hook files.
        if start == StartReason::Resumed || is_echo {
            return None;
        }
    }
    let fresh = hook.attempt(index::fresh(snapshot));
    let persona = hook.attempt(snapshot.persona(None));
    let mut boot = boot::load(snapshot, persona, fresh.as_ref());
    if boot.files.iter().any(|part| part.text.is_none()) {
        snapshot
            .unreadable_boot_files(&boot.persona)
            .into_iter()
            .for_each(|error| hook.fail(error));
    }
    // The root can be delivered fresh, but the agent reads the pages from the disk.
    if boot.has_stale_pages && root::is_unseen_by_git(snapshot.root) {
        let synced = hook.change("sync", |_, _| Ok(()));
        boot.has_stale_pages = hook.attempt(synced).flatten().is_none();
    }
    let language = snapshot.language();
    let waiting = hook.attempt(proposal::count(snapshot.tree)).unwrap_or(0);
    let brief = match start {
        StartReason::Compacted => hook.attempt(snapshot.tree.text(handoff::SAVED)).flatten(),
        StartReason::Fresh | StartReason::Resumed => None,
    };
    let closing = [
        Some(
            language
                .word(if start == StartReason::Compacted {
                    "boot-compacted"
                } else {
                    "boot-closing"
                })
                .to_owned(),
        ),
        boot.has_stale_pages
            .then(|| language.word("boot-stale-pages").to_owned()),
        (waiting > 0 && start != StartReason::Compacted)
            .then(|| language.format("boot-proposals", &[("count", &waiting.to_string())])),
        brief.map(|brief| language.format("boot-handoff", &[("brief", brief.trim())])),
        hook.take_notes(),
        (!more.is_empty()).then(|| more.to_owned()),
    ];
    hook.conversation.booted = Some((now, hook.called_as.to_owned()));
    hook.conversation.lost_boot = false;
    hook.conversation.recalled.clear();
    hook.conversation.loaded.clear();
    Some(boot.text(
        snapshot,
        &closing.into_iter().flatten().collect::<Vec<_>>().join("\n"),
        hook.client.size_limit,
    ))
}
