//! `harness skill set`

use anyhow::{Result, ensure};
use serde::Serialize;

use crate::cli::context::Context;
use crate::cli::exit::Status;
use crate::model::skill::Layer;
use crate::scaffold::skill_fields::{self, EditedSkill, NewFields};

#[derive(clap::Args)]
pub(in crate::cli) struct Arguments {
    /// The skill's name
    name: String,
    /// When to use the skill; it replaces the old description
    #[arg(long, short, allow_hyphen_values = true)]
    description: Option<String>,
    /// Add a phrase that a user might say when they need it; repeat for more
    #[arg(
        long = "trigger",
        short,
        value_name = "PHRASE",
        allow_hyphen_values = true
    )]
    triggers: Vec<String>,
    /// Take a phrase out of its triggers; repeat for more
    #[arg(
        long = "remove-trigger",
        value_name = "PHRASE",
        allow_hyphen_values = true
    )]
    removed_triggers: Vec<String>,
    /// Its category, such as `ops` or `ops/cloud`; the folder stays, and "" takes the key out
    #[arg(long, short)]
    category: Option<String>,
}

#[derive(Serialize)]
struct EditedSkillJson<'a> {
    name: &'a str,
    path: String,
    changed: &'a [&'static str],
}

pub(super) fn run(context: &Context<'_>, arguments: &Arguments) -> Result<Status> {
    let category = arguments.category.as_deref();
    let new = NewFields {
        description: arguments.description.as_deref(),
        added_triggers: &arguments.triggers,
        removed_triggers: &arguments.removed_triggers,
        category: category.map(|typed| typed.trim_end_matches('/')),
    };
    ensure!(
        !new.is_empty(),
        "there is nothing to set; give --description, --trigger, --remove-trigger or --category"
    );

    let disk = context.project()?;
    let label = format!("skill set {}", arguments.name);
    let change = context.change(&disk, &label, |snapshot, plan| {
        skill_fields::set(snapshot, plan, &arguments.name, &new)
    })?;

    let edited = &change.value;
    let fields = EditedSkillJson {
        name: &edited.skill.name,
        path: disk.openable(&edited.skill.path),
        changed: &edited.changed,
    };
    Ok(context.report(&change, &headline(edited), fields))
}

fn headline(EditedSkill { skill, changed }: &EditedSkill) -> String {
    let name = &skill.name;
    let fields = match &changed[..] {
        [] => return format!("There is nothing to change in `{name}`."),
        [only] => (*only).to_owned(),
        [others @ .., last] => format!("{} and {last}", others.join(", ")),
    };
    let reminder = match skill.layer {
        Layer::Archive => " It is still archived.",
        Layer::Isolation => " It is still isolated.",
        Layer::Hot | Layer::Normal | Layer::Dormant => "",
    };

    format!("Changed the {fields} of `{name}`.{reminder}")
}
