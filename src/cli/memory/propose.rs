//! `harness memory propose`

use std::path::PathBuf;

use anyhow::Result;

use super::write::{Admitted, EntryArguments, admitted};
use crate::cli::context::Context;
use crate::cli::exit::Status;
use crate::memory::proposal::{self, Subject};
use crate::memory::{Memory, gates};
use crate::project::disk::Disk;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    entry: EntryArguments,
    /// The entry that this one would replace
    #[arg(long, value_name = "ID")]
    supersedes: Option<String>,
    /// Propose this skill, new or changed, instead of an entry
    #[arg(
        long,
        value_name = "NAME",
        requires = "file",
        conflicts_with = "content"
    )]
    skill: Option<String>,
    /// The whole proposed SKILL.md; `-` reads standard input
    #[arg(long, requires = "skill")]
    file: Option<PathBuf>,
}

pub(super) fn run(
    context: &Context<'_>,
    disk: &Disk,
    persona: Option<&str>,
    it: &Arguments,
) -> Result<Status> {
    let skill = it.skill.as_ref().zip(
        it.file
            .as_ref()
            .map(|file| context.read_text(file))
            .transpose()?,
    );
    let draft = it.entry.draft(it.supersedes.as_ref());
    let change = context.change_without_sync(
        disk,
        "memory propose",
        |snapshot, plan| -> Result<Admitted> {
            let now = snapshot.environment.now;
            if let Some((name, text)) = &skill {
                return proposal::file(
                    plan,
                    proposal::for_skill(snapshot, name, text, &draft.reason)?,
                    now,
                )
                .map(Ok);
            }
            let memory = Memory::load(disk, snapshot.persona(persona)?)?;
            gates::check_form(disk, &memory, &draft)?;
            let waiting = proposal::waiting(disk).0;
            let others = waiting.iter().filter_map(|it| match &it.subject {
                Subject::Entry { persona, draft, .. } if *persona == memory.persona.name => {
                    Some((it.id.as_str(), draft))
                }
                _ => None,
            });
            if let Some(known) = gates::duplicate(&memory, &others.collect::<Vec<_>>(), &draft)
                .filter(|_| !it.entry.force)
            {
                return Ok(Err(known));
            }
            let subject = Subject::Entry {
                persona: memory.persona.name.clone(),
                forced: it.entry.force,
                draft: draft.clone(),
            };
            proposal::file(plan, subject, now).map(Ok)
        },
    )?;
    Ok(admitted(context, &change, |id| {
        format!("Proposed as {id}. The user decides with `harness memory review`.")
    }))
}
