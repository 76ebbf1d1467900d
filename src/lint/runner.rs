//! Finds the files that a request covers, and has them checked.

use std::collections::BTreeSet;

use anyhow::{Result, bail};

use super::checker::Checker;
use super::context::{LintScope, SkillSet};
use super::diagnostic::Diagnostic;
use super::fix::Fix;
use super::references::Coverage;
use super::report::LintReport;
use crate::clients;
use crate::clients::rule_files::Repository;
use crate::model::catalog::Catalog;
use crate::model::layers::Layers;
use crate::model::layout::{self, is_set_aside};
use crate::model::skill_file::SkillFile;
use crate::project::scan::{self, Scan, SkillRoot};
use crate::project::snapshot::Snapshot;
use crate::project::sparse::LeftOut;
use crate::project::tree::{Tree, Unreadable};
use crate::text::paths;

/// What to lint.
#[derive(Clone, Debug, Default)]
pub(crate) struct LintRequest {
    /// Relative to the snapshot's root. An empty list means the whole project.
    pub paths: Vec<String>,
    /// Also hold skills to the Agent Skills spec.
    pub spec: bool,
    /// Whether the snapshot's root holds a harness.
    pub in_project: bool,
    /// Leave the project's code unlisted: a pack has none, and a commit should not wait for it.
    pub without_code: bool,
}

/// The result for a whole harness, before it is narrowed to the requested paths.
struct CheckedProject {
    diagnostics: Vec<Diagnostic>,
    files: Vec<String>,
}

pub(crate) fn run(snapshot: &Snapshot<'_>, request: &LintRequest) -> Result<LintReport> {
    // What a sparse checkout leaves out may be linked, but only a sync can mend it here.
    let left_out = LeftOut::of(snapshot)?;
    let mut report = left_out.complete(snapshot, |whole| check(whole, request))?;

    report
        .diagnostics
        .retain(|found| !left_out.contains(&found.path) || matches!(found.fix, Some(Fix::Sync)));
    Ok(report)
}

fn check(snapshot: &Snapshot<'_>, request: &LintRequest) -> Result<LintReport> {
    for path in &request.paths {
        if !snapshot.tree.exists(path) {
            bail!("{path}: there is no such file or folder; check the path");
        }
    }

    let (in_harness, standalone): (Vec<&String>, Vec<&String>) = request
        .paths
        .iter()
        .partition(|path| request.in_project && is_part_of_harness(path));

    let mut report = LintReport::default();
    if request.paths.is_empty() && !request.in_project {
        report = check_repository(snapshot, Coverage::Project);
    } else if request.paths.is_empty() || !in_harness.is_empty() {
        log::debug!("linting the project; requested paths: {in_harness:?}");
        let scope = if request.without_code {
            LintScope::HarnessAlone
        } else {
            LintScope::Project
        };
        let checker = Checker::new(snapshot, scope, Coverage::Project, request.spec);
        report = check_project(&checker, snapshot)?.narrow_to(&in_harness)?;
    }
    for path in standalone {
        log::debug!("linting `{path}` as skills or instructions outside a harness");
        report.merge(check_path(snapshot, path, request.spec)?);
    }

    report.sort();
    log::debug!(
        "{} diagnostics in {} files",
        report.diagnostics.len(),
        report.files
    );
    Ok(report)
}

fn is_part_of_harness(path: &str) -> bool {
    path.is_empty() || layout::is_of_tree(path)
}

fn check_project(checker: &Checker<'_>, snapshot: &Snapshot<'_>) -> Result<CheckedProject> {
    let client_files = checker.client_files();

    // Skills are checked while the scan has them open, so that each is read only once. Archived
    // and isolated ones are not checked.
    let check_skill = |skill: &SkillFile| {
        if is_set_aside(&skill.path) {
            Vec::new()
        } else {
            checker.check_skill(skill)
        }
    };
    let (scan, mut diagnostics) = snapshot
        .skill_root(layout::SKILLS)
        .visit(|folders| checker.path_case().learn(folders), &check_skill);
    for skipped in &scan.skipped {
        if !is_set_aside(&skipped.path) {
            diagnostics.extend(checker.report_skipped(skipped));
        }
    }
    let mut files = skill_paths(&scan);
    snapshot.adopt(scan)?;

    let (mut documents, unlisted) = snapshot.outer_documents();
    for skipped in &unlisted {
        diagnostics.extend(checker.report_skipped(skipped));
    }
    diagnostics.extend(unreadable_instruction_files(checker, snapshot.tree));

    let among_skills = snapshot.skill_documents()?.iter();
    documents.extend(among_skills.filter(|path| !is_set_aside(path)).cloned());
    documents.retain(|path| snapshot.tree.exists(path));
    diagnostics.extend(checker.check_set(&SkillSet::new(snapshot.catalog()?, &documents)));

    diagnostics.extend(checker.check_repository());

    files.extend(documents);
    files.extend(client_files);
    if snapshot.tree.exists(layout::CONFIG) {
        files.push(layout::CONFIG.to_owned());
    }

    Ok(CheckedProject { diagnostics, files })
}

