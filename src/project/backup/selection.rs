//! Which files of a tree are copied: the hardest to replace first, up to the limits.

use std::collections::BTreeMap;
use std::time::{Duration, SystemTime};

use jiff::Timestamp;

use super::manifest::CopiedItem;
use crate::model::layout;
use crate::project::disk::Disk;
use crate::project::tree::{FileKind, Meta, Tree};
use crate::text::paths;

const MOST_ITEMS: usize = 5000;
const MOST_BYTES: u64 = 64 * layout::MIB;
/// File times move in ticks, so a file that changed this recently may change again unseen.
const TICK: Duration = Duration::from_millis(50);

/// These come first, in this order, and then the rest of `Agent/`.
const FIRST: [&str; 2] = [layout::QUEST, layout::MEMORY];
/// These come last, in this order.
const LAST: [&str; 2] = [layout::SKILLS, layout::SOURCES];
/// The folders of this machine's state that are worth keeping.
const LOCAL_FOLDERS: [&str; 2] = ["distilled", "journal"];

#[derive(Default)]
pub(super) struct Selection {
    pub items: BTreeMap<String, CopiedItem>,
    /// Some of the user's files did not fit, or can't be reached.
    pub is_partial: bool,
    bytes: u64,
    /// In nanoseconds since 1970.
    settled_before: i128,
}

pub(super) fn select(disk: &Disk, now: SystemTime) -> Selection {
    let settled_before = Timestamp::try_from(now - TICK).map_or(0, |time| time.as_nanosecond());
    let mut selection = Selection {
        settled_before,
        ..Selection::default()
    };

    for path in FIRST {
        selection.add(disk, path);
    }
    // Even where it is a link, since the other turns reach through that too.
    selection.add_folder(disk, layout::AGENT);
    for path in LAST {
        selection.add(disk, path);
    }

    // A history that doesn't fit is no loss of the user's files.
    let is_partial = selection.is_partial;
    for path in local_state(disk) {
        selection.add(disk, &path);
    }
    selection.is_partial = is_partial;

    selection
}

impl Selection {
    fn add(&mut self, disk: &Disk, path: &str) {
        if let Some(target) = disk.link_target(path) {
            self.insert(path, CopiedItem::Link(target), 0);
            return;
        }

        match disk.meta(path) {
            Ok(meta) if meta.kind == FileKind::File => {
                self.insert(path, self.file(meta), meta.size)
            }
            Ok(meta) if meta.kind == FileKind::Folder => self.add_folder(disk, path),
            // A name that is not UTF-8 is listed in a form that leads to no file.
            Err(_) if path.contains(char::REPLACEMENT_CHARACTER) => self.is_partial = true,
            _ => {}
        }
    }

    fn add_folder(&mut self, disk: &Disk, folder: &str) {
        let Ok(entries) = disk.list(folder) else {
            self.is_partial = true;
            return;
        };
        if entries.is_empty() {
            self.insert(folder, CopiedItem::EmptyFolder, 0);
        }

        for (name, _) in entries {
            let path = paths::child(folder, &name);
            if self.items.len() >= MOST_ITEMS {
                self.is_partial = true;
                return;
            }

            // `git clean` leaves a clone alone.
            let is_passed_over = name == ".git" || path == layout::LOCAL;
            let has_own_turn = FIRST.contains(&path.as_str()) || LAST.contains(&path.as_str());
            if !is_passed_over && !has_own_turn {
                self.add(disk, &path);
            }
        }
    }

    fn file(&self, meta: Meta) -> CopiedItem {
        CopiedItem::File {
            is_executable: meta.mode & 0o100 != 0,
            stamp: meta
                .stamp
                .filter(|stamp| i128::from(stamp.changed) < self.settled_before),
        }
    }

    fn insert(&mut self, path: &str, item: CopiedItem, size: u64) {
        if self.items.len() >= MOST_ITEMS || self.bytes + size > MOST_BYTES {
            self.is_partial = true;
            return;
        }

        self.bytes += size;
        self.items.insert(path.to_owned(), item);
    }
}

/// Usage, settings and the undo journal, newest entry first. Caches, locks and logs are left out.
fn local_state(disk: &Disk) -> Vec<String> {
    let mut kept = Vec::new();

    for (name, kind) in disk.list(layout::LOCAL).unwrap_or_default() {
        let path = paths::child(layout::LOCAL, &name);
        let is_record =
            name.ends_with(".json") && name != "replaced.json" || name.ends_with(".toml");
        if kind == FileKind::File && (is_record || path == layout::CHOSEN_PERSONA) {
            kept.push(path);
        }
    }

    for folder in LOCAL_FOLDERS.map(|name| paths::child(layout::LOCAL, name)) {
        let entries = disk.list(&folder).unwrap_or_default();
        let finished = entries.iter().rev().filter(|(name, _)| name != "pending");
        kept.extend(finished.map(|(name, _)| paths::child(&folder, name)));
    }
    kept
}
