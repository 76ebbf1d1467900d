//! The regions of the indexes and their pages, and the forms of the lines that we write in them.
//!
//! A stale row must be known for ours by its form alone, since its skill may be gone.

use pulldown_cmark::{Event, LinkType, Tag};

use super::name_lines::{self, fits_in_backticks};
use crate::model::layout;
use crate::model::words::Language;
use crate::text::links::{self, Link, LinkForm};
use crate::text::paths;
use crate::text::region::Region;

pub(super) const OVERVIEW: Region = Region::markdown("overview").with_rows(is_overview_line);
pub(super) const PERSONAS: Region = Region::markdown("personas").with_rows(is_personas_line);
pub(super) const SKILLS: Region = Region::markdown("skills")
    .with_rows(is_skills_line)
    .with_lists(name_lines::lines_of_lists);

pub(super) const QUESTS: Region = Region::markdown("quests").with_rows(is_quests_line);

pub(super) const RULES: Region = Region::markdown("rules").with_rows(is_rule_line);

/// The keys of the fixed lines in each region.
const SKILLS_WORDING: [&str; 10] = [
    "none",
    "names-intro",
    "names-rest",
    "topics-intro",
    "ranges-intro",
    "pages-intro",
    "page-title",
    "page-intro",
    "manual-intro",
    "manual-title",
];
const PERSONAS_WORDING: [&str; 5] = [
    "none",
    "persona-ranges-intro",
    "persona-pages-intro",
    "persona-page-title",
    "page-intro",
];

/// A list item that starts with a link.
struct LinkedItem<'t> {
    label: &'t str,
    target: String,
    /// What follows the link.
    rest: &'t str,
}

/// The region that we own in this file, if it is an index or one of its pages.
pub(crate) fn region_of(path: &str) -> Option<Region> {
    match path {
        layout::INDEX => Some(OVERVIEW),
        layout::MEMORY_INDEX => Some(PERSONAS),
        layout::SKILLS_INDEX => Some(SKILLS),
        layout::QUESTS_INDEX => Some(QUESTS),
        layout::RULES_INDEX => Some(RULES),
        _ => layout::is_page(path).then(|| of_page(path)),
    }
}

pub(super) fn of_page(path: &str) -> Region {
    if paths::parent(path) == layout::PERSONA_PAGES {
        PERSONAS
    } else {
        SKILLS
    }
}

fn is_skills_line(line: &str) -> bool {
    match LinkedItem::parse(line) {
        Some(row) => row.leads_to_page() || row.leads_to_skill(),
        None => says_any(&SKILLS_WORDING, line),
    }
}

fn is_personas_line(line: &str) -> bool {
    match LinkedItem::parse(line) {
        Some(row) => row.leads_to_page() || row.leads_to_persona(),
        None => says_any(&PERSONAS_WORDING, line),
    }
}

fn is_quests_line(line: &str) -> bool {
    match LinkedItem::parse(line) {
        Some(row) => row.leads_to_quest(),
        None => says_any(&["none", "quests-older"], line),
    }
}

/// The word for a rule, then a link whose label is the name of its target.
fn is_rule_line(line: &str) -> bool {
    let item = without_bullet(line).unwrap_or_default();
    let after_word = |language: Language| item.strip_prefix(language.word("overview-rule"));
    let Some(rest) = Language::ALL.into_iter().find_map(after_word) else {
        return false;
    };

    LinkedItem::parse(&format!("-{rest}")).is_some_and(|row| {
        let file = format!("{}.md", row.label.replace('\\', ""));
        row.target.to_lowercase().ends_with(&file.to_lowercase())
    })
}

fn is_overview_line(line: &str) -> bool {
    let Some(item) = without_bullet(line) else {
        return false;
    };

    Language::ALL.into_iter().any(|language| {
        let files = listed_under(["overview-files", "overview-templates"], item, language);

        files.is_some_and(|files| is_list_of_links(files, language))
            || is_released_names(item, language)
            || item == language.word("overview-all")
            || is_one_name(item, language)
            || is_rule_line(line)
            || item == language.word("overview-more-rules")
    })
}

/// Whether `line` lists names as the first release did, in an overview that a later one wrote.
pub(super) fn is_out_of_its_time(line: &str, overview: &str) -> bool {
    let item = without_bullet(line).unwrap_or_default();

    Language::ALL.into_iter().any(|language| {
        is_released_names(item, language) && overview.contains(language.word("overview-all"))
    })
}

fn is_released_names(item: &str, language: Language) -> bool {
    listed_under(["overview-personas", "overview-skills"], item, language)
        .is_some_and(|names| is_list_of_names(names, language))
}

fn is_one_name(item: &str, language: Language) -> bool {
    ["overview-persona", "overview-skill"]
        .into_iter()
        .filter_map(|key| item.strip_prefix(language.word(key))?.strip_prefix(" `"))
        .any(|rest| rest.strip_suffix('`').is_some_and(fits_in_backticks))
}

/// What follows the label in `item`, if that is the wording of one of `keys`.
fn listed_under<'t>(keys: [&str; 2], item: &'t str, language: Language) -> Option<&'t str> {
    keys.into_iter().find_map(|key| {
        item.strip_prefix(language.word(key))?
            .strip_prefix(language.word("colon"))
    })
}

fn is_list_of_links(list: &str, language: Language) -> bool {
    let links = links::links(list);
    let written: Vec<&str> = links.iter().map(|link| &list[link.span.clone()]).collect();
    links.iter().all(|link| link.form == LinkForm::Markdown)
        && written.join(language.word("comma")) == list
}

