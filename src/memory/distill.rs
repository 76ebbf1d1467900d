//! Drafting a skill from an entry that keeps being needed.

use anyhow::Result;

use super::proposal::{self, Subject};
use super::{Memory, gates};
use crate::change::plan::Plan;
use crate::model::entry::{Field, MemoryEntry};
use crate::model::usage::EntryUse;
use crate::model::{layout, name};
use crate::project::snapshot::Snapshot;
use crate::project::usage;
use crate::text::{frontmatter, prose};

const ENOUGH_RECALLS: u64 = 3;
const LONGEST_NAME: usize = 48;
const FILLERS: [&str; 8] = ["when", "whenever", "while", "if", "a", "an", "the", "on"];

/// An entry, and the proposal that was drafted from it.
pub(crate) struct Drafted {
    pub entry: String,
    pub proposal: String,
}

/// Proposes a skill from each solution or correction that was recalled often enough, once.
pub(crate) fn plan(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    memory: &Memory<'_>,
) -> Result<Vec<Drafted>> {
    let mut usage = usage::load(snapshot.root)?;
    let persona = &memory.persona.name;

    let mut drafted = Vec::new();
    for entry in memory.current() {
        let mark = layout::distilled_mark_of(persona, &entry.id());
        if !is_ripe(entry, usage.entry(persona, &entry.id())) || plan.tree().exists(&mark) {
            continue;
        }

        let proposal = proposal::file(
            plan,
            draft(snapshot, memory, entry)?,
            snapshot.environment.now,
        )?;
        plan.write(&mark, format!("{proposal}\n"))?;
        drafted.push(Drafted {
            entry: entry.id(),
            proposal,
        });
    }
    Ok(drafted)
}

fn is_ripe(entry: &MemoryEntry, used: &EntryUse) -> bool {
    let category = gates::built_in(entry.get(Field::Category));
    matches!(category, Some("category-solution" | "category-correction"))
        && used.recalls >= ENOUGH_RECALLS
        && !used.distilled
}

fn draft(snapshot: &Snapshot<'_>, memory: &Memory<'_>, entry: &MemoryEntry) -> Result<Subject> {
    let (trigger, id) = (prose::one_line(entry.get(Field::Trigger)), entry.id());
    let kebab = name::to_kebab(&trigger);
    let words: Vec<&str> = kebab
        .split('-')
        .filter(|word| !FILLERS.contains(word))
        .take(4)
        .collect();
    let mut name = (1..=words.len())
        .map(|count| words[..count].join("-"))
        .rfind(|it| it.len() <= LONGEST_NAME)
        .unwrap_or_default();
    if !name::is_kebab(&name)
        || name::check_new("skill", &name)
            .and_then(|()| snapshot.catalog()?.check_free(&name, None))
            .is_err()
    {
        name = name::to_kebab(&format!("{} {id}", memory.persona.name));
    }
    let (content, reason) = (
        entry.get(Field::Content).replace('\n', "\n   "),
        entry.get(Field::Reason),
    );
    let values = [
        ("name", &*name),
        ("trigger", &trigger),
        ("content", &content),
        ("reason", reason),
        ("id", &id),
        ("persona", &memory.persona.name),
    ];
    let body = entry
        .language
        .unwrap_or(snapshot.language())
        .format("distilled", &values);
    let text = frontmatter::set(&body, "description", &trigger.as_str().into());
    proposal::for_skill(
        snapshot,
        &name,
        &text,
        &format!("{id} was recalled {ENOUGH_RECALLS} times or more."),
    )
}
