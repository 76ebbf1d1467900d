//! `harness connect --global` and `harness disconnect --global`

use anyhow::{Result, bail};
use serde_json::json;

use super::Arguments;
use crate::change::plan::Plan;
use crate::cli::context::Context;
use crate::cli::exit::Status;
use crate::clients::global::{self, Home};
use crate::model::words::Language;
use crate::project::disk::Disk;
use crate::project::snapshot::Snapshot;
use crate::text::paths;

pub(super) fn globally(context: &Context<'_>, arguments: &Arguments, verb: &str) -> Result<Status> {
    let (home, disk) = (Home::of(&context.environment)?, context.project_or_here());
    let mut names = arguments.names.clone();
    if names.is_empty() {
        let has_folder = |file: &str| {
            disk.tree()
                .is_folder(&home.path(paths::parent(file).trim_end_matches("/rules")))
        };
        names = global::USER_FILES
            .iter()
            .filter(|(_, file)| has_folder(file))
            .map(|(name, _)| (*name).to_owned())
            .collect();
    }
    if names.is_empty() {
        bail!(
            "no client has a folder in your home; name one, as in `harness {verb} claude --global`"
        );
    }
    context.consent(&format!(
        "change the user-level files of {} in your home folder",
        names.join(", ")
    ))?;
    let language = Language::of_locale(context.environment.locale());
    let build = |_: &Snapshot<'_>, plan: &mut Plan<'_>| {
        names.iter().try_for_each(|name| {
            if verb == "connect" {
                home.connect(plan, name, language)
            } else {
                home.disconnect(plan, name)
            }
        })
    };
    let label = format!("{verb} --global {}", names.join(" "));
    // With no project there is no place to keep a journal, and `disconnect` is the way back.
    let change = match disk.is_project() {
        true => context.change_without_sync(&disk, &label, build)?,
        false => {
            context.change_without_undo(&Disk::loose(home.path("").as_ref()), &label, build)?
        }
    };
    let headline = if verb == "connect" {
        format!(
            "Write the rules for all your projects in ~/{}.",
            global::POLICY
        )
    } else {
        "Disconnected.".into()
    };
    Ok(context.report(&change, &headline, json!({ "clients": names })))
}
