//! How a program goes through a folder.

/// The depth of a walk that has no limit.
pub(super) const ANY_DEPTH: usize = usize::MAX;

/// How far a walk goes, and what it leaves out.
#[derive(Clone, Debug)]
pub(crate) struct FolderWalk {
    pub walker: Walker,
    /// 1 lists only the folder itself.
    pub depth: usize,
    /// Patterns for the paths to keep. One with a leading `!` leaves them out.
    pub filters: Vec<String>,
    pub skips_git_ignored: bool,
}

/// The program that walks. Each has its own option for leaving a folder out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Walker {
    /// `ag` or `ack`.
    Ag,
    Diff,
    Du,
    Eza,
    Fd,
    /// `find`, started in a folder that it was given by name.
    Find,
    /// `find`, started in `.`, so that its paths begin with `./`.
    FindFromHere,
    Git,
    Grep,
    Ls,
    Ripgrep,
    Tree,
    /// It has no such option that we know of.
    Other,
}

impl FolderWalk {
    /// Lists the folder's own entries.
    pub(crate) fn one_level() -> Self {
        Self {
            depth: 1,
            ..Self::recursive(Walker::Other)
        }
    }

    /// Lists everything below the folder.
    pub(crate) fn recursive(walker: Walker) -> Self {
        Self {
            walker,
            depth: ANY_DEPTH,
            filters: Vec::new(),
            skips_git_ignored: false,
        }
    }
}

/// The filter that leaves out what `pattern` matches.
pub(super) fn excluding(pattern: &str) -> String {
    format!("!{pattern}")
}
