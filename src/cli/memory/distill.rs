//! `harness memory distill`

use anyhow::Result;
use serde_json::json;

use crate::cli::Status;
use crate::cli::context::Context;
use crate::memory::proposal::{self};
use crate::memory::{Memory, distill};
use crate::project::disk::Disk;
use crate::project::usage;
use crate::text::prose;

pub(super) fn run(context: &Context<'_>, disk: &Disk, persona: Option<&str>) -> Result<Status> {
    let change = context.change_exactly(disk, "memory distill", |snapshot, plan| {
        let memory = Memory::load(disk, snapshot.persona(persona)?)?;
        let mut drafted = Vec::new();
        for entry in distill::ripe(&memory, &mut usage::load(disk.root())) {
            let id = proposal::file(
                plan,
                distill::draft(snapshot, &memory, entry)?,
                snapshot.environment.now,
            )?;
            drafted.push((entry.id(), id));
        }
        Ok((memory.persona.name.clone(), drafted))
    })?;
    let (persona, drafted) = &change.value;
    if !context.dry_run && !drafted.is_empty() {
        usage::update(disk.root(), |usage| {
            drafted.iter().for_each(|(entry, _)| usage.entry(persona, entry).distilled = true)
        })?;
    }
    let (entries, ids): (Vec<&String>, Vec<&String>) =
        drafted.iter().map(|(entry, id)| (entry, id)).unzip();
    let headline = match drafted.len() {
        0 => "No solution or correction has newly been recalled three times.".to_owned(),
        count => format!(
            "Drafted {} from {}; see `harness memory review`.",
            prose::counted(count, "skill"),
            prose::some_of(&entries, 5)
        ),
    };
    Ok(context.tell(&change, &headline, json!({ "proposals": ids })))
}
