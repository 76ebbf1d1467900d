//! `uninstall`: removing what we made and nobody has edited.

use anyhow::Result;

use super::{agents_file, appending, init, stealth};
use crate::change::plan::Plan;
use crate::index;
use crate::model::skill::Layer;
use crate::model::words::Language;
use crate::model::{layout, toml_file};
use crate::project::snapshot::Snapshot;
use crate::project::tree::{FileKind, Tree};
use crate::sources::{bases, three_way};
use crate::text::paths;

const RECORDS: [&str; 7] = [
    layout::IMPORTS,
    layout::BASES,
    layout::TEMPLATE_RECORD,
    layout::SOURCES,
    layout::PROPOSALS,
    layout::REJECTED,
    layout::LAST_ENTRIES,
];
/// The keys of the words that head the indexes.
const INDEX_TITLES: [&str; 5] = [
    "overview-title",
    "personas-title",
    "skills-title",
    "rules-title",
    "quests-title",
];

/// Returns what is kept because the user wrote or changed it. The clients' wiring and this
/// machine's own folder are left to the caller.
pub(crate) fn plan(snapshot: &Snapshot<'_>, plan: &mut Plan<'_>) -> Result<Vec<String>> {
    if snapshot.config.skills.link {
        remove_skill_links(plan)?;
    }
    index::keep_doubtful_rows(snapshot, plan)?;
    appending::remove(snapshot, plan, |_| true)?;
    agents_file::remove_our_lines(plan)?;
    plan.remove_region(layout::QUEST, init::BOOT_POINTER)?;

    let pack_files = bases::based_paths(snapshot.tree, layout::BASES)?;
    let mut kept = Vec::new();
    for path in pack_files.iter().filter(|path| *path != layout::GITIGNORE) {
        remove_or_keep(snapshot, plan, path, &mut kept)?;
    }
    remove_indexes(snapshot.tree, plan)?;
    remove_records(snapshot, plan)?;

    kept.extend(remaining_files(plan.tree())?);
    kept.sort();
    kept.dedup();

    // Whether .gitignore can go depends on what else stays, so it is judged last.
    keep_ignored(plan, &kept)?;
    if pack_files.iter().any(|path| path == layout::GITIGNORE) {
        remove_or_keep(snapshot, plan, layout::GITIGNORE, &mut kept)?;
    }
    stealth::leave(snapshot.root, plan, &kept)?;

    Ok(kept)
}

/// Where a stealth harness is gone, drops its rules but for those of the files that it returns.
pub(crate) fn plan_stale_rules(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
) -> Result<Vec<String>> {
    let kept = remaining_files(snapshot.tree)?;

    stealth::leave(snapshot.root, plan, &kept)?;
    Ok(kept)
}

fn remove_skill_links(plan: &mut Plan<'_>) -> Result<()> {
    index::links::remove_all(plan)?;
    plan.edit(layout::CONFIG, |text| {
        toml_file::with_setting(text, "skills.link", None)
    })
}

/// Removes a file of the pack if it is unedited, and adds it to `kept` if not.
fn remove_or_keep(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    path: &str,
    kept: &mut Vec<String>,
) -> Result<()> {
    let is_removable = match plan.tree().bytes_at(path) {
        Ok(None) => return Ok(()),
        Ok(Some(current)) => is_as_we_made_it(snapshot, path, &current)?,
        // Nothing shows that an unreadable file is unedited.
        Err(_) => false,
    };

    if !is_removable {
        log::debug!("{path}: kept, as it is edited, linked or unreadable");
        kept.push(path.to_owned());
        return Ok(());
    }

    plan.remove(path)?;
    plan.prune(paths::parent(path), "")
}

fn is_as_we_made_it(snapshot: &Snapshot<'_>, path: &str, current: &[u8]) -> Result<bool> {
    let Some(base) = snapshot.tree.bytes_at(&layout::base_of(path))? else {
        return Ok(false);
    };

    Ok(snapshot.is_inside_project(path)
        && snapshot.tree.link_target(path).is_none()
        && three_way::is_unedited(path, &base, current))
}

/// Takes the generated rows out of every index, and removes one that holds nothing else.
fn remove_indexes(tree: &dyn Tree, plan: &mut Plan<'_>) -> Result<()> {
    let pages = index::page_files(tree)?;

    let indexes = layout::INDEXES.into_iter().chain(layout::SIDE_INDEXES);

    for path in pages.iter().map(String::as_str).chain(indexes) {
        if let Some(region) = index::region_of(path) {
            plan.remove_region(path, region)?;
        }
        if plan
            .tree()
            .text(path)?
            .is_some_and(|text| is_only_our_title(&text))
        {
            plan.remove(path)?;
        }
        plan.prune(paths::parent(path), "")?;
    }

    Ok(())
}

/// An index that `sync` had to create.
fn is_only_our_title(text: &str) -> bool {
    let Some(title) = text.strip_suffix('\n') else {
        return false;
    };

    Language::ALL
        .iter()
        .any(|language| INDEX_TITLES.iter().any(|key| title == language.word(key)))
}

fn remove_records(snapshot: &Snapshot<'_>, plan: &mut Plan<'_>) -> Result<()> {
    let has_isolated_skills = snapshot
        .layers()?
        .skills
        .values()
        .any(|placement| placement.layer == Layer::Isolation);

    for record in RECORDS {
        plan.remove(record)?;
    }

    // The reason for an isolation is the user's own text, and the skill must still be isolated
    // if the harness comes back.
    if !has_isolated_skills {
        plan.remove(layout::LAYERS)?;
    }
    Ok(())
}

/// What is left of Agent/ and Quest.md, apart from this machine's own folder.
fn remaining_files(tree: &dyn Tree) -> Result<Vec<String>> {
    let mut files = Vec::new();

    for (path, kind) in tree.descendants(layout::AGENT)? {
        if kind != FileKind::Folder && !paths::is_within(&path, layout::LOCAL) {
            files.push(path);
        }
    }
    if tree.exists(layout::QUEST) {
        files.push(layout::QUEST.to_owned());
    }

    Ok(files)
}

/// Private text must not turn up in the next `git add`, so its ignore rules stay.
fn keep_ignored(plan: &mut Plan<'_>, kept: &[String]) -> Result<()> {
    let mut rules = String::new();
    for (top, rule) in [(layout::QUEST, "/Quest.md\n"), (layout::AGENT, "/Agent/\n")] {
        if kept.iter().any(|path| paths::is_within(path, top)) {
            rules += rule;
        }
    }

    let has_our_rules = plan
        .tree()
        .text(layout::GITIGNORE)?
        .is_some_and(|text| matches!(init::IGNORE.find(&text), Ok(Some(_))));
    if !has_our_rules || rules.is_empty() {
        return plan.remove_region(layout::GITIGNORE, init::IGNORE);
    }

    plan.note(".gitignore keeps its rules for what is left, so that it stays private");
    plan.put_region(layout::GITIGNORE, init::IGNORE, &rules)
}
