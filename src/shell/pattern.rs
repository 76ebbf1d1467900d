//! Wildcards and braces in a word.

use std::ops::Range;

/// Each further pair of braces multiplies the words, so their number needs a bound.
const MOST_EXPANSIONS: usize = 256;

pub(crate) fn has_wildcard(text: &str) -> bool {
    let has_class = || {
        text.split_once('[')
            .is_some_and(|(_, rest)| rest.contains(']'))
    };

    text.contains(['*', '?']) || has_class()
}

/// The folder before the first component with a wildcard, and the rest of the pattern.
pub(crate) fn split_at_wildcard(pattern: &str) -> Option<(&str, &str)> {
    let rest_start: usize = pattern
        .split('/')
        .take_while(|component| !has_wildcard(component))
        .map(|component| component.len() + 1)
        .sum();
    let rest = pattern.get(rest_start..)?;

    let folder = match &pattern[..rest_start] {
        "/" => "/",
        folder => folder.strip_suffix('/').unwrap_or(folder),
    };
    Some((folder, rest))
}

/// `a{b,c}` gives `ab` and `ac`. `None` if there would be too many.
pub(super) fn expand_braces(word: &str) -> Option<Vec<String>> {
    let mut expanded = Vec::new();
    let mut waiting = vec![word.to_owned()];

    while let Some(word) = waiting.pop() {
        if expanded.len() + waiting.len() > MOST_EXPANSIONS {
            return None;
        }
        let Some(group) = first_group(&word) else {
            expanded.push(word);
            continue;
        };

        let before = &word[..group.start - 1];
        let after = &word[group.end + 1..];
        // They go on the stack backwards, so that the first choice comes off first.
        for choice in word[group].rsplit(',').take(MOST_EXPANSIONS + 2) {
            waiting.push([before, choice, after].concat());
        }
    }
    Some(expanded)
}

/// The inside of the first pair of braces that holds a comma and no other braces.
fn first_group(word: &str) -> Option<Range<usize>> {
    word.match_indices('}').find_map(|(close, _)| {
        let open = word[..close].rfind(['{', '}'])?;
        let is_group = word[open..].starts_with('{') && word[open..close].contains(',');
        is_group.then_some(open + 1..close)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bracket_is_a_wildcard_only_if_it_is_closed() {
        assert!(has_wildcard("a[bc]"));
        assert!(!has_wildcard("a[bc"));
    }

    #[test]
    fn a_pattern_splits_before_its_first_component_with_a_wildcard() {
        assert_eq!(split_at_wildcard("/a/b*/c"), Some(("/a", "b*/c")));
        assert_eq!(split_at_wildcard("/*"), Some(("/", "*")));
        assert_eq!(split_at_wildcard("*.md"), Some(("", "*.md")));
        assert_eq!(split_at_wildcard("/a/b"), None);
    }

    #[test]
    fn braces_expand_in_the_order_of_their_choices() {
        let words = expand_braces("{a,b}/{c,d}").unwrap();

        assert_eq!(words, ["a/c", "a/d", "b/c", "b/d"]);
    }

    #[test]
    fn braces_without_a_comma_stay() {
        assert_eq!(expand_braces("a{}b").unwrap(), ["a{}b"]);
    }

    #[test]
    fn too_many_choices_are_not_expanded() {
        assert_eq!(expand_braces(&"{a,b}".repeat(20)), None);
    }
}
