//! `harness hook CLIENT`. It always exits 0, and on its own failure lets the call through.

mod prompt;
mod start;
mod stop;
mod tool;

use std::ffi::OsString;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;

use anyhow::{Result, anyhow};

use super::context;
use super::flags::Global;
use super::printer::Printer;
use crate::change::journal::JournalEntry;
use crate::change::plan::Plan;
use crate::change::writer::Writer;
use crate::clients::payload::{self, Payload};
use crate::clients::{self, Client, HookProtocol};
use crate::index;
use crate::model::environment::Environment;
use crate::model::event::{EventKind, Reply};
use crate::model::layout::MIB;
use crate::project::conversation::{self, Conversation};
use crate::project::disk::Disk;
use crate::project::snapshot::Snapshot;
use crate::project::{activity, root};
use crate::text::{paths, prose};

/// For `--help`. A real call is caught before clap, whose usage errors exit 2 and would block.
#[derive(clap::Args)]
pub(super) struct Arguments {
    #[arg(help = clients::names_of(|client| client.hooks.is_some()))]
    pub client: String,
}

struct Hook<'a> {
    disk: &'a Disk,
    snapshot: &'a Snapshot<'a>,
    client: &'static HookProtocol,
    /// Differs from `client` when one client runs another's hook file.
    called_as: &'static str,
    conversation: Conversation,
    /// The first thing that went wrong without stopping the reply.
    failure: Option<anyhow::Error>,
    /// What our own changes to the tree have to tell the user, who sees only the agent.
    notes: Vec<String>,
}

/// The client and the `-C` folder, if these arguments call a hook. Unknown flags are ignored.
pub(super) fn invocation(arguments: &[OsString]) -> Option<(&str, Option<&Path>)> {
    let (mut words, mut folder, mut rest) = (Vec::new(), None, arguments.iter().skip(1));
    while let Some(argument) = rest.next() {
        match argument.to_str().unwrap_or_default() {
            "-h" | "--help" => return None,
            "-C" => folder = rest.next().map(Path::new),
            "--color" => drop(rest.next()),
            flag if flag.starts_with('-') => {}
            word => words.push(word),
        }
    }
    (words.first() == Some(&"hook")).then(|| (words.get(1).copied().unwrap_or_default(), folder))
}

pub(super) fn run(client: &str, folder: Option<&Path>) {
    // Read first, so that the client never meets a closed pipe.
    let input = context::read_stdin(16 * MIB);
    let (Some(client), Ok(mut environment)) = (
        clients::find(client).filter(|client| client.hooks.is_some()),
        Environment::read(),
    ) else {
        return;
    };
    environment.cwd = environment.cwd.join(folder.unwrap_or(Path::new("")));
    let payload = input.and_then(|bytes| {
        let value = payload::parse(&bytes)?;
        Ok(payload::read(client, &value, &paths::from_native(&environment.cwd)).ok())
    });
    let started_in = environment.cwd.clone();
    match &payload {
        Ok(None) => return,
        Ok(Some(payload)) => {
            environment.cwd = Path::new(&payload.event.cwd)
                .canonicalize()
                .unwrap_or(started_in)
        }
        Err(_) => {}
    }
    let declared = || {
        clients::project_variables()
            .find_map(|name| environment.variable(name))
            .and_then(|it| root::find(&Path::new(it).canonicalize().ok()?))
    };
    let Some(root) = root::find(&environment.cwd).or_else(declared) else {
        return;
    };
    panic::set_hook(Box::new(|_| {}));
    let answer = |payload: Option<Payload>| {
        payload.map_or(Ok(()), |it| {
            answer(&Disk::new(&root), &environment, client, &it)
        })
    };
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| payload.and_then(answer)));
    let failure = outcome
        .unwrap_or_else(|_| Err(anyhow!("an internal error")))
        .err();
    activity::record(
        &root,
        client.name,
        environment.now,
        failure.map(|error| format!("{error:#}")),
    );
}

fn answer(
    disk: &Disk,
    environment: &Environment,
    called_as: &'static Client,
    payload: &Payload,
) -> Result<()> {
    let (client, event) = (payload.sender, &payload.event);
    let (snapshot, failure) = match Snapshot::load(disk, environment) {
        Ok(snapshot) => (snapshot, None),
        // The broken file may say `mode = "off"`, and a false block is worse than a miss.
        Err(error) => (
            Snapshot::load_leniently(disk, environment)?.with_guard_off(),
            Some(error),
        ),
    };
    let before = conversation::load(disk.root(), client.name, &event.conversation);
    let mut hook = Hook {
        disk,
        snapshot: &snapshot,
        client: payload.protocol,
        called_as: called_as.name,
        conversation: before.clone(),
        failure,
        notes: Vec::new(),
    };
    if let (EventKind::Prompt(_) | EventKind::AfterTool(_), Some(path)) =
        (&event.kind, &event.transcript)
    {
        hook.conversation.lost_boot |= payload
            .protocol
            .has_compacted(Path::new(path), &mut hook.conversation.transcript_seen);
    }
    let reply = match &event.kind {
        EventKind::BeforeCompaction => {
            hook.conversation.lost_boot = true;
            None
        }
        EventKind::Start(start) => start::answer(&mut hook, *start, "").map(Reply::Context),
        EventKind::Prompt(text) => prompt::answer(&mut hook, text).map(Reply::Context),
        EventKind::BeforeTool(call) => tool::before(&mut hook, call),
        EventKind::AfterTool(call) => tool::after(&mut hook, call),
        EventKind::Stop { forced } => stop::answer(&mut hook, *forced),
    };
    let is_saved = hook.conversation == before
        || conversation::save(
            disk.root(),
            client.name,
            &event.conversation,
            &hook.conversation,
        );
    // A reminder that we can't remember giving could repeat for ever.
    let reply = reply.filter(|reply| is_saved || !matches!(reply, Reply::Continue(_)));
    if let Some(value) =
        reply.and_then(|reply| (payload.protocol.reply)(&reply, &payload.event_name))
    {
        Printer::new(&Global::default()).object(&value);
    }
    hook.failure.map_or(Ok(()), Err)
}

impl Hook<'_> {
    /// Goes on without a part that failed, and keeps the cause for `doctor`.
    fn attempt<T>(&mut self, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|error| self.fail(error)).ok()
    }

    fn fail(&mut self, error: anyhow::Error) {
        self.failure.get_or_insert(error);
    }

    /// Changes the tree, unless another command is writing: a hook never waits.
    fn change<T>(
        &mut self,
        label: &str,
        build: impl Fn(&Snapshot<'_>, &mut Plan<'_>) -> Result<T>,
    ) -> Result<Option<T>> {
        let environment = self.snapshot.environment;
        let Some(mut writer) = Writer::try_lock(self.disk, environment.now)? else {
            return Ok(None);
        };
        self.notes.extend(writer.recover()?);

        let applied = writer.apply(&JournalEntry::automatic(label, environment.now), |plan| {
            let snapshot = Snapshot::load(self.disk, environment)?;
            let value = build(&snapshot, plan)?;
            index::update(&snapshot, plan).map(|_| value)
        })?;
        self.notes.extend(applied.notes);
        Ok(Some(applied.value))
    }

    /// The notes so far, as a request to pass them on.
    fn take_notes(&mut self) -> Option<String> {
        let notes = std::mem::take(&mut self.notes);
        let listed = prose::short_list(&notes, 3);
        (!notes.is_empty()).then(|| {
            self.snapshot
                .language()
                .format("hook-notes", &[("notes", &listed)])
        })
    }
}
