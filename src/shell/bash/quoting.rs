//! Keeping track of what was quoted while a word is expanded.
//!
//! A quoted character that would mean something to the shell is *masked*: a private-use character
//! takes its place until braces, spaces and wildcards have been dealt with.

/// Characters that mean something to the shell unless they are quoted.
const SPECIAL: [char; 10] = ['*', '?', '[', '{', '}', ',', ' ', '\t', '\n', '~'];
/// The mask of the first of them. The others follow in order.
const FIRST_MASK: u32 = 0xF0000;

/// Inside double quotes, a backslash before any other character stays.
const ESCAPABLE_IN_QUOTES: [char; 4] = ['$', '`', '"', '\\'];

/// Where a piece of a word stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Quoting {
    Unquoted,
    DoubleQuoted,
}

pub(super) fn mask(text: &str) -> String {
    text.chars().map(mask_character).collect()
}

pub(super) fn unmask(masked: &str) -> String {
    masked.chars().map(unmask_character).collect()
}

/// Removes backslashes, and masks what they escape and what stands in quotes.
pub(super) fn unescape(text: &str, quoting: Quoting) -> String {
    let is_quoted = quoting == Quoting::DoubleQuoted;
    let mut masked = String::new();
    let mut characters = text.chars();

    while let Some(character) = characters.next() {
        let escaped = match character {
            '\\' => characters.next(),
            _ => None,
        };

        match escaped {
            Some('\n') => {}
            Some(escaped) => {
                if is_quoted && !ESCAPABLE_IN_QUOTES.contains(&escaped) {
                    masked.push('\\');
                }
                masked.push(mask_character(escaped));
            }
            None if is_quoted => masked.push(mask_character(character)),
            None => masked.push(character),
        }
    }
    masked
}

fn mask_character(character: char) -> char {
    SPECIAL
        .iter()
        .position(|special| *special == character)
        .and_then(|index| char::from_u32(FIRST_MASK + index as u32))
        .unwrap_or(character)
}

fn unmask_character(character: char) -> char {
    u32::from(character)
        .checked_sub(FIRST_MASK)
        .and_then(|index| SPECIAL.get(index as usize).copied())
        .unwrap_or(character)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn masking_hides_special_characters_until_it_is_undone() {
        let masked = mask("~/a b/*.{c,d}");

        assert!(!masked.contains(SPECIAL));
        assert_eq!(unmask(&masked), "~/a b/*.{c,d}");
    }

    #[test]
    fn a_backslash_masks_only_the_next_character() {
        assert_eq!(unescape(r"\**", Quoting::Unquoted), mask("*") + "*");
    }

    #[test]
    fn in_double_quotes_most_backslashes_stay() {
        assert_eq!(unescape(r"\a\$", Quoting::DoubleQuoted), r"\a$");
    }
}
