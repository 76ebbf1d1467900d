//! `Agent/.harness/local`: state of this machine only, which git never sees.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use log::debug;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::NamedTempFile;

use super::disk::{self, Disk};
use super::owner;
use crate::model::{layout, toml_file};
use crate::text::paths;

/// The journal's entry for a change that is being written, or was when its command was killed.
pub(crate) const PENDING: &str = "journal/pending";
pub(super) const CACHE_FOLDER: &str = "cache";

const LARGEST_STATE: u64 = 64 * layout::MIB;
/// How long a removed file may stay in its folder after it is closed, on FUSE or under a scanner.
const LINGERING: Duration = Duration::from_millis(500);
/// Where the state goes in a folder that is no project.
const LOOSE_FOLDER: &str = ".harness/local";

/// They hide the folder from git and from Prettier. Prettier reads no ignore file below the root,
/// but it takes the nearest settings, and with these it passes over every file.
const HIDING_FILES: [(&str, &str); 2] = [
    (layout::GITIGNORE, "*\n"),
    (".prettierrc", "parser: markdown\nrequirePragma: true\n"),
];

/// The folder of local state. Each `name` is a path inside it.
#[derive(Clone, Debug)]
pub(crate) struct LocalState {
    root: PathBuf,
    /// Relative to `root`.
    folder: &'static str,
}

impl Disk {
    /// A folder that is no project has local state too, so that `lint --fix` can be undone there.
    pub(crate) fn local(&self) -> LocalState {
        if self.is_project() {
            return LocalState::of(self.root());
        }

        LocalState {
            root: self.root().to_owned(),
            folder: LOOSE_FOLDER,
        }
    }
}

