//! Bringing back a private tree that `git clean` has deleted, from its copy in git's folder.

use anyhow::Result;

use super::init::{self, Sharing};
use crate::change::plan::Plan;
use crate::model::layout;
use crate::project::backup::manifest::CopiedItem;
use crate::project::backup::{Backup, LostTree};
use crate::project::disk::Disk;
use crate::project::snapshot::Snapshot;
use crate::text::paths;

/// Where a copied file goes if another has taken its place since.
const SET_ASIDE: &str = "Agent/.harness/recovered";

/// Plans every copied file that is missing, and overwrites none. Returns how many come back.
pub(crate) fn plan(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    lost: &LostTree,
    sharing: Sharing,
) -> Result<usize> {
    let LostTree { backup, manifest } = lost;
    let mut count = 0;
    let mut displaced = Vec::new();

    for (path, item) in manifest.users_items() {
        let is_missing = !snapshot.tree.exists(path);
        match item {
            CopiedItem::EmptyFolder if is_missing => plan.make_folder(path)?,
            CopiedItem::Link(target) if is_missing => plan.link(path, target)?,
            CopiedItem::EmptyFolder | CopiedItem::Link(_) => {}
            CopiedItem::File { is_executable, .. } => match backup.bytes(path) {
                Ok(bytes) if is_missing => {
                    plan.write_file(path, bytes, *is_executable)?;
                    count += 1;
                }
                Ok(bytes) => displaced.push((path, bytes)),
                Err(error) => plan.note(format!("not brought back: {error:#}")),
            },
        }
    }

    // By now the plan has what an earlier recovery set aside, so those names count as taken.
    for (path, bytes) in displaced {
        set_aside_if_different(plan, path, bytes)?;
    }

    if manifest.is_partial {
        plan.note("the tree was not copied whole, so some files can't come back");
    }

    let language = snapshot.after(plan)?.language();
    init::hide_and_announce(snapshot, plan, language, sharing)?;
    Ok(count)
}

/// Plans Quest.md as it was copied, if it is missing. `git clean -x` without `-d` takes only that.
pub(crate) fn plan_quest(snapshot: &Snapshot<'_>, plan: &mut Plan<'_>) -> Result<()> {
    let is_missing = !snapshot.tree.exists(layout::QUEST);
    let Some(backup) = Backup::of(snapshot.root).filter(|_| is_missing) else {
        return Ok(());
    };

    if let Some(bytes) = backup.quest()? {
        plan.note("Quest.md: it comes back from the copy in git's folder");
        plan.write(layout::QUEST, bytes)?;
    }
    Ok(())
}

/// Puts back the undo journal and the usage. It comes before the plan, whose own entry in the
/// journal must follow the older ones.
pub(crate) fn restore_local_state(lost: &LostTree) -> Result<()> {
    let LostTree { backup, manifest } = lost;
    let local = Disk::new(backup.root()).local();
    let has_history = local.path("journal").exists();

    for path in manifest.local_paths() {
        let name = paths::below(path, layout::LOCAL).unwrap_or_default();
        let is_taken =
            local.path(name).exists() || has_history && paths::is_within(name, "journal");

        // An empty folder has no bytes.
        if !is_taken && let Ok(bytes) = backup.bytes(path) {
            local.write(name, &[&bytes])?;
        }
    }
    Ok(())
}

fn set_aside_if_different(plan: &mut Plan<'_>, path: &str, bytes: Vec<u8>) -> Result<()> {
    if plan
        .tree()
        .bytes_at(path)
        .is_ok_and(|present| present.as_ref() == Some(&bytes))
    {
        return Ok(());
    }

    // The ending keeps scans for SKILL.md from finding it.
    let mut beside = format!("{SET_ASIDE}/{path}.old");
    let mut number = 1;
    while plan.tree().exists(&beside) {
        number += 1;
        beside = format!("{SET_ASIDE}/{path}.{number}.old");
    }

    plan.note(format!(
        "{path}: it stays as it is now; the copied version is in {beside}"
    ));
    plan.write(&beside, bytes)
}
