//! The files in which outputs are kept.

use std::fs::{self, DirEntry, File};
use std::io::{self, BufRead, BufReader};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use anyhow::{Context, Result, bail};

use super::summary::{self, Summary};
use crate::model::layout::MIB;
use crate::project::local::LocalState;
use crate::project::owner;

const FOLDER: &str = "captures";
const MOST_KEPT: usize = 50;
const MOST_BYTES_KEPT: u64 = 256 * MIB;
/// Output up to this size is shown whole.
const MOST_BYTES_SHOWN_WHOLE: u64 = 3000;
/// Lines are handed on in chunks of about this size, to bound the memory.
const CHUNK_BYTES: usize = 64 * 1024;

/// The output of one command, in a file among the project's local state.
pub(crate) struct Capture {
    pub id: String,
    path: PathBuf,
}

/// The file of an earlier capture. These sort from the oldest to the newest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct KeptFile {
    modified: SystemTime,
    size: u64,
    path: PathBuf,
}

impl Capture {
    /// Starts an empty one, and removes the oldest beyond the store's bounds.
    pub(crate) fn begin(local: &LocalState) -> Result<Self> {
        // `prepare` makes the folders above a file, so it is given a file's name.
        let folder = local.prepare(&format!("{FOLDER}/new"))?.with_file_name("");
        remove_oldest(&folder);

        let path =
            create_file(&folder).context("cannot store the output; check permissions and space")?;
        owner::inherit(&path);
        log::debug!("capturing output in {}", path.display());

        let name = path.file_name().unwrap_or_default();
        let id = name.to_string_lossy().into_owned();
        Ok(Self { id, path })
    }

    pub(crate) fn find(local: &LocalState, id: &str) -> Result<Self> {
        let path = local.path(FOLDER).join(id);

        // An id with other characters could name a file outside the store.
        if !id.chars().all(char::is_alphanumeric) || !path.is_file() {
            bail!(
                "there is no capture `{id}`; only the last {MOST_KEPT} are kept, \
                 so run the command again"
            );
        }

        Ok(Self {
            id: id.to_owned(),
            path,
        })
    }

    /// Sends both of the command's streams into the file, in the order in which they are written.
    pub(crate) fn attach(&self, command: &mut Command) -> Result<()> {
        let file = File::options().append(true).open(&self.path)?;
        command.stdout(file.try_clone()?).stderr(file);

        Ok(())
    }

    /// Adds output that went elsewhere at first.
    pub(crate) fn append(&self, output: &mut impl io::Read) -> Result<()> {
        io::copy(output, &mut File::options().append(true).open(&self.path)?)?;

        Ok(())
    }

    pub(crate) fn discard(self) {
        let _ = fs::remove_file(self.path);
    }

    /// A short output whole; of a long one the head, the numbered error lines and the tail.
    pub(crate) fn shortened(&self) -> Result<String> {
        if fs::metadata(&self.path)?.len() <= MOST_BYTES_SHOWN_WHOLE {
            let bytes = fs::read(&self.path)?;
            return Ok(summary::without_colours(&String::from_utf8_lossy(&bytes)));
        }

        Ok(Summary::read(self.reader()?)?.render(&self.id))
    }

    /// Hands the `wanted` lines, counted from 1, to `receive` exactly as they were written.
    pub(crate) fn read_lines(
        &self,
        wanted: &RangeInclusive<usize>,
        mut receive: impl FnMut(&[u8]),
    ) -> Result<()> {
        let mut reader = self.reader()?;
        let mut chunk = Vec::new();

        for number in 1..=*wanted.end() {
            let bytes_read = if wanted.contains(&number) {
                reader.read_until(b'\n', &mut chunk)?
            } else {
                reader.skip_until(b'\n')?
            };
            if bytes_read == 0 {
                break;
            }

            if chunk.len() > CHUNK_BYTES {
                receive(&chunk);
                chunk.clear();
            }
        }

        receive(&chunk);
        Ok(())
    }

    fn reader(&self) -> Result<BufReader<File>> {
        let file =
            File::open(&self.path).with_context(|| format!("the capture `{}` is gone", self.id))?;

        Ok(BufReader::new(file))
    }
}

impl KeptFile {
    fn of(entry: &DirEntry) -> io::Result<Self> {
        let metadata = entry.metadata()?;

        Ok(Self {
            modified: metadata.modified()?,
            size: metadata.len(),
            path: entry.path(),
        })
    }
}

/// Leaves room for one more capture. The newest one stays, however large it is.
fn remove_oldest(folder: &Path) {
    let Ok(entries) = fs::read_dir(folder) else {
        return;
    };
    let mut files: Vec<KeptFile> = entries
        .flatten()
        .filter_map(|entry| KeptFile::of(&entry).ok())
        .collect();
    files.sort();

    let mut total_bytes = 0;
    for (newer_files, file) in files.iter().rev().enumerate() {
        total_bytes += file.size;

        let is_too_many = newer_files + 1 >= MOST_KEPT;
        let is_too_large = total_bytes > MOST_BYTES_KEPT && newer_files > 0;
        if is_too_many || is_too_large {
            let _ = fs::remove_file(&file.path);
        }
    }
}

/// Creates a file under a short random name, which serves as the capture's id.
fn create_file(folder: &Path) -> io::Result<PathBuf> {
    let file = tempfile::Builder::new()
        .prefix("c")
        .rand_bytes(6)
        .tempfile_in(folder)?;

    Ok(file.into_temp_path().keep()?)
}
