//! The texts that a skill is found by.

use crate::model::skill::Skill;
use crate::model::skill_file::SkillFile;
use crate::text::document::Document;
use crate::text::frontmatter;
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
const REFERRALS: [Referral; 3] = [
    Referral::new("for ", ", see "),
    Referral::new("for ", ", use "),
    Referral::new("для ", " использ"),
];

/// The form of a sentence such as "For forms, see form-design."
struct Referral {
    opening: &'static str,
    verb: &'static str,
}

/// A skill whose file can't be read is still found by its name and description.
pub(super) fn analyse(
    analyser: &mut Analyser,
    skill: &Skill,
    document: &Document,
    depth: Depth,
) -> Analysed {
    let (front, body) = document
        .text
        .split_at(frontmatter::body_start(&document.text));

    // Few skills have triggers, and nothing else here needs the frontmatter parsed.
    let triggers = front.contains("trigger").then(|| {
        let file = SkillFile::new(&skill.path, Document::utf8(front));
        file.triggers().join("\n")
    });

    let fields = SearchFields {
        name: &skill.name,
        triggers: &triggers.unwrap_or_default(),
        description: &own_topics(&skill.description),
        headings: &headings(body),
        body,
    };
    rank::analyse(analyser, fields, depth)
}

impl Referral {
    const fn new(opening: &'static str, verb: &'static str) -> Self {
        Self { opening, verb }
    }

    /// "For forms, use this skill" has the same form, but refers to no other skill.
    fn matches(&self, sentence: &str) -> bool {
        sentence.starts_with(self.opening)
            && sentence.contains(self.verb)
            && !terms::has_phrase(sentence, "this")
    }
}

/// A description without the sentences that send a task to another skill. The first always stays.
fn own_topics(description: &str) -> String {
    let mut sentences = description
        .split_inclusive(". ")
        .flat_map(|part| part.split_inclusive(['。', '\n']));

    let mut topics = sentences.next().unwrap_or_default().to_owned();
    topics.extend(sentences.filter(|sentence| !sends_elsewhere(sentence)));
    topics
}

fn sends_elsewhere(sentence: &str) -> bool {
    let sentence = sentence.trim_start().to_lowercase();

    REFUSALS.iter().any(|refusal| sentence.starts_with(refusal))
        || REFERRALS.iter().any(|referral| referral.matches(&sentence))
}

/// Comments in code blocks count too, since they say what the examples are about.
fn headings(body: &str) -> String {
    let later_starts = memchr::memmem::find_iter(body.as_bytes(), b"\n#").map(|end| end + 1);

    body.starts_with('#')
        .then_some(0)
        .into_iter()
        .chain(later_starts)
        .filter_map(|start| body[start..].split_inclusive('\n').next())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn refusals_and_referrals_are_no_topics() {
        let description = "Use for pages. Not for emails. For popups, see two.";

        assert_eq!(own_topics(description), "Use for pages. ");
    }

    #[test]
    fn a_referral_to_the_skill_itself_is_a_topic() {
        let description = "Use for pages. For popups, use this skill too.";

        assert_eq!(own_topics(description), description);
    }

    #[test]
    fn the_first_sentence_always_stays() {
        assert_eq!(own_topics("Never use tabs."), "Never use tabs.");
    }
}
