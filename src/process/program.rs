//! Finding a program as a shell would.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A command that runs in `folder`. A name with a folder in it is taken from there.
pub(crate) fn command(name: impl AsRef<OsStr>, folder: &Path) -> Command {
    let mut command = Command::new(locate(Path::new(&name), folder));
    command.current_dir(folder);
    command
}

fn locate(name: &Path, folder: &Path) -> PathBuf {
    let is_bare = name.components().nth(1).is_none();
    let program = if is_bare {
        name.to_owned()
    } else {
        folder.join(name)
    };

    // By itself Windows tries only `.exe`, and what npm installs is a `.cmd`.
    if cfg!(windows) {
        which::which(&program).unwrap_or(program)
    } else {
        program
    }
}
