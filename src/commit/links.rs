//! Putting the links of `--link-skills` into the same commit as their skills.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;

use crate::change::step::{Content, Step};
use crate::index::links::{self, Targets};
use crate::model::layout;
use crate::process::git::Git;
use crate::project::namespaces::CLIENT_ROOTS;
use crate::project::snapshot::Snapshot;
use crate::text::paths;

const LINK_MODE: &str = "120000";
const LONGEST_TARGET: u64 = 4096;

/// What git's index holds in the clients' folders of skills.
#[derive(Default)]
struct StagedLinks {
    /// The target of each link into `Agent/skills`.
    ours: BTreeMap<String, String>,
    /// Everything else, with the folders above it.
    others: HashSet<String>,
}

/// The steps that make the staged links match the skills of `commit`.
pub(super) fn steps(commit: &Snapshot<'_>, git: &Git) -> Result<Vec<Step>> {
    if !commit.config.skills.link {
        return Ok(Vec::new());
    }

    let mut staged = staged_links(git)?;
    let wanted = wanted_links(commit, &links::targets(&commit.catalog()?.active));

    // A team may keep a client's whole folder out of git.
    let ignored = ignored_roots(git);

    let mut steps = Vec::new();
    for (path, target) in wanted {
        let present = staged.ours.remove(&path);
        let is_left_out = present.is_none()
            && (staged.others.contains(&path) || ignored.contains(&paths::parent(&path)));

        if present.as_ref() != Some(&target) && !is_left_out {
            let before = present.map_or(Content::Absent, Content::Link);
            steps.push(Step::Put {
                path,
                before,
                after: Content::Link(target),
            });
        }
    }

    for (path, target) in staged.ours {
        steps.push(Step::Put {
            path,
            before: Content::Link(target),
            after: Content::Absent,
        });
    }
    Ok(steps)
}

fn ignored_roots(git: &Git) -> Vec<&'static str> {
    let mut roots = CLIENT_ROOTS.to_vec();
    roots.retain(|root| git.succeeds(&["check-ignore", "--quiet", &paths::child(root, "a-skill")]));
    roots
}

/// The target of each link that is due. A name that something else has on the disk gets none.
fn wanted_links(commit: &Snapshot<'_>, targets: &Targets) -> BTreeMap<String, String> {
    let tree = commit.tree;
    let mut wanted = BTreeMap::new();

    for root in CLIENT_ROOTS {
        if paths::ancestors(root).any(|folder| tree.link_target(folder).is_some()) {
            continue;
        }

        for (name, folder) in targets {
            let path = paths::child(root, name);
            let is_ours = tree
                .link_target(&path)
                .is_some_and(|target| leads_to_skills(&path, &target));
            if is_ours || !tree.exists(&path) {
                wanted.insert(path, paths::relative(root, folder));
            }
        }
    }
    wanted
}

fn staged_links(git: &Git) -> Result<StagedLinks> {
    let listing =
        git.records(&[&["ls-files", "--stage", "-z", "--"][..], &CLIENT_ROOTS].concat())?;

    let mut staged = StagedLinks::default();
    let mut link_paths = Vec::new();
    let mut ids = Vec::new();
    // A record is `MODE OBJECT STAGE`, a tab, and the path.
    for (facts, path) in listing.iter().filter_map(|record| record.split_once('\t')) {
        let is_in_root = CLIENT_ROOTS.contains(&paths::parent(path));
        match facts.split(' ').collect::<Vec<_>>()[..] {
            [LINK_MODE, id, _] if is_in_root => {
                link_paths.push(path);
                ids.push(id);
            }
            _ => staged
                .others
                .extend(paths::ancestors(path).map(str::to_owned)),
        }
    }

    for (path, (_, bytes)) in link_paths.into_iter().zip(git.blobs(&ids, LONGEST_TARGET)?) {
        let target = String::from_utf8_lossy(&bytes).into_owned();
        if leads_to_skills(path, &target) {
            staged.ours.insert(path.to_owned(), target);
        } else {
            staged.others.insert(path.to_owned());
        }
    }
    Ok(staged)
}

fn leads_to_skills(path: &str, target: &str) -> bool {
    paths::is_within(&paths::join(paths::parent(path), target), layout::SKILLS)
}
