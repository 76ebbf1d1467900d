//! Where a skill's folder goes when it is put away, and where it returns to.

use jiff::Timestamp;

use crate::model::skill::{Layer, Skill};
use crate::model::{layout, name};
use crate::project::scan;
use crate::project::tree::Tree;
use crate::text::paths;

/// The time that is added to a name that is taken. Hermes Agent writes it the same way.
const TIME_FORMAT: &str = "%Y%m%d%H%M%S";
const TIME_DIGITS: usize = 14;

/// The hidden folder that holds the skills of `layer`, if they leave their places.
pub(super) fn storage_for(layer: Layer) -> Option<&'static str> {
    match layer {
        Layer::Archive => Some(layout::ARCHIVE),
        Layer::Isolation => Some(layout::ISOLATED),
        Layer::Hot | Layer::Normal | Layer::Dormant => None,
    }
}

/// The hidden folder that `skill` lies in now.
pub(super) fn storage_of(skill: &Skill) -> Option<&'static str> {
    [layout::ARCHIVE, layout::ISOLATED]
        .into_iter()
        .find(|storage| paths::is_within(skill.folder(), storage))
}

/// The skill's folder while it is in use, relative to `Agent/skills`. For one that is put away,
/// that is the `recorded` folder that it left, or else one in its category.
pub(super) fn home_of(tree: &dyn Tree, skill: &Skill, recorded: Option<String>) -> String {
    if storage_of(skill).is_none() {
        return paths::relative(layout::SKILLS, skill.folder());
    }
    if let Some(recorded) = recorded
        && is_safe_home(&recorded)
    {
        return recorded;
    }

    let category = category_of(tree, skill).unwrap_or_default();
    paths::child(&category, without_time(paths::file_name(skill.folder())))
}

/// `folder` inside `storage`, with the time added if that is taken.
pub(super) fn free_place(tree: &dyn Tree, storage: &str, folder: &str, now: Timestamp) -> String {
    let plain = paths::child(storage, folder);

    if tree.exists(&plain) {
        format!("{plain}-{}", now.strftime(TIME_FORMAT))
    } else {
        plain
    }
}

/// Anyone can edit the record, and it must not lead out of the folders of active skills.
fn is_safe_home(path: &str) -> bool {
    path.split('/')
        .all(|part| !matches!(part, "" | "." | ".." | ".archive" | ".isolated"))
}

/// The category in the frontmatter, or else the folders between the hidden one and the skill.
fn category_of(tree: &dyn Tree, skill: &Skill) -> Option<String> {
    let declared = scan::read_skill(tree, &skill.path)
        .ok()
        .and_then(|file| file.listed("category").into_iter().next());
    let by_place = skill
        .outer_folders()
        .split_once('/')
        .map(|(_storage, category)| category.to_owned());

    declared
        .or(by_place)
        .filter(|category| name::check_category(category).is_ok())
}

fn without_time(folder: &str) -> &str {
    match folder.rsplit_once('-') {
        Some((name, ending)) if is_time(ending) => name,
        _ => folder,
    }
}

fn is_time(text: &str) -> bool {
    text.len() == TIME_DIGITS && text.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_time_is_taken_off_a_name() {
        assert_eq!(without_time("pixel-art-20300131120000"), "pixel-art");
        assert_eq!(without_time("iso-8601"), "iso-8601");
    }

    #[test]
    fn a_recorded_home_must_lie_among_the_active_skills() {
        assert!(is_safe_home("creative/pixel-art"));

        for path in ["../art", "/art", ".archive/art", ""] {
            assert!(!is_safe_home(path), "{path}");
        }
    }
}
