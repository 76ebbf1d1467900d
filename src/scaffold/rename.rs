//! Renaming skills: the folder, the field, the links and the flow references move together.

use std::collections::HashMap;

use anyhow::{Result, bail};

use super::namesakes::{self, Leaving};
use super::relink::{self, PathMove};
use crate::change::plan::Plan;
use crate::model::name;
use crate::model::skill::Skill;
use crate::project::snapshot::Snapshot;
use crate::text::edit::{self, Edit};
use crate::text::frontmatter::{self, Split};
use crate::text::{lines, paths};

#[derive(Clone)]
pub(crate) struct Rename {
    pub old: String,
    pub new: String,
    /// Of the SKILL.md, before the move.
    pub path: String,
}

impl Rename {
    /// The skill's folder, before and after.
    pub(crate) fn folders(&self) -> PathMove {
        let from = paths::parent(&self.path);
        (
            from.to_owned(),
            paths::child(paths::parent(from), &self.new),
        )
    }

    pub(crate) fn check(&self, snapshot: &Snapshot<'_>) -> Result<()> {
        if !snapshot.holds(&self.path) {
            bail!(
                "{}: it lies outside the project, behind a link; rename it there",
                self.path
            );
        }
        snapshot.catalog()?.check_free(&self.new, Some(&self.path))
    }
}

/// Each of `renames` must have passed [`Rename::check`].
pub(crate) fn plan(snapshot: &Snapshot<'_>, plan: &mut Plan<'_>, renames: &[Rename]) -> Result<()> {
    let moves: Vec<PathMove> = renames
        .iter()
        .map(Rename::folders)
        .filter(|(from, to)| from != to)
        .collect();
    relink::redirect(snapshot, plan, &moves)?;
    let catalog = snapshot.catalog()?;
    // A flow that names twins may mean the other one.
    let unique = renames
        .iter()
        .filter(|it| catalog.conflicts.iter().all(|twins| twins.name != it.old));
    let new_names: HashMap<String, &str> = unique
        .map(|it| (name::fold(&it.old), it.new.as_str()))
        .collect();
    for skill in catalog.all() {
        if skill
            .flow
            .targets()
            .any(|target| new_names.contains_key(&name::fold(target)))
        {
            relink::edit_if_ours(snapshot, plan, &skill.path, |text| {
                reflow(text, skill, &new_names)
            })?;
        }
    }
    for Rename { old, new, path } in renames {
        if !plan.tree().is_file(path) {
            bail!("{path}: it has moved with the folder around it; run this again");
        }
        plan.edit(path, |text| {
            let mut edits = relink::retitle(text, old, new);
            if matches!(frontmatter::split(text), Split::Found(_)) {
                edits.push(frontmatter::setting(text, "name", &new.as_str().into()));
            }
            Ok(edit::apply(text, edits))
        })?;
        namesakes::refile(
            snapshot,
            plan,
            &Leaving {
                name: old,
                path,
                new_name: Some(new),
            },
        )?;
    }
    moves
        .iter()
        .try_for_each(|(from, to)| plan.rename(from, to))
}

/// Renames the targets in the flow of `skill`, also where its body names them in backticks.
fn reflow(text: &str, skill: &Skill, new_names: &HashMap<String, &str>) -> String {
    let mut edits = Vec::new();
    let metadata =
        frontmatter::find(text, "metadata").map_or(0..0, |entry| entry.colon.end..entry.end);
    for old in skill.flow.targets() {
        let Some(new) = new_names.get(&name::fold(old)) else {
            continue;
        };
        for at in edit::whole_words(text, old) {
            let quoted = text[..at.start].ends_with('`') && text[at.end..].starts_with('`');
            let is_target = metadata.contains(&at.start)
                && !text[at.end..]
                    .trim_start_matches(' ')
                    .starts_with(['=', ':'])
                && ["next", "on-failure"].contains(&key_before(&text[metadata.start..at.start]));
            edits.extend(
                (is_target || quoted && at.start > metadata.end).then(|| Edit::new(at, *new)),
            );
        }
    }
    edit::apply(text, edits)
}

/// The last key in a piece of YAML.
fn key_before(yaml: &str) -> &str {
    let last = lines::lines(yaml)
        .filter_map(|line| line.text.rsplit_once(':'))
        .last();
    let before = last.map_or("", |(before, _)| before.trim_end_matches(['"', '\'']));
    before
        .rsplit([' ', '{', ',', '"', '\''])
        .next()
        .unwrap_or_default()
}
