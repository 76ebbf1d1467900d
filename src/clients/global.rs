//! `--global`: pointing the clients' user-level instruction files at one policy file.

use anyhow::{Context, Result};

use super::hermes;
use crate::change::plan::Plan;
use crate::model::environment::Environment;
use crate::model::words::Language;
use crate::project::tree::Tree;
use crate::text::paths;
use crate::text::region::Region;

const REGION: Region = Region::markdown("policy").with_wording(every_pointer);
/// In the home folder, as are the files below.
pub(crate) const POLICY: &str = ".config/harness/AGENTS.md";
pub(crate) const USER_FILES: [(&str, &str); 8] = [
    ("claude", ".claude/CLAUDE.md"),
    ("codex", ".codex/AGENTS.md"),
    ("gemini", ".gemini/GEMINI.md"),
    ("opencode", ".config/opencode/AGENTS.md"),
    ("cursor", ".cursor/rules/harness.mdc"),
    ("copilot", ".copilot/copilot-instructions.md"),
    ("hermes", ".hermes/SOUL.md"),
    ("deepseek", ".dsh/AGENTS.md"),
];
/// Cursor ignores a rule file without it.
const CURSOR_HEAD: &str = "---\nalwaysApply: true\n---\n";

/// Variables that move a folder away from its usual place.
const MOVED_BY: [(&str, &str); 2] = [(".claude", "CLAUDE_CONFIG_DIR"), (".codex", "CODEX_HOME")];

pub(crate) struct Home {
    folder: String,
    /// The usual and the real place of each folder that is moved.
    moved: Vec<(&'static str, String)>,
}

impl Home {
    pub(crate) fn of(environment: &Environment) -> Result<Self> {
        let home = environment
            .home
            .as_deref()
            .context("there is no home folder; set HOME")?;
        let xdg = environment
            .variable("XDG_CONFIG_HOME")
            .map(|it| (".config/opencode", paths::child(it, "opencode")));
        let moved = MOVED_BY.iter().filter_map(|(usual, variable)| {
            Some((*usual, environment.variable(variable)?.to_owned()))
        });
        Ok(Self {
            folder: paths::from_native(home),
            moved: moved
                .chain(xdg)
                .filter(|(_, it)| paths::is_absolute(it))
                .collect(),
        })
    }

    pub(crate) fn path(&self, below: &str) -> String {
        let moved = self
            .moved
            .iter()
            .find_map(|(usual, real)| paths::rebase(below, usual, real));
        moved.unwrap_or_else(|| paths::child(&self.folder, below))
    }

    pub(crate) fn user_file(&self, client: &str) -> Option<String> {
        USER_FILES
            .iter()
            .find(|(name, _)| *name == client)
            .map(|(_, file)| self.path(file))
    }

    fn is_connected(&self, tree: &dyn Tree, client: &str) -> Result<bool> {
        let Some(file) = self.user_file(client) else {
            return Ok(false);
        };
        let text = tree.text(&file)?.unwrap_or_default();
        Ok(REGION.find(&text).with_context(|| file.clone())?.is_some())
    }

    pub(crate) fn has_connected_client(&self, tree: &dyn Tree) -> Result<bool> {
        for (client, _) in USER_FILES {
            if self.is_connected(tree, client)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The user's own instructions stay in force: a pointer is added, and nothing is replaced.
    pub(crate) fn connect(
        &self,
        plan: &mut Plan<'_>,
        client: &str,
        language: Language,
    ) -> Result<()> {
        let file = self
            .user_file(client)
            .with_context(|| format!("`{client}` has no user-level file; drop `--global`"))?;
        if !plan.tree().exists(&self.path(POLICY)) {
            plan.write(
                &self.path(POLICY),
                [
                    language.word("policy-title"),
                    "\n\n",
                    language.word("entry"),
                ]
                .concat(),
            )?;
        }
        if client == "cursor" && !plan.tree().exists(&file) {
            plan.write(&file, CURSOR_HEAD)?;
        } else if !self.is_connected(plan.tree(), client)? {
            back_up(plan, &file)?;
        }
        plan.put_region(&file, REGION, &pointer(client, language))?;
        if client == "hermes" {
            back_up(plan, &self.path(hermes::CONFIG))?;
            plan.edit(&self.path(hermes::CONFIG), hermes::add_hooks)?;
        }
        Ok(())
    }

    pub(crate) fn disconnect(&self, plan: &mut Plan<'_>, client: &str) -> Result<()> {
        let Some(file) = self.user_file(client) else {
            return Ok(());
        };
        if !self.is_connected(plan.tree(), client)? {
            return Ok(());
        }
        plan.remove_region(&file, REGION)?;
        let mut files = vec![file];
        if client == "hermes" {
            files.push(self.path(hermes::CONFIG));
            plan.edit(&files[1], |text| Ok(hermes::remove_hooks(text)))?;
        }
        // A client whose file can't be read may still point to the policy.
        let is_last = matches!(self.has_connected_client(plan.tree()), Ok(false));
        let unedited =
            Language::ALL.map(|it| [it.word("policy-title"), "\n\n", it.word("entry")].concat());
        files.extend(is_last.then(|| self.path(POLICY)));
        for file in files {
            let text = plan.tree().text(&file)?;
            let backup = backup_of(&file);
            if plan.tree().exists(&backup) && plan.tree().text(&backup)? == text {
                plan.remove(&backup)?;
            } else if text.is_some_and(|text| {
                text.is_empty() || text == CURSOR_HEAD || unedited.contains(&text)
            }) {
                plan.remove(&file)?;
            }
            plan.prune(paths::parent(&file), &self.folder)?;
        }
        Ok(())
    }
}

fn pointer(client: &str, language: Language) -> String {
    let import = if client == "claude" { "@" } else { "" };
    language.format(
        "policy-pointer",
        &[("path", &format!("{import}~/{POLICY}"))],
    )
}

fn every_pointer() -> String {
    USER_FILES
        .iter()
        .flat_map(|(client, _)| Language::ALL.map(|language| pointer(client, language)))
        .collect()
}

fn back_up(plan: &mut Plan<'_>, file: &str) -> Result<()> {
    let is_untouched = plan
        .tree()
        .text(file)?
        .is_some_and(|text| !text.contains("harness hook "));
    if is_untouched && !plan.tree().exists(&backup_of(file)) {
        plan.copy(file, &backup_of(file))
    } else {
        Ok(())
    }
}

fn backup_of(file: &str) -> String {
    format!("{file}.harness-backup")
}
