//! `harness audit`

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use super::context::Context;
use super::exit::Status;
use super::printer::{BAD, DIM, GOOD};
use crate::audit::{self, AuditedSession};
use crate::model::event::TokenUse;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Transcripts of Claude Code, Codex, Gemini CLI or Copilot CLI, or from `opencode export`
    /// or `hermes sessions export` [default: this project's newest]
    files: Vec<PathBuf>,
}

/// What `--json` prints.
#[derive(Serialize)]
struct AuditedSessions<'s> {
    sessions: &'s [AuditedSession],
}

pub(super) fn run(context: &Context<'_>, arguments: &Arguments) -> Result<Status> {
    let disk = context.project()?;
    let snapshot = context.read(&disk)?;
    let files: Vec<PathBuf> = arguments
        .files
        .iter()
        .map(|file| context.absolute(file))
        .collect();

    let progress = context.printer.progress("Reading the transcript");
    let results = audit::audit_files(&disk, &snapshot, &files);
    drop(progress);

    let mut sessions = Vec::new();
    let mut failures = Vec::new();
    for result in results {
        match result {
            Ok(audited) => sessions.extend(audited),
            Err(error) => failures.push(error),
        }
    }

    print_sessions(context, &sessions);
    for error in &failures {
        context.printer.error(error);
    }

    if !failures.is_empty() {
        return Ok(Status::REFUSED);
    }
    let has_findings = sessions.iter().any(|session| !session.report.compliant);
    Ok(Status::findings_if(has_findings))
}

fn print_sessions(context: &Context<'_>, sessions: &[AuditedSession]) {
    if sessions.is_empty() {
        return;
    }
    context.printer.result(&AuditedSessions { sessions }, || {
        sessions.iter().map(describe).collect()
    });
}

fn describe(session: &AuditedSession) -> String {
    let report = &session.report;
    let verdict = if report.compliant {
        format!("{GOOD}compliant{GOOD:#}")
    } else {
        format!("{BAD}not compliant{BAD:#}")
    };
    let id = session
        .id
        .as_ref()
        .map(|id| format!(" {id}"))
        .unwrap_or_default();
    let mut text = format!("{} ({}{id}): {verdict}\n", session.path, session.client);

    for finding in &report.findings {
        let _ = writeln!(text, "  {BAD}{}{BAD:#}: {}", finding.rule, finding.message);
    }

    let tokens = report.tokens.map(describe_tokens);
    for note in report.notes.iter().chain(&tokens) {
        let _ = writeln!(text, "  {DIM}note:{DIM:#} {note}");
    }
    text
}

fn describe_tokens(tokens: TokenUse) -> String {
    format!(
        "{} tokens in ({} from cache), {} out",
        tokens.input, tokens.cached, tokens.output
    )
}
