//! `harness memory`

mod add;
mod distill;
mod draft;
mod entry_json;
mod list;
mod propose;
mod review;
mod search;
mod supersede;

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
    Add(draft::DraftArguments),
    /// For agents: queue an entry, or a new or changed skill, for the user to review
    Propose(propose::Arguments),
    /// Accept, edit or reject what agents have proposed
    Review(review::Arguments),
    /// List the entries
    List,
    /// Find entries, the best match first
    Search(search::Arguments),
    /// Replace an entry; the old one stays, marked, and is no longer delivered
    Supersede(supersede::Arguments),
    /// Propose skills from solutions and corrections that were recalled three times or more
    Distill,
}

pub(super) fn run(context: &Context<'_>, arguments: &Arguments) -> Result<Status> {
    let disk = &context.project()?;
    let persona = arguments.persona.as_deref();

    match &arguments.command {
        Command::Add(arguments) => add::run(context, disk, persona, arguments),
        Command::Propose(arguments) => propose::run(context, disk, persona, arguments),
        Command::Review(arguments) => review::run(context, disk, persona, arguments),
        Command::List => list::run(context, disk, persona),
        Command::Search(arguments) => search::run(context, disk, persona, arguments),
        Command::Supersede(arguments) => supersede::run(context, disk, persona, arguments),
        Command::Distill => distill::run(context, disk, persona),
    }
}
