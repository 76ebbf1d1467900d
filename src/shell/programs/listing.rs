//! Programs that print the names in a folder.

use super::invocation::Invocation;
use crate::shell::argument::or_working_folder;
use crate::shell::options::OptionNames;
use crate::shell::recorder::Recorder;
use crate::shell::walk::{ANY_DEPTH, FolderWalk, Walker};

#[rustfmt::skip]
const LS_VALUE_OPTIONS: OptionNames = &[
    "I", "w", "T", "ignore", "hide", "width", "tabsize", "sort", "time-style", "format",
    "block-size",
];

#[rustfmt::skip]
const EZA_VALUE_OPTIONS: OptionNames = &[
    "I", "L", "s", "w", "ignore-glob", "level", "depth", "sort", "width",
];

#[rustfmt::skip]
const TREE_VALUE_OPTIONS: OptionNames = &[
    "L", "I", "P", "o", "H", "T", "filelimit", "charset", "sort", "timefmt",
];

#[rustfmt::skip]
const DU_VALUE_OPTIONS: OptionNames = &[
    "d", "t", "B", "X", "max-depth", "threshold", "block-size", "exclude", "exclude-from",
];

/// Those of Windows' own `tree`. In Git Bash the slash is doubled.
const TREE_SWITCHES: [&str; 8] = ["/f", "/F", "/a", "/A", "//f", "//F", "//a", "//A"];

pub(super) fn ls(invocation: Invocation<'_>, recorder: &mut Recorder<'_>) {
    let options = invocation.options(LS_VALUE_OPTIONS);
    let depth = if options.has(&["d", "directory"]) {
        0
    } else if options.has(&["R", "recursive"]) {
        ANY_DEPTH
    } else {
        1
    };
    let walk = FolderWalk {
        depth,
        filters: options.exclusions(&["I", "ignore", "hide"]),
        ..FolderWalk::recursive(Walker::Ls)
    };

    // The long form shows a link itself, unless a slash follows it.
    let shows_links = options.has(&["l"]) && !options.has(&["L", "H", "dereference"]);
    for target in or_working_folder(&options.operands).iter() {
        if !(shows_links && recorder.is_link(target)) {
            recorder.record_walk(target, &walk);
        }
    }
}

pub(super) fn eza(invocation: Invocation<'_>, recorder: &mut Recorder<'_>) {
    let options = invocation.options(EZA_VALUE_OPTIONS);
    let depth = if options.has(&["d", "list-dirs"]) {
        0
    } else if options.has(&["R", "T", "recurse", "recursive", "tree"]) {
        options.depth(&["L", "level", "depth"])
    } else {
        1
    };
    let walk = FolderWalk {
        depth,
        filters: options.exclusions(&["I", "ignore-glob"]),
        ..FolderWalk::recursive(Walker::Eza)
    };

    recorder.record_walks(&options.operands, &walk);
}

pub(super) fn tree(invocation: Invocation<'_>, recorder: &mut Recorder<'_>) {
    let mut options = invocation.options(TREE_VALUE_OPTIONS);
    options
        .operands
        .retain(|word| !word.is_any_of(&TREE_SWITCHES));
    let walk = FolderWalk {
        walker: Walker::Tree,
        depth: options.depth(&["L"]),
        filters: options.exclusions(&["I"]),
        skips_git_ignored: options.has(&["gitignore"]),
    };

    recorder.record_walks(&options.operands, &walk);
}

pub(super) fn du(invocation: Invocation<'_>, recorder: &mut Recorder<'_>) {
    let options = invocation.options(DU_VALUE_OPTIONS);
    let walk = FolderWalk {
        filters: options.exclusions(&["exclude"]),
        ..FolderWalk::recursive(Walker::Du)
    };

    recorder.record_walks(&options.operands, &walk);
}
