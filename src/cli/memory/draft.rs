//! The flags and the output that `add`, `propose` and `supersede` share.

use serde::Serialize;

use crate::change::result::Change;
use crate::cli::context::Context;
use crate::cli::exit::Status;
use crate::memory::admission::{Admission, OnDuplicate};
use crate::memory::{Draft, Duplicate};

#[derive(clap::Args)]
pub(super) struct DraftArguments {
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

/// The entry or proposal that a command wrote.
#[derive(Serialize)]
pub(super) struct IdJson<'a> {
    pub id: &'a str,
}

#[derive(Serialize)]
struct DuplicateJson<'a> {
    duplicate_of: &'a str,
}

impl DraftArguments {
    /// A field that was not given is empty.
    pub(super) fn to_draft(&self, supersedes: Option<&str>) -> Draft {
        Draft {
            category: self.category.clone().unwrap_or_default(),
            trigger: self.trigger.clone().unwrap_or_default(),
            content: self.content.clone().unwrap_or_default(),
            reason: self.reason.clone().unwrap_or_default(),
            supersedes: supersedes.map(str::to_owned),
        }
    }

    pub(super) fn has_any_field(&self) -> bool {
        [&self.category, &self.trigger, &self.content, &self.reason]
            .iter()
            .any(|field| field.is_some())
    }

    pub(super) fn on_duplicate(&self) -> OnDuplicate {
        OnDuplicate::from_force(self.force)
    }
}

/// Prints what became of a draft. `headline` is given the new id.
pub(super) fn report_admission(
    context: &Context<'_>,
    change: &Change<Admission>,
    headline: fn(&str) -> String,
) -> Status {
    match &change.value {
        Admission::Admitted(id) => context.report(change, &headline(id), IdJson { id }),
        Admission::Refused(duplicate) => report_duplicate(context, duplicate),
    }
}

pub(super) fn added_headline(id: &str) -> String {
    format!("Added {id}.")
}

fn report_duplicate(context: &Context<'_>, duplicate: &Duplicate) -> Status {
    let Duplicate { id, excerpt } = duplicate;

    let json = DuplicateJson { duplicate_of: id };
    context.printer.result(&json, || {
        format!(
            "Not added: {id} says nearly the same: {excerpt}\n\
             Supersede that one, or add `--force`."
        )
    });
    Status::FINDINGS
}
