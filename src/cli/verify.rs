//! `harness verify`

use anyhow::{Result, bail};
use serde_json::json;

use super::context::Context;
use super::exit::Status;
use super::printer::{BAD, DIM, GOOD};
use super::{prompt, route};
use crate::model::layout::POLICY;
use crate::policy::config::Policy;
use crate::policy::draft;
use crate::policy::verify::{self, CheckResult, CheckStatus};

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    reach: route::RiskArguments,
    /// The task, whose words can raise the risk
    #[arg(long, default_value = "", hide_default_value = true)]
    task: String,
    /// Draft Agent/policy.toml from the project's stack
    #[arg(long)]
    init: bool,
}

pub(super) fn run(context: &Context<'_>, arguments: &Arguments) -> Result<Status> {
    let disk = context.project()?;
    if arguments.init {
        let change =
            context.change_without_sync(&disk, "verify --init", |_, plan| draft::plan(plan))?;
        let headline = format!(
            "Next: make {POLICY} true of this project, and run `harness verify --dry-run`."
        );
        return Ok(context.report(&change, &headline, json!({ "stacks": change.value })));
    }
    let (snapshot, policy) = (context.read(&disk)?, Policy::load(&disk)?);
    if !disk.tree().exists(POLICY) {
        bail!("{POLICY}: there is no policy to verify by; `harness verify --init` drafts one");
    }
    let (assessment, changed) = arguments
        .reach
        .assess(&snapshot, &policy, &arguments.task)?;
    let planned = verify::plan(&snapshot, &policy, assessment.risk)?;
    let waived = policy
        .not_applicable
        .iter()
        .map(|(category, why)| format!("{category}: {why}"))
        .collect();
    let show = |text: &str| (!context.printer.json).then(|| context.printer.styled(text));
    show(&route::facts(&assessment, vec![("Waived", waived)]));
    let mut outcomes: Vec<CheckResult> = Vec::new();
    let mut add = |outcome: CheckResult| {
        show(&line(&outcome));
        outcomes.push(outcome);
    };
    if context.dry_run {
        ["harness-lint", "secret-scan"]
            .into_iter()
            .for_each(|id| add(CheckResult::skipped(id, "would run: built in")));
    } else {
        prompt::catch_interrupt();
        add(verify::lint_harness(&snapshot));
        verify::scan_for_secrets(&snapshot, &changed)
            .into_iter()
            .for_each(&mut add);
    }
    for (check, skip) in planned {
        let progress = context.printer.progress(&format!("Running {}", check.id));
        let skip = skip.or(context
            .dry_run
            .then(|| format!("would run: {}", check.argv.join(" "))));
        let outcome = skip.map_or_else(
            || verify::run(&snapshot, check),
            |why| CheckResult::skipped(&check.id, &why),
        );
        drop(progress);
        add(outcome);
    }
    let passed = outcomes
        .iter()
        .all(|it| matches!(it.status, CheckStatus::Passed | CheckStatus::Skipped));
    let object = json!({ "risk": assessment.risk, "reasons": assessment.reasons, "checks": outcomes, "waived": policy.not_applicable });
    context.printer.result(&object, String::new);
    Ok(Status::findings_if(!passed))
}

fn line(
    CheckResult {
        id,
        status,
        seconds,
        detail,
    }: &CheckResult,
) -> String {
    let label = json!(status).as_str().unwrap_or_default().replace('_', " ");
    match status {
        CheckStatus::Skipped => format!("{DIM}{label:12}{DIM:#}{id} ({detail})"),
        CheckStatus::Passed => format!("{GOOD}{label:12}{GOOD:#}{id} ({seconds:.1} s)"),
        _ => format!(
            "{BAD}{label:12}{BAD:#}{id}\n{}",
            detail
                .lines()
                .map(|line| format!("    {line}\n"))
                .collect::<String>()
        ),
    }
}
