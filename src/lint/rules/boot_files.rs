//! Rules about the files that a boot reads: that they exist, are small, and are UTF-8.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use crate::lint::context::{RuleContext, SourceFile};
use crate::lint::findings::Findings;
use crate::lint::fix::Fix;
use crate::model::{layout, persona};
use crate::project::snapshot::Snapshot;
use crate::text::case::Case;
use crate::text::document::Encoding;

/// How many of the largest files a message about the budget names.
const NAMED_PARTS: usize = 3;

pub(crate) fn missing(context: &RuleContext<'_>, findings: &mut Findings<'_>) {
    missing_core_files(context.snapshot, findings);
    missing_persona_files(context.snapshot, findings);
}

pub(crate) fn over_budget(context: &RuleContext<'_>, findings: &mut Findings<'_>) {
    let budget = context.snapshot.config.budget.boot;
    let mut costs = context.snapshot.highest_costs();
    let total: usize = costs.iter().map(|cost| cost.tokens).sum();
    if total <= budget {
        return;
    }

    costs.sort_by_key(|cost| Reverse(cost.tokens));
    let Some(largest) = costs.first() else {
        return;
    };

    let parts: Vec<String> = costs
        .iter()
        .take(NAMED_PARTS)
        .map(|cost| format!("{} ({})", cost.path, cost.tokens))
        .collect();
    let message = format!(
        "the boot takes about {total} tokens, over its budget of {budget}; \
         the largest parts are {}",
        parts.join(", ")
    );

    let text = context.text(&largest.path).unwrap_or_default();
    findings.at_top(SourceFile::new(&largest.path, &text), message);
}

pub(crate) fn guessed_encoding(context: &RuleContext<'_>, findings: &mut Findings<'_>) {
    let snapshot = context.snapshot;
    let mut files: BTreeSet<String> = snapshot.chain("").into_iter().collect();
    for persona in snapshot.personas() {
        files.insert(persona.path.clone());
    }

    for path in files {
        // `file-unreadable` reports the files that are passed over here.
        let Ok(Some(bytes)) = snapshot.tree.bytes_at(&path) else {
            continue;
        };
        let Some(line) = first_line_not_utf8(&bytes) else {
            continue;
        };
        let Ok(Some(document)) = snapshot.tree.document(&path) else {
            continue;
        };

        if let Encoding::Legacy(guess) = document.encoding {
            let name = guess.name();
            let message = format!("line {line} is not UTF-8, so the file is read as {name}");
            findings.at_path(&path, message);
        }
    }
}

fn missing_core_files(snapshot: &Snapshot<'_>, findings: &mut Findings<'_>) {
    let tree = snapshot.tree;

    for path in layout::CORE_FILES {
        // Such a file opens here, but not for a teammate on Linux.
        let is_misspelled = snapshot.case() == Case::Ignored && tree.stands_in_for(path).is_some();
        if tree.exists(path) && !is_misspelled {
            continue;
        }

        if let Some(misspelled) = tree.in_another_case(path) {
            let message = format!("the boot needs this name exactly; rename {misspelled}");
            findings.at_path(path, message);
        } else {
            let fix = layout::INDEXES.contains(&path).then_some(Fix::Sync);
            let message = "the boot needs this file, and it is missing";
            findings.at_path(path, message).with_fix(fix);
        }
    }
}

fn missing_persona_files(snapshot: &Snapshot<'_>, findings: &mut Findings<'_>) {
    let Ok(names) = snapshot.persona_folders() else {
        return;
    };
    if names.is_empty() {
        let message = "there is no persona, so the boot has no MEM.md to read";
        findings.at_path(layout::MEMORY, message);
    }

    for name in names {
        for file in [layout::MEMORY_FILE, layout::EVOLUTION_FILE] {
            let path = persona::file_of(&name, file);
            if !snapshot.tree.exists(&path) {
                findings.at_path(&path, format!("the persona `{name}` has no {file}"));
            }
        }
    }
}

/// Counted from 1.
fn first_line_not_utf8(bytes: &[u8]) -> Option<usize> {
    let error = str::from_utf8(bytes).err()?;
    let valid = &bytes[..error.valid_up_to()];

    Some(valid.split(|byte| *byte == b'\n').count())
}
