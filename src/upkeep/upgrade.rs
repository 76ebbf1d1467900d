//! `upgrade`: a new rendering of the pack, merged into the user's files.

use std::collections::BTreeSet;

use anyhow::Result;

use super::three_way::{self, Tally, bytes_at};
use crate::change::plan::Plan;
use crate::model::{config, layout};
use crate::project::snapshot::Snapshot;
use crate::scaffold::init::{self, Options};
use crate::scaffold::record::{self, Record};
use crate::text::paths;

pub(crate) fn plan(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    old: &Record,
    options: &Options,
) -> Result<Tally> {
    let (tree, mut tally) = (snapshot.tree, Tally::default());
    let made = options.pack.render(options.language, &options.answers, snapshot.environment)?;
    let based = record::based_paths(tree, layout::BASES);
    // A new file must not bring back a skill or persona that the user removed or put away.
    let is_heart = |path: &&String| {
        [layout::SKILL_FILE, layout::MEMORY_FILE].contains(&paths::file_name(path))
    };
    let removed: Vec<&str> = based
        .iter()
        .filter(is_heart)
        .filter(|it| !tree.exists(it))
        .map(|it| paths::parent(it))
        .collect();
    for path in based.iter().chain(made.keys()).collect::<BTreeSet<_>>() {
        let (base, new) = (bytes_at(tree, &layout::base_of(path))?, made.get(path));
        let is_memory = |path: &str| paths::file_name(path) == layout::MEMORY_FILE;
        // A persona that the pack drops keeps its memory, and so needs its EVO.md too.
        let is_sacred = path == layout::QUEST
            || is_memory(path)
            || new.is_none() && paths::is_within(path, layout::MEMORY);
        let is_skipped = match (&base, new) {
            // The base of an absent file stays, so a skill that comes back from the archive catches up.
            (Some(_), new) => is_sacred || new.is_some() && !tree.exists(path),
            // It was the user's before it was the pack's, so it never gets a base.
            (None, Some(new)) if tree.exists(path) => {
                let differs = bytes_at(tree, path)?
                    .is_some_and(|ours| !three_way::is_unedited(path, &new.file.bytes, &ours));
                if differs && !is_sacred && !new.supply.layer.built_in {
                    plan.note(format!("{path}: the pack has this file too, but yours stays; delete it to get the pack's"));
                }
                true
            }
            (None, new) => {
                removed.iter().any(|folder| paths::is_within(path, folder))
                    || !new.is_some_and(|new| init::is_offered(tree, path, new, old.adopted))
            }
        };
        if is_skipped
            || !snapshot.holds(path)
            || !three_way::update(plan, path, base.as_deref(), new.map(|it| &it.file), &mut tally)?
        {
            continue;
        }
        record::keep_base(
            plan,
            &layout::base_of(path),
            base.as_deref(),
            new.map(|it| &it.file.bytes[..]),
        )?;
    }
    if snapshot.config.language.is_some_and(|language| language != options.language) {
        plan.edit(layout::CONFIG, |text| {
            config::with_setting(text, "language", Some(options.language.code().into()))
        })?;
    }
    if tree
        .text(layout::AGENTS)
        .is_some_and(|text| init::ENTRY.find(&text).is_ok_and(|it| it.is_some()))
    {
        plan.put_region(layout::AGENTS, init::ENTRY, options.language.word("entry"))?;
    }
    plan.write_toml(layout::TEMPLATE_RECORD, &Record::of(options, old.adopted))?;
    Ok(tally)
}
