//! `harness verify`

use anyhow::Result;
use serde::Serialize;

use super::context::Context;
use super::exit::Status;
use super::printer::{BAD, DIM, GOOD};
use super::prompt;
use super::route::{RiskArguments, RiskTable};
use crate::model::layout::POLICY;
use crate::model::toml_file::Table;
use crate::policy::draft;
use crate::policy::risk::Assessment;
use crate::policy::stack::Stack;
use crate::policy::verify::{CheckResult, CheckStatus, PlannedCheck, Verification};
use crate::project::disk::Disk;
use crate::project::policy::Policy;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    risk: RiskArguments,
    /// The task, whose words can raise the risk
    #[arg(long, default_value = "", hide_default_value = true)]
    task: String,
    /// Draft Agent/policy.toml from the project's stack
    #[arg(long)]
    init: bool,
}

#[derive(Serialize)]
struct VerifyJson<'a> {
    #[serde(flatten)]
    assessment: &'a Assessment,
    checks: &'a [CheckResult],
    waived: &'a Table<String>,
}

#[derive(Serialize)]
struct DraftJson<'a> {
    stacks: &'a [Stack],
}

pub(super) fn run(context: &Context<'_>, arguments: &Arguments) -> Result<Status> {
    let disk = context.project()?;
    if arguments.init {
        return draft_policy(context, &disk);
    }

    let snapshot = context.read(&disk)?;
    let policy = Policy::load(&disk)?;

    let request = arguments.risk.request(&arguments.task);
    let verification = Verification::plan(&snapshot, &policy, &request)?;
    print_unless_json(context, &heading(&verification.assessment, &policy));

    let results = if context.dry_run {
        preview_checks(context, &verification)
    } else {
        run_checks(context, &verification)
    };

    let json = VerifyJson {
        assessment: &verification.assessment,
        checks: &results,
        waived: &policy.not_applicable,
    };
    context.printer.result(&json, String::new);

    let has_failure = results.iter().any(CheckResult::is_failure);
    Ok(Status::findings_if(has_failure))
}

fn draft_policy(context: &Context<'_>, disk: &Disk) -> Result<Status> {
    let code = Disk::loose(disk.work_root());
    let change =
        context.change_without_sync(disk, "verify --init", |_, plan| draft::plan(plan, &code))?;

    let policy = disk.openable(POLICY);
    let headline =
        format!("Next: make {policy} true of this project, and run `harness verify --dry-run`.");
    let json = DraftJson {
        stacks: &change.value,
    };
    Ok(context.report(&change, &headline, json))
}

fn preview_checks(context: &Context<'_>, verification: &Verification<'_>) -> Vec<CheckResult> {
    let results = verification.preview();

    for result in &results {
        print_unless_json(context, &result_text(result));
    }

    results
}

/// Prints each result as soon as it is known, since a check may take minutes.
fn run_checks(context: &Context<'_>, verification: &Verification<'_>) -> Vec<CheckResult> {
    prompt::catch_interrupt();

    let mut results = Vec::new();
    for planned in &verification.checks() {
        let progress = match planned {
            PlannedCheck::Command(check) => {
                context.printer.progress(&format!("Running {}", check.id))
            }
            _ => None,
        };
        let result = verification.run(planned);
        drop(progress);

        print_unless_json(context, &result_text(&result));
        results.push(result);
    }

    results
}

fn print_unless_json(context: &Context<'_>, text: &str) {
    if !context.printer.json {
        context.printer.styled(text);
    }
}

fn heading(assessment: &Assessment, policy: &Policy) -> String {
    let waivers = policy
        .not_applicable
        .iter()
        .map(|(category, reason)| format!("{category}: {reason}"));

    let mut table = RiskTable::new(assessment);
    table.add("Waived", waivers);

    table.render()
}

fn result_text(result: &CheckResult) -> String {
    let CheckResult {
        id,
        status,
        seconds,
        detail,
    } = result;
    let label = status_label(*status);

    match status {
        CheckStatus::Skipped => format!("{DIM}{label:12}{DIM:#}{id} ({detail})"),
        CheckStatus::Passed => format!("{GOOD}{label:12}{GOOD:#}{id} ({seconds:.1} s)"),
        CheckStatus::Failed | CheckStatus::Unavailable | CheckStatus::TimedOut => {
            let indented: String = detail.lines().map(|line| format!("    {line}\n")).collect();
            format!("{BAD}{label:12}{BAD:#}{id}\n{indented}")
        }
    }
}

fn status_label(status: CheckStatus) -> &'static str {
    match status {
        CheckStatus::Passed => "passed",
        CheckStatus::Failed => "failed",
        CheckStatus::Unavailable => "unavailable",
        CheckStatus::TimedOut => "timed out",
        CheckStatus::Skipped => "skipped",
    }
}
