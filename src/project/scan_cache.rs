//! The cache file of one scan: what it found, and the stamps that tell how much of that still holds.

use std::sync::Mutex;

use log::debug;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::cache::{self, Cache, CacheFile};
use super::known_tree::{KnownPath, KnownTree, Listing};
use super::scanned::Scan;
use super::tree::{FileKind, FileStamp, Tree};
use super::walk::StampedPath;

const STAMPS_SECTION: usize = 0;
/// For each stamp, the entries of its folder.
const ENTRIES_SECTION: usize = 1;
const FINGERPRINT_SECTION: usize = 2;
const SCAN_SECTION: usize = 3;
/// The stamps inside the file tell whether it is current, so its key never changes.
const CACHE_KEY: u64 = 0;

/// With fewer paths than this to check, starting threads costs more than it saves.
const FEWEST_IN_PARALLEL: usize = 256;

/// The last scan, after each of its paths was compared with a tree. The file stays open, so
/// another command may replace it meanwhile.
pub(super) struct CachedScan {
    file: Mutex<CacheFile>,
    stamp_bytes: Vec<u8>,
    /// For each stamp, whether its path has changed.
    changes: Vec<bool>,
}

/// A path that differs from what the cache knows of it.
pub(super) struct ChangedPath<'a> {
    pub path: &'a str,
    /// The place of its stamp.
    index: usize,
}

/// What the cache knows of a path, to tell whether it has changed since.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum CachedStamp {
    Absent,
    Trusted(FileStamp),
    /// It had only just changed, so it is read again whatever its stamp is.
    TooNew,
}

/// The paths borrow from the section's bytes, which saves an allocation for each.
type Stamps<'a> = Vec<(&'a str, CachedStamp)>;
pub(super) type Entries<'a> = Vec<Option<Vec<(&'a str, FileKind)>>>;

impl CachedScan {
    /// Takes one `stat` for each path, and loads no skill.
    pub(super) fn check(cache: &Cache, tree: &dyn Tree, root: &str) -> Option<Self> {
        let mut file = cache.open(&cache_name(root), CACHE_KEY)?;
        let stamp_bytes = file.bytes(STAMPS_SECTION)?;
        let stamps: Stamps<'_> = postcard::from_bytes(&stamp_bytes).ok()?;

        let has_changed = |(path, cached): &(&str, CachedStamp)| cached.differs(tree.stamp(path));
        let changes: Vec<bool> = if stamps.len() < FEWEST_IN_PARALLEL {
            stamps.iter().map(has_changed).collect()
        } else {
            stamps.par_iter().map(has_changed).collect()
        };

        let first_change = changes.iter().position(|has_changed| *has_changed);
        match first_change.map(|index| stamps[index]) {
            Some((path, CachedStamp::TooNew)) => {
                debug!("{root}: the cache is distrusted, as {path} was as new as the cache");
            }
            Some((path, _)) => debug!("{root}: the cache is stale, as {path} has changed"),
            None => debug!("{root}: cache hit, {} paths are unchanged", stamps.len()),
        }

        Some(Self {
            file: Mutex::new(file),
            stamp_bytes,
            changes,
        })
    }

    pub(super) fn is_current(&self) -> bool {
        !self.changes.contains(&true)
    }

    pub(super) fn fingerprint(&self) -> Option<u64> {
        self.file.lock().ok()?.value(FINGERPRINT_SECTION)
    }

    pub(super) fn scan(&self) -> Option<Scan> {
        self.file.lock().ok()?.value(SCAN_SECTION)
    }

    pub(super) fn changed_paths(&self) -> Vec<ChangedPath<'_>> {
        let stamps = self.stamps().into_iter().enumerate();

        stamps
            .filter(|(index, _)| self.changes[*index])
            .map(|(index, (path, _))| ChangedPath { path, index })
            .collect()
    }

    /// Stores this cache again with new `stamps` for some paths, and the `scan` that goes with them.
    pub(super) fn store_amended(
        &self,
        cache: &Cache,
        root: &str,
        stamps: &[(ChangedPath<'_>, Option<FileStamp>)],
        entry_bytes: Vec<u8>,
        scan: &Scan,
    ) {
        let mut all = self.stamps();
        for (changed, stamp) in stamps {
            all[changed.index].1 = CachedStamp::new(*stamp, cache);
        }

        store_sections(cache, root, &all, entry_bytes, scan);
    }

    /// The folders' entries, still encoded, for [`Self::teach`].
    pub(super) fn entry_bytes(&self) -> Option<Vec<u8>> {
        self.file.lock().ok()?.bytes(ENTRIES_SECTION)
    }

    /// Tells `known` of the unchanged paths. With no `entry_bytes`, folders will be listed again.
    pub(super) fn teach<'a>(&'a self, known: &mut KnownTree<'a>, entry_bytes: &'a [u8]) {
        let stamps = self.stamps();
        let mut entries = decode_entries(entry_bytes);
        entries.resize(stamps.len(), None);

        known.unchanged.reserve(stamps.len());
        for (index, ((path, cached), entries)) in stamps.into_iter().zip(entries).enumerate() {
            if let CachedStamp::Trusted(stamp) = cached
                && !self.changes[index]
            {
                known.unchanged.insert(path, KnownPath { stamp, entries });
            }
        }
    }

    fn stamps(&self) -> Stamps<'_> {
        postcard::from_bytes(&self.stamp_bytes).unwrap_or_default()
    }
}

impl ChangedPath<'_> {
    /// Whether it was a folder with just these entries.
    pub(super) fn had(&self, entries: &Entries<'_>, now: &Listing) -> bool {
        let now = now.iter().map(|(name, kind)| (name.as_str(), *kind));

        matches!(entries.get(self.index), Some(Some(then)) if now.eq(then.iter().copied()))
    }
}

pub(super) fn decode_entries(bytes: &[u8]) -> Entries<'_> {
    postcard::from_bytes(bytes).unwrap_or_default()
}

/// Keeps the `scan` of `root`, with the paths that it rests on.
pub(super) fn store(cache: &Cache, root: &str, scan: &Scan, paths: &[StampedPath]) {
    let stamps: Stamps<'_> = paths
        .iter()
        .map(|found| (found.path.as_str(), CachedStamp::new(found.stamp, cache)))
        .collect();
    let entries: Vec<_> = paths.iter().map(|found| &found.entries).collect();

    store_sections(cache, root, &stamps, cache::section(&entries), scan);
}

fn store_sections(
    cache: &Cache,
    root: &str,
    stamps: &Stamps<'_>,
    entry_bytes: Vec<u8>,
    scan: &Scan,
) {
    let ((stamp_bytes, fingerprint), scan_bytes) = rayon::join(
        || (cache::section(stamps), scan.fingerprint()),
        || cache::section(scan),
    );

    let fingerprint = cache::section(&fingerprint);
    let sections = [stamp_bytes, entry_bytes, fingerprint, scan_bytes];
    cache.store(&cache_name(root), CACHE_KEY, &sections);
}

impl CachedStamp {
    fn new(stamp: Option<FileStamp>, cache: &Cache) -> Self {
        match stamp {
            None => Self::Absent,
            Some(stamp) if cache.trusts(&stamp) => Self::Trusted(stamp),
            Some(_) => Self::TooNew,
        }
    }

    fn differs(self, now: Option<FileStamp>) -> bool {
        now.map_or(Self::Absent, Self::Trusted) != self
    }
}

fn cache_name(root: &str) -> String {
    format!("skills-{:016x}", cache::key_of(root))
}
