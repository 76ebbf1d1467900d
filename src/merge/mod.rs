//! What happens in a merge: git hands over three versions of a file that both sides changed.

mod commits;
mod records;
mod regeneration;
mod rows;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use log::debug;

use self::regeneration::Regeneration;
use crate::model::environment::Environment;
use crate::model::{entry, layout};
use crate::process::git::Git;
use crate::project::disk::Disk;
use crate::text::chunks::{ConflictMarkers, MarkedText, Versions};
use crate::text::document::{Document, Encoding};
use crate::text::merge::{Merged, with_plain_endings};
use crate::text::paths;
use crate::text::region::Region;
use crate::{index, memory};

/// What git tells a merge driver. It runs one at the top of the work tree.
pub(crate) struct FileMerge<'a> {
    pub environment: &'a Environment,
    /// From the top of the work tree.
    pub path: &'a str,
    pub contents: Versions<Vec<u8>>,
    pub marker_size: usize,
    /// What git calls each version. Before 2.44 it doesn't say.
    pub labels: Option<Versions<String>>,
    /// Whether to look at no other file, because this merge only previews the merged tree.
    pub is_preview: bool,
}

pub(crate) struct MergedFile {
    pub bytes: Vec<u8>,
    pub has_conflicts: bool,
    pub notes: Vec<String>,
}

/// A file of a harness somewhere in the work tree.
struct HarnessFile<'a> {
    root: PathBuf,
    /// From `root`.
    path: &'a str,
    kind: MergeKind,
}

#[derive(Clone, Copy)]
enum MergeKind {
    Index(Region),
    Memory,
    Layers,
    Proposal,
}

impl FileMerge<'_> {
    /// An error leaves the file to git's own merge.
    pub(crate) fn run(&self) -> Result<MergedFile> {
        let file = HarnessFile::find(&self.environment.cwd, self.path)
            .context("it is no index, memory or record of a harness")?;
        let documents = self
            .contents
            .try_map(|bytes| Document::decode(bytes.clone()))?;
        let originals = documents.map(|document| document.text.as_str());
        let plain = originals.map(|text| with_plain_endings(text));
        let texts = plain.map(String::as_str);

        let markers = self.markers();
        let mut notes = Vec::new();
        let merged = match file.kind {
            MergeKind::Index(region) => {
                let merged = rows::merge(texts, region, file.path, &markers)?;
                self.regenerated(&file, merged, &mut notes)
            }
            MergeKind::Memory => merge_memory(&file, texts, &markers, &mut notes)?,
            MergeKind::Layers => records::merge_layers(texts, &markers),
            MergeKind::Proposal => records::merge_proposal(texts, &markers),
        };

        let merged = Merged::in_style_of(originals, merged.text, merged.has_conflicts);
        Ok(MergedFile {
            bytes: encode(&documents, &merged.text)?,
            has_conflicts: merged.has_conflicts,
            notes,
        })
    }

    /// The index as `sync` would write it in the merged tree, or else with its rows merged.
    fn regenerated(
        &self,
        file: &HarnessFile<'_>,
        by_rows: MarkedText,
        notes: &mut Vec<String>,
    ) -> MarkedText {
        if self.is_preview {
            return by_rows;
        }

        let regeneration = commits::find(self.environment, self.labels.as_ref())
            .and_then(|commits| commits.holding(self.path, &self.contents))
            .and_then(|commits| {
                regeneration::run(self.environment, &commits, &file.root, file.path)
            });

        match regeneration {
            // The preview's markers don't have this merge's labels.
            Ok(Regeneration::Text { .. }) if by_rows.has_conflicts => by_rows,
            Ok(Regeneration::Text {
                text,
                notes: of_sync,
            }) => {
                // The printer names the file itself.
                let prefix = format!("{}: ", file.path);
                notes.extend(of_sync.iter().map(|note| note.replacen(&prefix, "", 1)));
                MarkedText::settled(with_plain_endings(&text))
            }
            Ok(Regeneration::NeedsOtherPages) => {
                notes.push(
                    "its rows are merged, but its pages have to change too, which a merge can't \
                     do; run `harness sync` afterwards"
                        .to_owned(),
                );
                by_rows
            }
            Err(error) => {
                debug!("the merged tree is unknown, so only the rows are merged: {error:#}");
                by_rows
            }
        }
    }

    fn markers(&self) -> ConflictMarkers {
        let git = Git::at(&self.environment.cwd);
        let style = git.line(&["config", "merge.conflictStyle"]);
        let unnamed = Versions {
            base: "base",
            ours: "ours",
            theirs: "theirs",
        };

        ConflictMarkers {
            size: self.marker_size,
            labels: self
                .labels
                .clone()
                .unwrap_or_else(|| unnamed.map(ToString::to_string)),
            shows_base: style.is_ok_and(|style| style.ends_with("diff3")),
        }
    }
}

impl<'a> HarnessFile<'a> {
    /// Goes by the path alone, since the harness need not be checked out.
    fn find(top: &Path, path: &'a str) -> Option<Self> {
        path.rmatch_indices(layout::AGENT).find_map(|(start, _)| {
            let (folder, path) = path.split_at(start);
            let kind = MergeKind::of(path)?;

            (folder.is_empty() || folder.ends_with('/')).then(|| Self {
                root: top
                    .join(folder.trim_end_matches('/'))
                    .components()
                    .collect(),
                path,
                kind,
            })
        })
    }
}

impl MergeKind {
    fn of(path: &str) -> Option<Self> {
        let folder = paths::parent(path);
        let is_of_persona = paths::parent(folder) == layout::MEMORY;

        if let Some(region) = index::region_of(path) {
            return Some(Self::Index(region));
        }
        match paths::file_name(path) {
            layout::MEMORY_FILE | layout::EVOLUTION_FILE if is_of_persona => Some(Self::Memory),
            _ if path == layout::LAYERS => Some(Self::Layers),
            _ => (folder == layout::PROPOSALS).then_some(Self::Proposal),
        }
    }
}

fn merge_memory(
    file: &HarnessFile<'_>,
    texts: Versions<&str>,
    markers: &ConflictMarkers,
    notes: &mut Vec<String>,
) -> Result<MarkedText> {
    let persona = paths::file_name(paths::parent(file.path));
    let last_number = memory::last_number(Disk::new(&file.root).tree(), persona, &[])?;
    let memory = memory::merge::merge(texts, last_number, markers)?;

    for renumbering in memory.renumbered {
        let labels = &markers.labels;
        let side = if renumbering.is_ours {
            &labels.ours
        } else {
            &labels.theirs
        };
        notes.push(format!(
            "both sides have a {}, so that of `{side}` is now {}; its links in this file follow, \
             but correct any proposal or other file that names it",
            entry::id_of(renumbering.from),
            entry::id_of(renumbering.to)
        ));
    }
    Ok(memory.merged)
}

/// In our encoding, unless only the other side changed it.
fn encode(documents: &Versions<Document>, text: &str) -> Result<Vec<u8>> {
    let Versions { base, ours, theirs } = documents.map(|document| document.encoding);

    // A legacy encoding is a guess, and two different guesses would garble one side.
    if matches!((ours, theirs), (Encoding::Legacy(_), Encoding::Legacy(_))) && ours != theirs {
        bail!(
            "its sides seem to be in {} and in {}",
            ours.name(),
            theirs.name()
        );
    }

    let document = if ours == base {
        &documents.theirs
    } else {
        &documents.ours
    };
    document.encode(text).map_err(|cause| anyhow!("{cause}"))
}
