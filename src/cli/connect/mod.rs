//! `harness connect` and `harness disconnect`

mod home;

use anyhow::{Context as _, Result, bail};
use serde_json::json;

use self::home::globally;
use super::context::Context;
use super::exit::Status;
use super::prompt;
use crate::change::plan::Plan;
use crate::clients::git::GitHook;
use crate::clients::{self, CLIENTS};
use crate::index;
use crate::model::{layout, toml_file};
use crate::project::root;
use crate::project::snapshot::Snapshot;

pub(super) const NAMES: [&str; 9] = [
    "claude", "codex", "gemini", "opencode", "cursor", "copilot", "hermes", "deepseek", "git",
];

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Agent clients, and `git` for the pre-commit hook
    #[arg(value_name = "CLIENT", value_delimiter = ',', value_parser = NAMES)]
    names: Vec<String>,
    /// Act on the clients' user-level instruction files in the home folder, not on this project
    #[arg(long)]
    global: bool,
    /// Also the links to each skill in .agents/skills and .claude/skills, which make clients list them all
    #[arg(long, conflicts_with = "global")]
    link_skills: bool,
}

pub(super) fn connect(context: &Context<'_>, arguments: &Arguments) -> Result<Status> {
    if arguments.global {
        return globally(context, arguments, "connect");
    }
    let disk = context.project()?;
    let mut names = arguments.names.clone();
    if names.is_empty() && !arguments.link_skills {
        if !context.may_ask() {
            bail!(
                "name what to connect, such as `harness connect claude git`; `harness doctor` shows what is in use"
            );
        }
        names = pick(&context.read(&disk)?)?;
    }
    let private = root::is_private(disk.root(), &disk)?;
    let change = context.change_without_sync(
        &disk,
        &format!("connect {}", names.join(" ")),
        |snapshot, plan| {
            plan_connecting(snapshot, plan, &names, private)?;
            if arguments.link_skills {
                plan.edit(layout::CONFIG, |text| {
                    toml_file::with_setting(text, "skills.link", Some(true.into()))
                })?;
                index::update(snapshot, plan)?;
            }
            Ok(())
        },
    )?;
    let headline = if change.steps.is_empty() {
        "Nothing to change."
    } else {
        "Connected. `harness doctor` checks the wiring."
    };
    Ok(context.report(&change, headline, json!({ "clients": names })))
}

pub(super) fn disconnect(context: &Context<'_>, arguments: &Arguments) -> Result<Status> {
    let names = &arguments.names;
    if arguments.global {
        return globally(context, arguments, "disconnect");
    } else if names.is_empty() && !arguments.link_skills {
        bail!("name what to disconnect, such as `harness disconnect claude git`");
    }
    let change = context.change_without_sync(
        &context.project()?,
        &format!("disconnect {}", names.join(" ")),
        |snapshot, plan| {
            if arguments.link_skills {
                plan.edit(layout::CONFIG, |text| {
                    toml_file::with_setting(text, "skills.link", None)
                })?;
                index::links::update(plan, &Default::default())?;
            }
            plan_disconnecting(snapshot, plan, names)
        },
    )?;
    let headline = if change.steps.is_empty() {
        "Nothing of ours was there."
    } else {
        "Disconnected."
    };
    Ok(context.report(&change, headline, json!({ "clients": names })))
}

pub(super) fn plan_connecting(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    names: &[String],
    private: bool,
) -> Result<()> {
    for name in names {
        let before = plan.clone();
        match clients::find(name) {
            Some(client) => {
                client.connect(&snapshot.after(&before)?, plan, private)?;
                plan.notes.extend(
                    (!client.next_step.is_empty())
                        .then(|| format!("{}: {}", client.title, client.next_step)),
                );
            }
            None if name == "git" => GitHook::find(snapshot)?
                .context("this project is not in a git repository; run `git init` first")?
                .connect(plan)?,
            None => plan.note("DeepSeek Harness reads AGENTS.md, so there is nothing to add here"),
        }
    }
    Ok(())
}

pub(super) fn plan_disconnecting<T: AsRef<str>>(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    names: &[T],
) -> Result<()> {
    for name in names.iter().map(AsRef::as_ref) {
        if let Some(client) = clients::find(name) {
            client.disconnect(snapshot, plan)?;
        } else if name == "git" {
            match GitHook::find(snapshot) {
                Ok(Some(hook)) => hook.disconnect(plan)?,
                Ok(None) => {}
                Err(refusal) if names.len() == 1 => return Err(refusal),
                Err(refusal) => plan.note(format!("any git hook of ours stays: {refusal:#}")),
            }
        }
    }
    Ok(())
}

/// Asks which to connect, with those that seem to be in use ticked.
pub(super) fn pick(snapshot: &Snapshot<'_>) -> Result<Vec<String>> {
    let mut offered: Vec<_> = CLIENTS
        .iter()
        .map(|it| (it.name, it.title, it.is_in_use(snapshot)))
        .collect();
    offered.extend(
        matches!(GitHook::find(snapshot), Ok(Some(hook)) if !hook.is_shared).then_some((
            "git",
            "git (sync the indexes at each commit)",
            true,
        )),
    );
    let items: Vec<(&str, bool)> = offered
        .iter()
        .map(|(_, title, ticked)| (*title, *ticked))
        .collect();
    Ok(
        prompt::several("Connect (space ticks, enter confirms)", &items)?
            .into_iter()
            .map(|at| offered[at].0.to_owned())
            .collect(),
    )
}
