//! From a link as written to a path in the project.

use std::borrow::Cow;

use super::layout;
use crate::text::links::{Link, LinkForm};
use crate::text::paths;

/// Stands for the chosen persona in a resolved path.
pub(crate) const PERSONA: &str = "{persona}";

/// Where `link` in the file `from` leads. A path in backticks may start at the project root.
pub(crate) fn resolve(from: &str, link: &Link, exists: &dyn Fn(&str) -> bool) -> String {
    let target = normalise(&link.target);
    if target.starts_with('/') {
        return paths::join("", target.trim_start_matches('/'));
    }

    let beside = paths::join(paths::parent(from), &target);
    if link.form == LinkForm::Markdown || exists(&beside) {
        return beside;
    }

    let from_root = paths::join("", &target);
    if layout::is_of_tree(&from_root) || exists(&from_root) {
        from_root
    } else {
        beside
    }
}

/// Whether a path holds a blank to fill in, such as `<name>`, and so names no one file.
pub(crate) fn is_pattern(path: &str) -> bool {
    path.contains(['{', '<', '*', '$', '[', '…']) || path.contains("...")
}

/// `target` with forward slashes, and with [`PERSONA`] for `<persona>`.
fn normalise(target: &str) -> Cow<'_, str> {
    if !target.contains(['<', '\\']) {
        return Cow::Borrowed(target);
    }

    Cow::Owned(target.replace("<persona>", PERSONA).replace('\\', "/"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::links;

    fn resolve_in_boot(text: &str) -> String {
        resolve(layout::BOOT, &links::links(text)[0], &|_| false)
    }

    #[test]
    fn a_path_in_backticks_may_start_at_the_root() {
        assert_eq!(resolve_in_boot("`Agent/RULES.md`"), "Agent/RULES.md");
    }

    #[test]
    fn a_markdown_link_starts_beside_its_file() {
        assert_eq!(resolve_in_boot("[a](Agent/a.md)"), "Agent/Agent/a.md");
    }

    #[test]
    fn a_leading_slash_means_the_root() {
        assert_eq!(resolve_in_boot("[a](/docs/a.md)"), "docs/a.md");
    }
}
