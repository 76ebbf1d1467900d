//! Reading all the skills of one root, and caching them so that next time `stat` is enough.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::mem;

use log::{debug, trace};
use rayon::prelude::*;

use super::cache::Cache;
use super::known_tree::{KnownTree, Listing};
use super::scan_cache::{self, CachedScan};
pub(crate) use super::scanned::Scan;
use super::tree::{FileStamp, Meta, Tree, Unreadable};
use super::walk::{self, FoundFiles, StampedPath};
use crate::model::layout;
use crate::model::sample::{self, Candidate, Reason};
use crate::model::skill::{Naming, Skill};
use crate::model::skill_file::{SkillFile, Skipped};
use crate::text::document::Document;
use crate::text::paths;

/// With more changes than this, a walk in parallel is quicker than amending the last scan.
const MOST_AMENDMENTS: usize = 100;

/// One root of skills in one tree.
#[derive(Clone, Copy)]
pub(crate) struct SkillRoot<'a> {
    pub tree: &'a dyn Tree,
    pub root: &'a str,
    pub cache: Option<&'a Cache>,
    /// False for a tree that is not the disk: it may use the cache but not fill it.
    pub on_disk: bool,
}

/// What one SKILL.md adds to a scan.
struct ScannedFile<T> {
    stamp: Option<FileStamp>,
    summary: Result<Skill, Skipped>,
    /// For a file without a summary: a template's frontmatter is often no valid YAML.
    naming: Naming,
    /// What the visitor made of it.
    visited: Vec<T>,
}

type Visitor<'a, T> = dyn Fn(&SkillFile) -> Vec<T> + Sync + 'a;

/// Reads one SKILL.md whole, without the cache.
pub(crate) fn read_skill(tree: &dyn Tree, path: &str) -> Result<SkillFile, Skipped> {
    let meta = tree.meta(path).map_err(|error| skip(path, error.into()))?;

    read_skill_as(tree, path, meta)
}

