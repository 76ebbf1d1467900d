//! A copy of a private tree inside git's own folder, which `git clean -x` does not reach.
//!
//! The copy follows the tree, and every deletion but that of Quest.md. So it is refreshed only from
//! the very tree that it was made from, which a token in that tree's local state proves.

pub(crate) mod manifest;
mod selection;

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use jiff::Timestamp;
use log::debug;
use xxhash_rust::xxh3::xxh3_128;

use self::manifest::{CopiedItem, Manifest};
use super::checkout::Checkout;
use super::disk::Disk;
use super::worktree::LinkedWorktree;
use super::{owner, root};
use crate::model::environment::Environment;
use crate::model::{layout, toml_file};
use crate::text::paths;

const MANIFEST: &str = "manifest.json";
/// The name of the token in the tree's local state.
const TOKEN: &str = "backup-token";
/// A tree of more items takes a while to look through, so a pause follows each look.
const LARGE_TREE: usize = 500;
const PAUSE: Duration = Duration::from_secs(60);
/// An empty file, whose time is the start of the pause.
const PAUSE_MARK: &str = "paused";
/// An empty file, which is there once the user knows that the copy is partial.
const TOLD_MARK: &str = "told-of-partial";

/// The place for the copy of one project's tree.
pub(crate) struct Backup {
    root: PathBuf,
    folder: PathBuf,
}

/// What a refresh has to tell the user.
pub(crate) enum RefreshNotice {
    /// The copy holds files that this tree has lost, so it is left as it is.
    TreeIsNotTheCopied,
    /// The copy lacks some of the user's files.
    Partial,
}

/// A tree that is gone, or has lost files along with its token, and the copy that has them.
pub(crate) struct LostTree {
    pub backup: Backup,
    pub manifest: Manifest,
}

impl LostTree {
    /// In a linked worktree with no tree of its own, the one that was lent to it counts too.
    pub(crate) fn at(root: &Path) -> Result<Option<Self>> {
        if let Some(lost) = Self::exactly_at(root)? {
            return Ok(Some(lost));
        }

        match LinkedWorktree::around(root).and_then(|linked| linked.in_main(root)) {
            Some(twin) if !root.join(layout::CONFIG).exists() => Self::exactly_at(&twin),
            _ => Ok(None),
        }
    }

    fn exactly_at(root: &Path) -> Result<Option<Self>> {
        let Some(backup) = Backup::of(root) else {
            return Ok(None);
        };

        let manifest = backup.manifest()?;
        let manifest = manifest.filter(|manifest| backup.has_lost(manifest));
        Ok(manifest.map(|manifest| Self { backup, manifest }))
    }

    /// Looks at and above `start`, as far as the first harness or the top of the work tree.
    pub(crate) fn nearest(start: &Path) -> Result<Option<Self>> {
        for root in start.ancestors() {
            if let Some(lost) = Self::at(root)? {
                return Ok(Some(lost));
            }
            if root.join(layout::CONFIG).exists() || root.join(".git").exists() {
                break;
            }
        }
        Ok(None)
    }
}

