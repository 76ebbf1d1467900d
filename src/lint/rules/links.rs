//! Links that lead nowhere, and files that no link leads to.

use std::collections::{BTreeSet, HashSet};
use std::ops::Bound;

use rayon::prelude::*;

use crate::index;
use crate::lint::diagnostic::{Findings, Source};
use crate::lint::{Library, Subject};
use crate::model::reference::{self, PERSONA};
use crate::model::{boot, layout};
use crate::project::tree::Tree;
use crate::text::links::{self, Form, Link};
use crate::text::paths;

/// In prose these name a kind of file, not one file.
const KINDS: [&str; 6] = ["SKILL.md", "MEM.md", "EVO.md", "INDEX.md", "AGENTS.md", "README.md"];
/// Files for people, which no agent needs to find.
const FOR_PEOPLE: [&str; 5] = ["readme", "license", "licence", "changelog", "contributing"];

pub(in crate::lint) fn broken(subject: &Subject<'_>, source: Source<'_>, found: &mut Findings<'_>) {
    let (snapshot, tree) = (subject.snapshot, subject.snapshot.tree);
    let region = index::region_of(source.path).filter(|_| subject.in_project());
    let leads_the_way = region.is_some() || subject.in_project() && source.path == layout::BOOT;
    let backticks_count = leads_the_way || subject.chain.iter().any(|path| path == source.path);
    // A template's links are meant for the place that it is copied to.
    if paths::is_within(source.path, layout::TEMPLATES)
        || !backticks_count && !has_local_link(source.text)
    {
        return;
    }
    let owned = region
        .and_then(|it| it.find(source.text).ok().flatten())
        .map_or(0..0, |extent| extent.outer);
    let persona = snapshot.persona(None).map_or(PERSONA, |persona| &persona.name);
    for link in links::links(source.text).iter().filter(|link| !owned.contains(&link.span.start)) {
        let path = reference::resolve(source.path, link, &|path| tree.is_file(path))
            .replace(PERSONA, persona);
        let counts = match link.form {
            Form::Markdown => leads_the_way || !is_example(link),
            // A request or a memory may well name a file that is yet to be written.
            Form::Code
                if source.path == layout::QUEST || source.path.ends_with(layout::MEMORY_FILE) =>
            {
                backticks_count && link.target.starts_with("Agent/")
            }
            Form::Code => {
                backticks_count
                    && !KINDS.contains(&link.target.as_str())
                    && !link.target.starts_with('~')
            }
        };
        let is_core = layout::CORE_FILES.contains(&path.as_str())
            || paths::parent(paths::parent(&path)) == layout::MEMORY
                && tree.is_folder(paths::parent(&path))
                && [layout::MEMORY_FILE, layout::EVOLUTION_FILE].contains(&paths::file_name(&path));
        // Only some systems ignore letter case, and only they need the slower look.
        let exists = tree.kind(&path).is_some()
            && (cfg!(target_os = "linux") || in_other_case(tree, &path).is_none());
        if counts && !exists && !(is_core && subject.in_project()) && !reference::is_pattern(&path)
        {
            let message = match in_other_case(tree, &path) {
                Some(actual) => {
                    format!("`{}` has the wrong letter case: the file is {actual}", link.target)
                }
                None => format!("`{}` leads to {path}, which does not exist", link.target),
            };
            found.at(source, link.span.clone(), message).fatal_if(leads_the_way);
        }
    }
}

/// A quick look, so that most bodies need no parsing.
fn has_local_link(text: &str) -> bool {
    memchr::memchr_iter(b']', text.as_bytes()).any(|at| {
        let target = match text.as_bytes().get(at + 1) {
            Some(b'(') => &text[at + 2..],
            Some(b':')
                if text[..at]
                    .rsplit('\n')
                    .next()
                    .is_some_and(|line| line.trim_start().starts_with('[')) =>
            {
                &text[at + 2..]
            }
            _ => return false,
        };
        let target = target.trim_start_matches([' ', '<']);
        !target.starts_with("http") && !target.starts_with('#')
    })
}

/// `[text](url)` and the like show a form; `/pricing` is a page of some site.
fn is_example(link: &Link) -> bool {
    let target = link.target.as_str();
    !target.contains(['.', '/'])
        || target.contains("path/to/")
        || target.starts_with(['/', '~']) && !target.starts_with("/Agent/")
}

