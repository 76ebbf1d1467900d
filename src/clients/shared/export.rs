//! Asking a client for the conversations that it keeps in a database.

use std::fs::File;
use std::io::Seek;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use log::debug;

use crate::process::limited;

const LONGEST_RUN: Duration = Duration::from_secs(60);

/// What the program prints, in a temporary file. `None` if it fails or takes too long.
pub(crate) fn output_of(program: &str, arguments: &[&str], folder: &Path) -> Option<File> {
    let mut output = tempfile::tempfile().ok()?;
    let mut command = Command::new(program);
    command
        .args(arguments)
        .current_dir(folder)
        .stdin(Stdio::null())
        .stdout(output.try_clone().ok()?)
        .stderr(Stdio::null());

    let status = limited::run(&mut command, LONGEST_RUN);
    if !matches!(&status, Ok(Some(status)) if status.success()) {
        debug!("`{program} {}` failed: {status:?}", arguments.join(" "));
        return None;
    }

    output.rewind().ok()?;
    Some(output)
}
