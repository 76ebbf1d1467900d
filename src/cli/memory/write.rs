//! `harness memory add`, `propose`, `supersede` and `distill`

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use crate::cli::Status;
use crate::cli::context::Context;
use crate::cli::writing::Change;
use crate::memory::proposal::{self, Subject};
use crate::memory::{Draft, Memory, distill, gates, write};
use crate::model::entry::Field;
use crate::project::disk::Disk;
use crate::project::usage;
use crate::text::prose;

#[derive(clap::Args)]
pub(super) struct Entry {
    /// preference, decision, solution, correction, or one that EVO.md lists
    #[arg(long)]
    category: Option<String>,
    /// When it applies
    #[arg(long, allow_hyphen_values = true)]
    trigger: Option<String>,
    /// What to do then
    #[arg(long, allow_hyphen_values = true)]
    content: Option<String>,
    /// Why
    #[arg(long, allow_hyphen_values = true)]
    reason: Option<String>,
    /// Go on although another entry says nearly the same
    #[arg(long)]
    force: bool,
}

#[derive(clap::Args)]
pub(super) struct Proposing {
    #[command(flatten)]
    entry: Entry,
    /// The entry that this one would replace
    #[arg(long, value_name = "ID")]
    supersedes: Option<String>,
    /// Propose this skill, new or changed, instead of an entry
    #[arg(long, value_name = "NAME", requires = "file", conflicts_with = "content")]
    skill: Option<String>,
    /// The whole proposed SKILL.md; `-` reads standard input
    #[arg(long, requires = "skill")]
    file: Option<PathBuf>,
}

#[derive(clap::Args)]
pub(super) struct Superseding {
    /// The old entry. Given any field, a new entry replaces it and inherits the others
    id: String,
    /// An entry that exists already and replaces it
    #[arg(long, value_name = "ID", conflicts_with_all = ["category", "trigger", "content", "reason"])]
    by: Option<String>,
    #[command(flatten)]
    entry: Entry,
}

/// The new id, or else the id and content of what says the same already.
type Admitted = Result<String, (String, String)>;

impl Entry {
    fn draft(&self, supersedes: Option<&String>) -> Draft {
        let [category, trigger, content, reason] =
            [&self.category, &self.trigger, &self.content, &self.reason]
                .map(|it| it.clone().unwrap_or_default());
        Draft { category, trigger, content, reason, supersedes: supersedes.cloned() }
    }
}

pub(super) fn add(
    context: &Context<'_>,
    disk: &Disk,
    persona: Option<&str>,
    entry: &Entry,
) -> Result<Status> {
    let (snapshot, draft) = (context.read(disk)?, entry.draft(None));
    let memory = Memory::load(disk, snapshot.persona(persona)?)?;
    gates::check_form(disk, &memory, &draft)?;
    context.consent(&format!(
        "add an entry to {} (agents use `memory propose`)",
        memory.persona.path
    ))?;
    append(context, disk, persona, "memory add", entry.force, |_| Ok(draft.clone()))
}

pub(super) fn supersede(
    context: &Context<'_>,
    disk: &Disk,
    persona: Option<&str>,
    it: &Superseding,
) -> Result<Status> {
    let label = format!("memory supersede {}", it.id);
    let Entry { category, trigger, content, reason, .. } = &it.entry;
    if [category, trigger, content, reason].iter().all(|field| field.is_none()) {
        let change = context.change(disk, &label, |snapshot, plan| {
            write::retire(
                plan,
                &Memory::load(disk, snapshot.persona(persona)?)?,
                &it.id,
                it.by.as_deref(),
                snapshot.language(),
            )
        })?;
        return Ok(context.tell(
            &change,
            &format!("{} is superseded.", it.id),
            json!({ "id": it.id }),
        ));
    }
    context.consent(&format!(
        "add an entry in place of {} (agents use `memory propose --supersedes`)",
        it.id
    ))?;
    append(context, disk, persona, &label, it.entry.force, |memory| {
        let (old, mut draft) = (memory.find(&it.id)?, it.entry.draft(Some(&it.id)));
        for (value, field) in [
            (&mut draft.category, Field::Category),
            (&mut draft.trigger, Field::Trigger),
            (&mut draft.content, Field::Content),
            (&mut draft.reason, Field::Reason),
        ] {
            if value.is_empty() {
                old.get(field).clone_into(value);
            }
        }
        Ok(draft)
    })
}

