//! What the built-ins of `cmd` and PowerShell do, mostly told as the Unix command that does it too.
//!
//! One table serves both shells, since PowerShell has most of the other's names as aliases.

use super::parameters::Parameters;
use crate::model::rule::program_name;
use crate::shell::argument::Argument;
use crate::shell::folders::KnownFolders;
use crate::shell::walk::{self, ANY_DEPTH, FolderWalk};
use crate::text::paths;

/// Unix has commands of these names too.
#[rustfmt::skip]
const ALSO_ON_UNIX: [&str; 14] = [
    "cat", "cd", "cp", "echo", "ls", "mkdir", "mv", "popd", "pushd", "pwd", "rm", "rmdir", "sort",
    "tee",
];

const PATH: &[&str] = &["path"];
const PATH_AND_VALUE: &[&str] = &["path", "value"];
const TRANSFER: &[&str] = &["path", "destination"];

#[rustfmt::skip]
static BUILTINS: [Builtin; 25] = [
    Builtin::new(&["get-childitem", "gci", "dir", "ls"], PATH, list),
    Builtin::new(&["get-content", "gc", "type", "cat"], PATH, show),
    Builtin::new(&["select-string", "sls"], &["pattern", "path"], search),
    Builtin::new(&["findstr"], &["pattern", "path"], search),
    Builtin::new(&["get-item", "gi", "resolve-path"], PATH, |given| on_paths(&["stat"], given)),
    Builtin::new(&["remove-item", "ri", "rm", "rd", "rmdir"], PATH, remove),
    Builtin::new(&["del", "erase"], PATH, delete),
    Builtin::new(&["copy-item", "cpi", "copy", "cp", "xcopy"], TRANSFER, copy),
    Builtin::new(&["move-item", "mi", "move", "mv"], TRANSFER, |given| transfer(&["mv"], given)),
    Builtin::new(&["rename-item", "rni", "ren", "rename"], &["path", "newname"], rename),
    Builtin::new(&["set-content", "sc", "out-file", "tee-object", "tee"], PATH_AND_VALUE, write),
    Builtin::new(&["add-content", "ac"], PATH_AND_VALUE, |given| fill(&["tee", "-a"], given)),
    Builtin::new(&["clear-content", "clc"], PATH, |given| on_paths(&["truncate"], given)),
    Builtin::new(&["export-csv"], PATH, |given| on_paths(&["truncate"], given)),
    Builtin::new(&["new-item", "ni"], &["path", "name"], create),
    Builtin::new(&["md", "mkdir"], PATH, |given| on_paths(&["mkdir"], given)),
    Builtin::new(&["set-location", "sl", "chdir", "cd"], PATH, |given| on_paths(&["cd"], given)),
    Builtin::new(&["push-location", "pushd"], PATH, |given| on_paths(&["pushd"], given)),
    Builtin::new(&["pop-location", "popd"], PATH, |given| on_paths(&["popd"], given)),
    Builtin::new(&["get-location", "gl", "pwd"], PATH, |_| Meaning::PrintsFolder),
    Builtin::new(&["join-path"], &["path", "childpath"], join_path),
    Builtin::new(&["invoke-expression", "iex"], &["command"], evaluate),
    Builtin::new(&["write-output", "echo"], &["value"], print),
    Builtin::new(&["test-path", "write-host", "out-null", "out-string", "out-host"], PATH, nothing),
    Builtin::new(&[
        "select-object", "select", "sort-object", "sort", "where-object", "foreach-object",
        "measure-object", "format-table", "format-list",
    ], PATH, nothing),
];

/// What a built-in does.
pub(in crate::shell) enum Meaning {
    /// The same as this Unix command, with `text` as its input.
    Like {
        words: Vec<Argument>,
        text: Option<String>,
    },
    Lists {
        folders: Vec<Argument>,
        walk: FolderWalk,
    },
    /// Runs a script, if we know it.
    Evaluates(Option<String>),
    /// Touches no file. This is its output, if we know it.
    Prints(Option<String>),
    PrintsFolder,
}

