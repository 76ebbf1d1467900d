//! Disposable files of checksummed sections. Any doubt about one means a miss, never an error.
//!
//! A file starts with pairs of little-endian `u64`: the seal and the number of sections, then the
//! end offset and the checksum of each section. The sections follow.

use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use log::debug;
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::local::{CACHE_FOLDER, LocalState};
use super::tree::FileStamp;

/// Set by `build.rs`, so that a build which reads skills differently starts afresh.
const BUILD: &str = env!("HARNESS_SOURCE_HASH");
const MOST_SECTIONS: u64 = 1 << 16;
const PAIR_SIZE: usize = 2 * size_of::<u64>();

/// For reading many sections in a row.
const BUFFER_SIZE: usize = 1 << 16;

/// In nanoseconds, as are the ticks.
const SECOND: i64 = 1_000_000_000;
/// The longest step of the clock on a file system that keeps only whole seconds.
const COARSE_TICK: i64 = 2 * SECOND;
const FINE_TICK: i64 = SECOND / 20;

/// The cache files of one project.
#[derive(Clone, Debug)]
pub(crate) struct Cache {
    local: LocalState,
    /// Nanoseconds since 1970, taken before anything was read.
    started: i64,
}

/// An open cache file. Sections are read on demand.
pub(crate) struct CacheFile {
    file: File,
    file_size: u64,
    /// Where the first section starts.
    header_size: u64,
    headers: Vec<SectionHeader>,
}

#[derive(Clone, Copy)]
struct SectionHeader {
    /// Counted from the start of the first section.
    end: u64,
    checksum: u64,
}

impl Cache {
    pub(crate) fn new(root: &Path, started: SystemTime) -> Self {
        let since_epoch = started.duration_since(UNIX_EPOCH).unwrap_or_default();

        Self {
            local: LocalState::of(root),
            started: since_epoch.as_nanos() as i64,
        }
    }

    /// Whether a stamp is old enough to be stored. A file that changed within one tick of the
    /// clock could change again and keep its stamp.
    pub(crate) fn trusts(&self, stamp: &FileStamp) -> bool {
        let tick = if stamp.changed % SECOND == 0 {
            COARSE_TICK
        } else {
            FINE_TICK
        };

        stamp.changed < self.started - tick
    }

    /// Opens the file `name` if this build stored it under this `key`.
    pub(crate) fn open(&self, name: &str, key: u64) -> Option<CacheFile> {
        let Some(file) = self.local.open(&path_of(name)) else {
            debug!("cache {name}: miss, there is no such file");
            return None;
        };

        let sections = CacheFile::read_header(file, key);
        match sections {
            Some(_) => debug!("cache {name}: opened"),
            None => debug!("cache {name}: miss, it is for other inputs or builds, or damaged"),
        }
        sections
    }

    /// A failure is only logged, since commands must also work in a read-only tree.
    pub(crate) fn store(&self, name: &str, key: u64, sections: &[Vec<u8>]) {
        let header = header_for(key, sections);
        let mut parts = vec![header.as_slice()];
        parts.extend(sections.iter().map(Vec::as_slice));

        match self.local.write(&path_of(name), &parts) {
            Ok(()) => debug!("cache {name}: stored"),
            Err(error) => debug!("cache {name}: not stored: {error:#}"),
        }
    }
}

impl CacheFile {
    /// The section at `index`, unless it is missing or damaged.
    pub(crate) fn bytes(&mut self, index: usize) -> Option<Vec<u8>> {
        let bytes = self.read_section(index);
        if bytes.is_none() {
            debug!("cache: miss, section {index} is missing or damaged");
        }
        bytes
    }

    /// Like [`Self::bytes`] for neighbouring sections, with fewer calls to the system.
    pub(crate) fn all_bytes(&mut self, indexes: Range<usize>) -> Option<Vec<Vec<u8>>> {
        self.seek_to(indexes.start)?;
        let mut reader = BufReader::with_capacity(BUFFER_SIZE, &self.file);

        indexes
            .map(|index| self.read_from(&mut reader, index))
            .collect()
    }

    /// The value that [`section`] encoded at `index`.
    pub(crate) fn value<T: DeserializeOwned>(&mut self, index: usize) -> Option<T> {
        postcard::from_bytes(&self.bytes(index)?).ok()
    }

    fn read_header(mut file: File, key: u64) -> Option<Self> {
        let [stored_seal, count] = read_pairs(&mut file, 1)?[0];
        if stored_seal != seal(key, count) || count > MOST_SECTIONS {
            return None;
        }

        let headers = read_pairs(&mut file, count as usize)?
            .into_iter()
            .map(|[end, checksum]| SectionHeader { end, checksum })
            .collect();

        Some(Self {
            file_size: file.metadata().ok()?.len(),
            file,
            header_size: PAIR_SIZE as u64 * (count + 1),
            headers,
        })
    }