impl LocalState {
    /// The local state of the project at `root`.
    pub(crate) fn of(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            folder: layout::LOCAL,
        }
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.root.join(self.folder).join(name)
    }

    pub(crate) fn exists(&self) -> bool {
        self.path("").is_dir()
    }

    /// Opens only a regular file, since opening a FIFO would block.
    pub(crate) fn open(&self, name: &str) -> Option<File> {
        let path = self.path(name);
        if !path.is_file() {
            return None;
        }

        File::open(path).ok()
    }

    /// The first `limit` bytes.
    pub(crate) fn read(&self, name: &str, limit: u64) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open(name)?.take(limit).read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }

    /// For state that is cheap to lose: if it is missing, damaged or newer, it reads as empty.
    pub(crate) fn read_json<T: DeserializeOwned + Default>(&self, name: &str) -> T {
        self.load_json(name).unwrap_or_else(|_| {
            // The error is left out, as it may quote the file, and some files hold prompts.
            debug!("{}/{name} is unusable: taking it as empty", self.folder);
            T::default()
        })
    }

    /// Like [`Self::read_json`], but only state that is missing reads as empty.
    pub(crate) fn load_json<T: DeserializeOwned + Default>(&self, name: &str) -> Result<T> {
        let Some(text) = self.json_text(name)? else {
            return Ok(T::default());
        };

        serde_json::from_str(&text).map_err(|error| {
            anyhow!(
                "{}/{name}: it is damaged ({error}); correct it, or delete it to start afresh",
                self.folder
            )
        })
    }

    /// Makes the folders for `name` and returns its path, unless a link leads it elsewhere.
    pub(crate) fn prepare(&self, name: &str) -> Result<PathBuf> {
        let path = self.destination(name)?;

        if let Some(parent) = path.parent() {
            owner::create_folders(parent).with_context(|| self.cannot_write())?;
        }
        for (name, content) in HIDING_FILES {
            self.write_if_missing(name, content)
                .with_context(|| self.cannot_write())?;
        }

        Ok(path)
    }

    /// Replaces a file with `parts`. Readers see the old content or the new, never a part.
    pub(crate) fn write(&self, name: &str, parts: &[&[u8]]) -> Result<()> {
        replace(&self.prepare(name)?, parts).with_context(|| {
            format!(
                "{}/{name}: cannot write it; check permissions and space",
                self.folder
            )
        })
    }

    /// Refuses to replace what a later release wrote.
    pub(crate) fn write_json(&self, name: &str, value: &impl Serialize) -> Result<()> {
        self.json_text(name)?;
        self.write(name, &[&serde_json::to_vec(value)?])
    }

    /// Like [`Self::write_json`], for a file that is read only under a lock and is cheap to lose.
    /// Renaming over a file makes some file systems flush it, which a hook has no time for.
    pub(crate) fn overwrite_json(&self, name: &str, value: &impl Serialize) -> Result<()> {
        if self.json_text(name)?.is_none() {
            return self.write_json(name, value);
        }

        let bytes = serde_json::to_vec(value)?;
        let overwrite = |path: &Path| {
            let file = File::options().write(true).open(path)?;
            write_parts(&file, &[&bytes])?;
            file.set_len(bytes.len() as u64)
        };

        overwrite(&self.destination(name)?).or_else(|_| self.write(name, &[&bytes]))
    }

    /// A file to lock. It is never renamed, or two processes could each hold one.
    pub(crate) fn lock_file(&self, name: &str) -> Result<File> {
        let path = self.prepare(name)?;
        // Windows locks no file that is open only for appending.
        let opened = File::options()
            .create(true)
            .read(true)
            .append(true)
            .open(&path);
        owner::inherit(&path);

        opened.with_context(|| format!("{}/{name}: cannot open it; check permissions", self.folder))
    }

    /// Removes all local state but the file `kept`.
    pub(crate) fn clear_except(&self, kept: &str) -> Result<()> {
        let clear = || -> io::Result<()> {
            for entry in fs::read_dir(self.path(""))? {
                let entry = entry?;
                if entry.file_type()?.is_dir() {
                    fs::remove_dir_all(entry.path())?;
                } else if entry.file_name() != kept {
                    fs::remove_file(entry.path())?;
                }
            }
            Ok(())
        };

        clear().with_context(|| format!("{}: cannot remove it", self.folder))
    }

    /// Removes the folder, and those above it, as far as they are empty.
    pub(crate) fn remove_if_empty(&self) {
        let began = Instant::now();
        while fs::remove_dir(self.root.join(self.folder)).is_err() && began.elapsed() < LINGERING {
            std::thread::sleep(Duration::from_millis(10));
        }

        for folder in paths::ancestors(paths::parent(self.folder)) {
            // This fails for a folder that still holds something, which is to stay.
            let _ = fs::remove_dir(self.root.join(folder));
        }
    }

    /// Refuses state that can't be read, or is of a newer format.
    fn json_text(&self, name: &str) -> Result<Option<String>> {
        let path = format!("{}/{name}", self.folder);
        let disk = Disk::loose(&self.root);
        let Some(bytes) = disk.tree().read_if_present(&path, LARGEST_STATE)? else {
            return Ok(None);
        };

        // A power cut can leave a new file empty.
        if bytes.is_empty() {
            return Ok(None);
        }

        let text = String::from_utf8_lossy(&bytes).into_owned();
        toml_file::check_json_format(&path, &text)?;
        Ok(Some(text))
    }

    /// The real path of `name`, if that is inside both this folder and the project.
    fn destination(&self, name: &str) -> Result<PathBuf> {
        let path = self.resolve(&self.path(name))?;
        let records = self.resolve(&self.root.join(paths::parent(self.folder)))?;
        let own_folder = records.join(paths::file_name(self.folder));

        if !records.starts_with(&self.root) || !path.starts_with(own_folder) {
            bail!(
                "{}: a symbolic link leads it out of place; remove the link",
                self.folder
            );
        }

        Ok(path)
    }

    fn resolve(&self, path: &Path) -> Result<PathBuf> {
        disk::real_destination(path).with_context(|| self.cannot_write())
    }

    fn write_if_missing(&self, name: &str, content: &str) -> io::Result<()> {
        let path = self.path(name);
        if fs::symlink_metadata(&path).is_ok_and(|metadata| metadata.len() > 0) {
            return Ok(());
        }

        replace(&path, &[content.as_bytes()])
    }

    fn cannot_write(&self) -> String {
        format!(
            "{}: cannot write here; check permissions and space",
            self.folder
        )
    }
}

/// Writes a temporary file beside `path`, and renames it into place.
fn replace(path: &Path, parts: &[&[u8]]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    let draft = NamedTempFile::new_in(folder)?;
    write_parts(draft.as_file(), parts)?;

    #[cfg(unix)]
    if path.ends_with(layout::GITIGNORE) {
        use std::os::unix::fs::PermissionsExt;

        // Git must be able to read it, whoever runs git.
        let readable = fs::Permissions::from_mode(0o644);
        draft.as_file().set_permissions(readable)?;
    }
    owner::inherit(draft.path());

    let Err(refusal) = draft.persist(path) else {
        return Ok(());
    };
    let is_denied = refusal.error.kind() == io::ErrorKind::PermissionDenied;
    if !(cfg!(windows) && is_denied && path.is_file()) {
        return Err(refusal.error);
    }

    // The file is open. The standard library's rename replaces it all the same on NTFS.
    let draft = refusal.file.into_temp_path();
    let renamed = fs::rename(&draft, path);
    if renamed.is_ok() || !folder.ends_with(CACHE_FOLDER) {
        return renamed;
    }

    // Elsewhere it can only be moved. A cache is open while we renew it, and may be missing.
    let removed_on_drop = NamedTempFile::new_in(folder)?.into_temp_path();
    fs::rename(path, &removed_on_drop)?;
    fs::rename(&draft, path)
}

fn write_parts(file: &File, parts: &[&[u8]]) -> io::Result<()> {
    let mut buffered = io::BufWriter::new(file);
    for part in parts {
        buffered.write_all(part)?;
    }
    buffered.flush()
}
