//! `harness completions`

use anyhow::Result;
use serde::Serialize;

use super::context::Context;
use super::exit::Status;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The shell that will load the script
    shell: clap_complete::Shell,
}

#[derive(Serialize)]
struct ScriptJson<'a> {
    script: &'a str,
}

pub(super) fn run(
    context: &Context<'_>,
    arguments: &Arguments,
    mut command: clap::Command,
) -> Result<Status> {
    let mut bytes = Vec::new();
    clap_complete::generate(arguments.shell, &mut command, "harness", &mut bytes);
    let script = String::from_utf8(bytes)?;

    context
        .printer
        .result(&ScriptJson { script: &script }, || script.clone());
    Ok(Status::FINE)
}