    fn read_section(&mut self, index: usize) -> Option<Vec<u8>> {
        self.seek_to(index)?;
        self.read_from(&self.file, index)
    }

    fn start_of(&self, index: usize) -> Option<u64> {
        match index {
            0 => Some(0),
            _ => Some(self.headers.get(index - 1)?.end),
        }
    }

    fn seek_to(&mut self, index: usize) -> Option<u64> {
        let position = self.header_size.checked_add(self.start_of(index)?)?;
        self.file.seek(SeekFrom::Start(position)).ok()
    }

    /// `reader` must stand at the start of the section.
    fn read_from(&self, mut reader: impl Read, index: usize) -> Option<Vec<u8>> {
        let SectionHeader { end, checksum } = *self.headers.get(index)?;
        let start = self.start_of(index)?;

        // A damaged offset must not decide how much memory is allocated.
        if start > end || end > self.file_size {
            return None;
        }

        let mut bytes = vec![0; (end - start) as usize];
        reader.read_exact(&mut bytes).ok()?;

        (xxh3_64(&bytes) == checksum).then_some(bytes)
    }
}

/// Encodes `value` for [`Cache::store`].
pub(crate) fn section<T: Serialize + ?Sized>(value: &T) -> Vec<u8> {
    postcard::to_allocvec(value).unwrap_or_default()
}

/// A key that changes whenever `value` does.
pub(crate) fn key_of<T: Serialize + ?Sized>(value: &T) -> u64 {
    xxh3_64(&section(value))
}

fn path_of(name: &str) -> String {
    format!("{CACHE_FOLDER}/{name}")
}

/// Ties a file to this build, its key and its number of sections.
fn seal(key: u64, count: u64) -> u64 {
    xxh3_64_with_seed(BUILD.as_bytes(), key.wrapping_add(count))
}

fn header_for(key: u64, sections: &[Vec<u8>]) -> Vec<u8> {
    let count = sections.len() as u64;
    let mut numbers = vec![seal(key, count), count];

    let mut end = 0;
    for section in sections {
        end += section.len() as u64;
        numbers.extend([end, xxh3_64(section)]);
    }

    numbers.into_iter().flat_map(u64::to_le_bytes).collect()
}

fn read_pairs(file: &mut File, count: usize) -> Option<Vec<[u64; 2]>> {
    let mut bytes = vec![0; PAIR_SIZE * count];
    file.read_exact(&mut bytes).ok()?;

    let (numbers, _) = bytes.as_chunks::<8>();
    let (pairs, _) = numbers.as_chunks::<2>();
    let decoded = pairs.iter().map(|pair| pair.map(u64::from_le_bytes));
    Some(decoded.collect())
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::time::Duration;

    use tempfile::TempDir;

    use super::*;

    const KEY: u64 = 7;

    /// A cache that started 100 seconds after 1970, and holds two sections in the file `test`.
    fn filled_cache(folder: &TempDir) -> Cache {
        let root = dunce::canonicalize(folder.path()).unwrap();
        let cache = Cache::new(&root, UNIX_EPOCH + Duration::from_secs(100));
        cache.store("test", KEY, &[section("first"), section("second")]);
        cache
    }

    fn changed_at(changed: i64) -> FileStamp {
        FileStamp {
            size: 0,
            inode: 0,
            modified: changed,
            changed,
        }
    }

    #[test]
    fn a_file_stored_under_another_key_is_a_miss() {
        let folder = TempDir::new().unwrap();
        let cache = filled_cache(&folder);

        assert!(cache.open("test", KEY + 1).is_none());
    }

    #[test]
    fn damage_costs_only_the_section_that_it_is_in() {
        let folder = TempDir::new().unwrap();
        let cache = filled_cache(&folder);
        let path = cache.local.path("cache/test");
        let mut bytes = fs::read(&path).unwrap();
        *bytes.last_mut().unwrap() ^= 1;
        fs::write(&path, bytes).unwrap();

        let mut sections = cache.open("test", KEY).unwrap();

        assert_eq!(sections.value::<String>(0).unwrap(), "first");
        assert_eq!(sections.value::<String>(1), None);
    }

    #[test]
    fn a_time_in_whole_seconds_must_be_older_to_be_trusted() {
        let folder = TempDir::new().unwrap();
        let cache = filled_cache(&folder);

        assert!(!cache.trusts(&changed_at(99 * SECOND)));
        assert!(cache.trusts(&changed_at(99 * SECOND + 1)));
    }
}