struct Builtin {
    /// In lower case.
    names: &'static [&'static str],
    /// The parameters that need not be named, in order.
    positional: &'static [&'static str],
    meaning: fn(&Parameters<'_>) -> Meaning,
}

impl Builtin {
    const fn new(
        names: &'static [&'static str],
        positional: &'static [&'static str],
        meaning: fn(&Parameters<'_>) -> Meaning,
    ) -> Self {
        Self {
            names,
            positional,
            meaning,
        }
    }

    fn named(name: &str) -> Option<&'static Self> {
        let is_it = |known: &&str| known.eq_ignore_ascii_case(name);
        BUILTINS
            .iter()
            .find(|builtin| builtin.names.iter().any(is_it))
    }
}

/// `None` if the words are to be read as those of any other program.
pub(in crate::shell) fn meaning(words: &[Argument], folders: KnownFolders<'_>) -> Option<Meaning> {
    let (first, arguments) = words.split_first()?;
    let written = first.text()?;
    let name = program_name(written).to_lowercase();

    // `ls.exe` and `./sc` are programs. Only two of the table's names are.
    if written.len() != name.len() && !matches!(name.as_str(), "findstr" | "xcopy") {
        return None;
    }
    let builtin = Builtin::named(&name)?;

    let parameters = Parameters::read(&name, arguments, builtin.positional, folders);
    let is_unix_command = parameters.has_foreign_option && ALSO_ON_UNIX.contains(&name.as_str());
    if is_unix_command {
        None
    } else if parameters.has("whatif") {
        Some(Meaning::Prints(None))
    } else {
        Some((builtin.meaning)(&parameters))
    }
}

/// Whether the name is PowerShell's on any system.
pub(in crate::shell) fn is_cmdlet(name: &str) -> bool {
    name == "gci" || name.contains('-') && Builtin::named(name).is_some()
}

/// Whether, on Windows, the name shows that a command is not meant for Git Bash.
pub(in crate::shell) fn is_builtin_only_there(name: &str) -> bool {
    !ALSO_ON_UNIX.contains(&name) && Builtin::named(name).is_some()
}

fn like(start: &[&str], operands: Vec<Argument>, text: Option<&str>) -> Meaning {
    let start = start.iter().copied().map(Argument::literal);

    Meaning::Like {
        words: start.chain(operands).collect(),
        text: text.map(str::to_owned),
    }
}

fn on_paths(start: &[&str], given: &Parameters<'_>) -> Meaning {
    like(start, given.paths("path"), None)
}

fn nothing(_: &Parameters<'_>) -> Meaning {
    Meaning::Prints(None)
}

fn list(given: &Parameters<'_>) -> Meaning {
    let mut walk = FolderWalk::one_level();
    if let Some(depth) = given.text(&["depth"]) {
        walk.depth = depth.parse().unwrap_or(ANY_DEPTH).saturating_add(1);
    } else if given.is_recursive() {
        walk.depth = ANY_DEPTH;
    }
    let excluded = given.paths("exclude");
    walk.filters = excluded
        .iter()
        .filter_map(Argument::text)
        .map(walk::excluding)
        .collect();

    // A wildcard in the last name only picks among the entries of the folder that is listed.
    let without_last_pattern = |path: Argument| match &path {
        Argument::Glob(pattern) if !paths::parent(pattern).contains(['*', '?']) => {
            Argument::Text(paths::child(paths::parent(pattern), "."))
        }
        _ => path,
    };
    let folders = given
        .paths("path")
        .into_iter()
        .map(without_last_pattern)
        .collect();

    Meaning::Lists { folders, walk }
}

fn show(given: &Parameters<'_>) -> Meaning {
    match given.text(&["totalcount", "head", "first", "tail", "last"]) {
        Some(lines) => on_paths(&["head", "-n", lines], given),
        None => on_paths(&["cat"], given),
    }
}

fn search(given: &Parameters<'_>) -> Meaning {
    if given.is_recursive() {
        on_paths(&["grep", "-r", "pattern"], given)
    } else {
        on_paths(&["grep", "pattern"], given)
    }
}

