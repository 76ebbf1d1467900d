//! A project at one moment. Each part is loaded when it is first asked for.
//!
//! This file has the settings and the skills. `chain`, `documents`, `namespaces`, `personas`,
//! `quests` and `rules` add the other parts.

use std::path::Path;
use std::sync::OnceLock;

use anyhow::Result;
use log::debug;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::cache::{self, Cache};
use super::disk::Disk;
use super::scan::{Scan, SkillRoot};
use super::scan_cache::CachedScan;
use super::tree::Tree;
use super::worktree;
use crate::model::catalog::Catalog;
use crate::model::config::{Config, GuardMode};
use crate::model::environment::Environment;
use crate::model::layers::Layers;
use crate::model::persona::Persona;
use crate::model::rule::RuleFile;
use crate::model::words::Language;
use crate::model::{layout, toml_file};
use crate::text::case::Case;
use crate::text::paths;

/// `Agent`, as nobody would name a folder.
const CASE_PROBE: &str = "aGeNt";

/// What every capability reads a project through.
pub(crate) struct Snapshot<'a> {
    pub tree: &'a dyn Tree,
    pub root: &'a Path,
    /// The code's folder: `root`, or its twin in the linked worktree that the tree is lent to.
    pub work_root: &'a Path,
    pub environment: &'a Environment,
    pub config: Config,
    /// `None` where there is no `Agent/.harness` to keep one in.
    pub cache: Option<Cache>,
    /// Whether `tree` is the disk, and not git's index or a plan.
    on_disk: bool,
    case: OnceLock<Case>,
    cached_scan: OnceLock<Option<CachedScan>>,
    layers: OnceLock<Layers>,
    skills: OnceLock<LoadedSkills>,
    pub(super) personas: OnceLock<Vec<Persona>>,
    pub(super) rule_files: OnceLock<Vec<RuleFile>>,
}

/// What a scan of `Agent/skills` found, sorted by layer.
struct LoadedSkills {
    catalog: Catalog,
    documents: Vec<String>,
    fingerprint: u64,
}

impl<'a> Snapshot<'a> {
    /// Reads the settings, and nothing else yet.
    pub(crate) fn load(disk: &'a Disk, environment: &'a Environment) -> Result<Self> {
        let config = disk.tree().toml::<Config>(layout::CONFIG)?;
        match &config {
            Some(config) => debug!("read {}: {config:?}", layout::CONFIG),
            None => debug!("there is no {}: using the defaults", layout::CONFIG),
        }

        Ok(Self::of_disk(disk, environment, config.unwrap_or_default()))
    }

    /// Like [`Self::load`], but with the defaults if harness.toml is broken. One of a newer format
    /// is still refused.
    pub(crate) fn load_leniently(disk: &'a Disk, environment: &'a Environment) -> Result<Self> {
        let error = match Self::load(disk, environment) {
            Ok(snapshot) => return Ok(snapshot),
            Err(error) => error,
        };

        if let Ok(Some(text)) = disk.tree().text(layout::CONFIG) {
            toml_file::check_toml_format(layout::CONFIG, &text)?;
        }

        debug!("using the default settings: {error:#}");
        Ok(Self::of_disk(disk, environment, Config::default()))
    }

    pub(crate) fn with_guard_off(mut self) -> Self {
        self.config.guard.mode = GuardMode::Off;
        self
    }

    /// The same project, read from another tree: git's index, or a plan.
    pub(crate) fn after<'b>(&'b self, tree: &'b dyn Tree) -> Result<Snapshot<'b>> {
        tree.toml::<Config>(layout::CONFIG)?;
        Ok(self.after_leniently(tree))
    }

    /// Like [`Self::after`], but with the defaults if harness.toml is broken in that tree.
    pub(crate) fn after_leniently<'b>(&'b self, tree: &'b dyn Tree) -> Snapshot<'b> {
        let config = tree.toml(layout::CONFIG).ok().flatten().unwrap_or_default();

        Snapshot {
            work_root: self.work_root,
            cache: self.cache.clone(),
            ..Snapshot::uncached(tree, self.root, self.environment, config)
        }
    }

    /// Each system has file systems of both kinds, so this asks the one that the harness lies on.
    pub(crate) fn case(&self) -> Case {
        *self.case.get_or_init(|| {
            if self.tree.is_folder(CASE_PROBE) {
                Case::Ignored
            } else {
                Case::Sensitive
            }
        })
    }

    pub(crate) fn is_lent(&self) -> bool {
        self.work_root != self.root
    }

    /// A path of the tree, written so that the agent can open it.
    pub(crate) fn openable(&self, path: &str) -> String {
        if path == layout::QUEST && self.tree.exists(&self.quest_path()) {
            self.quest_path()
        } else if self.is_lent() {
            paths::join(&paths::from_native(self.root), path)
        } else {
            path.to_owned()
        }
    }

