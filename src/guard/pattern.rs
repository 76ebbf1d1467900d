//! Whether a glob pattern leads into the harness, worked out without expanding it.
//!
//! `to_harness` is always the path to the harness from the folder where the pattern starts, such
//! as `Agent` or `project/Agent`.

use crate::model::layout;
use crate::shell::pattern::has_wildcard;
use crate::text::case::Case;
use crate::text::globs;

/// A component with fewer letters and digits, such as `A*`, matches too much to name a folder.
const LETTERS_OF_A_NAME: usize = 3;

/// After `**/Agent/`, these show that the harness is meant, and not a `src/Agent`.
const HARNESS_FOLDERS: [&str; 2] = ["skills", "memory"];

/// Whether matching a pattern lists folders of the harness.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum HarnessMatch<'p> {
    No,
    /// A wildcard that matches nearly anything leads into the harness.
    InPassing,
    /// It names the harness. This is the rest of the pattern.
    Aimed(&'p str),
}

pub(super) fn match_harness<'p>(
    pattern: &'p str,
    to_harness: &str,
    case: Case,
) -> HarnessMatch<'p> {
    let mut rest = pattern;
    let mut names_harness = false;

    for folder in to_harness.split('/') {
        let (component, after) = rest.split_once('/').unwrap_or((rest, ""));
        if component == "**" {
            return match_at_any_depth(after, case);
        }
        if !globs::matches_name(&case.fold(component), &case.fold(folder)) {
            return HarnessMatch::No;
        }

        names_harness = is_specific(component);
        rest = after;
    }

    if !has_wildcard(rest) {
        HarnessMatch::No
    } else if names_harness {
        HarnessMatch::Aimed(rest)
    } else {
        HarnessMatch::InPassing
    }
}

/// If a walk's filter keeps only paths in the harness: what it says after `Agent/`.
pub(super) fn kept_in_harness<'p>(
    filter: &'p str,
    to_harness: &str,
    case: Case,
) -> Option<&'p str> {
    let from_start = filter.trim_start_matches("./").trim_start_matches('/');
    let rest = case.below(from_start, to_harness)?;

    has_wildcard(rest).then_some(rest)
}

/// Whether a walk's filter leaves out the harness, or a folder on the way to it.
pub(super) fn excludes_harness(filter: &str, to_harness: &str, case: Case) -> bool {
    let Some(excluded) = filter.strip_prefix('!') else {
        return false;
    };
    let last_name = excluded
        .rsplit('/')
        .find(|component| !matches!(*component, "" | "." | "*" | "**"));

    last_name.is_some_and(|name| {
        to_harness
            .split('/')
            .any(|folder| globs::matches_name(&case.fold(name), &case.fold(folder)))
    })
}

/// `pattern` is what follows a `**/`.
fn match_at_any_depth(pattern: &str, case: Case) -> HarnessMatch<'_> {
    if let Some(rest) = case.below(pattern, layout::AGENT)
        && HARNESS_FOLDERS
            .iter()
            .any(|folder| case.is_within(rest, folder))
        && has_wildcard(rest)
    {
        HarnessMatch::Aimed(rest)
    } else {
        HarnessMatch::InPassing
    }
}

fn is_specific(component: &str) -> bool {
    let letters = component
        .chars()
        .filter(|character| character.is_alphanumeric());

    !component.starts_with('[') && letters.count() >= LETTERS_OF_A_NAME
}

#[cfg(test)]
mod tests {
    use super::HarnessMatch::{Aimed, InPassing, No};
    use super::*;
    use crate::text::case::Case::{Ignored, Sensitive};

    #[test]
    fn a_pattern_in_another_case_is_aimed_only_where_case_is_ignored() {
        assert_eq!(match_harness("age*/*.md", "Agent", Ignored), Aimed("*.md"));
        assert_eq!(match_harness("age*/*.md", "Agent", Sensitive), No);
    }

    #[test]
    fn a_pattern_is_aimed_only_if_it_nearly_spells_the_harness() {
        assert_eq!(
            match_harness("Age*/*.md", "Agent", Sensitive),
            Aimed("*.md")
        );
        assert_eq!(match_harness("A*/*.md", "Agent", Sensitive), InPassing);
        assert_eq!(match_harness("s*/*.md", "Agent", Sensitive), No);
    }

    #[test]
    fn a_pattern_that_names_a_file_in_the_harness_lists_nothing_there() {
        assert_eq!(match_harness("*/RULES.md", "Agent", Sensitive), No);
    }

    #[test]
    fn at_any_depth_only_the_folders_of_a_harness_make_a_pattern_aimed() {
        assert_eq!(
            match_harness("**/Agent/skills/*", "Agent", Sensitive),
            Aimed("skills/*")
        );
        assert_eq!(
            match_harness("**/Agent/*.cs", "Agent", Sensitive),
            InPassing
        );
    }

    #[test]
    fn a_filter_is_aimed_if_it_keeps_a_pattern_below_the_harness() {
        assert_eq!(
            kept_in_harness("./Agent/**", "Agent", Sensitive),
            Some("**")
        );
        assert_eq!(kept_in_harness("AgentKit/**", "Agent", Sensitive), None);
    }

    #[test]
    fn excluding_a_folder_on_the_way_excludes_the_harness() {
        assert!(excludes_harness("!**/app/**", "app/Agent", Sensitive));
        assert!(!excludes_harness("!target", "app/Agent", Sensitive));
    }
}
