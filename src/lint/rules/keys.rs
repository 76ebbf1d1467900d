//! Rules about frontmatter keys that harness does not know.

use super::spec::SPEC_KEYS;
use crate::lint::context::RuleContext;
use crate::lint::findings::Findings;
use crate::model::name;
use crate::model::skill_file::SkillFile;

/// The known keys beyond those of the Agent Skills spec.
const EXTENSION_KEYS: [&str; 6] = [
    "model",
    "triggers",
    "trigger",
    "argument-hint",
    "user-invocable",
    "disable-model-invocation",
];
/// Real keys that happen to lie one letter from a known one.
const LOOK_ALIKES: [&str; 6] = [
    "mode",
    "models",
    "names",
    "licence",
    "user-invokable",
    "game",
];

pub(crate) fn typo(_: &RuleContext<'_>, skill: &SkillFile, findings: &mut Findings<'_>) {
    for key in unknown_keys(skill).filter(|key| !LOOK_ALIKES.contains(key)) {
        let candidates = SPEC_KEYS
            .into_iter()
            .chain(EXTENSION_KEYS)
            .filter(|known| could_be_typo(key, known) && !skill.fields.map.contains_key(*known));

        if let Some(meant) = name::closest(key, candidates) {
            let message = format!("`{key}` is ignored; it looks like a slip for `{meant}`");
            findings.at_key(skill, key, message);
        }
    }
}

pub(crate) fn unknown(_: &RuleContext<'_>, skill: &SkillFile, findings: &mut Findings<'_>) {
    for key in unknown_keys(skill) {
        let message = format!("`{key}` is kept, but means nothing to harness");
        findings.at_key(skill, key, message);
    }
}

fn unknown_keys(skill: &SkillFile) -> impl Iterator<Item = &str> {
    let keys = skill.fields.map.keys().map(String::as_str);
    keys.filter(|key| !SPEC_KEYS.contains(key) && !EXTENSION_KEYS.contains(key))
}

/// A quick test that spares most keys the edit distance: a typo rarely touches both ends.
fn could_be_typo(key: &str, known: &str) -> bool {
    let shares_an_end = key.starts_with(&known[..1]) || key.ends_with(&known[known.len() - 1..]);
    shares_an_end && known.len().abs_diff(key.len()) <= 2
}
