//! One file per agent client: its wiring, its hook replies and its transcripts.

mod claude;
mod codex;
mod copilot;
mod cursor;
pub(crate) mod doctor;
mod gemini;
pub(crate) mod git;
pub(crate) mod global;
mod hermes;
mod json_file;
mod opencode;
pub(crate) mod payload;
pub(crate) mod transcript;
pub(crate) mod wiring;

use anyhow::Result;
use serde_json::{Value, json};

use self::doctor::Diagnosis;
use self::transcript::Format;
use self::wiring::{Piece, WiringTarget};
use crate::model::event::{Reply, SizeLimit};
use crate::project::snapshot::Snapshot;

pub(crate) struct Client {
    pub name: &'static str,
    pub title: &'static str,
    /// Paths, in a project or in the home folder, which show that the client is in use.
    signs: &'static [&'static str],
    pieces: fn(&WiringTarget<'_>) -> Vec<Piece>,
    /// What the user must still do once it is connected.
    pub next_step: &'static str,
    pub cap: SizeLimit,
    /// Its start event can't carry the boot well, so the first prompt does.
    pub boots_at_prompt: bool,
    /// For one with no event about compaction: what that leaves in its transcript.
    compaction_mark: Option<&'static str>,
    /// Whether context added before a tool call arrives. If not, it is added afterwards.
    pub hears_before_tool: bool,
    /// The reply to the event of that name, in the client's own form.
    pub reply: fn(&Reply, &str) -> Option<Value>,
    diagnose: fn(&Snapshot<'_>) -> Result<Vec<Diagnosis>>,
    transcripts: Option<Format>,
    /// The command line for one run without a person.
    pub headless: Option<fn(&Headless<'_>) -> Vec<String>>,
}

pub(crate) struct Headless<'a> {
    pub prompt: &'a str,
    pub model: Option<&'a str>,
    pub effort: &'a str,
    pub writes: bool,
}

impl Headless<'_> {
    /// `words`, then the model under `flag` if one is set.
    fn argv(&self, words: &[&str], flag: &str) -> Vec<String> {
        let model = self.model.into_iter().flat_map(|model| [flag, model]);
        words
            .iter()
            .copied()
            .chain(model)
            .map(str::to_owned)
            .collect()
    }
}

pub(crate) static CLIENTS: [&Client; 7] = [
    &claude::CLIENT,
    &codex::CLIENT,
    &gemini::CLIENT,
    &opencode::CLIENT,
    &cursor::CLIENT,
    &copilot::CLIENT,
    &hermes::CLIENT,
];

pub(crate) fn find(name: &str) -> Option<&'static Client> {
    CLIENTS.into_iter().find(|client| client.name == name)
}

impl Client {
    pub(crate) fn is_in_use(&self, snapshot: &Snapshot<'_>) -> bool {
        let folders = [Some(snapshot.root), snapshot.environment.home.as_deref()];
        let shows = |sign: &&str| {
            folders
                .iter()
                .flatten()
                .any(|folder| folder.join(sign).exists())
        };
        self.signs.iter().any(shows) || snapshot.environment.has_program(self.name)
    }
}

/// With `|| true`, a machine that lacks the binary blocks nothing.
fn hook_command(client: &str) -> String {
    format!("harness hook {client} || true")
}

/// The hook entry that Claude Code, Codex and Gemini CLI share.
fn hook_group(client: &str, matcher: Option<&str>, timeout: u32) -> Value {
    let hooks = json!([{ "type": "command", "command": hook_command(client), "timeout": timeout }]);
    matcher.map_or(
        json!({ "hooks": hooks }),
        |matcher| json!({ "matcher": matcher, "hooks": hooks }),
    )
}

fn added_context(event: &str, text: &str) -> Value {
    json!({ "hookSpecificOutput": { "hookEventName": event, "additionalContext": text } })
}
