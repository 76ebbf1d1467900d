//! Programs that search the contents of files.

use super::invocation::Invocation;
use crate::shell::options::{OptionNames, Options};
use crate::shell::pattern;
use crate::shell::recorder::Recorder;
use crate::shell::walk::{FolderWalk, Walker, excluding};

#[rustfmt::skip]
pub(super) const GREP_VALUE_OPTIONS: OptionNames = &[
    "e", "f", "m", "A", "B", "C", "d", "D", "regexp", "file", "max-count", "after-context",
    "before-context", "context", "include", "exclude", "exclude-dir", "exclude-from", "directories",
    "label", "devices", "binary-files", "group-separator", "threads", "max-depth",
];

#[rustfmt::skip]
const RIPGREP_VALUE_OPTIONS: OptionNames = &[
    "e", "f", "g", "G", "t", "T", "m", "A", "B", "C", "d", "j", "M", "r", "E", "regexp", "file",
    "glob", "iglob", "type", "type-not", "type-add", "max-count", "after-context", "before-context",
    "context", "max-depth", "threads", "max-columns", "replace", "encoding", "sort", "sortr",
    "color", "colors", "max-filesize", "ignore-file", "pre", "ignore-dir", "ignore", "engine",
    "depth", "path-separator", "pre-glob", "context-separator", "field-match-separator",
    "field-context-separator", "type-clear", "dfa-size-limit", "regex-size-limit",
    "hyperlink-format",
];

/// With one of these, the first operand of ripgrep is a path and no pattern.
const RIPGREP_PATTERN_OPTIONS: OptionNames = &["e", "f", "regexp", "file", "files"];

pub(super) fn grep(invocation: Invocation<'_>, recorder: &mut Recorder<'_>) {
    let options = invocation.options(GREP_VALUE_OPTIONS);
    let targets = options.operands_after_pattern(&["e", "f", "regexp", "file"]);

    if invocation.program == "rgrep" || is_recursive(&options) {
        let skipped_folders = with_braces_expanded(&options, &["exclude-dir"]);
        let walk = FolderWalk {
            filters: skipped_folders.map(|folder| excluding(&folder)).collect(),
            ..FolderWalk::recursive(Walker::Grep)
        };
        recorder.record_searches(targets, &walk);
    } else if shows_every_line(&options) {
        for file in targets {
            recorder.record_read(file);
        }
    } else {
        for file in targets {
            recorder.record_use(file);
        }
    }
}

/// Also `ag` and `ack`, whose options are close enough.
pub(super) fn ripgrep(invocation: Invocation<'_>, walker: Walker, recorder: &mut Recorder<'_>) {
    let options = invocation.options(RIPGREP_VALUE_OPTIONS);
    let targets = options.operands_after_pattern(RIPGREP_PATTERN_OPTIONS);

    let reads_stdin = invocation.is_piped && targets.is_empty() && !options.has(&["files"]);
    let lacks_pattern = options.operands.is_empty() && !options.has(RIPGREP_PATTERN_OPTIONS);
    if reads_stdin || lacks_pattern || options.has(&["type-list"]) {
        return;
    }

    let filters = with_braces_expanded(&options, &["g", "glob", "iglob"])
        .chain(options.exclusions(&["ignore", "ignore-dir"]))
        .collect();
    let walk = FolderWalk {
        walker,
        depth: options.depth(&["d", "max-depth"]),
        filters,
        skips_git_ignored: !options.has(&["u", "no-ignore", "no-ignore-vcs", "unrestricted"]),
    };
    recorder.record_searches(targets, &walk);
}

fn is_recursive(options: &Options) -> bool {
    options.has(&["r", "R", "recursive", "dereference-recursive"])
        || options
            .texts(&["d", "directories"])
            .any(|action| action == "recurse")
}

/// `grep '' FILE` is another way to write `cat FILE`.
fn shows_every_line(options: &Options) -> bool {
    let pattern = options.operands.first();

    pattern.is_some_and(|pattern| pattern.is_any_of(&["", ".", "^"]))
        && !options.has(&["c", "l", "q", "v", "e", "f", "count"])
}

fn with_braces_expanded(options: &Options, names: OptionNames) -> impl Iterator<Item = String> {
    options
        .texts(names)
        .filter_map(pattern::expand_braces)
        .flatten()
}
