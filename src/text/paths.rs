//! Paths as text with `/`. The empty path is the project root.
//!
//! A path here may be absolute or start with `..`. `relative-path` knows no root, and both it and
//! `camino` tidy a path before they take it apart, so the functions that return a part of their
//! argument slice the text themselves.

use std::collections::BTreeMap;
use std::path::Path;

use camino::Utf8Path;
use relative_path::{Component, RelativePath, RelativePathBuf};

use super::sequence;

const TEMPLATE_ENDINGS: [&str; 4] = [".example", ".sample", ".template", ".dist"];

/// What stands before the last `/`. Both `/` and a bare name have the empty path as their parent.
pub(crate) fn parent(path: &str) -> &str {
    match last_slash(path) {
        Some(0) if path.len() > 1 => "/",
        Some(slash) => &path[..slash],
        None => "",
    }
}

/// What stands after the last `/`, even if that is `..` or nothing.
pub(crate) fn file_name(path: &str) -> &str {
    last_slash(path).map_or(path, |slash| &path[slash + 1..])
}

/// Names are short, so this loop is quicker than `rfind`.
fn last_slash(path: &str) -> Option<usize> {
    path.bytes().rposition(|byte| byte == b'/')
}

/// The path itself, then each folder above it.
pub(crate) fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| Some(parent(path))).take_while(|path| !path.is_empty())
}

/// `name` in `folder`, as both are written. [`join`] also resolves `.` and `..`.
pub(crate) fn child(folder: &str, name: &str) -> String {
    match (folder, name) {
        ("", only) | (only, "") => only.to_owned(),
        _ => [folder.trim_end_matches('/'), name].join("/"),
    }
}

/// Joins and removes `.` and `..` without looking at the disk. A leading `..` stays.
pub(crate) fn join(folder: &str, path: &str) -> String {
    let folder = if is_absolute(path) { "" } else { folder };
    let joined = RelativePath::new(folder).join_normalized(path);

    let start = if folder.is_empty() { path } else { folder };

    if cfg!(windows) && start.starts_with("//") {
        format!("/{}", from_filesystem_root(&joined))
    } else if start.starts_with('/') {
        from_filesystem_root(&joined)
    } else {
        joined.into_string()
    }
}

/// How to get from `folder` to `target`.
pub(crate) fn relative(folder: &str, target: &str) -> String {
    // `RelativePath::relative` would resolve `..` first, which is wrong behind a symbolic link.
    let from = RelativePath::new(folder).iter();
    let to = RelativePath::new(target).iter();
    let shared = sequence::shared_prefix_length(from.clone(), to.clone());

    let mut route = RelativePathBuf::with_capacity(target.len());
    for _ in from.skip(shared) {
        route.push("..");
    }
    for name in to.skip(shared) {
        route.push(name);
    }

    route.into_string()
}

/// A leading `/` counts on Windows too.
pub(crate) fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || Utf8Path::new(path).is_absolute()
}

/// Whether a joined path lies outside the folder that it is relative to.
pub(crate) fn escapes(path: &str) -> bool {
    is_absolute(path) || is_within(path, "..")
}

