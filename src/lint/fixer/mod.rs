//! Plans the safe fixes: lints, plans what the rules offer, and lints the result again.

mod moves;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, anyhow};

use self::moves::{MisnamedFile, MovingFix};
use super::diagnostic::Diagnostic;
use super::fix::Fix;
use super::runner::{self, LintRequest};
use crate::change::plan::Plan;
use crate::index;
use crate::project::snapshot::Snapshot;
use crate::scaffold::init;
use crate::scaffold::relink::PathMove;
use crate::scaffold::rename::SkillRename;
use crate::text::{edit, paths};

/// One fix can uncover the next: frontmatter gives a name, whose style is then mended.
const MOST_ROUNDS: usize = 8;

/// What a plan of fixes amounts to.
pub(crate) struct PlannedFixes {
    pub count: usize,
    /// The request with its paths as they will be once the plan is applied, since fixes move files.
    pub request_after: LintRequest,
}

type FixesByFile = BTreeMap<String, Vec<Fix>>;

struct Fixer<'f, 'p> {
    snapshot: &'f Snapshot<'f>,
    plan: &'f mut Plan<'p>,
    request: LintRequest,
    count: usize,
    needs_sync: bool,
    /// Files whose fixes failed, and are not tried again.
    refused: BTreeSet<String>,
}

/// Plans every fix, and the index updates that follow. A fix that fails becomes a note of the plan.
pub(crate) fn plan(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    request: &LintRequest,
) -> Result<PlannedFixes> {
    let mut fixer = Fixer {
        snapshot,
        plan,
        request: request.clone(),
        count: 0,
        needs_sync: false,
        refused: BTreeSet::new(),
    };

    for round in 0..MOST_ROUNDS {
        let diagnostics = fixer.lint_planned_tree()?;
        // The indexes are synced last, so later rounds find the same stale ones again.
        if round == 0 {
            fixer.count += count_syncs(&diagnostics);
        }

        let fixes = fixer.collect_fixes(diagnostics);
        if fixes.is_empty() {
            break;
        }

        log::debug!("round {round}: fixing {:?}", fixes.keys());
        fixer.plan_round(&fixes);
    }
    fixer.sync_indexes();

    Ok(PlannedFixes {
        count: fixer.count,
        request_after: fixer.request,
    })
}

impl Fixer<'_, '_> {
    fn lint_planned_tree(&self) -> Result<Vec<Diagnostic>> {
        let planned = self.snapshot.after_leniently(&*self.plan);
        Ok(runner::run(&planned, &self.request)?.diagnostics)
    }

    fn collect_fixes(&mut self, diagnostics: Vec<Diagnostic>) -> FixesByFile {
        let mut fixes = FixesByFile::new();

        for Diagnostic { path, fix, .. } in diagnostics {
            match fix {
                Some(Fix::Sync) => self.needs_sync = true,
                Some(fix) if self.may_fix(&path) => fixes.entry(path).or_default().push(fix),
                _ => {}
            }
        }

        fixes
    }

    fn may_fix(&mut self, path: &str) -> bool {
        if self.refused.contains(path) {
            return false;
        }
        if !self.snapshot.is_inside_project(path) {
            let cause =
                anyhow!("{path}: it lies outside the project; run `harness lint --fix` there");
            self.refuse(path, &cause);
            return false;
        }

        self.plan.tree().is_file(path)
    }

    /// Plans one kind of fix: edits if there are any, else file names, else skill names. A move
    /// changes the links in other files, which would shift the offsets of pending edits.
    fn plan_round(&mut self, fixes: &FixesByFile) {
        let edits = self.plan_edits(fixes);
        if edits > 0 {
            self.count += edits;
            return;
        }

        let files = misnamed_files(fixes);
        if !files.is_empty() {
            self.plan_moves(&files);
            return;
        }

        let renames = self.keep_possible(skill_renames(fixes));
        self.plan_moves(&renames);
    }

    /// Plans the fixes that move nothing, and counts them.
    fn plan_edits(&mut self, fixes: &FixesByFile) -> usize {
        let mut count = 0;

        for (path, fixes) in fixes {
            match self.edit_file(path, fixes) {
                Ok(edits) => count += edits,
                Err(cause) => self.refuse(path, &cause),
            }
        }

        count
    }

