//! `harness memory distill`

use anyhow::Result;
use serde_json::json;

use crate::cli::context::Context;
use crate::cli::exit::Status;

use crate::memory::{Memory, distill};
use crate::project::disk::Disk;

use crate::text::prose;

pub(super) fn run(context: &Context<'_>, disk: &Disk, persona: Option<&str>) -> Result<Status> {
    let change = context.change_without_sync(disk, "memory distill", |snapshot, plan| {
        distill::plan(
            snapshot,
            plan,
            &Memory::load(disk, snapshot.persona(persona)?)?,
        )
    })?;

    let drafted = &change.value;
    let entries: Vec<&String> = drafted.iter().map(|draft| &draft.entry).collect();
    let ids: Vec<&String> = drafted.iter().map(|draft| &draft.proposal).collect();
    let headline = match drafted.len() {
        0 => "No solution or correction has newly been recalled three times.".to_owned(),
        count => format!(
            "Drafted {} from {}; see `harness memory review`.",
            prose::counted(count, "skill"),
            prose::short_list(&entries, 5)
        ),
    };
    Ok(context.report(&change, &headline, json!({ "proposals": ids })))
}