impl SkillRoot<'_> {
    /// Lists only the folders, and reads only the files, that have changed since the last scan.
    pub(crate) fn refresh(&self) -> Scan {
        self.refresh_from(self.check_cache().as_ref())
    }

    /// Reads every file and shows it to `visit`, so that a caller who needs bodies reads once.
    /// Before that, `listed` gets the entries of each folder. The cache is neither read nor filled.
    pub(crate) fn visit<T: Send>(
        &self,
        listed: impl FnOnce(foldhash::HashMap<String, Listing>),
        visit: &Visitor<'_, T>,
    ) -> (Scan, Vec<T>) {
        let mut known = KnownTree::new(self.tree);
        known.needs_stamps = false;
        let mut found = walk::walk(&known, self.root);

        let folders = found.stamps.drain(..);
        listed(
            folders
                .filter_map(|folder| Some((folder.path, folder.entries?)))
                .collect(),
        );

        let read = |path: &String| {
            let file = if found.has_irregular_skill_file {
                read_skill(self.tree, path)
            } else {
                into_skill_file(path, self.tree.load_regular(path))
            };
            ScannedFile::new(path, None, file, visit)
        };
        let files = found.skill_files.par_iter().map(read).collect();
        self.assemble(&mut found, files)
    }

    /// Changes whenever a skill does. With a warm cache it loads none.
    pub(super) fn fingerprint(&self) -> u64 {
        let cached = self.check_cache();

        self.fingerprint_if_current(cached.as_ref())
            .unwrap_or_else(|| self.refresh_from(cached.as_ref()).fingerprint())
    }

    pub(super) fn check_cache(&self) -> Option<CachedScan> {
        CachedScan::check(self.cache?, self.tree, self.root)
    }

    pub(super) fn fingerprint_if_current(&self, cached: Option<&CachedScan>) -> Option<u64> {
        cached
            .filter(|cached| self.on_disk && cached.is_current())?
            .fingerprint()
    }

    /// Like [`Self::refresh`], for a caller that has checked the cache already.
    pub(super) fn refresh_from(&self, cached: Option<&CachedScan>) -> Scan {
        let mut known = KnownTree::new(self.tree);
        let Some((cached, mut previous)) = cached.zip(cached.and_then(CachedScan::scan)) else {
            return self.scan(&known, Vec::new());
        };

        if self.on_disk && cached.is_current() {
            self.log("took from the cache", &previous);
            return previous;
        }

        if self.on_disk && self.amend(cached, &mut previous).is_some() {
            self.log("amended the cache, which has", &previous);
            return previous;
        }

        // Only on the disk does a folder's stamp vouch for its entries.
        let entry_bytes = self.on_disk.then(|| cached.entry_bytes()).flatten();
        cached.teach(&mut known, entry_bytes.as_deref().unwrap_or_default());

        self.scan(&known, previous.skills)
    }

    /// Brings `scan` up to date without a walk, which is enough after the usual edit. `None` if a
    /// file has come or gone, or if a new name may change which files are samples.
    fn amend(&self, cached: &CachedScan, scan: &mut Scan) -> Option<()> {
        let changes = cached.changed_paths();
        if changes.len() > MOST_AMENDMENTS {
            return None;
        }

        let entry_bytes = cached.entry_bytes()?;
        let mut stamps = Vec::new();
        {
            let entries = LazyCell::new(|| scan_cache::decode_entries(&entry_bytes));

            for changed in changes {
                let stamp = self.tree.stamp(changed.path);
                let place = scan
                    .skills
                    .binary_search_by(|skill| skill.path.as_str().cmp(changed.path));

                match place {
                    Ok(index) => self.reread(&mut scan.skills[index])?,
                    // An editor that saves by renaming changes the folder, but not its entries.
                    Err(_) if changed.had(&entries, &self.tree.list(changed.path).ok()?) => {}
                    Err(_) => return None,
                }
                stamps.push((changed, stamp));
            }
        }

        cached.store_amended(self.cache?, self.root, &stamps, entry_bytes, scan);
        Some(())
    }

    /// `None` unless it is still a skill of that name.
    fn reread(&self, skill: &mut Skill) -> Option<()> {
        let now = read_skill(self.tree, &skill.path).ok()?.summary().ok()?;

        (now.name == skill.name && now.naming == skill.naming).then(|| *skill = now)
    }

    /// Takes the unchanged skills from `previous`, and fills the cache.
    fn scan(&self, known: &KnownTree<'_>, previous: Vec<Skill>) -> Scan {
        let mut found = walk::walk(known, self.root);

        let read_if_changed = |(path, previous): (&String, Option<Skill>)| match previous
            .zip(known.unchanged.get(path.as_str()))
        {
            Some((skill, file)) => ScannedFile::unchanged(skill, file.stamp),
            None => self.scan_file(path),
        };
        let previous = align(previous, &found.skill_files);
        let files = found.skill_files.par_iter().zip(previous);
        let files = files.map(read_if_changed).collect();

        let (scan, _) = self.assemble(&mut found, files);
        self.store(&scan, &found.stamps);
        scan
    }

    /// Sets the samples apart. Of `found` it leaves the stamps, with those of `files` added.
    fn assemble<T>(&self, found: &mut FoundFiles, files: Vec<ScannedFile<T>>) -> (Scan, Vec<T>) {
        let samples = samples_among(&found.skill_files, &files);

        let mut scan = Scan {
            skills: Vec::with_capacity(files.len()),
            skipped: mem::take(&mut found.skipped),
            documents: mem::take(&mut found.documents),
        };
        let mut visited = Vec::new();

        for (path, file) in found.skill_files.drain(..).zip(files) {
            if let Some(reason) = samples.get(&path) {
                debug!("{path}: a sample, not a skill: {reason:?}");
                scan.documents.push(path.clone());
            } else {
                visited.extend(file.visited);
                match file.summary {
                    Ok(skill) => scan.skills.push(skill),
                    Err(skipped) => scan.skipped.push(skipped),
                }
            }

            found.stamps.push(StampedPath {
                path,
                stamp: file.stamp,
                entries: None,
            });
        }
        scan.skipped
            .sort_by(|left, right| left.path.cmp(&right.path));

        self.log("scanned", &scan);

        (scan, visited)
    }

    fn scan_file(&self, path: &str) -> ScannedFile<()> {
        let meta = self.tree.meta(path);
        let stamp = meta.as_ref().ok().and_then(|meta| meta.stamp);
        let file = meta
            .map_err(|error| skip(path, error.into()))
            .and_then(|meta| read_skill_as(self.tree, path, meta));

        ScannedFile::new(path, stamp, file, &|_| Vec::new())
    }

    fn store(&self, scan: &Scan, stamps: &[StampedPath]) {
        if let Some(cache) = self.cache
            && self.on_disk
            && !stamps.is_empty()
        {
            scan_cache::store(cache, self.root, scan, stamps);
        }
    }

    fn log(&self, action: &str, scan: &Scan) {
        debug!(
            "{}: {action} {} skills and {} other documents",
            self.root,
            scan.skills.len(),
            scan.documents.len()
        );

        for skipped in &scan.skipped {
            debug!("skipped {}: {}", skipped.path, skipped.rule);
        }
    }
}

