//! Reasoning about glob patterns without expanding them.

use crate::text::globs;

const MOST_EXPANSIONS: usize = 256;

pub(super) enum HarnessMatch<'p> {
    No,
    /// A wildcard that matches nearly anything leads into the harness.
    InPassing,
    /// It spells the harness out. This is the rest of the pattern.
    Aimed(&'p str),
}

pub(super) fn has_wildcard(text: &str) -> bool {
    text.contains(['*', '?'])
        || text
            .split_once('[')
            .is_some_and(|(_, rest)| rest.contains(']'))
}

/// The folder before the first component with a wildcard, and the rest.
pub(super) fn split_at_wildcard(pattern: &str) -> Option<(&str, &str)> {
    let fixed: usize = pattern
        .split('/')
        .take_while(|part| !has_wildcard(part))
        .map(|it| it.len() + 1)
        .sum();
    let wild = pattern.get(fixed..)?;
    Some((
        &pattern[..fixed.saturating_sub(1).max(usize::from(fixed > 0))],
        wild,
    ))
}

/// Whether matching `pattern` lists folders of the harness, which lies at `way`.
pub(super) fn reach<'p>(pattern: &'p str, way: &str) -> HarnessMatch<'p> {
    let (mut rest, mut spelled) = (pattern, false);
    for folder in way.split('/') {
        let (part, tail) = rest.split_once('/').unwrap_or((rest, ""));
        if part == "**" {
            // `src/Agent` may be meant, unless the pattern goes on to a folder of ours.
            let ours = tail
                .strip_prefix("Agent/")
                .filter(|it| ["skills/", "memory/"].iter().any(|top| it.starts_with(top)));
            return ours
                .filter(|it| has_wildcard(it))
                .map_or(HarnessMatch::InPassing, HarnessMatch::Aimed);
        } else if !globs::matches_name(part, folder) {
            return HarnessMatch::No;
        }
        spelled = !part.starts_with('[')
            && part.chars().filter(|each| each.is_alphanumeric()).count() >= 3;
        rest = tail;
    }
    match (has_wildcard(rest), spelled) {
        (false, _) => HarnessMatch::No,
        (true, true) => HarnessMatch::Aimed(rest),
        (true, false) => HarnessMatch::InPassing,
    }
}

/// If a filter keeps only paths in the harness: what it says after `Agent/`.
pub(super) fn aims_at<'p>(filter: &'p str, way: &str) -> Option<&'p str> {
    let rest = filter
        .trim_start_matches("./")
        .trim_start_matches('/')
        .strip_prefix(way)?;
    rest.strip_prefix('/').filter(|rest| has_wildcard(rest))
}

/// Whether an exclusion names the harness or a folder on the way to it.
pub(super) fn covers(exclusion: &str, way: &str) -> bool {
    let mut parts = exclusion
        .split('/')
        .filter(|part| !matches!(*part, "" | "." | "*" | "**"));
    parts.next_back().is_some_and(|last| {
        way.split('/')
            .any(|folder| globs::matches_name(last, folder))
    })
}

/// `a{b,c}` gives `ab` and `ac`. `None` if there would be too many.
pub(super) fn expand_braces(word: &str) -> Option<Vec<String>> {
    let (mut done, mut waiting) = (Vec::new(), vec![word.to_owned()]);
    while let Some(word) = waiting.pop() {
        if done.len() + waiting.len() > MOST_EXPANSIONS {
            return None;
        }
        let group = word.match_indices('}').find_map(|(close, _)| {
            let open = word[..close]
                .rfind(['{', '}'])
                .filter(|open| word[*open..].starts_with('{'))?;
            word[open..close].contains(',').then_some((open, close))
        });
        match group {
            Some((open, close)) => {
                let choices = word[open + 1..close].rsplit(',').take(MOST_EXPANSIONS + 2);
                waiting.extend(
                    choices.map(|choice| [&word[..open], choice, &word[close + 1..]].concat()),
                );
            }
            None => done.push(word),
        }
    }
    Some(done)
}
