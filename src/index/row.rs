//! One line of an index.

use super::style::Style;
use crate::model::skill::{Layer, Skill};
use crate::text::{links, paths, prose};

/// `[label](target)`, for a file in `folder`.
pub(super) fn link(folder: &str, label: &str, target: &str, style: Style) -> String {
    let label = style.escape(&prose::one_line(label));
    format!(
        "[{label}]({})",
        links::destination(&paths::relative(folder, target))
    )
}

/// The row of the page that `link` leads to.
pub(super) fn page(link: &str, style: Style) -> String {
    format!("- {link}{}\n", style.word("page-mark"))
}

/// The separator and the description cut to `limit` tokens; nothing if that leaves none.
pub(super) fn described(description: &str, limit: usize, style: Style) -> String {
    let line = prose::one_line(description);
    if line.is_empty() || limit == 0 {
        return String::new();
    }
    [
        style.word("colon"),
        &style.escape(&prose::shorten(&line, limit)),
    ]
    .concat()
}

/// The row of a skill in a file in `folder`. A dormant skill gets no description.
pub(super) fn skill(folder: &str, skill: &Skill, limit: usize, style: Style) -> String {
    let limit = if skill.layer == Layer::Dormant {
        0
    } else {
        limit
    };
    let link = link(folder, &skill.name, &skill.path, style);
    format!("- {link}{}\n", described(&skill.description, limit, style))
}
