//! `harness audit`

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use super::context::Context;
use super::exit::Status;
use super::printer::{BAD, DIM, GOOD};
use crate::audit::{AuditReport, Auditor};
use crate::clients::transcript::Transcript;
use crate::project::disk::Disk;
use crate::project::snapshot::Snapshot;
use crate::text::paths;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Transcripts of Claude Code, Codex or Gemini CLI, or from `opencode export` [default: this project's newest]
    files: Vec<PathBuf>,
}

#[derive(Serialize)]
struct Session {
    client: &'static str,
    path: String,
    #[serde(flatten)]
    report: AuditReport,
}

pub(super) fn run(context: &Context<'_>, arguments: &Arguments) -> Result<Status> {
    let disk = context.project()?;
    let snapshot = context.read(&disk)?;
    let progress = context.printer.progress("Reading the transcript");
    let mut outcomes: Vec<Result<Session>> = Vec::new();
    if arguments.files.is_empty() {
        outcomes.push(Transcript::newest(&snapshot).and_then(|it| audit(&disk, &snapshot, &it)));
    }
    for file in &arguments.files {
        outcomes.push(
            Transcript::open(&context.absolute(file)).and_then(|it| audit(&disk, &snapshot, &it)),
        );
    }
    drop(progress);
    let (mut sessions, mut failures) = (Vec::new(), Vec::new());
    outcomes.into_iter().for_each(|it| {
        it.map_or_else(
            |error| failures.push(error),
            |session| sessions.push(session),
        )
    });
    if !sessions.is_empty() {
        context
            .printer
            .result(&serde_json::json!({ "sessions": sessions }), || {
                sessions.iter().map(describe).collect()
            });
    }
    failures
        .iter()
        .for_each(|error| context.printer.error(error));
    Ok(if failures.is_empty() {
        Status::findings_if(sessions.iter().any(|it| !it.report.compliant))
    } else {
        Status::REFUSED
    })
}

fn audit(disk: &Disk, snapshot: &Snapshot<'_>, transcript: &Transcript) -> Result<Session> {
    let mut auditor = Auditor::new(snapshot);
    transcript.read(&mut |record| auditor.take(record))?;
    let path = disk.relative(&paths::from_native(&transcript.path));
    Ok(Session {
        client: transcript.client.name,
        path,
        report: auditor.finish(),
    })
}

fn describe(
    Session {
        client,
        path,
        report,
    }: &Session,
) -> String {
    let (style, verdict) = if report.compliant {
        (GOOD, "compliant")
    } else {
        (BAD, "not compliant")
    };
    let mut text = format!("{path} ({client}): {style}{verdict}{style:#}\n");
    for finding in &report.findings {
        let _ = writeln!(text, "  {BAD}{}{BAD:#}: {}", finding.rule, finding.message);
    }
    let tokens = report.tokens.map(|it| {
        format!(
            "{} tokens in ({} from cache), {} out",
            it.input, it.cached, it.output
        )
    });
    for note in report.notes.iter().chain(&tokens) {
        let _ = writeln!(text, "  {DIM}note:{DIM:#} {note}");
    }
    text
}
