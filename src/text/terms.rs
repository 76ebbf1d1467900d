//! From text to the terms that it is matched by, in English, Chinese and Russian.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfkc_quick};
use xxhash_rust::xxh3::xxh3_64;

use super::script;

static STOP_WORDS: LazyLock<HashSet<&str>> =
    LazyLock::new(|| include_str!("stop_words.txt").split_whitespace().collect());
/// Chinese particles. No pair of characters is formed across one.
const PARTICLES: [char; 9] = ['的', '了', '吗', '呢', '吧', '啊', '呀', '把', '被'];
/// Stems that agree this far often belong together, as `analyz` and `analysi` do.
const ROOT_LETTERS: usize = 4;
/// In bytes.
const LONGEST_WORD: usize = 64;
/// The alphabets that put spaces between words lie below this character, and Chinese above it.
const END_OF_ALPHABETS: char = '\u{2000}';

/// A word as it is matched, whatever its ending and letter case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Term {
    /// The hash of the stem.
    pub stem: u64,
    /// The hash of the stem's first letters, unless it is very short.
    pub root: Option<u64>,
}

/// Turns text into terms. It remembers the words that it has stemmed, which is most of the work.
#[derive(Default)]
pub(crate) struct Analyser {
    /// Most words fit into a number, which is quicker to look up than a string.
    short_words: foldhash::HashMap<u128, Option<Term>>,
    long_words: foldhash::HashMap<Box<str>, Option<Term>>,
}

impl Analyser {
    /// The first `most` terms of `text`.
    pub(crate) fn terms(&mut self, text: &str, most: usize) -> Vec<Term> {
        let mut terms = Vec::new();
        self.visit_terms(text, most, |term, _| terms.push(term));
        terms
    }

    /// Calls `visit` with each of the first `most` terms, and the word that it came from.
    pub(super) fn visit_terms(
        &mut self,
        text: &str,
        most: usize,
        mut visit: impl FnMut(Term, &str),
    ) {
        let mut rest = text;
        let mut remaining = most;

        while remaining > 0 && !rest.is_empty() {
            let mut take = |word: &str| {
                // Chinese has no spaces, so one run can be the whole text.
                if remaining > 0
                    && let Some(term) = self.term(word)
                {
                    remaining -= 1;
                    visit(term, word);
                }
            };

            rest = skip_ascii_separators(rest);
            if let Some((word, after)) = split_simple_word(rest) {
                take(word);
                rest = after;
            } else {
                let (run, after) = rest.split_once(separates_runs).unwrap_or((rest, ""));
                if !run.is_empty() {
                    visit_words(&normalised(run), &mut take);
                }
                rest = after;
            }
        }
    }

    fn term(&mut self, word: &str) -> Option<Term> {
        if word.len() <= size_of::<u128>() {
            let number = word
                .bytes()
                .fold(0, |number, byte| number << u8::BITS | u128::from(byte));
            return *self
                .short_words
                .entry(number)
                .or_insert_with(|| Term::of(word));
        }

        if let Some(known) = self.long_words.get(word) {
            return *known;
        }

        let term = Term::of(word);
        self.long_words.insert(word.into(), term);
        term
    }
}

impl Term {
    /// `None` for a word that is too common or too long to be worth matching.
    fn of(word: &str) -> Option<Self> {
        let lower = word.to_lowercase().replace('ё', "е");
        if word.len() > LONGEST_WORD || STOP_WORDS.contains(lower.as_str()) {
            return None;
        }

        let language = if lower.starts_with(script::is_cyrillic) {
            Algorithm::Russian
        } else {
            Algorithm::English
        };
        let stem = Stemmer::create(language).stem(&lower);
        let root: String = stem.chars().take(ROOT_LETTERS).collect();
        let has_root = root.chars().count() + 1 >= ROOT_LETTERS;

        Some(Self {
            stem: xxh3_64(stem.as_bytes()),
            // Inverted, so that a root differs from a stem with the same letters.
            root: has_root.then(|| !xxh3_64(root.as_bytes())),
        })
    }
}

