//! One call of the hook, from the bytes that a client sent to the reply in that client's form.

use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use log::debug;
use serde_json::Value;

use super::event::{self, Answer};
use super::route::Route;
use crate::clients::payload::{self, IgnoredPayload, Payload};
use crate::clients::{self, Client};
use crate::model::environment::Environment;
use crate::model::event::{EventKind, Tool};
use crate::project::disk::Disk;
use crate::project::{activity, root, worktree};
use crate::text::path_style::PathStyle;
use crate::text::paths;

/// What a client has asked of the hook.
pub(crate) struct HookRequest<'a> {
    route: Route<'a>,
    /// Its working folder is the agent's, if the payload names one that exists.
    environment: Environment,
    input: HookInput,
}

enum HookInput {
    UnknownClient,
    Ignored(IgnoredPayload),
    /// The payload, or why it can't be read. Either counts as a run of the hook.
    Received(Result<Box<Payload>>),
}

impl<'a> HookRequest<'a> {
    /// Logs nothing, because where the log goes depends on what is read here.
    pub(crate) fn read(
        route: Route<'a>,
        bytes: Result<Vec<u8>>,
        mut environment: Environment,
    ) -> Self {
        let input = match clients::find(route.called_as) {
            Some(client) if client.hooks.is_some() => HookInput::read(client, bytes, &environment),
            _ => HookInput::UnknownClient,
        };

        if let HookInput::Received(Ok(payload)) = &input
            && let Ok(cwd) = dunce::canonicalize(&payload.event.cwd)
        {
            environment.cwd = cwd;
        }

        Self {
            route,
            environment,
            input,
        }
    }

    /// The root of the project that the agent works in.
    pub(crate) fn project(&self) -> Option<PathBuf> {
        self.find_project().map(|disk| disk.root().to_owned())
    }

    fn find_project(&self) -> Option<Disk> {
        let open_folders = match &self.input {
            HookInput::Received(Ok(payload)) => payload.open_folders.as_slice(),
            _ => &[],
        };

        let in_worktree = self.inner_worktree().and_then(|folder| around(&folder));
        in_worktree.or_else(|| find_project(&self.environment, open_folders))
    }

    /// The folder that a call works in, if that is in a worktree such as `.worktrees/fix` below
    /// the agent's own. Its files are judged as they would be from within.
    fn inner_worktree(&self) -> Option<PathBuf> {
        let HookInput::Received(Ok(payload)) = &self.input else {
            return None;
        };
        let (EventKind::BeforeTool(call) | EventKind::AfterTool(call)) = &payload.event.kind else {
            return None;
        };

        let path = match &call.tool {
            Tool::Read(path) | Tool::Peek(path, _) => path,
            Tool::Edit(edits) => &edits.first()?.path,
            _ => ".",
        };
        let target = PathStyle::NATIVE.resolve(Some(&call.cwd), path)?;
        let below = paths::below(&target, &payload.event.cwd)?;
        if !below.contains("worktrees/") {
            return None;
        }

        let mut folders = Path::new(&target).ancestors();
        let folder = dunce::canonicalize(folders.find(|folder| folder.is_dir())?).ok()?;
        worktree::is_linked(&folder).then_some(folder)
    }

    /// The reply to print, if there is one.
    pub(crate) fn answer(self) -> Option<Value> {
        let route = self.route;
        let called_as = route.called_as;
        let environment = &self.environment;
        let cwd = environment.cwd.display();
        debug!("{}: hook `{called_as}` called in {cwd}", environment.now);

        let project = self.find_project();
        let payload = match self.input {
            HookInput::Received(payload) => payload,
            HookInput::UnknownClient => {
                debug!("no reply: `{called_as}` is no client that has hooks");
                return None;
            }
            HookInput::Ignored(reason) => {
                debug!("no reply: {reason}");
                return None;
            }
        };
        let Some(disk) = project else {
            debug!("no reply: there is no project at or above {cwd}");
            return None;
        };

        let answer = payload
            .and_then(|payload| answer_or_catch_panic(&disk, environment, route, &payload))
            .unwrap_or_else(Answer::failed);

        let failure = answer.failure.map(|error| format!("{error:#}"));
        activity::record(disk.root(), called_as, environment.now, failure);

        answer.reply
    }
}

impl HookInput {
    fn read(client: &'static Client, bytes: Result<Vec<u8>>, environment: &Environment) -> Self {
        if matches!(&bytes, Ok(bytes) if payload::is_withheld(client, bytes, environment)) {
            return Self::Ignored(IgnoredPayload::Withheld);
        }

        let json = match bytes.and_then(|bytes| payload::parse(&bytes)) {
            Ok(json) => json,
            Err(error) => return Self::Received(Err(error)),
        };

        match payload::read(client, &json, environment) {
            Ok(payload) => Self::Received(Ok(Box::new(payload))),
            Err(reason) => Self::Ignored(reason),
        }
    }
}

/// The project around the working folder or, if the agent has left it, the one that a client names.
fn find_project(environment: &Environment, open_folders: &[String]) -> Option<Disk> {
    if let Some(disk) = around(&environment.cwd) {
        return Some(disk);
    }

    clients::project_variables()
        .filter_map(|variable| environment.variable(variable))
        .chain(open_folders.iter().map(String::as_str))
        .filter_map(|folder| dunce::canonicalize(folder).ok())
        .find_map(|folder| around(&folder))
}

fn around(start: &Path) -> Option<Disk> {
    root::find(start).map(|root| Disk::seen_from(&root, start))
}

fn answer_or_catch_panic(
    disk: &Disk,
    environment: &Environment,
    route: Route<'_>,
    payload: &Payload,
) -> Result<Answer> {
    panic::catch_unwind(AssertUnwindSafe(|| {
        event::answer(disk, environment, route, payload)
    }))
    .unwrap_or_else(|_| Err(anyhow!("an internal error")))
}
