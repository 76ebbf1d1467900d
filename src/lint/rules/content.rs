//! Rules about what any Markdown file holds.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use crate::index;
use crate::lint::Subject;
use crate::lint::diagnostic::{Findings, Source};
use crate::lint::fix::Fix;
use crate::model::layout;
use crate::text::frontmatter::{self, Split};
use crate::text::lines::{self, Fences};
use crate::text::tokens;
use crate::text::{merge, paths, prose};

const MOST_PER_FILE: usize = 5;

pub(in crate::lint) fn hidden_text(_: &Subject<'_>, source: Source<'_>, found: &mut Findings<'_>) {
    let (text, mut line_end, mut reported) = (source.text, 0, 0);
    // Every invisible character starts with one of these bytes.
    for at in memchr::memchr3_iter(0xE2, 0xEF, 0xF3, text.as_bytes()) {
        let Some(character) =
            text[at..].chars().next().filter(|it| at >= line_end && prose::is_invisible(*it))
        else {
            continue;
        };
        let (before, end) = (&text[..at], at + character.len_utf8());
        let has_a_job = match character {
            // Joiners and direction marks belong in emoji and in many scripts.
            '\u{200C}'..='\u{200F}' => [before.chars().next_back(), text[end..].chars().next()]
                .iter()
                .flatten()
                .any(|next| {
                    *next > '\u{58F}' && !prose::is_invisible(*next) && !tokens::is_han(*next)
                }),
            '\u{E0000}'.. => before.chars().rev().take(7).any(|it| it == '🏴'),
            _ => false,
        };
        if !has_a_job {
            let kind = if matches!(character, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}') {
                "reorders text"
            } else {
                "is invisible"
            };
            found.at(
                source,
                at..end,
                format!(
                    "U+{:04X} {kind}: an agent reads what a reviewer doesn't see",
                    character as u32
                ),
            );
            (line_end, reported) = (lines::line_at(text, at).1.end, reported + 1);
        }
        if reported == MOST_PER_FILE {
            return;
        }
    }
}

pub(in crate::lint) fn placeholder(_: &Subject<'_>, source: Source<'_>, found: &mut Findings<'_>) {
    let Split::Found(block) = frontmatter::split(source.text) else { return };
    for entry in frontmatter::entries(source.text, &block) {
        let value = &source.text[entry.colon.end..entry.end];
        let is_judged = ["name", "description"].contains(&entry.key)
            || value.contains('{') && value.contains("{{");
        if is_judged && is_placeholder(value) && !paths::is_within(source.path, layout::TEMPLATES) {
            found.at(
                source,
                entry.start..entry.end,
                format!("`{}` still holds a placeholder", entry.key),
            );
        }
    }
}

pub(super) fn is_placeholder(value: &str) -> bool {
    let value = value.trim().trim_matches(['"', '\'']);
    if !value.starts_with(['<', '[', 'T', 'F']) && !value.contains('{') {
        return false;
    }
    let is_wrapped = |open: &str, close: &str| {
        value.starts_with(open)
            && value.find(close).is_some_and(|at| at + close.len() == value.len())
    };
    let is_reminder = |word: &str| {
        let rest = value.trim_start_matches('[').strip_prefix(word);
        rest.is_some_and(|rest| {
            rest.is_empty() || rest.starts_with([':', '：', ']', '.']) || rest.starts_with(" -")
        })
    };
    let is_ours = |name: &str| {
        value.contains("{{") && value.replace(' ', "").contains(&format!("{{{{{name}}}}}"))
    };
    is_wrapped("{{", "}}")
        || is_wrapped("<", ">")
        || ["TODO", "TBD", "FIXME"].into_iter().any(is_reminder)
        || ["description", "triggers", "category"].into_iter().any(is_ours)
}

pub(in crate::lint) fn merge_conflict(
    _: &Subject<'_>,
    source: Source<'_>,
    found: &mut Findings<'_>,
) {
    static MARKER: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("<<<<<<< "));
    if MARKER.find(source.text.as_bytes()).is_none() {
        return;
    }
    let region =
        index::region_of(source.path).and_then(|region| region.find(source.text).ok().flatten());
    let mut fences = Fences::default();
    for line in lines::lines(source.text) {
        // In a code block, only markers with our own label are real: others are examples.
        let is_real = !fences.covers(line.text) || line.text == merge::OURS;
        if is_real
            && line.text.starts_with("<<<<<<< ")
            && source.text[line.end..].contains("\n>>>>>>> ")
        {
            let is_owned = region.as_ref().is_some_and(|extent| extent.inner.contains(&line.start));
            found
                .at(source, line.span(), "a merge conflict is not settled")
                .fix(is_owned.then_some(Fix::Sync));
        }
    }
}
