//! The boot sequence, as BOOT.md states it.

use std::collections::HashSet;
use std::ops::Range;

use pulldown_cmark::{Event, Tag, TagEnd};

use super::layout;
use super::reference::{self, PERSONA};
use crate::text::lines::{Fences, lines};
use crate::text::links::{self, Form, Link};
use crate::text::{passages, paths, visible};

pub(crate) const PERSONA_MEMORY: &str = "Agent/memory/{persona}/MEM.md";
pub(crate) const DEFAULT_ORDER: [&str; 5] = [
    layout::INDEX,
    layout::RULES,
    layout::MEMORY_INDEX,
    PERSONA_MEMORY,
    layout::SKILLS_INDEX,
];
/// What stands before each file of a delivered boot, and before one that was too long for it.
pub(crate) const DELIVERED: &str = "=== boot file: ";
pub(crate) const NAMED: &str = "=== boot file to read: ";
/// What stands right before a file that is not to be read.
const SKIPS: [&str; 3] = ["skip", "跳过", "пропусти"];
const REFUSALS: [&str; 11] = [
    "do not read",
    "do not load",
    "don't read",
    "don't load",
    "never read",
    "never load",
    "不要读取",
    "不要加载",
    "不要读",
    "не читай",
    "не загружай",
];
const REQUEST_HEADINGS: [&str; 5] = ["request", "用户请求", "需求", "запрос", "задача"];

#[derive(Clone, Debug)]
pub(crate) struct BootStep {
    /// From the project root; it may hold `{persona}`.
    pub path: String,
    pub span: Range<usize>,
}

/// The files that BOOT.md's steps name, each once, in order.
pub(crate) fn steps(text: &str, exists: &dyn Fn(&str) -> bool) -> Vec<BootStep> {
    let named: Vec<BootStep> = mentions(text)
        .into_iter()
        .map(|link| BootStep {
            path: step_path(&link, exists),
            span: link.span,
        })
        .filter(|step| !is_outside_the_boot(&step.path) && !is_passed_over(text, step))
        .collect();
    let mut found: Vec<BootStep> = Vec::new();
    let mut known = HashSet::new();
    let mut add_new = |found: &mut Vec<BootStep>, candidates: &[BootStep], all_core: bool| {
        let mut first = true;
        for step in candidates {
            let wanted = first || all_core && DEFAULT_ORDER.contains(&step.path.as_str());
            if wanted && known.insert(step.path.clone()) {
                found.push(step.clone());
                first = false;
            }
        }
    };
    let first_mention = |path: &&str| {
        named
            .iter()
            .find(|step| step.path == *path)
            .map(|step| step.span.end)
    };
    let last_core = DEFAULT_ORDER.iter().filter_map(first_mention).max();
    let mut slots = slots(text, last_core.unwrap_or(usize::MAX));
    let inside = |slot: &Range<usize>| {
        let at = |offset| named.partition_point(|step| step.span.start < offset);
        &named[at(slot.start)..at(slot.end)]
    };
    // Beside numbered steps, a table without numbers is about something else.
    let is_numbered = |slot: &Range<usize>| is_numbered(&text[slot.clone()]);
    if slots
        .iter()
        .any(|slot| is_numbered(slot) && !only_core(inside(slot)).is_empty())
    {
        slots.retain(is_numbered);
    }
    for slot in &slots {
        add_new(&mut found, inside(slot), false);
    }
    // One step may do two things: "read the memory index, then that persona's MEM.md".
    for slot in &slots {
        add_new(&mut found, &only_core(inside(slot)), true);
    }
    // With no numbered steps at all, prose or headings give the order.
    if found.is_empty() {
        add_new(&mut found, &only_core(&named), true);
    }
    found.sort_by_key(|step| step.span.start);
    found
}

pub(crate) fn heading(kind: &str, path: &str) -> String {
    format!("{kind}{} ===", visible::line(path))
}

/// The paths in the headings of that kind.
pub(crate) fn headed<'t>(text: &'t str, kind: &'t str) -> impl Iterator<Item = &'t str> {
    text.lines()
        .filter_map(move |line| line.strip_prefix(kind)?.strip_suffix(" ==="))
}

/// Quest.md up to where the user's request starts. Without such a heading, its pointers only.
pub(crate) fn quest_preamble(text: &str) -> String {
    let mut fences = Fences::default();
    let is_request = |line: &str| {
        let lower = line.to_lowercase();
        line.starts_with('#') && REQUEST_HEADINGS.iter().any(|word| lower.contains(word))
    };
    match lines(text).find(|line| !fences.covers(line.text) && is_request(line.text)) {
        Some(heading) if text[..heading.start].contains("BOOT.md") => text[..heading.start].into(),
        _ => text
            .lines()
            .find(|line| line.contains("BOOT.md"))
            .unwrap_or_default()
            .to_owned(),
    }
}

