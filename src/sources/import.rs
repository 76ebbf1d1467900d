//! Installing skills from a folder or a git URL, and keeping them up to date.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::three_way::{self, MergeReport};
use crate::change::plan::Plan;
use crate::model::skill::Skill;
use crate::model::skill_file::SkillFile;
use crate::model::{layout, name};
use crate::project::snapshot::Snapshot;
use crate::project::tree::Tree;
use crate::scaffold::pack::{File, Files};
use crate::scaffold::{record, skill};
use crate::sources::Opened;
use crate::text::document::Document;
use crate::text::{frontmatter, lines, paths};

/// Where a skill came from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Provenance {
    pub source: String,
    /// The skill's folder within the source.
    pub folder: String,
    pub commit: Option<String>,
    /// Of all its files as they came.
    pub hash: String,
    pub licence: Option<String>,
    /// The hash of each SKILL.md that the source has given us.
    #[serde(default)]
    pub versions: Vec<String>,
}

/// A skill that a source has.
#[derive(Clone, Debug)]
pub(crate) struct Offer {
    pub name: String,
    pub description: String,
    pub folder: String,
}

pub(crate) fn provenance(tree: &dyn Tree, name: &str) -> Result<Option<Provenance>> {
    tree.toml(&record_of(name))
}

/// The readable skills, the shallowest first, and why any other is not among them.
pub(crate) fn offers(opened: &Opened, origin: &str) -> Result<(Vec<Offer>, Vec<String>)> {
    let is_put_away = |path: &str| {
        path.split('/')
            .any(|part| [".archive", ".isolated"].contains(&part))
    };
    let is_skill = |path: &&str| {
        layout::is_skill_file(paths::file_name(path)) && paths::is_within(path, opened.start())
    };
    let wanted: Vec<&str> = opened
        .paths()
        .filter(is_skill)
        .filter(|path| !is_put_away(path))
        .collect();
    let (mut offers, mut problems, mut files) = (
        Vec::new(),
        Vec::new(),
        opened.small_files(&wanted, layout::MIB)?,
    );
    for path in wanted {
        let own_name =
            paths::file_name(origin.split('#').next().unwrap_or(origin)).trim_end_matches(".git");
        let read = files
            .remove(path)
            .context("it is over 1 MiB, or a link")
            .and_then(|file| {
                let file =
                    SkillFile::new(&paths::child(own_name, path), Document::decode(file.bytes)?);
                file.summary()
                    .map_err(|skipped| anyhow::anyhow!(skipped.message))
            });
        match read {
            Ok(Skill {
                name, description, ..
            }) => offers.push(Offer {
                name,
                description,
                folder: paths::parent(path).to_owned(),
            }),
            Err(cause) => problems.push(format!("{path}: not offered: {cause}")),
        }
    }
    offers.sort_by_key(|offer| {
        (
            offer.folder.starts_with('.'),
            offer.folder.matches('/').count(),
            offer.name.clone(),
        )
    });
    Ok((offers, problems))
}

/// Plans the whole folder of `offer` under `name`. Returns the path of its SKILL.md.
pub(crate) fn install(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    opened: &Opened,
    offer: &Offer,
    name: &str,
    category: &str,
) -> Result<String> {
    if let Err(clash) = snapshot.catalog()?.check_free(name, None) {
        let update = provenance(snapshot.tree, name)?.map_or(String::new(), |_| {
            format!(", or run `harness skill update {name}`")
        });
        bail!("{clash} with `--as`{update}");
    }
    let folder = skill::free_folder(snapshot, name, category)?;
    let contents = opened
        .skill_contents(&offer.folder)
        .with_context(|| offer.name.clone())?;
    plan.notes.extend(contents.notes(&offer.name));

    let files = contents.files;
    for (path, file) in &files {
        let bytes = renamed(path, &file.bytes, name)?;
        plan.write_file(&paths::child(&folder, path), bytes, file.runs)?;
        plan.write(&layout::source_base_of(name, path), file.bytes.clone())?;
    }
    plan.write_toml(
        &record_of(name),
        &describe(snapshot, opened, &offer.folder, &files, Vec::new())?,
    )?;
    Ok(paths::child(
        &folder,
        files
            .keys()
            .find(|path| layout::is_skill_file(path))
            .map_or(layout::SKILL_FILE, String::as_str),
    ))
}

