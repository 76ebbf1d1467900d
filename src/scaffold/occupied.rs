//! A project's own files under the names that the harness needs.

use anyhow::{Result, bail};

use crate::change::plan::Plan;
use crate::model::layout;
use crate::project::case_clash::{self, CaseClash};
use crate::project::snapshot::Snapshot;
use crate::project::tree::{FileKind, Tree};
use crate::text::{paths, prose};

const ELSEWHERE: &str = "put the harness into a folder of its own with `harness init DIR`";

/// Refuses where the project's `agent/` or `quest.md` would be taken for ours. Returns those
/// that only other machines would take so.
pub(super) fn check_letter_case(snapshot: &Snapshot<'_>) -> Result<Vec<CaseClash>> {
    let clashes = case_clash::find(snapshot.root, snapshot.tree);

    if let Some(harm) = clashes.iter().find_map(CaseClash::harm) {
        bail!("{harm}; rename it, or {ELSEWHERE}");
    }
    Ok(clashes)
}

/// For ignore lines that a commit takes to other people's machines.
pub(super) fn note_shared_rules(plan: &mut Plan<'_>, clashes: &[CaseClash]) {
    for CaseClash { ours, theirs, .. } in clashes {
        plan.note(format!(
            "{theirs}: where case is ignored, as on macOS and Windows, our line for {ours} in \
             .gitignore hides it too; `harness init --stealth` keeps that line on this machine"
        ));
    }
}

/// Refuses to have git ignore an `Agent/` that is the project's code. Notes get a mention.
pub(super) fn check_own_files(tree: &dyn Tree, plan: &mut Plan<'_>) -> Result<()> {
    if layout::CORE_FILES[1..].iter().any(|path| tree.exists(path)) {
        return Ok(());
    }

    let entries = tree.descendants(layout::AGENT).unwrap_or_default();
    let files: Vec<&str> = entries
        .iter()
        .filter(|(path, kind)| *kind != FileKind::Folder && !is_incidental(path))
        .map(|(path, _)| path.as_str())
        .collect();
    let (notes, code): (Vec<&str>, Vec<&str>) = files
        .into_iter()
        .filter(|path| !is_of_skill_or_persona(tree, path))
        .partition(|path| paths::is_markdown(path) || path.ends_with(".txt"));

    if !code.is_empty() {
        bail!(
            "Agent/: it holds the project's own files ({}), which our ignore line would hide \
             from git; {ELSEWHERE}, or share the folder with `harness init --track`",
            prose::short_list(&code, 2)
        );
    }
    if !notes.is_empty() {
        plan.note(format!(
            "Agent/: git will ignore your own files there too ({}); \
             `harness init --track` shows them again",
            prose::short_list(&notes, 2)
        ));
    }
    Ok(())
}

/// Our settings and records, and the likes of `.DS_Store`.
fn is_incidental(path: &str) -> bool {
    [layout::CONFIG, layout::POLICY].contains(&path) || path.contains("/.")
}

fn is_of_skill_or_persona(tree: &dyn Tree, path: &str) -> bool {
    let mut folders = paths::ancestors(path).take_while(|folder| *folder != layout::AGENT);

    folders.any(|folder| {
        [layout::SKILL_FILE, layout::MEMORY_FILE]
            .iter()
            .any(|name| tree.is_file(&paths::child(folder, name)))
    })
}
