//! Setting a skill's description, triggers and category.

use anyhow::{Result, bail, ensure};
use serde_json::Value;

use super::skill::tidy_triggers;
use crate::change::plan::Plan;

use crate::model::skill::{LONGEST_DESCRIPTION, Skill};
use crate::model::skill_file::{KEY_PREFIXES, SkillFile, TRIGGER_KEYS};
use crate::project::snapshot::Snapshot;
use crate::text::document::Document;
use crate::text::field_change::{self, FieldChange};
use crate::text::fields::{self, Fields};
use crate::text::frontmatter::{self, FrontmatterSearch};
use crate::text::{prose, visible};

/// The one key for triggers whose string is a single phrase, and no list.
const SINGLE_TRIGGER: &str = "trigger";
/// New keys go under `metadata`, since the spec's validator rejects them at the top level.
const NEW_TRIGGERS: &str = "metadata.triggers";
const NEW_CATEGORY: &str = "metadata.category";

/// What the user wants changed.
pub(crate) struct NewFields<'a> {
    pub description: Option<&'a str>,
    pub added_triggers: &'a [String],
    pub removed_triggers: &'a [String],
    /// An empty one takes the key out.
    pub category: Option<&'a str>,
}

pub(crate) struct EditedSkill {
    /// As it was before.
    pub skill: Skill,
    /// The fields that now say something else.
    pub changed: Vec<&'static str>,
}

/// A SKILL.md on its way through the changes.
struct Draft<'a> {
    path: &'a str,
    text: String,
    notes: Vec<String>,
}

/// Finds the skill called `name`, and plans the changes to its frontmatter.
pub(crate) fn set(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    name: &str,
    new: &NewFields<'_>,
) -> Result<EditedSkill> {
    new.check()?;
    let skill = locate(snapshot, name)?;

    let mut changed = Vec::new();
    let mut notes = Vec::new();
    plan.edit(&skill.path, |text| {
        let mut draft = Draft::open(&skill.path, text)?;
        changed = draft.set(new)?;
        notes = draft.notes;

        Ok(if changed.is_empty() {
            text.to_owned()
        } else {
            draft.text
        })
    })?;

    for note in notes {
        plan.note(note);
    }
    Ok(EditedSkill { skill, changed })
}

/// The skill that `skill list` shows under this name; by its path, also one of ours that is shadowed.
fn locate(snapshot: &Snapshot<'_>, name: &str) -> Result<Skill> {
    let ours = snapshot.catalog()?;
    let winners = snapshot.namespaces()?.catalog;
    let skill = winners
        .locate(name)
        .or_else(|error| ours.locate(name).map_err(|_| error))?;

    ensure!(
        snapshot.is_inside_project(&skill.path),
        "{}: it lies outside the project; edit it there, or copy it in with `harness add-skill --from`",
        skill.path
    );
    Ok(skill)
}

impl NewFields<'_> {
    pub(crate) fn is_empty(&self) -> bool {
        self.description.is_none()
            && self.category.is_none()
            && self.added_triggers.is_empty()
            && self.removed_triggers.is_empty()
    }

    fn check(&self) -> Result<()> {
        if self.description.is_some_and(|text| text.trim().is_empty()) {
            bail!("the description is empty; say when to use the skill");
        }

        let mut triggers = self.added_triggers.iter().chain(self.removed_triggers);
        if triggers.any(|phrase| phrase.trim().is_empty()) {
            bail!("a trigger is empty; give a phrase that a user might say");
        }

        match self.category {
            None | Some("") => Ok(()),
            Some(category) => check_category(category),
        }
    }
}

/// It titles a page and names no folder, so any words will do.
fn check_category(category: &str) -> Result<()> {
    let is_title =
        |part: &str| part.contains(char::is_alphanumeric) && !part.contains(visible::is_control);

    ensure!(
        category.split('/').all(is_title),
        "`{}` can't be a category; give words on one line, such as `ops` or `ops/cloud`",
        visible::line(category)
    );
    Ok(())
}

impl<'a> Draft<'a> {
    /// A file without frontmatter gets the name and description that it has gone by.
    fn open(path: &'a str, text: &str) -> Result<Self> {
        field_change::changeable(text)?;
        let mut draft = Self {
            path,
            text: text.to_owned(),
            notes: Vec::new(),
        };

        let file = draft.file()?;
        if file.split == FrontmatterSearch::Absent {
            for (key, value) in [("name", file.name()), ("description", file.description())] {
                draft.text = frontmatter::set(&draft.text, key, &value.into());
            }
        }
        Ok(draft)
    }

