//! Adding and removing a skill.

use anyhow::{Result, bail};

use super::namesakes::{self, FormerName};
use super::relink;
use super::template::{self, TemplateValues};
use crate::change::plan::Plan;
use crate::model::skill::Skill;
use crate::model::{layout, name};
use crate::project::snapshot::Snapshot;
use crate::sources::install::free_folder;
use crate::text::{paths, prose};

/// Plans a new skill from the project's template. Returns the path of its SKILL.md.
pub(crate) fn add(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    typed: &TemplateValues,
) -> Result<String> {
    let language = snapshot.environment.message_language;
    let name = new_name(snapshot, plan, &typed.name)?;
    let folder = free_folder(snapshot, &name, &typed.category)?;
    let path = paths::child(&folder, layout::SKILL_FILE);

    let mut values = TemplateValues {
        name,
        triggers: tidy_triggers(&typed.triggers),
        ..typed.clone()
    };
    if values.description.trim().is_empty() {
        values.description = snapshot.language().word("unwritten-skill").to_owned();
        plan.note(language.message_with("skill-undescribed", &[("path", &path)]));
    }

    let text = template::render(snapshot, layout::SKILL_TEMPLATE, &values)?;
    plan.write(&path, template::with_frontmatter(&text, &values))?;
    plan.make_folder(&paths::child(&folder, layout::SUPPORT_FOLDER))?;

    // An installed skill of this name may have been deleted by hand.
    let stale_source = layout::source_of(&values.name);
    if plan.tree().exists(&stale_source) {
        log::debug!("{stale_source}: removed, as its skill is gone");
        plan.remove(&stale_source)?;
    }

    Ok(path)
}

/// Removes the skill's folder and records, and says where it is still named.
pub(crate) fn remove(snapshot: &Snapshot<'_>, plan: &mut Plan<'_>, skill: &Skill) -> Result<()> {
    let folder = skill.folder();
    if let Some(inner) = snapshot.catalog()?.nested_skill(skill) {
        bail!("{folder}: it holds another skill, {inner}; remove or move that one first");
    }

    let referrers = referrers(snapshot, plan, skill)?;
    if !referrers.is_empty() {
        plan.note(format!(
            "`{}` is still named in {}; edit that",
            skill.name,
            prose::short_list(&referrers, 5)
        ));
    }

    plan.remove(folder)?;
    plan.prune(paths::parent(folder), layout::SKILLS)?;

    let former = FormerName {
        name: &skill.name,
        path: &skill.path,
        new_name: None,
    };
    namesakes::update_records(snapshot, plan, &former)
}

/// The name that a new skill gets: the Agent Skills spec wants lower-case words and hyphens.
pub(super) fn new_name(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    typed: &str,
) -> Result<String> {
    name::check_new("skill", typed)?;
    let kebab = name::to_kebab(typed);
    name::check_new("skill", &kebab)?;

    if kebab != typed {
        let language = snapshot.environment.message_language;
        plan.note(language.message_with("skill-renamed", &[("name", &kebab), ("typed", typed)]));
    }
    Ok(kebab)
}

pub(super) fn tidy_triggers(triggers: &[String]) -> Vec<String> {
    triggers
        .iter()
        .map(|trigger| prose::one_line(trigger))
        .filter(|trigger| !trigger.is_empty())
        .collect()
}

/// The other files that link to `skill`, or name it in their flow.
fn referrers(snapshot: &Snapshot<'_>, plan: &mut Plan<'_>, skill: &Skill) -> Result<Vec<String>> {
    let mut referrers = relink::referrers(snapshot, plan, skill.folder())?;

    let folded = name::fold(&skill.name);
    for other in snapshot.catalog()?.all() {
        if other
            .flow
            .targets()
            .any(|target| name::fold(target) == folded)
        {
            referrers.push(other.path.clone());
        }
    }

    referrers.retain(|path| *path != skill.path);
    referrers.sort();
    referrers.dedup();
    Ok(referrers)
}
