//! Our lines in AGENTS.md, put there only if no client in use loses the user's text by it.

use std::collections::BTreeMap;

use anyhow::Result;

use crate::change::plan::Plan;
use crate::clients::side_effects::{self, Loss, SideEffect};
use crate::model::layout;
use crate::model::words::Language;
use crate::project::snapshot::Snapshot;
use crate::text::region::Region;

// When one of these wordings changes, the old one must stay known here, or it will be taken for
// the user's own text.

/// It sends agents to Quest.md.
pub(super) const ENTRY: Region =
    Region::markdown("entry").with_wording(|| Language::in_each("entry"));
/// In a file that we made: it sends some clients' agents on to the files that this one replaces.
pub(super) const REPLACED: Region = Region::markdown("replaced")
    .with_rows(|line| Language::matches_wording("replaced-files", line.trim_end()));

/// Whom our lines are written for.
#[derive(Clone, Copy)]
pub(super) struct Readership<'a> {
    /// That of the tree.
    pub language: Language,
    /// The clients that the same plan connects. They are in use, though nothing shows it yet.
    pub connecting: &'a [String],
}

/// Files that some clients no longer load once there is an AGENTS.md.
struct Replacement<'a> {
    files: &'a [String],
    clients: Vec<&'static str>,
}

pub(super) fn point_to_quest(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    readership: Readership<'_>,
) -> Result<()> {
    let entry = readership.language.word("entry");
    let file = agents_file(plan);
    let text = plan.tree().text(&file)?;
    if text
        .as_ref()
        .is_some_and(|text| ENTRY.find(text) != Ok(None))
    {
        return plan.put_region(&file, ENTRY, entry);
    }

    let speech = snapshot.environment.message_language;
    let effects = side_effects::of_entry(snapshot, text.as_deref(), entry);

    if let Some(effect) = effects
        .iter()
        .find(|effect| effect.is_harmful(readership.connecting))
    {
        plan.note(describe_avoided(speech, effect));
        return Ok(());
    }

    plan.put_region(&file, ENTRY, entry)?;
    if let Some(theirs) = plan.tree().stands_in_for(layout::AGENTS) {
        plan.note(format!(
            "{theirs}: this file system ignores case, so it is the AGENTS.md here and gets our \
             lines; rename it to AGENTS.md, or clients on Linux won't find it"
        ));
    }
    for note in effects
        .iter()
        .filter_map(|effect| describe_cut(speech, effect))
    {
        plan.note(note);
    }

    let mut rows = String::new();
    for replacement in replacements(&effects) {
        plan.note(replacement.note(speech));
        rows += &replacement.row(readership.language);
    }
    if !rows.is_empty() {
        plan.put_region(&file, REPLACED, &rows)?;
    }
    Ok(())
}

/// By the name that it has on the disk, which writing under another would change.
fn agents_file(plan: &Plan<'_>) -> String {
    let listed = plan.tree().stands_in_for(layout::AGENTS);
    plan.tree()
        .behind_link(listed.as_deref().unwrap_or(layout::AGENTS))
}

pub(super) fn remove_our_lines(plan: &mut Plan<'_>) -> Result<()> {
    let file = agents_file(plan);

    plan.remove_region(&file, REPLACED)?;
    plan.remove_region(&file, ENTRY)
}

/// A pack's own files are wanted, so what they turn off is only said.
pub(super) fn note_pack_files(snapshot: &Snapshot<'_>, plan: &mut Plan<'_>) {
    let speech = snapshot.environment.message_language;

    for (file, effect) in side_effects::of_new_files(snapshot, plan.tree()) {
        // Of an AGENTS.md that holds only our regions, `point_to_quest` has spoken.
        if file == layout::AGENTS && !plan.tree().exists(&layout::base_of(file)) {
            continue;
        }

        let files = lost_files(speech, &effect.loss);
        let values = [
            ("file", file),
            ("client", effect.client.title),
            ("files", &files),
        ];
        plan.note(speech.message_with("pack-file-replaces", &values));
    }
}

fn describe_avoided(language: Language, effect: &SideEffect) -> String {
    let key = match effect.loss {
        Loss::TurnedOff(_) => "agents-not-made",
        Loss::PushedPastCut(_) | Loss::OurLines => "agents-not-grown",
    };
    fill(language, key, effect)
}

fn describe_cut(language: Language, effect: &SideEffect) -> Option<String> {
    let key = match effect.loss {
        Loss::TurnedOff(_) => return None,
        Loss::PushedPastCut(_) => "agents-pushes",
        Loss::OurLines => "agents-cut",
    };
    Some(fill(language, key, effect))
}

fn fill(language: Language, key: &str, effect: &SideEffect) -> String {
    let files = lost_files(language, &effect.loss);
    language.message_with(key, &[("client", effect.client.title), ("files", &files)])
}

fn lost_files(language: Language, loss: &Loss) -> String {
    match loss {
        Loss::TurnedOff(files) => language.short_list(files),
        Loss::PushedPastCut(file) => file.clone(),
        Loss::OurLines => String::new(),
    }
}

/// Clients that lose the same files share a line.
fn replacements(effects: &[SideEffect]) -> Vec<Replacement<'_>> {
    let mut by_files: BTreeMap<&[String], Vec<&'static str>> = BTreeMap::new();
    for effect in effects {
        if let Loss::TurnedOff(files) = &effect.loss {
            by_files.entry(files).or_default().push(effect.client.title);
        }
    }

    let groups = by_files.into_iter();
    groups
        .map(|(files, clients)| Replacement { files, clients })
        .collect()
}

impl Replacement<'_> {
    fn note(&self, language: Language) -> String {
        let clients = self.clients.join(language.word("or"));
        let files = language.short_list(self.files);

        language.message_with(
            "agents-replaces",
            &[("client", &clients), ("files", &files)],
        )
    }

    fn row(&self, language: Language) -> String {
        let clients = self.clients.join(language.word("or"));
        let quoted: Vec<String> = self.files.iter().map(|file| format!("`{file}`")).collect();
        let files = quoted.join(language.word("comma"));

        language.format("replaced-files", &[("client", &clients), ("files", &files)]) + "\n"
    }
}
