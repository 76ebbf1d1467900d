//! The command line: one file per command, each taking arguments, making a call and printing.

mod add_persona;
mod add_skill;
mod audit;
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
mod hook;
mod init;
mod lint;
mod logging;
mod man;
mod memory;
mod packs;
mod paint;
mod persona;
mod printer;
mod prompt;
mod recall;
mod report;
mod route;
mod scope;
mod skill;
mod status;
mod sync;
mod template;
mod undo;
mod uninstall;
mod upgrade;
mod verify;
mod writing;

use std::ffi::OsString;

use clap::FromArgMatches;

use self::commands::Cli;
use self::context::Context;
use self::exit::Status;
use self::printer::Printer;

pub(crate) fn run(arguments: &[OsString]) -> u8 {
    if let Some((client, folder)) = hook::invocation(arguments) {
        hook::run(client, folder);
        return Status::FINE.0;
    }
    let parsed = commands::command().try_get_matches_from(arguments);
    let cli = match parsed.and_then(|matches| Cli::from_arg_matches(&matches)) {
        Ok(cli) => cli,
        Err(usage) => {
            let _ = usage.print();
            return if usage.use_stderr() {
                Status::REFUSED.0
            } else {
                Status::FINE.0
            };
        }
    };
    let printer = Printer::new(&cli.global);
    let outcome = Context::new(&cli.global, &printer).and_then(|context| cli.command.run(&context));
    match outcome.and_then(|status| printer.finish().map(|()| status)) {
        Ok(status) => status.0,
        Err(error) => {
            printer.error(&error);
            Status::REFUSED.0
        }
    }
}
