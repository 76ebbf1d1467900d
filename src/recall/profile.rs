//! What a skill is found by.

use crate::model::skill::Skill;
use crate::project::scan;
use crate::project::tree::Tree;
use crate::text::rank::{self, Analysed, Depth, SearchFields};
use crate::text::terms::{self, Analyser};

/// How a sentence starts when it says what a skill is not for.
const REFUSALS: [&str; 9] = [
    "do not use",
    "don't use",
    "not for",
    "never use",
    "do not trigger",
    "не использ",
    "不要",
    "不适用",
    "不用于",
];
/// "For forms, see form-design."
const REFERRALS: [(&str, &str); 3] = [("for ", ", see "), ("for ", ", use "), ("для ", " использ")];

pub(super) fn analyse(
    tree: &dyn Tree,
    analyser: &mut Analyser,
    skill: &Skill,
    depth: Depth,
) -> Analysed {
    let file = scan::read_skill(tree, &skill.path).ok();
    let body = file.as_ref().map_or("", |file| file.body());
    let fields = SearchFields {
        name: &skill.name,
        triggers: &file
            .as_ref()
            .map(|file| file.triggers().join("\n"))
            .unwrap_or_default(),
        description: &own_topics(&skill.description),
        headings: &headings(body),
        body,
    };
    rank::analyse(analyser, fields, depth)
}

/// A description without the sentences that send a task to another skill.
fn own_topics(description: &str) -> String {
    let mut sentences = description
        .split_inclusive(". ")
        .flat_map(|it| it.split_inclusive(['。', '\n']));
    sentences
        .next()
        .into_iter()
        .chain(sentences.filter(|it| !sends_elsewhere(it)))
        .collect()
}

fn sends_elsewhere(sentence: &str) -> bool {
    let sentence = sentence.trim_start().to_lowercase();
    let refers = |(opening, verb): &(&str, &str)| {
        sentence.starts_with(opening)
            && sentence.contains(verb)
            && !terms::has_phrase(&sentence, "this")
    };
    REFUSALS.iter().any(|it| sentence.starts_with(it)) || REFERRALS.iter().any(refers)
}

/// Comments in code blocks count too: they caption the examples.
fn headings(body: &str) -> String {
    body.split_inclusive('\n')
        .filter(|line| line.starts_with('#'))
        .collect()
}
