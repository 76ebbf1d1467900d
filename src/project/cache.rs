//! Disposable files of checksummed sections. Any doubt about one means a miss, never an error.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::local::Local;
use super::tree::Stamp;

/// Set by `build.rs`, so that a build which reads skills differently starts afresh.
const BUILD: &str = env!("HARNESS_SOURCE_HASH");
const MOST_SECTIONS: u64 = 1 << 16;

#[derive(Clone, Debug)]
pub(crate) struct Cache {
    local: Local,
    /// Nanoseconds since 1970, taken before anything was read.
    started: i64,
}

/// An open cache file. Sections are read on demand.
pub(crate) struct Sections {
    file: File,
    /// The end offset and checksum of each.
    table: Vec<[u64; 2]>,
    start: u64,
    length: u64,
}

impl Cache {
    pub(crate) fn new(root: &Path, started: SystemTime) -> Self {
        let since = started.duration_since(UNIX_EPOCH).unwrap_or_default();
        Self {
            local: Local::of(root),
            started: since.as_nanos() as i64,
        }
    }

    /// A file changed within one tick of the clock could change again and keep its stamp.
    pub(crate) fn trusts(&self, stamp: &Stamp) -> bool {
        const SECOND: i64 = 1_000_000_000;
        let tick = if stamp.changed % SECOND == 0 {
            2 * SECOND
        } else {
            SECOND / 20
        };
        stamp.changed < self.started - tick
    }

    /// Opens the file `name` if it was stored under this `key`.
    pub(crate) fn open(&self, name: &str, key: u64) -> Option<Sections> {
        let mut file = self.local.open(&format!("cache/{name}"))?;
        let [seal, count] = read_pairs(&mut file, 1)?[0];
        if seal != sealed(key, count) || count > MOST_SECTIONS {
            return None;
        }
        let table = read_pairs(&mut file, count as usize)?;
        let length = file.metadata().ok()?.len();
        Some(Sections {
            file,
            table,
            start: 16 * (count + 1),
            length,
        })
    }

    pub(crate) fn store(&self, name: &str, key: u64, sections: &[Vec<u8>]) {
        let count = sections.len() as u64;
        let mut head = vec![sealed(key, count), count];
        let mut end = 0;
        for section in sections {
            end += section.len() as u64;
            head.extend([end, xxh3_64(section)]);
        }
        let head: Vec<u8> = head.into_iter().flat_map(u64::to_le_bytes).collect();
        let parts: Vec<&[u8]> = [&head]
            .into_iter()
            .chain(sections)
            .map(Vec::as_slice)
            .collect();
        // A cache is a courtesy: a read-only tree works without one.
        let _ = self.local.write(&format!("cache/{name}"), &parts);
    }
}

impl Sections {
    pub(crate) fn bytes(&mut self, index: usize) -> Option<Vec<u8>> {
        let [end, checksum] = *self.table.get(index)?;
        let from = index
            .checked_sub(1)
            .map_or(0, |previous| self.table[previous][0]);
        let size = end.checked_sub(from).filter(|_| end <= self.length)?;
        let mut bytes = vec![0; size as usize];
        self.file.seek(SeekFrom::Start(self.start + from)).ok()?;
        self.file.read_exact(&mut bytes).ok()?;
        (xxh3_64(&bytes) == checksum).then_some(bytes)
    }

    pub(crate) fn value<T: DeserializeOwned>(&mut self, index: usize) -> Option<T> {
        postcard::from_bytes(&self.bytes(index)?).ok()
    }
}

pub(crate) fn section<T: Serialize + ?Sized>(value: &T) -> Vec<u8> {
    postcard::to_allocvec(value).unwrap_or_default()
}

/// A key that changes whenever `value` does.
pub(crate) fn key_of<T: Serialize + ?Sized>(value: &T) -> u64 {
    xxh3_64(&section(value))
}

fn sealed(key: u64, count: u64) -> u64 {
    xxh3_64_with_seed(BUILD.as_bytes(), key.wrapping_add(count))
}

fn read_pairs(file: &mut File, count: usize) -> Option<Vec<[u64; 2]>> {
    let mut bytes = vec![0; 16 * count];
    file.read_exact(&mut bytes).ok()?;
    let numbers = bytes.as_chunks::<8>().0;
    Some(
        numbers
            .as_chunks::<2>()
            .0
            .iter()
            .map(|pair| pair.map(u64::from_le_bytes))
            .collect(),
    )
}
