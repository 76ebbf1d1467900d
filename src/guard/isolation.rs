//! The paths of isolated skills, which an agent may not even read.

use crate::model::layers::Layers;
use crate::model::layout;
use crate::model::skill::Layer;
use crate::project::tree::Tree;
use crate::text::paths;

/// `path` is relative to the project's root.
pub(super) fn is_isolated(tree: &dyn Tree, path: &str) -> bool {
    if !paths::is_within(path, layout::SKILLS) && !paths::is_within(path, layout::RECORDS) {
        return false;
    }

    paths::is_within(path, layout::ISOLATED)
        || is_isolated_by_record(tree, path) && tree.exists(path)
}

/// The record also covers a skill that was moved back by hand, and its source and merge base.
fn is_isolated_by_record(tree: &dyn Tree, path: &str) -> bool {
    let Ok(Some(layers)) = tree.toml::<Layers>(layout::LAYERS) else {
        return false;
    };

    layers
        .skills
        .iter()
        .filter(|(_, record)| record.layer == Layer::Isolation)
        .flat_map(|(name, record)| places_of(name, record.from.as_deref()))
        .any(|place| paths::is_within(path, &place))
}

/// Where a skill's text may lie. `moved_from` is its former folder below the skills.
fn places_of(name: &str, moved_from: Option<&str>) -> [String; 3] {
    let folder = paths::child(layout::SKILLS, moved_from.unwrap_or(name));
    let merge_base = paths::child(layout::BASES, &folder);

    [layout::source_of(name), merge_base, folder]
}
