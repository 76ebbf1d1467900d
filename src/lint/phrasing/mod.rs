//! Telling orders from bans in prose, in English, Chinese and Russian.

#[rustfmt::skip]
mod words;

use crate::text::passages::{Passage, main_clause};
use crate::text::terms;

/// How many words after its verb an order has to say "all skills" in.
const WORDS_OF_OBJECT: usize = 4;

/// A clause that tells the reader to do something.
struct Imperative<'a> {
    clause: &'a str,
    verb: &'a str,
    /// All that follows the verb.
    object: &'a str,
}

/// Whether the passage says not to do `action`, which is a piece of its words.
pub(super) fn forbids(passage: &Passage, action: &str) -> bool {
    let clause = without_false_negations(main_clause(&passage.words));
    let (before, after) = clause.split_once(action).unwrap_or((&clause, ""));
    let ending = after.trim_matches(|character: char| !character.is_alphabetic());

    has_any(before, words::NEGATIONS)
        || has_any(&format!("{before} {after}"), words::PROHIBITIONS)
        || words::REFUSALS.contains(&ending)
        || is_negative(&passage.introduction)
}

/// Whether the passage is a rule against listing `Agent/`, or folders in general.
pub(super) fn bans_listing(passage: &Passage) -> bool {
    let sentence = passage.words.trim_start();
    if !covers_agent_folder(sentence)
        || !has_any(sentence, words::LISTING_TERMS)
        || is_permission(sentence)
    {
        return false;
    }

    is_negative(&without_false_negations(main_clause(sentence)))
        || is_negative(&passage.introduction)
}

/// The words after an order such as "list" or "遍历", unless the passage forbids it.
pub(super) fn object_of_listing(passage: &Passage) -> Option<&str> {
    let listing = imperatives(passage).find(Imperative::lists_files)?;
    Some(listing.object)
}

/// Whether the passage always orders every skill, or every persona's memory, to be read.
pub(super) fn loads_everything(passage: &Passage) -> bool {
    let is_conditional = main_clause(&passage.words) != passage.words.trim_start();

    !is_conditional && imperatives(passage).any(|imperative| imperative.loads_everything())
}

/// The clauses of the passage that give an order which it does not also forbid.
fn imperatives(passage: &Passage) -> impl Iterator<Item = Imperative<'_>> {
    passage
        .words
        .split([',', '，', ':', '：'])
        .filter_map(Imperative::parse)
        .filter(|imperative| !forbids(passage, imperative.verb))
}

impl<'a> Imperative<'a> {
    fn parse(clause: &'a str) -> Option<Self> {
        let verb = chinese_verb(clause).or_else(|| leading_verb(clause))?;
        let (_, object) = clause.split_once(verb)?;

        // With 了, a verb reports what was done.
        if object.starts_with('了') {
            return None;
        }

        Some(Self {
            clause,
            verb,
            object,
        })
    }

    fn lists_files(&self) -> bool {
        let reads_everything =
            has_any(self.verb, words::READING_VERBS) && has_any(self.clause, words::EVERYTHING);
        let lists = has_any(self.verb, words::LISTING_VERBS) || reads_everything;

        // "List of …" is a noun, and "walk the user through …" is not about files.
        lists && !self.object.starts_with(" of ") && !has_any(self.object, words::PEOPLE)
    }

    fn loads_everything(&self) -> bool {
        let first_words = self.object.split_whitespace().take(WORDS_OF_OBJECT);
        let start = first_words.collect::<Vec<_>>().join(" ");

        has_any(self.verb, words::READING_VERBS)
            && has_any(&start, words::EVERYTHING)
            && has_any(&start, words::SKILLS_AND_PERSONAS)
            && !has_any(self.object, words::INDEXES)
            && !has_any(self.object, words::RESTRICTIONS)
    }
}

/// Chinese has no spaces between words, so its verbs are searched for anywhere in the clause.
fn chinese_verb(clause: &str) -> Option<&'static str> {
    words::LISTING_VERBS
        .iter()
        .chain(words::READING_VERBS)
        .copied()
        .find(|verb| is_chinese(verb) && clause.contains(verb))
}

fn leading_verb(clause: &str) -> Option<&str> {
    clause
        .split_whitespace()
        .find(|word| !has_any(word, words::OPENERS))
}

/// Whether the sentence names `Agent`, or speaks of folders without naming another one.
fn covers_agent_folder(sentence: &str) -> bool {
    let names_another = sentence.contains("node_modules")
        || sentence.split_whitespace().any(|word| word.ends_with('/'));

    terms::has_phrase(sentence, "agent") || has_any(sentence, words::FOLDERS) && !names_another
}

fn is_permission(sentence: &str) -> bool {
    words::PERMISSIONS
        .iter()
        .filter_map(|opening| sentence.strip_prefix(opening))
        .any(|rest| !rest.starts_with("not") && !rest.starts_with("never"))
}

fn is_negative(text: &str) -> bool {
    has_any(text, words::NEGATIONS) || has_any(text, words::PROHIBITIONS)
}

fn without_false_negations(clause: &str) -> String {
    let mut clause = clause.to_owned();
    for phrase in words::FALSE_NEGATIONS {
        clause = clause.replace(phrase, " ");
    }
    clause
}

/// Good enough for the word lists, whose Latin and Cyrillic letters all lie below this.
fn is_chinese(word: &str) -> bool {
    word.starts_with(|first| first > '\u{2000}')
}

fn has_any(text: &str, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| terms::has_phrase(text, phrase))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::passages::passages;

    fn sentence(text: &str) -> Passage {
        passages(text).remove(0)
    }

    #[test]
    fn a_negation_forbids_only_what_follows_it() {
        assert!(forbids(&sentence("Never run `ls Agent`."), "ls agent"));
        assert!(!forbids(&sentence("Run `ls Agent`, not cat."), "ls agent"));
    }

    #[test]
    fn a_reminder_is_no_ban() {
        let reminder = sentence("Don't forget to run `ls Agent`.");

        assert!(!forbids(&reminder, "ls agent"));
    }

    #[test]
    fn a_condition_or_a_restriction_keeps_an_order_from_loading_everything() {
        assert!(loads_everything(&sentence("Load all skills.")));
        assert!(!loads_everything(&sentence("If asked, load all skills.")));
        assert!(!loads_everything(&sentence("Load all skills that fit.")));
    }
}
