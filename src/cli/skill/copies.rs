//! `harness skill copies`

use anyhow::Result;
use serde::Serialize;

use crate::cli::context::Context;
use crate::cli::exit::Status;
use crate::cli::printer;
use crate::sources::copies::{self, SkillCopy};

#[derive(Serialize)]
struct CopiesJson<'a> {
    copies: &'a [SkillCopy],
}

pub(super) fn run(context: &Context<'_>) -> Result<Status> {
    let disk = context.project()?;

    let mut copies = copies::all(&context.read(&disk)?)?;
    for copy in &mut copies {
        copy.path = disk.openable(&copy.path);
    }

    context
        .printer
        .result(&CopiesJson { copies: &copies }, || table(&copies));
    Ok(Status::FINE)
}

fn table(copies: &[SkillCopy]) -> String {
    if copies.is_empty() {
        return "The clients' own skill folders hold no skills.".to_owned();
    }

    let rows: Vec<Vec<String>> = copies
        .iter()
        .map(|copy| {
            vec![
                copy.status.name().to_owned(),
                copy.name.clone(),
                copy.path.clone(),
            ]
        })
        .collect();
    printer::table(&rows)
}
