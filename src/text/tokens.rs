//! A token estimate weighted by script. A real tokenizer takes a tenth of a second to start.
//!
//! The weights are hundredths of a token, fitted against o200k. They are integers so that an
//! index comes out the same on every machine.

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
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

pub(crate) fn estimate(text: &str) -> usize {
    costs(text)
        .map(|(_, cost)| cost)
        .sum::<usize>()
        .div_ceil(100)
}

/// The longest start of `text` that costs at most `limit` tokens.
pub(crate) fn prefix(text: &str, limit: usize) -> &str {
    let mut spent = 0;
    let over = costs(text).find(|(_, cost)| {
        spent += cost;
        spent > limit.saturating_mul(100)
    });
    over.map_or(text, |(at, _)| &text[..at])
}

pub(crate) fn is_han(character: char) -> bool {
    matches!(character, '\u{3400}'..='\u{4DBF}' | '\u{4E00}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}')
}

/// Japanese kana and Korean Hangul.
pub(crate) fn is_syllable(character: char) -> bool {
    matches!(character, '\u{3041}'..='\u{30FA}' | '\u{30FC}' | '\u{AC00}'..='\u{D7A3}')
}

pub(crate) fn is_cyrillic(character: char) -> bool {
    matches!(character, '\u{400}'..='\u{4FF}')
}

fn costs(text: &str) -> impl Iterator<Item = (usize, usize)> {
    let (mut previous, mut run) = (Class::Other, 0_usize);
    text.char_indices().map(move |(at, character)| {
        let class = class_of(character);
        run = if class == previous { run + 1 } else { 0 };
        previous = class;
        let cost = match (class, run) {
            (Class::Letter, 0) => 97,
            (Class::Letter, _) => {
                8 * usize::from(run >= 6) + 9 * usize::from(character.is_ascii_uppercase())
            }
            (Class::Digit, _) => 174 * usize::from(run % 3 == 0),
            (Class::Newline, _) => 52 * usize::from(run % 8 == 0),
            (Class::Space, _) => 98 * usize::from(run % 64 == 1),
            (Class::Punctuation, 0) => 88,
            (Class::Punctuation, 1..=5) => 28,
            (Class::Punctuation, _) => 3,
            (Class::Han, _) => 83,
            (Class::Syllable, _) => 76,
            (Class::Cyrillic, 0) => 50,
            (Class::Cyrillic, 1) => 0,
            (Class::Cyrillic, 2) => 16,
            (Class::Cyrillic, _) => 38,
            (Class::Other, _) => 42,
        };
        (at, cost)
    })
}

#[inline]
fn class_of(character: char) -> Class {
    match character {
        'a'..='z' | 'A'..='Z' => Class::Letter,
        ' ' | '\t' => Class::Space,
        '0'..='9' => Class::Digit,
        '\n' | '\r' => Class::Newline,
        _ if character.is_ascii() => Class::Punctuation,
        _ if is_han(character) => Class::Han,
        _ if is_syllable(character) => Class::Syllable,
        _ if is_cyrillic(character) => Class::Cyrillic,
        _ => Class::Other,
    }
}
