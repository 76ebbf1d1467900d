//! A project at one moment. Each part is loaded when it is first asked for.

use std::path::Path;
use std::sync::OnceLock;

use anyhow::{Context, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::cache::{self, Cache};
use super::disk::Disk;
use super::scan::{Scan, SkillRoot};
use super::tree::{FileKind, Tree, Unreadable};
use crate::model::catalog::Catalog;
use crate::model::config::{self, Config};
use crate::model::environment::Environment;
use crate::model::layers::Layers;
use crate::model::persona::{self, Persona};
use crate::model::skill_file::Skipped;
use crate::model::words::Language;
use crate::model::{layout, name, toml_file};
use crate::text::{paths, visible};

pub(crate) struct Snapshot<'a> {
    pub tree: &'a dyn Tree,
    pub root: &'a Path,
    pub environment: &'a Environment,
    pub config: Config,
    pub cache: Option<Cache>,
    on_disk: bool,
    unchanged: OnceLock<Option<u64>>,
    layers: OnceLock<Layers>,
    skills: OnceLock<Skills>,
    personas: OnceLock<Vec<Persona>>,
}

struct Skills {
    catalog: Catalog,
    documents: Vec<String>,
    fingerprint: u64,
}

impl<'a> Snapshot<'a> {
    pub(crate) fn load(disk: &'a Disk, environment: &'a Environment) -> Result<Self> {
        let config = disk.tree().toml(layout::CONFIG)?.unwrap_or_default();
        Ok(Self::with_config(disk, environment, config))
    }

    /// For callers that go on with the defaults if harness.toml is broken, though not if it is newer.
    pub(crate) fn load_leniently(disk: &'a Disk, environment: &'a Environment) -> Result<Self> {
        Self::load(disk, environment).or_else(|_| {
            if let Ok(Some(text)) = disk.tree().text(layout::CONFIG) {
                toml_file::check_toml_format(layout::CONFIG, &text)?;
            }
            Ok(Self::with_config(disk, environment, Config::default()))
        })
    }

    fn with_config(disk: &'a Disk, environment: &'a Environment, config: Config) -> Self {
        let has_records = disk.tree().is_folder(layout::RECORDS);
        let cache = has_records.then(|| Cache::new(disk.root(), environment.started));
        Self {
            on_disk: true,
            cache,
            ..Self::detached(disk, disk.root(), environment, config)
        }
    }

    pub(crate) fn with_guard_off(mut self) -> Self {
        self.config.guard.mode = config::GuardMode::Off;
        self
    }

    /// The same project, read from another tree: git's index, or a plan.
    pub(crate) fn after<'b>(&'b self, tree: &'b dyn Tree) -> Result<Snapshot<'b>> {
        tree.toml::<Config>(layout::CONFIG)?;
        Ok(self.after_leniently(tree))
    }

    pub(crate) fn after_leniently<'b>(&'b self, tree: &'b dyn Tree) -> Snapshot<'b> {
        let config = tree.toml(layout::CONFIG).ok().flatten().unwrap_or_default();
        Snapshot {
            cache: self.cache.clone(),
            ..Snapshot::detached(tree, self.root, self.environment, config)
        }
    }

    /// Whether `path` really lies in the project, where it may be written.
    pub(crate) fn holds(&self, path: &str) -> bool {
        let root = paths::from_native(self.root);
        self.tree
            .real_path(path)
            .is_none_or(|real| paths::is_within(&real, &root))
    }

    fn detached(
        tree: &'a dyn Tree,
        root: &'a Path,
        environment: &'a Environment,
        config: Config,
    ) -> Self {
        Self {
            tree,
            root,
            environment,
            config,
            cache: None,
            on_disk: false,
            unchanged: OnceLock::new(),
            layers: OnceLock::new(),
            skills: OnceLock::new(),
            personas: OnceLock::new(),
        }
    }

    pub(crate) fn language(&self) -> Language {
        let of_boot = || Language::of_text(&self.boot_text(layout::BOOT));
        self.config.language.unwrap_or_else(of_boot)
    }

    pub(crate) fn source<'b>(&'b self, root: &'b str) -> SkillRoot<'b> {
        SkillRoot {
            tree: self.tree,
            root,
            cache: self.cache.as_ref(),
            on_disk: self.on_disk,
        }
    }

    /// A damaged record is an error: guessing could release an isolated skill.
    pub(crate) fn layers(&self) -> Result<&Layers> {
        if let Some(layers) = self.layers.get() {
            return Ok(layers);
        }
        let layers = self.tree.toml(layout::LAYERS)?.unwrap_or_default();
        Ok(self.layers.get_or_init(|| layers))
    }

    /// The skills under `Agent/skills`.
    pub(crate) fn catalog(&self) -> Result<&Catalog> {
        Ok(&self.skills()?.catalog)
    }

    /// The Markdown files under `Agent/skills` that are not skills.
    pub(crate) fn skill_documents(&self) -> Result<&[String]> {
        Ok(&self.skills()?.documents)
    }

