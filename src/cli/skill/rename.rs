//! `harness skill rename`

use anyhow::Result;
use serde::Serialize;

use crate::cli::context::Context;
use crate::cli::exit::Status;
use crate::scaffold::rename::{self, SkillRename};

#[derive(Serialize)]
struct RenamedSkillJson<'a> {
    name: &'a str,
    folder: String,
}

pub(super) fn run(context: &Context<'_>, name: &str, new_name: &str) -> Result<Status> {
    let disk = context.project()?;

    let label = format!("skill rename {name} {new_name}");
    let change = context.change(&disk, &label, |snapshot, plan| {
        rename::plan_one(snapshot, plan, name, new_name)
    })?;
    let SkillRename { old, new, .. } = &change.value;

    // The history is copied, so that it is still there if the rename is undone.
    context.note_usage(&change.disk, |usage| {
        if let Some(history) = usage.skills.get(old).cloned() {
            usage.skills.insert(new.clone(), history);
        }
    });

    let fields = RenamedSkillJson {
        name: new,
        folder: change.value.new_folder(),
    };
    Ok(context.report(
        &change,
        &format!("The skill is now called `{new}`."),
        fields,
    ))
}
