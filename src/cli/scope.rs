//! `harness scope`

use anyhow::{Context as _, Result};
use serde_json::json;

use super::context::Context;
use super::exit::Status;
use super::printer;
use crate::policy::scope::{Scopes, Violation};
use crate::project::disk::Disk;
use crate::project::snapshot::Snapshot;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Whose claim [default: HARNESS_OWNER]
    #[arg(long, global = true)]
    owner: Option<String>,
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Claim the files that you will edit; exit 1 if another claim overlaps
    Claim {
        /// What you may edit, from the project's root; `*` crosses folders
        #[arg(long, value_name = "GLOB", required = true, num_args = 1..)]
        allow: Vec<String>,
        /// What must not change, even inside that
        #[arg(long, value_name = "GLOB", num_args = 1..)]
        protect: Vec<String>,
    },
    /// Find edits outside the scope, to protected or already dirty files, and since the checkpoint
    Check,
    /// Check, then accept the scope's files as they are now
    Checkpoint,
    /// List the claims
    List,
    /// Give up a claim
    Close,
}

pub(super) fn run(context: &Context<'_>, arguments: &Arguments) -> Result<Status> {
    let disk = context.project()?;
    let owner = arguments
        .owner
        .as_deref()
        .or(context.environment.variable("HARNESS_OWNER"));
    let owner = owner
        .filter(|it| !it.trim().is_empty())
        .context("say whose claim with `--owner`, or set HARNESS_OWNER");
    match &arguments.command {
        Command::List => list(context, &disk),
        Command::Check => {
            let violations = Scopes::load(&disk)?.check(&context.read(&disk)?, owner?, true)?;
            Ok(report(
                context,
                &violations,
                "Every edit is within the scope.",
            ))
        }
        Command::Checkpoint => {
            let owner = owner?;
            let violations = alter(context, &disk, "scope checkpoint", |snapshot, scopes| {
                let violations = scopes.check(snapshot, owner, false)?;
                violations
                    .is_empty()
                    .then(|| scopes.checkpoint(snapshot, owner))
                    .transpose()
                    .map(|_| violations)
            })?;
            Ok(report(context, &violations, "The checkpoint is set."))
        }
        Command::Claim { allow, protect } => {
            let owner = owner?;
            let clash = alter(context, &disk, "scope claim", |snapshot, scopes| {
                scopes.claim(snapshot, owner, allow, protect)
            })?;
            let object = json!({ "owner": owner, "conflict": clash.as_ref().map(|(other, glob)| json!({ "owner": other, "glob": glob })) });
            context.printer.result(&object, || match &clash {
                Some((other, glob)) => format!("Refused: `{other}` holds {glob}. Narrow the claim, or wait for `harness scope close --owner {other}`."),
                None => format!("`{owner}` holds {}.", allow.join(", ")),
            });
            Ok(Status::findings_if(clash.is_some()))
        }
        Command::Close => {
            let owner = owner?;
            alter(context, &disk, "scope close", |snapshot, scopes| {
                scopes.close(snapshot, owner)
            })?;
            context.printer.summary(&json!({ "owner": owner }), || {
                format!("`{owner}` holds nothing now.")
            });
            Ok(Status::FINE)
        }
    }
}

fn alter<T>(
    context: &Context<'_>,
    disk: &Disk,
    label: &str,
    change: impl Fn(&Snapshot<'_>, &mut Scopes) -> Result<T>,
) -> Result<T> {
    let change = context.change_without_sync(disk, label, |snapshot, plan| {
        let mut scopes = Scopes::load(disk)?;
        let value = change(snapshot, &mut scopes)?;
        scopes.save(plan).map(|()| value)
    })?;
    if context.dry_run {
        context
            .printer
            .note("this was a dry run, so nothing was written");
    }
    Ok(change.value)
}

fn report(context: &Context<'_>, violations: &[Violation], all_fine: &str) -> Status {
    let line = |it: &Violation| {
        let advice = match it.kind {
            "outside" => "changed outside the scope; revert it, or claim it",
            "protected" => "changed, though protected; restore it",
            "already-dirty" => {
                "held someone's uncommitted edits at the claim, and has changed; check with them"
            }
            _ => "changed since the checkpoint; if that was you, run `harness scope checkpoint`",
        };
        format!("{}: {advice}\n", it.path)
    };
    let text = || {
        if violations.is_empty() {
            all_fine.to_owned()
        } else {
            violations.iter().map(line).collect()
        }
    };
    context
        .printer
        .result(&json!({ "violations": violations }), text);
    Status::findings_if(!violations.is_empty())
}

fn list(context: &Context<'_>, disk: &Disk) -> Result<Status> {
    let claims = Scopes::load(disk)?.claims;
    let listed: Vec<_> = claims
        .iter()
        .map(|(owner, it)| json!({ "owner": owner, "allow": it.allow, "protect": it.protect }))
        .collect();
    let protects = |globs: &[String]| {
        if globs.is_empty() {
            String::new()
        } else {
            format!("protects {}", globs.join(" "))
        }
    };
    let rows: Vec<_> = claims
        .iter()
        .map(|(owner, it)| vec![owner.clone(), it.allow.join(" "), protects(&it.protect)])
        .collect();
    context.printer.result(&json!({ "claims": listed }), || {
        if rows.is_empty() {
            "There is no claim.".into()
        } else {
            printer::table(&rows)
        }
    });
    Ok(Status::FINE)
}