fn remove(given: &Parameters<'_>) -> Meaning {
    // Which files stay is more than we can tell.
    if given.has("exclude") {
        return like(&["rm"], Vec::new(), None);
    }

    let depth = if given.is_recursive() { "**" } else { "" };
    match given.text(&["filter", "include"]) {
        Some(names) => {
            let folders = given.paths("path");
            let patterns = folders.iter().filter_map(Argument::text).map(|folder| {
                let below = paths::child(folder.trim_end_matches('*'), depth);
                Argument::Glob(paths::child(&below, names))
            });
            like(&["rm"], patterns.collect(), None)
        }
        None if given.is_recursive() => on_paths(&["rm", "-r"], given),
        None => on_paths(&["rm"], given),
    }
}

/// In `cmd`, `del /q FOLDER` empties the folder, and `del /s NAME` looks at any depth.
fn delete(given: &Parameters<'_>) -> Meaning {
    if !given.has_switch("s") && !given.has_switch("q") {
        return remove(given);
    }

    let at_any_depth = |path: Argument| match &path {
        Argument::Glob(pattern) if given.has_switch("s") => {
            let folder = paths::child(paths::parent(pattern), "**");
            Argument::Glob(paths::child(&folder, paths::file_name(pattern)))
        }
        _ => path,
    };
    let targets = given.paths("path").into_iter().map(at_any_depth);
    like(&["rm", "-r"], targets.collect(), None)
}

fn copy(given: &Parameters<'_>) -> Meaning {
    if given.is_recursive() || given.has_switch("e") {
        transfer(&["cp", "-r"], given)
    } else {
        transfer(&["cp"], given)
    }
}

/// With no destination, the sources go to the working folder.
fn transfer(start: &[&str], given: &Parameters<'_>) -> Meaning {
    let mut operands = given.paths("path");
    if operands.is_empty() {
        operands.push(Argument::Unknown);
    }

    operands.extend(given.paths("destination"));
    if !given.has("destination") {
        operands.push(Argument::literal("."));
    }
    like(start, operands, None)
}

/// The new name is in the folder of the old one.
fn rename(given: &Parameters<'_>) -> Meaning {
    let mut operands = given.paths("path");
    let folder = operands.first().and_then(Argument::text).map(paths::parent);
    let renamed = folder.zip(given.text(&["newname"]));

    let target = renamed.map(|(folder, name)| Argument::Text(paths::child(folder, name)));
    operands.push(target.unwrap_or(Argument::Unknown));
    like(&["mv", "-T"], operands, None)
}

fn write(given: &Parameters<'_>) -> Meaning {
    if given.has("append") {
        fill(&["tee", "-a"], given)
    } else {
        fill(&["tee"], given)
    }
}

fn fill(start: &[&str], given: &Parameters<'_>) -> Meaning {
    like(
        start,
        given.paths("path"),
        given.text(&["value", "inputobject"]),
    )
}

fn create(given: &Parameters<'_>) -> Meaning {
    let mut files = given.paths("path");
    if let Some(name) = given.text(&["name"]) {
        let folder = files.first().map_or(Some(""), Argument::text);
        files = Vec::from_iter(folder.map(|folder| Argument::Text(paths::child(folder, name))));
    }

    let kind = given.text(&["itemtype", "type"]).unwrap_or_default();
    if kind.starts_with(['d', 'D']) {
        like(&["mkdir"], files, None)
    } else if given.has("value") {
        like(&["tee"], files, given.text(&["value"]))
    } else {
        like(&["touch"], files, None)
    }
}

fn join_path(given: &Parameters<'_>) -> Meaning {
    let parts = [given.paths("path"), given.paths("childpath")].concat();
    let texts: Option<Vec<&str>> = parts.iter().map(Argument::text).collect();

    Meaning::Prints(texts.map(|texts| texts.join("/")))
}

fn evaluate(given: &Parameters<'_>) -> Meaning {
    Meaning::Evaluates(given.text(&["command"]).map(str::to_owned))
}

fn print(given: &Parameters<'_>) -> Meaning {
    Meaning::Prints(given.joined("value"))
}
