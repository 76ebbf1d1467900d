//! `harness completions`

use anyhow::Result;

use super::commands;
use super::context::Context;
use super::exit::Status;

#[derive(clap::Args)]
pub(super) struct Arguments {
    shell: clap_complete::Shell,
}

pub(super) fn run(context: &Context<'_>, arguments: &Arguments) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(
        arguments.shell,
        &mut commands::command(),
        "harness",
        &mut script,
    );
    let script = String::from_utf8(script)?;
    context
        .printer
        .result(&serde_json::json!({ "script": script }), || script.clone());
    Ok(Status::FINE)
}
