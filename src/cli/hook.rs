//! `harness hook CLIENT`. It always exits 0, and on its own failure lets the call through.

use std::ffi::OsString;
use std::panic;
use std::path::Path;

use env_logger::Target;
use log::debug;

use super::flags::Global;
use super::printer::Printer;
use super::{context, logging};
use crate::clients;
use crate::hooks::{HookRequest, Route, log_file};
use crate::model::environment::Environment;
use crate::model::layout::MIB;

const LARGEST_PAYLOAD: u64 = 16 * MIB;

/// For `--help`. A real call is caught before clap, whose usage errors exit 2 and would block.
#[derive(clap::Args)]
pub(super) struct Arguments {
    #[arg(help = clients::names_of(|client| client.hooks.is_some()))]
    pub client: String,
    /// The call comes from a plugin. Beside a project's own hooks, only the first of them answers
    #[arg(long)]
    pub plugin: bool,
}

/// The route and the `-C` folder, if these arguments call a hook. Unknown flags are ignored.
pub(super) fn invocation(arguments: &[OsString]) -> Option<(Route<'_>, Option<&Path>)> {
    let mut words = Vec::new();
    let mut folder = None;
    let mut is_plugin = false;

    let mut rest = arguments.iter().skip(1);
    while let Some(argument) = rest.next() {
        match argument.to_str().unwrap_or_default() {
            "-h" | "--help" => return None,
            "-C" => folder = rest.next().map(Path::new),
            "--plugin" => is_plugin = true,
            "--color" => {
                rest.next();
            }
            flag if flag.starts_with('-') => {}
            word => words.push(word),
        }
    }

    let called_as = match words[..] {
        ["hook"] => "",
        ["hook", client, ..] => client,
        _ => return None,
    };
    Some((
        Route {
            called_as,
            is_plugin,
        },
        folder,
    ))
}

impl Arguments {
    pub(super) fn route(&self) -> Route<'_> {
        Route {
            called_as: &self.client,
            is_plugin: self.plugin,
        }
    }
}

pub(super) fn run(route: Route<'_>, folder: Option<&Path>) {
    // Read first, so that the client never meets a closed pipe.
    let input = context::read_stdin(LARGEST_PAYLOAD);
    let Ok(mut environment) = Environment::read() else {
        return;
    };
    environment.cwd = environment.cwd.join(folder.unwrap_or(Path::new("")));

    let log_level = logging::level(&environment);
    let request = HookRequest::read(route, input, environment);
    if let Some(level) = log_level {
        logging::start(level, log_target(&request));
    }

    // A panic is recorded for `doctor`, not shown. Its message could quote the prompt.
    panic::set_hook(Box::new(|panic| {
        if let Some(location) = panic.location() {
            debug!("panic at {location}");
        }
    }));

    if let Some(reply) = request.answer() {
        Printer::new(&Global::default()).object(&reply);
    }
}

/// Clients seldom show a hook's standard error, so the log goes into the project if it can.
fn log_target(request: &HookRequest<'_>) -> Target {
    match request.project().and_then(|root| log_file::open(&root)) {
        Some(file) => Target::Pipe(Box::new(file)),
        None => Target::Stderr,
    }
}
