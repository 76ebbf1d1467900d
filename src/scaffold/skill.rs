//! Adding and removing a skill.

use anyhow::{Result, bail};

use super::namesakes::{self, Leaving};
use super::relink;
use super::template::{self, TemplateValues};
use crate::change::plan::Plan;
use crate::model::catalog::Catalog;

use crate::model::skill::Skill;
use crate::model::{layout, name};
use crate::project::snapshot::Snapshot;
use crate::text::{paths, prose};

/// The name that a new skill gets: the Agent Skills spec wants lower-case words and hyphens.
pub(crate) fn new_name(plan: &mut Plan<'_>, typed: &str) -> Result<String> {
    name::check_new("skill", typed)?;
    let kebab = name::to_kebab(typed);
    name::check_new("skill", &kebab)?;
    if kebab != typed {
        plan.note(format!(
            "named it `{kebab}`, as clients expect; `{typed}` finds it too"
        ));
    }
    Ok(kebab)
}

/// The folder for a new skill, if the name and the place are both free.
pub(crate) fn free_folder(snapshot: &Snapshot<'_>, name: &str, category: &str) -> Result<String> {
    if !category.is_empty() {
        name::check_category(category)?;
    }
    snapshot.catalog()?.check_free(name, None)?;
    let folder = paths::child(&paths::child(layout::SKILLS, category), name);
    if snapshot.tree.exists(&folder) && !snapshot.tree.list(&folder).is_ok_and(|it| it.is_empty()) {
        bail!("{folder}: it exists already; choose another name or category");
    }
    Ok(folder)
}

/// Returns the path of the new SKILL.md.
pub(crate) fn add(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    blanks: &TemplateValues,
) -> Result<String> {
    let mut blanks = TemplateValues {
        name: new_name(plan, &blanks.name)?,
        ..blanks.clone()
    };
    let folder = free_folder(snapshot, &blanks.name, &blanks.category)?;
    let path = paths::child(&folder, layout::SKILL_FILE);
    if blanks.description.trim().is_empty() {
        snapshot
            .language()
            .word("unwritten-skill")
            .clone_into(&mut blanks.description);
        plan.note(format!(
            "{path}: write its description, since agents choose skills by it"
        ));
    }
    blanks.triggers = blanks
        .triggers
        .iter()
        .map(|it| prose::one_line(it))
        .filter(|it| !it.is_empty())
        .collect();
    let text = template::render(snapshot, layout::SKILL_TEMPLATE, &blanks)?;
    plan.write(&path, template::with_frontmatter(&text, &blanks))?;
    plan.make_folder(&paths::child(&folder, layout::SUPPORT_FOLDER))?;
    // An earlier skill of this name may have been deleted by hand.
    if plan.tree().exists(&layout::source_of(&blanks.name)) {
        plan.remove(&layout::source_of(&blanks.name))?;
    }
    Ok(path)
}

pub(crate) fn remove(snapshot: &Snapshot<'_>, plan: &mut Plan<'_>, skill: &Skill) -> Result<()> {
    let (catalog, folder) = (snapshot.catalog()?, skill.folder());
    if let Some(inner) = catalog.nested_skill(skill) {
        bail!("{folder}: it holds another skill, {inner}; remove or move that one first");
    }
    let mut referrers = relink::referrers(snapshot, plan, folder)?;
    referrers.extend(flowing_to(catalog, skill).map(|other| other.path.clone()));
    referrers.retain(|path| *path != skill.path);
    referrers.sort();
    referrers.dedup();
    if !referrers.is_empty() {
        plan.note(format!(
            "`{}` is still named in {}; edit that",
            skill.name,
            prose::short_list(&referrers, 5)
        ));
    }
    plan.remove(folder)?;
    plan.prune(paths::parent(folder), layout::SKILLS)?;
    namesakes::refile(
        snapshot,
        plan,
        &Leaving {
            name: &skill.name,
            path: &skill.path,
            new_name: None,
        },
    )
}

fn flowing_to<'c>(catalog: &'c Catalog, skill: &Skill) -> impl Iterator<Item = &'c Skill> {
    let folded = name::fold(&skill.name);
    catalog
        .all()
        .filter(move |other| other.flow.targets().any(|it| name::fold(it) == folded))
}