/// Links, and paths to Markdown files that stand bare in the prose.
pub(crate) fn mentions(text: &str) -> Vec<Link> {
    let mut found = links::links(text);
    found.retain(|link| paths::is_markdown(&link.target));
    let taken: Vec<Range<usize>> = found.iter().map(|link| link.span.clone()).collect();
    for (event, span) in links::events(text) {
        match event {
            Event::Text(_) => {}
            Event::Html(tag) | Event::InlineHtml(tag) if tag.contains("<a ") => {}
            _ => continue,
        }

        for (at, extension) in text[span.clone()].match_indices(".md") {
            let end = span.start + at + extension.len();
            let later_link = taken.partition_point(|link| link.start < end);
            if taken[..later_link]
                .last()
                .is_some_and(|link| link.end >= end)
            {
                continue;
            }

            let span = path_start(text, end)..end;
            let target = text[span.clone()].to_owned();
            found.push(Link {
                target,
                form: Form::Code,
                target_span: None,
                span,
            });
        }
    }

    found.sort_by_key(|link| link.span.start);
    found
}

/// Where the bare path that ends at `end` starts.
fn path_start(text: &str, end: usize) -> usize {
    const LONGEST: usize = 512;
    let is_in_path = |byte: &u8| byte.is_ascii_alphanumeric() || b"/._-{}<>$".contains(byte);

    end - text[..end]
        .bytes()
        .rev()
        .take(LONGEST)
        .take_while(is_in_path)
        .count()
}

fn only_core(steps: &[BootStep]) -> Vec<BootStep> {
    steps
        .iter()
        .filter(|step| DEFAULT_ORDER.contains(&step.path.as_str()))
        .cloned()
        .collect()
}

fn step_path(link: &Link, exists: &dyn Fn(&str) -> bool) -> String {
    let path = reference::resolve(layout::BOOT, link, exists);
    let names_no_persona =
        reference::is_pattern(&path) || !exists(&path) && !link.target.contains("memory/");
    if paths::file_name(&path) == layout::MEMORY_FILE && names_no_persona {
        PERSONA_MEMORY.to_owned()
    } else {
        path
    }
}

/// The entry files come before the steps, EVO.md after the work, and a pattern is no one file.
fn is_outside_the_boot(path: &str) -> bool {
    [layout::QUEST, layout::BOOT].contains(&path)
        || [layout::EVOLUTION_FILE].contains(&paths::file_name(path))
        || path == "Agent/SKILL.md"
        || reference::is_pattern(&path.replace(PERSONA, ""))
}

/// A file that is named only to be left unread, or a skill that is read only if a task calls for it.
fn is_passed_over(text: &str, step: &BootStep) -> bool {
    let before = text[..step.span.start]
        .rsplit(['\n', '|', '。', '；', ';'])
        .next()
        .unwrap_or_default();
    let sentence = before
        .rsplit(". ")
        .next()
        .unwrap_or_default()
        .to_lowercase();
    let sentence = sentence.trim_matches(|each: char| !each.is_alphabetic());
    let is_skill = layout::is_skill_file(paths::file_name(&step.path));
    SKIPS.contains(&sentence)
        || REFUSALS.iter().any(|refusal| sentence.ends_with(refusal))
        || is_skill
            && passages::is_condition(sentence.split([',', '，']).next().unwrap_or_default())
}

/// A list item, or a table row whose first cell has a number.
fn is_numbered(slot: &str) -> bool {
    let first_cell = slot
        .trim_start_matches(['|', ' '])
        .split(['|', '`', '['])
        .next()
        .unwrap_or_default();
    first_cell.contains(|each: char| each.is_numeric() || "一二三四五六七八九".contains(each))
}

/// The extent of each numbered item and each table row. A list that starts afresh past
/// `boot_end` is about something else, such as what to do after the work.
fn slots(text: &str, boot_end: usize) -> Vec<Range<usize>> {
    let (mut numbered, mut slots) = (Vec::new(), Vec::new());
    for (event, span) in links::events(text) {
        match event {
            Event::Start(Tag::List(Some(1)) | Tag::Table(_))
                if span.start > boot_end && numbered.is_empty() =>
            {
                break;
            }
            Event::Start(Tag::List(first)) => numbered.push(first.is_some()),
            Event::End(TagEnd::List(_)) => drop(numbered.pop()),
            Event::Start(Tag::Item) if numbered.last() == Some(&true) => slots.push(span),
            Event::Start(Tag::TableRow) => slots.push(span),
            _ => {}
        }
    }
    slots
}

#[cfg(test)]
mod tests {
    use super::*;

    fn order(text: &str) -> Vec<String> {
        steps(text, &|_| false)
            .into_iter()
            .map(|step| step.path)
            .collect()
    }

    #[test]
    fn lists_tables_and_prose_give_the_same_order() {
        for text in [
            "1. [a](INDEX.md)\n2. `Agent/RULES.md`\n3. `memory/INDEX.md`\n\
             4. From `memory/INDEX.md`, `memory/<persona>/MEM.md`\n5. `skills/INDEX.md`\n\
             6. Do `Quest.md`; load a `SKILL.md`\n7. `memory/{persona}/EVO.md`\n",
            "|n|f|\n|-|-|\n|1|读Agent/INDEX.md|\n|2|RULES.md|\n|3|`memory/INDEX.md`, `MEM.md`|\n\
             |4|`skills/INDEX.md`|\n",
            "## Шаг 1\n`INDEX.md`\n## Шаг 2\n`RULES.md`, `memory/INDEX.md`, \
             `memory/{имя}/MEM.md`, `skills/INDEX.md`\n",
        ] {
            assert_eq!(order(text), DEFAULT_ORDER, "{text}");
        }
    }
}