    /// Where the work tree that we are in keeps a local file that is not for its siblings.
    pub(crate) fn own_file(&self, local_file: &str) -> String {
        self.is_lent()
            .then(|| worktree::own_file(self.work_root, local_file))
            .flatten()
            .unwrap_or_else(|| local_file.to_owned())
    }

    /// Whether `path` really lies in the project, where it may be written.
    pub(crate) fn is_inside_project(&self, path: &str) -> bool {
        let root = paths::from_native(self.root);

        self.tree
            .real_path(path)
            .is_none_or(|real| paths::is_within(&real, &root))
    }

    /// The language that the settings name, else that of BOOT.md.
    pub(crate) fn language(&self) -> Language {
        self.config
            .language
            .unwrap_or_else(|| Language::of_text(&self.boot_text(layout::BOOT)))
    }

    /// The folder of skills at `root`, ready to be scanned.
    pub(crate) fn skill_root<'b>(&'b self, root: &'b str) -> SkillRoot<'b> {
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

    /// Whether the SKILL.md at `path` is a sample inside a skill under `Agent/skills`. The skills
    /// are loaded only for a file that lies in another's folder.
    pub(crate) fn is_sample(&self, path: &str) -> bool {
        let is_nested = paths::ancestors(paths::parent(paths::parent(path)))
            .take_while(|folder| paths::is_within(folder, layout::SKILLS))
            .any(|folder| self.tree.is_file(&paths::child(folder, layout::SKILL_FILE)));

        is_nested
            && self
                .skill_documents()
                .is_ok_and(|documents| documents.iter().any(|document| document == path))
    }

    /// Changes whenever the catalog does. With a warm cache it loads no skill.
    pub(crate) fn catalog_key(&self) -> Result<u64> {
        let fingerprint = self.skills_fingerprint()?;

        let placements = &self.layers()?.skills;
        let layers: Vec<_> = placements
            .iter()
            .map(|(name, placement)| (name, placement.layer))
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
        let Some(cache) = &self.cache else {
            return make();
        };

        let key = cache::key_of(key);
        if let Some(mut sections) = cache.open(name, key)
            && let Some(value) = sections.value(0)
        {
            debug!("cache {name}: hit");
            return Ok(value);
        }

        let value = make()?;
        cache.store(name, key, &[cache::section(&value)]);
        Ok(value)
    }

    /// Takes the catalog from a scan that the caller has made anyway.
    pub(crate) fn adopt(&self, scan: Scan) -> Result<()> {
        self.keep_skills(scan)?;
        Ok(())
    }

    /// The text of a boot file, which is empty if it can't be read. The boot goes on without such
    /// a file, and [`Self::unreadable_boot_files`] names it.
    pub(crate) fn boot_text(&self, path: &str) -> String {
        self.tree.text(path).ok().flatten().unwrap_or_default()
    }

    fn of_disk(disk: &'a Disk, environment: &'a Environment, config: Config) -> Self {
        let mut snapshot = Self::uncached(disk, disk.root(), environment, config);
        snapshot.work_root = disk.work_root();
        snapshot.on_disk = true;

        if disk.tree().is_folder(layout::RECORDS) {
            snapshot.cache = Some(Cache::new(disk.root(), environment.started));
        } else {
            debug!("there is no {}: nothing is cached", layout::RECORDS);
        }

        snapshot
    }

    fn uncached(
        tree: &'a dyn Tree,
        root: &'a Path,
        environment: &'a Environment,
        config: Config,
    ) -> Self {
        Self {
            tree,
            root,
            work_root: root,
            environment,
            config,
            cache: None,
            on_disk: false,
            case: OnceLock::new(),
            cached_scan: OnceLock::new(),
            layers: OnceLock::new(),
            skills: OnceLock::new(),
            personas: OnceLock::new(),
            rule_files: OnceLock::new(),
        }
    }

    /// Loads the skills only if there is no cheaper way to know it.
    fn skills_fingerprint(&self) -> Result<u64> {
        let root = self.skill_root(layout::SKILLS);
        if self.skills.get().is_none()
            && let Some(fingerprint) = root.fingerprint_if_current(self.cached_scan())
        {
            return Ok(fingerprint);
        }

        Ok(self.skills()?.fingerprint)
    }

    fn cached_scan(&self) -> Option<&CachedScan> {
        self.cached_scan
            .get_or_init(|| self.skill_root(layout::SKILLS).check_cache())
            .as_ref()
    }

    fn skills(&self) -> Result<&LoadedSkills> {
        if let Some(skills) = self.skills.get() {
            return Ok(skills);
        }

        let root = self.skill_root(layout::SKILLS);
        self.keep_skills(root.refresh_from(self.cached_scan()))
    }

    fn keep_skills(&self, scan: Scan) -> Result<&LoadedSkills> {
        let fingerprint = scan.fingerprint();
        let catalog = Catalog::new(scan.skills, scan.skipped, self.layers()?);

        Ok(self.skills.get_or_init(|| LoadedSkills {
            catalog,
            documents: scan.documents,
            fingerprint,
        }))
    }
}