    /// Returns the names of the fields that changed.
    fn set(&mut self, new: &NewFields<'_>) -> Result<Vec<&'static str>> {
        let mut changed = Vec::new();

        let before = self.text.clone();
        if let Some(description) = new.description {
            self.set_description(description)?;
        }
        changed.extend((self.text != before).then_some("description"));

        let before = self.text.clone();
        self.set_triggers(new)?;
        changed.extend((self.text != before).then_some("triggers"));

        let before = self.text.clone();
        if let Some(category) = new.category {
            self.set_category(category)?;
        }
        changed.extend((self.text != before).then_some("category"));

        Ok(changed)
    }

    fn set_description(&mut self, description: &str) -> Result<()> {
        let length = description.trim().chars().count();
        if length > LONGEST_DESCRIPTION {
            self.notes.push(format!(
                "the description has {length} characters, and clients accept \
                 {LONGEST_DESCRIPTION}; shorten it"
            ));
        }

        // A block scalar ends in a line break that nobody types.
        let old = Fields::of(&self.text).text("description");
        if old.is_some_and(|old| old.strip_suffix('\n') == Some(description)) {
            return Ok(());
        }
        self.change("description", &FieldChange::Set(description.into()))
    }

    fn set_triggers(&mut self, new: &NewFields<'_>) -> Result<()> {
        let added = tidy_triggers(new.added_triggers);

        // Adding comes first, so that a list whose phrases are all replaced keeps its place.
        for phrase in &added {
            self.add_trigger(phrase)?;
        }
        for phrase in tidy_triggers(new.removed_triggers) {
            self.remove_trigger(&phrase)?;
        }
        // A phrase that is both removed and added gets the new spelling.
        added.iter().try_for_each(|phrase| self.add_trigger(phrase))
    }

    fn add_trigger(&mut self, phrase: &str) -> Result<()> {
        if self.has_trigger(phrase)? {
            return Ok(());
        }

        let fields = Fields::of(&self.text);
        let key = trigger_keys()
            .filter(|key| is_phrases(&fields, key))
            .min_by_key(|key| fields.list(key).is_empty())
            .unwrap_or(NEW_TRIGGERS);

        let mut phrases = fields.list(key);
        phrases.push(phrase.to_owned());

        let how = match fields.get(key) {
            Some(Value::Array(_)) => FieldChange::Append(phrase.into()),
            Some(Value::Object(_)) => bail!("`{key}` is a map; add the trigger by hand"),
            _ if key == SINGLE_TRIGGER => FieldChange::Set(match fields.text(key) {
                Some(old) => vec![old.trim(), phrase].into(),
                None => phrase.into(),
            }),
            Some(Value::String(old)) => FieldChange::Set(fields::joined_like(old, &phrases).into()),
            _ => FieldChange::Set(fields::joined(&phrases).into()),
        };
        self.change(key, &how)
    }

    fn remove_trigger(&mut self, phrase: &str) -> Result<()> {
        if !self.has_trigger(phrase)? {
            self.notes.push(format!(
                "\"{phrase}\" is not among its triggers; `harness skill show` lists them"
            ));
            return Ok(());
        }

        for key in trigger_keys() {
            while let Some(how) = removal(&Fields::of(&self.text), key, phrase) {
                self.change(key, &how)?;
            }
        }

        ensure!(
            !self.has_trigger(phrase)?,
            "the trigger \"{phrase}\" is not in a plain list; remove it by hand"
        );
        Ok(())
    }

    fn set_category(&mut self, category: &str) -> Result<()> {
        let fields = Fields::of(&self.text);
        let mut keys = KEY_PREFIXES
            .iter()
            .map(|prefix| format!("{prefix}category"))
            .filter(|key| fields.has(key));

        if category.is_empty() {
            return keys.try_for_each(|key| self.change(&key, &FieldChange::Remove));
        }

        // The first with a value is the one that is read.
        let key = keys.min_by_key(|key| fields.list(key).is_empty());
        let key = key.as_deref().unwrap_or(NEW_CATEGORY);
        self.change(key, &FieldChange::Set(category.into()))
    }

    fn change(&mut self, key: &str, how: &FieldChange) -> Result<()> {
        self.text = field_change::change(&self.text, key, how)?;
        Ok(())
    }

    fn has_trigger(&self, phrase: &str) -> Result<bool> {
        let known = self.file()?.triggers();

        Ok(known.iter().any(|known| is_same_phrase(known, phrase)))
    }

    fn file(&self) -> Result<SkillFile> {
        let document = Document::decode(self.text.clone().into_bytes())?;

        Ok(SkillFile::new(self.path, document))
    }
}

fn trigger_keys() -> impl Iterator<Item = &'static str> {
    TRIGGER_KEYS.into_iter().chain([SINGLE_TRIGGER])
}

/// Whether `key` is there, and holds phrases or nothing. Some skills keep a structure in it.
fn is_phrases(fields: &Fields, key: &str) -> bool {
    match fields.get(key) {
        Some(Value::Array(items)) => !items.iter().any(Value::is_object),
        Some(value) => value.is_string(),
        None => fields.has(key),
    }
}

/// The change that takes `phrase` out of `key` once. `None` if it isn't there.
fn removal(fields: &Fields, key: &str, phrase: &str) -> Option<FieldChange> {
    match fields.get(key)? {
        Value::Array(items) => items
            .iter()
            .map(|item| fields::scalar_text(item).unwrap_or_default())
            .position(|item| is_same_phrase(&item, phrase))
            .map(FieldChange::RemoveItem),
        Value::String(list) if key != SINGLE_TRIGGER => {
            let mut phrases = fields.list(key);
            let position = phrases
                .iter()
                .position(|known| is_same_phrase(known, phrase))?;
            phrases.remove(position);

            Some(if phrases.is_empty() {
                FieldChange::Remove
            } else {
                FieldChange::Set(fields::joined_like(list, &phrases).into())
            })
        }
        _ => is_same_phrase(&fields.text(key)?, phrase).then_some(FieldChange::Remove),
    }
}

fn is_same_phrase(one: &str, other: &str) -> bool {
    prose::one_line(one).to_lowercase() == prose::one_line(other).to_lowercase()
}
