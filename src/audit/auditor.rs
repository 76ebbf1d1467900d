//! Following a transcript, record by record.

use super::boot_progress::{BootProgress, is_persona_memory};
use super::call::{describe, is_work, relocated};
use super::complaints::Complaints;
use super::report::{AuditReport, AuditRule};
use super::rule_watch::RuleWatch;
use crate::guard::{self, Effect, ProjectView, lasting_shell};
use crate::model::boot::{self, DELIVERED, NAMED};
use crate::model::event::{Call, CallOutcome, CommandExit, ShellFolder, Tool, TranscriptRecord};
use crate::model::layout;
use crate::model::reference::PERSONA;
use crate::project::snapshot::Snapshot;
use crate::text::{paths, prose};

/// How many skills an agent may load before it has to do some work.
const SKILLS_AT_A_TIME: usize = 2;
const DENIAL_REASON_LENGTH: usize = 30;

/// Takes the records of one transcript, and reports on them in the end.
pub(super) struct Auditor<'a> {
    snapshot: &'a Snapshot<'a>,
    project: ProjectView<'a>,
    /// Where the project lay when the transcript was written, if that was elsewhere.
    old_root: Option<String>,
    /// Where the conversation started, if that is in or above the project as it lies now.
    start: Option<String>,
    /// For a client whose shell keeps its folder between calls.
    shell: Option<ShellFolder>,
    is_subagent: bool,
    is_abridged: bool,
    turn: usize,
    boot: BootProgress,
    /// The first persona's memory that the agent read, which is taken to be its own.
    own_memory: Option<String>,
    /// The skills that were loaded since the last prompt or piece of work.
    recent_skills: Vec<String>,
    rules: RuleWatch<'a>,
    report: AuditReport,
}

impl<'a> Auditor<'a> {
    pub(super) fn new(snapshot: &'a Snapshot<'a>) -> Self {
        Self {
            snapshot,
            project: ProjectView::of(snapshot),
            old_root: None,
            start: None,
            shell: None,
            is_subagent: false,
            is_abridged: false,
            turn: 0,
            boot: BootProgress::new(snapshot.chain(PERSONA)).in_any_order(snapshot.always_rules()),
            own_memory: None,
            recent_skills: Vec::new(),
            rules: RuleWatch::new(snapshot),
            report: AuditReport::new(),
        }
    }

    pub(super) fn take(&mut self, record: TranscriptRecord) {
        match record {
            TranscriptRecord::StartedIn(folder) => self.started_in(folder),
            TranscriptRecord::Delegated => {
                self.is_subagent = true;
                self.rules.delegated();
            }
            TranscriptRecord::Session { .. } => {}
            TranscriptRecord::HasLastingShell => self.shell = Some(ShellFolder::Start),
            TranscriptRecord::CommandEnded(call, exit) => self.command_ended(call, exit),
            TranscriptRecord::Abridged => {
                self.is_abridged = true;
                self.shell = self.shell.take().and(Some(ShellFolder::Unknown));
            }
            TranscriptRecord::Prompted(text) => self.prompted(&text),
            TranscriptRecord::Interrupted => self.rules.interrupted(),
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
        self.rules.turn_ended(self.turn, &mut self.report);
        if self.is_subagent {
            let note = "this is a subagent's transcript, so no boot is due";
            self.report.add_note(note.to_owned());
        } else if self.is_abridged {
            let note = "what was compacted is not in this transcript, so the boot is not judged";
            self.report.add_note(note.to_owned());
        } else {
            self.boot.judge(&mut self.report);
        }
        self.report
    }

    pub(super) fn ran_in_project(&self) -> bool {
        self.start
            .as_deref()
            .is_some_and(|start| self.is_inside(start))
    }

    fn is_inside(&self, folder: &str) -> bool {
        paths::is_within(folder, self.project.root())
            || paths::is_within(folder, self.project.work_root())
    }

    fn start_folder(&self) -> &str {
        self.start.as_deref().unwrap_or(self.project.root())
    }

    fn prompted(&mut self, text: &str) {
        self.rules.prompted(text, self.turn, &mut self.report);
        self.recent_skills.clear();

        // The prompt may be that of a resume, which leaves no trace and starts a new shell.
        if matches!(&self.shell, Some(ShellFolder::At(folder)) if folder != self.start_folder()) {
            self.shell = Some(ShellFolder::Unknown);
        }
    }

    fn command_ended(&mut self, call: Call, exit: CommandExit) {
        let call = self.placed(call);

        if let Some(folder) = lasting_shell::folder_after(&self.project, &call, exit) {
            self.shell = Some(folder);
        }
    }

    /// The call as if it were made in the project as it lies now.
    fn placed(&self, call: Call) -> Call {
        let root = self.project.root();
        let call = relocated(call, self.old_root.as_deref(), root);

        match &self.shell {
            Some(folder) => lasting_shell::place(&self.project, &call, folder, self.start_folder()),
            None => Call {
                cwd: paths::join(root, &call.cwd),
                ..call
            },
        }
    }

    /// A folder that is neither in the project nor above it is where the project lay back then.
    fn started_in(&mut self, folder: String) {
        if folder.is_empty() {
            return;
        }
        let spelled = self.project.spelled(&folder);
        if self.is_inside(&spelled) || paths::is_within(self.project.root(), &spelled) {
            self.start = Some(spelled);
            return;
        }

        let note = format!("it ran in {folder}, which is taken to be this project");
        self.report.add_note(note);
        self.old_root = Some(folder);
    }

    fn call_made(&mut self, call: Call, outcome: CallOutcome, output: &str) {
        let call = self.placed(call);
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
        let has_listed = succeeded || call.tool.command().is_some();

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

        if succeeded {
            for (rule, offence) in self.rules.call_done(&call.tool, &effects) {
                self.add_finding(rule, &format!("{offence} by {description}"));
            }
        } else {
            self.rules.call_failed(&effects);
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
        let own_quest = paths::child(self.project.work_root(), layout::QUEST);
        let from_root = |path| match paths::below(path, &root) {
            _ if path == own_quest => layout::QUEST,
            inside => inside.unwrap_or(path),
        };

        for path in boot::paths_in_headings(text, DELIVERED).map(from_root) {
            // The hook changes the persona when the task or the user calls for another.
            if is_persona_memory(path) && !text.contains(layout::BOOT) {
                self.own_memory = None;
            }
            self.file_shown(path);
        }
        for path in boot::paths_in_headings(text, NAMED).map(from_root) {
            self.boot.file_deferred(path);
        }
    }

    fn file_shown(&mut self, path: &str) {
        if is_persona_memory(path) {
            self.memory_shown(path);
        } else if layout::is_skill_file(paths::file_name(path)) && !self.snapshot.is_sample(path) {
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
