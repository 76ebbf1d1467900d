//! `upgrade`: a new rendering of the pack, merged into the user's files.

use std::collections::BTreeSet;

use anyhow::Result;

use crate::change::plan::Plan;
use crate::model::{layout, toml_file};
use crate::project::snapshot::Snapshot;
use crate::scaffold::init::{self, InitOptions};
use crate::scaffold::record::{self, PackRecord};
use crate::sources::three_way::{self, MergeReport};
use crate::text::paths;

pub(crate) fn plan(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    old: &PackRecord,
    options: &InitOptions,
) -> Result<MergeReport> {
    let (tree, mut tally) = (snapshot.tree, MergeReport::default());
    let made = options
        .pack
        .render(options.language, &options.answers, snapshot.environment)?;
    let based = record::based_paths(tree, layout::BASES)?;
    // A new file must not bring back a skill or persona that the user removed or put away.
    let is_heart = |path: &&String| {
        [layout::SKILL_FILE, layout::MEMORY_FILE].contains(&paths::file_name(path))
    };
    let mut removed: Vec<&str> = based
        .iter()
        .filter(is_heart)
        .filter(|it| !tree.exists(it))
        .map(|it| paths::parent(it))
        .collect();
    removed.extend(init::clashing_skills(snapshot, plan, &made, old.adopted)?);
    for path in based.iter().chain(made.keys()).collect::<BTreeSet<_>>() {
        let (base, new) = (tree.bytes_at(&layout::base_of(path))?, made.get(path));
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
                init::note_if_displaced(plan, path, new);
                true
            }
            (None, new) => {
                removed.iter().any(|folder| paths::is_within(path, folder))
                    || !new.is_some_and(|new| init::is_offered(tree, path, new, old.adopted))
            }
        };
        // A language that the user has set already is no edit of theirs to weigh against ours.
        let agreed = base
            .as_deref()
            .filter(|_| path == layout::CONFIG)
            .and_then(|it| in_language(it, snapshot));
        if is_skipped
            || !snapshot.holds(path)
            || !three_way::update(
                plan,
                path,
                agreed.as_deref().or(base.as_deref()),
                new.map(|it| &it.file),
                &mut tally,
            )?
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
    if snapshot
        .config
        .language
        .is_some_and(|language| language != options.language)
    {
        plan.edit(layout::CONFIG, |text| {
            toml_file::with_setting(text, "language", Some(options.language.code().into()))
        })?;
    }
    if tree
        .text(layout::AGENTS)?
        .is_some_and(|text| init::ENTRY.find(&text).is_ok_and(|it| it.is_some()))
    {
        plan.put_region(layout::AGENTS, init::ENTRY, options.language.word("entry"))?;
    }
    plan.write_toml(
        layout::TEMPLATE_RECORD,
        &PackRecord::of(options, old.adopted),
    )?;
    Ok(tally)
}

fn in_language(settings: &[u8], snapshot: &Snapshot<'_>) -> Option<Vec<u8>> {
    let language = snapshot.config.language?.code().into();
    let text = toml_file::with_setting(str::from_utf8(settings).ok()?, "language", Some(language));
    text.ok().map(String::into_bytes)
}
