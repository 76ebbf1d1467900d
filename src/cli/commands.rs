//! The table of commands.

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use super::context::Context;
use super::exit::Status;
use super::flags::Global;
use super::{
    add_persona, add_rule, add_skill, audit, boot, capture, completions, connect, context,
    dispatch, doctor, explain, graph, guard, handoff, help, hook, import, init, lint, man, memory,
    merge_file, persona, quest, recall, route, scope, skill, status, sync, template, undo,
    uninstall, upgrade, verify,
};
use crate::model::layout::MIB;
use crate::scaffold::render;

/// Keeps what your coding agents must know in one place, and delivers it to them
#[derive(Parser)]
#[command(name = "harness", bin_name = "harness", version, max_term_width = 80)]
#[command(after_help = "\
`harness COMMAND --help` has that command's options, and more examples.
Exit status: 0 fine, 1 findings, 2 could not run.")]
pub(super) struct Cli {
    #[command(flatten)]
    pub global: Global,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Make a harness here, or adopt one that was made by hand
    Init(init::Arguments),
    /// Start a skill (the steps for one kind of task), or install one
    AddSkill(add_skill::Arguments),
    /// Start a persona: a role for the agent, with its own memory
    AddPersona(add_persona::Arguments),
    /// Add a rule that agents are told, or are held to
    AddRule(add_rule::Arguments),
    /// Copy in the repository's existing rules, commands and skills
    Import(import::Arguments),
    /// Show, start or file the quest: the task in Quest.md
    Quest(quest::Arguments),
    /// Make the indexes of skills, personas and rules match the files
    Sync(sync::Arguments),
    /// Check agents' instructions for faults and stale references
    Lint(lint::Arguments),
    /// Describe one of the checks of `lint`
    Explain(explain::Arguments),
    /// Show what each agent loads here; it works without a harness
    Status(status::Arguments),
    /// Draw what an agent reads, as a Mermaid chart
    Graph,
    /// Take back the last change
    Undo(undo::Arguments),
    /// Add the hooks by which an agent client, or git, calls harness
    Connect(connect::Arguments),
    /// Take those hooks out again
    Disconnect(connect::Arguments),
    /// Check the hooks, and say how to mend what is broken
    Doctor,
    /// Print what an agent reads at the start of a conversation
    Boot(boot::Arguments),
    /// Say whether an agent may run a command or make an edit
    Guard(guard::Arguments),
    /// Say from a transcript whether an agent followed the harness
    Audit(audit::Arguments),
    /// Answer a client's hook; the clients run this
    Hook(hook::Arguments),
    /// Find the skills that fit a task
    Recall(recall::Arguments),
    /// Add, find and review what agents remember
    Memory(memory::Arguments),
    /// List, show and manage skills
    #[command(subcommand)]
    Skill(skill::Command),
    /// List, choose and manage personas
    #[command(subcommand)]
    Persona(persona::Command),
    /// Merge in a newer version of the pack that `init` used
    Upgrade(upgrade::Arguments),
    /// Remove what harness made, and keep what you wrote
    Uninstall,
    /// Suggest a task's risk, persona, skills and stages
    Route(route::Arguments),
    /// Plan which agent does each stage of a task, or run one stage
    Dispatch(dispatch::Arguments),
    /// Run the checks that the change's risk calls for
    Verify(verify::Arguments),
    /// Claim files, so that agents working at once don't collide
    Scope(scope::Arguments),
    /// Run a command, print the gist of its output, and keep all of it
    Capture(capture::Arguments),
    /// Check or store an agent's brief or final report
    #[command(subcommand)]
    Handoff(handoff::Command),
    /// Start, check and inspect packs, the templates for `init`
    #[command(subcommand)]
    Template(template::Command),
    /// Print a completion script for a shell
    Completions(completions::Arguments),
    /// Print or write the manual pages
    Man(man::Arguments),
    // We start ourselves with this to render someone else's template under limits.
    #[command(name = render::COMMAND, hide = true)]
    RenderJob,
    // Git starts this as the merge driver that `connect git` registers.
    #[command(hide = true)]
    MergeFile(merge_file::Arguments),
}

