//! What a skill is filed under, from the broadest heading to the narrowest.

use std::borrow::Cow;
use std::collections::HashMap;

use rayon::prelude::*;

use super::topics::{self, Topic};
use crate::model::skill::Skill;
use crate::model::words::Language;

/// More categories than this would crowd the boot, so the smallest go under the topics.
const MOST_CATEGORIES: usize = 24;
const DEEPEST_CATEGORY: usize = 4;
const MOST_WORDS_OF_NAME: usize = 2;
/// Words of a name that tell no skill from another.
const FILLERS: [&str; 14] = [
    "a", "an", "and", "for", "from", "in", "of", "on", "skill", "the", "to", "use", "using", "with",
];

/// One heading. Pages are in the order of these.
#[derive(Debug)]
pub(super) struct Facet<'a> {
    pub kind: FacetKind,
    /// In lower case, and the same in every language.
    pub id: Cow<'a, str>,
    pub title: &'a str,
}

/// The numbers are positions in the table of topics.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum FacetKind {
    Category,
    Topic(usize),
    Subtopic(usize),
    Word,
}

pub(super) struct FiledSkill<'a> {
    pub skill: &'a Skill,
    /// Never empty.
    pub facets: Vec<Facet<'a>>,
}

impl<'a> Facet<'a> {
    fn of_text(kind: FacetKind, text: &'a str) -> Self {
        let id = if text.contains(char::is_uppercase) {
            text.to_lowercase().into()
        } else {
            text.into()
        };

        Self {
            kind,
            id,
            title: text,
        }
    }

    fn of_topic(kind: FacetKind, topic: &'static Topic, language: Language) -> Self {
        Self {
            kind,
            id: topic.id.as_str().into(),
            title: topic.title(language),
        }
    }

    fn key(&self) -> (FacetKind, &str) {
        (self.kind, &self.id)
    }
}

impl PartialEq for Facet<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

/// `skills` in the order of their facets. A category with fewer than `least` is no main heading.
pub(super) fn file<'a>(
    skills: &[&'a Skill],
    least: usize,
    language: Language,
) -> Vec<FiledSkill<'a>> {
    let mut filed: Vec<FiledSkill<'a>> = skills
        .par_iter()
        .map(|skill| FiledSkill {
            skill,
            facets: facets_of(skill, language),
        })
        .collect();
    put_small_categories_under_topics(&mut filed, least);

    filed.par_sort_unstable_by(|left, right| {
        let keys = left.facets.iter().map(Facet::key);
        keys.cmp(right.facets.iter().map(Facet::key))
            .then_with(|| left.skill.name.cmp(&right.skill.name))
    });
    filed
}

/// Its categories, its topic and subtopic, and then words that tell it from others there.
fn facets_of(skill: &Skill, language: Language) -> Vec<Facet<'_>> {
    let mut facets: Vec<Facet<'_>> = skill
        .category()
        .split('/')
        .filter(|part| part.contains(char::is_alphanumeric))
        .take(DEEPEST_CATEGORY)
        .map(|part| Facet::of_text(FacetKind::Category, part.trim()))
        .collect();

    let clue = topics::best_clue(skill);
    match clue {
        Some(clue) => facets.extend([
            Facet::of_topic(FacetKind::Topic(clue.position.0), clue.topic, language),
            Facet::of_topic(
                FacetKind::Subtopic(clue.position.1),
                clue.subtopic,
                language,
            ),
            Facet::of_text(FacetKind::Word, clue.word),
        ]),
        None => facets.push(Facet::of_topic(
            FacetKind::Topic(usize::MAX),
            Topic::other(),
            language,
        )),
    }

    let words = skill
        .name
        .split(|character: char| !character.is_alphanumeric())
        .filter(|word| !word.is_empty() && !word.contains(char::is_numeric))
        .map(|word| Facet::of_text(FacetKind::Word, word))
        .filter(|word| !FILLERS.contains(&&*word.id))
        .filter(|word| clue.is_none_or(|clue| clue.word != word.id));
    facets.extend(words.take(MOST_WORDS_OF_NAME));
    facets
}

/// While they are too many, `least` doubles, so that a new skill seldom changes it.
fn put_small_categories_under_topics(filed: &mut [FiledSkill<'_>], mut least: usize) {
    let mut sizes: HashMap<String, usize> = HashMap::new();
    for first in filed.iter().map(|filed| &filed.facets[0]) {
        if first.kind == FacetKind::Category {
            *sizes.entry(first.id.to_string()).or_default() += 1;
        }
    }

    sizes.retain(|_, size| *size >= least);
    while sizes.len() > MOST_CATEGORIES {
        least *= 2;
        sizes.retain(|_, size| *size >= least);
    }

    for FiledSkill { facets, .. } in filed {
        let depth = facets
            .iter()
            .take_while(|facet| facet.kind == FacetKind::Category)
            .count();
        if depth > 0 && !sizes.contains_key(&*facets[0].id) {
            facets[..=depth].rotate_right(1);
        }
    }
}
