//! The plan that takes a journal entry back.

use anyhow::{Result, bail};

use super::journal::{Journal, JournalEntry};
use super::plan::{self, Plan};
use super::step::{Content, Step};
use crate::model::layers::Layers;
use crate::model::{layout, toml_file};
use crate::project::disk::Disk;
use crate::text::document::Document;
use crate::text::region::Region;
use crate::text::{exclude_block, merge};

/// The region of a file that a sync fills, if it has one.
pub(crate) type GeneratedRegion = fn(&str) -> Option<Region>;

/// One step of an entry, to be reversed in a file that has changed since.
struct Reversal<'s> {
    path: &'s str,
    before: &'s Content,
    after: &'s Content,
    present: Content,
}

/// The entry to undo: the one asked for, else the newest that the user made.
pub(crate) fn choose(journal: &Journal, asked: Option<u64>) -> Result<u64> {
    let ids = journal.ids();
    match asked {
        Some(id) if ids.contains(&id) => return Ok(id),
        Some(id) => bail!("there is no change {id}; `harness undo --list` shows them"),
        None => {}
    }

    for id in ids {
        if !journal.header(id)?.by_hook {
            return Ok(id);
        }
    }
    bail!("there is nothing to undo")
}

/// Returns whether the indexes must be generated again, because they have changed since.
pub(crate) fn plan(
    plan: &mut Plan<'_>,
    journal: &Journal,
    id: u64,
    generated_region: GeneratedRegion,
) -> Result<bool> {
    let entry = journal.entry(id)?;
    if entry.reaches_outside() && !journal.is_own(&entry) {
        bail!(
            "change {id} reaches outside the project and was made before it was moved or copied; \
             mend it by hand"
        );
    }

    let mut needs_sync = false;
    for step in entry.steps.iter().rev() {
        let is_reversed = match step {
            Step::Move { from, to } if plan.tree().exists(to) => {
                plan.rename(to, from)?;
                true
            }
            Step::Move { .. } => false,
            Step::Put {
                path,
                before,
                after,
            } => {
                let present = plan::content(plan.tree(), path, step.links())?;
                let reversal = Reversal {
                    path,
                    before,
                    after,
                    present,
                };

                if reversal.reverse_exactly(plan)? {
                    true
                } else if let Some(region) = generated_region(path) {
                    needs_sync = true;
                    // To generate the indexes again would not take a sync back.
                    !entry.is_sync() && reversal.reverse_around(plan, region)?
                } else {
                    reversal.reverse_in_record(plan)?
                }
            }
        };

        if !is_reversed {
            return Err(changed_since(step.path(), &entry));
        }
    }
    Ok(needs_sync)
}

/// After an undo of the first `init`, or of the last change outside a project, the folder of this
/// machine's state is all that is left of us.
pub(crate) fn leaves_only_local_state(disk: &Disk, undone: &JournalEntry) -> Result<bool> {
    let has_no_harness = !disk.is_project()
        || undone.makes_the_harness() && disk.tree().names(layout::RECORDS)? == ["local"];

    Ok(has_no_harness && Journal::new(disk.local()).ids().is_empty())
}

fn changed_since(path: &str, entry: &JournalEntry) -> anyhow::Error {
    anyhow::anyhow!(
        "{path}: it has changed since `harness {}`, so undoing that would lose the change; \
         put the file back as it was, or mend things by hand",
        entry.label
    )
}

/// Each method returns false if it can't reverse the step.
impl Reversal<'_> {
    fn reverse_exactly(&self, plan: &mut Plan<'_>) -> Result<bool> {
        let path = self.path;
        if self.present == Content::Folder && !plan.tree().names(path)?.is_empty() {
            // Our records hold the journal until the very end.
            if *self.before == Content::Absent && !path.starts_with(layout::RECORDS) {
                plan.note(format!("{path}: kept, since it holds other files now"));
            }
            return Ok(true);
        }

        let is_untouched = self.present.matches(self.after) || self.present.matches(self.before);
        if is_untouched {
            plan.put(path, self.present.clone(), self.before.clone())?;
        }
        Ok(is_untouched)
    }

    /// Reverses what the step did outside the region, and leaves the region to a sync.
    fn reverse_around(&self, plan: &mut Plan<'_>, region: Region) -> Result<bool> {
        // Without the index that `init` made, there would be no harness to sync.
        if *self.before == Content::Absent && layout::INDEXES.contains(&self.path) {
            return Ok(false);
        }

        let Some(before) = frame_of(self.before, region) else {
            return Ok(false);
        };
        let Some(after) = frame_of(self.after, region) else {
            return Ok(false);
        };
        if before == after {
            return Ok(true);
        }

        // With the user's lines moved out first, the region's place is all that is left of it.
        self.merge(plan, |text| region.put(text, "").ok())
    }

    /// Settings and layers are shared by all skills and personas, so other changes touch them too.
    fn reverse_in_record(&self, plan: &mut Plan<'_>) -> Result<bool> {
        match self.path {
            layout::CONFIG if self.before.bytes().is_some() => {
                self.merge(plan, |text| Some(text.to_owned()))
            }
            layout::LAYERS => self.reverse_layers(plan),
            path if path.ends_with("/info/exclude") => self.reverse_blocks(plan),
            _ => Ok(false),
        }
    }

    fn merge(&self, plan: &mut Plan<'_>, prepare: impl Fn(&str) -> Option<String>) -> Result<bool> {
        let versions =
            [self.after, &self.present, self.before].map(|content| prepare(&text_of(content)?));
        let [Some(after), Some(present), Some(before)] = versions else {
            return Ok(false);
        };

        let merged = merge::merge(&after, &present, &before);
        if !merged.has_conflicts {
            plan.edit(self.path, |_| Ok(merged.text))?;
        }
        Ok(!merged.has_conflicts)
    }

    fn reverse_blocks(&self, plan: &mut Plan<'_>) -> Result<bool> {
        let [before, after, present] = [self.before, self.after, &self.present]
            .map(|content| text_of(content).unwrap_or_default());
        let Some(text) = exclude_block::reverted(&before, &after, &present) else {
            return Ok(false);
        };

        plan.edit(self.path, |_| Ok(text))?;
        Ok(true)
    }

    fn reverse_layers(&self, plan: &mut Plan<'_>) -> Result<bool> {
        let before = layers_in(self.before)?.skills;
        let after = layers_in(self.after)?.skills;
        let mut layers = layers_in(&self.present)?;

        for name in before.keys().chain(after.keys()) {
            let old = before.get(name);
            let present = layers.skills.get(name);
            if old == after.get(name) || old == present {
                continue;
            } else if present != after.get(name) {
                return Ok(false);
            }

            match old {
                Some(placement) => layers.skills.insert(name.clone(), placement.clone()),
                None => layers.skills.remove(name),
            };
        }
        plan.write_toml(self.path, &layers)?;
        Ok(true)
    }
}

/// The text around the region.
fn frame_of(content: &Content, region: Region) -> Option<String> {
    region.frame(&text_of(content)?).ok()
}

fn layers_in(content: &Content) -> Result<Layers> {
    toml_file::from_toml(layout::LAYERS, &text_of(content).unwrap_or_default())
}

/// An absent file has an empty text.
fn text_of(content: &Content) -> Option<String> {
    match content {
        Content::Absent => Some(String::new()),
        Content::File { bytes, .. } => Document::decode(bytes.clone())
            .ok()
            .map(|document| document.text),
        Content::Folder | Content::Link(_) => None,
    }
}