impl Command {
    /// Whether the copy in git's folder is refreshed afterwards. It is not after what agents or git
    /// run all the time, or what needs no project. `init` and `uninstall` see to it themselves.
    pub(super) fn refreshes_backup(&self) -> bool {
        !matches!(
            self,
            Self::Capture(_)
                | Self::Completions(_)
                | Self::Explain(_)
                | Self::Guard(_)
                | Self::Hook(_)
                | Self::Init(_)
                | Self::Man(_)
                | Self::MergeFile(_)
                | Self::RenderJob
                | Self::Uninstall
        )
    }

    pub(super) fn run(&self, context: &Context<'_>) -> Result<Status> {
        match self {
            Self::Init(arguments) => init::run(context, arguments),
            Self::AddSkill(arguments) => add_skill::run(context, arguments),
            Self::AddPersona(arguments) => add_persona::run(context, arguments),
            Self::AddRule(arguments) => add_rule::run(context, arguments),
            Self::Import(arguments) => import::run(context, arguments),
            Self::Sync(arguments) => sync::run(context, arguments),
            Self::Lint(arguments) => lint::run(context, arguments),
            Self::Explain(arguments) => explain::run(context, arguments),
            Self::Status(arguments) => status::run(context, arguments),
            Self::Graph => graph::run(context),
            Self::Undo(arguments) => undo::run(context, arguments),
            Self::Connect(arguments) => connect::connect(context, arguments),
            Self::Disconnect(arguments) => connect::disconnect(context, arguments),
            Self::Doctor => doctor::run(context),
            Self::Boot(arguments) => boot::run(context, arguments),
            Self::Guard(arguments) => guard::run(context, arguments),
            Self::Audit(arguments) => audit::run(context, arguments),
            Self::Hook(arguments) => {
                hook::run(arguments.route(), Some(&context.environment.cwd));
                Ok(Status::FINE)
            }
            Self::Recall(arguments) => recall::run(context, arguments),
            Self::Memory(arguments) => memory::run(context, arguments),
            Self::Skill(command) => skill::run(context, command),
            Self::Persona(command) => persona::run(context, command),
            Self::Upgrade(arguments) => upgrade::run(context, arguments),
            Self::Uninstall => uninstall::run(context),
            Self::Route(arguments) => route::run(context, arguments),
            Self::Dispatch(arguments) => dispatch::run(context, arguments),
            Self::Verify(arguments) => verify::run(context, arguments),
            Self::Scope(arguments) => scope::run(context, arguments),
            Self::Capture(arguments) => capture::run(context, arguments),
            Self::Quest(arguments) => quest::run(context, arguments),
            Self::Handoff(command) => handoff::run(context, command),
            Self::Template(command) => template::run(context, command),
            Self::Completions(arguments) => completions::run(context, arguments, command()),
            Self::Man(arguments) => man::run(context, arguments, all()),
            Self::MergeFile(arguments) => merge_file::run(context, arguments),
            Self::RenderJob => {
                let job = context::read_stdin(256 * MIB)?;
                context.printer.raw(render::serve(&job)?.as_bytes());
                Ok(Status::FINE)
            }
        }
    }
}

pub(super) fn command() -> clap::Command {
    help::lay_out(Cli::command())
}

/// The main command, then each one below it, in the order of `--help`.
pub(super) fn all() -> Vec<clap::Command> {
    let mut main = command().disable_help_subcommand(true);
    main.build();

    let mut commands = vec![main.clone()];
    let names = help::GROUPS.iter().flat_map(|(_, names)| *names);
    for command in names.filter_map(|name| main.find_subcommand(name)) {
        commands.push(command.clone());
        commands.extend(command.get_subcommands().cloned());
    }
    commands
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_arguments_are_sound() {
        command().debug_assert();
    }
}
