//! Following a transcript, record by record.

use super::boot_progress::{BootProgress, is_persona_memory};
use super::call::{describe, is_work, relocated};
use super::complaints::Complaints;
use super::report::{AuditReport, AuditRule};
use crate::guard::{self, Effect, ProjectView};
use crate::model::boot::{self, DELIVERED, NAMED};
use crate::model::event::{Call, CallOutcome, Tool, TranscriptRecord};
use crate::model::layout;
use crate::model::reference::PERSONA;
use crate::project::snapshot::Snapshot;
use crate::text::{paths, prose};

/// How many skills an agent may load before it has to do some work.
const SKILLS_AT_A_TIME: usize = 2;
const DENIAL_REASON_LENGTH: usize = 30;

/// Takes the records of one transcript, and reports on them in the end.
pub(super) struct Auditor<'a> {
    project: ProjectView<'a>,
    /// Where the project lay when the transcript was written, if that was elsewhere.
    old_root: Option<String>,
    is_subagent: bool,
    turn: usize,
    boot: BootProgress,
    /// The first persona's memory that the agent read, which is taken to be its own.
    own_memory: Option<String>,
    /// The skills that were loaded since the last prompt or piece of work.
    recent_skills: Vec<String>,
    report: AuditReport,
}

impl<'a> Auditor<'a> {
    pub(super) fn new(snapshot: &Snapshot<'a>) -> Self {
        Self {
            project: ProjectView::of(snapshot),
            old_root: None,
            is_subagent: false,
            turn: 0,
            boot: BootProgress::new(snapshot.chain(PERSONA)),
            own_memory: None,
            recent_skills: Vec::new(),
            report: AuditReport::new(),
        }
    }

    pub(super) fn take(&mut self, record: TranscriptRecord) {
        match record {
            TranscriptRecord::StartedIn(folder) => self.started_in(folder),
            TranscriptRecord::Delegated => self.is_subagent = true,
            TranscriptRecord::Prompted => self.recent_skills.clear(),
            TranscriptRecord::Context(text) => self.boot_text_shown(&text),
            TranscriptRecord::Attached(path) => {
                let read = Call {
                    tool: Tool::Read(path),
                    cwd: String::new(),
                };
                self.call_made(read, CallOutcome::Done, "");
            }
            TranscriptRecord::Call {
                call,
                turn,
                outcome,
                output,
            } => {
                self.turn = turn;
                self.call_made(call, outcome, &output);
            }
            TranscriptRecord::Tokens(tokens) => self.report.add_tokens(tokens),
        }
    }

    pub(super) fn finish(mut self) -> AuditReport {
        if self.is_subagent {
            let note = "this is a subagent's transcript, so no boot is due";
            self.report.add_note(note.to_owned());
        } else {
            self.boot.judge(&mut self.report);
        }
        self.report
    }

    /// A folder that is neither in the project nor above it is where the project lay back then.
    fn started_in(&mut self, folder: String) {
        let root = self.project.root();
        let is_inside =
            paths::is_within(&folder, root) || paths::is_within(&folder, self.project.work_root());
        if folder.is_empty() || is_inside || paths::is_within(root, &folder) {
            return;
        }

        let note = format!("it ran in {folder}, which is taken to be this project");
        self.report.add_note(note);
        self.old_root = Some(folder);
    }

    fn call_made(&mut self, call: Call, outcome: CallOutcome, output: &str) {
        let call = relocated(call, self.old_root.as_deref(), self.project.root());
        let description = describe(&call.tool, self.project.root());
        if outcome == CallOutcome::Denied {
            self.call_denied(&description, output);
            return;
        }

        let effects = guard::effects(&self.project, &call);
        let succeeded = outcome == CallOutcome::Done;
        let is_work = is_work(&call.tool, &effects);

        // A shell command can fail as a whole although some of its parts did their job.
        let complaints = Complaints::of(&call.tool, output);
        let has_read = succeeded || effects.len() > 1 && !complaints.is_empty();
        let has_listed = succeeded || matches!(call.tool, Tool::Shell(_));

        for effect in &effects {
            match effect {
                Effect::Reads(path) if has_read && !complaints.mention(path) => {
                    self.file_shown(path);
                }
                Effect::Lists(folder) if has_listed => {
                    let offence = format!("{folder} was listed by {description}");
                    self.add_finding(AuditRule::DirectoryListed, &offence);
                }
                Effect::Uses(path) if succeeded && !is_work => self.file_searched(path),
                Effect::Boots => self.boot_text_shown(output),
                _ => {}
            }
        }

        if is_work {
            self.boot.work_done(description, self.turn);
            self.recent_skills.clear();
        }
    }

    fn call_denied(&mut self, description: &str, output: &str) {
        let first_line = output.lines().next().unwrap_or_default();
        let reason = prose::shorten(&prose::one_line(first_line), DENIAL_REASON_LENGTH);

        let note = format!("turn {}: {description} was denied: {reason}", self.turn);
        self.report.add_note(note);
    }

    /// Text from our hook or from `harness boot`, which holds some boot files and names others.
    fn boot_text_shown(&mut self, text: &str) {
        // In a linked worktree, the headings hold whole paths.
        let root = self.project.root().to_owned();
        let from_root = |path| paths::below(path, &root).unwrap_or(path);

        for path in boot::paths_in_headings(text, DELIVERED).map(from_root) {
            self.file_shown(path);
        }
        for path in boot::paths_in_headings(text, NAMED).map(from_root) {
            self.boot.file_deferred(path);
        }
    }

    fn file_shown(&mut self, path: &str) {
        if is_persona_memory(path) {
            self.memory_shown(path);
        } else if layout::is_skill_file(paths::file_name(path)) {
            self.skill_loaded(path);
        }
        self.boot.file_read(path, self.turn);
    }

    /// Even a part of another persona's memory is an offence. A search chooses no persona, though.
    fn file_searched(&mut self, path: &str) {
        if self.own_memory.is_some() && is_persona_memory(path) {
            self.memory_shown(path);
        }
    }

    fn memory_shown(&mut self, path: &str) {
        let own_memory = self.own_memory.get_or_insert_with(|| path.to_owned());

        if own_memory != path {
            let offence = format!("it read {path} after {own_memory}");
            self.add_finding(AuditRule::OtherPersonaRead, &offence);
        }
    }

    fn skill_loaded(&mut self, path: &str) {
        let is_already_reported = self.recent_skills.len() > SKILLS_AT_A_TIME;
        if is_already_reported || self.recent_skills.iter().any(|skill| skill == path) {
            return;
        }

        self.recent_skills.push(path.to_owned());
        if self.recent_skills.len() > SKILLS_AT_A_TIME {
            let skills = self.recent_skills.join(", ");
            let offence = format!("it loaded {skills} with no work in between");
            self.add_finding(AuditRule::TooManySkills, &offence);
        }
    }

    /// Reports an offence in the present turn.
    fn add_finding(&mut self, rule: AuditRule, offence: &str) {
        let message = format!("turn {}: {offence}", self.turn);
        self.report.add_finding(rule, message);
    }
}
