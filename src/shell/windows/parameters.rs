//! The arguments of a built-in: PowerShell's parameters, and the switches of `cmd`.

use crate::shell::argument::Argument;
use crate::shell::folders::KnownFolders;

/// In lower case. Any start of a name stands for the first here that has it.
#[rustfmt::skip]
const FLAGS: [&str; 22] = [
    "recurse", "force", "file", "directory", "hidden", "name", "append", "raw", "verbose", "whatif",
    "confirm", "passthru", "nonewline", "noclobber", "simplematch", "casesensitive", "list",
    "quiet", "notmatch", "allmatches", "readonly", "wait",
];

#[rustfmt::skip]
const WITH_VALUE: [&str; 20] = [
    "path", "literalpath", "filepath", "filter", "include", "exclude", "depth", "encoding", "value",
    "inputobject", "itemtype", "type", "totalcount", "head", "first", "tail", "last", "context",
    "erroraction", "ea",
];

/// Of a name in [`WITH_VALUE`]. With less, the `-la` of `ls` would be `-Last` and take the path.
const SHORTEST_START: usize = 3;

/// The built-ins that come from `cmd`. To any other, `/tmp` is a path.
#[rustfmt::skip]
const TAKE_SWITCHES: [&str; 11] = [
    "cd", "chdir", "copy", "del", "dir", "erase", "findstr", "move", "rd", "rmdir", "xcopy",
];
/// No switch of `cmd` is longer, so `/home` is a path.
const LONGEST_SWITCH: usize = 3;

/// The arguments of one command, each under the full name of its parameter.
pub(super) struct Parameters<'a> {
    named: Vec<(&'static str, Option<Argument>)>,
    /// Such as `s` for `/S`.
    switches: Vec<String>,
    /// An option that PowerShell does not have, such as `-la`.
    pub has_foreign_option: bool,
    folders: KnownFolders<'a>,
}

impl<'a> Parameters<'a> {
    /// Words without a name go to those in `positional`, and any further ones to the last.
    pub(super) fn read(
        builtin: &str,
        arguments: &[Argument],
        positional: &[&'static str],
        folders: KnownFolders<'a>,
    ) -> Self {
        let mut parameters = Self {
            named: Vec::new(),
            switches: Vec::new(),
            has_foreign_option: false,
            folders,
        };
        let mut operands = Vec::new();
        let mut rest = arguments.iter();

        while let Some(argument) = rest.next() {
            let text = argument.text().unwrap_or_default();
            if let Some(option) = text.strip_prefix('-').filter(|name| !name.is_empty()) {
                parameters.add_named(option, positional, &mut rest);
            } else if TAKE_SWITCHES.contains(&builtin)
                && let Some(switches) = switches_in(text)
            {
                parameters.switches.extend(switches);
            } else {
                operands.push(argument.clone());
            }
        }

        let mut open = positional.to_vec();
        open.retain(|name| !parameters.has(name));
        for (index, operand) in operands.into_iter().enumerate() {
            let name = open.get(index).or(open.last()).unwrap_or(&"path");
            parameters.named.push((name, Some(operand)));
        }
        parameters
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.named.iter().any(|(given, _)| *given == name)
    }

    pub(super) fn has_switch(&self, name: &str) -> bool {
        self.switches.iter().any(|given| given == name)
    }

    pub(super) fn is_recursive(&self) -> bool {
        self.has("recurse") || self.has_switch("s")
    }

    /// The first value of any of `names`, as it is written.
    pub(super) fn text(&self, names: &[&str]) -> Option<&str> {
        names
            .iter()
            .flat_map(|name| self.values(name))
            .next()?
            .text()
    }

    /// All values of a parameter in one line, if they are known.
    pub(super) fn joined(&self, name: &str) -> Option<String> {
        let texts: Option<Vec<&str>> = self.values(name).map(Argument::text).collect();
        Some(texts?.join(" "))
    }

    /// The values of a parameter as paths. A built-in expands wildcards itself, even in quotes.
    pub(super) fn paths(&self, name: &str) -> Vec<Argument> {
        let mut found = Vec::new();

        for value in self.values(name) {
            let Some(list) = value.text() else {
                found.push(Argument::Unknown);
                continue;
            };
            for item in list.split(',') {
                let path = path(item, self.folders);
                found.push(if path.contains(['*', '?']) {
                    Argument::Glob(path)
                } else {
                    Argument::Text(path)
                });
            }
        }
        found
    }

    fn values(&self, name: &str) -> impl Iterator<Item = &Argument> {
        let named = self.named.iter().filter(move |(given, _)| *given == name);
        named.filter_map(|(_, value)| value.as_ref())
    }

    fn add_named(
        &mut self,
        option: &str,
        positional: &[&'static str],
        rest: &mut std::slice::Iter<'_, Argument>,
    ) {
        let (written, attached) = option.split_once(':').unwrap_or((option, ""));
        let written = written.to_lowercase();

        let known = || FLAGS.iter().chain(positional).chain(&WITH_VALUE).copied();
        let exact = known().find(|name| *name == written);
        let is_meant = |name: &&str| {
            name.starts_with(&written)
                && (written.len() >= SHORTEST_START || !WITH_VALUE.contains(name))
        };
        let Some(name) = exact.or_else(|| known().find(is_meant)) else {
            self.has_foreign_option = true;
            return;
        };

        let value = if !positional.contains(&name) && !WITH_VALUE.contains(&name) {
            if attached.eq_ignore_ascii_case("false") {
                return;
            }
            None
        } else if attached.is_empty() {
            rest.next().cloned()
        } else {
            Some(Argument::literal(attached))
        };

        let is_path = matches!(name, "literalpath" | "filepath");
        self.named
            .push((if is_path { "path" } else { name }, value));
    }
}

/// A word of a Windows shell, as a path that the rest of the reader understands.
pub(in crate::shell) fn path(word: &str, folders: KnownFolders<'_>) -> String {
    folders.expand_home(&folders.style.of_windows_word(word))
}

/// Those in `/s`, `//b`, `/s/b` and `/a:-d`. `None` for any other word.
fn switches_in(word: &str) -> Option<Vec<String>> {
    let list = word.strip_prefix('/')?.trim_start_matches('/');

    list.split('/')
        .map(|switch| {
            let name = switch.split(':').next().unwrap_or_default();
            (1..=LONGEST_SWITCH)
                .contains(&name.len())
                .then(|| name.to_lowercase())
        })
        .collect()
}
