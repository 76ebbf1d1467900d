//! What an agent would like to remember, waiting for the user's word.

use anyhow::{Context, Result, bail};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Draft, Memory, gates, write};
use crate::change::diff;
use crate::change::plan::Plan;
use crate::model::skill::Layer;
use crate::model::skill_file::SkillFile;
use crate::model::{entry, layout, name};
use crate::project::cache;
use crate::project::snapshot::Snapshot;
use crate::project::tree::Tree;
use crate::scaffold::skill;
use crate::text::document::Document;
use crate::text::{frontmatter, merge, paths, visible};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Proposal {
    pub id: String,
    pub time: Timestamp,
    #[serde(flatten)]
    pub subject: Subject,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(crate) enum Subject {
    Entry {
        persona: String,
        /// It was proposed although it repeats an entry.
        #[serde(default)]
        forced: bool,
        #[serde(flatten)]
        draft: Draft,
    },
    Skill {
        name: String,
        text: String,
        /// The SKILL.md that the change was drafted against; none for a new skill.
        base: Option<String>,
        #[serde(default)]
        reason: String,
    },
}

pub(crate) fn count(tree: &dyn Tree) -> Result<usize> {
    Ok(files(tree)?.len())
}

/// The oldest first, and the errors of those that can't be read.
pub(crate) fn waiting(tree: &dyn Tree) -> (Vec<Proposal>, Vec<anyhow::Error>) {
    let files = match files(tree) {
        Ok(files) => files,
        Err(error) => return (Vec::new(), vec![error]),
    };

    let mut proposals = Vec::new();
    let mut errors = Vec::new();
    for file in files {
        match tree.toml::<Proposal>(&paths::child(layout::PROPOSALS, &file)) {
            // The file's name is the id: it becomes a path again when the proposal is settled.
            Ok(found) => proposals.extend(found.map(|it| Proposal {
                id: file.trim_end_matches(".toml").to_owned(),
                ..it
            })),
            Err(error) => errors.push(error),
        }
    }
    proposals.sort_by(|a, b| (a.time, &a.id).cmp(&(b.time, &b.id)));
    (proposals, errors)
}

/// Returns its id, which comes from its content so that two branches never clash.
pub(crate) fn file(plan: &mut Plan<'_>, subject: Subject, time: Timestamp) -> Result<String> {
    let hash = cache::key_of(&serde_json::to_string(&subject)?);
    let proposal = Proposal {
        id: format!("P-{:08x}", hash as u32),
        time,
        subject,
    };
    plan.write_toml(&proposal.path(), &proposal)?;
    Ok(proposal.id)
}

pub(crate) fn for_skill(
    snapshot: &Snapshot<'_>,
    typed: &str,
    text: &str,
    reason: &str,
) -> Result<Subject> {
    let known = snapshot.catalog()?.find(typed).ok();
    if known.is_some_and(|skill| skill.layer == Layer::Isolation) {
        bail!("`{typed}` is isolated; `harness skill release` ends that");
    }
    if known.is_none() {
        name::check_new("skill", typed)?;
    }
    let name = known.map_or_else(|| name::to_kebab(typed), |skill| skill.name.clone());
    let draft = SkillFile::new(
        &paths::child(&name, layout::SKILL_FILE),
        Document::utf8(text),
    );
    let summary = draft
        .summary()
        .map_err(|skipped| anyhow::anyhow!("the draft: {}", skipped.message))?;
    let mut text = text.to_owned();
    for (key, value) in [("name", &name), ("description", &summary.description)] {
        if draft.fields.text(key).as_ref() != Some(value) {
            text = frontmatter::set(&text, key, &value.as_str().into());
        }
    }
    let base = known
        .map(|skill| snapshot.tree.text(&skill.path))
        .transpose()?
        .flatten();
    if base.as_ref() == Some(&text) {
        bail!("the draft is the same as the skill `{name}`; change something first");
    }
    Ok(Subject::Skill {
        name,
        text,
        base,
        reason: reason.to_owned(),
    })
}

/// The numbers of the entries of `persona` that waiting proposals would supersede.
pub(crate) fn superseded_numbers(tree: &dyn Tree, persona: &str) -> Vec<u64> {
    let (proposals, _) = waiting(tree);

    let ids = proposals
        .into_iter()
        .filter_map(|proposal| match proposal.subject {
            Subject::Entry {
                persona: owner,
                draft,
                ..
            } if owner == persona => draft.supersedes,
            _ => None,
        });
    ids.filter_map(|id| entry::number_of(&id)).collect()
}

/// Keeps a persona's proposals with it through a rename.
pub(crate) fn readdress(plan: &mut Plan<'_>, old: &str, new: &str) -> Result<()> {
    let (proposals, unreadable) = waiting(plan.tree());
    for error in unreadable {
        plan.note(format!("a proposal may still name `{old}`: {error:#}"));
    }

    for mut proposal in proposals {
        if let Subject::Entry { persona, .. } = &mut proposal.subject
            && persona == old
        {
            new.clone_into(persona);
            plan.write_toml(&proposal.path(), &proposal)?;
        }
    }
    Ok(())
}

impl Proposal {
    /// What the user decides on: the entry's fields, or the skill's diff.
    pub(crate) fn describe(&self) -> String {
        match &self.subject {
            Subject::Entry { persona, draft, .. } => {
                let replaces = draft
                    .supersedes
                    .as_ref()
                    .map(|old| format!(", superseding {old}"));
                let heading = format!(
                    "{}: an entry for {persona}{}",
                    self.id,
                    replaces.unwrap_or_default()
                );

                let mut text = format!("{}\n", visible::line(&heading));
                for (label, value) in [
                    ("Category", &draft.category),
                    ("Trigger", &draft.trigger),
                    ("Content", &draft.content),
                    ("Reason", &draft.reason),
                ] {
                    text += &format!("  {label}: {}\n", visible::indented(value, "    "));
                }
                text
            }
            Subject::Skill {
                name,
                text,
                base,
                reason,
            } => {
                let (what, file) = (
                    if base.is_some() {
                        "a change to the skill"
                    } else {
                        "a new skill,"
                    },
                    paths::child(name, layout::SKILL_FILE),
                );
                let heading = format!("{}: {what} `{name}`. {reason}", self.id);
                format!(
                    "{}\n{}",
                    visible::indented(heading.trim_end(), "    "),
                    diff::unified(&file, base.as_deref().unwrap_or_default(), &file, text)
                )
            }
        }
    }

    /// Carries it out and says what came of it.
    pub(crate) fn accept(&self, snapshot: &Snapshot<'_>, plan: &mut Plan<'_>) -> Result<String> {
        let outcome = match &self.subject {
            Subject::Entry {
                persona,
                forced,
                draft,
            } => {
                let memory = Memory::load(plan.tree(), snapshot.persona(Some(persona))?)?;
                gates::check_form(snapshot.tree, &memory, draft)?;
                match gates::duplicate(&memory, &[], draft).filter(|_| !forced) {
                    Some((id, _)) => bail!(
                        "{id} says the same by now; reject this one, or accept it with `--force`"
                    ),
                    None => write::add(
                        plan,
                        &memory,
                        draft,
                        snapshot.environment.today(),
                        snapshot.language(),
                    )?,
                }
            }
            Subject::Skill {
                name,
                text,
                base: None,
                ..
            } => {
                name::check_new("skill", name)?;
                let path = paths::child(
                    &skill::free_folder(&snapshot.after(plan)?, name, "")?,
                    layout::SKILL_FILE,
                );
                plan.write(&path, text.as_str()).map(|()| path)?
            }
            Subject::Skill {
                name,
                text,
                base: Some(base),
                ..
            } => {
                let path = snapshot.catalog()?.find(name)?.path.clone();
                plan.edit(&path, |current| {
                    let merged = Some(merge::merge(base, current, text)).filter(|it| !it.has_conflicts);
                    Ok(merged.context("the same lines have changed since this was proposed; reject it and ask for a new one")?.text)
                })?;
                path
            }
        };
        self.discard(plan).map(|()| outcome)
    }

    pub(crate) fn discard(&self, plan: &mut Plan<'_>) -> Result<()> {
        plan.remove(&self.path())?;
        plan.prune(layout::PROPOSALS, layout::RECORDS)
    }

    fn path(&self) -> String {
        format!("{}/{}.toml", layout::PROPOSALS, self.id)
    }
}

fn files(tree: &dyn Tree) -> Result<Vec<String>> {
    let mut names = tree.names(layout::PROPOSALS)?;
    names.retain(|name| name.ends_with(".toml"));
    Ok(names)
}
