//! Putting the links of `--link-skills` into the same commit as their skills.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;

use crate::change::plan::Plan;
use crate::change::step::{Content, PLAIN, Step, StepAction};
use crate::index::links::{self, LinkForm};
use crate::model::{layout, stand_in};
use crate::process::git::Git;
use crate::project::namespaces::CLIENT_ROOTS;
use crate::project::snapshot::Snapshot;
use crate::project::tree::Tree;
use crate::text::paths;

const LINK_MODE: &str = "120000";
const LARGEST_STAND_IN: u64 = 64 * 1024;

/// A link to one of our skills, as git holds it.
enum GitLink {
    /// With its target.
    Symbolic(String),
    /// With the text of its SKILL.md.
    StandIn(String),
}

/// What git's index holds in the clients' folders of skills.
#[derive(Default)]
struct StagedLinks {
    ours: BTreeMap<String, GitLink>,
    /// Everything else, with the folders above it.
    others: HashSet<String>,
}

/// The steps that make the staged links match the skills of `commit`.
pub(super) fn steps(commit: &Snapshot<'_>, git: &Git) -> Result<Vec<Step>> {
    if !commit.config.skills.link {
        return Ok(Vec::new());
    }

    let mut staged = staged_links(git)?;
    let wanted = wanted_links(commit, &staged)?;

    // A team may keep a client's whole folder out of git.
    let ignored = ignored_roots(git);

    let mut steps = Vec::new();
    for (path, link) in wanted {
        let is_left_out = staged.others.contains(&path) || ignored.contains(&paths::parent(&path));

        match staged.ours.remove(&path) {
            Some(present) => steps.extend(replacement(&path, present, link)),
            None if is_left_out => {}
            None => steps.push(link.addition(&path)),
        }
    }

    let removals = staged.ours.into_iter();
    steps.extend(removals.map(|(path, link)| link.removal(&path)));
    Ok(steps)
}

/// Takes out the folder of each stand-in that `steps` have removed, which would keep its name taken.
pub(super) fn prune(plan: &mut Plan<'_>, steps: &[Step]) -> Result<()> {
    for step in steps {
        let folder = paths::parent(step.path());
        let root = paths::parent(folder);

        if step.action() == StepAction::Remove && CLIENT_ROOTS.contains(&root) {
            plan.prune(folder, root)?;
        }
    }
    Ok(())
}

fn replacement(path: &str, present: GitLink, wanted: GitLink) -> Vec<Step> {
    match (&present, &wanted) {
        (GitLink::Symbolic(old), GitLink::Symbolic(new)) if old == new => return Vec::new(),
        (GitLink::StandIn(old), GitLink::StandIn(new)) if stand_in::is_same(old, new) => {
            return Vec::new();
        }
        _ => {}
    }

    let file = wanted.file(path);
    if present.file(path) != file {
        return vec![present.removal(path), wanted.addition(path)];
    }

    vec![Step::Put {
        path: file,
        before: present.into_content(),
        after: wanted.into_content(),
    }]
}

impl GitLink {
    fn addition(self, path: &str) -> Step {
        Step::Put {
            path: self.file(path),
            before: Content::Absent,
            after: self.into_content(),
        }
    }

    fn removal(self, path: &str) -> Step {
        Step::Put {
            path: self.file(path),
            before: self.into_content(),
            after: Content::Absent,
        }
    }

    /// What git's index calls it, if the link is at `path`.
    fn file(&self, path: &str) -> String {
        match self {
            Self::Symbolic(_) => path.to_owned(),
            Self::StandIn(_) => paths::child(path, layout::SKILL_FILE),
        }
    }

    fn into_content(self) -> Content {
        match self {
            Self::Symbolic(target) => Content::Link(target),
            Self::StandIn(text) => Content::File {
                bytes: text.into_bytes(),
                mode: PLAIN,
            },
        }
    }

    fn form(&self) -> LinkForm {
        match self {
            Self::Symbolic(_) => LinkForm::Symbolic,
            Self::StandIn(_) => LinkForm::StandIn,
        }
    }
}