fn is_list_of_names(list: &str, language: Language) -> bool {
    Language::matches_wording("count", list)
        || list
            .split(language.word("comma"))
            .all(|name| !name.contains(char::is_whitespace))
}

fn says_any(keys: &[&str], line: &str) -> bool {
    keys.iter()
        .any(|key| Language::matches_wording(key, line.trim()))
}

fn without_bullet(line: &str) -> Option<&str> {
    Some(
        line.strip_prefix(['-', '*', '+'])?
            .strip_prefix(' ')?
            .trim(),
    )
}

/// Nothing, or a colon and words. We escape whatever would make a link or a code span there.
fn is_description(rest: &str) -> bool {
    let has_colon = Language::ALL
        .iter()
        .any(|language| rest.starts_with(language.word("colon")));

    rest.is_empty() || has_colon && !links::events(rest).any(|(event, _)| is_link_or_code(&event))
}

fn is_link_or_code(event: &Event<'_>) -> bool {
    match event {
        Event::Start(Tag::Link { link_type, .. }) => {
            !matches!(link_type, LinkType::Autolink | LinkType::Email)
        }
        _ => matches!(event, Event::Code(_)),
    }
}

impl<'t> LinkedItem<'t> {
    fn parse(line: &'t str) -> Option<Self> {
        let item = without_bullet(line)?;
        let Link { target, span, .. } = links::links(item).into_iter().next()?;
        let (label, _) = item[..span.end].strip_prefix('[')?.split_once("](")?;
        (span.start == 0).then_some(Self {
            label,
            target,
            rest: &item[span.end..],
        })
    }

    /// From a page, the way to an entry starts one folder up.
    fn folder(&self) -> Option<&str> {
        let below_index = self.target.strip_prefix("../").unwrap_or(&self.target);
        (!paths::escapes(below_index)).then(|| paths::parent(below_index))
    }

    fn leads_to_skill(&self) -> bool {
        let is_named_by_label = self.folder().is_some_and(|folder| {
            !self.label.contains(char::is_whitespace) || self.label == paths::file_name(folder)
        });

        layout::is_skill_file(paths::file_name(&self.target))
            && is_named_by_label
            && is_description(self.rest)
    }

    fn leads_to_persona(&self) -> bool {
        let mut rest = self.rest;
        for language in Language::ALL {
            rest = rest
                .strip_prefix(language.word("default-persona"))
                .unwrap_or(rest);
        }
        if let Some((description, evolution)) = rest.rsplit_once(" ([EVO](")
            && evolution.ends_with("))")
        {
            rest = description;
        }

        paths::file_name(&self.target) == layout::MEMORY_FILE
            && self
                .folder()
                .is_some_and(|folder| folder == self.label.replace('\\', ""))
            && is_description(rest)
    }

    fn leads_to_quest(&self) -> bool {
        let stem = self.target.rsplit_once('.').map(|(stem, _)| stem);

        stem == Some(&self.label.replace('\\', "")) && is_description(self.rest)
    }

    fn leads_to_page(&self) -> bool {
        let name = paths::file_name(&self.target);
        let size_and_words = self
            .rest
            .strip_prefix(" (")
            .and_then(|rest| rest.split_once(')'));

        let has_size = size_and_words
            .is_some_and(|(size, words)| size.parse::<usize>().is_ok() && is_description(words));
        let has_mark = Language::ALL
            .iter()
            .any(|language| self.rest == language.word("page-mark"));

        (name.starts_with("p-") || name.starts_with("g-")) && (has_mark || has_size)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stale_rows_of_skills_are_ours() {
        for line in [
            "- [deploy](ops/deploy/SKILL.md): Use when \\`it\\` ships.",
            "* [my notes](<../my notes/skill.md>)",
            "- [部署](部署/SKILL.md)：发布时使用",
            "- [a to m](INDEX.d/p-0.md) (12): api, cloud",
            "40 skills, by category and then by name. Open only the page that fits; \
             each shows its range, its size and frequent words.",
        ] {
            assert!(is_skills_line(line), "{line}");
        }
    }

    #[test]
    fn a_stale_row_of_a_persona_is_ours() {
        assert!(is_personas_line(
            "- [a](a/MEM.md) (default): Writes. ([EVO](a/EVO.md))"
        ));
    }

    #[test]
    fn stale_lines_of_the_overview_are_ours() {
        assert!(is_overview_line(
            "- Templates: [a](templates/a.md), [b](templates/b.md)"
        ));
        assert!(is_overview_line("- Skills: 120 in all"));
        assert!(is_overview_line("- Skill `deploy`"));
    }

    #[test]
    fn look_alikes_of_skill_rows_are_the_users() {
        for line in [
            "- [Runbook](https://example.com/SKILL.md): read it first",
            "- [notes](notes.md): read them first",
            "- [deploy](deploy/SKILL.md) only on weekdays",
            "- [How we deploy](deploy/SKILL.md): weekdays",
            "- [deploy](deploy/SKILL.md): first run `make`",
            "- [theirs](../../other/SKILL.md)",
            "  - [deploy](deploy/SKILL.md)",
        ] {
            assert!(!is_skills_line(line), "{line}");
        }
    }

    #[test]
    fn a_link_to_a_persona_under_another_label_is_the_users() {
        assert!(!is_personas_line("- [Our history](a/MEM.md)"));
    }

    #[test]
    fn prose_under_a_label_of_the_overview_is_the_users() {
        assert!(!is_overview_line("- Skills: ask before you add one"));
        assert!(!is_overview_line("- Files: [a](a.md) is out of date"));
    }
}
