//! `harness skill list`

use anyhow::Result;
use serde_json::json;

use crate::cli::context::Context;
use crate::cli::exit::Status;
use crate::cli::printer;
use crate::model::layout;
use crate::model::skill::{Layer, Skill};
use crate::project::namespaces::Namespaces;
use crate::text::{paths, prose, visible};

#[derive(clap::Args)]
pub(in crate::cli) struct Arguments {
    /// Also list archived and isolated skills
    #[arg(long)]
    all: bool,
}

pub(super) fn run(context: &Context<'_>, arguments: &Arguments) -> Result<Status> {
    let disk = context.project()?;
    let Namespaces {
        mut catalog,
        mut shadowed,
    } = context.read(&disk)?.namespaces()?;
    if arguments.all {
        catalog.active.append(&mut catalog.inactive);
    }
    let own_paths = catalog.active.iter_mut().map(|it| &mut it.path);
    let others = shadowed
        .iter_mut()
        .map(|it| &mut it.path)
        .chain(catalog.skipped.iter_mut().map(|it| &mut it.path));
    for path in own_paths
        .chain(others)
        .chain(catalog.conflicts.iter_mut().flat_map(|it| &mut it.paths))
    {
        *path = disk.relative(path);
    }
    let describe = |it: &Skill| json!({ "name": it.name, "description": it.description, "path": it.path, "layer": it.layer, "manual": it.is_manual });
    let object = json!({
        "skills": catalog.active.iter().map(describe).collect::<Vec<_>>(),
        "skipped": catalog.skipped,
        "shadowed": shadowed,
        "conflicts": catalog.conflicts,
    });
    context.printer.result(&object, || {
        let mut text = printer::table(&catalog.active.iter().map(row).collect::<Vec<_>>());
        let shadowed = shadowed
            .iter()
            .map(|it| format!("shadowed: {} at {}\n", it.name, it.path));
        let twins = catalog
            .conflicts
            .iter()
            .map(|it| format!("conflict: {} at {}\n", it.name, it.paths.join(", ")));
        let skipped = catalog
            .skipped
            .iter()
            .map(|it| format!("skipped: {}: {}\n", it.path, it.message));
        for remark in shadowed.chain(twins).chain(skipped) {
            text += &format!("{}\n", visible::line(remark.trim_end()));
        }
        if text.is_empty() {
            "No skills yet. `harness add-skill NAME` starts one.".into()
        } else {
            text
        }
    });
    Ok(Status::FINE)
}

fn row(skill: &Skill) -> Vec<String> {
    let place = match skill.layer {
        _ if !paths::is_within(&skill.path, layout::SKILLS) => paths::parent(skill.folder()),
        Layer::Normal if skill.is_manual => "manual",
        Layer::Normal => "",
        other => other.name(),
    };
    vec![
        prose::one_line(&skill.name),
        place.to_owned(),
        prose::shorten(&prose::one_line(&skill.description), 24),
    ]
}
