//! Running a program as a shell would: without a time limit, and within reach of Ctrl-C.

use std::io::{self, ErrorKind};
use std::process::{Command, ExitStatus};

use super::logging;

const NOT_EXECUTABLE: u8 = 126;
const NOT_FOUND: u8 = 127;

/// Runs the command to its end, and returns the exit code that a shell would give.
pub(crate) fn run(command: &mut Command) -> io::Result<u8> {
    logging::log_program(command);

    let status = command.status()?;
    log::debug!("it ended with {status}");

    Ok(exit_code(status))
}

/// The exit code that a shell gives for a program that could not be started.
pub(crate) fn exit_code_of_error(error: &io::Error) -> u8 {
    match error.kind() {
        ErrorKind::NotFound => NOT_FOUND,
        _ => NOT_EXECUTABLE,
    }
}

fn exit_code(status: ExitStatus) -> u8 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return (128 + signal) as u8;
    }

    status
        .code()
        .and_then(|code| u8::try_from(code).ok())
        .unwrap_or(1)
}
