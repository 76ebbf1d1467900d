//! What the common programs list and read.

mod git;
mod listing;
mod options;
mod searching;

pub(super) use self::options::{Options, Syntax};
use super::effect::{Arg, Effect, Effects, Walk};

/// They show a file to the agent. Each comes with its options that take a value.
const READERS: [(&str, &str); 10] = [
    ("cat", ""),
    ("bat", "l r language line-range style"),
    ("batcat", "l r language line-range style"),
    ("head", "n c lines bytes"),
    ("tail", "n c lines bytes"),
    ("nl", "b w s v"),
    ("less", ""),
    ("more", ""),
    ("tac", ""),
    ("Get-Content", ""),
];
/// Their arguments are words, not files.
const SPEAKERS: &str = "echo printf true false : pwd test [ set export exit which type date whoami \
    basename dirname realpath readlink sleep stat";
/// They look at a file without doing any of the task.
const LOOKERS: &str = "wc file sort uniq cut tr diff cmp jq xxd od strings md5sum sha256sum column";

struct Run<'r, 's> {
    effects: &'r mut Effects<'s>,
    cwd: Option<&'r str>,
    args: &'r [Arg],
}

pub(super) fn run(
    effects: &mut Effects<'_>,
    cwd: Option<&str>,
    program: &str,
    args: &[Arg],
    piped: bool,
) {
    let asks_for_help = args
        .iter()
        .any(|arg| matches!(arg.text(), Some("--help" | "--version")));
    let mut run = Run { effects, cwd, args };
    match program {
        _ if asks_for_help || SPEAKERS.split(' ').any(|it| it == program) => {}
        "ls" | "dir" | "vdir" | "ll" | "la" => run.ls(),
        "Get-ChildItem" | "gci" => run.child_items(),
        "exa" | "eza" | "lsd" => run.eza(),
        "tree" => run.tree(),
        "du" => run.du(),
        "find" | "bfs" | "gfind" => run.find(),
        "fd" | "fdfind" => run.fd(),
        "grep" | "egrep" | "fgrep" | "rgrep" | "ugrep" => run.grep(program == "rgrep"),
        "rg" => run.rg(piped, "-g '!/Agent'"),
        "ag" | "ack" => run.rg(piped, "--ignore-dir=Agent"),
        "sed" | "awk" => run.stream_editor(program),
        "git" => git::run(run.effects, cwd, args),
        "harness" => run.harness(),
        _ => run.other(program),
    }
}

impl Run<'_, '_> {
    fn options(&self, valued: &str) -> Options {
        Options::parse(self.args, Syntax::Mixed, valued)
    }

    /// With no operand, the working folder is meant.
    fn walk(&mut self, targets: &[Arg], walk: &Walk) {
        for target in or_here(targets) {
            self.effects.walk(self.cwd, &target, walk);
        }
    }

    fn stream_editor(&mut self, program: &str) {
        let options = self.options("e f F v expression file");
        for file in options
            .operands
            .iter()
            .skip(usize::from(!options.has("e f expression file")))
        {
            if program == "sed" && options.has("i in-place") {
                self.effects.write(self.cwd, file);
            } else {
                self.effects.read(self.cwd, file);
            }
        }
    }

    fn harness(&mut self) {
        if self.options("C color").operands.first().and_then(Arg::text) == Some("boot") {
            self.effects.add(Effect::Boots);
        }
    }

    fn other(&mut self, program: &str) {
        if let Some((_, valued)) = READERS.iter().find(|(name, _)| *name == program) {
            let options = self.options(valued);
            let lines = if ["head", "tail"].contains(&program) {
                lines_shown(self.args, &options)
            } else {
                usize::MAX
            };
            return options
                .operands
                .iter()
                .for_each(|file| self.effects.peek(self.cwd, file, lines));
        }
        if !LOOKERS.split(' ').any(|it| it == program) {
            self.effects.add(Effect::Works);
        }
        let options = self.options("");
        if program == "diff" && options.has("r recursive") {
            self.walk(&options.operands, &Walk::deep("-x Agent"));
        }
        let written = match program {
            "rm" | "mv" | "tee" | "touch" | "truncate" => &options.operands[..],
            "cp" => options
                .operands
                .split_last()
                .map_or(&[][..], |(last, _)| std::slice::from_ref(last)),
            _ => &[],
        };
        written
            .iter()
            .take(64)
            .for_each(|file| self.effects.write(self.cwd, file));
        // Resolving a path takes system calls, and a command can have thousands of words.
        options
            .operands
            .iter()
            .take(64)
            .for_each(|file| self.effects.uses(self.cwd, file));
    }
}

/// By `head` or `tail`.
fn lines_shown(args: &[Arg], options: &Options) -> usize {
    const BYTES_PER_LINE: usize = 80;
    let count = |value: &str| {
        value
            .parse()
            .ok()
            .filter(|_| !value.starts_with('+'))
            .unwrap_or(usize::MAX)
    };
    let short = args
        .iter()
        .find_map(|arg| arg.text()?.strip_prefix('-')?.parse().ok());
    let bytes = options
        .values("c bytes")
        .next()
        .map(|it| count(it) / BYTES_PER_LINE);
    short
        .or(options.values("n lines").next().map(count))
        .or(bytes)
        .unwrap_or(10)
}

fn or_here(targets: &[Arg]) -> Vec<Arg> {
    if targets.is_empty() {
        vec![Arg::Text(".".into())]
    } else {
        targets.to_vec()
    }
}
