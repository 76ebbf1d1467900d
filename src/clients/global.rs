//! `--global`: pointing the clients' user-level instruction files at one policy file.

use anyhow::{Context, Result};
use log::debug;

use super::client::{Client, UserFiles, UserHooks};
use super::identity::{self, Identity};
use super::registry;
use crate::change::plan::Plan;
use crate::model::environment::Environment;
use crate::model::words::Language;
use crate::project::tree::Tree;
use crate::text::paths;
use crate::text::region::Region;

/// The user's rules for all projects, from the home folder.
pub(crate) const POLICY: &str = ".config/harness/AGENTS.md";

const REGION: Region = identity::POINTER.with_wording(every_pointer);

/// The user's home folder, and the clients' folders that variables move out of it.
pub(crate) struct Home {
    folder: String,
    moved: Vec<MovedFolder>,
}

struct MovedFolder {
    /// From the home folder.
    usual: &'static str,
    /// Absolute.
    real: String,
}

impl Home {
    pub(crate) fn of(environment: &Environment) -> Result<Self> {
        let home = environment.home.as_deref();
        let home = home.context("there is no home folder; set HOME")?;

        let moved =
            registry::all().filter_map(|client| MovedFolder::of(&client.user_files, environment));

        Ok(Self {
            folder: paths::from_native(home),
            moved: moved.collect(),
        })
    }

    /// The real place of what usually lies at `below` in the home folder.
    pub(crate) fn path(&self, below: &str) -> String {
        self.moved
            .iter()
            .find_map(|folder| paths::rebase(below, folder.usual, &folder.real))
            .unwrap_or_else(|| paths::child(&self.folder, below))
    }

    /// The names of the clients that have a folder here.
    pub(crate) fn installed_clients(&self, tree: &dyn Tree) -> Vec<String> {
        registry::all()
            .filter(|client| tree.is_folder(&self.path(client.user_files.folder)))
            .map(|client| client.name.to_owned())
            .collect()
    }

    pub(crate) fn connect_all(
        &self,
        plan: &mut Plan<'_>,
        names: &[String],
        language: Language,
    ) -> Result<()> {
        for name in names {
            let client = registry::find(name)
                .with_context(|| format!("`{name}` has no user-level file; drop `--global`"))?;
            self.connect(plan, client, language)?;
        }

        Ok(())
    }

    pub(crate) fn disconnect_all(&self, plan: &mut Plan<'_>, names: &[String]) -> Result<()> {
        for client in names.iter().filter_map(|name| registry::find(name)) {
            self.disconnect(plan, client)?;
        }

        Ok(())
    }

    pub(super) fn has_connected_client(&self, tree: &dyn Tree) -> Result<bool> {
        for client in registry::all() {
            if self.is_connected(tree, client)? {
                return Ok(true);
            }
        }

        Ok(false)
    }

    /// The real place of a client's user-level instructions.
    pub(super) fn instructions(&self, client: &Client) -> String {
        self.path(client.user_files.instructions)
    }

    /// The user's own instructions stay in force: a pointer is added, and nothing is replaced.
    fn connect(&self, plan: &mut Plan<'_>, client: &Client, language: Language) -> Result<()> {
        let policy = self.path(POLICY);
        if !plan.tree().exists(&policy) {
            plan.write(&policy, new_policy(language))?;
        }

        self.point_to_policy(plan, client, language)?;

        if let Some(hooks) = &client.user_files.hooks {
            self.add_hooks(plan, client, hooks)?;
        }

        Ok(())
    }

    fn point_to_policy(
        &self,
        plan: &mut Plan<'_>,
        client: &Client,
        language: Language,
    ) -> Result<()> {
        let instructions = self.instructions(client);
        debug!("{} reads its instructions in {instructions}", client.title);

        if client.user_files.holds_identity && !keep_identity(plan, &instructions)? {
            plan.note(format!(
                "{title} has yet to write its identity into {instructions}, so nothing there points \
                 to your rules; start it once, and run `harness connect {name} --global` again",
                title = client.title,
                name = client.name
            ));
            return Ok(());
        }

        if let Some(header) = client.user_files.header
            && !plan.tree().exists(&instructions)
        {
            plan.write(&instructions, header)?;
        } else if !self.is_connected(plan.tree(), client)? {
            back_up(plan, &instructions)?;
        }
        plan.put_region(&instructions, REGION, &pointer(client, language))
    }

    fn add_hooks(&self, plan: &mut Plan<'_>, client: &Client, hooks: &UserHooks) -> Result<()> {
        let settings = self.path(hooks.file);
        let before = plan.tree().text(&settings)?;

        back_up(plan, &settings)?;
        plan.edit(&settings, hooks.add)?;

        if plan.tree().text(&settings)? != before {
            plan.note(format!("{}: {}", client.title, hooks.next_step));
        }
        Ok(())
    }

