//! `harness skill`

mod copies;
mod layers;
mod list;
mod outcome;
mod remove;
mod rename;
mod report;
mod set;
mod show;
mod tidy;
mod update;

use anyhow::Result;

use super::context::Context;
use super::exit::Status;
use crate::library::moves::LayerMove;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// List the active skills, and those that are shadowed, conflicting or unreadable
    List(list::Arguments),
    /// Show one skill; a file needs no project
    Show {
        /// The skill's name, or the path of a SKILL.md
        #[arg(value_name = "NAME|FILE")]
        name: String,
    },
    /// Change a skill's description, triggers or category, and no other byte of its file
    Set(set::Arguments),
    /// Rename a skill: its folder, its field, and the links and flows that name it
    Rename {
        /// Its present name
        name: String,
        /// The name that it gets
        new_name: String,
    },
    /// Remove a skill's folder; `undo` brings it back
    Remove {
        /// The skill's name
        name: String,
    },
    /// Merge in what has changed at the source of skills that were installed with `--from`
    Update(update::Arguments),
    /// Compare the copies in the clients' own skill folders with ours
    Copies,
    /// Keep a skill in the skills index itself, and never archive it
    Pin {
        /// The skill's name
        name: String,
    },
    /// Make a pinned skill a normal one
    Unpin {
        /// The skill's name
        name: String,
    },
    /// Make a skill dormant: the index gives only its name
    Shelve {
        /// The skill's name
        name: String,
    },
    /// Move a skill out of the index; `recall` still finds it
    Archive {
        /// The skill's name
        name: String,
    },
    /// Bring back a dormant or archived skill
    Restore {
        /// The skill's name
        name: String,
    },
    /// Keep agents from finding or reading a skill
    Isolate {
        /// The skill's name
        name: String,
        /// Why; it is shown before a release
        #[arg(long)]
        reason: Option<String>,
    },
    /// End a skill's isolation
    Release {
        /// The skill's name
        name: String,
    },
    /// Record how a use of a skill went
    Outcome {
        /// The skill's name
        name: String,
        /// Whether it did the job
        outcome: outcome::OutcomeArgument,
        /// The task; after a success, recall learns its words [default: the prompt that the skill
        /// was loaded for]
        #[arg(long, allow_hyphen_values = true)]
        task: Option<String>,
    },
    /// Show each skill's use, tags and score, and near-duplicates
    Report,
    /// Propose putting idle skills away, and do it on consent
    Tidy,
}

pub(super) fn run(context: &Context<'_>, command: &Command) -> Result<Status> {
    match command {
        Command::List(arguments) => list::run(context, arguments),
        Command::Show { name } => show::run(context, name),
        Command::Set(arguments) => set::run(context, arguments),
        Command::Rename { name, new_name } => rename::run(context, name, new_name),
        Command::Remove { name } => remove::run(context, name),
        Command::Pin { name } => layers::run(context, name, &LayerMove::Pin),
        Command::Unpin { name } => layers::run(context, name, &LayerMove::Unpin),
        Command::Shelve { name } => layers::run(context, name, &LayerMove::Shelve),
        Command::Archive { name } => layers::run(context, name, &LayerMove::Archive),
        Command::Restore { name } => layers::run(context, name, &LayerMove::Restore),
        Command::Isolate { name, reason } => {
            layers::run(context, name, &LayerMove::Isolate(reason.clone()))
        }
        Command::Release { name } => layers::run(context, name, &LayerMove::Release),
        Command::Outcome {
            name,
            outcome,
            task,
        } => outcome::run(context, name, *outcome, task.as_deref()),
        Command::Update(arguments) => update::run(context, arguments),
        Command::Copies => copies::run(context),
        Command::Report => report::run(context),
        Command::Tidy => tidy::run(context),
    }
}
