//! `uninstall`: removing what we made and nobody has edited.

use anyhow::Result;

use crate::change::plan::Plan;
use crate::index;
use crate::model::skill::Layer;
use crate::model::words::Language;
use crate::model::{layout, toml_file};
use crate::project::snapshot::Snapshot;
use crate::project::tree::FileKind;
use crate::scaffold::{init, record};
use crate::sources::three_way::is_unedited;
use crate::text::paths;

/// Returns what is kept because the user wrote or changed it. The clients' wiring and this
/// machine's own folder are left to the caller.
pub(crate) fn plan(snapshot: &Snapshot<'_>, plan: &mut Plan<'_>) -> Result<Vec<String>> {
    let tree = snapshot.tree;
    if snapshot.config.skills.link {
        index::links::update(plan, &Default::default())?;
        plan.edit(layout::CONFIG, |text| {
            toml_file::with_setting(text, "skills.link", None)
        })?;
    }

    index::keep_doubtful_rows(snapshot, plan)?;
    plan.remove_region(layout::AGENTS, init::ENTRY)?;
    plan.remove_region(layout::QUEST, init::POINTER)?;
    let mut kept = Vec::new();
    // Whether .gitignore can go depends on what else stays, so it is judged last.
    let based = record::based_paths(tree, layout::BASES)?;
    for path in based.iter().filter(|path| *path != layout::GITIGNORE) {
        kept.extend(remove_unedited(snapshot, plan, path)?);
    }
    for path in index::page_files(tree)?
        .into_iter()
        .chain(layout::INDEXES.map(str::to_owned))
    {
        index::region_of(&path).map_or(Ok(()), |region| plan.remove_region(&path, region))?;
        if plan
            .tree()
            .text(&path)?
            .is_some_and(|text| is_only_our_title(&text))
        {
            plan.remove(&path)?;
        }
        plan.prune(paths::parent(&path), "")?;
    }
    let layers = snapshot.layers()?;
    // A reason is the user's own text, and what is isolated must stay so if the harness comes back.
    let spent_layers = layers
        .skills
        .values()
        .all(|it| it.layer != Layer::Isolation)
        .then_some(layout::LAYERS);
    let records = [
        layout::BASES,
        layout::TEMPLATE_RECORD,
        layout::SOURCES,
        layout::PROPOSALS,
        layout::LAST_ENTRIES,
    ];
    records
        .into_iter()
        .chain(spent_layers)
        .try_for_each(|record| plan.remove(record))?;
    let left = plan.tree().descendants(layout::AGENT)?.into_iter();
    kept.extend(
        left.filter(|(path, kind)| {
            *kind != FileKind::Folder && !paths::is_within(path, layout::LOCAL)
        })
        .map(|(path, _)| path),
    );
    kept.extend(
        plan.tree()
            .exists(layout::QUEST)
            .then(|| layout::QUEST.to_owned()),
    );
    kept.sort();
    kept.dedup();
    keep_ignored(plan, &kept)?;
    if based.iter().any(|path| path == layout::GITIGNORE) {
        kept.extend(remove_unedited(snapshot, plan, layout::GITIGNORE)?);
    }
    Ok(kept)
}

/// Returns the path if the file stays.
fn remove_unedited(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    path: &str,
) -> Result<Option<String>> {
    let current = match plan.tree().bytes_at(path) {
        Ok(Some(current)) => current,
        Ok(None) => return Ok(None),
        // Nothing shows that it is unedited.
        Err(_) => return Ok(Some(path.to_owned())),
    };
    let base = snapshot.tree.bytes_at(&layout::base_of(path))?;
    let is_ours = snapshot.holds(path) && snapshot.tree.link_target(path).is_none();
    if !is_ours || !base.is_some_and(|base| is_unedited(path, &base, &current)) {
        return Ok(Some(path.to_owned()));
    }
    plan.remove(path)?;
    plan.prune(paths::parent(path), "").map(|()| None)
}

/// An index that `sync` had to create.
fn is_only_our_title(text: &str) -> bool {
    let titles = ["overview-title", "personas-title", "skills-title"];
    Language::ALL.iter().any(|language| {
        titles
            .iter()
            .any(|key| text == format!("{}\n", language.word(key)))
    })
}

/// Private text must not turn up in the next `git add`.
fn keep_ignored(plan: &mut Plan<'_>, kept: &[String]) -> Result<()> {
    let needed = [(layout::QUEST, "/Quest.md\n"), (layout::AGENT, "/Agent/\n")];
    let rules: String = needed
        .iter()
        .filter(|(top, _)| kept.iter().any(|path| paths::is_within(path, top)))
        .map(|(_, rule)| *rule)
        .collect();
    let has_ours = plan
        .tree()
        .text(layout::GITIGNORE)?
        .is_some_and(|text| init::IGNORE.find(&text).is_ok_and(|it| it.is_some()));
    if has_ours && !rules.is_empty() {
        plan.note(".gitignore keeps its rules for what is left, so that it stays private");
        return plan.put_region(layout::GITIGNORE, init::IGNORE, &rules);
    }
    plan.remove_region(layout::GITIGNORE, init::IGNORE)
}