pub(super) fn propose(
    context: &Context<'_>,
    disk: &Disk,
    persona: Option<&str>,
    it: &Proposing,
) -> Result<Status> {
    let skill =
        it.skill.as_ref().zip(it.file.as_ref().map(|file| context.read_text(file)).transpose()?);
    let draft = it.entry.draft(it.supersedes.as_ref());
    let change =
        context.change_exactly(disk, "memory propose", |snapshot, plan| -> Result<Admitted> {
            let now = snapshot.environment.now;
            if let Some((name, text)) = &skill {
                return proposal::file(
                    plan,
                    proposal::for_skill(snapshot, name, text, &draft.reason)?,
                    now,
                )
                .map(Ok);
            }
            let memory = Memory::load(disk, snapshot.persona(persona)?)?;
            gates::check_form(disk, &memory, &draft)?;
            let waiting = proposal::waiting(disk).0;
            let others = waiting.iter().filter_map(|it| match &it.subject {
                Subject::Entry { persona, draft, .. } if *persona == memory.persona.name => {
                    Some((it.id.as_str(), draft))
                }
                _ => None,
            });
            if let Some(known) = gates::duplicate(&memory, &others.collect::<Vec<_>>(), &draft)
                .filter(|_| !it.entry.force)
            {
                return Ok(Err(known));
            }
            let subject = Subject::Entry {
                persona: memory.persona.name.clone(),
                forced: it.entry.force,
                draft: draft.clone(),
            };
            proposal::file(plan, subject, now).map(Ok)
        })?;
    Ok(admitted(context, &change, |id| {
        format!("Proposed as {id}. The user decides with `harness memory review`.")
    }))
}

pub(super) fn distill(context: &Context<'_>, disk: &Disk, persona: Option<&str>) -> Result<Status> {
    let change = context.change_exactly(disk, "memory distill", |snapshot, plan| {
        let memory = Memory::load(disk, snapshot.persona(persona)?)?;
        let mut drafted = Vec::new();
        for entry in distill::ripe(&memory, &mut usage::load(disk.root())) {
            let id = proposal::file(
                plan,
                distill::draft(snapshot, &memory, entry)?,
                snapshot.environment.now,
            )?;
            drafted.push((entry.id(), id));
        }
        Ok((memory.persona.name.clone(), drafted))
    })?;
    let (persona, drafted) = &change.value;
    if !context.dry_run && !drafted.is_empty() {
        usage::update(disk.root(), |usage| {
            drafted.iter().for_each(|(entry, _)| usage.entry(persona, entry).distilled = true)
        })?;
    }
    let (entries, ids): (Vec<&String>, Vec<&String>) =
        drafted.iter().map(|(entry, id)| (entry, id)).unzip();
    let headline = match drafted.len() {
        0 => "No solution or correction has newly been recalled three times.".to_owned(),
        count => format!(
            "Drafted {} from {}; see `harness memory review`.",
            prose::counted(count, "skill"),
            prose::some_of(&entries, 5)
        ),
    };
    Ok(context.tell(&change, &headline, json!({ "proposals": ids })))
}

fn append(
    context: &Context<'_>,
    disk: &Disk,
    persona: Option<&str>,
    label: &str,
    force: bool,
    draft: impl Fn(&Memory<'_>) -> Result<Draft>,
) -> Result<Status> {
    let change = context.change(disk, label, |snapshot, plan| -> Result<Admitted> {
        let memory = Memory::load(disk, snapshot.persona(persona)?)?;
        let draft = draft(&memory)?;
        gates::check_form(disk, &memory, &draft)?;
        match (!force).then(|| gates::duplicate(&memory, &[], &draft)).flatten() {
            Some(known) => Ok(Err(known)),
            None => {
                write::add(plan, &memory, &draft, snapshot.environment.today(), snapshot.language())
                    .map(Ok)
            }
        }
    })?;
    Ok(admitted(context, &change, |id| format!("Added {id}.")))
}

fn admitted(
    context: &Context<'_>,
    change: &Change<Admitted>,
    headline: impl Fn(&str) -> String,
) -> Status {
    match &change.value {
        Ok(id) => context.tell(change, &headline(id), json!({ "id": id })),
        Err((id, content)) => {
            let text = || {
                format!(
                    "Not added: {id} says nearly the same: {content}\nSupersede that one, or add `--force`."
                )
            };
            context.printer.result(&json!({ "duplicate_of": id }), text);
            Status::FINDINGS
        }
    }
}
