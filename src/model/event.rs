//! What an agent does, in terms that belong to no one client.

use serde::{Deserialize, Serialize};

use super::file_edit::{FileEdit, Replaced};

/// One use of a tool.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Call {
    pub tool: Tool,
    /// The folder that relative paths start from. One that is not absolute starts from wherever a
    /// [`LastingShell`] is, and is unknown until it has been placed there.
    pub cwd: String,
}

/// What a tool is asked to do, whatever the client calls it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Tool {
    /// A command line.
    Shell(String),
    /// A command line that is known to be PowerShell's.
    PowerShell(String),
    /// Some clients list a folder when asked to read it.
    Read(String),
    /// Only this many lines of a file.
    Peek(String, usize),
    List(String),
    Glob {
        pattern: String,
        folder: String,
    },
    Grep {
        path: String,
        /// A pattern that limits the search to some files.
        include: Option<String>,
    },
    /// Writes, patches, moves or deletes files.
    Edit(Vec<FileEdit>),
    /// Reads or searches several paths at once.
    Several(Vec<Tool>),
    /// It touches no file that we can know of.
    Other,
}

impl Tool {
    /// The command line, whichever shell it is for.
    pub(crate) fn command(&self) -> Option<&str> {
        match self {
            Self::Shell(command) | Self::PowerShell(command) => Some(command),
            _ => None,
        }
    }
    /// For a write of a whole file, once its result has told what that took the place of.
    pub(crate) fn has_replaced(&mut self, replaced: Replaced) {
        if let Self::Edit(edits) = self
            && let [edit] = &mut edits[..]
            && edit.replaced == Replaced::WholeFile
        {
            edit.replaced = replaced;
        }
    }
}

/// A moment at which a client calls our hook.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Event {
    pub kind: EventKind,
    /// The client's id for the conversation. A subagent's is one of its own.
    pub conversation: String,
    /// The payload shows that a subagent sent it. Not each of a subagent's does.
    pub is_from_subagent: bool,
    /// The conversation that has started this subagent, if the payload tells.
    pub parent: Option<String>,
    /// The absolute folder that the agent works in.
    pub cwd: String,
    /// The path of the conversation's transcript.
    pub transcript: Option<String>,
    /// For a client that shows a hook what the model still has before it.
    pub history: Option<History>,
    /// For the same: a digest of the latest compaction's summary.
    pub summary: Option<u64>,
    pub shell: Option<LastingShell>,
}

/// What comes before a prompt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum History {
    Empty,
    WithBoot,
    WithoutBoot,
}

/// What an event tells of a shell that keeps its folder between calls, but does not report it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct LastingShell {
    /// After a command that it ran to the end.
    pub exit: Option<CommandExit>,
    /// At a subagent's start: the conversation in whose folder its shell begins.
    pub parent: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CommandExit {
    Success,
    Failure,
}

/// Where a [`LastingShell`] is.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ShellFolder {
    /// Where the client was started.
    #[default]
    Start,
    At(String),
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum EventKind {
    Start(StartReason),
    SubagentStart,
    /// For a client whose subagents don't name their parent: the edits of one, told to that parent.
    SubagentEnd(Call),
    /// For a client where a subagent's own events look like its parent's.
    Delegation(DelegationStage),
    Prompt(String),
    BeforeTool(Call),
    AfterTool(Call),
    /// The conversation is about to be summarised, and no start event will follow.
    BeforeCompaction,
    Stop {
        /// A stop hook has itself asked for the turn that is ending.
        forced: bool,
    },
}

/// How far a call is that hands a task to a subagent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum DelegationStage {
    /// Context goes to the subagent.
    Begins,
    /// Context goes to its parent.
    Returns,
    /// Context reaches nobody.
    Fails,
}

/// Why a conversation starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum StartReason {
    Fresh,
    Resumed,
    /// Its earlier text has been replaced by a summary.
    Compacted,
}

/// What a hook answers. There is no reply that grants a permission.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Reply {
    /// Text to add to the conversation.
    Context(String),
    /// Refuses a tool call, for this reason.
    Deny(String),
    /// Asks an agent that is about to stop for one more turn.
    Continue(String),
}

/// When context that a hook adds around a tool call reaches the model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ToolContext {
    Before,
    /// Only with the call's result.
    After,
    Dropped,
}

/// One thing that a transcript records.
#[derive(Clone, Debug)]
pub(crate) enum TranscriptRecord {
    /// In a file of several conversations, the next one begins.
    Session {
        id: String,
        /// The conversation that it was started from.
        parent: Option<String>,
    },
    /// The folder that the conversation started in.
    StartedIn(String),
    /// Its calls are made from a [`LastingShell`].
    HasLastingShell,
    /// That shell has run this call to the end.
    CommandEnded(Call, CommandExit),
    /// A summary stands in for earlier records, which the file lacks.
    Abridged,
    /// It is a subagent's, which gets no boot.
    Delegated,
    /// The user asked for something, or a hook did in the user's place.
    Prompted(String),
    /// The agent did not end its turn here: the user aborted it, or the client goes on with it.
    Interrupted,
    /// Text that reached the model without a tool call.
    Context(String),
    /// A file that the client put before the model by itself.
    Attached(String),
    /// Calls with the same `turn` were made together.
    Call {
        call: Call,
        turn: usize,
        outcome: CallOutcome,
        output: String,
    },
    Tokens(TokenUse),
}

/// How a tool call ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CallOutcome {
    Done,
    Failed,
    /// A hook, the user or a setting kept it from running.
    Denied,
}

/// The tokens that a model has read and written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct TokenUse {
    /// Includes those that came from the provider's cache.
    pub input: u64,
    pub cached: u64,
    pub output: u64,
}

/// How much text a client lets a hook add.
#[derive(Clone, Copy, Debug)]
pub(crate) enum SizeLimit {
    /// As JavaScript counts them, in UTF-16 units.
    Characters(usize),
    Bytes(usize),
    None,
}

impl SizeLimit {
    /// Whether `text` is within the limit.
    pub(crate) fn holds(self, text: &str) -> bool {
        match self {
            Self::Characters(most) => text.encode_utf16().count() <= most,
            Self::Bytes(most) => text.len() <= most,
            Self::None => true,
        }
    }
}

/// Some clients come in two forms, which load different files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Surface {
    Terminal,
    Editor,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_emoji_counts_as_two_characters() {
        assert!(SizeLimit::Characters(2).holds("🙂"));
        assert!(!SizeLimit::Characters(1).holds("🙂"));
    }
}
