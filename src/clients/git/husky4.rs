//! Our command in the settings of husky 4 and older, which hold one shell line for each hook.

use anyhow::{Context, Result, bail};
use serde_json::Value;

use super::command::SyncCommand;
use super::config::json;
use super::repository::HOOK;
use crate::change::plan::Plan;
use crate::clients::shared::json_file;
use crate::project::tree::Tree;
use crate::text::paths;

pub(super) const PACKAGE: &str = "package.json";

/// In the order in which husky looks for them.
pub(super) const FILES: [&str; 9] = [
    PACKAGE,
    ".huskyrc",
    ".huskyrc.json",
    ".huskyrc.yaml",
    ".huskyrc.yml",
    ".huskyrc.js",
    ".huskyrc.cjs",
    "husky.config.js",
    "husky.config.cjs",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Husky4Config {
    pub path: String,
}

impl Husky4Config {
    /// Whether the file configures husky's hooks.
    pub(super) fn is_in_use(&self, tree: &dyn Tree) -> bool {
        if paths::file_name(&self.path) != PACKAGE {
            return tree.is_file(&self.path);
        }

        // A package that can't be read is no reason to leave a repository without a hook.
        matches!(tree.text(&self.path), Ok(Some(text)) if self.hooks_in(&text).is_some())
    }

    pub(super) fn serves(&self, tree: &dyn Tree, project: &str) -> Result<bool> {
        let text = tree.text(&self.path)?.unwrap_or_default();

        Ok(text.contains(escaped(&prefix_for(project)?).trim_end()))
    }

    pub(super) fn add(&self, plan: &mut Plan<'_>, project: &str) -> Result<()> {
        if self.serves(plan.tree(), project)? {
            return Ok(());
        }

        let prefix = prefix_for(project)?;
        plan.edit(&self.path, |text| {
            let Some(hooks) = self.hooks_in(text) else {
                bail!(
                    "we can add only to husky's `hooks` in JSON; start its `{HOOK}` command \
                     with this, then run `harness connect git` again:\n{prefix}"
                );
            };

            let added = match hooks.get(HOOK) {
                Some(_) => json::prepend(text, self.keys(), HOOK, &escaped(&prefix)),
                None => json::add(text, self.keys(), HOOK, &prefix.as_str().into()),
            };
            added.with_context(|| format!("husky's `{HOOK}` is not a string; correct it"))
        })
    }

    pub(super) fn remove(&self, plan: &mut Plan<'_>, project: &str) -> Result<()> {
        let prefix = escaped(&prefix_for(project)?);

        plan.edit(&self.path, |text| {
            let ours = if text.contains(&prefix) {
                &prefix
            } else {
                prefix.trim_end()
            };
            let rest = text.replacen(ours, "", 1);

            let is_emptied = self.hooks_in(&rest).is_some_and(|hooks| hooks[HOOK] == "");
            let without_hook = json::remove(&rest, self.keys(), HOOK).filter(|_| is_emptied);
            Ok(without_hook.unwrap_or(rest))
        })
    }

    fn keys(&self) -> &'static [&'static str] {
        match paths::file_name(&self.path) {
            PACKAGE => &["husky", "hooks"],
            _ => &["hooks"],
        }
    }

    fn hooks_in(&self, text: &str) -> Option<Value> {
        let settings = json_file::parse(text).ok()?;
        let hooks = self.keys().iter().fold(&settings, |inner, key| &inner[key]);

        hooks.is_object().then(|| hooks.clone())
    }
}

/// It goes before the user's command, and skips that only if it stops the commit.
fn prefix_for(project: &str) -> Result<String> {
    let SyncCommand { has_tree, sync } = SyncCommand::of(project)?;

    Ok(format!(
        "if ({has_tree}) && command -v harness >/dev/null; then {sync} || exit; fi; "
    ))
}

/// As it stands inside a JSON string.
fn escaped(command: &str) -> String {
    command.replace('\\', "\\\\").replace('"', "\\\"")
}
