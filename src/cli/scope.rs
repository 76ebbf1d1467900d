//! `harness scope`

use anyhow::{Result, bail};
use serde::Serialize;

use super::context::Context;
use super::exit::Status;
use super::printer;
use crate::policy::scope::{self, ClaimConflict, Scopes, Violation, ViolationKind};
use crate::project::disk::Disk;
use crate::project::snapshot::Snapshot;
use crate::text::paths;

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

#[derive(Serialize)]
struct ClaimedJson<'a> {
    owner: &'a str,
    conflict: Option<&'a ClaimConflict>,
}

#[derive(Serialize)]
struct ClosedJson<'a> {
    owner: &'a str,
}

#[derive(Serialize)]
struct ViolationsJson<'a> {
    violations: &'a [Violation],
}

#[derive(Serialize)]
struct ClaimsJson<'a> {
    claims: Vec<ClaimJson<'a>>,
}

#[derive(Serialize)]
struct ClaimJson<'a> {
    owner: &'a str,
    allow: &'a [String],
    protect: &'a [String],
    /// Only for a claim that was made in another work tree.
    #[serde(skip_serializing_if = "Option::is_none")]
    worktree: Option<String>,
}

pub(super) fn run(context: &Context<'_>, arguments: &Arguments) -> Result<Status> {
    let disk = context.project()?;

    match &arguments.command {
        Command::Claim { allow, protect } => {
            claim(context, &disk, arguments.owner(context)?, allow, protect)
        }
        Command::Check => check(context, &disk, arguments),
        Command::Checkpoint => checkpoint(context, &disk, arguments.owner(context)?),
        Command::List => list(context, &disk),
        Command::Close => close(context, &disk, arguments.owner(context)?),
    }
}

impl Arguments {
    fn owner<'a>(&'a self, context: &'a Context<'_>) -> Result<&'a str> {
        let from_environment = context.environment.variable("HARNESS_OWNER");

        match self.owner.as_deref().or(from_environment) {
            Some(owner) if !owner.trim().is_empty() => Ok(owner),
            _ => bail!("say whose claim with `--owner`, or set HARNESS_OWNER"),
        }
    }
}

fn claim(
    context: &Context<'_>,
    disk: &Disk,
    owner: &str,
    allow: &[String],
    protect: &[String],
) -> Result<Status> {
    let conflict = change_scopes(context, disk, "scope claim", |scopes| {
        scopes.claim(owner, allow, protect)
    })?;

    let json = ClaimedJson {
        owner,
        conflict: conflict.as_ref(),
    };
    context.printer.result(&json, || match &conflict {
        Some(conflict) => refusal(conflict),
        None => format!("`{owner}` holds {}.", allow.join(", ")),
    });

    Ok(Status::findings_if(conflict.is_some()))
}

fn refusal(conflict: &ClaimConflict) -> String {
    let ClaimConflict {
        owner,
        glob,
        worktree,
    } = conflict;
    let place = match worktree {
        Some(folder) => format!(", in {folder}"),
        None => String::new(),
    };

    format!(
        "Refused: `{owner}` holds {glob}{place}. \
         Narrow the claim, or wait for `harness scope close --owner {owner}`."
    )
}

fn check(context: &Context<'_>, disk: &Disk, arguments: &Arguments) -> Result<Status> {
    let scopes = Scopes::load(&context.read(disk)?)?;
    let owner = arguments.owner(context)?;

    let violations = scopes.check(owner)?;
    if let Some(folder) = scopes.checked_elsewhere(owner) {
        let note = format!(
            "`{owner}` works in {}, so that is checked",
            folder.display()
        );
        context.printer.note(&note);
    }

    let all_fine = "Every edit is within the scope.";
    Ok(print_violations(context, &violations, all_fine))
}

fn checkpoint(context: &Context<'_>, disk: &Disk, owner: &str) -> Result<Status> {
    let violations = change_scopes(context, disk, "scope checkpoint", |scopes| {
        scopes.checkpoint(owner)
    })?;

    let all_fine = "The checkpoint is set.";
    Ok(print_violations(context, &violations, all_fine))
}

fn list(context: &Context<'_>, disk: &Disk) -> Result<Status> {
    let scopes = Scopes::load(&Snapshot::load_leniently(disk, &context.environment)?)?;

    let claims = scopes.all().map(|held| ClaimJson {
        owner: held.owner,
        allow: &held.claim.allow,
        protect: &held.claim.protect,
        worktree: held.elsewhere.map(paths::from_native),
    });
    let json = ClaimsJson {
        claims: claims.collect(),
    };

    context.printer.result(&json, || claims_text(&json.claims));
    Ok(Status::FINE)
}

fn close(context: &Context<'_>, disk: &Disk, owner: &str) -> Result<Status> {
    change_scopes(context, disk, "scope close", |scopes| scopes.close(owner))?;

    context.printer.summary(&ClosedJson { owner }, || {
        format!("`{owner}` holds nothing now.")
    });
    Ok(Status::FINE)
}

/// Loads the claims, applies `edit` and stores them, all as one change.
fn change_scopes<T>(
    context: &Context<'_>,
    disk: &Disk,
    label: &str,
    edit: impl Fn(&mut Scopes) -> Result<T>,
) -> Result<T> {
    let _lock = (!context.dry_run).then(|| scope::lock_repository(disk.work_root()));

    let change = context.change_without_sync(disk, label, |snapshot, plan| {
        let mut scopes = Scopes::load(snapshot)?;
        let value = edit(&mut scopes)?;
        scopes.save(plan)?;
        Ok(value)
    })?;

    if context.dry_run {
        context
            .printer
            .note("this was a dry run, so nothing was written");
    }

    Ok(change.value)
}

fn print_violations(context: &Context<'_>, violations: &[Violation], all_fine: &str) -> Status {
    context.printer.result(&ViolationsJson { violations }, || {
        if violations.is_empty() {
            all_fine.to_owned()
        } else {
            violations.iter().map(violation_line).collect()
        }
    });

    Status::findings_if(!violations.is_empty())
}

fn violation_line(violation: &Violation) -> String {
    let advice = match violation.kind {
        ViolationKind::Outside => "changed outside the scope; revert it, or claim it",
        ViolationKind::Protected => "changed, though protected; restore it",
        ViolationKind::AlreadyDirty => {
            "held someone's uncommitted edits at the claim, and has changed; check with them"
        }
        ViolationKind::Drift => {
            "changed since the checkpoint; if that was you, run `harness scope checkpoint`"
        }
    };

    format!("{}: {advice}\n", violation.path)
}

fn claims_text(claims: &[ClaimJson<'_>]) -> String {
    if claims.is_empty() {
        return "There is no claim.".to_owned();
    }

    let rows: Vec<Vec<String>> = claims.iter().map(claim_row).collect();
    printer::table(&rows)
}

fn claim_row(claim: &ClaimJson<'_>) -> Vec<String> {
    let protects = match claim.protect {
        [] => String::new(),
        globs => format!("protects {}", globs.join(" ")),
    };

    let mut row = vec![claim.owner.to_owned(), claim.allow.join(" "), protects];
    row.extend(claim.worktree.iter().map(|folder| format!("in {folder}")));
    row
}
