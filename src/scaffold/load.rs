//! Loading a pack and the packs that it extends.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};

use super::pack::{BUILT_IN, MANIFEST, Pack, PackLayer};
use crate::sources::{Omission, Source};
use crate::text::paths;

const MOST_LAYERS: usize = 16;

/// `typed` is a built-in name, a folder relative to `base`, or a git URL. Also returns how to
/// write that so that it holds from `root`.
pub(crate) fn load(typed: &str, base: &Path, root: &Path) -> Result<(Pack, String)> {
    if BUILT_IN.contains(&typed) {
        return Ok((Pack::built_in(typed)?, typed.to_owned()));
    }
    let top = Source::parse(typed, base).map_err(|cause| {
        anyhow!(
            "{cause:#}; the built-in packs are {}",
            BUILT_IN.join(" and ")
        )
    })?;
    let (mut layers, mut seen, mut next) = (Vec::new(), Vec::new(), Some(top.clone()));
    while let Some(source) = next.take() {
        let origin = source.written(base);
        if seen.contains(&source) || seen.len() >= MOST_LAYERS {
            bail!(
                "{origin}: `extends` leads in a cycle, or through more than {MOST_LAYERS} packs; break the chain"
            );
        }
        let layer = read(&source, &origin)?;
        let below = layer.manifest.extends.clone();
        layers.push(layer);
        match below {
            Some(name) if BUILT_IN.contains(&name.as_str()) => {
                layers.extend(Pack::built_in(&name)?.layers.into_iter().rev())
            }
            Some(other) => {
                next = Some(
                    extended(&source, &other).with_context(|| paths::child(&origin, MANIFEST))?,
                )
            }
            None => {}
        }
        seen.push(source);
    }
    layers.reverse();
    Ok((Pack { layers }, top.written(root)))
}

fn read(source: &Source, origin: &str) -> Result<PackLayer> {
    let opened = source.clone().open().with_context(|| origin.to_owned())?;
    let contents = opened.pack_contents().with_context(|| origin.to_owned())?;
    if let Some(path) = contents.omitted(Omission::NotAFile).next() {
        bail!(
            "{origin}/{path}: a pack can hold only plain files, and nothing in `.git`; remove it"
        );
    }
    let notes = contents.notes(origin);
    Ok(PackLayer {
        notes,
        ..PackLayer::new(origin, contents.files)?
    })
}

/// A pack from git may extend another folder of its repository, but none on this machine.
fn extended(source: &Source, extends: &str) -> Result<Source> {
    match source {
        Source::Folder(folder) => Source::parse(extends, folder),
        Source::Git { .. } if extends.contains(':') => {
            match Source::parse(extends, Path::new("/"))? {
                Source::Git { url, .. } if paths::is_absolute(&url) => {
                    bail!("`extends` names a folder of this machine; give a git URL")
                }
                Source::Folder(_) => {
                    bail!("`extends` names a folder of this machine; give a git URL")
                }
                remote => Ok(remote),
            }
        }
        Source::Git {
            url,
            reference,
            folder,
        } => match paths::join(folder, extends) {
            folder if paths::escapes(&folder) => {
                bail!("`extends` leaves the repository; give a git URL or a built-in name")
            }
            folder => Ok(Source::Git {
                url: url.clone(),
                reference: reference.clone(),
                folder,
            }),
        },
    }
}
