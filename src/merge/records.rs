//! Merging the records under `Agent/.harness`. What can't be settled here is merged by lines.

use std::collections::BTreeSet;

use crate::memory::proposal::Proposal;
use crate::model::layers::Layers;
use crate::model::toml_file;
use crate::text::chunks::{ConflictMarkers, MarkedText, Versions};

pub(super) fn merge_layers(texts: Versions<&str>, markers: &ConflictMarkers) -> MarkedText {
    layers_by_skill(texts).map_or_else(|| MarkedText::merge(texts, markers), MarkedText::settled)
}

/// A proposal's file is named by a hash of what it proposes, so two of one name differ in time only.
pub(super) fn merge_proposal(texts: Versions<&str>, markers: &ConflictMarkers) -> MarkedText {
    earlier_proposal(texts).map_or_else(|| MarkedText::merge(texts, markers), MarkedText::settled)
}

/// `None` if the sides put one skill in different layers.
fn layers_by_skill(texts: Versions<&str>) -> Option<String> {
    let records = texts
        .try_map(|text| untouched_layers(text).ok_or(()))
        .ok()?;
    let names: BTreeSet<&String> = records
        .all()
        .into_iter()
        .flat_map(|record| record.skills.keys())
        .collect();

    let mut merged = Layers::default();
    for name in names {
        if let Some(placement) = records.map(|record| record.skills.get(name)).settled()? {
            merged.skills.insert(name.clone(), placement.clone());
        }
    }
    toml_file::to_toml(&merged).ok()
}

/// `None` if writing the record again would lose something, such as a comment.
fn untouched_layers(text: &str) -> Option<Layers> {
    let layers = toml_file::parse(text).ok()?;
    (text.is_empty() || toml_file::to_toml(&layers).ok()? == text).then_some(layers)
}

fn earlier_proposal(texts: Versions<&str>) -> Option<&str> {
    let ours: Proposal = toml_file::parse(texts.ours).ok()?;
    let theirs: Proposal = toml_file::parse(texts.theirs).ok()?;

    let at_our_time = texts
        .theirs
        .replacen(&theirs.time.to_string(), &ours.time.to_string(), 1);
    let earlier = if ours.time <= theirs.time {
        texts.ours
    } else {
        texts.theirs
    };
    (at_our_time == texts.ours).then_some(earlier)
}
