//! Safe fixes, applied to a plan until none is left.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, anyhow, bail};

use super::{Diagnostic, Request};
use crate::change::plan::Plan;
use crate::index;
use crate::model::layout;
use crate::project::snapshot::Snapshot;
use crate::scaffold::init;
use crate::scaffold::relink::{self, PathMove};
use crate::scaffold::rename::{self, Rename};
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

struct Fixer<'f, 'p> {
    snapshot: &'f Snapshot<'f>,
    plan: &'f mut Plan<'p>,
    request: Request,
    fixed: usize,
    /// Files whose fixes failed, and are not tried again.
    refused: BTreeSet<String>,
}

/// Plans the moves of several files together, and returns them.
type Mover<T> = fn(&Snapshot<'_>, &mut Plan<'_>, &[T]) -> Result<Vec<PathMove>>;

/// Plans every fix. Returns how many, and the request with its paths as they will then be.
pub(crate) fn plan(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    request: &Request,
) -> Result<(usize, Request)> {
    let mut fixer = Fixer {
        snapshot,
        plan,
        request: request.clone(),
        fixed: 0,
        refused: BTreeSet::new(),
    };
    let mut needs_sync = false;
    for round in 0..MOST_ROUNDS {
        let found = super::run(&snapshot.after_leniently(fixer.plan), &fixer.request)?.diagnostics;
        let mut by_file: BTreeMap<String, Vec<Fix>> = BTreeMap::new();
        for Diagnostic { path, fix, .. } in found {
            match fix {
                Some(Fix::Sync) => {
                    needs_sync = true;
                    fixer.fixed += usize::from(round == 0);
                }
                Some(fix) if fixer.may_fix(&path) => by_file.entry(path).or_default().push(fix),
                _ => {}
            }
        }
        if by_file.is_empty() {
            break;
        }
        fixer.round(&by_file);
    }
    let Fixer {
        plan,
        request,
        fixed,
        ..
    } = fixer;
    if request.in_project
        && (needs_sync || !plan.is_empty())
        && let Err(cause) = index::update(snapshot, plan)
    {
        plan.note(format!("the indexes are not synced: {cause:#}"));
    }
    Ok((fixed, request))
}

impl Fixer<'_, '_> {
    /// A move changes other files too, so moves wait until no edit with offsets is pending.
    fn round(&mut self, by_file: &BTreeMap<String, Vec<Fix>>) {
        let (mut files, mut renames, mut has_edits) = (Vec::new(), Vec::new(), false);
        for (path, fixes) in by_file {
            match edit_in_place(self.snapshot, self.plan, path, fixes) {
                Ok(count) => (self.fixed, has_edits) = (self.fixed + count, has_edits || count > 0),
                Err(cause) => self.refuse(path, &cause),
            }
            files.extend(fixes.contains(&Fix::FileName).then(|| path.clone()));
            renames.extend(fixes.iter().find_map(|fix| match fix {
                Fix::Rename { old, new } => Some(Rename {
                    old: old.clone(),
                    new: new.clone(),
                    path: path.clone(),
                }),
                _ => None,
            }));
        }
        if has_edits {
            return;
        }
        if files.is_empty() {
            let allowed = self.allowed(renames);
            self.move_all(&allowed, rename_skills, |rename| &rename.path);
        } else {
            self.move_all(&files, rename_files, |path| path);
        }
    }

    fn may_fix(&mut self, path: &str) -> bool {
        if !self.refused.contains(path) && !self.snapshot.holds(path) {
            self.refuse(
                path,
                &anyhow!("{path}: it lies outside the project; run `harness lint --fix` there"),
            );
        }
        !self.refused.contains(path) && self.plan.tree().is_file(path)
    }

    fn allowed(&mut self, mut renames: Vec<Rename>) -> Vec<Rename> {
        let (snapshot, planned) = (self.snapshot, self.plan.clone());
        let now = snapshot.after_leniently(&planned);
        renames.retain(|rename| {
            !is_in_harness(rename)
                || rename
                    .check(&now)
                    .inspect_err(|cause| self.refuse(&rename.path, cause))
                    .is_ok()
        });
        renames
    }

