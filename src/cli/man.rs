//! `harness man`

use std::path::PathBuf;

use anyhow::Result;

use super::commands;
use super::context::Context;
use super::exit::Status;
use crate::project::disk::{self, Disk};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Write a page for every command into this folder [default: print the main page]
    dir: Option<PathBuf>,
}

pub(super) fn run(context: &Context<'_>, arguments: &Arguments) -> Result<Status> {
    let mut pages = Vec::new();
    for command in commands::all() {
        let (page, mut roff) = (clap_mangen::Man::new(command), Vec::new());
        page.render(&mut roff)?;
        pages.push((page.get_filename(), String::from_utf8(roff)?));
    }
    let Some(dir) = &arguments.dir else {
        context
            .printer
            .result(&serde_json::json!({ "page": pages[0].1 }), || {
                pages[0].1.clone()
            });
        return Ok(Status::FINE);
    };
    let disk = Disk::loose(&disk::real_destination(&context.absolute(dir))?);
    let change = context.change_without_undo(&disk, "man", |_, plan| {
        pages
            .iter()
            .try_for_each(|(name, roff)| plan.write(name, roff.as_str()))
    })?;
    Ok(context.report_with(&change, serde_json::json!({}), || {
        format!("Wrote {} pages to {}.", pages.len(), dir.display())
    }))
}
