//! Rules about the boot chain.

use std::collections::BTreeSet;

use crate::lint::context::RuleContext;
use crate::lint::context::SourceFile;
use crate::lint::findings::Findings;
use crate::lint::fix::Fix;
use crate::lint::phrasing;
use crate::model::boot::{self, BootStep, DEFAULT_ORDER, PERSONA_MEMORY};
use crate::model::{layout, persona, reference};
use crate::text::document::Encoding;
use crate::text::passages::passages;
use crate::text::paths;

pub(in crate::lint) fn quest_no_boot(subject: &RuleContext<'_>, found: &mut Findings<'_>) {
    let tree = subject.snapshot.tree;
    let Some(text) = subject.text(layout::QUEST) else {
        return;
    };
    let leads_to_boot = boot::mentions(&text).iter().any(|link| {
        let target = reference::resolve(layout::QUEST, link, &|path| tree.is_file(path));
        target == layout::BOOT || target == "BOOT.md"
    });
    if !leads_to_boot {
        let source = SourceFile {
            path: layout::QUEST,
            text: &text,
        };
        found
            .at(
                source,
                0..0,
                "Quest.md never points to Agent/BOOT.md, so no boot starts",
            )
            .with_fix(Fix::PointToBoot);
    }
}

pub(in crate::lint) fn step_missing(subject: &RuleContext<'_>, found: &mut Findings<'_>) {
    let Some(text) = subject.text(layout::BOOT) else {
        return;
    };
    let steps = subject.snapshot.boot_steps();
    for wanted in DEFAULT_ORDER
        .iter()
        .filter(|it| !steps.iter().any(|step| role(step) == **it))
    {
        found.at(
            SourceFile {
                path: layout::BOOT,
                text: &text,
            },
            0..0,
            format!("no step reads {wanted}"),
        );
    }
}

pub(in crate::lint) fn step_order(subject: &RuleContext<'_>, found: &mut Findings<'_>) {
    let Some(text) = subject.text(layout::BOOT) else {
        return;
    };
    let rank = |step: &BootStep| DEFAULT_ORDER.iter().position(|it| *it == role(step));
    let steps = subject.snapshot.boot_steps();
    let ranked: Vec<(usize, &BootStep)> = steps
        .iter()
        .filter_map(|step| Some((rank(step)?, step)))
        .collect();
    if let Some([(_, early), (_, late)]) = ranked.windows(2).find(|pair| pair[0].0 > pair[1].0) {
        let message = format!("{} is read before {}", early.path, late.path);
        found.at(
            SourceFile {
                path: layout::BOOT,
                text: &text,
            },
            early.span.clone(),
            message,
        );
    }
}

pub(in crate::lint) fn preload(subject: &RuleContext<'_>, found: &mut Findings<'_>) {
    let Some(text) = subject.text(layout::BOOT) else {
        return;
    };
    let source = SourceFile {
        path: layout::BOOT,
        text: &text,
    };
    let steps = subject.snapshot.boot_steps();
    for step in steps
        .iter()
        .filter(|it| layout::is_skill_file(paths::file_name(&it.path)))
    {
        found.at(
            source,
            step.span.clone(),
            format!("every boot loads the skill {}", step.path),
        );
    }
    for step in steps
        .iter()
        .filter(|step| role(step) == PERSONA_MEMORY)
        .skip(1)
    {
        found.at(
            source,
            step.span.clone(),
            format!("every boot reads a second memory, {}", step.path),
        );
    }
    // Steps name one file each, so the rest shows only in the prose.
    for passage in passages(&text) {
        let pattern = ["*/SKILL.md", "*/MEM.md"].into_iter().find(|it| {
            passage.words.contains(&it.to_lowercase())
                && !phrasing::forbids(&passage, &it.to_lowercase())
        });
        if let Some(pattern) = pattern {
            found.at(
                source,
                passage.span,
                format!("every boot loads all of `{pattern}`"),
            );
        } else if phrasing::loads_everything(&passage) {
            found.at(
                source,
                passage.span,
                "every boot loads all the skills or memories",
            );
        }
    }
}

pub(in crate::lint) fn file_missing(subject: &RuleContext<'_>, found: &mut Findings<'_>) {
    let snapshot = subject.snapshot;
    for path in layout::CORE_FILES
        .into_iter()
        .filter(|path| !snapshot.tree.exists(path))
    {
        let is_index = layout::INDEXES.contains(&path);
        match snapshot.tree.in_another_case(path) {
            Some(twin) => {
                found.at_path(
                    path,
                    format!("the boot needs this name exactly; rename {twin}"),
                );
            }
            None => found
                .at_path(path, "the boot needs this file, and it is missing")
                .with_fix(is_index.then_some(Fix::Sync)),
        };
    }
    let Ok(folders) = snapshot.persona_folders() else {
        return;
    };
    if folders.is_empty() {
        found.at_path(
            layout::MEMORY,
            "there is no persona, so the boot has no MEM.md to read",
        );
    }
    for name in folders {
        for file in [layout::MEMORY_FILE, layout::EVOLUTION_FILE] {
            let path = persona::file_of(&name, file);
            if !snapshot.tree.exists(&path) {
                found.at_path(&path, format!("the persona `{name}` has no {file}"));
            }
        }
    }
}

pub(in crate::lint) fn over_budget(subject: &RuleContext<'_>, found: &mut Findings<'_>) {
    let mut costs = subject.snapshot.highest_costs();
    let (total, budget) = (
        costs.iter().map(|it| it.tokens).sum::<usize>(),
        subject.snapshot.config.budget.boot,
    );
    costs.sort_by_key(|cost| std::cmp::Reverse(cost.tokens));
    if let Some(largest) = costs.first().filter(|_| total > budget) {
        let parts: Vec<String> = costs
            .iter()
            .take(3)
            .map(|it| format!("{} ({})", it.path, it.tokens))
            .collect();
        let message = format!(
            "the boot takes about {total} tokens, over its budget of {budget}; the largest parts are {}",
            parts.join(", ")
        );
        let text = subject.text(&largest.path).unwrap_or_default();
        found.at(
            SourceFile {
                path: &largest.path,
                text: &text,
            },
            0..0,
            message,
        );
    }
}

/// Which of the five steps this one is. Any persona's MEM.md will do for the fourth.
fn role(step: &BootStep) -> &str {
    let is_memory = paths::file_name(&step.path) == layout::MEMORY_FILE
        && paths::is_within(&step.path, layout::MEMORY);
    if is_memory {
        PERSONA_MEMORY
    } else {
        &step.path
    }
}

pub(in crate::lint) fn guessed_encoding(subject: &RuleContext<'_>, found: &mut Findings<'_>) {
    let snapshot = subject.snapshot;
    let mut files: BTreeSet<String> = snapshot.chain("").into_iter().collect();
    files.extend(
        snapshot
            .personas()
            .iter()
            .map(|persona| persona.path.clone()),
    );

    for path in files {
        // `file-unreadable` reports the files that are passed over here.
        let Ok(Some(bytes)) = snapshot.tree.bytes_at(&path) else {
            continue;
        };
        let Err(error) = str::from_utf8(&bytes) else {
            continue;
        };
        let Ok(Some(document)) = snapshot.tree.document(&path) else {
            continue;
        };

        if let Encoding::Legacy(guess) = document.encoding {
            let line = bytes[..error.valid_up_to()]
                .split(|byte| *byte == b'\n')
                .count();
            let name = guess.name();
            found.at_path(
                &path,
                format!("line {line} is not UTF-8, so the file is read as {name}"),
            );
        }
    }
}
