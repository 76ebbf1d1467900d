//! Calls each rule that is switched on with the kind of input that it asks for.

use rayon::prelude::*;

use super::context::{LintScope, RuleContext, SkillSet, SourceFile};
use super::diagnostic::Diagnostic;
use super::findings::{DiagnosticTemplate, Findings};
use super::path_case::PathCase;
use super::purpose::Purpose;
use super::references::Coverage;
use super::registry;
use super::rule::{Rule, RuleCheck};
use crate::model::config::LintLevel;
use crate::model::skill_file::{SkillFile, Skipped};
use crate::model::{entry, layout};
use crate::project::snapshot::Snapshot;
use crate::text::paths;

/// The rules that are switched on, with the context that they are given.
pub(super) struct Checker<'a> {
    context: RuleContext<'a>,
    rules: Vec<EnabledRule>,
}

struct EnabledRule {
    check: &'static RuleCheck,
    template: DiagnosticTemplate,
}

impl<'a> Checker<'a> {
    pub(super) fn new(
        snapshot: &'a Snapshot<'a>,
        scope: LintScope,
        coverage: Coverage<'a>,
        with_spec: bool,
    ) -> Self {
        let mut rules = Vec::new();
        for rule in registry::all() {
            let level = match snapshot.config.lint.get(rule.id) {
                Some(configured) => *configured,
                None if with_spec && rule.id == registry::SKILL_SPEC => LintLevel::Error,
                None => rule.level,
            };

            if level == LintLevel::Off {
                log::debug!("the rule {} is off", rule.id);
            } else {
                rules.push(EnabledRule::new(rule, level));
            }
        }

        Self {
            context: RuleContext::new(snapshot, scope, coverage, registry::ids().collect()),
            rules,
        }
    }

    pub(super) fn path_case(&self) -> &PathCase {
        &self.context.path_case
    }

    /// The clients' files that are checked. Ask for them before any skill is checked.
    pub(super) fn client_files(&self) -> Vec<String> {
        if self.context.sees_code() {
            self.context.surroundings.client_files()
        } else {
            Vec::new()
        }
    }

    /// Runs the rules that look at the repository. The skills must have been checked.
    pub(super) fn check_repository(&self) -> Vec<Diagnostic> {
        self.run_rules(|check, findings| match check {
            RuleCheck::Repository(check) | RuleCheck::SkillAndRepository(_, check)
                if self.context.sees_code() =>
            {
                check(&self.context, findings);
            }
            _ => {}
        })
    }

    /// Runs the rules for one SKILL.md.
    pub(super) fn check_skill(&self, skill: &SkillFile) -> Vec<Diagnostic> {
        let context = &self.context;
        let file = SourceFile::from(skill);

        self.run_rules(|check, findings| match check {
            RuleCheck::Skill(check) | RuleCheck::SkillAndRepository(check, _) => {
                check(context, skill, findings)
            }
            RuleCheck::Markdown(check) | RuleCheck::MarkdownAndProject(check, _) => {
                check(context, file, findings);
            }
            _ => {}
        })
    }

    /// Runs the rules for the other Markdown files, and those that look at many files at once.
    pub(super) fn check_set(&self, skills: &SkillSet<'_>) -> Vec<Diagnostic> {
        let context = &self.context;

        let mut diagnostics: Vec<Diagnostic> = skills
            .documents
            .par_iter()
            .flat_map_iter(|path| self.check_document(path, skills.purposes.of(path)))
            .collect();

        diagnostics.extend(self.run_rules(|check, findings| match check {
            RuleCheck::SkillSet(check) => check(context, skills, findings),
            RuleCheck::Project(check) | RuleCheck::MarkdownAndProject(_, check)
                if context.in_project() =>
            {
                check(context, findings);
            }
            _ => {}
        }));

        diagnostics
    }

    /// Reports a file that the scan could not read. If the scan left it out for another reason, a
    /// rule for skills reports that in more detail.
    pub(super) fn report_skipped(&self, skipped: &Skipped) -> Vec<Diagnostic> {
        let mut diagnostics = Vec::new();

        for rule in &self.rules {
            if matches!(rule.check, RuleCheck::Scan) && rule.template.rule == skipped.rule {
                Findings::new(&rule.template, &mut diagnostics)
                    .at_path(&skipped.path, &skipped.message);
            }
        }

        diagnostics
    }

    pub(super) fn report_unreadable(&self, path: &str, cause: impl ToString) -> Vec<Diagnostic> {
        self.report_skipped(&Skipped::new(path, registry::FILE_UNREADABLE, cause))
    }

    fn check_document(&self, path: &str, purpose: Purpose) -> Vec<Diagnostic> {
        let context = &self.context;
        let document = match context.snapshot.tree.load(path) {
            Ok(document) => document,
            Err(_) if context.is_user_rule(path) => return Vec::new(),
            Err(cause) => return self.report_unreadable(path, cause),
        };

        let file = SourceFile::new(path, &document.text);
        let is_memory = context.in_project() && paths::file_name(path) == layout::MEMORY_FILE;
        let entries = is_memory.then(|| entry::parse(file.text));

        let mut diagnostics = self.run_rules(|check, findings| match (check, &entries) {
            (RuleCheck::Markdown(check) | RuleCheck::MarkdownAndProject(check, _), _) => {
                check(context, file, findings);
            }
            (RuleCheck::Memory(check), Some(entries)) => check(context, file, entries, findings),
            _ => {}
        });

        diagnostics.retain(|diagnostic| purpose.is_held_to(diagnostic.rule));
        diagnostics
    }

    /// Calls `run` once for each rule, with a collector for that rule's findings.
    fn run_rules(&self, run: impl Fn(&RuleCheck, &mut Findings<'_>)) -> Vec<Diagnostic> {
        let mut diagnostics = Vec::new();

        for rule in &self.rules {
            let mut findings = Findings::new(&rule.template, &mut diagnostics);
            run(rule.check, &mut findings);
        }

        diagnostics
    }
}

impl EnabledRule {
    fn new(rule: &'static Rule, level: LintLevel) -> Self {
        Self {
            check: &rule.check,
            template: DiagnosticTemplate {
                rule: rule.id,
                hint: rule.hint,
                severity: level,
                has_default_severity: level == rule.level,
            },
        }
    }
}
