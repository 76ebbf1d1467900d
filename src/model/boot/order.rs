//! The order of the boot, as the lists, tables or prose of BOOT.md state it.

use std::collections::HashSet;
use std::ops::Range;

use pulldown_cmark::{Event, Tag, TagEnd};

use super::mention::mentions;
use crate::model::layout;
use crate::model::reference::{self, PERSONA};
use crate::text::links::{self, Link};
use crate::text::{passages, paths, wrapping};

pub(crate) const PERSONA_MEMORY: &str = "Agent/memory/{persona}/MEM.md";

/// The core files of a boot, in the order that applies when BOOT.md gives none.
pub(crate) const DEFAULT_ORDER: [&str; 5] = [
    layout::INDEX,
    layout::RULES,
    layout::MEMORY_INDEX,
    PERSONA_MEMORY,
    layout::SKILLS_INDEX,
];

/// A file is not to be read if one of these is all that its sentence says before it.
const SKIP_WORDS: [&str; 3] = ["skip", "跳过", "пропусти"];
/// A file is not to be read if one of these stands right before it.
const PROHIBITIONS: [&str; 11] = [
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
const MOST_LINES_IN_SENTENCE: usize = 8;
const CHINESE_DIGITS: &str = "一二三四五六七八九";

/// A file that BOOT.md tells the agent to read.
#[derive(Clone, Debug)]
pub(crate) struct BootStep {
    /// From the project root; it may hold `{persona}`.
    pub path: String,
    /// Where BOOT.md names it.
    pub span: Range<usize>,
}

/// A numbered list item or a table row, which may be one step of the boot.
struct Item<'a> {
    is_numbered: bool,
    files: &'a [BootStep],
}

/// The steps that have been chosen so far, with each path at most once.
#[derive(Default)]
struct ChosenSteps {
    steps: Vec<BootStep>,
    paths: HashSet<String>,
}

/// The files that BOOT.md's steps name, each once, in order.
pub(crate) fn steps(text: &str, exists: &dyn Fn(&str) -> bool) -> Vec<BootStep> {
    let files = files_to_read(text, exists);
    let items = step_items(text, &files);

    let mut chosen = ChosenSteps::default();
    for item in &items {
        chosen.add_first_new(item.files);
    }

    // One step may do two things: "read the memory index, then that persona's MEM.md".
    for item in &items {
        chosen.add_core_files(item.files);
    }

    // With no numbered steps at all, prose or headings give the order.
    if chosen.steps.is_empty() {
        chosen.add_core_files(&files);
    }

    chosen.steps.sort_by_key(|step| step.span.start);
    chosen.steps
}

impl BootStep {
    fn is_core_file(&self) -> bool {
        DEFAULT_ORDER.contains(&self.path.as_str())
    }
}

impl ChosenSteps {
    fn add_first_new(&mut self, files: &[BootStep]) {
        if let Some(file) = files.iter().find(|file| !self.paths.contains(&file.path)) {
            self.add(file);
        }
    }

    fn add_core_files(&mut self, files: &[BootStep]) {
        for file in files.iter().filter(|file| file.is_core_file()) {
            self.add(file);
        }
    }

    fn add(&mut self, file: &BootStep) {
        if self.paths.insert(file.path.clone()) {
            self.steps.push(file.clone());
        }
    }
}

/// Every mention of a file that could be part of the boot, in the order of the text.
fn files_to_read(text: &str, exists: &dyn Fn(&str) -> bool) -> Vec<BootStep> {
    mentions(text)
        .into_iter()
        .map(|link| BootStep {
            path: step_path(&link, exists),
            span: link.span,
        })
        .filter(|file| !is_outside_the_boot(&file.path) && !is_left_unread(text, file))
        .collect()
}

/// A MEM.md that names no particular persona stands for the chosen persona's.
fn step_path(link: &Link, exists: &dyn Fn(&str) -> bool) -> String {
    let path = reference::resolve(layout::BOOT, link, exists);
    let names_no_persona =
        reference::is_pattern(&path) || (!exists(&path) && !link.target.contains("memory/"));

    if paths::file_name(&path) == layout::MEMORY_FILE && names_no_persona {
        PERSONA_MEMORY.to_owned()
    } else {
        path
    }
}

/// Quest.md and BOOT.md are read before the steps, and EVO.md after the work. A pattern names no
/// single file.
fn is_outside_the_boot(path: &str) -> bool {
    [layout::QUEST, layout::BOOT].contains(&path)
        || paths::file_name(path) == layout::EVOLUTION_FILE
        || path == "Agent/SKILL.md"
        || reference::is_pattern(&path.replace(PERSONA, ""))
}

/// Whether the text says not to read the file, or to read a skill only if a task calls for it.
fn is_left_unread(text: &str, file: &BootStep) -> bool {
    let lead_in = last_sentence(&unwrapped_end(&text[..file.span.start])).to_lowercase();
    let lead_in = lead_in.trim_matches(|character: char| !character.is_alphabetic());

    if SKIP_WORDS.contains(&lead_in) || PROHIBITIONS.iter().any(|words| lead_in.ends_with(words)) {
        return true;
    }

    let first_clause = lead_in.split([',', '，']).next().unwrap_or_default();
    layout::is_skill_file(paths::file_name(&file.path)) && passages::is_condition(first_clause)
}