/// Whether lower-case `text` holds the words of `phrase` whole and in a row. A final `*` on a
/// word matches any ending. Chinese has no spaces, so it matches anywhere.
pub(crate) fn has_phrase(text: &str, phrase: &str) -> bool {
    if phrase.starts_with(|first| first > END_OF_ALPHABETS) {
        return text.contains(phrase);
    }

    let patterns = phrase_words(phrase);
    if patterns.is_empty() {
        return false;
    }

    bare_words(text)
        .windows(patterns.len())
        .any(|words| starts_with_phrase(words, &patterns))
}

/// Many phrases, each with a label, which are all looked for in one pass. They match as in
/// [`has_phrase`].
pub(crate) struct PhraseIndex<T> {
    /// The words of each phrase, by its first byte.
    spaced: Vec<Vec<(Vec<&'static str>, T)>>,
    unspaced: Vec<(&'static str, T)>,
}

impl<T: Copy> PhraseIndex<T> {
    pub(crate) fn new(lists: &[(T, &[&'static str])]) -> Self {
        let mut spaced = vec![Vec::new(); 1 << u8::BITS];
        let mut unspaced = Vec::new();

        for &(label, phrases) in lists {
            for &phrase in phrases {
                if phrase.starts_with(|first| first > END_OF_ALPHABETS) {
                    unspaced.push((phrase, label));
                } else if let Some(first) = phrase.bytes().next() {
                    spaced[usize::from(first)].push((phrase_words(phrase), label));
                }
            }
        }
        Self { spaced, unspaced }
    }

    /// The labels of the phrases that lower-case `text` holds.
    pub(crate) fn labels_in(&self, text: &str) -> Vec<T> {
        let mut labels = Vec::new();
        if text.contains(|letter| letter > END_OF_ALPHABETS) {
            let held = self
                .unspaced
                .iter()
                .filter(|(phrase, _)| text.contains(phrase));
            labels.extend(held.map(|(_, label)| *label));
        }

        let words = bare_words(text);
        for (start, word) in words.iter().enumerate() {
            let first = word.bytes().next().unwrap_or_default();
            for (patterns, label) in &self.spaced[usize::from(first)] {
                if starts_with_phrase(&words[start..], patterns) {
                    labels.push(*label);
                }
            }
        }
        labels
    }
}

fn starts_with_phrase(words: &[&str], patterns: &[&str]) -> bool {
    words.len() >= patterns.len()
        && std::iter::zip(words, patterns).all(|(word, pattern)| matches_word(pattern, word))
}

/// Without the quotes and the stars of emphasis around them.
fn bare_words(text: &str) -> Vec<&str> {
    let words = phrase_words(text).into_iter();
    words.map(|word| word.trim_matches(['\'', '*'])).collect()
}

fn phrase_words(text: &str) -> Vec<&str> {
    text.split(separates_phrase_words)
        .filter(|word| !word.is_empty())
        .collect()
}

fn separates_phrase_words(character: char) -> bool {
    let is_in_word = character.is_alphanumeric() || matches!(character, '\'' | '*');
    !is_in_word || character > END_OF_ALPHABETS
}

fn matches_word(pattern: &str, word: &str) -> bool {
    match pattern.strip_suffix('*') {
        Some(start) => word.starts_with(start),
        None => word == pattern,
    }
}

fn separates_runs(character: char) -> bool {
    !character.is_alphanumeric() && !script::is_combining_mark(character)
}

fn skip_ascii_separators(text: &str) -> &str {
    let start = text
        .bytes()
        .position(|byte| !byte.is_ascii() || byte.is_ascii_alphanumeric());
    &text[start.unwrap_or(text.len())..]
}

/// The run that `text` starts with and the rest, if that run is plainly one word: in ASCII, and
/// with no capital but the first. Most are, and this spares them all further tests.
fn split_simple_word(text: &str) -> Option<(&str, &str)> {
    let (first, others) = text.as_bytes().split_first()?;
    let length = others
        .iter()
        .position(|byte| !matches!(byte, b'a'..=b'z' | b'0'..=b'9'))?;
    let next = others[length];

    (first.is_ascii_alphanumeric() && next.is_ascii() && !next.is_ascii_uppercase())
        .then(|| text.split_at(length + 1))
}

/// Gives full-width letters and loose accents their usual form.
fn normalised(run: &str) -> Cow<'_, str> {
    if run.is_ascii() || is_nfkc_quick(run.chars()) == IsNormalized::Yes {
        Cow::Borrowed(run)
    } else {
        Cow::Owned(run.nfkc().collect())
    }
}

/// Whether its script is matched by pairs of characters instead of by words.
fn is_unspaced(character: char) -> bool {
    script::is_han(character) || script::is_syllable(character)
}

/// Splits a run of letters and digits wherever the script changes.
fn visit_words(run: &str, visit: &mut dyn FnMut(&str)) {
    if run.is_ascii() {
        return visit_camel_case(run, visit);
    }

    let mut rest = run;
    while let Some(first) = rest.chars().next() {
        let end = rest.find(|character| is_unspaced(character) != is_unspaced(first));
        let (part, tail) = rest.split_at(end.unwrap_or(rest.len()));

        if is_unspaced(first) {
            visit_unspaced(part, visit);
        } else {
            visit_camel_case(part, visit);
        }
        rest = tail;
    }
}

/// `envSetup` gives itself, `env` and `Setup`.
fn visit_camel_case(word: &str, visit: &mut dyn FnMut(&str)) {
    visit(word);

    let mut start = 0;
    let mut follows_lower_case = false;
    for (offset, character) in word.char_indices() {
        if follows_lower_case && character.is_uppercase() {
            visit(&word[start..offset]);
            start = offset;
        }
        follows_lower_case = character.is_lowercase();
    }

    if start > 0 {
        visit(&word[start..]);
    }
}

/// Visits the pairs in each stretch between stop words and particles.
fn visit_unspaced(run: &str, visit: &mut dyn FnMut(&str)) {
    let mut start = 0;
    let mut offset = 0;

    while let Some(character) = run[offset..].chars().next() {
        match stop_word_length(&run[offset..]) {
            Some(length) => {
                visit_pairs(&run[start..offset], visit);
                offset += length;
                start = offset;
            }
            None => offset += character.len_utf8(),
        }
    }

    visit_pairs(&run[start..], visit);
}

/// The bytes of the two-character stop word, or else the particle, that `text` starts with.
fn stop_word_length(text: &str) -> Option<usize> {
    if let Some(pair) = first_pair(text)
        && STOP_WORDS.contains(pair)
    {
        return Some(pair.len());
    }

    let first = text.chars().next()?;
    PARTICLES.contains(&first).then_some(first.len_utf8())
}

/// Each pair of neighbours is a word, and so is a character that stands alone.
fn visit_pairs(stretch: &str, visit: &mut dyn FnMut(&str)) {
    if !stretch.is_empty() && first_pair(stretch).is_none() {
        return visit(stretch);
    }

    for (offset, _) in stretch.char_indices() {
        if let Some(pair) = first_pair(&stretch[offset..]) {
            visit(pair);
        }
    }
}

fn first_pair(text: &str) -> Option<&str> {
    let (offset, second) = text.char_indices().nth(1)?;
    Some(&text[..offset + second.len_utf8()])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str) -> Vec<String> {
        let mut words = Vec::new();
        Analyser::default().visit_terms(text, 99, |_, word| words.push(word.to_owned()));
        words
    }

    #[test]
    fn chinese_gives_the_pairs_between_its_stop_words() {
        assert_eq!(words("帮我重构这段代码"), ["重构", "代码"]);
    }

    #[test]
    fn camel_case_gives_the_word_and_its_parts() {
        assert_eq!(words("the envSetup"), ["envSetup", "env", "Setup"]);
    }

    #[test]
    fn words_are_split_by_script() {
        assert_eq!(
            words("用Ｒｕｓｔ写测试, для тестов"),
            ["用", "Rust", "写测", "测试", "тестов"]
        );
    }

    #[test]
    fn a_phrase_takes_whole_words_unless_it_has_a_star() {
        assert!(!has_phrase("never deploying it", "never deploy"));
        assert!(has_phrase("never deploying it", "never deploy*"));
    }
}
