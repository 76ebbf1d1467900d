//! The user's rules over a transcript, by the same judge as in the hook.

use std::collections::HashMap;

use super::report::{AuditReport, AuditRule};
use crate::guard::Effect;
use crate::model::event::Tool;
use crate::model::file_edit::{FileEdit, Replaced};
use crate::project::conversation::OwedCommand;
use crate::project::snapshot::Snapshot;
use crate::rules::breach::{self, Breach, Offence};
use crate::rules::evidence::Evidence;
use crate::rules::require;
use crate::text::prose;

/// So that the memory of an audit does not grow with the transcript.
const MOST_KNOWN_FILES: usize = 64;
const QUOTED_TOKENS: usize = 20;

/// Follows one conversation's calls, and reports the rules that they break.
pub(super) struct RuleWatch<'a> {
    snapshot: &'a Snapshot<'a>,
    owed: Vec<OwedCommand>,
    /// The files that the agent wrote whole, while nothing else can have changed them.
    known_texts: HashMap<String, String>,
    is_interrupted: bool,
    is_subagent: bool,
}

impl<'a> RuleWatch<'a> {
    pub(super) fn new(snapshot: &'a Snapshot<'a>) -> Self {
        Self {
            snapshot,
            owed: Vec::new(),
            known_texts: HashMap::new(),
            is_interrupted: false,
            is_subagent: false,
        }
    }

    /// The rules that a call broke, each as a finding and its words.
    pub(super) fn call_done(
        &mut self,
        tool: &Tool,
        effects: &[Effect],
    ) -> Vec<(AuditRule, String)> {
        let evidence = Evidence::Transcript(&self.known_texts);
        let breaches = breach::find_by(self.snapshot, effects, evidence);

        self.is_interrupted = false;
        require::follow(self.snapshot, effects, &mut self.owed);
        self.follow_texts(tool, effects);

        breaches.iter().map(finding).collect()
    }

    /// It is no offence and no edit. But tests that fail have still been run.
    pub(super) fn call_failed(&mut self, effects: &[Effect]) {
        let mut runs = effects.to_vec();
        runs.retain(|effect| !effect.doubted_or_not().is_change());

        self.is_interrupted = false;
        require::follow(self.snapshot, &runs, &mut self.owed);
        self.known_texts.clear();
    }

    /// As in the hook, what a subagent leaves undone is owed by its parent.
    pub(super) fn delegated(&mut self) {
        self.is_subagent = true;
    }

    /// What is owed stays so, for the end of the next turn.
    pub(super) fn interrupted(&mut self) {
        self.is_interrupted = true;
    }

    /// A prompt ends the turn before it, unless it is our hook that asks for the commands.
    pub(super) fn prompted(&mut self, text: &str, turn: usize, report: &mut AuditReport) {
        self.known_texts.clear();

        if !text.contains(self.snapshot.language().word("rule-then-answer")) {
            self.turn_ended(turn, report);
        }
    }

    pub(super) fn turn_ended(&mut self, turn: usize, report: &mut AuditReport) {
        if self.is_interrupted {
            return;
        }

        for due in require::due(self.snapshot, &std::mem::take(&mut self.owed)) {
            let message = format!(
                "turn {turn}: it stopped without running `{}`, which {} requires after an edit",
                due.command.written, due.rule.path
            );
            if self.is_subagent {
                report.add_note(format!("{message}; that is left to its parent"));
            } else {
                report.add_finding(AuditRule::RequiredCommandSkipped, message);
            }
        }
    }

    fn follow_texts(&mut self, tool: &Tool, effects: &[Effect]) {
        // Any program may have changed any file.
        if tool.command().is_some() || *tool == Tool::Other {
            self.known_texts.clear();
            return;
        }

        for effect in effects {
            if let Effect::Edits(edit) = effect
                && let Some(text) = text_after(edit, self.known_texts.remove(&edit.path))
                && self.known_texts.len() < MOST_KNOWN_FILES
            {
                self.known_texts.insert(edit.path.clone(), text);
            }
        }
    }
}

fn text_after(edit: &FileEdit, before: Option<String>) -> Option<String> {
    match &edit.replaced {
        Replaced::WholeFile | Replaced::NewFile => Some(edit.added.clone()),
        Replaced::Text(old) if !old.is_empty() => before
            .filter(|text| text.matches(old.as_str()).count() == 1)
            .map(|text| text.replacen(old, &edit.added, 1)),
        _ => None,
    }
}

fn finding(Breach { rule, offence }: &Breach<'_>) -> (AuditRule, String) {
    let file = &rule.path;

    match offence {
        Offence::Runs(command) => (
            AuditRule::DeniedCommandRun,
            format!("{file} denies `{command}`, which was run"),
        ),
        Offence::Changes(path) => (
            AuditRule::ProtectedPathChanged,
            format!("{file} protects {path}, which was changed"),
        ),
        Offence::Adds { path, text } => {
            let text = prose::shorten(&prose::one_line(text), QUOTED_TOKENS);
            let words = format!("{file} forbids `{text}`, which was added to {path}");
            (AuditRule::ForbiddenTextAdded, words)
        }
    }
}
