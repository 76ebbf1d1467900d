//! `template new`: starting a pack of one's own.

use anyhow::{Result, bail};

use super::pack::{MANIFEST, PackLayer};
use crate::change::plan::Plan;
use crate::model::toml_file;

/// The small example in `templates/`.
const STARTER: &str = "starter";
/// A folder that holds nothing else counts as empty.
const BOOKKEEPING: [&str; 2] = [".git", ".harness"];

/// Plans a pack at the root of the plan: a copy of a built-in one, or else a small example.
pub(crate) fn plan(plan: &mut Plan<'_>, name: &str, copy_of: Option<&str>) -> Result<()> {
    let children = plan.tree().names("")?;
    if children
        .iter()
        .any(|child| !BOOKKEEPING.contains(&child.as_str()))
    {
        bail!("{name}: this folder is not empty; name a new one");
    }

    for (path, file) in PackLayer::built_in(copy_of.unwrap_or(STARTER))?.files {
        plan.write(&path, file.bytes)?;
    }

    plan.edit(MANIFEST, |text| {
        toml_file::with_setting(text, "name", Some(name.into()))
    })
}