/// Whether `path` is `folder` or lies below it.
pub(crate) fn is_within(path: &str, folder: &str) -> bool {
    below(path, folder).is_some()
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

pub(crate) fn is_markdown(path: &str) -> bool {
    path.rsplit_once('.')
        .is_some_and(|(_, extension)| extension.eq_ignore_ascii_case("md"))
}

/// `.env` or `.env.local`, but not a template such as `.env.example`.
pub(crate) fn is_environment_file(path: &str) -> bool {
    let name = file_name(path);
    let is_template = TEMPLATE_ENDINGS.iter().any(|ending| name.ends_with(ending));

    (name == ".env" || name.starts_with(".env.")) && !is_template
}

/// A path of the operating system as text with `/`.
pub(crate) fn from_native(path: &Path) -> String {
    let text = path.to_string_lossy();

    if cfg!(windows) {
        from_windows(&text)
    } else {
        text.into_owned()
    }
}

/// A long path and one on a server come with `\\?\`. The standard library adds that again itself.
fn from_windows(path: &str) -> String {
    let path = path.replace('\\', "/");

    match path.strip_prefix("//?/UNC/") {
        Some(shared) => format!("//{shared}"),
        None => path.strip_prefix("//?/").unwrap_or(&path).to_owned(),
    }
}

/// Makes a normalised path absolute. Nothing lies above `/`, so a leading `..` is dropped.
fn from_filesystem_root(normalised: &RelativePath) -> String {
    let mut rest = normalised.components();
    while rest.clone().next() == Some(Component::ParentDir) {
        rest.next();
    }

    ["/", rest.as_relative_path().as_str()].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joining_resolves_dots_and_doubled_slashes() {
        assert_eq!(join("a/b", "../c/./d"), "a/c/d");
        assert_eq!(join("a//b/", "c/"), "a/b/c");
    }

    #[test]
    fn a_windows_path_loses_its_long_prefix() {
        assert_eq!(from_windows(r"\\?\C:\p\Agent"), "C:/p/Agent");
        assert_eq!(from_windows(r"\\?\UNC\server\p"), "//server/p");
    }

    #[test]
    fn joining_keeps_a_leading_parent() {
        assert_eq!(join("a", "../../c"), "../c");
        assert_eq!(join("..", "../a/.."), "../..");
    }

    #[test]
    fn joining_back_to_the_project_root_gives_the_empty_path() {
        assert_eq!(join("a", ".."), "");
        assert_eq!(join("", "."), "");
    }

    #[test]
    fn joining_never_leads_above_the_filesystem_root() {
        assert_eq!(join("/a", "../../c"), "/c");
        assert_eq!(join("/a", "../../.."), "/");
        assert_eq!(join("/", "..c"), "/..c");
    }

    #[test]
    fn an_absolute_path_replaces_the_folder() {
        assert_eq!(join("a", "/c"), "/c");
    }

    #[test]
    fn a_route_goes_up_to_the_shared_folder_and_down_again() {
        assert_eq!(relative("a/b", "a/c/d"), "../c/d");
        assert_eq!(relative("/a/b", "/c"), "../../c");
        assert_eq!(relative("a/b", ""), "../..");
        assert_eq!(relative("", "a"), "a");
        assert_eq!(relative("a", "a"), "");
    }

    #[test]
    fn a_route_keeps_the_parents_in_its_target() {
        assert_eq!(relative("a", "../b"), "../../b");
        assert_eq!(relative("a", "a/link/../b"), "link/../b");
    }

    #[test]
    fn a_path_is_taken_apart_as_it_is_written() {
        for (path, folder, name) in [
            ("a/b", "a", "b"),
            ("a/", "a", ""),
            ("a/.", "a", "."),
            ("../..", "..", ".."),
            ("/a", "/", "a"),
            ("/", "", ""),
            ("", "", ""),
        ] {
            assert_eq!(parent(path), folder, "{path}");
            assert_eq!(file_name(path), name, "{path}");
        }
    }

    #[test]
    fn ancestors_include_the_filesystem_root_but_not_the_project_root() {
        assert_eq!(ancestors("/a/b").collect::<Vec<_>>(), ["/a/b", "/a", "/"]);
        assert_eq!(ancestors("a/b").collect::<Vec<_>>(), ["a/b", "a"]);
    }

    #[test]
    fn containment_is_by_whole_component() {
        assert!(is_within("Agent/x", "Agent"));
        assert!(!is_within("AgentKit", "Agent"));
    }

    #[test]
    fn a_root_holds_only_paths_that_start_from_it() {
        assert!(is_within("/a", "/"));
        assert!(is_within("a", ""));
        assert!(!is_within("a", "/"));
        assert!(!is_within("/a", ""));
        assert!(!is_within("../a", ""));
    }
}
