//! `harness add-persona`

use anyhow::Result;
use serde_json::json;

use super::context::Context;
use super::exit::Status;
use super::prompt;
use crate::model::name;
use crate::scaffold::persona;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The name of its folder under Agent/memory
    name: String,
    /// Which tasks it is for; agents choose by it
    #[arg(long, short, allow_hyphen_values = true)]
    description: Option<String>,
}

pub(super) fn run(context: &Context<'_>, arguments: &Arguments) -> Result<Status> {
    let disk = context.project()?;
    name::check_new("persona", &arguments.name)?;
    let description = match &arguments.description {
        None if context.may_ask() => prompt::text("Which tasks is it for?", None, |_| Ok(()))?,
        given => given.clone().unwrap_or_default(),
    };
    let change = context.change(
        &disk,
        &format!("add-persona {}", arguments.name),
        |snapshot, plan| persona::add(snapshot, plan, &arguments.name, &description),
    )?;
    let path = &change.value;
    Ok(context.report(
        &change,
        &format!("Next: write your rules for it in {path}."),
        json!({ "path": path }),
    ))
}
