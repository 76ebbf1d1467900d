//! Links to the active skills in the folders where clients look for skills by themselves.
//!
//! On Windows each is a folder with a [`stand_in`]. A tracked tree may bring those to any system.

use std::collections::BTreeMap;

use anyhow::Result;

use crate::change::plan::Plan;
use crate::model::skill::{Layer, Skill};
use crate::model::{layout, name, stand_in};
use crate::project::exclude::Exclude;
use crate::project::namespaces::{self, CLIENT_ROOTS};
use crate::project::root;
use crate::project::sparse::LeftOut;
use crate::project::tree::Tree;
use crate::text::paths;
use crate::text::region::Region;

const LONGEST_TARGET: u64 = 4096;
const PLAIN_TEXT_ADVICE: &str = "Git checks a symbolic link out as one where it may make none; delete it and run `harness sync`";
const OWN_RULE: &str = "/.gitignore\n";
const REGION: Region = Region::hashed("links").with_wording(|| OWN_RULE.into());

/// The folder of each skill to link, by name.
pub(crate) type Targets = BTreeMap<String, String>;

/// What leads from a client's folder to one of our skills.
pub(crate) struct SkillLink {
    pub form: LinkForm,
    /// The skill's.
    folder: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LinkForm {
    Symbolic,
    StandIn,
    /// A file that holds the target. Git checks a symbolic link out as this where it may make none.
    PlainText,
}

impl LinkForm {
    /// The form of the links that we make here.
    pub(crate) const NATIVE: Self = if cfg!(windows) {
        Self::StandIn
    } else {
        Self::Symbolic
    };
}

pub(crate) fn targets(active: &[Skill]) -> Targets {
    let linked = active
        .iter()
        .filter(|skill| skill.layer != Layer::Dormant && name::unusable(&skill.name).is_none());
    linked
        .map(|skill| (skill.name.clone(), skill.folder().to_owned()))
        .collect()
}

/// Our region of ignore rules, if `path` is the file that holds it.
pub(super) fn region_of(path: &str) -> Option<Region> {
    CLIENT_ROOTS
        .iter()
        .any(|root| path == paths::child(root, layout::GITIGNORE))
        .then_some(REGION)
}

/// Takes out every link into `Agent/skills`.
pub(crate) fn remove_all(plan: &mut Plan<'_>) -> Result<()> {
    update(plan, &Targets::new(), &LeftOut::default())
}

/// Makes the links into `Agent/skills` exactly `targets`. Anything else in those folders stays.
pub(super) fn update(plan: &mut Plan<'_>, targets: &Targets, left_out: &LeftOut) -> Result<()> {
    // A root that is itself a link leads to the other one, or to ours.
    let roots: Vec<&str> = CLIENT_ROOTS
        .into_iter()
        .filter(|root| plan.link_target(root).is_none())
        .collect();

    for root in roots {
        if let Some(file) = paths::ancestors(root).find(|path| plan.tree().is_file(path)) {
            plan.note(format!(
                "{root}: not linked, since {file} is a file. {PLAIN_TEXT_ADVICE}"
            ));
            continue;
        }

        log::debug!("linking {} skills in {root}", targets.len());
        update_root(plan, root, targets, left_out)?;
    }
    Ok(())
}

fn update_root(
    plan: &mut Plan<'_>,
    root: &str,
    targets: &Targets,
    left_out: &LeftOut,
) -> Result<()> {
    let mut missing = targets.clone();
    missing.retain(|name, _| !left_out.has_link(&paths::child(root, name)));
    let mut linked_before = Vec::new();
    let mut has_removed = false;
    let mut has_plain_text = false;

    for name in plan.tree().names(root)? {
        let path = paths::child(root, &name);
        let Some(SkillLink { form, folder }) = at(plan.tree(), &path) else {
            if missing.remove(&name).is_some() {
                plan.note(format!("{path}: not linked, since the name is taken"));
            }
            continue;
        };

        if let Some(target) = targets.get(&name) {
            missing.remove(&name);
            has_plain_text |= form == LinkForm::PlainText;
            // A stand-in also follows its skill's frontmatter.
            if *target != folder || form == LinkForm::StandIn {
                write_link(plan, form, &path, target)?;
            }
        } else {
            plan.remove(&path)?;
            has_removed = true;
        }
        linked_before.push(name);
    }

    for (name, folder) in missing {
        write_link(plan, LinkForm::NATIVE, &paths::child(root, &name), &folder)?;
    }
    keep_private(plan, root, targets, &linked_before)?;

    if has_plain_text {
        plan.note(format!(
            "{root}: some links are plain files, which no client follows. {PLAIN_TEXT_ADVICE}"
        ));
    }
    if has_removed {
        plan.prune(root, "")?;
    }
    Ok(())
}

fn write_link(plan: &mut Plan<'_>, form: LinkForm, path: &str, folder: &str) -> Result<()> {
    let target = paths::relative(paths::parent(path), folder);

    match form {
        LinkForm::Symbolic => plan.link(path, &target),
        LinkForm::StandIn => write_stand_in(plan, path, folder),
        LinkForm::PlainText => plan.write(path, target),
    }
}

/// Makes the folder `path` stand in for the skill in `folder`, as that is now.
fn write_stand_in(plan: &mut Plan<'_>, path: &str, folder: &str) -> Result<()> {
    let Some(text) = stand_in_text(plan.tree(), path, folder)? else {
        return Ok(());
    };

    let file = paths::child(path, layout::SKILL_FILE);
    let present = plan.tree().text(&file)?;
    if present.is_some_and(|present| stand_in::is_same(&present, &text)) {
        return Ok(());
    }

    plan.write(&file, text)
}

/// `None` if the skill in `folder` is not checked out.
pub(crate) fn stand_in_text(tree: &dyn Tree, path: &str, folder: &str) -> Result<Option<String>> {
    let skill_text = tree.text(&paths::child(folder, layout::SKILL_FILE))?;

    Ok(skill_text.map(|skill_text| stand_in::text(path, folder, &skill_text)))
}

/// The link at `path`, if there is one into `Agent/skills`.
pub(crate) fn at(tree: &dyn Tree, path: &str) -> Option<SkillLink> {
    let root = paths::parent(path);

    let (form, folder) = if let Some(target) = tree.link_target(path) {
        (LinkForm::Symbolic, paths::join(root, &target))
    } else if tree.is_file(path) {
        (
            LinkForm::PlainText,
            paths::join(root, &plain_target(tree, path)?),
        )
    } else {
        (LinkForm::StandIn, namespaces::stood_in_for(tree, path)?)
    };

    paths::is_within(&folder, layout::SKILLS).then_some(SkillLink { form, folder })
}

/// Git writes the target alone, without a line break.
fn plain_target(tree: &dyn Tree, path: &str) -> Option<String> {
    let bytes = tree.read(path, LONGEST_TARGET).ok()?;

    String::from_utf8(bytes)
        .ok()
        .filter(|text| !text.contains('\n'))
}

/// Links into a private tree would be dead for everyone else, so git must not see them.
fn keep_private(
    plan: &mut Plan<'_>,
    root: &str,
    targets: &Targets,
    linked_before: &[String],
) -> Result<()> {
    let file = paths::child(root, layout::GITIGNORE);
    // The user's `/name` looks like ours, so ours are known by the links that they were for.
    plan.edit(&file, |text| {
        Ok(REGION.without_lines(text, &rules_for(linked_before.iter()))?)
    })?;

    if targets.is_empty() || !root::ignores_harness(plan.tree())? {
        return plan.remove_region(&file, REGION);
    }
    let linked = targets
        .keys()
        .filter(|name| at(plan.tree(), &paths::child(root, name)).is_some());

    // A stealth harness hides its links in `info/exclude`, since this file may be tracked.
    if let Some(exclude) = Exclude::of_stealth_in(plan.tree()) {
        let links: Vec<String> = linked.map(|name| paths::child(root, name)).collect();
        plan.hide_made(&exclude, &links)?;
        return plan.remove_region(&file, REGION);
    }

    let rules = format!("{OWN_RULE}{}", rules_for(linked));
    plan.put_region(&file, REGION, &rules)
}

fn rules_for<'n>(names: impl Iterator<Item = &'n String>) -> String {
    names.map(|name| format!("/{name}\n")).collect()
}
