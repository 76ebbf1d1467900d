//! Finding the one SKILL.md that a user means by a name or a path.

use std::path::Path;

use anyhow::{Result, anyhow, bail};
use log::debug;

use super::disk::Disk;
use super::snapshot::Snapshot;
use crate::model::layout;
use crate::model::skill::Layer;
use crate::text::paths;

/// The path of the skill that `wanted` means, unless that skill is isolated.
///
/// `as_path` is `wanted` taken as a path from the working folder. A name wins over a folder of that
/// name, but not over a path. `load_project` is called only for a name, as a file needs no project.
pub(crate) fn find_skill<'a>(
    disk: &Disk,
    wanted: &str,
    as_path: &Path,
    load_project: impl FnOnce() -> Result<Snapshot<'a>>,
) -> Result<String> {
    let is_markdown = paths::is_markdown(wanted);

    let path = match skill_file_at(disk, as_path) {
        Some(file) if is_markdown || wanted.contains('/') => file,
        None if is_markdown && !disk.is_project() => {
            bail!("{wanted}: there is no such file; check the path")
        }
        file => load_project()
            .and_then(|snapshot| find_by_name(&snapshot, wanted))
            .or_else(|error| file.ok_or(error))?,
    };
    debug!("`{wanted}` means {path}");

    let relative = disk.relative(&path);
    if paths::is_within(&relative, layout::ISOLATED) {
        return Err(isolated(&relative));
    }

    Ok(path)
}

/// The SKILL.md in the folder at `path`, or else the file at `path` itself.
fn skill_file_at(disk: &Disk, path: &Path) -> Option<String> {
    let path = paths::from_native(path);

    [paths::child(&path, layout::SKILL_FILE), path]
        .into_iter()
        .find(|file| disk.tree().exists(file) && !disk.tree().is_folder(file))
}

fn find_by_name(snapshot: &Snapshot<'_>, wanted: &str) -> Result<String> {
    let namespaces = snapshot.namespaces()?;
    let skill = namespaces.catalog.find(wanted)?;

    if skill.layer == Layer::Isolation {
        return Err(isolated(&skill.path));
    }

    Ok(skill.path.clone())
}

fn isolated(path: &str) -> anyhow::Error {
    anyhow!("{path}: this skill is isolated; `harness skill release` ends that")
}
