//! Rules about a skill's frontmatter as a whole, and its description.

use serde_json::Value;

use crate::lint::context::RuleContext;
use crate::lint::findings::Findings;
use crate::lint::fix::Fix;
use crate::model::skill::LONGEST_DESCRIPTION;
use crate::model::skill_file::SkillFile;
use crate::text::edit::Edit;
use crate::text::frontmatter::{self, FrontmatterSearch};
use crate::text::lines;
use crate::text::yaml::YamlProblem;

pub(crate) fn absent(_: &RuleContext<'_>, skill: &SkillFile, findings: &mut Findings<'_>) {
    if skill.split == FrontmatterSearch::Absent {
        let fix = add_frontmatter(skill);
        let message = "the file does not start with frontmatter, so clients skip it";
        findings.at_top(skill, message).with_fix(fix);
    }
}

pub(crate) fn unterminated(_: &RuleContext<'_>, skill: &SkillFile, findings: &mut Findings<'_>) {
    if skill.split == FrontmatterSearch::Unterminated {
        findings.at_top(skill, "the frontmatter is never closed");
    }
}

pub(crate) fn parse_error(_: &RuleContext<'_>, skill: &SkillFile, findings: &mut Findings<'_>) {
    if let Some(failure) = &skill.fields.failure
        && failure.problem != YamlProblem::TooDeep
    {
        let message = format!("the frontmatter is not valid: {}", failure.message);
        findings.at(skill, failure.span.clone(), message);
    }

    for key in ["name", "description"] {
        if let Some(Value::Array(_) | Value::Object(_)) = skill.fields.get(key) {
            let message = format!("`{key}` must be text, not a list or a map");
            findings.at_key(skill, key, message);
        }
    }
}

pub(crate) fn too_deep(_: &RuleContext<'_>, skill: &SkillFile, findings: &mut Findings<'_>) {
    if let Some(failure) = &skill.fields.failure
        && failure.problem == YamlProblem::TooDeep
    {
        let message = format!("the frontmatter is not read: {}", failure.message);
        findings.at(skill, failure.span.clone(), message);
    }
}

pub(crate) fn missing_description(
    _: &RuleContext<'_>,
    skill: &SkillFile,
    findings: &mut Findings<'_>,
) {
    if lacks_field(skill, "description") {
        let fix = add_description(skill);
        let message = "the skill has no description to be chosen by";
        findings.at_key(skill, "description", message).with_fix(fix);
    }
}

pub(crate) fn long_description(
    _: &RuleContext<'_>,
    skill: &SkillFile,
    findings: &mut Findings<'_>,
) {
    let Some(Value::String(description)) = skill.fields.get("description") else {
        return;
    };

    let length = description.trim().chars().count();
    if length > LONGEST_DESCRIPTION {
        let message = format!(
            "the description has {length} characters, and clients accept {LONGEST_DESCRIPTION}"
        );
        findings.at_key(skill, "description", message);
    }
}

/// Whether the skill has frontmatter in which `key` is absent or blank.
pub(super) fn lacks_field(skill: &SkillFile, key: &str) -> bool {
    let is_blank = match skill.fields.get(key) {
        None => true,
        Some(Value::String(text)) => text.trim().is_empty(),
        Some(_) => false,
    };

    matches!(skill.split, FrontmatterSearch::Found(_))
        && is_blank
        && !is_lost_to_parse_error(skill, key)
}

/// A key that a parse error may have kept from being read is not called missing.
fn is_lost_to_parse_error(skill: &SkillFile, key: &str) -> bool {
    skill.fields.failure.is_some()
        && (skill.fields.map.is_empty() || frontmatter::find(skill.text(), key).is_some())
}

/// Writes down the name and description that the index already uses.
fn add_frontmatter(skill: &SkillFile) -> Option<Fix> {
    let description = skill.description();
    let has_damaged_fence = skill.text().trim_start().starts_with("---");
    if description.is_empty() || has_damaged_fence {
        return None;
    }

    let block = frontmatter::set("", "name", &skill.name().into());
    let block = frontmatter::set(&block, "description", &description.into());
    let block = lines::with_ending(&block, lines::ending(skill.text()));
    Some(Fix::Edit(Edit::new(0..0, block)))
}

/// Writes down the description that the index takes from the body.
fn add_description(skill: &SkillFile) -> Option<Fix> {
    let description = skill.description();
    if description.is_empty() || skill.fields.failure.is_some() {
        return None;
    }

    let edit = frontmatter::edit_to_set(skill.text(), "description", &description.into());
    Some(Fix::Edit(edit))
}
