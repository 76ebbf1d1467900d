//! Git's pre-commit hook.

mod block;

use std::path::Path;

use anyhow::{Context, Result, bail};

use self::block::{REGION, projects_in};
use crate::change::plan::Plan;
use crate::model::layout;
use crate::process::git::Git;
use crate::project::disk;
use crate::project::snapshot::Snapshot;
use crate::project::tree::{Tree, Unreadable};

use crate::text::{lines, paths};

const SHEBANG: &str = "#!/bin/sh\n";
/// Where a hook that we can't add lines to is kept, beside ours. A link goes into a folder, so
/// that a dispatcher behind it is still called by the name `pre-commit`.
const KEPT_FILE: &str = "pre-commit.kept";
const KEPT_LINK: &str = "kept/pre-commit";

pub(crate) struct GitHook {
    /// Absolute.
    pub path: String,
    top: String,
    /// The project's folder, from the top of the work tree.
    project: String,
    /// Other repositories use the same hooks folder.
    pub is_shared: bool,
}

impl GitHook {
    /// `None` outside a repository.
    pub(crate) fn find(snapshot: &Snapshot<'_>) -> Result<Option<Self>> {
        // `init DIR` asks before the folder exists.
        let existing = snapshot
            .root
            .ancestors()
            .find(|folder| folder.is_dir())
            .unwrap_or(snapshot.root);
        let ask = |what: &[&str]| -> Result<String> {
            let path = Git::at(existing).line(&[&["rev-parse"], what].concat())?;
            Ok(paths::from_native(&disk::real_destination(
                &existing.join(path),
            )?))
        };
        if !Git::at(existing).is_repository()? {
            return Ok(None);
        }

        let top = ask(&["--show-toplevel"])?;
        let (folder, common) = (ask(&["--git-path", "hooks"])?, ask(&["--git-common-dir"])?);
        let project = Some(paths::relative(&top, &paths::from_native(snapshot.root)))
            .filter(|it| !it.is_empty());
        Ok(Some(Self {
            is_shared: !paths::is_within(&folder, &top) && !paths::is_within(&folder, &common),
            path: paths::child(&folder, "pre-commit"),
            project: project.unwrap_or_else(|| ".".into()),
            top,
        }))
    }

    pub(crate) fn is_connected(&self, snapshot: &Snapshot<'_>) -> Result<bool> {
        Ok(projects_in(&self.script(snapshot.tree)?).contains(&self.project))
    }

    pub(crate) fn connect(&self, plan: &mut Plan<'_>) -> Result<()> {
        if self.is_shared {
            bail!(
                "{}: other repositories share this hooks folder, so it is left alone; add \
                 `harness sync --staged` to it yourself, or run `git config core.hooksPath .git/hooks`",
                paths::parent(&self.path)
            );
        }
        let tree = plan.tree();
        let text = self.script(tree)?;
        let runs = tree
            .meta(&self.path)
            .is_ok_and(|meta| meta.mode & 0o100 != 0 || cfg!(not(unix)));
        let is_ours = REGION
            .find(&text)
            .with_context(|| self.path.clone())?
            .is_some();
        if tree.link_target(&self.path).is_some() || !(is_ours || runs && is_shell(&text)) {
            let rest = if tree.exists(&self.path) {
                self.keep(plan).map(chain)?
            } else {
                String::new()
            };
            plan.write_file(&self.path, [SHEBANG, &rest].concat().into(), true)?;
        } else if !runs {
            let bytes = tree
                .read(&self.path, layout::MIB)
                .map_err(|cause| cause.at(&self.path))?;
            plan.write_file(&self.path, bytes, true)?;
        }
        let mut projects = projects_in(&self.script(plan.tree())?);
        projects.retain(|project| Path::new(&self.top).join(project).is_dir());
        if !projects.contains(&self.project) {
            projects.push(self.project.clone());
        }
        block::put(plan, &self.path, &projects)
    }

    pub(crate) fn disconnect(&self, plan: &mut Plan<'_>) -> Result<()> {
        let mut projects = projects_in(&self.script(plan.tree())?);
        if self.is_shared || !projects.contains(&self.project) {
            return Ok(());
        }
        projects.retain(|project| *project != self.project);
        block::put(plan, &self.path, &projects)?;
        match self.script(plan.tree())?.strip_prefix(SHEBANG) {
            Some("") => plan.remove(&self.path),
            Some(rest) if rest == chain(KEPT_FILE) => {
                plan.replace_by(&self.path, &self.beside(KEPT_FILE))
            }
            Some(rest) if rest == chain(KEPT_LINK) => {
                let kept = self.beside(KEPT_LINK);
                let target = plan
                    .tree()
                    .link_target(&kept)
                    .with_context(|| format!("{kept}: it is gone; restore your hook by hand"))?;
                plan.link(&self.path, target.strip_prefix("../").unwrap_or(&target))?;
                plan.remove(&kept)
                    .and_then(|()| plan.prune(paths::parent(&kept), paths::parent(&self.path)))
            }
            _ => Ok(()),
        }
    }

    /// The hook's text. A compiled program has none, and so none of our lines.
    fn script(&self, tree: &dyn Tree) -> Result<String> {
        match tree.load(&self.path) {
            Ok(document) => Ok(document.text),
            Err(Unreadable::Absent | Unreadable::Undecodable(_) | Unreadable::TooLarge { .. }) => {
                Ok(String::new())
            }
            Err(cause) => Err(cause.at(&self.path)),
        }
    }

    fn keep(&self, plan: &mut Plan<'_>) -> Result<&'static str> {
        let target = plan.tree().link_target(&self.path);
        let name = if target.is_some() {
            KEPT_LINK
        } else {
            KEPT_FILE
        };
        let kept = self.beside(name);
        if plan.tree().exists(&kept) {
            bail!("{kept}: it is in the way of keeping your hook; move it");
        }
        plan.note(format!(
            "your hook is kept as {kept}, and runs after ours; if git tracks that folder, add both"
        ));
        match target {
            Some(target) => {
                plan.link(
                    &kept,
                    &if paths::is_absolute(&target) {
                        target
                    } else {
                        format!("../{target}")
                    },
                )?;
                plan.remove(&self.path)?;
            }
            None => plan.replace_by(&kept, &self.path)?,
        }
        Ok(name)
    }

    fn beside(&self, name: &str) -> String {
        paths::child(paths::parent(&self.path), name)
    }
}

/// The line that runs a kept hook.
fn chain(kept: &str) -> String {
    format!(
        "kept=\"$(dirname \"$0\")/{kept}\"; if [ -x \"$kept\" ]; then exec \"$kept\" \"$@\"; fi\n"
    )
}

fn is_shell(text: &str) -> bool {
    let first = lines::lines(text)
        .next()
        .filter(|line| line.text.starts_with("#!") && line.end < text.len());
    first.is_some_and(|line| {
        line.text
            .split([' ', '/'])
            .any(|it| ["sh", "bash", "dash", "zsh"].contains(&it))
    })
}