/// The path as it is really spelled, if that differs in letter case alone.
fn in_other_case(tree: &dyn Tree, path: &str) -> Option<String> {
    let mut actual = String::new();
    for part in path.split('/') {
        let same = paths::child(&actual, part);
        actual = if part == ".." || cfg!(target_os = "linux") && tree.kind(&same).is_some() {
            same
        } else if cfg!(target_os = "linux")
            && actual == layout::SKILLS
            && !part.contains(char::is_uppercase)
        {
            // Listing thousands of skills for each broken link would take minutes.
            return None;
        } else {
            let names = tree.names(&actual);
            let alike = names.iter().filter(|name| name.to_lowercase() == part.to_lowercase());
            paths::child(&actual, alike.min_by_key(|name| *name != part)?)
        };
    }
    (actual != path).then_some(actual)
}

pub(in crate::lint) fn unreachable(
    subject: &Subject<'_>,
    library: &Library<'_>,
    found: &mut Findings<'_>,
) {
    let tree = subject.snapshot.tree;
    let is_expected = |path: &&String| {
        let name = paths::file_name(path).to_lowercase();
        !FOR_PEOPLE.iter().any(|it| name.starts_with(it))
            && !path.split('/').any(|part| part.starts_with('.') && part != "..")
            && (subject.in_project() || path.contains(layout::SUPPORT_FOLDER))
    };
    let mut unseen: BTreeSet<&str> =
        library.documents.iter().filter(is_expected).map(String::as_str).collect();
    let personas =
        subject.snapshot.personas().iter().flat_map(|it| [it.path.clone(), it.evolution_path()]);
    let starts: Vec<String> =
        layout::CORE_FILES.map(str::to_owned).into_iter().chain(personas).collect();
    let twins = library.catalog.conflicts.iter().flat_map(|it| &it.paths);
    let hidden = library.catalog.skipped.iter().map(|it| &it.path);
    let skills: Vec<&String> =
        library.catalog.active.iter().map(|it| &it.path).chain(twins).chain(hidden).collect();
    unseen.retain(|path| !starts.iter().any(|start| start == path));
    let folders: HashSet<&str> =
        unseen.iter().flat_map(|path| paths::ancestors(path)).chain([""]).collect();
    let (owners, others): (Vec<&String>, Vec<&String>) =
        skills.iter().partition(|it| folders.contains(paths::parent(it)));
    // Nearly every file is linked from its own skill, so the others are read only if need be.
    for group in [starts.iter().filter(|_| subject.in_project()).collect(), owners, others] {
        let mut next: Vec<&str> = group.into_iter().map(String::as_str).collect();
        while !next.is_empty() && !unseen.is_empty() {
            next = next.par_iter().flat_map_iter(|path| leads_to(tree, path, &unseen)).collect();
            next.retain(|path| unseen.remove(path));
        }
    }
    for path in unseen {
        let text = tree.text(path).unwrap_or_default();
        found.at(
            Source { path, text: &text },
            0..0,
            "no index or SKILL.md leads here, so an agent never finds it",
        );
    }
}

/// The files among `unseen` that the file `from` links or, below its own folder, names.
fn leads_to<'u>(tree: &dyn Tree, from: &str, unseen: &BTreeSet<&'u str>) -> Vec<&'u str> {
    let Some(text) = tree.text(from) else { return Vec::new() };
    let folder = paths::parent(from);
    let mut reached = Vec::new();
    if !layout::CORE_FILES.contains(&from) {
        let from_here = (Bound::Included(folder), Bound::Unbounded);
        let below = unseen.range::<str, _>(from_here).take_while(|path| path.starts_with(folder));
        let is_named = |path: &&&str| {
            let name = paths::file_name(path);
            paths::is_within(path, folder)
                && crate::text::edit::whole_words(&text, name).next().is_some()
        };
        reached.extend(below.filter(is_named));
    }
    if !layout::is_skill_file(paths::file_name(from))
        || text.contains("../")
        || text.contains("Agent/")
        || text.contains('%') && has_local_link(&text)
    {
        for link in boot::mentions(&text) {
            let target = reference::resolve(from, &link, &|path| tree.is_file(path));
            match target.split_once(PERSONA) {
                Some((start, end)) => reached
                    .extend(unseen.iter().filter(|it| it.starts_with(start) && it.ends_with(end))),
                None => reached.extend(unseen.get(target.as_str())),
            }
        }
    }
    reached
}
