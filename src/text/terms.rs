//! From text to the terms that it is matched by, in English, Chinese and Russian.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfkc_quick};
use xxhash_rust::xxh3::xxh3_64;

use super::tokens::{is_cyrillic, is_han, is_syllable};

static STOP_WORDS: LazyLock<HashSet<&str>> =
    LazyLock::new(|| include_str!("stop_words.txt").split_whitespace().collect());
/// Chinese particles. No pair of characters is formed across one.
const PARTICLES: &str = "的了吗呢吧啊呀把被";
/// Stems that agree this far often belong together, as `analyz` and `analysi` do.
const ROOT_LETTERS: usize = 4;
const LONGEST_WORD: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Term {
    /// Hashes of the stem, and of its first letters.
    pub stem: u64,
    pub root: Option<u64>,
}

/// Remembers the words that it has stemmed, since that is most of the work.
#[derive(Default)]
pub(crate) struct Analyser {
    known: foldhash::HashMap<Box<str>, Option<Term>>,
}

impl Analyser {
    /// The first `most` terms of `text`.
    pub(crate) fn terms(&mut self, text: &str, most: usize) -> Vec<Term> {
        let mut terms = Vec::new();
        self.each(text, most, |term, _| terms.push(term));
        terms
    }

    /// Calls `visit` with each term and the word that it came from.
    pub(crate) fn each(&mut self, text: &str, most: usize, mut visit: impl FnMut(Term, &str)) {
        let mut left = most;
        for run in text
            .split(|each: char| !each.is_alphanumeric() && !is_mark(each))
            .filter(|run| !run.is_empty())
        {
            if left == 0 {
                return;
            }
            let is_normal = run.is_ascii() || is_nfkc_quick(run.chars()) == IsNormalized::Yes;
            let run = if is_normal {
                Cow::Borrowed(run)
            } else {
                run.nfkc().collect()
            };
            words(&run, &mut |word| {
                // Chinese has no spaces, so one run can be the whole text.
                if left > 0
                    && let Some(term) = self.term(word)
                {
                    left -= 1;
                    visit(term, word);
                }
            });
        }
    }

    fn term(&mut self, word: &str) -> Option<Term> {
        if let Some(known) = self.known.get(word) {
            return *known;
        }
        let lower = word.to_lowercase().replace('ё', "е");
        let term =
            (word.len() <= LONGEST_WORD && !STOP_WORDS.contains(lower.as_str())).then(|| {
                let language = if lower.starts_with(is_cyrillic) {
                    Algorithm::Russian
                } else {
                    Algorithm::English
                };
                let stem = Stemmer::create(language).stem(&lower);
                let root: String = stem.chars().take(ROOT_LETTERS).collect();
                let has_root = root.chars().count() + 1 >= ROOT_LETTERS;
                Term {
                    stem: xxh3_64(stem.as_bytes()),
                    root: has_root.then(|| !xxh3_64(root.as_bytes())),
                }
            });
        self.known.insert(word.into(), term);
        term
    }
}

/// Whether lower-case `text` holds the words of `phrase` whole and in a row. A final `*` on a
/// word matches any ending. Chinese has no spaces, so it matches anywhere.
pub(crate) fn has_phrase(text: &str, phrase: &str) -> bool {
    if phrase.starts_with(|first| first > '\u{2000}') {
        return text.contains(phrase);
    }
    let separates =
        |each: char| !(each.is_alphanumeric() || matches!(each, '\'' | '*')) || each > '\u{2000}';
    let split = |text| {
        str::split(text, separates)
            .filter(|word: &&str| !word.is_empty())
            .collect::<Vec<&str>>()
    };
    let (words, wanted) = (split(text), split(phrase));
    let fits = |(word, wanted): (&&str, &&str)| {
        let word = word.trim_matches(['\'', '*']);
        wanted
            .strip_suffix('*')
            .map_or(word == *wanted, |stem| word.starts_with(stem))
    };
    !wanted.is_empty()
        && words
            .windows(wanted.len())
            .any(|run| run.iter().zip(&wanted).all(fits))
}

fn is_mark(character: char) -> bool {
    matches!(character, '\u{300}'..='\u{36F}')
}

fn is_unspaced(character: char) -> bool {
    is_han(character) || is_syllable(character)
}

fn words(run: &str, visit: &mut dyn FnMut(&str)) {
    if run.is_ascii() {
        return with_humps(run, visit);
    }

    let mut rest = run;
    while let Some(first) = rest.chars().next() {
        let end = rest.find(|each| is_unspaced(each) != is_unspaced(first));
        let (part, tail) = rest.split_at(end.unwrap_or(rest.len()));
        if is_unspaced(first) {
            pairs(part, visit)
        } else {
            with_humps(part, visit)
        }
        rest = tail;
    }
}

/// `envSetup` gives itself, `env` and `Setup`.
fn with_humps(word: &str, visit: &mut dyn FnMut(&str)) {
    visit(word);
    let (mut start, mut after_lower) = (0, false);
    for (at, character) in word.char_indices() {
        if after_lower && character.is_uppercase() {
            visit(&word[start..at]);
            start = at;
        }
        after_lower = character.is_lowercase();
    }
    if start > 0 {
        visit(&word[start..]);
    }
}

/// Chinese has no spaces, so each pair of neighbours is a term. Stop words break the run.
fn pairs(run: &str, visit: &mut dyn FnMut(&str)) {
    let bounds: Vec<usize> = run
        .char_indices()
        .map(|(at, _)| at)
        .chain([run.len()])
        .collect();
    let piece = |from: usize, length: usize| {
        bounds
            .get(from + length)
            .map(|end| &run[bounds[from]..*end])
    };
    let (mut start, mut at) = (0, 0);
    while at < bounds.len() {
        let skip = match (piece(at, 1), piece(at, 2)) {
            (_, Some(pair)) if STOP_WORDS.contains(pair) => 2,
            (Some(single), _) if !PARTICLES.contains(single) => 0,
            _ => 1,
        };
        if skip > 0 {
            let length = if at - start == 1 { 1 } else { 2 };
            (start..(at + 1).saturating_sub(length))
                .filter_map(|from| piece(from, length))
                .for_each(&mut *visit);
            start = at + skip;
        }
        at += skip.max(1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_split_by_script() {
        let mut words = Vec::new();
        Analyser::default().each(
            "帮我重构这段代码, the envSetup 用Ｒｕｓｔ写测试 для тестов",
            99,
            |_, word| words.push(word.to_owned()),
        );
        assert_eq!(
            words,
            [
                "重构",
                "代码",
                "envSetup",
                "env",
                "Setup",
                "用",
                "Rust",
                "写测",
                "测试",
                "тестов"
            ]
        );
    }
}