    /// Quest.md, and the Markdown files under `Agent/` outside `skills/` and hidden folders.
    /// Also the folders there that can't be listed.
    pub(crate) fn outer_documents(&self) -> (Vec<String>, Vec<Skipped>) {
        let mut found = vec![layout::QUEST.to_owned()];
        let mut unlisted = Vec::new();

        let mut waiting = vec![layout::AGENT.to_owned()];
        while let Some(folder) = waiting.pop() {
            let entries = match self.tree.list(&folder).map_err(Unreadable::from) {
                Ok(entries) => entries,
                Err(Unreadable::Absent) => continue,
                Err(cause) => {
                    unlisted.push(Skipped::new(&folder, "file-unreadable", cause));
                    continue;
                }
            };
            for (name, kind) in entries {
                let path = paths::child(&folder, &name);
                let is_persona = folder == layout::MEMORY && self.tree.is_folder(&path);
                if name.starts_with('.') || path == layout::SKILLS {
                    continue;
                } else if kind == FileKind::Folder || is_persona {
                    waiting.push(path);
                } else if paths::is_markdown(&name) {
                    found.push(path);
                }
            }
        }
        found.sort();
        (found, unlisted)
    }

    /// Changes whenever the catalog does. With a warm cache it loads no skill.
    pub(crate) fn catalog_key(&self) -> Result<u64> {
        let known = self
            .skills
            .get()
            .map(|skills| skills.fingerprint)
            .or_else(|| self.unchanged());
        let fingerprint = known.map_or_else(|| self.skills().map(|it| it.fingerprint), Ok)?;
        let layers: Vec<_> = self
            .layers()?
            .skills
            .iter()
            .map(|(name, at)| (name, at.layer))
            .collect();
        Ok(cache::key_of(&(fingerprint, layers)))
    }

    /// What `make` gives, which must depend on `key` alone, from the cache if it is there.
    pub(crate) fn cached<T: Serialize + DeserializeOwned>(
        &self,
        name: &str,
        key: &impl Serialize,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let (Some(cache), key) = (&self.cache, cache::key_of(key)) else {
            return make();
        };
        if let Some(known) = cache
            .open(name, key)
            .and_then(|mut sections| sections.value(0))
        {
            return Ok(known);
        }
        make().inspect(|value| cache.store(name, key, &[cache::section(value)]))
    }

    /// Takes the catalog from a scan that the caller has made anyway.
    pub(crate) fn adopt(&self, scan: Scan) -> Result<()> {
        self.keep(scan).map(drop)
    }

    fn unchanged(&self) -> Option<u64> {
        *self
            .unchanged
            .get_or_init(|| self.source(layout::SKILLS).unchanged())
    }

    fn skills(&self) -> Result<&Skills> {
        if let Some(skills) = self.skills.get() {
            return Ok(skills);
        }
        let source = self.source(layout::SKILLS);
        let remembered = self
            .unchanged()
            .and_then(|fingerprint| source.remembered(fingerprint));
        self.keep(remembered.unwrap_or_else(|| source.refresh()))
    }

    fn keep(&self, scan: Scan) -> Result<&Skills> {
        let fingerprint = scan.fingerprint();
        let catalog = Catalog::new(scan.skills, scan.skipped, self.layers()?);
        Ok(self.skills.get_or_init(|| Skills {
            catalog,
            documents: scan.documents,
            fingerprint,
        }))
    }

    /// Every folder under `Agent/memory` that is meant as a persona, complete or not.
    pub(crate) fn persona_folders(&self) -> Result<Vec<String>> {
        let mut names = self.tree.names(layout::MEMORY)?;
        names.retain(|name| {
            let folder = paths::child(layout::MEMORY, name);
            !name.starts_with('.')
                && folder != layout::PERSONA_PAGES
                && self.tree.is_folder(&folder)
        });
        Ok(names)
    }

    /// One whose MEM.md can't be read has no description. Syncing and booting both say why.
    pub(crate) fn personas(&self) -> &[Persona] {
        self.personas.get_or_init(|| {
            let load = |name: &String| {
                let path = persona::file_of(name, layout::MEMORY_FILE);
                let is_usable = !name.contains(visible::is_control) && self.tree.is_file(&path);
                is_usable.then(|| Persona::new(name, &self.boot_text(&path)))
            };
            self.persona_folders()
                .unwrap_or_default()
                .iter()
                .filter_map(load)
                .collect()
        })
    }

    /// The one asked for, else the one in use on this machine, else the default.
    pub(crate) fn persona(&self, asked: Option<&str>) -> Result<&Persona> {
        if self.personas().is_empty() {
            // The folder may be closed to us, and not empty.
            self.persona_folders()?;
        }

        let find = |wanted: &str| name::look_up("persona", wanted, self.personas(), |it| &it.name);
        if let Some(asked) = asked {
            return find(asked);
        }
        let in_use = self.tree.text(layout::CHOSEN_PERSONA)?;
        in_use
            .and_then(|name| find(name.trim()).ok())
            .or_else(|| self.default_persona())
            .with_context(|| {
                format!(
                    "{}: it holds no persona; run `harness add-persona NAME`",
                    layout::MEMORY
                )
            })
    }

    pub(crate) fn default_persona(&self) -> Option<&Persona> {
        let find = |wanted: &str| name::look_up("persona", wanted, self.personas(), |it| &it.name);
        let preferred = [self.config.persona.as_deref(), Some("coder")];
        preferred
            .into_iter()
            .flatten()
            .find_map(|name| find(name).ok())
            .or(self.personas().first())
    }
}
