//! `init`: a new tree, or the missing parts of one that exists. It never overwrites.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use serde::Serialize;
use serde_json::Value;

use super::pack::{File, Files, Made, Pack};
use super::record::PackRecord;
use crate::change::plan::Plan;
use crate::model::layout;
use crate::model::toml_file::Table;
use crate::model::words::Language;
use crate::project::snapshot::Snapshot;
use crate::project::tree::Tree;
use crate::text::region::{self, Region};
use crate::text::{lines, paths};

// When one of these wordings changes, the old one must stay known here, or it passes for the user's.
pub(crate) const ENTRY: Region =
    Region::markdown("entry").with_wording(|| Language::in_each("entry"));
pub(crate) const POINTER: Region =
    Region::markdown("boot").with_wording(|| Language::in_each("quest-pointer"));
pub(crate) const IGNORE: Region = Region::hashed("ignore").with_wording(|| IGNORE_RULES.into());
/// Anchored, so that `src/Agent/` stays tracked.
const IGNORE_RULES: &str = "/Quest.md\n/Agent/\n";

pub(crate) struct InitOptions {
    pub pack: Pack,
    /// How `upgrade` finds the pack again.
    pub source: String,
    pub language: Language,
    pub answers: Table<Value>,
    pub track: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum InitKind {
    Fresh,
    /// A tree made by hand.
    Adopted,
    /// `init` has run here before.
    Again,
}

pub(crate) fn start_of(tree: &dyn Tree) -> InitKind {
    let has_files = |folder| {
        tree.descendants(folder)
            .is_ok_and(|all| all.iter().any(|(path, _)| tree.is_file(path)))
    };
    if tree.exists(layout::TEMPLATE_RECORD) {
        InitKind::Again
    } else if [layout::BOOT, layout::INDEX, layout::RULES]
        .iter()
        .any(|path| tree.exists(path))
        || [layout::SKILLS, layout::MEMORY].into_iter().any(has_files)
    {
        InitKind::Adopted
    } else {
        InitKind::Fresh
    }
}

/// The language of the tree that is here, if there is one.
pub(crate) fn language_of(snapshot: &Snapshot<'_>) -> Result<Option<Language>> {
    if let Some(language) = snapshot.config.language {
        return Ok(Some(language));
    }

    let mut sample = String::new();
    for path in &layout::CORE_FILES[1..] {
        sample.extend(snapshot.tree.text(path)?);
    }
    Ok((!sample.trim().is_empty()).then(|| Language::of_text(&sample)))
}

/// The first run: a new tree, or what a hand-made one lacks.
pub(crate) fn plan(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    options: &InitOptions,
) -> Result<InitKind> {
    let start = start_of(snapshot.tree);
    if start == InitKind::Again {
        bail!(
            "{}: another `harness init` has just run here; run it again",
            layout::TEMPLATE_RECORD
        );
    }
    let adopted = start == InitKind::Adopted;

    let made = options
        .pack
        .render(options.language, &options.answers, snapshot.environment)?;
    let clashing = clashing_skills(snapshot, plan, &made, adopted)?;
    for (path, made) in &made {
        if !is_offered(snapshot.tree, path, made, adopted)
            || clashing.iter().any(|folder| paths::is_within(path, folder))
        {
            continue;
        } else if snapshot.tree.exists(path) {
            note_if_displaced(plan, path, made);
        } else {
            create(plan, path, &made.file)?;
        }
    }
    plan.write_toml(layout::TEMPLATE_RECORD, &PackRecord::of(options, adopted))?;

    point_to_boot(plan, options.language)?;
    if options.track {
        plan.remove_region(layout::GITIGNORE, IGNORE)?;
    } else {
        plan.put_region(layout::GITIGNORE, IGNORE, IGNORE_RULES)?;
    }
    Ok(start)
}

/// A later run: it puts `missing` back, and mends the way to Quest.md.
pub(crate) fn plan_again(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    missing: &Files,
    track: bool,
) -> Result<()> {
    for (path, file) in missing
        .iter()
        .filter(|(path, _)| !snapshot.tree.exists(path))
    {
        create(plan, path, file)?;
    }

    point_to_boot(plan, snapshot.after(plan)?.language())?;
    if track {
        plan.remove_region(layout::GITIGNORE, IGNORE)?;
    }
    Ok(())
}

/// Writes one of the pack's files, and its base for later upgrades.
fn create(plan: &mut Plan<'_>, path: &str, file: &File) -> Result<()> {
    if let Some(twin) = plan.tree().in_another_case(path) {
        plan.note(format!(
            "{twin}: agents look for {path}, which is made now; move your text there"
        ));
    }
    plan.write_file(path, file.bytes.clone(), file.runs)?;
    plan.write(&layout::base_of(path), file.bytes.clone())
}

/// Whether a pack's file belongs in this project, should nothing have its name.
pub(crate) fn is_offered(tree: &dyn Tree, path: &str, made: &Made<'_>, adopted: bool) -> bool {
    let is_readme = |name: &str| name.to_lowercase().starts_with("readme");
    let is_content = [layout::SKILLS, layout::MEMORY]
        .iter()
        .any(|it| paths::is_within(paths::parent(paths::parent(path)), it));
    if is_readme(path) && !path.contains('/') {
        tree.names("")
            .is_ok_and(|names| !names.iter().any(|name| is_readme(name)))
    } else {
        !(adopted && made.supply.layer.built_in && is_content)
    }
}

/// The folders of the pack's new skills whose names the user has given to other skills.
pub(crate) fn clashing_skills<'m>(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    made: &'m BTreeMap<String, Made<'_>>,
    adopted: bool,
) -> Result<Vec<&'m str>> {
    let (tree, mut folders) = (snapshot.tree, Vec::new());
    for (path, file) in paths::below_in(made, layout::SKILLS) {
        let folder = paths::parent(path);
        let is_new = paths::file_name(path) == layout::SKILL_FILE
            && !tree.exists(path)
            && !tree.exists(&layout::base_of(path))
            && is_offered(tree, path, file, adopted);
        if is_new
            && snapshot
                .catalog()?
                .check_free(paths::file_name(folder), None)
                .is_err()
        {
            plan.note(format!(
                "{folder}: left out, as a skill of yours has its name; rename yours to get it"
            ));
            folders.push(folder);
        }
    }
    Ok(folders)
}

/// Says that a file of the user's stands where the pack has another.
pub(crate) fn note_if_displaced(plan: &mut Plan<'_>, path: &str, made: &Made<'_>) {
    let plain = |text: &str| lines::with_ending(region::split_off_added(text).0, "\n");
    let theirs = String::from_utf8_lossy(&made.file.bytes);
    let is_same =
        matches!(plan.tree().text(path), Ok(Some(ours)) if plain(&ours) == plain(&theirs));
    let is_users_anyway = path == layout::QUEST || paths::file_name(path) == layout::MEMORY_FILE;
    if !is_same && !is_users_anyway && !made.supply.layer.built_in {
        plan.note(format!(
            "{path}: the pack has this file too, but yours stays; delete it and run `harness upgrade` to get the pack's"
        ));
    }
}

/// AGENTS.md leads to Quest.md, and Quest.md to BOOT.md.
fn point_to_boot(plan: &mut Plan<'_>, language: Language) -> Result<()> {
    plan.put_region(layout::AGENTS, ENTRY, language.word("entry"))?;
    if plan
        .tree()
        .document(layout::QUEST)?
        .is_some_and(|quest| !quest.text.contains("BOOT.md"))
    {
        plan.put_region(layout::QUEST, POINTER, language.word("quest-pointer"))?;
    }
    Ok(())
}
