//! What a prompt brings up: skills that fit it, and older memories.

use anyhow::Result;

use super::{Hook, start};
use crate::boot;
use crate::index;
use crate::library::moves::{self, Moved};
use crate::memory::Memory;
use crate::model::config::Revive;
use crate::model::event::StartReason;
use crate::model::skill::Layer;
use crate::model::usage::task_summary;
use crate::project::root;
use crate::project::usage;
use crate::recall::revive::{is_revivable, plan_reviving, relocate};
use crate::recall::{Match, Recall};
use crate::text::prose;

const MOST_ENTRIES: usize = 3;
const ENTRY_TOKENS: usize = 600;

pub(super) fn answer(hook: &mut Hook<'_>, prompt: &str) -> Option<String> {
    hook.conversation.task = task_summary(prompt);
    let (skills, entries) = (skills(hook, prompt), entries(hook, prompt));
    let parts = [
        hook.attempt(skills),
        hook.attempt(entries),
        hook.take_notes(),
    ];
    let context = parts
        .into_iter()
        .flatten()
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join("\n\n");
    if hook.client.boots_at_prompt && hook.conversation.booted.is_none() {
        return start::answer(hook, StartReason::Fresh, &context);
    } else if hook.conversation.lost_boot {
        return start::answer(hook, StartReason::Compacted, &context);
    }
    (!context.is_empty()).then_some(context)
}

/// A line for each: its name, why, and its path. Never a body.
fn skills(hook: &mut Hook<'_>, prompt: &str) -> Result<String> {
    let (snapshot, language) = (hook.snapshot, hook.snapshot.language());
    hook.conversation.suggested.clear();
    if snapshot.config.recall.limit == 0 {
        return Ok(String::new());
    }
    let mut matches = Recall::open(snapshot)?.confident(prompt, snapshot.config.recall.limit)?;
    matches.retain(|found| !hook.conversation.loaded.contains(&found.path));
    let revived = revive(hook, &mut matches);
    let revived = hook.attempt(revived).unwrap_or_default();
    hook.conversation.suggested = matches
        .iter()
        .filter(|it| it.layer != Layer::Archive)
        .map(|it| it.path.clone())
        .collect();
    let row = |found: &Match| {
        let name = prose::one_line(&found.name);
        let row = language.format(
            "recall-row",
            &[
                ("name", &name),
                ("words", &found.words.join(", ")),
                ("path", &found.path),
            ],
        );
        let remark = match revived.iter().find(|moved| moved.name == found.name) {
            Some(moved) => language.format("recall-revived", &[("layer", moved.from.name())]),
            None if is_revivable(found) => language.format(
                "recall-put-away",
                &[("layer", found.layer.name()), ("name", &name)],
            ),
            None => String::new(),
        };
        format!("\n{row}{remark}")
    };
    let rows: String = matches.iter().map(row).collect();
    Ok(if rows.is_empty() {
        rows
    } else {
        format!("{}{rows}", language.word("recall-fitting"))
    })
}

/// In a tracked tree a prompt must not dirty git, so there a skill is only suggested.
fn revive(hook: &mut Hook<'_>, matches: &mut [Match]) -> Result<Vec<Moved>> {
    let may = || match hook.snapshot.config.recall.revive {
        Revive::Always => true,
        Revive::Never => false,
        Revive::Private => root::is_unseen_by_git(hook.snapshot.root),
    };
    if !matches.iter().any(is_revivable) || !may() {
        return Ok(Vec::new());
    }
    let revived = hook
        .change("recall --revive", |snapshot, plan| {
            plan_reviving(snapshot, plan, matches)
        })?
        .unwrap_or_default();
    relocate(matches, &revived);

    let now = hook.snapshot.environment.now;
    hook.attempt(usage::update(hook.snapshot.root, |usage| {
        moves::record(usage, &revived, true, now)
    }));
    Ok(revived)
}

/// Entries that fit count as recalled; those that the boot left out are added.
fn entries(hook: &mut Hook<'_>, prompt: &str) -> Result<String> {
    let snapshot = hook.snapshot;
    let Ok(persona) = snapshot.persona(None) else {
        return Ok(String::new());
    };
    let memory = Memory::load(snapshot.tree, persona)?;
    let fitting = memory
        .search(prompt)
        .into_iter()
        .filter(|(_, hit)| hit.confident)
        .take(MOST_ENTRIES);
    let fitting: Vec<_> = fitting
        .map(|(entry, _)| entry)
        .filter(|it| !hook.conversation.recalled.contains(&it.id()))
        .collect();
    if fitting.is_empty() {
        return Ok(String::new());
    }
    hook.conversation
        .recalled
        .extend(fitting.iter().map(|entry| entry.id()));
    let counted = usage::update(snapshot.root, |usage| {
        fitting
            .iter()
            .for_each(|entry| usage.recalled(&persona.name, &entry.id(), snapshot.environment.now));
    });
    hook.attempt(counted);
    let left_out = boot::load(
        snapshot,
        Some(persona),
        index::fresh(snapshot).ok().as_ref(),
    )
    .left_out;
    let texts = fitting
        .iter()
        .filter(|it| left_out.contains(&it.id()))
        .map(|it| memory.text[it.span.clone()].trim_end());
    let added: String = texts
        .map(|text| format!("\n{}", prose::shorten(text, ENTRY_TOKENS)))
        .collect();
    Ok(if added.is_empty() {
        added
    } else {
        format!("{}{added}", snapshot.language().word("memory-fitting"))
    })
}
