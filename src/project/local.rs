//! `Agent/.harness/local`: state of this machine only, which git never sees.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::disk::{self, Disk};
use super::owner;
use super::tree::Unreadable;
use crate::model::{layout, toml_file};
use crate::text::paths;

const LARGEST_STATE: u64 = 64 * layout::MIB;

#[derive(Clone, Debug)]
pub(crate) struct Local {
    root: PathBuf,
    folder: &'static str,
}

impl Local {
    pub(crate) fn of(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            folder: layout::LOCAL,
        }
    }

    /// Outside a project, so that `lint --fix` can be undone there too.
    pub(crate) fn loose(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            folder: ".harness/local",
        }
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.root.join(self.folder).join(name)
    }

    pub(crate) fn exists(&self) -> bool {
        self.path("").is_dir()
    }

    /// Makes the folders for `name` and returns its path, unless a link leads it elsewhere.
    pub(crate) fn prepare(&self, name: &str) -> Result<PathBuf> {
        let failed = || {
            format!(
                "{}: cannot write here; check permissions and space",
                self.folder
            )
        };
        let path = disk::real_destination(&self.path(name)).with_context(failed)?;
        let home = disk::real_destination(&self.root.join(paths::parent(self.folder)))
            .with_context(failed)?;
        if !home.starts_with(&self.root) || !path.starts_with(home.join("local")) {
            bail!(
                "{}: a symbolic link leads it out of place; remove the link",
                self.folder
            );
        }
        path.parent()
            .map_or(Ok(()), owner::create_folders)
            .with_context(failed)?;
        let ignore = self.path(".gitignore");
        if fs::symlink_metadata(&ignore).map_or(true, |found| found.len() == 0) {
            replace(&ignore, &[b"*\n"]).with_context(failed)?;
        }
        Ok(path)
    }

    /// Readers see the old content or the new, never a part.
    pub(crate) fn write(&self, name: &str, parts: &[&[u8]]) -> Result<()> {
        replace(&self.prepare(name)?, parts).with_context(|| {
            format!(
                "{}/{name}: cannot write it; check permissions and space",
                self.folder
            )
        })
    }

    /// For state that is cheap to lose: if it is missing, damaged or newer, it reads as empty.
    pub(crate) fn read_json<T: DeserializeOwned + Default>(&self, name: &str) -> T {
        self.load_json(name).unwrap_or_default()
    }

    /// Only state that is missing reads as empty.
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

    /// Refuses state that can't be read, or is of a newer format.
    fn json_text(&self, name: &str) -> Result<Option<String>> {
        let path = format!("{}/{name}", self.folder);
        let bytes = match Disk::loose(&self.root).tree().read(&path, LARGEST_STATE) {
            Err(Unreadable::Absent) => return Ok(None),
            other => other.map_err(|cause| cause.at(&path))?,
        };

        let text = String::from_utf8_lossy(&bytes).into_owned();
        toml_file::check_json_format(&path, &text)?;
        // A power cut can leave a new file empty.
        Ok(Some(text).filter(|text| !text.is_empty()))
    }

    /// Never over what a later release wrote.
    pub(crate) fn write_json(&self, name: &str, value: &impl Serialize) -> Result<()> {
        self.json_text(name)?;
        self.write(name, &[&serde_json::to_vec(value)?])
    }

    /// The first `limit` bytes.
    pub(crate) fn read(&self, name: &str, limit: u64) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open(name)?.take(limit).read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }

    pub(crate) fn open(&self, name: &str) -> Option<File> {
        let path = self.path(name);
        path.is_file().then(|| File::open(path).ok()).flatten()
    }

    pub(crate) fn remove(&self) -> Result<()> {
        fs::remove_dir_all(self.root.join(self.folder))
            .with_context(|| format!("{}: cannot remove it", self.folder))?;
        for folder in paths::ancestors(paths::parent(self.folder)) {
            let _ = fs::remove_dir(self.root.join(folder));
        }
        Ok(())
    }

    /// A file to lock. It is never renamed, or two processes could each hold one.
    pub(crate) fn lock_file(&self, name: &str) -> Result<File> {
        let path = self.prepare(name)?;
        let opened = File::options().create(true).append(true).open(&path);
        owner::inherit(&path);
        opened.with_context(|| format!("{}/{name}: cannot open it; check permissions", self.folder))
    }
}

fn replace(path: &Path, parts: &[&[u8]]) -> io::Result<()> {
    let mut draft = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    let mut buffered = io::BufWriter::new(draft.as_file_mut());
    parts.iter().try_for_each(|part| buffered.write_all(part))?;
    buffered.flush()?;
    drop(buffered);
    #[cfg(unix)]
    if path.ends_with(".gitignore") {
        // Git must be able to read it, whoever runs git.
        draft
            .as_file()
            .set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o644))?;
    }
    owner::inherit(draft.path());
    draft
        .persist(path)
        .map(drop)
        .map_err(|failure| failure.error)
}
