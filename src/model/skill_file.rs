//! One SKILL.md, read whole.

use serde_json::{Map, Value};

use super::name;
use super::skill::{Flow, Skill};
use crate::text::document::Document;
use crate::text::fields::Fields;
use crate::text::frontmatter::{self, Split};
use crate::text::yaml::Problem;
use crate::text::{paths, prose};

const TRIGGER_KEYS: [&str; 3] = ["triggers", "metadata.triggers", "metadata.hermes.triggers"];
/// Keys that `skill show` gives a field of their own.
const OWN_KEYS: [&str; 4] = ["name", "description", "allowed-tools", "model"];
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

#[derive(Debug)]
pub(crate) struct SkillFile {
    pub path: String,
    pub document: Document,
    pub split: Split,
    pub fields: Fields,
}

/// Why a skill can't be indexed, under the id of the lint rule that reports it.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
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
}

impl SkillFile {
    pub(crate) fn new(path: &str, document: Document) -> Self {
        let split = frontmatter::split(&document.text);
        let fields = match &split {
            Split::Found(block) => Fields::read(&document.text, block),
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

    pub(crate) fn body(&self) -> &str {
        match &self.split {
            Split::Found(block) => &self.text()[block.body..],
            _ => self.text(),
        }
    }

    pub(crate) fn folder_name(&self) -> &str {
        paths::file_name(paths::parent(&self.path))
    }

    /// The name as written, usable or not.
    pub(crate) fn declared_name(&self) -> Option<String> {
        let written = || {
            let entry = frontmatter::find(self.text(), "name")?;
            self.text()[entry.colon.end..entry.end]
                .split_whitespace()
                .next()
                .map(str::to_owned)
        };
        match self.fields.get("name") {
            // YAML would turn `1.10` into 1.1.
            Some(Value::Number(_)) => written(),
            _ => self.fields.text("name").map(|name| name.trim().to_owned()),
        }
    }

    pub(crate) fn name(&self) -> String {
        let usable = self
            .declared_name()
            .filter(|name| name::unusable(name).is_none() && !prose::has_template_blank(name));
        usable.unwrap_or_else(|| self.folder_name().to_owned())
    }

    /// The declared description, else the trigger section, else the first paragraph.
    pub(crate) fn description(&self) -> String {
        let is_filled = |text: &String| !prose::has_template_blank(text);
        if let Some(declared) = self.fields.text("description").filter(is_filled) {
            return declared;
        }

        let listed = self.fields.list("description").join(" ");
        let is_trigger = |title: &str| TRIGGER_HEADINGS.iter().any(|word| title.contains(word));
        let found = Some(listed)
            .filter(|listed| !listed.is_empty() && is_filled(listed))
            .or_else(|| prose::section_opening(self.text(), is_trigger).filter(is_filled))
            .or_else(|| prose::first_paragraph(self.text()).filter(is_filled));
        prose::shorten(&found.unwrap_or_default(), 120)
    }

    fn is_unfilled(&self) -> bool {
        let has_blank = |key: &&str| {
            self.fields
                .text(key)
                .is_some_and(|value| prose::has_template_blank(&value))
        };
        ["name", "description"].iter().any(has_blank)
    }

    fn is_manual(&self) -> bool {
        let value = self
            .fields
            .text("disable-model-invocation")
            .unwrap_or_default();
        ["true", "yes", "on"].contains(&value.trim().to_lowercase().as_str())
    }

    pub(crate) fn triggers(&self) -> Vec<String> {
        let single = self
            .fields
            .text("trigger")
            .map(|phrase| vec![phrase.trim().to_owned()]);
        let mut phrases = single.unwrap_or_else(|| self.fields.list("trigger"));
        for phrase in TRIGGER_KEYS.iter().flat_map(|key| self.fields.list(key)) {
            if !phrases.contains(&phrase) {
                phrases.push(phrase);
            }
        }
        phrases
    }

    /// The value of `key` at the top level, under `metadata` or under `metadata.hermes`.
    pub(crate) fn listed(&self, key: &str) -> Vec<String> {
        let places = ["", "metadata.", "metadata.hermes."];
        let mut lists = places
            .iter()
            .map(|place| self.fields.list(&format!("{place}{key}")));
        lists.find(|list| !list.is_empty()).unwrap_or_default()
    }

    pub(crate) fn allowed_tools(&self) -> Vec<String> {
        match self.fields.get("allowed-tools") {
            Some(Value::String(text)) => split_tools(text),
            _ => self.fields.list("allowed-tools"),
        }
    }

    pub(crate) fn extra(&self) -> Map<String, Value> {
        let mut extra = self.fields.map.clone();
        extra.retain(|key, _| !OWN_KEYS.contains(&key.as_str()));
        extra
    }

    pub(crate) fn flow(&self) -> Flow {
        let route = |route: &String| {
            let (cause, skill) = route.split_once('=').unwrap_or(("", route));
            (cause.trim().to_owned(), skill.trim().to_owned())
        };
        Flow {
            next: self.fields.list("metadata.next"),
            on_failure: self
                .fields
                .list("metadata.on-failure")
                .iter()
                .map(route)
                .collect(),
            max_rounds: self.fields.text("metadata.max-rounds"),
        }
    }

    /// Broken frontmatter hides a skill only if its name and description can't be told.
    pub(crate) fn summary(&self) -> Result<Skill, Skipped> {
        if self.split == Split::Unterminated {
            let message = "the frontmatter is never closed; end it with a line of `---`";
            return Err(Skipped::new(
                &self.path,
                "skill-unterminated-frontmatter",
                message,
            ));
        }
        if let Some(failure) = &self.fields.failure
            && ["name", "description"]
                .iter()
                .any(|key| self.fields.get(key).is_none())
        {
            let too_deep = failure.problem == Problem::TooDeep;
            let rule = if too_deep {
                "skill-too-deep"
            } else {
                "skill-parse-error"
            };
            let message = format!(
                "the frontmatter can't be read: {}; correct it",
                failure.message
            );
            return Err(Skipped::new(&self.path, rule, message));
        }
        Ok(Skill {
            name: self.name(),
            description: self.description(),
            path: self.path.clone(),
            flow: self.flow(),
            is_manual: self.is_manual(),
            is_unfilled: self.is_unfilled(),
            hash: xxhash_rust::xxh3::xxh3_64(self.text().as_bytes()),
            ..Skill::default()
        })
    }
}

/// Splits at commas and spaces, except inside parentheses as in `Bash(git add:*)`.
fn split_tools(text: &str) -> Vec<String> {
    let mut depth = 0_usize;
    let separates = |character: char| {
        match character {
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && (character == ',' || character.is_whitespace())
    };
    text.split(separates)
        .filter(|tool| !tool.is_empty())
        .map(str::to_owned)
        .collect()
}
