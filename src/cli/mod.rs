//! The command line: one file per command, each taking arguments, making a call and printing.

mod add_persona;
mod add_rule;
mod add_skill;
mod audit;
mod backup;
mod boot;
mod capture;
mod commands;
mod completions;
mod connect;
mod context;
mod dispatch;
mod doctor;
mod exit;
mod explain;
mod flags;
#[cfg(test)]
mod generated;
mod graph;
mod guard;
mod handoff;
mod help;
mod hook;
mod import;
mod init;
mod init_found;
mod init_summary;
mod install;
mod lint;
mod logging;
mod man;
mod memory;
mod merge_file;
mod monorepo;
mod packs;
mod paint;
mod persona;
mod printer;
mod prompt;
mod quest;
mod recall;
mod recall_explanation;
mod report;
mod route;
mod rule_flags;
mod scope;
mod skill;
mod spinner;
mod status;
mod sync;
mod template;
mod undo;
mod uninstall;
mod upgrade;
mod verify;
mod vetting;
mod worktree;
mod writing;

use std::ffi::OsString;

use clap::FromArgMatches;

use self::commands::Cli;
use self::context::Context;
use self::exit::Status;
use self::printer::Printer;

/// Runs one command line, and returns its exit status.
pub(crate) fn run(arguments: &[OsString]) -> u8 {
    // Clap's usage errors exit 2, which would make a client block the agent's call.
    if let Some((route, folder)) = hook::invocation(arguments) {
        hook::run(route, folder);
        return Status::FINE.0;
    }

    let status = match parse(arguments) {
        Ok(cli) => run_command(&cli),
        Err(usage) => print_usage(&usage),
    };
    status.0
}

fn parse(arguments: &[OsString]) -> Result<Cli, clap::Error> {
    let matches = commands::command().try_get_matches_from(arguments)?;
    Cli::from_arg_matches(&matches)
}

/// Clap reports `--help` and `--version` as errors too, but prints those to stdout.
fn print_usage(usage: &clap::Error) -> Status {
    let _ = usage.print();
    if usage.use_stderr() {
        Status::REFUSED
    } else {
        Status::FINE
    }
}

fn run_command(cli: &Cli) -> Status {
    let printer = Printer::new(&cli.global);

    let outcome = Context::new(&cli.global, &printer).and_then(|context| {
        let status = cli.command.run(&context)?;
        if cli.command.refreshes_backup()
            && let Ok(disk) = context.project()
        {
            backup::refresh(&context, disk.root());
        }
        printer.finish()?;
        Ok(status)
    });

    outcome.unwrap_or_else(|error| {
        printer.error(&error);
        Status::REFUSED
    })
}
