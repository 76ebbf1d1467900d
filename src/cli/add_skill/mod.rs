//! `harness add-skill`

mod from;

use anyhow::{Result, bail};
use serde_json::json;

use super::context::Context;
use super::exit::Status;
use super::prompt;
use crate::model::name;
use crate::scaffold::skill;
use crate::scaffold::template::TemplateValues;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Lower-case words joined by hyphens; with --from, the skills to install
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// Install from a folder, or a git URL as URL[#REF[:FOLDER]]
    #[arg(long, value_name = "SRC", conflicts_with_all = ["description", "triggers"])]
    from: Option<String>,
    /// Install every skill of the source
    #[arg(long, requires = "from", conflicts_with = "names")]
    all: bool,
    /// Install the skill under this name
    #[arg(long = "as", value_name = "NAME", requires = "from")]
    rename: Option<String>,
    /// When to use the skill; agents choose by it
    #[arg(long, short, allow_hyphen_values = true)]
    description: Option<String>,
    /// A phrase that a user might say when they need it; repeat for more
    #[arg(
        long = "trigger",
        short,
        value_name = "PHRASE",
        allow_hyphen_values = true
    )]
    triggers: Vec<String>,
    /// A folder under Agent/skills to put it in, such as `ops` or `ops/cloud`
    #[arg(long, short)]
    category: Option<String>,
}

pub(super) fn run(context: &Context<'_>, arguments: &Arguments) -> Result<Status> {
    let disk = context.project()?;
    if let Some(source) = &arguments.from {
        return from::run(context, &disk, arguments, source);
    }
    let name = match &arguments.names[..] {
        [name] => name.clone(),
        [] if context.may_ask() => prompt::text("Name", None, |it| name::check_new("skill", it))?,
        _ => bail!(
            "a skill needs one name, without spaces; run `harness add-skill NAME --description TEXT`"
        ),
    };
    let description = match &arguments.description {
        None if context.may_ask() => {
            prompt::text("When should an agent use it?", None, |_| Ok(()))?
        }
        given => given.clone().unwrap_or_default(),
    };
    let category = arguments
        .category
        .as_deref()
        .unwrap_or_default()
        .trim_end_matches('/')
        .to_owned();
    let blanks = TemplateValues {
        name,
        description,
        triggers: arguments.triggers.clone(),
        category,
    };
    let label = format!("add-skill {}", blanks.name);
    let change = context.change(&disk, &label, |snapshot, plan| {
        skill::add(snapshot, plan, &blanks)
    })?;
    let path = &change.value;
    Ok(context.report(
        &change,
        &format!("Next: write the steps in {path}."),
        json!({ "path": path }),
    ))
}
