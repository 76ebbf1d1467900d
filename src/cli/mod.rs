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
mod explain;
#[cfg(test)]
mod generated;
mod graph;
mod guard;
mod handoff;
mod hook;
mod init;
mod lint;
mod man;
mod memory;
mod packs;
mod paint;
mod persona;
mod printer;
mod prompt;
mod recall;
mod route;
mod scope;
mod skill;
mod status;
mod sync;
mod telling;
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
use self::printer::Printer;

/// The exit status of a command that ran.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Status(u8);

impl Status {
    const FINE: Self = Self(0);
    const FINDINGS: Self = Self(1);
    const REFUSED: Self = Self(2);

    fn findings_if(found: bool) -> Self {
        if found { Self::FINDINGS } else { Self::FINE }
    }
}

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
