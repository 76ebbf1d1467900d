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