impl Backup {
    /// `None` outside git.
    pub(crate) fn of(root: &Path) -> Option<Self> {
        let checkout = Checkout::find(root)?;
        let project = paths::from_native(root.strip_prefix(&checkout.top).ok()?);

        Some(Self {
            root: root.to_owned(),
            folder: checkout
                .git_dir
                .join("harness-backup")
                .join(file_name_for(&project)),
        })
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    /// Like [`Self::refresh_now`], but it keeps the pause after a look through a large tree.
    pub(crate) fn refresh(&self, environment: &Environment) -> Result<Option<RefreshNotice>> {
        if self.is_paused(environment.started) {
            return Ok(None);
        }
        self.refresh_now(environment)
    }

    /// Brings the copy up to date. It never waits, and copies only what has changed.
    pub(crate) fn refresh_now(&self, environment: &Environment) -> Result<Option<RefreshNotice>> {
        let disk = Disk::new(&self.root);
        let is_wanted = self.folder.exists() || root::ignores_harness(&disk)?;
        if !is_wanted || !disk.local().exists() {
            return Ok(None);
        }

        let Some(_lock) = self.try_lock()? else {
            debug!("another command is refreshing the copy in git's folder");
            return Ok(None);
        };

        let old = self.manifest()?.unwrap_or_default();
        if self.has_lost(&old) {
            return Ok(Some(RefreshNotice::TreeIsNotTheCopied));
        }

        let token = self.claim_tree(&old, environment.now)?;
        let new = self.copy_changes(&disk, &old, token, environment)?;

        // The tree may have been cleaned away while we looked through it.
        let has_changed =
            new.items != old.items || new.token != old.token || new.is_partial != old.is_partial;
        if has_changed && self.is_copied_tree(&new) {
            self.save(&new)?;
            self.drop_files(&old, &new);
        }
        if new.items.len() > LARGE_TREE {
            self.write(PAUSE_MARK, &[])?;
        }

        if old.is_partial && !new.is_partial {
            // A hook tells nobody, so there may be no mark.
            let _ = fs::remove_file(self.folder.join(TOLD_MARK));
        }

        Ok(new.is_partial.then_some(RefreshNotice::Partial))
    }

    /// Whether the user has yet to hear that the copy is partial. From now on it counts as heard.
    pub(crate) fn is_partial_news(&self) -> bool {
        let is_news = !self.folder.join(TOLD_MARK).exists();

        if is_news && let Err(error) = self.write(TOLD_MARK, &[]) {
            debug!("the warning will be repeated: {error:#}");
        }
        is_news
    }

    /// The copied Quest.md, if there is one.
    pub(crate) fn quest(&self) -> Result<Option<Vec<u8>>> {
        let manifest = self.manifest()?.unwrap_or_default();

        match manifest.items.get(layout::QUEST) {
            Some(CopiedItem::File { .. }) => self.bytes(layout::QUEST).map(Some),
            _ => Ok(None),
        }
    }

    pub(crate) fn bytes(&self, path: &str) -> Result<Vec<u8>> {
        let file = self.folder.join(file_name_for(path));
        fs::read(&file)
            .with_context(|| format!("{path}: its copy {} can't be read", file.display()))
    }

    /// Ties the copy to the tree again, once its files are back.
    pub(crate) fn mark_restored(&self, mut manifest: Manifest) -> Result<()> {
        manifest.was_restored = true;
        self.save(&manifest)?;

        Disk::new(&self.root)
            .local()
            .write(TOKEN, &[manifest.token.as_bytes()])
    }

    /// Removes the copy, unless it was ever restored from: then it may be the only one.
    pub(crate) fn remove_unless_restored(&self) -> Result<()> {
        match self.manifest()? {
            Some(manifest) if manifest.was_restored => Ok(()),
            _ => self.remove(),
        }
    }

    pub(crate) fn remove(&self) -> Result<()> {
        if self.folder.exists() {
            fs::remove_dir_all(&self.folder).with_context(|| self.cannot("remove"))?;
        }

        // The folder for all projects stays while another has a copy.
        let _ = fs::remove_dir(self.folder.with_file_name(""));
        Ok(())
    }

    /// A change of our own, which the journal's folder shows, ends the pause.
    fn is_paused(&self, now: SystemTime) -> bool {
        let Some(start) = modified(&self.folder.join(PAUSE_MARK)) else {
            return false;
        };
        let last_change = modified(&Disk::new(&self.root).local().path("journal"));

        now.duration_since(start).is_ok_and(|age| age < PAUSE)
            && last_change.is_none_or(|time| time < start)
    }

    fn manifest(&self) -> Result<Option<Manifest>> {
        let file = self.folder.join(MANIFEST);
        if !file.is_file() {
            return Ok(None);
        }

        let text = fs::read_to_string(&file).with_context(|| self.cannot("read"))?;
        toml_file::check_json_format(&file.display().to_string(), &text)?;
        let damaged = || format!("{}: it is damaged; delete its folder", file.display());
        serde_json::from_str(&text).map(Some).with_context(damaged)
    }

    fn has_lost(&self, manifest: &Manifest) -> bool {
        let disk = Disk::new(&self.root);
        !self.is_copied_tree(manifest)
            && manifest
                .users_items()
                .any(|(path, _)| !disk.tree().exists(path))
    }

    fn is_copied_tree(&self, manifest: &Manifest) -> bool {
        let disk = Disk::new(&self.root);
        let has_core = disk.tree().exists(layout::BOOT) || disk.tree().exists(layout::CONFIG);
        let token = disk.local().read(TOKEN, layout::MIB);

        has_core && token.as_deref() == Some(manifest.token.as_bytes())
    }

    /// Returns the token that the tree holds from now on.
    fn claim_tree(&self, old: &Manifest, now: Timestamp) -> Result<String> {
        if self.is_copied_tree(old) {
            return Ok(old.token.clone());
        }

        let token = now.as_nanosecond().to_string();
        Disk::new(&self.root)
            .local()
            .write(TOKEN, &[token.as_bytes()])?;
        Ok(token)
    }

    fn copy_changes(
        &self,
        disk: &Disk,
        old: &Manifest,
        token: String,
        environment: &Environment,
    ) -> Result<Manifest> {
        let selected = selection::select(disk, environment.started);
        let mut items = selected.items;
        let mut is_partial = selected.is_partial;

        let mut unreadable = Vec::new();
        for (path, item) in &items {
            let CopiedItem::File { stamp, .. } = item else {
                continue;
            };
            if stamp.is_some() && old.items.get(path) == Some(item) {
                continue;
            }

            match disk.tree().bytes_at(path) {
                Ok(Some(bytes)) => self.write(&file_name_for(path), &bytes)?,
                Ok(None) | Err(_) => unreadable.push(path.clone()),
            }
        }

        // An earlier version is better than none.
        for path in unreadable {
            debug!("{path} can't be read, so it is not copied to git's folder");
            is_partial |= !paths::is_within(&path, layout::LOCAL);
            match old.items.get(&path) {
                Some(earlier) => items.insert(path, earlier.clone()),
                None => items.remove(&path),
            };
        }

        // `git clean -x` without `-d` takes Quest.md, and leaves the token.
        if let Some(quest) = old.items.get(layout::QUEST) {
            items
                .entry(layout::QUEST.to_owned())
                .or_insert_with(|| quest.clone());
        }

        Ok(Manifest {
            format: layout::FORMAT,
            token,
            time: environment.now,
            is_partial,
            was_restored: old.was_restored,
            items,
        })
    }

    fn drop_files(&self, old: &Manifest, new: &Manifest) {
        for path in old
            .items
            .keys()
            .filter(|path| !new.items.contains_key(*path))
        {
            // A folder or a link has no file here.
            let _ = fs::remove_file(self.folder.join(file_name_for(path)));
        }
    }

    fn save(&self, manifest: &Manifest) -> Result<()> {
        self.write(MANIFEST, &serde_json::to_vec(manifest)?)
    }

    /// The file appears whole, and only its owner may read it.
    fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let failed = || self.cannot("write");

        let mut draft = tempfile::NamedTempFile::new_in(&self.folder).with_context(failed)?;
        draft.write_all(bytes).with_context(failed)?;
        owner::inherit(draft.path());
        draft.persist(self.folder.join(name)).with_context(failed)?;
        Ok(())
    }

    fn try_lock(&self) -> Result<Option<File>> {
        let path = self.folder.join("lock");
        owner::create_folders(&self.folder).with_context(|| self.cannot("write"))?;

        let opened = File::options().create(true).append(true).open(&path);
        let lock = opened.with_context(|| self.cannot("write"))?;
        owner::inherit(&path);
        Ok(lock.try_lock().is_ok().then_some(lock))
    }

    fn cannot(&self, action: &str) -> String {
        let folder = self.folder.display();
        format!("{folder}: cannot {action} the copy of the harness; check permissions and space")
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path)
        .and_then(|metadata| metadata.modified())
        .ok()
}

/// Hashed names keep the copy flat, and keep other tools from taking a file in it for a skill.
fn file_name_for(path: &str) -> String {
    format!("{:032x}", xxh3_128(path.as_bytes()))
}
