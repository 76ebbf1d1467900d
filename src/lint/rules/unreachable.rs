//! Files that no link leads to.

use std::collections::{BTreeSet, HashSet};
use std::ops::Bound;

use rayon::prelude::*;

use crate::lint::context::SourceFile;
use crate::lint::context::{RuleContext, SkillSet};
use crate::lint::findings::Findings;
use crate::model::reference::{self, PERSONA};
use crate::model::{boot, layout};

use crate::text::{edit, paths};

/// Files for people, which no agent needs to find.
const FOR_PEOPLE: [&str; 5] = ["readme", "license", "licence", "changelog", "contributing"];

pub(in crate::lint) fn unreachable(
    subject: &RuleContext<'_>,
    library: &SkillSet<'_>,
    found: &mut Findings<'_>,
) {
    let is_expected = |path: &&String| {
        let name = paths::file_name(path).to_lowercase();
        !FOR_PEOPLE.iter().any(|it| name.starts_with(it))
            && !path
                .split('/')
                .any(|part| part.starts_with('.') && part != "..")
            && (subject.in_project() || path.contains(layout::SUPPORT_FOLDER))
    };
    let mut unseen: BTreeSet<&str> = library
        .documents
        .iter()
        .filter(is_expected)
        .map(String::as_str)
        .collect();
    let personas = subject
        .snapshot
        .personas()
        .iter()
        .flat_map(|it| [it.path.clone(), it.evolution_path()]);
    let starts: Vec<String> = layout::CORE_FILES
        .map(str::to_owned)
        .into_iter()
        .chain(personas)
        .collect();
    let twins = library.catalog.conflicts.iter().flat_map(|it| &it.paths);
    let hidden = library.catalog.skipped.iter().map(|it| &it.path);
    let skills: Vec<&String> = library
        .catalog
        .active
        .iter()
        .map(|it| &it.path)
        .chain(twins)
        .chain(hidden)
        .collect();
    unseen.retain(|path| !starts.iter().any(|start| start == path));
    let folders: HashSet<&str> = unseen
        .iter()
        .flat_map(|path| paths::ancestors(path))
        .chain([""])
        .collect();
    let (owners, others): (Vec<&String>, Vec<&String>) = skills
        .iter()
        .partition(|it| folders.contains(paths::parent(it)));
    // Nearly every file is linked from its own skill, so the others are read only if need be.
    for group in [
        starts.iter().filter(|_| subject.in_project()).collect(),
        owners,
        others,
    ] {
        let mut next: Vec<&str> = group.into_iter().map(String::as_str).collect();
        while !next.is_empty() && !unseen.is_empty() {
            next = next
                .par_iter()
                .flat_map_iter(|path| leads_to(subject, path, &unseen))
                .collect();
            next.retain(|path| unseen.remove(path));
        }
    }
    for path in unseen {
        let text = subject.text(path).unwrap_or_default();
        found.at(
            SourceFile { path, text: &text },
            0..0,
            "no index or SKILL.md leads here, so an agent never finds it",
        );
    }
}

/// The files among `unseen` that the file `from` links or, below its own folder, names.
fn leads_to<'u>(subject: &RuleContext<'_>, from: &str, unseen: &BTreeSet<&'u str>) -> Vec<&'u str> {
    let Some(text) = subject.text(from) else {
        return Vec::new();
    };
    let tree = subject.snapshot.tree;
    let folder = paths::parent(from);
    let mut reached = Vec::new();
    if !layout::CORE_FILES.contains(&from) {
        let from_here = (Bound::Included(folder), Bound::Unbounded);
        let below = unseen
            .range::<str, _>(from_here)
            .take_while(|path| path.starts_with(folder));
        let is_named = |path: &&&str| {
            let name = paths::file_name(path);
            paths::is_within(path, folder) && edit::whole_words(&text, name).next().is_some()
        };
        reached.extend(below.filter(is_named));
    }
    if !layout::is_skill_file(paths::file_name(from))
        || text.contains("../")
        || text.contains("Agent/")
        || text.contains("%20")
    {
        for link in boot::mentions(&text) {
            let target = reference::resolve(from, &link, &|path| tree.is_file(path));
            match target.split_once(PERSONA) {
                Some((start, end)) => reached.extend(
                    unseen
                        .iter()
                        .filter(|it| it.starts_with(start) && it.ends_with(end)),
                ),
                None => reached.extend(unseen.get(target.as_str())),
            }
        }
    }
    reached
}
