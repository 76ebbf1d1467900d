//! The strict rules of the Agent Skills spec, which `lint --spec` switches on.

use serde_json::Value;

use crate::lint::context::RuleContext;
use crate::lint::findings::Findings;
use crate::model::name;
use crate::model::skill::LONGEST_DESCRIPTION;
use crate::model::skill_file::SkillFile;

pub(super) const SPEC_KEYS: [&str; 6] = [
    "name",
    "description",
    "license",
    "compatibility",
    "metadata",
    "allowed-tools",
];
/// In characters.
const LONGEST_COMPATIBILITY: usize = 500;

pub(crate) fn violations(_: &RuleContext<'_>, skill: &SkillFile, findings: &mut Findings<'_>) {
    for (key, value) in &skill.fields.map {
        if let Some(message) = field_violation(key, value) {
            findings.at_key(skill, key, message);
        }
    }

    if let Some(message) = name_violation(skill) {
        findings.at_key(skill, "name", message);
    }

    if let Some(repair) = skill.fields.repairs.first() {
        let message = "the spec wants valid YAML with lower-case keys";
        findings.at_key(skill, &repair.key, message);
    }
}

fn field_violation(key: &str, value: &Value) -> Option<String> {
    if !SPEC_KEYS.contains(&key) {
        return Some(format!(
            "the spec has no key `{key}`; move it under `metadata`"
        ));
    }

    match (key, value) {
        ("metadata", Value::Object(map)) if map.values().all(Value::is_string) => None,
        ("metadata", _) => Some("the spec wants `metadata` to map keys to strings".to_owned()),
        (_, Value::String(text)) => length_violation(key, text.chars().count()),
        _ => Some(format!("the spec wants `{key}` to be a string")),
    }
}

fn length_violation(key: &str, length: usize) -> Option<String> {
    let allowed = match key {
        "name" if length > name::LONGEST => format!("a name of {}", name::LONGEST),
        "description" if length > LONGEST_DESCRIPTION => {
            format!("a description of {LONGEST_DESCRIPTION}")
        }
        "compatibility" if length > LONGEST_COMPATIBILITY => {
            format!("`compatibility` {LONGEST_COMPATIBILITY}")
        }
        _ => return None,
    };

    Some(format!("the spec allows {allowed} characters"))
}

fn name_violation(skill: &SkillFile) -> Option<&'static str> {
    let declared = skill.declared_name()?;

    if name::to_kebab(&declared) != declared {
        Some("the spec wants a name of lower-case letters, digits and single hyphens")
    } else if declared != skill.folder_name() {
        Some("the spec wants the name to be the folder's")
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn metadata_may_hold_only_strings() {
        assert!(field_violation("metadata", &json!({ "version": "1" })).is_none());
        assert!(field_violation("metadata", &json!({ "version": 1 })).is_some());
    }

    #[test]
    fn lengths_are_counted_in_characters() {
        assert_eq!(field_violation("name", &json!("中".repeat(64))), None);
        assert_eq!(
            field_violation("name", &json!("中".repeat(65))).as_deref(),
            Some("the spec allows a name of 64 characters")
        );
    }
}
