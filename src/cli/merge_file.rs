//! `harness merge-file`, which git runs as a merge driver.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use tempfile::NamedTempFile;

use super::context::Context;
use super::exit::Status;
use crate::merge::FileMerge;
use crate::model::layout;
use crate::project::disk::Disk;
use crate::text::chunks::Versions;
use crate::text::paths;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Look at no other file
    #[arg(long)]
    preview: bool,
    base: PathBuf,
    /// It is replaced by the result
    ours: PathBuf,
    theirs: PathBuf,
    marker_size: u16,
    /// The file's path in the work tree
    path: String,
    /// What git calls the base, our side and the other side
    labels: Vec<String>,
}

/// Exits 1 if conflicts remain, and 2 without writing if git's own merge is to apply.
pub(super) fn run(context: &Context<'_>, arguments: &Arguments) -> Result<Status> {
    let path = &arguments.path;
    let merged = arguments
        .request(context)
        .and_then(|request| request.run())
        .with_context(|| format!("{path} is left to git's own merge"))?;

    if !context.dry_run {
        replace(&context.absolute(&arguments.ours), &merged.bytes)
            .with_context(|| format!("{path}: cannot hand the merged text to git"))?;
    }

    for note in &merged.notes {
        context.printer.note(&format!("{path}: {note}"));
    }
    Ok(Status::findings_if(merged.has_conflicts))
}

impl Arguments {
    fn request<'a>(&'a self, context: &'a Context<'_>) -> Result<FileMerge<'a>> {
        let files = Versions {
            base: &self.base,
            ours: &self.ours,
            theirs: &self.theirs,
        };

        let disk = Disk::loose(&context.environment.cwd);
        let contents = files.try_map(|file| {
            let file = paths::from_native(&context.absolute(file));
            let bytes = disk.tree().read(&file, layout::size_limit(&self.path));
            bytes.map_err(|cause| cause.at(&file))
        })?;

        Ok(FileMerge {
            environment: &context.environment,
            path: &self.path,
            contents,
            marker_size: self.marker_size.into(),
            labels: self.labels(),
            is_preview: self.preview,
        })
    }

    /// Git before 2.44 passes the placeholders on as they are.
    fn labels(&self) -> Option<Versions<String>> {
        let [base, ours, theirs] = self.labels.clone().try_into().ok()?;
        (base != "%S").then_some(Versions { base, ours, theirs })
    }
}

/// The file is git's scratch copy, so it needs no plan. It changes whole or not at all, since
/// git's own merge reads it after a failure.
fn replace(file: &Path, bytes: &[u8]) -> Result<()> {
    let mut new = NamedTempFile::new_in(file.parent().unwrap_or(file))?;
    new.write_all(bytes)?;
    new.persist(file)?;
    Ok(())
}
