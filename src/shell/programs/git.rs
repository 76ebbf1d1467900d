//! Git's commands, judged by what they print.

use super::searching::GREP_VALUED;
use super::{Options, Syntax, or_here};
use crate::guard::effect::{Arg, Effect, Effects, Walk};
use crate::guard::pattern;
use crate::text::paths;

const LOOKING: [&str; 9] = [
    "status",
    "log",
    "diff",
    "branch",
    "blame",
    "rev-parse",
    "remote",
    "check-ignore",
    "config",
];

pub(super) fn run(effects: &mut Effects<'_>, cwd: Option<&str>, args: &[Arg]) {
    let global = Options::leading(args, "C c git-dir work-tree");
    let step = |cwd: Option<String>, folder: &Arg| Some(paths::join(&cwd?, folder.text()?));
    let cwd = global.arguments("C").fold(cwd.map(str::to_owned), step);
    let (cwd, [command, rest @ ..]) = (cwd.as_deref(), &global.operands[..]) else {
        return;
    };
    match command.text().unwrap_or_default() {
        "ls-files" => {
            let options = Options::parse(rest, Syntax::Mixed, "x X exclude exclude-from format");
            // These print only what differs, as `git status` does.
            if !options.has("m d u modified deleted unmerged error-unmatch") {
                pathspecs(
                    effects,
                    cwd,
                    &options.operands,
                    !options.has("o others") || options.has("exclude-standard"),
                );
            }
        }
        "grep" => {
            let options = Options::parse(rest, Syntax::Mixed, GREP_VALUED);
            let start = options
                .before_separator
                .unwrap_or(usize::from(!options.has("e f")));
            pathspecs(
                effects,
                cwd,
                options.operands.get(start..).unwrap_or_default(),
                !options.has("no-index"),
            );
        }
        "ls-tree" => {
            let options = Options::parse(rest, Syntax::Mixed, "format");
            let [revision, named @ ..] = &options.operands[..] else {
                return;
            };
            if object(effects, revision) {
                return;
            }
            if options.has("r") {
                pathspecs(effects, cwd, named, true);
            } else {
                // Without a final slash, it prints the folder's own entry.
                let opens = |it: &&Arg| it.text().is_some_and(|path| path.ends_with(['/', '.']));
                or_here(named)
                    .iter()
                    .filter(opens)
                    .for_each(|it| effects.walk(cwd, it, &Walk::listing()));
            }
        }
        "show" | "cat-file" => {
            for arg in rest {
                object(effects, arg);
            }
        }
        other if LOOKING.contains(&other) => {}
        _ => effects.add(Effect::Works),
    }
}

/// `REVISION:PATH` prints a file or lists a folder. Returns whether `arg` has that form.
fn object(effects: &mut Effects<'_>, arg: &Arg) -> bool {
    let Some((_, path)) = arg
        .text()
        .filter(|it| !it.starts_with('-'))
        .and_then(|it| it.split_once(':'))
    else {
        return false;
    };
    let (root, path) = (effects.scene.root.clone(), Arg::Text(path.to_owned()));
    effects.search(Some(&root), &path, &Walk::listing());
    true
}

fn pathspecs(effects: &mut Effects<'_>, cwd: Option<&str>, specs: &[Arg], heeds_git: bool) {
    let excluded = |spec: &Arg| {
        let text = spec.text()?;
        [":!", ":^", ":(exclude)"]
            .iter()
            .find_map(|mark| text.strip_prefix(mark))
            .map(|it| format!("!{it}"))
    };
    let walk = Walk {
        filters: specs.iter().filter_map(excluded).collect(),
        heeds_git,
        ..Walk::deep("-- ':!Agent'")
    };
    let included: Vec<Arg> = specs
        .iter()
        .filter(|spec| excluded(spec).is_none())
        .cloned()
        .collect();
    for spec in or_here(&included) {
        // In a pathspec, `*` crosses folders.
        match spec.text().and_then(pattern::split_at_wildcard) {
            Some((folder, wild)) if wild.starts_with('*') => {
                effects.walk(cwd, &Arg::Text(folder.to_owned()), &walk)
            }
            Some((folder, wild)) => {
                effects.walk(cwd, &Arg::Glob(paths::child(folder, wild)), &walk);
            }
            None => effects.search(cwd, &spec, &walk),
        }
    }
}
