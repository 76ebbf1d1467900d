//! Safe fixes, applied to a plan until none is left.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::{Diagnostic, Request};
use crate::change::plan::Plan;
use crate::index;
use crate::model::layout;
use crate::model::skill::Skill;
use crate::project::snapshot::Snapshot;
use crate::scaffold::relink;
use crate::scaffold::{init, skill};
use crate::text::edit::{self, Edit};
use crate::text::{frontmatter, paths};

/// One fix can uncover the next: frontmatter gives a name, whose style is then mended.
const MOST_ROUNDS: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Fix {
    Edit(Edit),
    Edits(Vec<Edit>),
    SaveAsUtf8,
    FileName,
    /// The name, the folder and the links together.
    Rename {
        old: String,
        new: String,
    },
    PointToBoot,
    Sync,
}

/// Plans every fix. Returns how many, and the request with its paths as they will then be.
pub(crate) fn plan(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    request: &Request,
) -> Result<(usize, Request)> {
    let (mut request, mut fixed) = (request.clone(), 0);
    let (mut needs_sync, mut refused) = (false, BTreeSet::new());
    for _ in 0..MOST_ROUNDS {
        let mut found = super::run(&snapshot.over_leniently(plan), &request)?.diagnostics;
        let stale = found.iter().filter(|it| it.fix == Some(Fix::Sync)).count();
        fixed += if plan.is_empty() { stale } else { 0 };
        needs_sync |= stale > 0;
        found.retain(|it| {
            it.fix.as_ref().is_some_and(|fix| *fix != Fix::Sync) && !refused.contains(&it.path)
        });
        if found.is_empty() {
            break;
        }
        let mut by_file: BTreeMap<&str, Vec<&Fix>> = BTreeMap::new();
        for Diagnostic { path, fix, .. } in &found {
            by_file.entry(path).or_default().extend(fix);
        }
        // A move changes other files too, so moves wait until no edit with offsets is pending.
        let is_move = |fix: &&Fix| matches!(fix, Fix::Rename { .. } | Fix::FileName);
        let moves_wait = !by_file.values().flatten().all(is_move);
        for (path, mut fixes) in by_file {
            fixes.retain(|fix| is_move(fix) != moves_wait);
            // An edit is one change, but a move that fails halfway must be taken back.
            let before = (!moves_wait).then(|| plan.clone());
            match apply(snapshot, plan, &mut request, path, &fixes) {
                Ok(count) => fixed += count,
                Err(cause) => {
                    before.into_iter().for_each(|before| *plan = before);
                    plan.note(format!("not fixed: {cause:#}"));
                    refused.insert(path.to_owned());
                }
            }
        }
    }
    if request.in_project
        && (needs_sync || !plan.is_empty())
        && let Err(cause) = index::update(snapshot, plan)
    {
        plan.note(format!("the indexes are not synced: {cause:#}"));
    }
    Ok((fixed, request))
}

fn apply(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    request: &mut Request,
    path: &str,
    fixes: &[&Fix],
) -> Result<usize> {
    if fixes.is_empty() || !plan.tree().is_file(path) {
        return Ok(0);
    }
    if !snapshot.holds(path) {
        anyhow::bail!("{path}: it lies outside the project; run `harness lint --fix` there");
    }
    let mut edits = Vec::new();
    for fix in fixes {
        let (from, to) = match fix {
            Fix::Edit(change) => {
                edits.push(change.clone());
                continue;
            }
            Fix::Edits(changes) => {
                edits.extend_from_slice(changes);
                continue;
            }
            Fix::SaveAsUtf8 => {
                plan.write(path, plan.tree().text(path).unwrap_or_default())?;
                continue;
            }
            Fix::PointToBoot => {
                plan.put_region(path, init::POINTER, snapshot.language().word("quest-pointer"))?;
                continue;
            }
            Fix::Sync => continue,
            Fix::FileName => (path, rename_file(snapshot, plan, path)?),
            Fix::Rename { old, new } => {
                (paths::parent(path), rename_skill(snapshot, plan, path, old, new)?)
            }
        };
        for asked in &mut request.paths {
            *asked = paths::rebase(asked, from, &to).unwrap_or_else(|| asked.clone());
        }
        return Ok(1);
    }
    plan.edit(path, |text| Ok(edit::apply(text, edits)))?;
    Ok(fixes.len())
}

/// A copy and a removal, not a move, so that the folder around it can still move.
fn rename_file(snapshot: &Snapshot<'_>, plan: &mut Plan<'_>, path: &str) -> Result<String> {
    let proper = paths::child(paths::parent(path), layout::SKILL_FILE);
    if plan.tree().exists(&proper) {
        anyhow::bail!("{path}: this file system ignores letter case; rename it with `git mv`");
    }
    let before = plan.clone();
    relink::redirect(&snapshot.over_leniently(&before), plan, path, &proper)?;
    plan.write(&proper, plan.tree().read(path, layout::MIB).map_err(|cause| cause.at(path))?)?;
    plan.remove(path)?;
    Ok(proper)
}

fn rename_skill(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    path: &str,
    old: &str,
    new: &str,
) -> Result<String> {
    let (from, before) = (paths::parent(path), plan.clone());
    if paths::is_within(path, layout::SKILLS) {
        let found = Skill { name: old.to_owned(), path: path.to_owned(), ..Skill::default() };
        return skill::rename(&snapshot.over_leniently(&before), plan, &found, new);
    }
    plan.edit(path, |text| Ok(frontmatter::set(text, "name", &new.into())))?;
    let to = paths::child(paths::parent(from), new);
    if from.is_empty() || from == to {
        return Ok(from.to_owned());
    }
    plan.rename(from, &to).map(|()| to)
}
