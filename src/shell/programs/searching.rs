//! Programs that search folders, by name or by content.

use super::{Run, or_here};
use crate::guard::effect::{Arg, Effect, Effects, Walk};
use crate::guard::pattern;

pub(super) const GREP_VALUED: &str = "e f m A B C d D regexp file max-count after-context before-context context \
    include exclude exclude-dir exclude-from directories label devices binary-files group-separator threads max-depth";
const RG_VALUED: &str = "e f g G t T m A B C d j M r E regexp file glob iglob type type-not type-add \
    max-count after-context before-context context max-depth threads max-columns replace encoding \
    sort sortr color colors max-filesize ignore-file pre ignore-dir ignore \
    engine depth path-separator pre-glob context-separator field-match-separator field-context-separator \
    type-clear dfa-size-limit regex-size-limit hyperlink-format";
const FD_VALUED: &str = "e E d t S j c o extension exclude max-depth min-depth exact-depth type size \
    threads color owner search-path base-directory max-results changed-within changed-before";

impl Run<'_, '_> {
    pub(super) fn find(&mut self) {
        let is_expression =
            |arg: &Arg| arg.text().is_some_and(|it| it.starts_with(['-', '(', '!']));
        let skipped = self
            .args
            .iter()
            .take_while(|it| matches!(it.text(), Some("-H" | "-L" | "-P" | "-E" | "--")))
            .count();
        let args = &self.args[skipped..];
        let (starts, expression) =
            args.split_at(args.iter().position(is_expression).unwrap_or(args.len()));
        let words: Vec<&str> = expression
            .iter()
            .map(|arg| arg.text().unwrap_or_default())
            .collect();
        let is_from_here = starts.iter().all(|start| start.text() == Some("."));
        let mut walk = Walk::deep(if is_from_here {
            "-path ./Agent -prune -o"
        } else {
            "-name Agent -prune -o"
        });
        if words.first() == Some(&"-prune") {
            walk.depth = 0;
        }
        if words.contains(&"-delete") {
            self.effects.add(Effect::Works);
        }
        for (at, pair) in words.windows(2).enumerate() {
            let mut before = words[..at].iter().rev();
            let negated = matches!(before.find(|it| **it != "("), Some(&"-not" | &"!"));
            let pruned = words[at..].contains(&"-prune");
            match pair[0] {
                "-maxdepth" => walk.depth = pair[1].parse().unwrap_or(walk.depth),
                "-name" | "-iname" if pruned => walk.filters.push(format!("!{}", pair[1])),
                "-path" | "-ipath" | "-wholename" if pruned || negated => {
                    walk.filters.push(format!("!{}", pair[1]))
                }
                "-path" | "-ipath" | "-wholename" => walk.filters.push(pair[1].to_owned()),
                _ => {}
            }
        }
        self.walk(starts, &walk);
    }

    pub(super) fn fd(&mut self) {
        let runs_command =
            |arg: &Arg| matches!(arg.text(), Some("-x" | "-X" | "--exec" | "--exec-batch"));
        self.args = self.args.split(runs_command).next().unwrap_or_default();
        let options = self.options(FD_VALUED);
        let mut folders: Vec<Arg> = options.operands.iter().skip(1).cloned().collect();
        folders.extend(options.arguments("search-path base-directory").cloned());
        let walk = Walk {
            depth: options.depth("d max-depth exact-depth"),
            filters: options.exclusions("E exclude"),
            heeds_git: !options.has("I u no-ignore no-ignore-vcs unrestricted"),
            exclusion: "-E Agent",
        };
        self.walk(&folders, &walk);
    }

    pub(super) fn grep(&mut self, always_recurses: bool) {
        let options = self.options(GREP_VALUED);
        let targets = options
            .operands
            .get(usize::from(!options.has("e f regexp file"))..)
            .unwrap_or_default();
        let recurses = options.has("r R recursive dereference-recursive")
            || options.values("d directories").any(|it| it == "recurse");
        if recurses || always_recurses {
            let braced = options
                .values("exclude-dir")
                .filter_map(pattern::expand_braces)
                .flatten();
            let filters = braced.map(|folder| format!("!{folder}")).collect();
            self.search(
                targets,
                &Walk {
                    filters,
                    ..Walk::deep("--exclude-dir=Agent")
                },
            );
        } else {
            let shows_all = matches!(
                options.operands.first().and_then(Arg::text),
                Some("" | "." | "^")
            ) && !options.has("c l q v e f count");
            let effect = if shows_all {
                Effects::read
            } else {
                Effects::uses
            };
            targets
                .iter()
                .for_each(|file| effect(self.effects, self.cwd, file));
        }
    }

    pub(super) fn rg(&mut self, piped: bool, exclusion: &'static str) {
        let options = self.options(RG_VALUED);
        let has_pattern = !options.has("e f regexp file files");
        let targets = options
            .operands
            .get(usize::from(has_pattern)..)
            .unwrap_or_default();
        let reads_stdin = piped && targets.is_empty() && !options.has("files");
        if reads_stdin || options.has("type-list") || has_pattern && options.operands.is_empty() {
            return;
        }
        let mut filters: Vec<String> = options
            .values("g glob iglob")
            .filter_map(pattern::expand_braces)
            .flatten()
            .collect();
        filters.extend(options.exclusions("ignore ignore-dir"));
        let heeds_git = !options.has("u no-ignore no-ignore-vcs unrestricted");
        self.search(
            targets,
            &Walk {
                depth: options.depth("d max-depth"),
                filters,
                heeds_git,
                exclusion,
            },
        );
    }

    fn search(&mut self, targets: &[Arg], walk: &Walk) {
        for target in or_here(targets) {
            self.effects.search(self.cwd, &target, walk);
        }
    }
}
