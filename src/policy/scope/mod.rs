//! Claims on parts of one work tree, for agents that cooperate. They are advisory.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use super::changes;
use crate::change::plan::Plan;
use crate::model::layout::{MIB, SCOPES};
use crate::model::toml_file::Table;
use crate::process::git::Git;
use crate::project::snapshot::Snapshot;
use crate::project::tree::Tree;
use crate::text::globs::{self, Globs};

const ALWAYS_PROTECTED: [&str; 9] = [
    "**/.env",
    "**/.env.local",
    "**/.env.production",
    "**/credentials*",
    "*.key",
    "*.pem",
    "*.p12",
    "*.db",
    "*.sqlite*",
];

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Scopes {
    /// By owner.
    #[serde(default)]
    pub claims: Table<Claim>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Claim {
    pub allow: Vec<String>,
    pub protect: Vec<String>,
    /// The commit at the time of the claim, so that committing hides no edit.
    head: Option<String>,
    /// Fingerprints of the files that were dirty then, or that a neighbour has left behind.
    baseline: Table<String>,
    /// Fingerprints of the changed files in the scope.
    checkpoint: Option<Table<String>>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Violation {
    pub path: String,
    pub kind: &'static str,
}

impl Scopes {
    pub(crate) fn load(tree: &dyn Tree) -> Result<Self> {
        Ok(tree.toml(SCOPES)?.unwrap_or_default())
    }

    pub(crate) fn save(&self, plan: &mut Plan<'_>) -> Result<()> {
        if self.claims.is_empty() {
            plan.remove(SCOPES)
        } else {
            plan.write_toml(SCOPES, self)
        }
    }

    /// The owner, other than `me`, whose claim holds `path`.
    pub(crate) fn holder(&self, me: &str, path: &str) -> Option<&str> {
        let holds = |claim: &Claim| Globs::new(&claim.allow).is_ok_and(|globs| globs.matches(path));
        self.claims
            .iter()
            .find(|(owner, claim)| *owner != me && holds(claim))
            .map(|(owner, _)| owner.as_str())
    }

    /// Adds or widens the claim, unless it overlaps another. Then it returns that one's owner and glob.
    pub(crate) fn claim(
        &mut self,
        snapshot: &Snapshot<'_>,
        owner: &str,
        allow: &[String],
        protect: &[String],
    ) -> Result<Option<(String, String)>> {
        let mut claim = Claim {
            allow: checked(allow)?,
            protect: checked(protect)?,
            ..Claim::default()
        };
        let mut others = self
            .claims
            .iter()
            .flat_map(|(other, it)| it.allow.iter().map(move |glob| (other, glob)));
        if let Some((other, glob)) = others.find(|(other, theirs)| {
            *other != owner && claim.allow.iter().any(|ours| overlap(ours, theirs))
        }) {
            return Ok(Some((other.clone(), glob.clone())));
        }
        if let Some(held) = self.claims.get_mut(owner) {
            for (globs, more) in [
                (&mut held.allow, claim.allow),
                (&mut held.protect, claim.protect),
            ] {
                let new: Vec<String> = more
                    .into_iter()
                    .filter(|glob| !globs.contains(glob))
                    .collect();
                globs.extend(new);
            }
            return Ok(None);
        }
        let git = Git::at(snapshot.root);
        if !git.is_repository()? {
            bail!(
                "a scope is checked against git, and this project is in no repository; run `git init` first"
            );
        }
        claim.head = git.line(&["rev-parse", "--verify", "--quiet", "HEAD"]).ok();
        claim.baseline = claim.touched(snapshot)?;
        self.claims.insert(owner.to_owned(), claim);
        Ok(None)
    }

    pub(crate) fn check(
        &self,
        snapshot: &Snapshot<'_>,
        owner: &str,
        with_drift: bool,
    ) -> Result<Vec<Violation>> {
        let claim = self.get(owner)?;
        let (allowed, protected, now) = (
            Globs::new(&claim.allow)?,
            claim.protected()?,
            claim.touched(snapshot)?,
        );
        let theirs: Vec<&String> = self
            .claims
            .iter()
            .filter(|(other, _)| *other != owner)
            .flat_map(|(_, it)| &it.allow)
            .collect();
        let (neighbours, checkpoint) = (
            Globs::new(&theirs)?,
            claim.checkpoint.as_ref().filter(|_| with_drift),
        );
        let kind = |path: &String| match claim.baseline.get(path) {
            _ if neighbours.matches(path) => None,
            Some(then) if *then == fingerprint(snapshot.tree, path, &protected) => None,
            _ if protected.matches(path) => Some("protected"),
            Some(_) => Some("already-dirty"),
            None if !allowed.matches(path) => Some("outside"),
            None => checkpoint
                .filter(|then| then.get(path) != now.get(path))
                .map(|_| "drift"),
        };
        let paths: BTreeSet<&String> = now
            .keys()
            .chain(claim.baseline.keys())
            .chain(checkpoint.into_iter().flat_map(Table::keys))
            .collect();
        Ok(paths
            .into_iter()
            .filter_map(|path| {
                Some(Violation {
                    kind: kind(path)?,
                    path: path.clone(),
                })
            })
            .collect())
    }

    pub(crate) fn checkpoint(&mut self, snapshot: &Snapshot<'_>, owner: &str) -> Result<()> {
        let own = self.get(owner)?.own_edits(snapshot)?;
        self.claims
            .entry(owner.to_owned())
            .and_modify(|claim| claim.checkpoint = Some(own));
        Ok(())
    }

    /// Its edits stay acceptable to the neighbours, as long as they stay as they are.
    pub(crate) fn close(&mut self, snapshot: &Snapshot<'_>, owner: &str) -> Result<()> {
        let own = self.get(owner)?.own_edits(snapshot).unwrap_or_default();
        self.claims.remove(owner);
        for claim in self.claims.values_mut() {
            let protected = claim.protected()?;
            claim.baseline.extend(
                own.keys()
                    .map(|path| (path.clone(), fingerprint(snapshot.tree, path, &protected))),
            );
        }
        Ok(())
    }

    fn get(&self, owner: &str) -> Result<&Claim> {
        self.claims.get(owner).with_context(|| {
            format!("`{owner}` has no claim; `harness scope list` shows those that do")
        })
    }
}

impl Claim {
    fn protected(&self) -> Result<Globs> {
        Globs::new(
            &self
                .protect
                .iter()
                .map(String::as_str)
                .chain(ALWAYS_PROTECTED)
                .collect::<Vec<_>>(),
        )
    }

    /// The changed files, and the protected ones that git ignores.
    fn touched(&self, snapshot: &Snapshot<'_>) -> Result<Table<String>> {
        let (git, protected) = (Git::at(snapshot.root), self.protected()?);
        let mut paths =
            changes::Changes::since(&git, Some(self.head.as_deref().unwrap_or("0000000")))?.names();
        let ignored = git.records(&[
            "ls-files",
            "-z",
            "--others",
            "--ignored",
            "--exclude-standard",
            "--directory",
        ])?;
        paths.extend(
            ignored
                .into_iter()
                .filter(|path| !path.ends_with('/') && protected.matches(path)),
        );
        Ok(paths
            .into_iter()
            .map(|path| (path.clone(), fingerprint(snapshot.tree, &path, &protected)))
            .collect())
    }

    fn own_edits(&self, snapshot: &Snapshot<'_>) -> Result<Table<String>> {
        let (allowed, mut touched) = (Globs::new(&self.allow)?, self.touched(snapshot)?);
        touched.retain(|path, _| allowed.matches(path));
        Ok(touched)
    }
}

/// The globs as they are stored, so that two spellings of one folder are seen to overlap.
fn checked(written: &[String]) -> Result<Vec<String>> {
    Globs::new(written)?;

    let mut stored = Vec::new();
    for pattern in written {
        let glob = globs::normalise(pattern);
        if glob.contains('\\') || glob.split('/').any(|part| matches!(part, "" | "..")) {
            bail!("`{pattern}` is no glob from the project's root; write one like `src/api/**`");
        }
        stored.push(glob);
    }
    Ok(stored)
}

/// A protected file is never opened: its size and time stand for it.
fn fingerprint(tree: &dyn Tree, path: &str, protected: &Globs) -> String {
    let content = (!protected.matches(path))
        .then(|| tree.read(path, 64 * MIB).ok())
        .flatten();
    let stamp = || {
        tree.meta(path)
            .ok()
            .and_then(|meta| meta.stamp)
            .map(|it| format!("{}@{}", it.size, it.modified))
    };
    let hash = content.map(|bytes| format!("{:x}", xxhash_rust::xxh3::xxh3_128(&bytes)));
    tree.link_target(path)
        .or(hash)
        .or_else(stamp)
        .unwrap_or_else(|| "absent".to_owned())
}

/// Two globs are apart only if they differ in a literal component before either has a wildcard.
fn overlap(one: &str, other: &str) -> bool {
    one.split('/')
        .zip(other.split('/'))
        .take_while(|(a, b)| globs::is_literal(a) && globs::is_literal(b))
        .all(|(a, b)| a == b)
}
