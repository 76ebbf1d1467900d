//! Rules about what any Markdown file holds.

use crate::lint::context::RuleContext;
use crate::lint::context::SourceFile;
use crate::lint::findings::Findings;
use crate::model::layout;
use crate::text::frontmatter::{self, Split};
use crate::text::{lines, paths, prose, tokens};

const MOST_PER_FILE: usize = 5;

pub(in crate::lint) fn hidden_text(
    _: &RuleContext<'_>,
    source: SourceFile<'_>,
    found: &mut Findings<'_>,
) {
    let text = source.text;
    if let Some(start) = text.find('\x1b') {
        let message = "U+001B commands a terminal: an agent reads what a reviewer may not see";
        found.at(source, start..start + 1, message);
    }

    let mut line_end = 0;
    let mut reported = 0;
    // Every invisible character starts with one of these bytes.
    for start in memchr::memchr3_iter(0xE2, 0xEF, 0xF3, text.as_bytes()) {
        let Some(character) = text[start..].chars().next() else {
            continue;
        };
        let end = start + character.len_utf8();
        if start < line_end
            || !prose::is_invisible(character)
            || has_a_job(&text[..start], character, &text[end..])
        {
            continue;
        }

        let reorders = matches!(character, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
        let effect = if reorders {
            "reorders text"
        } else {
            "is invisible"
        };
        let code = character as u32;
        let message = format!("U+{code:04X} {effect}: an agent reads what a reviewer doesn't see");
        found.at(source, start..end, message);

        line_end = lines::line_at(text, start).1.end;
        reported += 1;
        if reported == MOST_PER_FILE {
            return;
        }
    }
}

/// Joiners and direction marks belong in emoji and in many scripts, and tags in some flags.
fn has_a_job(before: &str, invisible: char, after: &str) -> bool {
    let needs_marks =
        |next: char| next > '\u{58F}' && !prose::is_invisible(next) && !tokens::is_han(next);

    match invisible {
        '\u{200C}'..='\u{200F}' => before.ends_with(needs_marks) || after.starts_with(needs_marks),
        '\u{E0000}'.. => before.chars().rev().take(7).any(|earlier| earlier == '🏴'),
        _ => false,
    }
}

pub(in crate::lint) fn placeholder(
    _: &RuleContext<'_>,
    source: SourceFile<'_>,
    found: &mut Findings<'_>,
) {
    let Split::Found(block) = frontmatter::split(source.text) else {
        return;
    };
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
    let (is_quoted, value) = (
        value.trim().starts_with(['"', '\'']),
        value.trim().trim_matches(['"', '\'']),
    );
    if !value.starts_with(['<', '[', 'T', 'F', '待', '【']) && !value.contains('{') {
        return false;
    }
    let is_wrapped = |open: &str, close: &str| {
        value.starts_with(open)
            && value
                .find(close)
                .is_some_and(|at| at + close.len() == value.len())
    };
    let is_reminder = |word: &str| {
        let rest = value.trim_start_matches('[').strip_prefix(word);
        rest.is_some_and(|rest| {
            rest.is_empty() || rest.starts_with([':', '：', ']', '.']) || rest.starts_with(" -")
        })
    };
    prose::has_template_blank(value)
        || is_wrapped("<", ">")
        || is_wrapped("【", "】")
        || is_quoted && is_wrapped("[", "]")
        || ["TODO", "TBD", "FIXME", "待填写", "待补充", "待定"]
            .into_iter()
            .any(is_reminder)
}
