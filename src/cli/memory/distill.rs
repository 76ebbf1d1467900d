//! `harness memory distill`

use anyhow::Result;
use serde::Serialize;

use crate::cli::context::Context;
use crate::cli::exit::Status;
use crate::memory::Memory;
use crate::memory::distill::{self, DistilledEntry};
use crate::project::disk::Disk;
use crate::text::prose;

#[derive(Serialize)]
struct DistillJson<'a> {
    proposals: Vec<&'a String>,
}

pub(super) fn run(context: &Context<'_>, disk: &Disk, persona: Option<&str>) -> Result<Status> {
    let change = context.change_without_sync(disk, "memory distill", |snapshot, plan| {
        distill::plan(snapshot, plan, &Memory::of(snapshot, persona)?)
    })?;

    let distilled = &change.value;
    let json = DistillJson {
        proposals: distilled.iter().map(|entry| &entry.proposal_id).collect(),
    };
    Ok(context.report(&change, &headline(distilled), json))
}

fn headline(distilled: &[DistilledEntry]) -> String {
    if distilled.is_empty() {
        return "No solution or correction has newly been recalled three times.".to_owned();
    }

    let ids: Vec<&String> = distilled.iter().map(|entry| &entry.entry_id).collect();
    format!(
        "Drafted {} from {}; see `harness memory review`.",
        prose::counted(distilled.len(), "skill"),
        prose::short_list(&ids, 5)
    )
}
