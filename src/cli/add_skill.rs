//! `harness add-skill`

use anyhow::{Result, bail};
use serde_json::json;

use super::context::Context;
use super::{Status, prompt};
use crate::model::name;
use crate::scaffold::skill;
use crate::scaffold::template::Blanks;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Lower-case words joined by hyphens
    name: Option<String>,
    /// When to use the skill; agents choose by it
    #[arg(long, short, allow_hyphen_values = true)]
    description: Option<String>,
    /// A phrase that a user might say when they need it; repeat for more
    #[arg(long = "trigger", short, value_name = "PHRASE", allow_hyphen_values = true)]
    triggers: Vec<String>,
    /// A folder under Agent/skills to put it in, such as `ops` or `ops/cloud`
    #[arg(long, short)]
    category: Option<String>,
}

pub(super) fn run(context: &Context<'_>, arguments: &Arguments) -> Result<Status> {
    let disk = context.project()?;
    let name = match &arguments.name {
        Some(name) => name.clone(),
        None if context.may_ask() => prompt::text("Name", None, |it| name::check_new("skill", it))?,
        None => bail!("a skill needs a name; run `harness add-skill NAME --description TEXT`"),
    };
    let description = match &arguments.description {
        None if context.may_ask() => {
            prompt::text("When should an agent use it?", None, |_| Ok(()))?
        }
        given => given.clone().unwrap_or_default(),
    };
    let category =
        arguments.category.as_deref().unwrap_or_default().trim_end_matches('/').to_owned();
    let blanks = Blanks { name, description, triggers: arguments.triggers.clone(), category };
    let label = format!("add-skill {}", blanks.name);
    let change =
        context.change(&disk, &label, |snapshot, plan| skill::add(snapshot, plan, &blanks))?;
    let path = &change.value;
    Ok(context.tell(&change, &format!("Next: write the steps in {path}."), json!({ "path": path })))
}
