//! Following a shell script's structure, without running it.
//!
//! A script holds commands, a command holds words, and a word may hold a script again. So one
//! [`Interpreter`] does all of it, and its methods are spread over the files by subject.

mod command;
mod diff;
mod ending;
mod guess;
mod input;
mod interpreter;
mod output;
mod quoting;
mod redirect;
mod state;
mod statement;
mod syntax;
mod windows_shell;
mod word;
mod wrapper;

pub(crate) use self::ending::folder_after;
use self::interpreter::Interpreter;
use self::state::ShellState;
use super::action::Observer;
use super::folders::KnownFolders;
use super::windows::WindowsShell;

/// Tells `observer` what `script` does if it is started in `cwd`.
pub(super) fn follow(
    script: &str,
    cwd: &str,
    folders: KnownFolders<'_>,
    observer: &mut dyn Observer,
) {
    if guess::is_powershell(script, folders.style) {
        return follow_powershell(script, cwd, folders, observer);
    }

    let mut state = ShellState::starting_in(cwd, folders.style);
    Interpreter::new(observer, folders).script(script, &mut state);
}

/// Like [`follow`], for a script that is known to be PowerShell's.
pub(super) fn follow_powershell(
    script: &str,
    cwd: &str,
    folders: KnownFolders<'_>,
    observer: &mut dyn Observer,
) {
    let mut state = ShellState::starting_in(cwd, folders.style);
    Interpreter::new(observer, folders).windows_script(
        WindowsShell::PowerShell,
        script,
        &mut state,
    );
}
