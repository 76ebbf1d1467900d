//! What the common programs list, read and write.

mod changing;
mod copying;
mod files;
mod find;
mod find_actions;
mod git;
mod invocation;
mod listing;
mod searching;

pub(super) use self::find_actions::commands_of_find;
pub(super) use self::invocation::Invocation;
use super::action::CallAction;
use super::recorder::Recorder;
use super::walk::Walker;

/// Programs that neither show a file nor list a folder, whatever their arguments name.
#[rustfmt::skip]
const OPEN_NO_FILES: [&str; 21] = [
    ":", "[", "basename", "date", "dirname", "echo", "exit", "export", "false", "printf", "pwd",
    "readlink", "realpath", "set", "sleep", "stat", "test", "true", "type", "which", "whoami",
];

/// Records what one run of a program does.
pub(super) fn follow(invocation: Invocation<'_>, recorder: &mut Recorder<'_>) {
    if invocation.has_any_word(&["--help", "--version"])
        || OPEN_NO_FILES.contains(&invocation.program)
    {
        return;
    }

    match invocation.program {
        "ls" | "dir" | "vdir" | "ll" | "la" => listing::ls(invocation, recorder),

        "exa" | "eza" | "lsd" => listing::eza(invocation, recorder),
        "tree" => listing::tree(invocation, recorder),
        "du" => listing::du(invocation, recorder),

        "find" | "bfs" | "gfind" => find::find(invocation, recorder),
        "fd" | "fdfind" => find::fd(invocation, recorder),
        "grep" | "egrep" | "fgrep" | "rgrep" | "ugrep" => searching::grep(invocation, recorder),
        "rg" => searching::ripgrep(invocation, Walker::Ripgrep, recorder),
        "ag" | "ack" => searching::ripgrep(invocation, Walker::Ag, recorder),

        "cat" | "less" | "more" | "tac" => files::show(invocation, &[], recorder),
        "bat" | "batcat" => files::show(invocation, files::BAT_VALUE_OPTIONS, recorder),
        "nl" => files::show(invocation, files::NL_VALUE_OPTIONS, recorder),
        "head" | "tail" => files::head_or_tail(invocation, recorder),
        "sed" | "gsed" => changing::sed(invocation, recorder),
        "awk" | "gawk" => changing::awk(invocation, recorder),

        "git" => git::git(invocation, recorder),
        "harness" => harness(invocation, recorder),
        _ => {
            changing::follow(invocation, recorder);
            files::any_other(invocation, recorder);
        }
    }
}

fn harness(invocation: Invocation<'_>, recorder: &mut Recorder<'_>) {
    let options = invocation.options(&["C", "color"]);
    let subcommand = options.operands.first();

    if subcommand.is_some_and(|subcommand| subcommand.is("boot")) {
        recorder.record(CallAction::Boots);
    }
}
