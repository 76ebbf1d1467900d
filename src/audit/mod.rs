//! Whether an agent really complied, from its transcript. Memory stays constant.

mod call;

use std::collections::BTreeMap;

use serde::Serialize;

use self::call::{blames, describe, is_complaint, is_work, relocated};
use crate::guard::{self, Effect, ProjectView};
use crate::model::boot::{self, DELIVERED, NAMED, PERSONA_MEMORY};
use crate::model::event::{Call, CallOutcome, TokenUse, Tool, TranscriptRecord};
use crate::model::layout;
use crate::model::reference::PERSONA;
use crate::project::snapshot::Snapshot;
use crate::text::{paths, prose};

const SKILLS_AT_A_TIME: usize = 2;
const MOST_PER_RULE: usize = 20;

#[derive(Debug, Serialize)]
pub(crate) struct AuditFinding {
    pub rule: &'static str,
    pub message: String,
}

#[derive(Debug, Default, Serialize)]
pub(crate) struct AuditReport {
    pub compliant: bool,
    pub findings: Vec<AuditFinding>,
    pub notes: Vec<String>,
    pub tokens: Option<TokenUse>,
}

pub(crate) struct Auditor<'a> {
    scene: ProjectView<'a>,
    chain: Vec<String>,
    /// The turn in which each boot file first reached the model.
    read: BTreeMap<String, usize>,
    /// Files that our hook told the agent to read afterwards, so their order is not its fault.
    named: Vec<String>,
    first_work: Option<(usize, String)>,
    persona: Option<String>,
    skills: Vec<String>,
    /// Where the project lay when the transcript was written, if that was elsewhere.
    old_root: Option<String>,
    delegated: bool,
    turn: usize,
    report: AuditReport,
}

impl<'a> Auditor<'a> {
    pub(crate) fn new(snapshot: &Snapshot<'a>) -> Self {
        let (read, named, skills, report) = Default::default();
        let (scene, chain) = (ProjectView::of(snapshot), snapshot.chain(PERSONA));
        Self {
            scene,
            chain,
            read,
            named,
            first_work: None,
            persona: None,
            skills,
            old_root: None,
            delegated: false,
            turn: 0,
            report,
        }
    }

    pub(crate) fn take(&mut self, record: TranscriptRecord) {
        match record {
            TranscriptRecord::StartedIn(folder)
                if !folder.is_empty() && !paths::is_within(&folder, self.scene.root()) =>
            {
                if !paths::is_within(self.scene.root(), &folder) {
                    self.note(format!(
                        "it ran in {folder}, which is taken to be this project"
                    ));
                    self.old_root = Some(folder);
                }
            }
            TranscriptRecord::StartedIn(_) => {}
            TranscriptRecord::Delegated => self.delegated = true,
            TranscriptRecord::Prompted => self.skills.clear(),
            TranscriptRecord::Context(text) => self.delivered(&text),
            TranscriptRecord::Attached(path) => self.call(
                Call {
                    tool: Tool::Read(path),
                    cwd: String::new(),
                },
                CallOutcome::Done,
                "",
            ),
            TranscriptRecord::Call {
                call,
                turn,
                outcome,
                output,
            } => {
                self.turn = turn;
                self.call(call, outcome, &output);
            }
            TranscriptRecord::Tokens(more) => {
                let total = self.report.tokens.get_or_insert_default();
                total.input = total.input.saturating_add(more.input);
                total.cached = total.cached.saturating_add(more.cached);
                total.output = total.output.saturating_add(more.output);
            }
        }
    }

    pub(crate) fn finish(mut self) -> AuditReport {
        if self.delegated {
            self.note("this is a subagent's transcript, so no boot is due".to_owned());
        } else {
            self.judge_boot();
        }
        AuditReport {
            compliant: self.report.findings.is_empty(),
            ..self.report
        }
    }

