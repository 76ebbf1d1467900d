//! `harness man`

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use super::context::Context;
use super::exit::Status;
use crate::project::disk::{self, Disk};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Write a page for every command into this folder [default: print the main page]
    dir: Option<PathBuf>,
}

#[derive(Serialize)]
struct PageJson<'a> {
    page: &'a str,
}

struct ManPage {
    file_name: String,
    roff: String,
}

/// `commands` starts with the main one.
pub(super) fn run(
    context: &Context<'_>,
    arguments: &Arguments,
    commands: Vec<clap::Command>,
) -> Result<Status> {
    let pages: Vec<ManPage> = commands.into_iter().map(render).collect::<Result<_>>()?;

    let Some(dir) = &arguments.dir else {
        let page = &pages[0].roff;
        context.printer.result(&PageJson { page }, || page.clone());
        return Ok(Status::FINE);
    };

    let disk = Disk::loose(&disk::real_destination(&context.absolute(dir))?);
    let change = context.change_without_undo(&disk, "man", |_, plan| {
        for page in &pages {
            plan.write(&page.file_name, page.roff.as_str())?;
        }
        Ok(())
    })?;

    Ok(context.report_with(&change, (), || {
        format!("Wrote {} pages to {}.", pages.len(), dir.display())
    }))
}

fn render(command: clap::Command) -> Result<ManPage> {
    let page = clap_mangen::Man::new(command);

    let mut roff = Vec::new();
    page.render(&mut roff)?;

    Ok(ManPage {
        file_name: page.get_filename(),
        roff: String::from_utf8(roff)?,
    })
}
