//! An entry of `deny` or `require`.

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use crate::text::case::Case;

const OPERATORS: [&str; 7] = ["&&", "||", "|", ";", "&", ">", ">>"];
/// In an entry with one of these words, a last `*` is the shell's, as in `rm -rf *` and `git add *`.
#[rustfmt::skip]
const TAKES_FILES: [&str; 11] = [
    "rm", "cp", "mv", "chmod", "chown", "cat", "ls", "del", "add", "checkout", "restore",
];
const WINDOWS_ENDINGS: [&str; 5] = ["exe", "cmd", "bat", "com", "ps1"];

/// Options whose value is free text, in any program that has them.
const TEXT_OPTIONS: [&str; 5] = ["--message", "--grep", "--title", "--body", "--description"];

/// Git's own options that take a value, which stand before its command.
const GIT_VALUE_OPTIONS: [&str; 5] = ["-C", "-c", "--git-dir", "--work-tree", "--namespace"];
/// Those of its commands in which `-m` gives a message.
const GIT_WITH_MESSAGE: [&str; 5] = ["commit", "merge", "notes", "stash", "tag"];

#[rustfmt::skip]
const GIT_COMMANDS: [&str; 32] = [
    "add", "am", "apply", "branch", "checkout", "cherry-pick", "clean", "clone", "commit", "config",
    "diff", "fetch", "filter-branch", "gc", "init", "log", "merge", "mv", "pull", "push", "rebase",
    "remote", "reset", "restore", "revert", "rm", "show", "stash", "status", "switch", "tag",
    "worktree",
];

/// A program, and words that its arguments hold in this order.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct CommandPattern {
    /// As the rule has it.
    pub written: String,
    /// Without any folder.
    program: String,
    words: Vec<String>,
}

impl CommandPattern {
    pub(crate) fn parse(written: &str) -> Result<Self> {
        let spaced = written.replace(['\u{a0}', '\u{3000}'], " ");
        let words =
            shlex::split(&with_slashes(&spaced)).context("has a quote that is never closed")?;

        let unquoted = spaced.split(['"', '\'', '\\']).next().unwrap_or_default();
        let has_operator = words.iter().any(|word| OPERATORS.contains(&word.as_str()));
        if has_operator || unquoted.contains([';', '；', '|']) || unquoted.contains("&&") {
            bail!("is more than one command; give each an entry of its own");
        }
        if ends_in_wildcard(&spaced) {
            bail!("needs no `*`, since any further arguments match; leave it out, or quote it");
        }

        // The variables before a program are not among its arguments.
        let mut words = words.into_iter().skip_while(|word| word.contains('='));
        let program = words.next().context("names no program")?;
        if !can_name_program(program_name(&program)) {
            bail!("doesn't start with a program; write the bare command, such as `npm install`");
        }

        Ok(Self {
            written: written.to_owned(),
            program: program_name(&program).to_owned(),
            words: words.collect(),
        })
    }

    /// `case` is that of the program's name.
    pub(crate) fn matches(&self, program: &str, arguments: &[String], case: Case) -> bool {
        if !case.is_same(&self.program, program) {
            return false;
        }

        // `git stash push` and `git log push` are no `git push`.
        let git_command = git_command(arguments).filter(|_| case.is_same(program, "git"));
        if let (Some(given), Some(named)) = (git_command, self.words.first())
            && GIT_COMMANDS.contains(&named.as_str())
            && given != named
        {
            return false;
        }

        self.is_held_by(arguments, git_command)
    }

    /// A message or a search text counts only right after its option, as in `git commit -m wip`.
    fn is_held_by(&self, arguments: &[String], git_command: Option<&str>) -> bool {
        let mut wanted = self.words.iter().peekable();
        let mut given = arguments.iter();

        while let Some(argument) = given.next() {
            let is_wanted = wanted
                .next_if(|word| self.is_same_word(word, argument))
                .is_some();
            if takes_text(argument, git_command)
                && let Some(text) = given.next()
                && is_wanted
            {
                wanted.next_if(|word| self.is_same_word(word, text));
            }
        }
        wanted.peek().is_none()
    }

    /// Either slash parts folders. A cmdlet, such as `Remove-Item`, ignores case in its words too.
    fn is_same_word(&self, wanted: &str, given: &str) -> bool {
        let is_cmdlet = self.program.contains('-') && self.program.starts_with(char::is_uppercase);
        let case = if is_cmdlet {
            Case::Ignored
        } else {
            Case::Sensitive
        };

        wanted.len() == given.len()
            && case.is_same(&wanted.replace('\\', "/"), &given.replace('\\', "/"))
    }
}

/// `./tools/check.cmd` for `.\tools\check.cmd`. Before a letter, a backslash escapes nothing.
fn with_slashes(entry: &str) -> String {
    let mut pieces = entry.split('\\');
    let mut slashed = pieces.next().unwrap_or_default().to_owned();

    for piece in pieces {
        let is_in_path = piece.starts_with(char::is_alphanumeric) && !slashed.ends_with('\\');
        slashed.extend([if is_in_path { "/" } else { "\\" }, piece]);
    }
    slashed
}

/// As in the permissions of clients: `npm install *` and `npm install:*`.
fn ends_in_wildcard(written: &str) -> bool {
    let last = written.split_whitespace().last().unwrap_or_default();
    let takes_files = written
        .split_whitespace()
        .any(|word| TAKES_FILES.contains(&word));
    let is_for_files = takes_files || last.contains(['/', '.']);

    last.ends_with(":*") || (last.ends_with('*') && !is_for_files)
}

/// Not so `Bash(npm`, a prompt's `$`, or a list's dash.
fn can_name_program(name: &str) -> bool {
    let is_usual = |letter: char| letter.is_alphanumeric() || "._-+@: ".contains(letter);

    !name.is_empty() && !name.starts_with('-') && name.chars().all(is_usual)
}

/// `npm` for `/usr/bin/npm` and `C:\node\npm.cmd`.
pub(crate) fn program_name(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);

    match name.rsplit_once('.') {
        Some((stem, ending)) if is_windows_ending(ending) => stem,
        _ => name,
    }
}

/// Whether case counts in a program's name. It never does in `GIT.EXE`, which only Windows has.
pub(crate) fn program_case(path: &str, usual: Case) -> Case {
    match path.rsplit_once('.') {
        Some((_, ending)) if is_windows_ending(ending) => Case::Ignored,
        _ => usual,
    }
}

fn is_windows_ending(ending: &str) -> bool {
    WINDOWS_ENDINGS
        .iter()
        .any(|known| known.eq_ignore_ascii_case(ending))
}

/// An argument that can't be known is empty, and is taken for more of git's options.
fn git_command(arguments: &[String]) -> Option<&str> {
    let mut rest = arguments.iter().map(String::as_str);

    while let Some(argument) = rest.next() {
        if GIT_VALUE_OPTIONS.contains(&argument) {
            rest.next();
        } else if !argument.is_empty() && !argument.starts_with('-') {
            return Some(argument);
        }
    }
    None
}

fn takes_text(option: &str, git_command: Option<&str>) -> bool {
    match git_command {
        _ if TEXT_OPTIONS.contains(&option) => true,
        Some(command) if GIT_WITH_MESSAGE.contains(&command) => matches!(option, "-m" | "-am"),
        Some("log") => matches!(option, "-S" | "-G" | "--author"),
        _ => false,
    }
}
