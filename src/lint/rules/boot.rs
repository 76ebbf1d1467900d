//! Rules about the way to BOOT.md, and the steps in it.

use crate::lint::context::{RuleContext, SourceFile};
use crate::lint::findings::Findings;
use crate::lint::fix::Fix;
use crate::lint::phrasing;
use crate::model::boot::{self, BootStep, DEFAULT_ORDER, PERSONA_MEMORY};
use crate::model::{layout, reference};
use crate::text::passages::{Passage, passages};
use crate::text::paths;

/// Patterns that match every skill, or every persona's memory.
const WILDCARDS: [&str; 2] = ["*/SKILL.md", "*/MEM.md"];

pub(crate) fn quest_no_boot(context: &RuleContext<'_>, findings: &mut Findings<'_>) {
    let Some(text) = context.text(layout::QUEST) else {
        return;
    };

    let tree = context.snapshot.tree;
    let leads_to_boot = boot::mentions(&text).iter().any(|link| {
        let target = reference::resolve(layout::QUEST, link, &|path| tree.is_file(path));
        target == layout::BOOT || target == "BOOT.md"
    });

    if !leads_to_boot {
        let file = SourceFile::new(layout::QUEST, &text);
        let message = "Quest.md never points to Agent/BOOT.md, so no boot starts";
        findings.at_top(file, message).with_fix(Fix::PointToBoot);
    }
}

pub(crate) fn step_missing(context: &RuleContext<'_>, findings: &mut Findings<'_>) {
    let Some(text) = context.text(layout::BOOT) else {
        return;
    };
    let file = SourceFile::new(layout::BOOT, &text);
    let steps = context.snapshot.boot_steps();

    for wanted in DEFAULT_ORDER {
        if !steps.iter().any(|step| generic_path(step) == wanted) {
            findings.at_top(file, format!("no step reads {wanted}"));
        }
    }
}

pub(crate) fn step_order(context: &RuleContext<'_>, findings: &mut Findings<'_>) {
    let Some(text) = context.text(layout::BOOT) else {
        return;
    };
    let file = SourceFile::new(layout::BOOT, &text);

    let steps = context.snapshot.boot_steps();
    let standard_steps: Vec<&BootStep> = steps.iter().filter(|step| rank(step).is_some()).collect();

    for [step, next] in standard_steps.array_windows() {
        if rank(step) > rank(next) {
            let message = format!("{} is read before {}", step.path, next.path);
            findings.at(file, step.span.clone(), message);
            return;
        }
    }
}

pub(crate) fn preload(context: &RuleContext<'_>, findings: &mut Findings<'_>) {
    let Some(text) = context.text(layout::BOOT) else {
        return;
    };
    let file = SourceFile::new(layout::BOOT, &text);
    let steps = context.snapshot.boot_steps();

    for step in steps.iter() {
        if layout::is_skill_file(paths::file_name(&step.path)) {
            let message = format!("every boot loads the skill {}", step.path);
            findings.at(file, step.span.clone(), message);
        }
    }

    let memories = steps
        .iter()
        .filter(|step| generic_path(step) == PERSONA_MEMORY);
    for step in memories.skip(1) {
        let message = format!("every boot reads a second memory, {}", step.path);
        findings.at(file, step.span.clone(), message);
    }

    // A step names one file, so an order to load many shows only in the prose.
    for passage in passages(&text) {
        if let Some(wildcard) = loaded_wildcard(&passage) {
            let message = format!("every boot loads all of `{wildcard}`");
            findings.at(file, passage.span, message);
        } else if phrasing::loads_everything(&passage) {
            let message = "every boot loads all the skills or memories";
            findings.at(file, passage.span, message);
        }
    }
}

/// The step's path as `DEFAULT_ORDER` would spell it, where one entry stands for any MEM.md.
fn generic_path(step: &BootStep) -> &str {
    let is_memory = paths::file_name(&step.path) == layout::MEMORY_FILE
        && paths::is_within(&step.path, layout::MEMORY);

    if is_memory {
        PERSONA_MEMORY
    } else {
        &step.path
    }
}

/// The step's place among the five standard ones.
fn rank(step: &BootStep) -> Option<usize> {
    let path = generic_path(step);
    DEFAULT_ORDER.iter().position(|standard| *standard == path)
}

/// The wildcard that the passage names without forbidding it.
fn loaded_wildcard(passage: &Passage) -> Option<&'static str> {
    WILDCARDS.into_iter().find(|wildcard| {
        let wildcard = wildcard.to_lowercase();
        passage.words.contains(&wildcard) && !phrasing::forbids(passage, &wildcard)
    })
}
