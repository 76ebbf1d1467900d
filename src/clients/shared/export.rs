//! Asking a client for the conversations that it keeps in a database.

use std::fs::File;
use std::io::Seek;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::process::{limited, program};

const LONGEST_RUN: Duration = Duration::from_secs(60);

/// What the program prints, in a temporary file.
pub(crate) fn output_of(name: &str, arguments: &[&str], folder: &Path) -> Result<File> {
    let mut output = tempfile::tempfile()?;
    let mut command = program::command(name, folder);
    command
        .args(arguments)
        .stdin(Stdio::null())
        .stdout(output.try_clone()?)
        .stderr(Stdio::null());

    let shown = format!("`{name} {}`", arguments.join(" "));
    let status = limited::run(&mut command, LONGEST_RUN)
        .with_context(|| format!("{shown} can't be run"))?
        .with_context(|| format!("{shown} took over {} seconds", LONGEST_RUN.as_secs()))?;
    ensure!(status.success(), "{shown} failed ({status})");

    output.rewind()?;
    Ok(output)
}
