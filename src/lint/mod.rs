//! Whether an agent can boot this tree and find everything in it, and why not.

mod diagnostic;
pub(crate) mod fix;
pub(crate) mod formats;
mod path_case;
mod phrasing;
pub(crate) mod registry;
mod rules;
mod suppress;

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use rayon::prelude::*;

pub(crate) use self::diagnostic::Diagnostic;
use self::diagnostic::{Findings, SourceFile};
use self::registry::{Check, RULES, Rule};
use crate::guard::ProjectView;
use crate::model::catalog::Catalog;
use crate::model::config::Level;
use crate::model::layers::Layers;
use crate::model::skill_file::{SkillFile, Skipped};
use crate::model::{entry, layout};
use crate::project::scan::{self, Scan};
use crate::project::snapshot::Snapshot;
use crate::project::tree::Unreadable;
use crate::text::paths;

#[derive(Clone, Debug, Default)]
pub(crate) struct Request {
    /// Relative to the snapshot's root. None means the whole project.
    pub paths: Vec<String>,
    /// Also hold skills to the Agent Skills spec.
    pub spec: bool,
    pub in_project: bool,
}

#[derive(Debug, Default)]
pub(crate) struct LintReport {
    pub diagnostics: Vec<Diagnostic>,
    pub files: usize,
}

/// What every rule may look at.
struct RuleContext<'a> {
    snapshot: &'a Snapshot<'a>,
    scene: ProjectView<'a>,
    spelling: path_case::PathCase,
    /// The files of the boot chain, for the persona in use. Empty outside a project.
    chain: Vec<String>,
    rules: Vec<(&'static Rule, Level)>,
}

/// The skills of one root, with the other Markdown files among them.
struct SkillSet<'a> {
    catalog: &'a Catalog,
    documents: &'a [String],
}

impl LintReport {
    pub(crate) fn count(&self, severity: Level) -> usize {
        self.diagnostics
            .iter()
            .filter(|it| it.severity == severity)
            .count()
    }
}

pub(crate) fn run(snapshot: &Snapshot<'_>, request: &Request) -> Result<LintReport> {
    let is_ours = |path: &&String| {
        request.in_project
            && (path.is_empty() || *path == layout::QUEST || paths::is_within(path, layout::AGENT))
    };
    let (inside, outside): (Vec<&String>, Vec<&String>) = request.paths.iter().partition(is_ours);
    if let Some(path) = request
        .paths
        .iter()
        .find(|path| !snapshot.tree.exists(path))
    {
        bail!("{path}: there is no such file or folder; check the path");
    }
    let mut outcome = LintReport::default();
    if request.paths.is_empty() || !inside.is_empty() {
        let (found, files) = RuleContext::new(snapshot, request, true).project()?;
        let is_asked =
            |path: &str| inside.is_empty() || inside.iter().any(|it| paths::is_within(path, it));
        outcome
            .diagnostics
            .extend(found.into_iter().filter(|it| is_asked(&it.path)));
        if let Some(path) = inside
            .iter()
            .find(|path| !files.iter().any(|it| paths::is_within(it, path)))
        {
            bail!("{path}: nothing to check here; name a skill or a folder of skills");
        }
        outcome.files += files.iter().filter(|path| is_asked(path)).count();
    }
    for path in outside {
        let (found, files) = RuleContext::new(snapshot, request, false).loose(path)?;
        outcome.diagnostics.extend(found);
        outcome.files += files;
    }
    outcome
        .diagnostics
        .par_sort_by(|a, b| a.order().cmp(&b.order()));
    outcome.diagnostics.dedup_by(|a, b| a.order() == b.order());
    Ok(outcome)
}

