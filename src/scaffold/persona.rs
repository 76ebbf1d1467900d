//! Adding, choosing, renaming and removing a persona.

use anyhow::{Result, bail};

use super::relink;
use super::template::{self, TemplateValues};
use crate::change::plan::Plan;
use crate::model::persona::{self, Persona};
use crate::model::{layout, name, toml_file};
use crate::project::snapshot::Snapshot;
use crate::text::{edit, frontmatter, paths, prose};

/// Returns the path of the new MEM.md.
pub(crate) fn add(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    name: &str,
    description: &str,
) -> Result<String> {
    check_free(snapshot, name, None)?;
    let path = persona::file_of(name, layout::MEMORY_FILE);
    let mut blanks = TemplateValues {
        name: name.into(),
        description: description.into(),
        ..TemplateValues::default()
    };
    if description.trim().is_empty() {
        snapshot
            .language()
            .word("unwritten-persona")
            .clone_into(&mut blanks.description);
        plan.note(format!(
            "{path}: write its description, since agents choose personas by it"
        ));
    }
    let memory = template::render(snapshot, layout::MEMORY_TEMPLATE, &blanks)?;
    plan.write(&path, template::with_frontmatter(&memory, &blanks))?;
    let evolution = template::render(snapshot, layout::EVOLUTION_TEMPLATE, &blanks)?;
    plan.write(&persona::file_of(name, layout::EVOLUTION_FILE), evolution)?;
    keep_default(
        snapshot,
        plan,
        snapshot.default_persona().map(|it| it.name.as_str()),
    )?;
    Ok(path)
}

/// The choice is this machine's own, so it changes nothing that git sees.
pub(crate) fn choose(plan: &mut Plan<'_>, name: &str) -> Result<()> {
    plan.write(layout::CHOSEN_PERSONA, format!("{name}\n"))
}

pub(crate) fn rename(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    persona: &Persona,
    new: &str,
) -> Result<()> {
    check_free(snapshot, new, Some(&persona.name))?;
    let (from, to) = (persona.folder(), paths::child(layout::MEMORY, new));
    relink::redirect(snapshot, plan, &[(from.clone(), to.clone())])?;
    for path in [persona.path.clone(), persona.evolution_path()] {
        plan.edit(&path, |text| {
            let mut edits = relink::retitle(text, &persona.name, new);
            edits.extend(
                frontmatter::find(text, "name")
                    .map(|_| frontmatter::setting(text, "name", &new.into())),
            );
            Ok(edit::apply(text, edits))
        })?;
    }
    plan.rename(&from, &to)?;
    if snapshot.tree.exists(&layout::last_entry_of(&persona.name)) {
        plan.replace_by(
            &layout::last_entry_of(new),
            &layout::last_entry_of(&persona.name),
        )?;
    }
    if is_chosen(snapshot, persona)? {
        choose(plan, new)?;
    }
    let default = snapshot.default_persona().map(|it| {
        if it.name == persona.name {
            new
        } else {
            &it.name
        }
    });
    keep_default(snapshot, plan, default)
}

pub(crate) fn remove(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    persona: &Persona,
) -> Result<()> {
    if snapshot.personas().len() == 1 {
        bail!(
            "{}: it is the only persona, and a boot needs one; add another first",
            persona.folder()
        );
    }
    let referrers = relink::referrers(snapshot, plan, &persona.folder())?;
    if !referrers.is_empty() {
        plan.note(format!(
            "`{}` is still linked in {}; edit that",
            persona.name,
            prose::short_list(&referrers, 5)
        ));
    }
    plan.remove(&persona.folder())?;
    if is_chosen(snapshot, persona)? {
        plan.remove(layout::CHOSEN_PERSONA)?;
    }
    let default = snapshot
        .after(plan)?
        .default_persona()
        .map(|it| it.name.clone());
    keep_default(snapshot, plan, default.as_deref())
}

fn check_free(snapshot: &Snapshot<'_>, new: &str, own: Option<&str>) -> Result<()> {
    name::check_new("persona", new)?;
    let mut others = snapshot
        .tree
        .names(layout::MEMORY)?
        .into_iter()
        .filter(|it| Some(it.as_str()) != own);
    match others.find(|other| name::fold(other) == name::fold(new)) {
        Some(other) => bail!(
            "{}/{other}: it exists already; choose another name",
            layout::MEMORY
        ),
        None => Ok(()),
    }
}

fn is_chosen(snapshot: &Snapshot<'_>, persona: &Persona) -> Result<bool> {
    let chosen = snapshot.tree.text(layout::CHOSEN_PERSONA)?;
    Ok(chosen.is_some_and(|name| name.trim() == persona.name))
}

/// Names `wanted` in harness.toml if the plan would make another persona the default, or if
/// the name there would be stale.
fn keep_default(snapshot: &Snapshot<'_>, plan: &mut Plan<'_>, wanted: Option<&str>) -> Result<()> {
    let Some(wanted) = wanted else { return Ok(()) };
    let after = snapshot.after(plan)?;
    let holds = after
        .default_persona()
        .is_some_and(|default| default.name == wanted)
        && after
            .config
            .persona
            .as_deref()
            .is_none_or(|named| name::fold(named) == name::fold(wanted));
    if holds {
        return Ok(());
    }
    plan.edit(layout::CONFIG, |text| {
        toml_file::with_setting(text, "persona", Some(wanted.into()))
    })
}
