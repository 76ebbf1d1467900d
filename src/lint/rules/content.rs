//! Rules about what any Markdown file holds.

use crate::lint::Subject;
use crate::lint::diagnostic::{Findings, Source};
use crate::model::layout;
use crate::text::frontmatter::{self, Split};
use crate::text::{lines, paths, prose, tokens};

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
    let (is_quoted, value) =
        (value.trim().starts_with(['"', '\'']), value.trim().trim_matches(['"', '\'']));
    if !value.starts_with(['<', '[', 'T', 'F', '待', '【']) && !value.contains('{') {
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
        || is_wrapped("【", "】")
        || is_quoted && is_wrapped("[", "]")
        || ["TODO", "TBD", "FIXME", "待填写", "待补充", "待定"].into_iter().any(is_reminder)
        || ["description", "triggers", "category"].into_iter().any(is_ours)
}
