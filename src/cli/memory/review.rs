//! `harness memory review`

use anyhow::{Result, bail};
use serde_json::json;

use crate::cli::context::Context;
use crate::cli::exit::Status;
use crate::cli::{printer, prompt};
use crate::memory::proposal::{self, Proposal, Subject};
use crate::project::disk::Disk;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Accept these proposals, or `all`
    #[arg(long, value_name = "ID|all", value_delimiter = ',', num_args = 1..)]
    accept: Vec<String>,
    /// Reject these proposals, or `all`
    #[arg(long, value_name = "ID|all", value_delimiter = ',', num_args = 1..)]
    reject: Vec<String>,
    /// Accept an entry although another says nearly the same
    #[arg(long)]
    force: bool,
}

pub(super) fn run(
    context: &Context<'_>,
    disk: &Disk,
    persona: Option<&str>,
    arguments: &Arguments,
) -> Result<Status> {
    let (snapshot, (mut waiting, unreadable)) = (context.read(disk)?, proposal::waiting(disk));
    if persona.is_some() {
        let wanted = &snapshot.persona(persona)?.name;
        waiting.retain(
            |it| matches!(&it.subject, Subject::Entry { persona, .. } if persona == wanted),
        );
    }
    unreadable
        .iter()
        .for_each(|error| context.printer.warn(&format!("{error:#}")));
    let decisions = if !arguments.accept.is_empty() || !arguments.reject.is_empty() {
        by_flags(&waiting, arguments)?
    } else if context.may_ask() && !waiting.is_empty() {
        by_asking(context, waiting)?
    } else {
        return Ok(show(context, &waiting));
    };
    let change = context.change(disk, "memory review", |snapshot, plan| {
        let still_waiting = proposal::waiting(disk).0;
        let (mut settled, mut stuck) = (Vec::new(), Vec::new());
        for (proposal, accepts) in decisions
            .iter()
            .filter(|(it, _)| still_waiting.iter().any(|other| other.id == it.id))
        {
            // One that can't be carried out keeps waiting, and the rest go on.
            let mut attempt = plan.clone();
            let outcome = match accepts {
                true => proposal
                    .accept(snapshot, &mut attempt)
                    .map(|made| format!("accepted as {made}")),
                false => proposal
                    .discard(&mut attempt)
                    .map(|()| "rejected".to_owned()),
            };
            match outcome {
                Ok(outcome) => {
                    *plan = attempt;
                    settled.push(format!("{}: {outcome}", proposal.id));
                }
                Err(cause) => stuck.push(format!("{} keeps waiting: {cause:#}", proposal.id)),
            }
        }
        Ok((settled, stuck))
    })?;
    let (settled, stuck) = &change.value;
    stuck
        .iter()
        .for_each(|message| context.printer.warn(message));
    context.report(
        &change,
        &settled.join("\n"),
        json!({ "settled": settled, "stuck": stuck }),
    );
    Ok(Status::findings_if(!stuck.is_empty()))
}

fn show(context: &Context<'_>, waiting: &[Proposal]) -> Status {
    context
        .printer
        .result(&json!({ "proposals": waiting }), || match waiting {
            [] => "No proposal is waiting.".to_owned(),
            _ => waiting
                .iter()
                .map(|it| printer::coloured_diff(&it.describe()))
                .collect::<Vec<_>>()
                .join("\n"),
        });
    if !waiting.is_empty() {
        context
            .printer
            .note("nothing was changed; decide with `--accept ID|all` or `--reject ID|all`");
    }
    Status::FINE
}

/// An id beats `all`, so `--accept all --reject P-1` does what it says.
fn by_flags(waiting: &[Proposal], arguments: &Arguments) -> Result<Vec<(Proposal, bool)>> {
    let names = |ids: &[String], id: &str| ids.iter().any(|it| it.eq_ignore_ascii_case(id));
    for id in arguments.accept.iter().chain(&arguments.reject) {
        if names(&arguments.accept, id) && names(&arguments.reject, id) {
            bail!("`{id}` is both accepted and rejected; choose one");
        } else if id != "all" && !waiting.iter().any(|it| it.id.eq_ignore_ascii_case(id)) {
            bail!("there is no proposal `{id}`; `harness memory review` shows them");
        }
    }
    let decide = |proposal: &Proposal| {
        let named = [proposal.id.as_str(), "all"]
            .into_iter()
            .find(|id| names(&arguments.accept, id) || names(&arguments.reject, id))?;
        let mut proposal = proposal.clone();
        if let Subject::Entry { forced, .. } = &mut proposal.subject {
            *forced |= arguments.force;
        }
        Some((proposal, names(&arguments.accept, named)))
    };
    Ok(waiting.iter().filter_map(decide).collect())
}

fn by_asking(context: &Context<'_>, waiting: Vec<Proposal>) -> Result<Vec<(Proposal, bool)>> {
    let mut decisions = Vec::new();
    for mut proposal in waiting {
        loop {
            context
                .printer
                .aside(&printer::coloured_diff(&proposal.describe()));
            match (
                prompt::select("Keep it?", &["Accept", "Edit", "Reject", "Decide later"], 0)?,
                &mut proposal.subject,
            ) {
                (1, Subject::Entry { draft, .. }) => {
                    let fields = [
                        ("Category", &mut draft.category),
                        ("Trigger", &mut draft.trigger),
                        ("Content", &mut draft.content),
                        ("Reason", &mut draft.reason),
                    ];
                    for (label, value) in fields {
                        *value = prompt::text(label, Some(value), |_| Ok(()))?;
                    }
                }
                (1, Subject::Skill { text, .. }) => *text = prompt::in_editor(text)?,
                (3, _) => break,
                (choice, _) => break decisions.push((proposal, choice == 0)),
            }
        }
    }
    Ok(decisions)
}