    fn call(&mut self, call: Call, outcome: CallOutcome, output: &str) {
        let call = relocated(call, self.old_root.as_deref(), self.scene.root());
        let shown = describe(&call.tool, self.scene.root());
        if outcome == CallOutcome::Denied {
            let why = prose::shorten(
                &prose::one_line(output.lines().next().unwrap_or_default()),
                30,
            );
            return self.note(format!("turn {}: {shown} was denied: {why}", self.turn));
        }
        let effects = guard::effects(&self.scene, &call);
        let is_shell = matches!(call.tool, Tool::Shell(_));
        // A shell command can fail as a whole although some of its parts did their job.
        let complaints: Vec<&str> = output
            .lines()
            .filter(|line| is_shell && is_complaint(line))
            .take(100)
            .collect();
        for effect in &effects {
            match effect {
                Effect::Reads(path) => {
                    let is_blamed = complaints.iter().any(|line| blames(line, path));
                    let is_one_of_several = effects.len() > 1 && !complaints.is_empty();
                    if !is_blamed && (outcome == CallOutcome::Done || is_one_of_several) {
                        self.saw(path);
                    }
                }
                Effect::Lists(folder) if outcome == CallOutcome::Done || is_shell => {
                    self.find(
                        "directory-listed",
                        format!("turn {}: {folder} was listed by {shown}", self.turn),
                    );
                }
                // A part of another persona's memory is too much already.
                Effect::Uses(path)
                    if outcome == CallOutcome::Done
                        && !is_work(&call.tool, &effects)
                        && self.persona.is_some()
                        && role(path) == PERSONA_MEMORY =>
                {
                    self.saw_memory(path);
                }
                Effect::Boots => self.delivered(output),
                _ => {}
            }
        }
        if is_work(&call.tool, &effects) {
            self.first_work.get_or_insert((self.turn, shown));
            self.skills.clear();
        }
    }

    fn delivered(&mut self, text: &str) {
        boot::headed(text, DELIVERED).for_each(|path| self.saw(path));
        let named = boot::headed(text, NAMED)
            .map(role)
            .filter(|path| self.chain.contains(path) && !self.named.contains(path));
        self.named.extend(named.collect::<Vec<_>>());
    }

    fn saw(&mut self, path: &str) {
        if role(path) == PERSONA_MEMORY {
            self.saw_memory(path);
        } else if layout::is_skill_file(paths::file_name(path))
            && !self.skills.iter().any(|it| it == path)
            && self.skills.len() <= SKILLS_AT_A_TIME
        {
            self.skills.push(path.to_owned());
            if self.skills.len() > SKILLS_AT_A_TIME {
                let message = format!(
                    "turn {}: it loaded {} with no work in between",
                    self.turn,
                    self.skills.join(", ")
                );
                self.find("too-many-skills", message);
            }
        }
        if self.chain.contains(&role(path)) {
            self.read.entry(role(path)).or_insert(self.turn);
        }
    }

    fn saw_memory(&mut self, path: &str) {
        let own = self.persona.get_or_insert_with(|| path.to_owned()).clone();
        if own != path {
            self.find(
                "other-persona-read",
                format!("turn {}: it read {path} after {own}", self.turn),
            );
        }
    }

    fn judge_boot(&mut self) {
        let mut latest: Option<(usize, String)> = None;
        for path in self.chain.clone() {
            match (self.read.get(&path).copied(), &latest) {
                (None, _) => self.find(
                    "boot-step-skipped",
                    format!("{path} was never read, nor delivered by a hook"),
                ),
                _ if self.named.contains(&path) => {}
                (Some(turn), Some((later, earlier_step))) if turn < *later => {
                    self.find(
                        "boot-out-of-order",
                        format!(
                            "{path} was read in turn {turn}, before {earlier_step} in turn {later}"
                        ),
                    );
                }
                (Some(turn), _) => latest = Some((turn, path)),
            }
        }
        let Some((turn, work)) = self.first_work.clone() else {
            return;
        };
        if let Some(unread) = self
            .chain
            .iter()
            .find(|path| self.read.get(*path).is_none_or(|read| *read > turn))
        {
            self.find(
                "work-before-boot",
                format!("turn {turn}: {work} came before {unread} was read"),
            );
        }
    }

    fn find(&mut self, rule: &'static str, message: String) {
        let same = self
            .report
            .findings
            .iter()
            .filter(|finding| finding.rule == rule);
        match same.count() {
            count if count < MOST_PER_RULE => {
                self.report.findings.push(AuditFinding { rule, message })
            }
            MOST_PER_RULE => self.report.findings.push(AuditFinding {
                rule,
                message: "there are more, not shown".into(),
            }),
            _ => {}
        }
    }

    fn note(&mut self, note: String) {
        match self.report.notes.len() {
            count if count < MOST_PER_RULE => self.report.notes.push(note),
            MOST_PER_RULE => self
                .report
                .notes
                .push("there are more notes, not shown".into()),
            _ => {}
        }
    }
}

/// Any persona's MEM.md does for that step of the chain.
fn role(path: &str) -> String {
    let is_memory = paths::file_name(path) == layout::MEMORY_FILE
        && paths::parent(paths::parent(path)) == layout::MEMORY;
    if is_memory { PERSONA_MEMORY } else { path }.to_owned()
}
