//! Suggesting the skills that fit a prompt, and bringing back those that were put away.

use anyhow::Result;
use log::debug;

use super::focus;
use super::hook::Hook;
use crate::library::moves::{self, MoveCause, MovedSkill};
use crate::model::config::Revive;
use crate::model::skill::Layer;
use crate::project::root;
use crate::project::snapshot::Snapshot;
use crate::recall::revive::{is_revivable, plan_reviving, relocate};
use crate::recall::{Recall, SkillMatch, Surroundings};
use crate::text::prose;

/// A line for each fitting skill: its name, why it fits, and its path. Never a body.
pub(super) fn suggest(hook: &mut Hook<'_>, prompt: &str) -> Result<Option<String>> {
    hook.conversation.suggested.clear();

    let mut matches = fitting(hook, prompt)?;
    if matches.is_empty() {
        return Ok(None);
    }

    let revived = revive(hook, &mut matches);
    let revived = hook.attempt(revived).unwrap_or_default();

    let language = hook.snapshot.language();
    let mut text = language.word("recall-fitting").to_owned();
    for found in &matches {
        debug!("suggesting {}", found.path);
        text += "\n";
        text += &line(hook.snapshot, found, &revived);

        if found.layer != Layer::Archive {
            hook.conversation.suggested.push(found.path.clone());
        }
    }

    Ok(Some(text))
}

/// The skills that surely fit, and that the agent has not loaded yet.
fn fitting(hook: &Hook<'_>, prompt: &str) -> Result<Vec<SkillMatch>> {
    let limit = hook.snapshot.config.recall.limit;
    if limit == 0 {
        debug!("no skill is suggested: `recall.limit` is 0");
        return Ok(Vec::new());
    }

    // The request is no evidence for itself.
    let quest = focus::request_at_hand(hook).filter(|request| request != prompt);
    let mut recall = Recall::open(hook.snapshot)?.amid(Surroundings {
        files: hook.conversation.touched.clone(),
        quest: quest.unwrap_or_default(),
    });

    let mut matches = recall.confident(prompt, limit)?;
    for problem in recall.problems() {
        debug!("{problem}");
    }
    if matches.is_empty() {
        debug!("no skill fits the prompt");
    }

    matches.retain(|found| {
        let is_loaded = hook.conversation.loaded.contains(&found.path);
        if is_loaded {
            debug!("{} fits, but is loaded already", found.path);
        }
        !is_loaded
    });

    Ok(matches)
}

/// Moves the matches that are dormant or archived back into use, where that is allowed.
fn revive(hook: &mut Hook<'_>, matches: &mut [SkillMatch]) -> Result<Vec<MovedSkill>> {
    if !matches.iter().any(is_revivable) {
        return Ok(Vec::new());
    }
    if !may_revive(hook.snapshot) {
        debug!("no skill is revived: `recall.revive` does not allow it here");
        return Ok(Vec::new());
    }

    let revived = hook.change("recall --revive", |snapshot, plan| {
        plan_reviving(snapshot, plan, matches)
    })?;
    let revived = revived.unwrap_or_default();
    relocate(matches, &revived);

    let now = hook.snapshot.environment.now;
    hook.record_usage(|usage| moves::note_in_usage(usage, &revived, MoveCause::Revival, now));

    Ok(revived)
}

fn may_revive(snapshot: &Snapshot<'_>) -> bool {
    match snapshot.config.recall.revive {
        Revive::Always => true,
        Revive::Never => false,
        // In a tracked tree a prompt must not dirty git, so there a skill is only suggested.
        Revive::Private => root::is_unseen_by_git(snapshot.root),
    }
}

fn line(snapshot: &Snapshot<'_>, found: &SkillMatch, revived: &[MovedSkill]) -> String {
    let language = snapshot.language();
    let path = snapshot.openable(&found.path);
    let name = prose::one_line(&found.name);
    let words = found.words.join(", ");
    let mut line = language.format(
        "recall-row",
        &[("name", &name), ("words", &words), ("path", &path)],
    );

    if let Some(moved) = revived.iter().find(|moved| moved.name == found.name) {
        line += &language.format("recall-revived", &[("layer", moved.from.name())]);
    } else if is_revivable(found) {
        let layer = found.layer.name();
        line += &language.format("recall-put-away", &[("layer", layer), ("name", &name)]);
    }

    line
}
