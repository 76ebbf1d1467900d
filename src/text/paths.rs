//! Paths as text with `/`. The empty path is the project root.

use std::collections::BTreeMap;
use std::path::Path;

pub(crate) fn parent(path: &str) -> &str {
    match path.rfind('/') {
        Some(0) if path.len() > 1 => "/",
        Some(slash) => &path[..slash],
        None => "",
    }
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub(crate) fn child(folder: &str, name: &str) -> String {
    match (folder, name) {
        ("", only) | (only, "") => only.to_owned(),
        _ => [folder.trim_end_matches('/'), name].join("/"),
    }
}

/// Joins and removes `.` and `..` without looking at the disk. A leading `..` stays.
pub(crate) fn join(folder: &str, path: &str) -> String {
    let folder = if is_absolute(path) { "" } else { folder };
    let rooted = path.starts_with('/') || folder.starts_with('/');
    let mut parts: Vec<&str> = Vec::new();
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            ".." if rooted => {}
            _ => parts.push(part),
        }
    }
    format!("{}{}", if rooted { "/" } else { "" }, parts.join("/"))
}

pub(crate) fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || Path::new(path).is_absolute()
}

/// Whether a joined path lies outside the folder that it is relative to.
pub(crate) fn escapes(path: &str) -> bool {
    is_absolute(path) || is_within(path, "..")
}

/// The part of `path` below `folder`; empty for the folder itself.
pub(crate) fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    if folder.is_empty() {
        return (!escapes(path)).then_some(path);
    }
    match path.strip_prefix(folder.trim_end_matches('/'))? {
        "" => Some(""),
        rest => rest.strip_prefix('/'),
    }
}

pub(crate) fn is_within(path: &str, folder: &str) -> bool {
    below(path, folder).is_some()
}

/// The entries of `map` that lie strictly below `folder`.
pub(crate) fn below_in<'m, T>(
    map: &'m BTreeMap<String, T>,
    folder: &str,
) -> impl Iterator<Item = (&'m String, &'m T)> + use<'m, T> {
    let prefix = if folder.is_empty() {
        String::new()
    } else {
        format!("{folder}/")
    };
    map.range(prefix.clone()..)
        .take_while(move |(path, _)| path.starts_with(&prefix))
}

/// Where `path` is once the folder `from` has moved to `to`.
pub(crate) fn rebase(path: &str, from: &str, to: &str) -> Option<String> {
    below(path, from).map(|rest| child(to, rest))
}

/// The path itself, then each folder above it.
pub(crate) fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| Some(parent(path))).take_while(|path| !path.is_empty())
}

/// How to get from `folder` to `target`.
pub(crate) fn relative(folder: &str, target: &str) -> String {
    let from: Vec<&str> = folder.split('/').filter(|part| !part.is_empty()).collect();
    let to: Vec<&str> = target.split('/').filter(|part| !part.is_empty()).collect();
    let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    let ups = std::iter::repeat_n("..", from.len() - shared);
    ups.chain(to[shared..].iter().copied())
        .collect::<Vec<_>>()
        .join("/")
}

pub(crate) fn is_markdown(path: &str) -> bool {
    path.rsplit_once('.')
        .is_some_and(|(_, extension)| extension.eq_ignore_ascii_case("md"))
}

/// `.env` and its kin, but not a template for one.
pub(crate) fn is_environment_file(path: &str) -> bool {
    let name = file_name(path);
    let is_template = [".example", ".sample", ".template", ".dist"]
        .iter()
        .any(|ending| name.ends_with(ending));
    (name == ".env" || name.starts_with(".env.")) && !is_template
}

pub(crate) fn from_native(path: &Path) -> String {
    let text = path.to_string_lossy();
    if cfg!(windows) {
        text.trim_start_matches(r"\\?\").replace('\\', "/")
    } else {
        text.into_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joining_normalises() {
        assert_eq!(join("a/b", "../c/./d"), "a/c/d");
        assert_eq!(join("a", "../../c"), "../c");
        assert_eq!(join("/a", "../../c"), "/c");
        assert_eq!(join("a", "/c"), "/c");
    }

    #[test]
    fn containment_is_by_whole_component() {
        assert!(is_within("Agent/x", "Agent") && is_within("/a", "/") && is_within("a", ""));
        assert!(!is_within("AgentKit", "Agent") && !is_within("../a", ""));
        assert_eq!(relative("a/b", "a/c/d"), "../c/d");
        assert_eq!(ancestors("/a/b").collect::<Vec<_>>(), ["/a/b", "/a", "/"]);
    }
}
