//! `harness quest`

mod change;
mod list;
mod show;

use anyhow::Result;

use super::context::Context;
use super::exit::Status;
use crate::project::snapshot::Snapshot;
use crate::quest::worktrees;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// File the current quest, and start the next
    New {
        /// What should be done; `-` reads it from standard input
        #[arg(required = true, value_name = "TEXT")]
        words: Vec<String>,
    },
    /// File the current quest, and leave Quest.md without one
    Done,
    /// List the past quests, the newest first
    List,
    /// Find past quests by their words, the best match first
    Search {
        /// The words to look for
        #[arg(required = true)]
        words: Vec<String>,
    },
    /// File the current quest, and bring a past one back
    Reopen {
        /// Its id, or a part that no other id has
        id: String,
    },
}

pub(super) fn run(context: &Context<'_>, arguments: &Arguments) -> Result<Status> {
    let disk = context.project()?;
    let context = &context.speaking_in(&disk)?;

    let status = match &arguments.command {
        None => show::run(context, &disk),
        Some(Command::New { words }) => change::start(context, &disk, &words.join(" ")),
        Some(Command::Done) => change::finish(context, &disk),
        Some(Command::List) => list::all(context, &disk),
        Some(Command::Search { words }) => list::search(context, &disk, &words.join(" ")),
        Some(Command::Reopen { id }) => change::reopen(context, &disk, id),
    }?;

    if !context.dry_run
        && let Err(error) = worktrees::keep_copy(&Snapshot::load(&disk, &context.environment)?)
    {
        let warning = format!("no copy of this worktree's quest is kept: {error:#}");
        context.printer.warn(&warning);
    }
    Ok(status)
}