/// Reports the files that clients read before Quest.md, where they can't be read.
fn unreadable_instruction_files(checker: &Checker<'_>, tree: &dyn Tree) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();

    for path in clients::instruction_files() {
        match tree.load(path) {
            Ok(_) | Err(Unreadable::Absent) => {}
            Err(cause) => diagnostics.extend(checker.report_unreadable(path, cause)),
        }
    }

    diagnostics
}

impl CheckedProject {
    /// Keeps what lies within the `requested` paths, or everything if there are none.
    fn narrow_to(mut self, requested: &[&String]) -> Result<LintReport> {
        for path in requested {
            if !self.files.iter().any(|file| paths::is_within(file, path)) {
                bail!("{path}: nothing to check here; name a skill or a folder of skills");
            }
        }

        if !requested.is_empty() {
            self.diagnostics
                .retain(|diagnostic| is_within_any(&diagnostic.path, requested));
            self.files.retain(|file| is_within_any(file, requested));
        }

        Ok(LintReport {
            diagnostics: self.diagnostics,
            files: self.files.len(),
        })
    }
}

fn is_within_any(path: &str, folders: &[&String]) -> bool {
    folders.iter().any(|folder| paths::is_within(path, folder))
}

fn check_repository(snapshot: &Snapshot<'_>, coverage: Coverage<'_>) -> LintReport {
    let checker = Checker::new(snapshot, LintScope::Repository, coverage, false);

    LintReport {
        files: checker.client_files().len(),
        diagnostics: checker.check_repository(),
    }
}

/// Checks the skills and the clients' files at a path that is no part of a harness.
fn check_path(snapshot: &Snapshot<'_>, path: &String, with_spec: bool) -> Result<LintReport> {
    let tree = snapshot.tree;
    let coverage = Coverage::Paths(std::slice::from_ref(path));

    let mut report = LintReport::default();
    let from_top = paths::join(&Repository::around(snapshot).project, path);
    if !paths::escapes(&from_top) {
        report = check_repository(snapshot, coverage);
    }

    let checker = Checker::new(snapshot, LintScope::Standalone, coverage, with_spec);
    // A client's rule may have a description too, and is no skill for that.
    let skills = if tree.is_folder(path) {
        check_standalone_folder(&checker, tree, path)
    } else if report.files == 0 || layout::is_skill_file(paths::file_name(path)) {
        check_standalone_file(&checker, tree, path)
    } else {
        None
    };

    if let Some(skills) = skills {
        // The clients' skills are in both counts.
        report.files = report.files.max(skills.files);
        report.diagnostics.extend(skills.diagnostics);
    } else if report.files == 0 {
        let shown = if path.is_empty() { "." } else { path };
        bail!(
            "{shown}: nothing to check here, as it holds no SKILL.md and no instructions; \
             name a skill, an instruction file or a folder of them"
        );
    }
    Ok(report)
}

/// `None` if the file is no skill. A Markdown file of any name is one if it has a description.
fn check_standalone_file(checker: &Checker<'_>, tree: &dyn Tree, path: &str) -> Option<LintReport> {
    let has_skill_name = layout::is_skill_file(paths::file_name(path));

    let diagnostics = match scan::read_skill(tree, path) {
        Ok(skill) if has_skill_name => checker.check_skill(&skill),
        Ok(skill) if paths::is_markdown(path) && skill.fields.get("description").is_some() => {
            checker.check_skill(&skill)
        }
        Err(skipped) if has_skill_name => checker.report_skipped(&skipped),
        _ => return None,
    };

    Some(LintReport {
        diagnostics,
        files: 1,
    })
}

/// `None` if the folder holds no skill.
fn check_standalone_folder(
    checker: &Checker<'_>,
    tree: &dyn Tree,
    folder: &str,
) -> Option<LintReport> {
    let root = SkillRoot {
        tree,
        root: folder,
        cache: None,
        on_disk: false,
    };
    let (scan, mut diagnostics) = root
        .visit(|folders| checker.path_case().learn(folders), &|skill| {
            checker.check_skill(skill)
        });
    let skills = skill_paths(&scan);
    if skills.is_empty() {
        return None;
    }

    for skipped in &scan.skipped {
        diagnostics.extend(checker.report_skipped(skipped));
    }

    let documents = documents_inside(&skills, scan.documents);
    let catalog = Catalog::new(scan.skills, scan.skipped, &Layers::default());
    diagnostics.extend(checker.check_set(&SkillSet::new(&catalog, &documents)));

    Some(LintReport {
        diagnostics,
        files: skills.len() + documents.len(),
    })
}

/// Those of `documents` that lie in the folder of one of the `skills`.
fn documents_inside(skills: &[String], mut documents: Vec<String>) -> Vec<String> {
    let folders: BTreeSet<&str> = skills.iter().map(|path| paths::parent(path)).collect();

    if !folders.contains("") {
        documents.retain(|path| paths::ancestors(path).any(|folder| folders.contains(folder)));
    }
    documents
}

/// The path of every skill that the scan came across, whether or not it could be read.
fn skill_paths(scan: &Scan) -> Vec<String> {
    let read = scan.skills.iter().map(|skill| &skill.path);
    let skipped = scan.skipped.iter().map(|skipped| &skipped.path);

    read.chain(skipped).cloned().collect()
}
