//! Files in a source that its author does not mean to ship.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::model::layout;
use crate::project::disk::Disk;
use crate::project::tree::FileKind;
use crate::text::paths;

/// What systems, editors and package managers leave behind.
const LITTER: [&str; 13] = [
    ".DS_Store",
    "Thumbs.db",
    "desktop.ini",
    "__MACOSX",
    "node_modules",
    ".venv",
    "__pycache__",
    ".pytest_cache",
    ".mypy_cache",
    ".ruff_cache",
    ".tox",
    ".ipynb_checkpoints",
    ".cache",
];
const LITTER_ENDINGS: [&str; 3] = [".pyc", ".swp", "~"];
/// A Python environment or a cache holds one of these, whatever it is called.
const LITTER_SIGNS: [&str; 2] = ["pyvenv.cfg", "CACHEDIR.TAG"];

/// What `.gitignore` files say about the files of one skill or pack.
pub(super) struct IgnoreRules {
    source: Disk,
    /// The skill's SKILL.md or the pack's manifest, from the source's root.
    main_file: String,
    scope: GitignoreScope,
    /// By the folder of the `.gitignore`.
    rules: BTreeMap<PathBuf, Gitignore>,
}

/// Which `.gitignore` files count.
#[derive(Clone, Copy, PartialEq, Eq)]
enum GitignoreScope {
    WholeRepository,
    BesideMainFile,
}

/// The first part of `path` that is litter by its name.
pub(super) fn litter_in(path: &str) -> Option<&str> {
    paths::ancestors(path)
        .filter(|part| is_litter_name(paths::file_name(part)))
        .last()
}

/// On a disk, more can be told: a folder by what it holds, and a `.env` as never meant for others.
pub(super) fn is_litter_on(disk: &Disk, path: &str, kind: FileKind) -> bool {
    litter_in(paths::file_name(path)).is_some()
        || paths::is_environment_file(path)
        || kind == FileKind::Folder && has_litter_sign(disk, path)
}

impl IgnoreRules {
    /// A skill is bound by every `.gitignore` of its repository, as it would be for git.
    pub(super) fn for_skill(source: &Path, folder: &str) -> Self {
        Self::new(
            source,
            paths::child(folder, layout::SKILL_FILE),
            GitignoreScope::WholeRepository,
        )
    }

    /// Inside a pack, a `.gitignore` is a template. Above it, one may be about a project's tree.
    pub(super) fn for_pack(source: &Path, manifest: &str) -> Self {
        Self::new(source, manifest.to_owned(), GitignoreScope::BesideMainFile)
    }

    fn new(source: &Path, main_file: String, scope: GitignoreScope) -> Self {
        Self {
            source: Disk::loose(source),
            main_file,
            scope,
            rules: BTreeMap::new(),
        }
    }

    /// The ignored part of the file at `path`: the file itself, or a folder that holds it. The
    /// folders around the skill are exempt, as the user has asked for what is in them.
    pub(super) fn part_of<'p>(&mut self, path: &'p str) -> Result<Option<&'p str>> {
        let mut parts: Vec<&str> = paths::ancestors(path)
            .filter(|part| !paths::is_within(&self.main_file, part))
            .collect();

        while let Some(part) = parts.pop() {
            if self.is_named(part, part != path)? {
                return Ok(Some(part));
            }
        }
        Ok(None)
    }

    /// The nearest `.gitignore` that mentions the path decides.
    fn is_named(&mut self, path: &str, is_folder: bool) -> Result<bool> {
        let file = self.source.root().join(path);

        for folder in file.ancestors().skip(1) {
            match self.rules_in(folder)?.matched(&file, is_folder) {
                Match::Ignore(_) => return Ok(true),
                Match::Whitelist(_) => return Ok(false),
                Match::None if folder.join(".git").exists() => break,
                Match::None => {}
            }
        }
        Ok(false)
    }

    fn rules_in(&mut self, folder: &Path) -> Result<&Gitignore> {
        if !self.rules.contains_key(folder) {
            let rules = self.read_rules(folder)?;
            self.rules.insert(folder.to_owned(), rules);
        }
        Ok(&self.rules[folder])
    }

    fn read_rules(&self, folder: &Path) -> Result<Gitignore> {
        let main_file = self.source.root().join(&self.main_file);
        if self.scope == GitignoreScope::BesideMainFile && main_file.parent() != Some(folder) {
            return Ok(Gitignore::empty());
        }

        let text = Disk::loose(folder).tree().text(layout::GITIGNORE);
        let text = text
            .with_context(|| folder.display().to_string())?
            .unwrap_or_default();
        let mut lines: Vec<&str> = text.lines().map(str::trim_end).collect();

        // A line such as `*` keeps the whole skill out of git, and says nothing about its parts.
        loop {
            let rules = compile(folder, &lines)?;
            let too_wide = match rules.matched(&main_file, false) {
                Match::Ignore(rule) if main_file.starts_with(folder) => rule.original().to_owned(),
                _ => return Ok(rules),
            };
            lines.retain(|line| *line != too_wide);
        }
    }
}

fn is_litter_name(name: &str) -> bool {
    LITTER.contains(&name)
        || name.starts_with("._")
        || LITTER_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

fn has_litter_sign(disk: &Disk, folder: &str) -> bool {
    LITTER_SIGNS
        .iter()
        .any(|sign| disk.tree().exists(&paths::child(folder, sign)))
}

fn compile(folder: &Path, lines: &[&str]) -> Result<Gitignore> {
    let mut builder = GitignoreBuilder::new(folder);
    for line in lines {
        // Git passes over a malformed pattern too.
        let _ = builder.add_line(None, line);
    }
    builder
        .build()
        .with_context(|| folder.join(layout::GITIGNORE).display().to_string())
}