    fn edit_file(&mut self, path: &str, fixes: &[Fix]) -> Result<usize> {
        let mut edits = Vec::new();
        let mut count = 0;

        for fix in fixes {
            match fix {
                Fix::Edit(edit) => edits.push(edit.clone()),
                Fix::Edits(several) => edits.extend_from_slice(several),
                Fix::SaveAsUtf8 => {
                    let loaded = self.plan.tree().load(path);
                    let document = loaded.map_err(|cause| cause.at(path))?;
                    self.plan.write(path, document.text)?;
                }
                Fix::PointToBoot => {
                    let pointer = self.snapshot.language().word("quest-pointer");
                    self.plan.put_region(path, init::BOOT_POINTER, pointer)?;
                }
                Fix::RenameFile | Fix::RenameSkill { .. } | Fix::Sync => continue,
            }
            count += 1;
        }

        self.plan.edit(path, |text| Ok(edit::apply(text, edits)))?;
        Ok(count)
    }

    /// Refuses the renames that the harness does not allow, and returns the others.
    fn keep_possible(&mut self, renames: Vec<SkillRename>) -> Vec<SkillRename> {
        let plan_so_far = self.plan.clone();
        let planned = self.snapshot.after_leniently(&plan_so_far);

        let mut possible = Vec::new();
        for rename in renames {
            if moves::is_in_harness(&rename)
                && let Err(cause) = rename.check(&planned)
            {
                self.refuse(&rename.path, &cause);
            } else {
                possible.push(rename);
            }
        }

        possible
    }

    /// Each try reads every file for links, so all go together, and are halved only if that fails.
    fn plan_moves<F: MovingFix>(&mut self, fixes: &[F]) {
        let plan_so_far = self.plan.clone();
        let planned = self.snapshot.after_leniently(&plan_so_far);

        let cause = match F::plan_all(fixes, &planned, self.plan) {
            Ok(moves) => {
                self.count += fixes.len();
                self.follow_moves(&moves);
                return;
            }
            Err(cause) => cause,
        };

        drop(planned);
        *self.plan = plan_so_far;
        match fixes {
            [] => {}
            [only] => self.refuse(only.path(), &cause),
            _ => {
                let (first_half, second_half) = fixes.split_at(fixes.len() / 2);
                self.plan_moves(first_half);
                self.plan_moves(second_half);
            }
        }
    }

    /// Keeps the requested paths pointing at their files.
    fn follow_moves(&mut self, moves: &[PathMove]) {
        for path in &mut self.request.paths {
            let moved = moves
                .iter()
                .find_map(|moved| paths::rebase(path, &moved.from, &moved.to));

            if let Some(moved) = moved {
                *path = moved;
            }
        }
    }

    fn sync_indexes(&mut self) {
        let is_due = self.request.in_project && (self.needs_sync || !self.plan.is_empty());

        if is_due && let Err(cause) = index::update(self.snapshot, self.plan) {
            self.plan
                .note(format!("the indexes are not synced: {cause:#}"));
        }
    }

    fn refuse(&mut self, path: &str, cause: &anyhow::Error) {
        log::debug!("giving up on the fixes for {path}: {cause:#}");
        self.plan.note(format!("not fixed: {cause:#}"));
        self.refused.insert(path.to_owned());
    }
}

fn count_syncs(diagnostics: &[Diagnostic]) -> usize {
    diagnostics
        .iter()
        .filter(|diagnostic| diagnostic.fix == Some(Fix::Sync))
        .count()
}

fn misnamed_files(fixes: &FixesByFile) -> Vec<MisnamedFile> {
    fixes
        .iter()
        .filter(|(_, fixes)| fixes.contains(&Fix::RenameFile))
        .map(|(path, _)| MisnamedFile { path: path.clone() })
        .collect()
}

/// The first rename that is offered for each file.
fn skill_renames(fixes: &FixesByFile) -> Vec<SkillRename> {
    let mut renames = Vec::new();

    for (path, fixes) in fixes {
        for fix in fixes {
            if let Fix::RenameSkill { old, new } = fix {
                renames.push(SkillRename {
                    old: old.clone(),
                    new: new.clone(),
                    path: path.clone(),
                });
                break;
            }
        }
    }

    renames
}
