//! One SKILL.md, read whole.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::name;
use super::skill::{Flow, Naming, Skill};
use crate::text::document::Document;
use crate::text::fields::Fields;
use crate::text::frontmatter::{self, FrontmatterSearch};
use crate::text::placeholder::is_placeholder;
use crate::text::yaml::YamlProblem;
use crate::text::{paths, prose};

/// The keys that identify a skill.
const ESSENTIAL_KEYS: [&str; 2] = ["name", "description"];

/// Where triggers may be listed, besides `trigger`.
pub(crate) const TRIGGER_KEYS: [&str; 3] =
    ["triggers", "metadata.triggers", "metadata.hermes.triggers"];
/// Keys that `skill show` gives a field of their own.
const OWN_KEYS: [&str; 4] = ["name", "description", "allowed-tools", "model"];
/// Where a key may stand: at the top level, or below one of the others.
/// The spec allows few keys at the top level, so `skill set` puts a new one under `metadata`.
pub(crate) const KEY_PREFIXES: [&str; 3] = ["", "metadata.", "metadata.hermes."];
/// Words in the heading of a section that says when to use the skill.
const TRIGGER_HEADINGS: [&str; 11] = [
    "trigger",
    "when to",
    "use when",
    "触发",
    "觸發",
    "何时",
    "何時",
    "使用场景",
    "タイミング",
    "когда",
    "триггер",
];

/// The text of a SKILL.md, with its frontmatter found and parsed.
#[derive(Debug)]
pub(crate) struct SkillFile {
    pub path: String,
    pub document: Document,
    pub split: FrontmatterSearch,
    pub fields: Fields,
}

/// Why a skill can't be indexed, under the id of the lint rule that reports it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Skipped {
    pub path: String,
    pub rule: String,
    pub message: String,
}

impl Skipped {
    pub(crate) fn new(path: &str, rule: &str, message: impl ToString) -> Self {
        Self {
            path: path.to_owned(),
            rule: rule.to_owned(),
            message: message.to_string(),
        }
    }

    /// For a file or folder that can't be read at all.
    pub(crate) fn unreadable(path: &str, cause: impl ToString) -> Self {
        Self::new(path, "file-unreadable", cause)
    }
}

impl SkillFile {
    pub(crate) fn new(path: &str, document: Document) -> Self {
        let split = frontmatter::split(&document.text);
        let fields = match &split {
            FrontmatterSearch::Found(block) => Fields::read(&document.text, block),
            _ => Fields::default(),
        };

        Self {
            path: path.to_owned(),
            document,
            split,
            fields,
        }
    }

    pub(crate) fn text(&self) -> &str {
        &self.document.text
    }

    /// The text after the frontmatter.
    pub(crate) fn body(&self) -> &str {
        &self.text()[self.body_start()..]
    }

    /// Where the body starts in the file's text.
    pub(crate) fn body_start(&self) -> usize {
        match &self.split {
            FrontmatterSearch::Found(block) => block.body,
            _ => 0,
        }
    }

    pub(crate) fn folder_name(&self) -> &str {
        paths::file_name(paths::parent(&self.path))
    }

    /// The name as written, usable or not.
    pub(crate) fn declared_name(&self) -> Option<String> {
        match self.fields.get("name") {
            // YAML would turn `1.10` into 1.1.
            Some(Value::Number(_)) => self.unparsed_name().map(str::to_owned),
            _ => self.fields.text("name").map(|name| name.trim().to_owned()),
        }
    }

    /// The declared name if it is usable, else the folder's.
    pub(crate) fn name(&self) -> String {
        self.declared_name()
            .filter(|name| name::unusable(name).is_none() && is_filled(name))
            .unwrap_or_else(|| self.folder_name().to_owned())
    }

    /// The declared description, else the trigger section, else the first paragraph.
    pub(crate) fn description(&self) -> String {
        match self.fields.text("description") {
            Some(declared) if is_filled(&declared) => declared,
            _ => prose::shorten(&self.substitute_description().unwrap_or_default(), 120),
        }
    }

    /// The phrases under `trigger`, then the new ones under the other keys for triggers.
    pub(crate) fn triggers(&self) -> Vec<String> {
        let mut phrases = match self.fields.text("trigger") {
            Some(phrase) => vec![phrase.trim().to_owned()],
            None => self.fields.list("trigger"),
        };

        for phrase in TRIGGER_KEYS.iter().flat_map(|key| self.fields.list(key)) {
            if !phrases.contains(&phrase) {
                phrases.push(phrase);
            }
        }

        phrases
    }

    /// The value of `key` at the top level, under `metadata` or under `metadata.hermes`.
    pub(crate) fn listed(&self, key: &str) -> Vec<String> {
        KEY_PREFIXES
            .iter()
            .map(|prefix| self.fields.list(&format!("{prefix}{key}")))
            .find(|list| !list.is_empty())
            .unwrap_or_default()
    }

    pub(crate) fn allowed_tools(&self) -> Vec<String> {
        match self.fields.get("allowed-tools") {
            Some(Value::String(text)) => split_tools(text),
            _ => self.fields.list("allowed-tools"),
        }
    }

    /// The frontmatter without the keys that `skill show` gives a field of their own.
    pub(crate) fn extra(&self) -> Map<String, Value> {
        let mut extra = self.fields.map.clone();
        extra.retain(|key, _| !OWN_KEYS.contains(&key.as_str()));
        extra
    }

