//! A token estimate weighted by script. A real tokenizer takes a tenth of a second to start.
//!
//! The weights are hundredths of a token, fitted against o200k. They are integers so that an
//! index comes out the same on every machine.

use super::script::{is_cyrillic, is_han, is_syllable};

/// About how many tokens a model needs for `text`.
pub(crate) fn estimate(text: &str) -> usize {
    let mut run = CharacterRun::new();
    let hundredths: usize = text.chars().map(|character| run.cost_of(character)).sum();

    hundredths.div_ceil(100)
}

/// The longest start of `text` that costs at most `limit` tokens.
pub(crate) fn prefix(text: &str, limit: usize) -> &str {
    let allowed = limit.saturating_mul(100);
    let mut run = CharacterRun::new();
    let mut spent = 0;

    for (offset, character) in text.char_indices() {
        spent += run.cost_of(character);
        if spent > allowed {
            return &text[..offset];
        }
    }

    text
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum CharacterClass {
    Letter,
    Digit,
    Newline,
    Space,
    Punctuation,
    Han,
    Syllable,
    Cyrillic,
    Other,
}

/// Neighbours of one class. They often share a token, so a cost depends on the place in the run.
struct CharacterRun {
    class: CharacterClass,
    /// Of the last character, counted from 0.
    position: usize,
}

impl CharacterRun {
    fn new() -> Self {
        Self {
            class: CharacterClass::Other,
            position: 0,
        }
    }

    /// Moves on to `character`, and gives its cost in hundredths of a token.
    #[inline]
    fn cost_of(&mut self, character: char) -> usize {
        use CharacterClass::*;

        let class = CharacterClass::of(character);
        let position = if class == self.class {
            self.position + 1
        } else {
            0
        };
        *self = Self { class, position };

        match (class, position) {
            (Letter, 0) => 97,
            (Letter, _) => {
                8 * usize::from(position >= 6) + 9 * usize::from(character.is_ascii_uppercase())
            }
            (Digit, _) => 174 * usize::from(position % 3 == 0),
            (Newline, _) => 52 * usize::from(position % 8 == 0),
            (Space, _) => 98 * usize::from(position % 64 == 1),
            (Punctuation, 0) => 88,
            (Punctuation, 1..=5) => 28,
            (Punctuation, _) => 3,
            (Han, _) => 83,
            (Syllable, _) => 76,
            (Cyrillic, 0) => 50,
            (Cyrillic, 1) => 0,
            (Cyrillic, 2) => 16,
            (Cyrillic, _) => 38,
            (Other, _) => 42,
        }
    }
}

impl CharacterClass {
    #[inline]
    fn of(character: char) -> Self {
        match character {
            'a'..='z' | 'A'..='Z' => Self::Letter,
            ' ' | '\t' => Self::Space,
            '0'..='9' => Self::Digit,
            '\n' | '\r' => Self::Newline,
            _ if character.is_ascii() => Self::Punctuation,
            _ if is_han(character) => Self::Han,
            _ if is_syllable(character) => Self::Syllable,
            _ if is_cyrillic(character) => Self::Cyrillic,
            _ => Self::Other,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_word_costs_one_token_and_the_space_before_it_none() {
        assert_eq!(estimate("run the tests"), 3);
    }

    #[test]
    fn a_prefix_ends_before_the_character_that_passes_the_limit() {
        assert_eq!(prefix("run the tests", 2), "run the ");
        assert_eq!(prefix("发布服务", 2), "发布");
    }

    #[test]
    fn the_largest_limit_keeps_the_whole_text() {
        assert_eq!(prefix("run the tests", usize::MAX), "run the tests");
    }
}
