//! What an agent does, in terms that belong to no one client.

/// One use of a tool.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Call {
    pub tool: Tool,
    /// The absolute folder that relative paths start from.
    pub cwd: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Tool {
    Shell(String),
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
        include: Option<String>,
    },
    Edit(Vec<String>),
    /// It touches no file that we can know of.
    Other,
}

/// A moment at which a client calls our hook.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Event {
    pub conversation: String,
    pub cwd: String,
    pub transcript: Option<String>,
    pub moment: EventKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum EventKind {
    Start(StartReason),
    Prompt(String),
    BeforeTool(Call),
    AfterTool(Call),
    /// From a client that has no event afterwards.
    BeforeCompaction,
    /// `forced` if this turn was itself asked for by a stop hook.
    Stop {
        forced: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StartReason {
    Fresh,
    Resumed,
    Compacted,
}

/// There is no reply that grants a permission.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Reply {
    Context(String),
    Deny(String),
    /// Asks an agent that is about to stop for one more turn.
    Continue(String),
}

/// One thing that a transcript records.
#[derive(Clone, Debug)]
pub(crate) enum TranscriptRecord {
    /// The folder that the conversation started in.
    StartedIn(String),
    /// It is a subagent's, which gets no boot.
    Delegated,
    /// The user asked for something.
    Prompted,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CallOutcome {
    Done,
    Failed,
    Denied,
}

/// `input` includes what came from the provider's cache.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub(crate) struct TokenUse {
    pub input: u64,
    pub cached: u64,
    pub output: u64,
}

/// How much text a client lets a hook add.
#[derive(Clone, Copy, Debug)]
pub(crate) enum SizeLimit {
    /// As JavaScript counts them.
    Characters(usize),
    Bytes(usize),
    None,
}

impl SizeLimit {
    pub(crate) fn holds(self, text: &str) -> bool {
        match self {
            Self::Characters(most) => text.encode_utf16().count() <= most,
            Self::Bytes(most) => text.len() <= most,
            Self::None => true,
        }
    }
}

/// The files that a patch in the `apply_patch` format touches.
pub(crate) fn patched_files(patch: &str) -> impl Iterator<Item = String> {
    let headers = [
        "*** Add File: ",
        "*** Update File: ",
        "*** Delete File: ",
        "*** Move to: ",
    ];
    patch
        .lines()
        .filter_map(move |line| headers.iter().find_map(|it| line.strip_prefix(it)))
        .map(|it| it.trim().to_owned())
}
