//! `harness skill show`

use std::path::Path;

use anyhow::{Result, anyhow};
use serde::Serialize;
use serde_json::{Map, Value};

use crate::cli::context::Context;
use crate::cli::exit::Status;
use crate::cli::printer::{self, BOLD};
use crate::model::skill::Skill;
use crate::model::skill_file::Skipped;
use crate::project::disk::Disk;
use crate::project::{lookup, scan};
use crate::text::prose;

#[derive(Serialize)]
struct ShownSkill {
    name: String,
    description: String,
    path: String,
    allowed_tools: Vec<String>,
    model: Option<String>,
    triggers: Vec<String>,
    extra: Map<String, Value>,
    body: String,
}

pub(super) fn run(context: &Context<'_>, wanted: &str) -> Result<Status> {
    let disk = context.project_or_here();
    let as_path = context.located(&disk, Path::new(wanted));

    let path = lookup::find_skill(&disk, wanted, &as_path, || {
        // Outside a project, this fails with the advice to make one.
        context.project()?;
        context.read(&disk)
    })?;
    let skill = read(&disk, &path)
        .map_err(|skipped| anyhow!("{}: {}", disk.openable(&path), skipped.message))?;

    context.printer.result(&skill, || as_text(&skill));
    Ok(Status::FINE)
}

fn read(disk: &Disk, path: &str) -> Result<ShownSkill, Skipped> {
    let file = scan::read_skill(disk, path)?;
    let Skill {
        name, description, ..
    } = file.summary()?;

    Ok(ShownSkill {
        name,
        description,
        path: disk.openable(path),
        allowed_tools: file.allowed_tools(),
        model: file.fields.text("model"),
        triggers: file.triggers(),
        extra: file.extra(),
        body: file.body().to_owned(),
    })
}

/// A table of the facts that the skill has, then its body.
fn as_text(skill: &ShownSkill) -> String {
    let triggers = skill.triggers.join(", ");
    let tools = skill.allowed_tools.join(", ");
    let facts = [
        ("name", skill.name.as_str()),
        ("description", &skill.description),
        ("path", &skill.path),
        ("triggers", &triggers),
        ("tools", &tools),
        ("model", skill.model.as_deref().unwrap_or_default()),
    ];

    let rows: Vec<_> = facts
        .into_iter()
        .filter(|(_, value)| !value.is_empty())
        .map(|(label, value)| vec![format!("{BOLD}{label}{BOLD:#}"), prose::one_line(value)])
        .collect();

    format!("{}\n{}", printer::table(&rows), skill.body)
}
