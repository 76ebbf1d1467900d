//! Keeping all of a command's output, and showing only what matters of it.

mod store;
mod summary;

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::Path;

use anyhow::Result;

pub(crate) use self::store::Capture;
use crate::process::{foreground, program};
use crate::project::local::LocalState;

/// How a captured command went. The exit codes are those that a shell would give.
pub(crate) enum CapturedRun {
    Ended { capture: Capture, exit_code: u8 },
    NotStarted { error: io::Error, exit_code: u8 },
}

/// Runs a program in `folder`, with its output going into a new capture.
pub(crate) fn run(
    local: &LocalState,
    folder: &Path,
    name: &OsStr,
    args: &[OsString],
) -> Result<CapturedRun> {
    let mut command = program::command(name, folder);
    command.args(args);

    let capture = Capture::begin(local)?;
    capture.attach(&mut command)?;

    match foreground::run(&mut command) {
        Ok(exit_code) => Ok(CapturedRun::Ended { capture, exit_code }),
        Err(error) => {
            capture.discard();
            let exit_code = foreground::exit_code_of_error(&error);
            Ok(CapturedRun::NotStarted { error, exit_code })
        }
    }
}
