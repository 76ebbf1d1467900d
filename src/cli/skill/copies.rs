//! `harness skill copies`

use anyhow::Result;
use serde_json::json;

use crate::cli::context::Context;
use crate::cli::exit::Status;
use crate::cli::printer;
use crate::sources::copies;

pub(super) fn run(context: &Context<'_>) -> Result<Status> {
    let disk = context.project()?;
    let mut copies = copies::all(&context.read(&disk)?)?;
    copies
        .iter_mut()
        .for_each(|copy| copy.path = disk.relative(&copy.path));
    context
        .printer
        .result(&json!({ "copies": copies }), || match &copies[..] {
            [] => "The clients' own skill folders hold no skills.".to_owned(),
            _ => printer::table(
                &copies
                    .iter()
                    .map(|it| vec![it.status.to_owned(), it.name.clone(), it.path.clone()])
                    .collect::<Vec<_>>(),
            ),
        });
    Ok(Status::FINE)
}
