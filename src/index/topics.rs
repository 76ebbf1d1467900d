//! What a skill is about, by a fixed table of words. No other skill has a say in it, so a new one
//! moves none.

use std::cmp::Reverse;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::model::skill::Skill;
use crate::model::words::Language;
use crate::text::script::is_han;

/// A description says what it is about within this many bytes.
const OPENING: usize = 240;
const LONGEST_CHINESE_WORD: usize = 4;
/// A word in the name counts this many times as much as one in the description.
const NAME_WEIGHT: usize = 5;

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    toml::from_str(include_str!("../../templates/words/topics.toml")).expect("tested to be valid")
});
static CLUES: LazyLock<foldhash::HashMap<&str, Clue>> =
    LazyLock::new(|| clues().map(|clue| (clue.word, clue)).collect());

#[derive(Deserialize)]
struct Table {
    topics: Vec<Topic>,
    other: Topic,
}

#[derive(Deserialize)]
pub(super) struct Topic {
    pub id: String,
    title: Title,
    #[serde(default)]
    subtopics: Vec<Topic>,
    #[serde(default)]
    words: String,
    #[serde(default)]
    hints: String,
}

#[derive(Deserialize)]
struct Title {
    en: String,
    zh: String,
}

/// A word of the table, and what it speaks for.
#[derive(Clone, Copy)]
pub(super) struct Clue {
    pub word: &'static str,
    pub topic: &'static Topic,
    pub subtopic: &'static Topic,
    /// Of the topic and of the subtopic in the table.
    pub position: (usize, usize),
    strength: Strength,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Strength {
    Hint = 1,
    Word = 2,
}

impl Topic {
    /// For the skills that have no word of the table.
    pub(super) fn other() -> &'static Self {
        &TABLE.other
    }

    pub(super) fn title(&self, language: Language) -> &str {
        match language {
            Language::En => &self.title.en,
            Language::Zh => &self.title.zh,
        }
    }
}

/// The best clue to the subtopic that `skill` has most words of. Of equals, the first counts.
pub(super) fn best_clue(skill: &Skill) -> Option<Clue> {
    let mut found: Vec<(Clue, usize)> = Vec::new();
    let weighed = |clue: Clue, weight: usize| (clue, clue.strength as usize * weight);

    let in_name = clues_in(&skill.name);
    found.extend(in_name.iter().map(|&clue| weighed(clue, NAME_WEIGHT)));

    // Most names settle it, which saves time and keeps a reworded skill on its page.
    if !in_name.iter().any(|clue| clue.strength == Strength::Word) {
        let opening = &skill.description[..skill.description.floor_char_boundary(OPENING)];
        found.extend(clues_in(opening).into_iter().map(|clue| weighed(clue, 1)));
    }

    let total = |clue: &Clue| -> usize {
        let alike = found
            .iter()
            .filter(|(other, _)| other.position == clue.position);
        alike.map(|(_, weight)| weight).sum()
    };
    let (best, _) = found
        .iter()
        .min_by_key(|(clue, weight)| Reverse((total(clue), *weight)))?;

    // One vague word in a description is chance.
    (total(best) > Strength::Hint as usize).then_some(*best)
}

fn clues_in(text: &str) -> Vec<Clue> {
    let text = text.to_lowercase();
    let words = text.split(|character: char| !character.is_ascii_alphanumeric());
    let mut found: Vec<Clue> = words.filter_map(clue_of_word).collect();

    if !text.is_ascii() {
        let starts = text.match_indices(is_han).map(|(start, _)| start);
        found.extend(starts.filter_map(|start| chinese_clue_at(&text[start..])));
    }
    found
}

/// `tests` counts as `test`, and `react19` as `react`.
fn clue_of_word(word: &str) -> Option<Clue> {
    let plain = || {
        let unnumbered = || word.trim_end_matches(|character: char| character.is_ascii_digit());
        word.strip_suffix('s').unwrap_or_else(unnumbered)
    };

    CLUES.get(word).or_else(|| CLUES.get(plain())).copied()
}

/// The longest word that `text` starts with.
fn chinese_clue_at(text: &str) -> Option<Clue> {
    let ends = text
        .char_indices()
        .map(|(start, character)| start + character.len_utf8());

    ends.take(LONGEST_CHINESE_WORD)
        .skip(1)
        .filter_map(|end| CLUES.get(&text[..end]).copied())
        .last()
}

fn clues() -> impl Iterator<Item = Clue> {
    let mut clues = Vec::new();

    for (topic_position, topic) in TABLE.topics.iter().enumerate() {
        for (position, subtopic) in topic.subtopics.iter().enumerate() {
            for (list, strength) in [
                (&subtopic.words, Strength::Word),
                (&subtopic.hints, Strength::Hint),
            ] {
                clues.extend(list.split_whitespace().map(|word| Clue {
                    word,
                    topic,
                    subtopic,
                    position: (topic_position, position),
                    strength,
                }));
            }
        }
    }
    clues.into_iter()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn subtopic_of(name: &str, description: &str) -> Option<&'static str> {
        let skill = Skill {
            name: name.into(),
            description: description.into(),
            ..Skill::default()
        };
        best_clue(&skill).map(|clue| clue.subtopic.id.as_str())
    }

    #[test]
    fn each_word_stands_in_one_place_and_can_be_found() {
        assert_eq!(clues().count(), CLUES.len());

        for clue in clues() {
            assert_eq!(subtopic_of(clue.word, ""), Some(&*clue.subtopic.id));
        }
    }

    #[test]
    fn the_name_counts_before_the_description() {
        assert_eq!(subtopic_of("react19-forms", "Docker, Docker"), Some("web"));
    }

    #[test]
    fn the_description_speaks_for_a_name_that_says_nothing() {
        assert_eq!(
            subtopic_of("tidy", "Slims Dockerfiles."),
            Some("containers")
        );
        assert_eq!(subtopic_of("tidy", "整理数据库的索引"), Some("databases"));
        assert_eq!(subtopic_of("tidy", "Use for any task."), None);
    }
}