    pub(crate) fn flow(&self) -> Flow {
        let mut on_failure = Vec::new();
        for route in self.fields.list("metadata.on-failure") {
            let (cause, skill) = route.split_once('=').unwrap_or(("", &route));
            on_failure.push((cause.trim().to_owned(), skill.trim().to_owned()));
        }

        Flow {
            next: self.fields.list("metadata.next"),
            on_failure,
            max_rounds: self.fields.text("metadata.max-rounds"),
        }
    }

    /// What is kept of this file once it has been read, or why it can't be indexed.
    pub(crate) fn summary(&self) -> Result<Skill, Skipped> {
        self.check_frontmatter()?;

        Ok(Skill {
            name: self.name(),
            description: self.description(),
            path: self.path.clone(),
            declared_category: self
                .listed("category")
                .into_iter()
                .find(|category| is_filled(category)),
            flow: self.flow(),
            is_manual: self.is_manual(),
            is_unfilled: self.is_unfilled(),
            naming: self.naming(),
            hash: Skill::hash_of(self.text()),
            ..Skill::default()
        })
    }

    /// A real name beside a description of `TODO` is a draft, and no template.
    pub(crate) fn naming(&self) -> Naming {
        let declared = self.declared_name().unwrap_or_default();
        let has_placeholder = || ESSENTIAL_KEYS.iter().any(|key| self.has_placeholder(key));

        match Naming::of(&declared, self.folder_name()) {
            Naming::Other if has_placeholder() => Naming::Placeholder,
            naming => naming,
        }
    }

    /// It looks at the text, since YAML reads `{{name}}` as a map and `[name]` as a list.
    fn has_placeholder(&self, key: &str) -> bool {
        frontmatter::find(self.text(), key).is_some_and(|entry| {
            let value = &self.text()[entry.colon.end..entry.end];
            is_placeholder(value) || key == "name" && value.contains(['{', '[', '<', '$'])
        })
    }

    /// Broken frontmatter hides a skill only if its name or description can't be read from it.
    fn check_frontmatter(&self) -> Result<(), Skipped> {
        if self.split == FrontmatterSearch::Unterminated {
            return Err(Skipped::new(
                &self.path,
                "skill-unterminated-frontmatter",
                "the frontmatter is never closed; end it with a line of `---`",
            ));
        }

        let Some(failure) = &self.fields.failure else {
            return Ok(());
        };
        if ESSENTIAL_KEYS
            .iter()
            .all(|key| self.fields.get(key).is_some())
        {
            return Ok(());
        }

        let rule = match failure.problem {
            YamlProblem::TooDeep => "skill-too-deep",
            _ => "skill-parse-error",
        };
        let message = format!(
            "the frontmatter can't be read: {}; correct it",
            failure.message
        );
        Err(Skipped::new(&self.path, rule, message))
    }

    /// The first word after `name:` in the text itself.
    fn unparsed_name(&self) -> Option<&str> {
        let entry = frontmatter::find(self.text(), "name")?;
        let value = &self.text()[entry.colon.end..entry.end];

        value.split_whitespace().next()
    }

    /// What stands in where `description` is missing, is a list, or is still the template's.
    fn substitute_description(&self) -> Option<String> {
        let listed = self.fields.list("description").join(" ");
        if !listed.is_empty() && is_filled(&listed) {
            return Some(listed);
        }

        if let Some(opening) = prose::section_opening(self.text(), is_trigger_heading)
            && is_filled(&opening)
        {
            return Some(opening);
        }

        prose::first_paragraph(self.text()).filter(|paragraph| is_filled(paragraph))
    }

    fn is_unfilled(&self) -> bool {
        ESSENTIAL_KEYS
            .iter()
            .filter_map(|key| self.fields.text(key))
            .any(|value| !is_filled(&value))
    }

    fn is_manual(&self) -> bool {
        let Some(value) = self.fields.text("disable-model-invocation") else {
            return false;
        };

        matches!(value.trim().to_lowercase().as_str(), "true" | "yes" | "on")
    }
}

/// Whether no blank of a template is left in `text`.
fn is_filled(text: &str) -> bool {
    !prose::has_template_blank(text)
}

fn is_trigger_heading(title: &str) -> bool {
    TRIGGER_HEADINGS.iter().any(|word| title.contains(word))
}

/// Splits at commas and spaces, except inside parentheses as in `Bash(git add:*)`.
fn split_tools(text: &str) -> Vec<String> {
    let mut depth = 0_usize;
    let tools = text.split(|character: char| {
        match character {
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && (character == ',' || character.is_whitespace())
    });

    tools
        .filter(|tool| !tool.is_empty())
        .map(str::to_owned)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn skill_file(text: &str) -> SkillFile {
        let document = Document::decode(text.into()).unwrap();
        SkillFile::new("Agent/skills/deploy/SKILL.md", document)
    }

    #[test]
    fn a_name_that_looks_like_a_number_keeps_its_digits() {
        assert_eq!(skill_file("---\nname: 1.10\n---\n").name(), "1.10");
    }

    #[test]
    fn an_unusable_name_gives_way_to_the_folders() {
        assert_eq!(skill_file("---\nname: a/b\n---\n").name(), "deploy");
    }

    #[test]
    fn the_trigger_section_stands_in_for_a_missing_description() {
        let file = skill_file("# Deploy\n\nAn aside.\n\n## When to use\n\nBefore a release.\n");

        assert_eq!(file.description(), "Before a release.");
    }

    #[test]
    fn a_space_inside_parentheses_separates_no_tools() {
        let tools = split_tools("Read, Bash(git add:*) Edit");

        assert_eq!(tools, ["Read", "Bash(git add:*)", "Edit"]);
    }
}