/// Merges the source's version in. Returns whether the source has changed at all.
pub(crate) fn update(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    skill: &Skill,
    old: &Provenance,
    opened: &Opened,
    tally: &mut MergeReport,
) -> Result<bool> {
    let contents = opened
        .skill_contents(&old.folder)
        .with_context(|| old.source.clone())?;
    let notes = contents.notes(&skill.name);
    let files = contents.files;
    if !files.keys().any(|path| layout::is_skill_file(path)) {
        bail!(
            "{}: `{}` is no longer at {}; it stays as it is",
            old.source,
            skill.name,
            old.folder
        );
    } else if hash_of(&files) == old.hash {
        return Ok(false);
    }
    plan.notes.extend(notes);

    let based = record::based_paths(
        snapshot.tree,
        &paths::child(&layout::source_of(&skill.name), "files"),
    )?;
    let mut is_whole = true;
    for path in based.iter().chain(files.keys()).collect::<BTreeSet<_>>() {
        let (base, new) = (
            snapshot
                .tree
                .bytes_at(&layout::source_base_of(&skill.name, path))?,
            files.get(path),
        );
        let own_base = base
            .as_ref()
            .map(|bytes| renamed(path, bytes, &skill.name))
            .transpose()?;
        let own_new = match new {
            Some(file) => Some(File {
                bytes: renamed(path, &file.bytes, &skill.name)?,
                ..*file
            }),
            None => None,
        };
        if three_way::update(
            plan,
            &paths::child(skill.folder(), path),
            own_base.as_deref(),
            own_new.as_ref(),
            tally,
        )? {
            record::keep_base(
                plan,
                &layout::source_base_of(&skill.name, path),
                base.as_deref(),
                new.map(|file| &file.bytes[..]),
            )?;
        } else {
            is_whole = false;
        }
    }
    if is_whole {
        plan.write_toml(
            &record_of(&skill.name),
            &describe(snapshot, opened, &old.folder, &files, old.versions.clone())?,
        )?;
    }
    Ok(true)
}

/// The same for any line endings.
pub(super) fn version_of(text: &str) -> String {
    hex(&Sha256::digest(lines::with_ending(text, "\n")))
}

/// The name under which an offer is installed unless the user gives another.
pub(crate) fn usual_name(offer: &Offer) -> String {
    if name::check_new("skill", &offer.name).is_ok() {
        offer.name.clone()
    } else {
        name::to_kebab(&offer.name)
    }
}

fn describe(
    snapshot: &Snapshot<'_>,
    opened: &Opened,
    folder: &str,
    files: &Files,
    mut versions: Vec<String>,
) -> Result<Provenance> {
    let main = files
        .iter()
        .find(|(path, _)| layout::is_skill_file(path))
        .and_then(|(_, file)| Document::decode(file.bytes.clone()).ok());
    let main = SkillFile::new(layout::SKILL_FILE, main.unwrap_or_default());
    versions.push(version_of(main.text()));
    versions.dedup();
    let is_licence = |path: &&str| {
        let name = paths::file_name(path).to_uppercase();
        ["LICENSE", "LICENCE", "COPYING"]
            .iter()
            .any(|it| name.starts_with(it))
            && paths::is_within(folder, paths::parent(path))
    };
    let nearest: Vec<&str> = opened
        .paths()
        .filter(is_licence)
        .max_by_key(|path| path.matches('/').count())
        .into_iter()
        .collect();
    let first_line = opened
        .small_files(&nearest, layout::MIB)?
        .into_values()
        .find_map(|file| {
            String::from_utf8_lossy(&file.bytes)
                .lines()
                .map(str::trim)
                .find(|line| !line.is_empty())
                .map(str::to_owned)
        });
    Ok(Provenance {
        source: opened.source.written(snapshot.root),
        folder: folder.to_owned(),
        commit: opened.commit.clone(),
        hash: hash_of(files),
        licence: main.fields.text("license").or(first_line),
        versions,
    })
}

/// A SKILL.md that declares another name gets ours. Every other file stays byte for byte.
fn renamed(path: &str, bytes: &[u8], name: &str) -> Result<Vec<u8>> {
    let document = layout::is_skill_file(path)
        .then(|| Document::decode(bytes.to_vec()).ok())
        .flatten();
    match document.map(|document| SkillFile::new(&paths::child(name, path), document)) {
        Some(file) if file.name() != name => {
            let text = frontmatter::set(file.text(), "name", &name.into());
            file.document
                .encode(&text)
                .with_context(|| file.path.clone())
        }
        _ => Ok(bytes.to_vec()),
    }
}

fn hash_of(files: &Files) -> String {
    let mut hasher = Sha256::new();
    for (path, file) in files {
        hasher.update(format!("{path}\0{}\0{}\0", file.runs, file.bytes.len()));
        hasher.update(&file.bytes);
    }
    hex(&hasher.finalize())
}

fn hex(digest: &[u8]) -> String {
    digest.iter().fold("sha256:".to_owned(), |hash, byte| {
        format!("{hash}{byte:02x}")
    })
}

fn record_of(name: &str) -> String {
    paths::child(&layout::source_of(name), "source.toml")
}
