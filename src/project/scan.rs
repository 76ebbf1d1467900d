//! Reading all the skills of one root, and remembering them so that next time `stat` is enough.

use std::collections::HashMap;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::cache::{self, Cache, Sections};
use super::tree::{Meta, Stamp, Tree, Unreadable};
use super::walk;
use crate::model::layout;
use crate::model::skill::Skill;
use crate::model::skill_file::{SkillFile, Skipped};
use crate::text::document::Document;
use crate::text::paths;

const STAMPS: usize = 0;
const FINGERPRINT: usize = 1;
const CONTENT: usize = 2;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Scan {
    pub skills: Vec<Skill>,
    pub skipped: Vec<Skipped>,
    /// Markdown files other than skills.
    pub documents: Vec<String>,
}

/// What a path looked like when it was read.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Seen {
    Absent,
    As(Stamp),
    /// Too new to trust, or not on the disk.
    Doubtful,
}

/// One root of skills in one tree.
#[derive(Clone, Copy)]
pub(crate) struct SkillRoot<'a> {
    pub tree: &'a dyn Tree,
    pub root: &'a str,
    pub cache: Option<&'a Cache>,
    /// False for a tree that is not the disk: it may use the cache but not fill it.
    pub on_disk: bool,
}

pub(crate) fn read_skill(tree: &dyn Tree, path: &str) -> Result<SkillFile, Skipped> {
    open(tree, path, tree.meta(path).map_err(Unreadable::from))
}

fn open(tree: &dyn Tree, path: &str, meta: Result<Meta, Unreadable>) -> Result<SkillFile, Skipped> {
    meta.and_then(|meta| tree.read_as(path, meta, layout::MIB))
        .and_then(|bytes| Document::decode(bytes).map_err(Unreadable::Undecodable))
        .map(|document| SkillFile::new(path, document))
        .map_err(|cause| match cause {
            Unreadable::TooLarge { .. } => Skipped::new(path, "skill-too-large", cause),
            _ => Skipped::new(path, "file-unreadable", cause),
        })
}

impl Scan {
    /// Changes whenever a skill's place or text does.
    pub(crate) fn fingerprint(&self) -> u64 {
        let skills: Vec<_> = self
            .skills
            .iter()
            .map(|skill| (&skill.path, skill.hash))
            .collect();
        cache::key_of(&skills)
    }
}

impl SkillRoot<'_> {
    /// The cached fingerprint, if nothing has changed. It loads no skill.
    pub(crate) fn unchanged(&self) -> Option<u64> {
        let mut sections = self.sections().filter(|_| self.on_disk)?;
        let bytes = sections.bytes(STAMPS)?;
        let stamps: Vec<(&str, Seen)> = postcard::from_bytes(&bytes).ok()?;
        let holds = |(path, seen): &(&str, Seen)| {
            let now = self.tree.meta(path).ok().and_then(|meta| meta.stamp);
            now.map_or(Seen::Absent, Seen::As) == *seen
        };
        let same = if stamps.len() < 256 {
            stamps.iter().all(holds)
        } else {
            stamps.par_iter().all(holds)
        };
        same.then(|| sections.value(FINGERPRINT)).flatten()
    }

    /// The cached scan, if it is the one with this fingerprint.
    pub(crate) fn remembered(&self, fingerprint: u64) -> Option<Scan> {
        let mut sections = self.sections()?;
        sections
            .value(FINGERPRINT)
            .filter(|stored: &u64| *stored == fingerprint)?;
        sections.value(CONTENT)
    }

    /// Walks the folders and reads only the files that changed.
    pub(crate) fn refresh(&self) -> Scan {
        let mut sections = self.sections();
        let bytes = sections
            .as_mut()
            .and_then(|it| it.bytes(STAMPS))
            .unwrap_or_default();
        let stamps: HashMap<&str, Seen> = postcard::from_bytes::<Vec<_>>(&bytes)
            .unwrap_or_default()
            .into_iter()
            .collect();
        let old: Scan = sections
            .and_then(|mut it| it.value(CONTENT))
            .unwrap_or_default();
        let reuse = |path: &str, stamp: Stamp| {
            let at = old
                .skills
                .binary_search_by(|skill| skill.path.as_str().cmp(path))
                .ok()?;
            (stamps.get(path) == Some(&Seen::As(stamp))).then(|| old.skills[at].clone())
        };
        self.scan(&reuse, &|_| Vec::<()>::new()).0
    }

    /// Reads every file and shows it to `visit`, so that a caller who needs bodies reads once.
    pub(crate) fn visit<T: Send>(
        &self,
        visit: &(dyn Fn(&SkillFile) -> Vec<T> + Sync),
    ) -> (Scan, Vec<T>) {
        self.scan(&|_, _| None, visit)
    }

    fn scan<T: Send>(
        &self,
        reuse: &(dyn Fn(&str, Stamp) -> Option<Skill> + Sync),
        visit: &(dyn Fn(&SkillFile) -> Vec<T> + Sync),
    ) -> (Scan, Vec<T>) {
        let walk = walk::walk(self.tree, self.root);
        let read = |path: &String| {
            let meta = self.tree.meta(path).map_err(Unreadable::from);
            let stamp = meta.as_ref().ok().and_then(|meta| meta.stamp);
            if paths::parent(path) == layout::SKILLS {
                let message = "a skill needs a folder of its own; move it into one";
                return (
                    stamp,
                    Err(Skipped::new(path, "file-unreadable", message)),
                    Vec::new(),
                );
            }
            if let Some(skill) = stamp.and_then(|stamp| reuse(path, stamp)) {
                return (stamp, Ok(skill), Vec::new());
            }
            match open(self.tree, path, meta) {
                Ok(file) => (stamp, file.summary(), visit(&file)),
                Err(skipped) => (stamp, Err(skipped), Vec::new()),
            }
        };
        let results: Vec<_> = walk.skill_files.par_iter().map(read).collect();
        let skills = Vec::with_capacity(results.len());
        let mut scan = Scan {
            skills,
            skipped: walk.skipped,
            documents: walk.documents,
        };
        let (mut stamps, mut visited) = (walk.stamps, Vec::new());
        for (path, (stamp, summary, found)) in walk.skill_files.into_iter().zip(results) {
            stamps.push((path, stamp));
            visited.extend(found);
            match summary {
                Ok(skill) => scan.skills.push(skill),
                Err(skipped) => scan.skipped.push(skipped),
            }
        }
        scan.skipped.sort_by(|a, b| a.path.cmp(&b.path));
        self.remember(&scan, &stamps);
        (scan, visited)
    }

    fn remember(&self, scan: &Scan, stamps: &[(String, Option<Stamp>)]) {
        let Some(cache) = self.cache.filter(|_| self.on_disk && !stamps.is_empty()) else {
            return;
        };
        let seen = |stamp: &Option<Stamp>| match stamp {
            None => Seen::Absent,
            Some(stamp) if cache.trusts(stamp) => Seen::As(*stamp),
            Some(_) => Seen::Doubtful,
        };
        let stamps: Vec<_> = stamps
            .iter()
            .map(|(path, stamp)| (path, seen(stamp)))
            .collect();
        let sections = [
            cache::section(&stamps),
            cache::section(&scan.fingerprint()),
            cache::section(scan),
        ];
        cache.store(&self.cache_name(), 0, &sections);
    }

    fn sections(&self) -> Option<Sections> {
        self.cache?.open(&self.cache_name(), 0)
    }

    fn cache_name(&self) -> String {
        format!("skills-{:016x}", cache::key_of(self.root))
    }
}