impl<T> ScannedFile<T> {
    fn new(
        path: &str,
        stamp: Option<FileStamp>,
        file: Result<SkillFile, Skipped>,
        visit: &Visitor<'_, T>,
    ) -> Self {
        let mut visited = Vec::new();
        let mut naming = Naming::default();

        let summary = if paths::parent(path) == layout::SKILLS {
            let message = "a skill needs a folder of its own; move it into one";
            Err(Skipped::unreadable(path, message))
        } else {
            file.and_then(|file| {
                visited = visit(&file);
                file.summary().inspect_err(|_| naming = file.naming())
            })
        };

        Self {
            stamp,
            summary,
            naming,
            visited,
        }
    }
    fn unchanged(skill: Skill, stamp: FileStamp) -> Self {
        trace!("unchanged: {}", skill.path);

        Self {
            stamp: Some(stamp),
            summary: Ok(skill),
            naming: Naming::default(),
            visited: Vec::new(),
        }
    }
}

/// For each of `paths`, the one of `skills` that lay there. Both are sorted by path.
fn align(skills: Vec<Skill>, paths: &[String]) -> Vec<Option<Skill>> {
    let mut skills = skills.into_iter().peekable();

    let mut aligned = Vec::with_capacity(paths.len());
    for path in paths {
        while skills.next_if(|skill| skill.path < *path).is_some() {}
        aligned.push(skills.next_if(|skill| skill.path == *path));
    }
    aligned
}

fn samples_among<T>(paths: &[String], files: &[ScannedFile<T>]) -> HashMap<String, Reason> {
    let candidates: Vec<Candidate<'_>> = paths
        .iter()
        .zip(files)
        .map(|(path, file)| match &file.summary {
            Ok(skill) => Candidate::of(skill),
            Err(_) => Candidate::unusable(path, file.naming),
        })
        .collect();

    sample::among(&candidates)
        .into_iter()
        .map(|(path, reason)| (path.to_owned(), reason))
        .collect()
}

/// Like [`read_skill`], for a caller that has the file's metadata already.
fn read_skill_as(tree: &dyn Tree, path: &str, meta: Meta) -> Result<SkillFile, Skipped> {
    let document = tree
        .read_as(path, meta, layout::MIB)
        .and_then(|bytes| Document::decode(bytes).map_err(Unreadable::Undecodable));

    into_skill_file(path, document)
}

fn into_skill_file(path: &str, read: Result<Document, Unreadable>) -> Result<SkillFile, Skipped> {
    let document = read.map_err(|cause| skip(path, cause))?;

    Ok(SkillFile::new(path, document))
}

fn skip(path: &str, cause: Unreadable) -> Skipped {
    match cause {
        Unreadable::TooLarge { .. } => Skipped::new(path, "skill-too-large", cause),
        _ => Skipped::unreadable(path, cause),
    }
}