/// The last lines of `text` as one, as far back as a formatter may have wrapped them.
fn unwrapped_end(text: &str) -> String {
    let mut above = text.rsplit('\n').map(|line| line.trim_end_matches('\r'));
    let mut joined = above.next().unwrap_or_default().to_owned();

    for line in above.take(MOST_LINES_IN_SENTENCE) {
        if wrapping::starts_block(&joined) || line.trim().is_empty() || line.starts_with('#') {
            break;
        }
        joined = format!("{line} {}", joined.trim_start());
    }
    joined
}

/// The end of `text`, since the last table cell, semicolon or full stop.
fn last_sentence(text: &str) -> &str {
    let rest = text.rsplit(['|', '。', '；', ';']).next();
    let sentence = rest.and_then(|rest| rest.rsplit(". ").next());
    sentence.unwrap_or_default()
}

/// The list items and table rows that make up the boot, each with the `files` that it names.
fn step_items<'a>(text: &str, files: &'a [BootStep]) -> Vec<Item<'a>> {
    let mut items = Vec::new();
    for span in item_spans(text, end_of_core_files(files)) {
        let first = files.partition_point(|file| file.span.start < span.start);
        let end = files.partition_point(|file| file.span.start < span.end);
        items.push(Item {
            is_numbered: is_numbered(&text[span]),
            files: &files[first..end],
        });
    }

    // Beside numbered steps, a table without numbers is about something else.
    let has_numbered_steps = items
        .iter()
        .any(|item| item.is_numbered && item.files.iter().any(BootStep::is_core_file));
    if has_numbered_steps {
        items.retain(|item| item.is_numbered);
    }

    items
}

/// The offset by which each core file that is named at all has been named once.
fn end_of_core_files(files: &[BootStep]) -> usize {
    DEFAULT_ORDER
        .iter()
        .filter_map(|path| files.iter().find(|file| file.path == *path))
        .map(|file| file.span.end)
        .max()
        .unwrap_or(usize::MAX)
}

/// The extent of each numbered item and each table row. A list or table that starts afresh past
/// `boot_end` is about something else, such as what to do after the work.
fn item_spans(text: &str, boot_end: usize) -> Vec<Range<usize>> {
    // The first number of each list that is open, or `None` for one with bullets.
    let mut open_lists = Vec::new();
    let mut spans = Vec::new();

    for (event, span) in links::events(text) {
        match event {
            Event::Start(Tag::List(Some(1)) | Tag::Table(_))
                if span.start > boot_end && open_lists.is_empty() =>
            {
                break;
            }
            Event::Start(Tag::List(first_number)) => open_lists.push(first_number),
            Event::End(TagEnd::List(_)) => {
                open_lists.pop();
            }
            Event::Start(Tag::Item) if matches!(open_lists.last(), Some(Some(_))) => {
                spans.push(span);
            }
            Event::Start(Tag::TableRow) => spans.push(span),
            _ => {}
        }
    }

    spans
}

/// True for a numbered list item, and for a table row whose first cell has a number.
fn is_numbered(item: &str) -> bool {
    let first_cell = item
        .trim_start_matches(['|', ' '])
        .split(['|', '`', '['])
        .next()
        .unwrap_or_default();

    first_cell
        .contains(|character: char| character.is_numeric() || CHINESE_DIGITS.contains(character))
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
    fn a_numbered_list_gives_the_order() {
        let text = "1. [a](INDEX.md)\n2. `Agent/RULES.md`\n3. `memory/INDEX.md`\n\
                    4. From `memory/INDEX.md`, `memory/<persona>/MEM.md`\n5. `skills/INDEX.md`\n\
                    6. Do `Quest.md`; load a `SKILL.md`\n7. `memory/{persona}/EVO.md`\n";

        assert_eq!(order(text), DEFAULT_ORDER);
    }

    #[test]
    fn a_table_gives_the_order() {
        let text = "|n|f|\n|-|-|\n|1|读Agent/INDEX.md|\n|2|RULES.md|\n\
                    |3|`memory/INDEX.md`, `MEM.md`|\n|4|`skills/INDEX.md`|\n";

        assert_eq!(order(text), DEFAULT_ORDER);
    }

    #[test]
    fn prose_under_headings_gives_the_order() {
        let text = "## Шаг 1\n`INDEX.md`\n## Шаг 2\n`RULES.md`, `memory/INDEX.md`, \
                    `memory/{имя}/MEM.md`, `skills/INDEX.md`\n";

        assert_eq!(order(text), DEFAULT_ORDER);
    }

    #[test]
    fn a_file_that_is_not_to_be_read_is_no_step() {
        let text = "1. `INDEX.md`\n2. Do not read `RULES.md`\n";

        assert_eq!(order(text), [layout::INDEX]);
    }

    #[test]
    fn a_prohibition_holds_across_a_line_break() {
        let text = "1. `INDEX.md`\n2. Do not\n   read\n   `RULES.md`\n";

        assert_eq!(order(text), [layout::INDEX]);
    }

    #[test]
    fn a_second_list_after_the_core_files_is_no_part_of_the_boot() {
        let text = "1. `INDEX.md`\n\nAfterwards:\n\n1. `notes.md`\n";

        assert_eq!(order(text), [layout::INDEX]);
    }
}