fn ignored_roots(git: &Git) -> Vec<&'static str> {
    let mut roots = CLIENT_ROOTS.to_vec();
    roots.retain(|root| git.succeeds(&["check-ignore", "--quiet", &paths::child(root, "a-skill")]));
    roots
}

/// Each link that is due, by its path.
fn wanted_links(commit: &Snapshot<'_>, staged: &StagedLinks) -> Result<BTreeMap<String, GitLink>> {
    let tree = commit.tree;
    let targets = links::targets(&commit.catalog()?.active);
    let mut wanted = BTreeMap::new();

    for root in CLIENT_ROOTS {
        let is_link = |folder| tree.link_target(folder).is_some() || tree.is_file(folder);
        if paths::ancestors(root).any(is_link) {
            continue;
        }

        for (name, folder) in &targets {
            let path = paths::child(root, name);
            let link = match form_for(tree, staged, &path) {
                Some(LinkForm::StandIn) => {
                    links::stand_in_text(tree, &path, folder)?.map(GitLink::StandIn)
                }
                Some(LinkForm::Symbolic | LinkForm::PlainText) => {
                    Some(GitLink::Symbolic(paths::relative(root, folder)))
                }
                None => None,
            };
            wanted.extend(link.map(|link| (path, link)));
        }
    }
    Ok(wanted)
}

/// A link keeps the form that a teammate's system gave it. `None` if something else has the name.
fn form_for(tree: &dyn Tree, staged: &StagedLinks, path: &str) -> Option<LinkForm> {
    if let Some(link) = links::at(tree, path) {
        return Some(link.form);
    }
    let staged_form = staged.ours.get(path).map(GitLink::form);
    if tree.exists(path) {
        // An edit to a stand-in, or litter beside it, is not in the commit until it is staged.
        return staged_form.filter(|form| *form == LinkForm::StandIn);
    }

    staged_form.or(Some(LinkForm::NATIVE))
}

fn staged_links(git: &Git) -> Result<StagedLinks> {
    let listing =
        git.records(&[&["ls-files", "--stage", "-z", "--"][..], &CLIENT_ROOTS].concat())?;

    let mut staged = StagedLinks::default();
    let mut candidates = Vec::new();
    let mut ids = Vec::new();
    // A record is `MODE OBJECT STAGE`, a tab, and the path.
    for (facts, path) in listing.iter().filter_map(|record| record.split_once('\t')) {
        let [mode, id, _] = facts.split(' ').collect::<Vec<_>>()[..] else {
            continue;
        };

        match possible_link(mode, path) {
            Some(candidate) => {
                candidates.push(candidate);
                ids.push(id);
            }
            None => staged
                .others
                .extend(paths::ancestors(path).map(str::to_owned)),
        }
    }

    for ((path, form), (_, bytes)) in candidates
        .into_iter()
        .zip(git.blobs(&ids, LARGEST_STAND_IN)?)
    {
        let text = String::from_utf8_lossy(&bytes).into_owned();
        let holds_more = staged.others.contains(path);

        if let Some(link) = our_link(path, form, text).filter(|_| !holds_more) {
            staged.ours.insert(path.to_owned(), link);
        } else {
            staged.others.insert(path.to_owned());
        }
    }
    Ok(staged)
}

/// The path and the form of the link that this entry of git's index may be.
fn possible_link<'p>(mode: &str, file: &'p str) -> Option<(&'p str, LinkForm)> {
    let (path, form) = if mode == LINK_MODE {
        (file, LinkForm::Symbolic)
    } else if paths::file_name(file) == layout::SKILL_FILE {
        (paths::parent(file), LinkForm::StandIn)
    } else {
        return None;
    };

    CLIENT_ROOTS
        .contains(&paths::parent(path))
        .then_some((path, form))
}

fn our_link(path: &str, form: LinkForm, text: String) -> Option<GitLink> {
    let (folder, link) = match form {
        LinkForm::StandIn => (
            stand_in::folder_of(&text)?.to_owned(),
            GitLink::StandIn(text),
        ),
        LinkForm::Symbolic | LinkForm::PlainText => (
            paths::join(paths::parent(path), &text),
            GitLink::Symbolic(text),
        ),
    };

    paths::is_within(&folder, layout::SKILLS).then_some(link)
}
