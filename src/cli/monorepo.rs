//! Running one command in each harness of a monorepo.

use std::path::PathBuf;

use anyhow::{Result, bail};
use serde::Serialize;
use serde_json::{Map, Value};

use super::backup;
use super::context::Context;
use super::exit::Status;
use crate::project::nested;
use crate::text::{paths, prose};

/// One harness of several.
pub(super) struct Member {
    pub root: PathBuf,
    /// Its folder, from the working folder. That of the working folder's own harness is `.`.
    pub name: String,
}

#[derive(Serialize)]
struct MonorepoJson {
    /// The result for the working folder's own harness, as it is without others.
    #[serde(flatten)]
    own: Map<String, Value>,
    projects: Vec<MemberJson>,
}

#[derive(Serialize)]
struct MemberJson {
    project: String,
    status: u8,
    #[serde(flatten)]
    result: Map<String, Value>,
}

/// The harness here and those below. It is empty unless there is one below.
pub(super) fn members(context: &Context<'_>) -> Vec<Member> {
    let here = &context.environment.cwd;
    let own = context.project().ok();

    let mut members = Vec::new();
    for root in nested::below(here, own.is_some()) {
        let name = paths::relative(&paths::from_native(here), &paths::from_native(&root));
        members.push(Member { root, name });
    }

    if !members.is_empty() && own.is_some_and(|disk| disk.work_root() == here) {
        members.insert(
            0,
            Member {
                root: here.clone(),
                name: ".".into(),
            },
        );
    }
    members
}

/// For a command that works on one harness: at a monorepo's root, fails with the choice.
pub(super) fn ask_for_a_member(context: &Context<'_>) -> Result<()> {
    if context.project().is_ok() {
        return Ok(());
    }

    let names: Vec<String> = members(context)
        .into_iter()
        .map(|member| member.name)
        .collect();
    if !names.is_empty() {
        bail!(
            "there is no harness in this folder, but below it in {}; name one with `-C`",
            prose::short_list(&names, 5)
        );
    }
    Ok(())
}

/// Runs `command` in each member, under its name. One that fails does not stop the others, and the
/// gravest status counts.
pub(super) fn run_in_each(
    context: &Context<'_>,
    members: Vec<Member>,
    command: impl Fn(&Context<'_>) -> Result<Status>,
) -> Result<Status> {
    let mut json = MonorepoJson {
        own: Map::new(),
        projects: Vec::new(),
    };
    let mut gravest = Status::FINE;

    for member in members {
        let printer = context.printer.for_project(&member.name);
        let in_member = context.in_folder(&member.root, &printer);
        let status = command(&in_member).unwrap_or_else(|error| {
            printer.error(&error);
            Status::REFUSED
        });
        backup::refresh(&in_member, &member.root);
        printer.finish()?;
        gravest = gravest.max(status);

        let result = printer.into_json();
        if member.root == context.environment.cwd {
            json.own.clone_from(&result);
        }
        json.projects.push(MemberJson {
            project: member.name,
            status: status.0,
            result,
        });
    }

    if context.printer.json {
        context.printer.object(&json);
    }
    Ok(gravest)
}
