//! `harness memory`

mod distill;
mod propose;
mod read;
mod review;
mod write;

use anyhow::Result;

use super::context::Context;
use super::exit::Status;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Whose memory [default: the persona in use]
    #[arg(long, global = true)]
    persona: Option<String>,
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Add an entry yourself
    Add(write::EntryArguments),
    /// For agents: queue an entry, or a new or changed skill, for the user to review
    Propose(propose::Arguments),
    /// Accept, edit or reject what agents have proposed
    Review(review::Arguments),
    /// List the entries
    List,
    /// Find entries, the best match first
    Search(read::Search),
    /// Replace an entry; the old one stays, marked, and is no longer delivered
    Supersede(write::Superseding),
    /// Propose skills from solutions and corrections that were recalled three times or more
    Distill,
}

pub(super) fn run(context: &Context<'_>, arguments: &Arguments) -> Result<Status> {
    let (disk, persona) = (context.project()?, arguments.persona.as_deref());
    match &arguments.command {
        Command::Add(entry) => write::add(context, &disk, persona, entry),
        Command::Propose(proposing) => propose::run(context, &disk, persona, proposing),
        Command::Review(review) => review::run(context, &disk, persona, review),
        Command::List => read::list(context, &disk, persona),
        Command::Search(search) => read::search(context, &disk, persona, search),
        Command::Supersede(superseding) => write::supersede(context, &disk, persona, superseding),
        Command::Distill => distill::run(context, &disk, persona),
    }
}
