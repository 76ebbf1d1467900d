//! What one recorded call shows.

use crate::guard::Effect;
use crate::model::event::{Call, Tool};
use crate::text::{paths, prose};

/// With these an agent finds its bearings; it has not begun the task.
const BEARINGS: &str =
    "pwd ls cd git which date whoami test find rg grep tree cat head sed wc harness";

/// A call that was made in `old_root`, as if it were made in `root`.
pub(super) fn relocated(call: Call, old_root: Option<&str>, root: &str) -> Call {
    let moved = |text: String| old_root.map_or(text.clone(), |old| text.replace(old, root));
    let tool = match call.tool {
        Tool::Shell(command) => Tool::Shell(moved(command)),
        Tool::Read(path) => Tool::Read(moved(path)),
        Tool::Peek(path, lines) => Tool::Peek(moved(path), lines),
        Tool::List(path) => Tool::List(moved(path)),
        Tool::Glob { pattern, folder } => Tool::Glob {
            pattern: moved(pattern),
            folder: moved(folder),
        },
        Tool::Grep { path, include } => Tool::Grep {
            path: moved(path),
            include,
        },
        Tool::Edit(files) => Tool::Edit(files.into_iter().map(moved).collect()),
        Tool::Other => Tool::Other,
    };
    Call {
        tool,
        cwd: paths::join(root, &moved(call.cwd)),
    }
}

pub(super) fn is_complaint(line: &str) -> bool {
    [
        ": No such file or directory",
        ": Permission denied",
        ": Is a directory",
    ]
    .iter()
    .any(|end| line.ends_with(end))
}

/// Whether a line such as `cat: RULES.md: No such file` is about `path`.
pub(super) fn blames(line: &str, path: &str) -> bool {
    let words = line
        .split([':', ' ', '\''])
        .map(|word| word.trim_start_matches("./"))
        .filter(|word| !word.is_empty());
    words.into_iter().any(|word| {
        word == path || path.ends_with(&format!("/{word}")) || word.ends_with(&format!("/{path}"))
    })
}

pub(super) fn is_work(tool: &Tool, effects: &[Effect]) -> bool {
    let is_bearings = |command: &str| {
        BEARINGS
            .split(' ')
            .any(|it| command.split_whitespace().next() == Some(it))
    };
    effects
        .iter()
        .any(|effect| matches!(effect, Effect::Works | Effect::Writes(_)))
        || matches!(tool, Tool::Edit(_))
        || matches!(tool, Tool::Shell(command) if effects.is_empty() && !is_bearings(command))
}

pub(super) fn describe(tool: &Tool, root: &str) -> String {
    let text = match tool {
        Tool::Shell(command) => format!("`{command}`"),
        Tool::Read(path) | Tool::Peek(path, _) => format!("a read of {path}"),
        Tool::List(path) => format!("a listing of {path}"),
        Tool::Glob { pattern, folder } => format!("a glob for {pattern} in {folder}"),
        Tool::Grep { path, .. } => format!("a search in {path}"),
        Tool::Edit(files) => format!("an edit of {}", files.join(", ")),
        Tool::Other => "a call".to_owned(),
    };
    let start = text[..text.floor_char_boundary(1000)].replace(&format!("{root}/"), "");
    prose::shorten(&prose::one_line(&start), 40)
}