    /// Each try reads every file for links, so all go together, and are halved only if that fails.
    fn move_all<T>(&mut self, items: &[T], mover: Mover<T>, path_of: fn(&T) -> &String) {
        let before = self.plan.clone();
        match mover(&self.snapshot.after_leniently(&before), self.plan, items) {
            Ok(moves) => {
                self.fixed += items.len();
                for asked in &mut self.request.paths {
                    let moved = moves
                        .iter()
                        .find_map(|(from, to)| paths::rebase(asked, from, to));
                    *asked = moved.unwrap_or_else(|| asked.clone());
                }
            }
            Err(cause) => {
                *self.plan = before;
                if items.len() > 1 {
                    let (first, second) = items.split_at(items.len() / 2);
                    self.move_all(first, mover, path_of);
                    self.move_all(second, mover, path_of);
                } else {
                    items
                        .iter()
                        .for_each(|item| self.refuse(path_of(item), &cause));
                }
            }
        }
    }

    fn refuse(&mut self, path: &str, cause: &anyhow::Error) {
        self.plan.note(format!("not fixed: {cause:#}"));
        self.refused.insert(path.to_owned());
    }
}

/// Applies those of `fixes` that move nothing, and counts them.
fn edit_in_place(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    path: &str,
    fixes: &[Fix],
) -> Result<usize> {
    let (mut edits, mut count) = (Vec::new(), 0);
    for fix in fixes {
        match fix {
            Fix::Edit(change) => edits.push(change.clone()),
            Fix::Edits(changes) => edits.extend_from_slice(changes),
            Fix::SaveAsUtf8 => {
                let document = plan.tree().load(path).map_err(|cause| cause.at(path))?;
                plan.write(path, document.text)?;
            }
            Fix::PointToBoot => {
                plan.put_region(
                    path,
                    init::POINTER,
                    snapshot.language().word("quest-pointer"),
                )?;
            }
            Fix::FileName | Fix::Rename { .. } | Fix::Sync => continue,
        }
        count += 1;
    }
    plan.edit(path, |text| Ok(edit::apply(text, edits)))
        .map(|()| count)
}

/// A copy and a removal, not a move, so that the folder around it can still move.
fn rename_files(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    files: &[String],
) -> Result<Vec<PathMove>> {
    let proper = |path: &String| paths::child(paths::parent(path), layout::SKILL_FILE);
    if let Some(path) = files.iter().find(|path| plan.tree().exists(&proper(path))) {
        bail!("{path}: this file system ignores letter case; rename it with `git mv`");
    }
    let moves: Vec<PathMove> = files
        .iter()
        .map(|path| (path.clone(), proper(path)))
        .collect();
    relink::redirect(snapshot, plan, &moves)?;
    moves
        .iter()
        .try_for_each(|(from, to)| plan.replace_by(to, from))?;
    Ok(moves)
}

fn rename_skills(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    renames: &[Rename],
) -> Result<Vec<PathMove>> {
    let (ours, loose): (Vec<Rename>, Vec<Rename>) =
        renames.iter().cloned().partition(is_in_harness);
    if !ours.is_empty() {
        rename::plan(snapshot, plan, &ours)?;
    }
    let mut moves: Vec<PathMove> = ours.iter().map(Rename::folders).collect();
    for rename in loose {
        plan.edit(&rename.path, |text| {
            Ok(frontmatter::set(text, "name", &rename.new.as_str().into()))
        })?;
        let (from, to) = rename.folders();
        if !from.is_empty() && from != to {
            plan.rename(&from, &to)?;
            moves.push((from, to));
        }
    }
    Ok(moves)
}

fn is_in_harness(rename: &Rename) -> bool {
    paths::is_within(&rename.path, layout::SKILLS)
}
