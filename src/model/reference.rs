//! From a link as written to a path in the project.

use std::borrow::Cow;

use super::layout;
use crate::text::links::{Form, Link};
use crate::text::paths;

/// Stands for the chosen persona in a resolved path.
pub(crate) const PERSONA: &str = "{persona}";

/// Where `link` in the file `from` leads. A path in backticks may start at the project root.
pub(crate) fn resolve(from: &str, link: &Link, exists: &dyn Fn(&str) -> bool) -> String {
    let is_plain = !link.target.contains(['<', '\\']);
    let target: Cow<'_, str> = if is_plain {
        (&link.target).into()
    } else {
        link.target
            .replace("<persona>", PERSONA)
            .replace('\\', "/")
            .into()
    };
    let from_root = || paths::join("", target.trim_start_matches('/'));
    let beside = paths::join(paths::parent(from), &target);
    if link.form == Form::Markdown || target.starts_with('/') {
        return if target.starts_with('/') {
            from_root()
        } else {
            beside
        };
    }
    let from_root = from_root();
    let rooted = paths::is_within(&from_root, layout::AGENT) || from_root == layout::QUEST;
    if !exists(&beside) && (rooted || exists(&from_root)) {
        from_root
    } else {
        beside
    }
}

/// Whether a path holds a blank to fill in, such as `<name>`, and so names no one file.
pub(crate) fn is_pattern(path: &str) -> bool {
    path.contains(['{', '<', '*', '$', '[', '…']) || path.contains("...")
}
