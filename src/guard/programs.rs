//! What the common programs list and read.

mod git;
mod options;

pub(super) use self::options::{Options, Syntax};
use super::effect::{Arg, Effect, Effects, Walk};
use super::pattern;

const GREP_VALUED: &str = "e f m A B C d D regexp file max-count after-context before-context context \
    include exclude exclude-dir exclude-from directories label devices binary-files group-separator threads max-depth";
const RG_VALUED: &str = "e f g G t T m A B C d j M r E regexp file glob iglob type type-not type-add \
    max-count after-context before-context context max-depth threads max-columns replace encoding \
    sort sortr color colors max-filesize ignore-file pre ignore-dir ignore \
    engine depth path-separator pre-glob context-separator field-match-separator field-context-separator \
    type-clear dfa-size-limit regex-size-limit hyperlink-format";
const FD_VALUED: &str = "e E d t S j c o extension exclude max-depth min-depth exact-depth type size \
    threads color owner search-path base-directory max-results changed-within changed-before";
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
    let asks_for_help = args.iter().any(|arg| matches!(arg.text(), Some("--help" | "--version")));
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

    fn search(&mut self, targets: &[Arg], walk: &Walk) {
        for target in or_here(targets) {
            self.effects.search(self.cwd, &target, walk);
        }
    }

    fn ls(&mut self) {
        let options =
            self.options("I w T ignore hide width tabsize sort time-style format block-size");
        let deepest = if options.has("R recursive") { usize::MAX } else { 1 };
        let depth = if options.has("d directory") { 0 } else { deepest };
        let filters = options.exclusions("I ignore hide");
        let walk = Walk { depth, filters, ..Walk::deep("-I Agent") };
        // The long form shows a link itself, unless a slash follows it.
        let shows_links = options.has("l") && !options.has("L H dereference");
        for target in or_here(&options.operands) {
            if !(shows_links && self.effects.is_link(self.cwd, &target)) {
                self.effects.walk(self.cwd, &target, &walk);
            }
        }
    }

    /// PowerShell's `ls`, whose options are words behind one dash.
    fn child_items(&mut self) {
        let is_option = |arg: &Arg, name: &str| {
            arg.text().is_some_and(|it| it.to_lowercase().starts_with(name))
        };
        let is_path = |at: usize| {
            !is_option(&self.args[at], "-")
                && (at == 0
                    || ["-path", "-literalpath", "-r"]
                        .iter()
                        .any(|it| is_option(&self.args[at - 1], it)))
        };
        let folders: Vec<Arg> = (0..self.args.len())
            .filter(|at| is_path(*at))
            .map(|at| self.args[at].clone())
            .collect();
        let recurses = self.args.iter().any(|arg| is_option(arg, "-r"));
        self.walk(&folders, &if recurses { Walk::deep("") } else { Walk::listing() });
    }

    fn eza(&mut self) {
        let options = self.options("I L s w ignore-glob level depth sort width");
        let deepest = if options.has("R T recurse recursive tree") {
            options.depth("L level depth")
        } else {
            1
        };
        let depth = if options.has("d list-dirs") { 0 } else { deepest };
        let filters = options.exclusions("I ignore-glob");
        self.walk(&options.operands, &Walk { depth, filters, ..Walk::deep("-I Agent") });
    }

    fn tree(&mut self) {
        let options = self.options("L I P o H T filelimit charset sort timefmt");
        let (depth, filters, heeds_git) =
            (options.depth("L"), options.exclusions("I"), options.has("gitignore"));
        self.walk(&options.operands, &Walk { depth, filters, heeds_git, exclusion: "-I Agent" });
    }

    fn du(&mut self) {
        let options = self.options("d t B X max-depth threshold block-size exclude exclude-from");
        let filters = options.exclusions("exclude");
        self.walk(&options.operands, &Walk { filters, ..Walk::deep("--exclude=Agent") });
    }

    fn find(&mut self) {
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
        let words: Vec<&str> =
            expression.iter().map(|arg| arg.text().unwrap_or_default()).collect();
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

    fn fd(&mut self) {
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

    fn grep(&mut self, always_recurses: bool) {
        let options = self.options(GREP_VALUED);
        let targets = options
            .operands
            .get(usize::from(!options.has("e f regexp file"))..)
            .unwrap_or_default();
        let recurses = options.has("r R recursive dereference-recursive")
            || options.values("d directories").any(|it| it == "recurse");
        if recurses || always_recurses {
            let braced = options.values("exclude-dir").filter_map(pattern::expand_braces).flatten();
            let filters = braced.map(|folder| format!("!{folder}")).collect();
            self.search(targets, &Walk { filters, ..Walk::deep("--exclude-dir=Agent") });
        } else {
            let shows_all =
                matches!(options.operands.first().and_then(Arg::text), Some("" | "." | "^"))
                    && !options.has("c l q v e f count");
            let effect = if shows_all { Effects::read } else { Effects::uses };
            targets.iter().for_each(|file| effect(self.effects, self.cwd, file));
        }
    }

    fn rg(&mut self, piped: bool, exclusion: &'static str) {
        let options = self.options(RG_VALUED);
        let has_pattern = !options.has("e f regexp file files");
        let targets = options.operands.get(usize::from(has_pattern)..).unwrap_or_default();
        let reads_stdin = piped && targets.is_empty() && !options.has("files");
        if reads_stdin || options.has("type-list") || has_pattern && options.operands.is_empty() {
            return;
        }
        let mut filters: Vec<String> =
            options.values("g glob iglob").filter_map(pattern::expand_braces).flatten().collect();
        filters.extend(options.exclusions("ignore ignore-dir"));
        let heeds_git = !options.has("u no-ignore no-ignore-vcs unrestricted");
        self.search(
            targets,
            &Walk { depth: options.depth("d max-depth"), filters, heeds_git, exclusion },
        );
    }

    fn stream_editor(&mut self, program: &str) {
        let options = self.options("e f F v expression file");
        for file in options.operands.iter().skip(usize::from(!options.has("e f expression file"))) {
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
        written.iter().take(64).for_each(|file| self.effects.write(self.cwd, file));
        // Resolving a path takes system calls, and a command can have thousands of words.
        options.operands.iter().take(64).for_each(|file| self.effects.uses(self.cwd, file));
    }
}

/// By `head` or `tail`.
fn lines_shown(args: &[Arg], options: &Options) -> usize {
    const BYTES_PER_LINE: usize = 80;
    let count =
        |value: &str| value.parse().ok().filter(|_| !value.starts_with('+')).unwrap_or(usize::MAX);
    let short = args.iter().find_map(|arg| arg.text()?.strip_prefix('-')?.parse().ok());
    let bytes = options.values("c bytes").next().map(|it| count(it) / BYTES_PER_LINE);
    short.or(options.values("n lines").next().map(count)).or(bytes).unwrap_or(10)
}

fn or_here(targets: &[Arg]) -> Vec<Arg> {
    if targets.is_empty() { vec![Arg::Text(".".into())] } else { targets.to_vec() }
}
