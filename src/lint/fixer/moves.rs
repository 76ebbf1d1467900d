//! The fixes that move files, and so change the links in other files.

use anyhow::{Result, bail};

use crate::change::plan::Plan;
use crate::model::layout;
use crate::project::snapshot::Snapshot;
use crate::scaffold::relink::{self, PathMove};
use crate::scaffold::rename::{self, SkillRename};
use crate::text::{frontmatter, paths};

/// A kind of fix that is planned for many files at once.
pub(super) trait MovingFix: Sized {
    /// The file that has the fault.
    fn path(&self) -> &str;

    /// Plans all of `fixes`, and returns what moves where.
    fn plan_all(
        fixes: &[Self],
        snapshot: &Snapshot<'_>,
        plan: &mut Plan<'_>,
    ) -> Result<Vec<PathMove>>;
}

/// A SKILL.md whose name is in another letter case.
pub(super) struct MisnamedFile {
    pub path: String,
}

impl MovingFix for MisnamedFile {
    fn path(&self) -> &str {
        &self.path
    }

    fn plan_all(
        files: &[Self],
        snapshot: &Snapshot<'_>,
        plan: &mut Plan<'_>,
    ) -> Result<Vec<PathMove>> {
        let mut moves = Vec::new();
        for Self { path } in files {
            let proper = paths::child(paths::parent(path), layout::SKILL_FILE);
            if plan.tree().exists(&proper) && !plan.is_respelling(path, &proper) {
                bail!("{path}: {proper} exists too; keep one of them");
            }
            moves.push(PathMove {
                from: path.clone(),
                to: proper,
            });
        }

        relink::redirect(snapshot, plan, &moves)?;

        // A copy and a removal where case counts, so that the folder around the file can still move.
        for PathMove { from, to } in &moves {
            plan.replace_by(to, from)?;
        }

        Ok(moves)
    }
}

impl MovingFix for SkillRename {
    fn path(&self) -> &str {
        &self.path
    }

    fn plan_all(
        renames: &[Self],
        snapshot: &Snapshot<'_>,
        plan: &mut Plan<'_>,
    ) -> Result<Vec<PathMove>> {
        for SkillRename { path, .. } in renames {
            if plan.has_moved(path) {
                bail!(
                    "{path}: it has just got this name; run `harness lint --fix` again for its folder"
                );
            }
        }

        let (in_harness, standalone): (Vec<Self>, Vec<Self>) =
            renames.iter().cloned().partition(is_in_harness);

        if !in_harness.is_empty() {
            rename::plan(snapshot, plan, &in_harness)?;
        }

        let mut moves: Vec<PathMove> = in_harness.iter().map(Self::folders).collect();
        for rename in &standalone {
            moves.extend(rename_standalone(plan, rename)?);
        }

        Ok(moves)
    }
}

pub(super) fn is_in_harness(rename: &SkillRename) -> bool {
    paths::is_within(&rename.path, layout::SKILLS)
}

/// Outside a harness, only the skill's name and its folder change.
fn rename_standalone(plan: &mut Plan<'_>, rename: &SkillRename) -> Result<Option<PathMove>> {
    plan.edit(&rename.path, |text| {
        Ok(frontmatter::set(text, "name", &rename.new.as_str().into()))
    })?;

    let folder = rename.folders();
    if folder.from.is_empty() || folder.from == folder.to {
        return Ok(None);
    }

    plan.rename(&folder.from, &folder.to)?;
    Ok(Some(folder))
}
