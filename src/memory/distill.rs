//! Drafting a skill from an entry that keeps being needed.

use anyhow::Result;

use super::proposal::{self, Subject};
use super::{Memory, gates};
use crate::model::entry::{Entry, Field};
use crate::model::name;
use crate::model::usage::Usage;
use crate::project::snapshot::Snapshot;
use crate::text::{frontmatter, prose};

const ENOUGH_RECALLS: u64 = 3;
const LONGEST_NAME: usize = 48;
const FILLERS: [&str; 8] = ["when", "whenever", "while", "if", "a", "an", "the", "on"];

/// Solutions and corrections that were recalled often enough, and not drafted before.
pub(crate) fn ripe<'m>(memory: &'m Memory<'_>, usage: &mut Usage) -> Vec<&'m Entry> {
    let is_ripe = |entry: &&Entry| {
        let used = usage.entry(&memory.persona.name, &entry.id());
        let category = gates::built_in(entry.get(Field::Category));
        matches!(category, Some("category-solution" | "category-correction"))
            && used.recalls >= ENOUGH_RECALLS
            && !used.distilled
    };
    memory.current().filter(is_ripe).collect()
}

pub(crate) fn draft(
    snapshot: &Snapshot<'_>,
    memory: &Memory<'_>,
    entry: &Entry,
) -> Result<Subject> {
    let (trigger, id) = (prose::one_line(entry.get(Field::Trigger)), entry.id());
    let kebab = name::to_kebab(&trigger);
    let words: Vec<&str> =
        kebab.split('-').filter(|word| !FILLERS.contains(word)).take(4).collect();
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
    let (content, reason) =
        (entry.get(Field::Content).replace('\n', "\n   "), entry.get(Field::Reason));
    let values = [
        ("name", &*name),
        ("trigger", &trigger),
        ("content", &content),
        ("reason", reason),
        ("id", &id),
        ("persona", &memory.persona.name),
    ];
    let body = entry.language.unwrap_or(snapshot.language()).say("distilled", &values);
    let text = frontmatter::set(&body, "description", &trigger.as_str().into());
    proposal::for_skill(
        snapshot,
        &name,
        &text,
        &format!("{id} was recalled {ENOUGH_RECALLS} times or more."),
    )
}
