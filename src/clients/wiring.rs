//! Putting a client's pieces into a project, and taking them out exactly.

use std::collections::HashSet;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use super::Client;
use super::json_file::{self, JsonSetting};
use crate::change::plan::Plan;
use crate::model::layout;
use crate::model::toml_file::Table;
use crate::model::words::Language;
use crate::project::snapshot::Snapshot;
use crate::text::region::Region;
use crate::text::{lines, paths};

const RECORD: &str = "Agent/.harness/local/wiring.toml";
pub(super) const POINTER: Region = Region::markdown("pointer").with_wording(|| IMPORT.into());
const IMPORT: &str = "@./AGENTS.md\n";

/// What decides a client's pieces.
pub(super) struct WiringTarget<'a> {
    pub snapshot: &'a Snapshot<'a>,
    pub private: bool,
}

pub(super) enum Piece {
    Region(&'static str, Region, String),
    Json(&'static str, Vec<JsonSetting>),
    /// A file that is ours alone.
    File(&'static str, &'static str),
}

/// How we found each settings file, so that its very bytes can come back.
#[derive(Default, Serialize, Deserialize)]
struct Record {
    #[serde(default)]
    files: Table<Versions>,
}

#[derive(Serialize, Deserialize)]
struct Versions {
    before: Option<String>,
    after: String,
}

impl WiringTarget<'_> {
    /// Makes a client that reads `file` read AGENTS.md, unless it does already.
    pub(super) fn import_agents(&self, file: &'static str, others: &[&str]) -> Option<Piece> {
        let tree = self.snapshot.tree;
        let leads_there = |path: &&str| {
            // If it can't be read, our import goes into `file`, or that write is refused.
            let text = tree.text(path).ok().flatten().unwrap_or_default();
            let own_text = POINTER.remove(&text).unwrap_or_default();
            tree.exists(path) && tree.real_path(path) == tree.real_path(layout::AGENTS)
                || own_text
                    .split_whitespace()
                    .any(|word| ["@AGENTS.md", "@./AGENTS.md"].contains(&word))
        };
        (![file].iter().chain(others).any(leads_there))
            .then(|| Piece::Region(file, POINTER, IMPORT.into()))
    }

    /// For a file that, where it exists, the client reads instead of AGENTS.md.
    pub(super) fn repeat_entry(&self, file: &'static str, region: Region) -> Option<Piece> {
        let region = region.with_wording(|| Language::in_each("entry"));
        let entry = self.snapshot.language().word("entry").to_owned();
        self.snapshot
            .tree
            .is_file(file)
            .then_some(Piece::Region(file, region, entry))
    }
}

impl Piece {
    pub(super) fn path(&self) -> &'static str {
        let (Self::Region(path, ..) | Self::Json(path, _) | Self::File(path, _)) = self;
        path
    }
}

impl Client {
    pub(crate) fn connect(
        &self,
        snapshot: &Snapshot<'_>,
        plan: &mut Plan<'_>,
        private: bool,
    ) -> Result<()> {
        let wanted = (self.pieces)(&WiringTarget { snapshot, private });
        // If the tree has changed mode, the hooks would otherwise run twice.
        for piece in (self.pieces)(&WiringTarget {
            snapshot,
            private: !private,
        }) {
            if !wanted.iter().any(|it| it.path() == piece.path()) {
                take_out(plan, &piece)?;
            }
        }
        wanted.iter().try_for_each(|piece| put_in(plan, piece))
    }

    pub(crate) fn disconnect(&self, snapshot: &Snapshot<'_>, plan: &mut Plan<'_>) -> Result<()> {
        let pieces = [true, false]
            .into_iter()
            .flat_map(|private| (self.pieces)(&WiringTarget { snapshot, private }));
        let mut seen = HashSet::new();
        pieces
            .filter(|piece| seen.insert(piece.path()))
            .try_for_each(|piece| take_out(plan, &piece))
    }
}

fn put_in(plan: &mut Plan<'_>, piece: &Piece) -> Result<()> {
    let current = plan.tree().text(piece.path())?;
    match piece {
        Piece::Region(path, region, content) => plan.put_region(path, *region, content),
        Piece::File(path, content) => match current {
            None => plan.write(path, *content),
            Some(text) if text.lines().next() != content.lines().next() => {
                bail!("{path}: it is not ours, and we need its name; rename it")
            }
            Some(text) => {
                if lines::with_ending(&text, "\n") != *content {
                    plan.note(format!("{path}: it differs from this version's and is kept; delete it to get a new one"));
                }
                Ok(())
            }
        },
        Piece::Json(path, entries) => {
            plan.edit(path, |text| json_file::add(text, entries))?;
            let after = plan.tree().text(path)?.unwrap_or_default();
            for (key, wanted) in json_file::differing_settings(&json_file::value(&after)?, entries)
            {
                plan.note(format!(
                    "{path}: your own `{key}` stays; harness works best with {wanted}"
                ));
            }
            if current.as_ref() != Some(&after) {
                let mut record = record(plan)?;
                record.files.insert(
                    (*path).to_owned(),
                    Versions {
                        before: current,
                        after,
                    },
                );
                plan.write_toml(RECORD, &record)?;
            }
            Ok(())
        }
    }
}

fn take_out(plan: &mut Plan<'_>, piece: &Piece) -> Result<()> {
    let text = match plan.tree().text(piece.path()) {
        Ok(Some(text)) => text,
        Ok(None) => return Ok(()),
        Err(error) => {
            plan.note(format!("any lines of ours are left in {error:#}"));
            return Ok(());
        }
    };
    match piece {
        Piece::Region(path, region, _) => plan.remove_region(path, *region)?,
        Piece::File(path, content) if lines::with_ending(&text, "\n") == *content => {
            plan.remove(path)?
        }
        Piece::File(_, content) if text.lines().next() != content.lines().next() => return Ok(()),
        Piece::File(path, _) => plan.note(format!(
            "{path}: kept, since it was edited; delete it yourself"
        )),
        Piece::Json(..) if !json_file::mentions_us(&text) => return Ok(()),
        Piece::Json(path, entries) => match restored(plan, path, &text, entries).context(*path)? {
            Some(text) => plan.edit(path, |_| Ok(text))?,
            None if plan.tree().link_target(path).is_some() => plan.write(path, "{}\n")?,
            None => plan.remove(path)?,
        },
    }
    plan.prune(paths::parent(piece.path()), "")
}

/// The settings without our entries; `None` if we made the file and nothing else is in it.
fn restored(
    plan: &mut Plan<'_>,
    path: &str,
    text: &str,
    entries: &[JsonSetting],
) -> Result<Option<String>> {
    let mut record = record(plan)?;
    let versions = record.files.remove(path);
    if versions.is_some() {
        plan.write_toml(RECORD, &record)?;
    }
    let before = match versions {
        Some(Versions { before, after })
            if after == text && !before.iter().any(json_file::mentions_us) =>
        {
            return Ok(before);
        }
        other => other.and_then(|versions| versions.before),
    };
    let original = json_file::value(before.as_deref().unwrap_or("{}"))?;
    let rest = json_file::remove(text, entries, &original)?;
    let is_empty = rest.split_whitespace().collect::<String>() == "{}";
    Ok(if is_empty {
        before.map(|_| rest)
    } else {
        Some(rest)
    })
}

/// Without the record, entries are still taken out, only not byte for byte.
fn record(plan: &Plan<'_>) -> Result<Record> {
    Ok(plan.tree().toml(RECORD)?.unwrap_or_default())
}