impl<'a> RuleContext<'a> {
    fn new(snapshot: &'a Snapshot<'a>, request: &Request, in_project: bool) -> Self {
        let level = |rule: &'static Rule| {
            let usual = if request.spec && rule.id == "skill-spec" {
                Level::Error
            } else {
                rule.level
            };
            (
                rule,
                snapshot.config.lint.get(rule.id).copied().unwrap_or(usual),
            )
        };
        let persona = || snapshot.persona(None).map_or("", |it| it.name.as_str());
        Self {
            snapshot,
            scene: ProjectView::of(snapshot),
            spelling: Default::default(),
            chain: if in_project {
                snapshot.chain(persona())
            } else {
                Vec::new()
            },
            rules: RULES
                .iter()
                .map(level)
                .filter(|(_, level)| *level != Level::Off)
                .collect(),
        }
    }

    fn in_project(&self) -> bool {
        !self.chain.is_empty()
    }

    /// The text that a rule judges. A file that can't be read has none: `file-unreadable` is
    /// the one rule that reports it.
    fn text(&self, path: &str) -> Option<String> {
        self.snapshot.tree.text(path).ok().flatten()
    }

    /// The diagnostics of the whole project, and the files that were checked.
    fn project(&self) -> Result<(Vec<Diagnostic>, Vec<String>)> {
        let snapshot = self.snapshot;
        let is_away = |path: &str| {
            [layout::ARCHIVE, layout::ISOLATED]
                .iter()
                .any(|it| paths::is_within(path, it))
        };
        let visit = |file: &SkillFile| {
            if is_away(&file.path) {
                Vec::new()
            } else {
                self.skill(file)
            }
        };
        let (scan, mut found) = snapshot.source(layout::SKILLS).visit(&visit);
        let mut files = files_of(&scan);
        found.extend(self.skipped(scan.skipped.iter().filter(|it| !is_away(&it.path))));
        snapshot.adopt(scan)?;
        let (mut documents, unlisted) = snapshot.outer_documents();
        found.extend(self.skipped(unlisted.iter()));
        found.extend(self.skipped(self.unreadable_instructions().iter()));
        documents.extend(
            snapshot
                .skill_documents()?
                .iter()
                .filter(|path| !is_away(path))
                .cloned(),
        );
        documents.retain(|path| snapshot.tree.exists(path));
        let library = SkillSet {
            catalog: snapshot.catalog()?,
            documents: &documents,
        };
        found.extend(self.whole(&library));
        files.extend(documents);

        files.extend(
            [layout::CONFIG.to_owned()]
                .into_iter()
                .filter(|path| snapshot.tree.exists(path)),
        );
        Ok((found, files))
    }

    /// The files that clients read before Quest.md, where they can't be read.
    fn unreadable_instructions(&self) -> Vec<Skipped> {
        let unreadable = |path: &&str| match self.snapshot.tree.load(path) {
            Ok(_) | Err(Unreadable::Absent) => None,
            Err(cause) => Some(Skipped::new(path, "file-unreadable", cause)),
        };
        layout::INSTRUCTION_FILES
            .iter()
            .filter_map(unreadable)
            .collect()
    }

    /// A skill, or a folder of skills, that is no part of a harness.
    fn loose(&self, path: &str) -> Result<(Vec<Diagnostic>, usize)> {
        let tree = self.snapshot.tree;
        let (scan, mut found) = if tree.is_folder(path) {
            scan::SkillRoot {
                tree,
                root: path,
                cache: None,
                on_disk: false,
            }
            .visit(&|file| self.skill(file))
        } else {
            let is_named = layout::is_skill_file(paths::file_name(path));
            match scan::read_skill(tree, path) {
                Ok(file)
                    if is_named
                        || paths::is_markdown(path) && file.fields.get("description").is_some() =>
                {
                    return Ok((self.skill(&file), 1));
                }
                Err(skipped) if is_named => return Ok((self.skipped([&skipped].into_iter()), 1)),
                _ => Default::default(),
            }
        };
        let files = files_of(&scan);
        if files.is_empty() {
            bail!(
                "{}: nothing to check here, as it holds no SKILL.md; name a skill or a folder of skills",
                if path.is_empty() { "." } else { path }
            );
        }
        let folders: BTreeSet<&str> = files.iter().map(|file| paths::parent(file)).collect();
        let mut documents = scan.documents;
        documents.retain(|path| {
            folders.contains("") || paths::ancestors(path).any(|it| folders.contains(it))
        });
        found.extend(self.skipped(scan.skipped.iter()));
        let catalog = Catalog::new(scan.skills, Vec::new(), &Layers::default());
        found.extend(self.whole(&SkillSet {
            catalog: &catalog,
            documents: &documents,
        }));
        Ok((found, files.len() + documents.len()))
    }

    fn skill(&self, file: &SkillFile) -> Vec<Diagnostic> {
        let source = SourceFile {
            path: &file.path,
            text: file.text(),
        };
        self.apply(|check, found| match check {
            Check::Skill(check) => check(self, file, found),
            Check::Text(check) | Check::TextAndMore(check, _) => check(self, source, found),
            _ => {}
        })
    }

    /// The rules for other Markdown files, and those that look at many files.
    fn whole(&self, library: &SkillSet<'_>) -> Vec<Diagnostic> {
        let document = |path: &String| match self.snapshot.tree.load(path) {
            Ok(document) => {
                let source = SourceFile {
                    path,
                    text: &document.text,
                };
                let is_memory = self.in_project() && paths::file_name(path) == layout::MEMORY_FILE;
                let entries = if is_memory {
                    entry::parse(source.text)
                } else {
                    Vec::new()
                };
                self.apply(|check, found| match check {
                    Check::Text(check) | Check::TextAndMore(check, _) => check(self, source, found),
                    Check::Memory(check) if is_memory => check(self, source, &entries, found),
                    _ => {}
                })
            }
            Err(cause) => self.skipped([&Skipped::new(path, "file-unreadable", cause)].into_iter()),
        };
        let mut found: Vec<Diagnostic> = library
            .documents
            .par_iter()
            .flat_map_iter(document)
            .collect();
        found.extend(self.apply(|check, found| match check {
            Check::SkillSet(check) => check(self, library, found),
            Check::Project(check) | Check::TextAndMore(_, check) if self.in_project() => {
                check(self, found)
            }
            _ => {}
        }));
        found
    }

    /// What the scan could not read. The rules for skills say the rest in more detail.
    fn skipped<'s>(&self, skipped: impl Iterator<Item = &'s Skipped>) -> Vec<Diagnostic> {
        let mut all = Vec::new();
        for skipped in skipped {
            let rule = self.rules.iter().find(|(rule, _)| rule.id == skipped.rule);
            if let Some((rule, level)) = rule.filter(|(rule, _)| matches!(rule.check, Check::Scan))
            {
                Findings::new(rule, *level, &mut all).in_file(&skipped.path, &skipped.message);
            }
        }
        all
    }

    fn apply(&self, run: impl Fn(&Check, &mut Findings<'_>)) -> Vec<Diagnostic> {
        let mut all = Vec::new();
        for (rule, level) in &self.rules {
            run(&rule.check, &mut Findings::new(rule, *level, &mut all));
        }
        all
    }
}

fn files_of(scan: &Scan) -> Vec<String> {
    let skipped = scan.skipped.iter().map(|it| it.path.clone());
    scan.skills
        .iter()
        .map(|it| it.path.clone())
        .chain(skipped)
        .collect()
}
