//! `harness memory add` and `harness memory supersede`

use anyhow::Result;
use serde_json::json;

use crate::cli::context::Context;
use crate::cli::exit::Status;
use crate::cli::writing::Change;
use crate::memory::{Draft, Memory, gates, write};
use crate::model::entry::Field;
use crate::project::disk::Disk;

#[derive(clap::Args)]
pub(super) struct EntryArguments {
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
    pub force: bool,
}

#[derive(clap::Args)]
pub(super) struct Superseding {
    /// The old entry. Given any field, a new entry replaces it and inherits the others
    id: String,
    /// An entry that exists already and replaces it
    #[arg(long, value_name = "ID", conflicts_with_all = ["category", "trigger", "content", "reason"])]
    by: Option<String>,
    #[command(flatten)]
    entry: EntryArguments,
}

/// The new id, or else the id and content of what says the same already.
pub(super) type Admitted = Result<String, (String, String)>;

impl EntryArguments {
    pub(super) fn draft(&self, supersedes: Option<&String>) -> Draft {
        let [category, trigger, content, reason] =
            [&self.category, &self.trigger, &self.content, &self.reason]
                .map(|it| it.clone().unwrap_or_default());
        Draft {
            category,
            trigger,
            content,
            reason,
            supersedes: supersedes.cloned(),
        }
    }
}

pub(super) fn add(
    context: &Context<'_>,
    disk: &Disk,
    persona: Option<&str>,
    entry: &EntryArguments,
) -> Result<Status> {
    let (snapshot, draft) = (context.read(disk)?, entry.draft(None));
    let memory = Memory::load(disk, snapshot.persona(persona)?)?;
    gates::check_form(disk, &memory, &draft)?;
    context.consent(&format!(
        "add an entry to {} (agents use `memory propose`)",
        memory.persona.path
    ))?;
    append(context, disk, persona, "memory add", entry.force, |_| {
        Ok(draft.clone())
    })
}

pub(super) fn supersede(
    context: &Context<'_>,
    disk: &Disk,
    persona: Option<&str>,
    it: &Superseding,
) -> Result<Status> {
    let label = format!("memory supersede {}", it.id);
    let EntryArguments {
        category,
        trigger,
        content,
        reason,
        ..
    } = &it.entry;
    if [category, trigger, content, reason]
        .iter()
        .all(|field| field.is_none())
    {
        let change = context.change(disk, &label, |snapshot, plan| {
            write::retire(
                plan,
                &Memory::load(disk, snapshot.persona(persona)?)?,
                &it.id,
                it.by.as_deref(),
                snapshot.language(),
            )
        })?;
        return Ok(context.report(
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
        match (!force)
            .then(|| gates::duplicate(&memory, &[], &draft))
            .flatten()
        {
            Some(known) => Ok(Err(known)),
            None => write::add(
                plan,
                &memory,
                &draft,
                snapshot.environment.today(),
                snapshot.language(),
            )
            .map(Ok),
        }
    })?;
    Ok(admitted(context, &change, |id| format!("Added {id}.")))
}

pub(super) fn admitted(
    context: &Context<'_>,
    change: &Change<Admitted>,
    headline: impl Fn(&str) -> String,
) -> Status {
    match &change.value {
        Ok(id) => context.report(change, &headline(id), json!({ "id": id })),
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
