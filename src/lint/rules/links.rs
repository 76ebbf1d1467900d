//! Links that lead nowhere.

use crate::index;
use crate::lint::context::RuleContext;
use crate::lint::context::SourceFile;
use crate::lint::findings::Findings;
use crate::model::layout;
use crate::model::reference::{self, PERSONA};
use crate::project::tree::Tree;
use crate::text::links::{self, Form, Link};
use crate::text::paths;

/// In prose these name a kind of file, not one file.
const KINDS: [&str; 6] = [
    "SKILL.md",
    "MEM.md",
    "EVO.md",
    "INDEX.md",
    "AGENTS.md",
    "README.md",
];

pub(in crate::lint) fn broken(
    subject: &RuleContext<'_>,
    source: SourceFile<'_>,
    found: &mut Findings<'_>,
) {
    let (snapshot, tree) = (subject.snapshot, subject.snapshot.tree);
    let region = index::region_of(source.path).filter(|_| subject.in_project());
    let leads_the_way = region.is_some() || subject.in_project() && source.path == layout::BOOT;
    let backticks_count =
        leads_the_way || subject.boot_chain.iter().any(|path| path == source.path);
    // A template's links are meant for the place that it is copied to.
    if paths::is_within(source.path, layout::TEMPLATES) {
        return;
    }
    let owned = region
        .and_then(|it| it.find(source.text).ok().flatten())
        .map_or(0..0, |extent| extent.outer);
    let counts = |link: &&Link| match link.form {
        _ if owned.contains(&link.span.start) => false,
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
    let all = if backticks_count {
        links::links(source.text)
    } else {
        links::markdown_links(source.text)
    };
    for link in all.iter().filter(counts) {
        let mut path = reference::resolve(source.path, link, &|path| tree.is_file(path));
        if path.contains(PERSONA) {
            path = path.replace(
                PERSONA,
                snapshot
                    .persona(None)
                    .map_or(PERSONA, |persona| &persona.name),
            );
        }
        if reference::is_pattern(&path) || subject.in_project() && is_core(tree, &path) {
            continue;
        }
        let message = match subject.path_case.of(tree, &path) {
            Some(actual) if actual != path => {
                format!(
                    "`{}` has the wrong letter case: the file is {actual}",
                    link.target
                )
            }
            Some(_) if tree.kind(&path).is_some() => continue,
            _ => format!("`{}` leads to {path}, which does not exist", link.target),
        };
        let finding = found.at(source, link.span.clone(), message);
        if leads_the_way {
            finding.raise_to_error();
        }
    }
}

/// The absence of these has a rule of its own.
fn is_core(tree: &dyn Tree, path: &str) -> bool {
    let is_a_personas = paths::parent(paths::parent(path)) == layout::MEMORY
        && [layout::MEMORY_FILE, layout::EVOLUTION_FILE].contains(&paths::file_name(path))
        && tree.is_folder(paths::parent(path));
    is_a_personas || layout::CORE_FILES.contains(&path)
}

/// `[text](url)` and the like show a form; `/pricing` is a page of some site.
fn is_example(link: &Link) -> bool {
    let target = link.target.as_str();
    !target.contains(['.', '/'])
        || target.contains("path/to/")
        || target.starts_with(['/', '~']) && !target.starts_with("/Agent/")
}
