//! `harness skill show`

use std::path::Path;

use anyhow::{Result, anyhow, bail};
use serde_json::json;

use crate::cli::context::Context;
use crate::cli::exit::Status;
use crate::cli::printer;
use crate::cli::printer::BOLD;
use crate::model::layout;
use crate::model::skill::Layer;
use crate::model::skill_file::{SkillFile, Skipped};
use crate::project::disk::Disk;
use crate::project::scan;
use crate::text::{paths, prose};

pub(super) fn run(context: &Context<'_>, wanted: &str) -> Result<Status> {
    let disk = context.project_or_here();
    let path = locate(context, &disk, wanted)?;
    let shown = disk.relative(&path);
    if paths::is_within(&shown, layout::ISOLATED) {
        bail!("{shown}: this skill is isolated; `harness skill release` ends that");
    }
    let refuse = |skipped: Skipped| anyhow!("{shown}: {}", skipped.message);
    let file = scan::read_skill(&disk, &path).map_err(refuse)?;
    let skill = file.summary().map_err(refuse)?;
    let object = json!({
        "name": skill.name,
        "description": skill.description,
        "path": shown,
        "allowed_tools": file.allowed_tools(),
        "model": file.fields.text("model"),
        "triggers": file.triggers(),
        "extra": file.extra(),
        "body": file.body(),
    });
    context.printer.result(&object, || describe(&file, &shown));
    Ok(Status::FINE)
}

/// A name wins over a folder of that name, but not over a path.
fn locate(context: &Context<'_>, disk: &Disk, wanted: &str) -> Result<String> {
    let typed = paths::from_native(&context.absolute(Path::new(wanted)));
    let inside = paths::child(&typed, layout::SKILL_FILE);
    let as_file = [inside, typed]
        .into_iter()
        .find(|path| disk.tree().exists(path) && !disk.tree().is_folder(path));
    match as_file {
        Some(path) if wanted.contains('/') || paths::is_markdown(wanted) => return Ok(path),
        None if paths::is_markdown(wanted) && context.project().is_err() => {
            bail!("{wanted}: there is no such file; check the path")
        }
        _ => {}
    }
    let by_name = context.project().and_then(|disk| {
        let namespaces = context.read(&disk)?.namespaces()?;
        match namespaces.catalog.find(wanted)? {
            skill if skill.layer == Layer::Isolation => {
                bail!(
                    "{}: this skill is isolated; `harness skill release` ends that",
                    skill.path
                )
            }
            skill => Ok(skill.path.clone()),
        }
    });
    by_name.or_else(|error| as_file.ok_or(error))
}

fn describe(file: &SkillFile, path: &str) -> String {
    let facts = [
        ("name", file.name()),
        ("description", file.description()),
        ("path", path.to_owned()),
        ("triggers", file.triggers().join(", ")),
        ("tools", file.allowed_tools().join(", ")),
        ("model", file.fields.text("model").unwrap_or_default()),
    ];
    let known = facts.iter().filter(|(_, value)| !value.is_empty());
    let rows: Vec<_> = known
        .map(|(key, value)| vec![format!("{BOLD}{key}{BOLD:#}"), prose::one_line(value)])
        .collect();
    format!("{}\n{}", printer::table(&rows), file.body())
}