    /// The pointer and the hooks each go, whatever has become of the other.
    fn disconnect(&self, plan: &mut Plan<'_>, client: &Client) -> Result<()> {
        let mut touched = Vec::new();

        if self.is_connected(plan.tree(), client)? {
            let instructions = self.instructions(client);
            plan.remove_region(&instructions, REGION)?;
            touched.push(instructions);
        }

        if let Some(hooks) = &client.user_files.hooks {
            let settings = self.path(hooks.file);
            if remove_hooks(plan, &settings, hooks)? {
                touched.push(settings);
            }
        }

        if touched.is_empty() {
            debug!("{} has nothing of ours", client.title);
            return Ok(());
        }

        // A client whose file can't be read may still point to the policy.
        if matches!(self.has_connected_client(plan.tree()), Ok(false)) {
            touched.push(self.path(POLICY));
        }

        for file in touched {
            self.clean_up(plan, &file)?;
        }

        Ok(())
    }

    fn is_connected(&self, tree: &dyn Tree, client: &Client) -> Result<bool> {
        let file = self.instructions(client);
        let text = tree.text(&file)?.unwrap_or_default();

        Ok(REGION.find(&text).context(file)?.is_some())
    }

    /// Removes a backup that equals its file again, or else a file with nothing of the user's.
    fn clean_up(&self, plan: &mut Plan<'_>, file: &str) -> Result<()> {
        let text = plan.tree().text(file)?;
        let backup = backup_of(file);

        if plan.tree().exists(&backup) && plan.tree().text(&backup)? == text {
            plan.remove(&backup)?;
        } else if text.is_some_and(|text| is_only_ours(&text)) {
            plan.remove(file)?;
        }

        if plan.tree().exists(&backup) {
            plan.note(format!(
                "{file} has changed since it was connected, so its earlier text is kept in {backup}"
            ));
        }

        // A folder that a variable names may have to exist, and what is above it is not ours.
        let mut moved = self.moved.iter().map(|folder| &folder.real);
        let kept = moved.find(|folder| paths::is_within(file, folder));
        plan.prune(paths::parent(file), kept.unwrap_or(&self.folder))
    }
}

impl MovedFolder {
    fn of(files: &UserFiles, environment: &Environment) -> Option<Self> {
        let folder = paths::from_native(&files.moved_folder(environment)?);

        Some(Self {
            usual: files.folder,
            real: paths::join("", &folder),
        })
    }
}

/// Takes out a pointer that is all that the file says. Returns whether an identity is written there.
fn keep_identity(plan: &mut Plan<'_>, file: &str) -> Result<bool> {
    if identity_in(plan, file)? == Identity::ReplacedByPointer {
        plan.remove_region(file, REGION)?;
    }

    // The user may have written one between our markers.
    Ok(identity_in(plan, file)? != Identity::BuiltIn)
}

fn identity_in(plan: &Plan<'_>, file: &str) -> Result<Identity> {
    let text = plan.tree().text(file)?.unwrap_or_default();

    identity::of(&text).with_context(|| file.to_owned())
}

/// Returns whether there were any.
fn remove_hooks(plan: &mut Plan<'_>, file: &str, hooks: &UserHooks) -> Result<bool> {
    let text = plan.tree().text(file)?.unwrap_or_default();
    if !text.contains("harness") {
        return Ok(false);
    }

    // Not every way of writing "no hooks" can be told from the file once ours are in it.
    let backup = plan.tree().text(&backup_of(file))?;
    let original = backup.filter(|backup| (hooks.add)(backup).is_ok_and(|added| added == text));
    plan.edit(file, |text| {
        original.map_or_else(|| (hooks.remove)(text), Ok)
    })?;

    Ok(plan.tree().text(file)? != Some(text))
}

fn new_policy(language: Language) -> String {
    let title = language.word("policy-title");

    format!("{title}\n\n{}", language.word("entry"))
}

fn is_only_ours(text: &str) -> bool {
    let is_header = registry::all().any(|client| client.user_files.header == Some(text));
    let is_new_policy = Language::ALL
        .into_iter()
        .any(|language| new_policy(language) == text);

    text.is_empty() || is_header || is_new_policy
}

/// The lines that send a client to the policy.
fn pointer(client: &Client, language: Language) -> String {
    let path = format!("{}~/{POLICY}", client.user_files.import_prefix);

    language.format("policy-pointer", &[("path", &path)])
}

fn every_pointer() -> String {
    registry::all()
        .flat_map(|client| Language::ALL.map(|language| pointer(client, language)))
        .collect()
}

/// Keeps a copy of a file that we have not changed yet.
fn back_up(plan: &mut Plan<'_>, file: &str) -> Result<()> {
    let text = plan.tree().text(file)?;
    let is_untouched = text.is_some_and(|text| !text.contains("harness hook "));

    let backup = backup_of(file);
    if is_untouched && !plan.tree().exists(&backup) {
        plan.copy(file, &backup)?;
    }

    Ok(())
}

fn backup_of(file: &str) -> String {
    format!("{file}.harness-backup")
}
