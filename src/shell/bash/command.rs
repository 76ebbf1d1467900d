//! One simple command: built-ins, wrappers, and programs that run further code.

use tree_sitter::Node;

use super::word::Value;
use super::{Input, Shell, State, children};
use crate::guard::effect::{Arg, Effect};
use crate::guard::programs::{self, Options, Syntax};
use crate::guard::script;
use crate::model::event;
use crate::text::paths;

/// Programs that run their arguments: name, options that take a value, operands of their own.
const WRAPPERS: [(&str, &str, usize); 17] = [
    ("builtin", "", 0),
    ("busybox", "", 0),
    ("command", "", 0),
    ("doas", "u C", 0),
    ("env", "u C S unset chdir", 0),
    ("exec", "a", 0),
    ("ionice", "c n", 0),
    ("nice", "n adjustment", 0),
    ("nohup", "", 0),
    ("rtk", "", 0),
    ("setsid", "", 0),
    ("stdbuf", "i o e", 0),
    ("sudo", "u g p C D h R T U user group", 0),
    ("time", "f o", 0),
    ("timeout", "s k signal kill-after", 1),
    ("watch", "n interval", 0),
    ("xargs", "a d E I L n P s", 0),
];

/// A pattern given to one of these shows the agent nothing: `git add Agent/*` is no listing.
const SILENT: [&str; 8] = [
    "git", "harness", "rm", "cp", "mv", "chmod", "chown", "touch",
];

impl Shell<'_, '_> {
    pub(super) fn command(
        &mut self,
        node: Node<'_>,
        source: &str,
        state: &mut State,
        input: &Input,
    ) {
        let (mut words, mut input) = (Vec::new(), input.clone());
        // As in `X=1 program`, where only that program sees them.
        let mut settings: Option<State> = None;
        for part in children(node) {
            match part.kind() {
                "variable_assignment" => {
                    self.assign(part, source, settings.get_or_insert_with(|| state.clone()))
                }
                "file_redirect" => self.statement(part, source, state, &Input::default()),
                "herestring_redirect" => {
                    (input.text, input.piped) = (self.here_text(part, source, state), true)
                }
                _ => words.extend(self.words(part, source, state)),
            }
        }
        words.append(&mut input.stray_words);
        let changes_files = |program: &str| {
            SILENT.contains(&program) || program == "sed" && words.contains(&Arg::Text("-i".into()))
        };
        if !words.first().and_then(Arg::text).is_some_and(changes_files) {
            self.expand_globs(&words, state);
        }
        let changes_folder = words.first().and_then(Arg::text) == Some("cd");
        self.dispatch(
            &words,
            settings
                .as_mut()
                .filter(|_| !changes_folder)
                .unwrap_or(state),
            &input,
        );
    }

    fn dispatch(&mut self, words: &[Arg], state: &mut State, input: &Input) {
        let [first, args @ ..] = words else { return };
        let Some(program) = first.text().map(paths::file_name) else {
            return self.effects.add(Effect::Unclear);
        };
        if let Some(body) = state.functions.get(program).cloned() {
            state.set_parameters(args);
            return self.deeper(|shell| shell.script(&body, state));
        }
        if let Some((_, valued, own)) = WRAPPERS.iter().find(|(name, ..)| *name == program) {
            return self.deeper(|shell| {
                shell.unwrap(program, Options::leading(args, valued), *own, state, input)
            });
        }
        match program {
            "cd" | "pushd" | "popd" => self.change_folder(program, args, state),
            "uv" | "poetry" | "pipenv" | "pdm"
                if args.first().and_then(Arg::text) == Some("run") =>
            {
                self.deeper(|shell| {
                    shell.unwrap(
                        program,
                        Options::leading(&args[1..], "with python project"),
                        0,
                        state,
                        input,
                    )
                });
            }
            "harness" if args.first().and_then(Arg::text) == Some("capture") => {
                let options = Options::leading(&args[1..], "show lines");
                self.deeper(|shell| shell.unwrap(program, options, 0, state, input));
            }
            "apply_patch" => {
                for file in event::patched_files(input.text.as_deref().unwrap_or_default()) {
                    self.effects.write(state.cwd.as_deref(), &Arg::Text(file));
                }
            }
            "eval" => match args.iter().map(Arg::text).collect::<Option<Vec<&str>>>() {
                Some(parts) => self.deeper(|shell| shell.script(&parts.join(" "), state)),
                None => self.effects.add(Effect::Unclear),
            },
            "read" | "mapfile" => {
                for name in args.iter().filter_map(Arg::text) {
                    super::remember(&mut state.variables, name, None);
                }
            }
            "bash" | "sh" | "zsh" | "dash" | "ksh" | "fish" => {
                self.nested_shell(args, state, input)
            }
            "node" | "nodejs" | "bun" => self.inline_code(
                args,
                "e p r eval print require",
                "e p eval print",
                state,
                input,
            ),
            _ if program.starts_with("python") => {
                self.inline_code(args, "c m W X", "c", state, input)
            }
            _ => {
                self.effects.uses(
                    state.cwd.as_deref(),
                    &if first.text() == Some(program) {
                        Arg::Unknown
                    } else {
                        first.clone()
                    },
                );
                programs::run(
                    self.effects,
                    state.cwd.as_deref(),
                    program,
                    args,
                    input.piped,
                );
            }
        }
    }

    fn unwrap(
        &mut self,
        wrapper: &str,
        options: Options,
        own: usize,
        state: &mut State,
        input: &Input,
    ) {
        let is_setting = |word: &&Arg| word.text().is_some_and(|text| text.contains('='));
        let mut words: Vec<Arg> = options
            .operands
            .iter()
            .skip(own)
            .skip_while(is_setting)
            .cloned()
            .collect();
        match wrapper {
            "command" if options.has("v V") => {}
            "command" | "builtin" => self.dispatch(&words, state, input),
            "watch" if words.len() == 1 => {
                self.script(words[0].text().unwrap_or_default(), &mut state.clone())
            }
            _ => {
                let mut inner = state.clone();
                if let Some(folder) = options
                    .arguments("C chdir")
                    .last()
                    .filter(|_| wrapper == "env")
                {
                    inner.cwd = moved(inner.cwd.as_deref(), folder);
                }
                match input.text.as_deref().filter(|_| !options.has("I i")) {
                    _ if wrapper != "xargs" => {}
                    Some(text) => {
                        words.extend(text.split_whitespace().map(|it| Arg::Text(it.to_owned())))
                    }
                    None => words.push(Arg::Unknown),
                }
                self.dispatch(&words, &mut inner, input);
            }
        }
    }

    fn change_folder(&mut self, program: &str, args: &[Arg], state: &mut State) {
        let from = state.cwd.clone();
        let operands = Options::parse(args, Syntax::Mixed, "").operands;
        state.cwd = match (program, operands.first()) {
            ("popd", _) => state.pushed.pop().unwrap_or(from.clone()),
            ("cd", None) => self.effects.scene.home.clone(),
            (_, Some(Arg::Text(dash))) if dash == "-" => state.previous.clone(),
            (_, Some(folder)) => moved(from.as_deref(), folder),
            (_, None) => None,
        };
        state
            .pushed
            .extend((program == "pushd").then(|| from.clone()));
        state.previous = from;
    }

    fn nested_shell(&mut self, args: &[Arg], state: &State, input: &Input) {
        let options = Options::leading(args, "o O rcfile init-file");
        // Only exported variables would be seen there, and we don't track which are.
        let mut inner = State {
            functions: Default::default(),
            ..state.clone()
        };
        let script = match (options.has("c"), options.operands.first()) {
            (true, script) => {
                inner.set_parameters(options.operands.get(2..).unwrap_or_default());
                script.and_then(Arg::text)
            }
            (false, Some(file)) => {
                self.effects.uses(state.cwd.as_deref(), file);
                return self.effects.add(Effect::Works);
            }
            (false, None) => input.text.as_deref(),
        };
        match script {
            Some(script) => self.deeper(|shell| shell.script(script, &mut inner)),
            None => self.effects.add(Effect::Unclear),
        }
    }

    fn inline_code(
        &mut self,
        args: &[Arg],
        valued: &str,
        code_flags: &str,
        state: &State,
        input: &Input,
    ) {
        let options = Options::leading(args, valued);
        let from_stdin = options
            .operands
            .first()
            .is_none_or(|first| first.text() == Some("-"));
        let code = options
            .values(code_flags)
            .next()
            .or(input.text.as_deref().filter(|_| from_stdin));
        self.effects.add(Effect::Works);
        options
            .operands
            .iter()
            .for_each(|file| self.effects.uses(state.cwd.as_deref(), file));
        for command in script::follow(self.effects, state.cwd.as_deref(), code.unwrap_or_default())
        {
            self.deeper(|shell| shell.script(&command, &mut state.clone()));
        }
    }
}

fn moved(cwd: Option<&str>, folder: &Arg) -> Option<String> {
    match folder {
        Arg::Text(path) if paths::is_absolute(path) => Some(paths::join("", path)),
        Arg::Text(path) => Some(paths::join(cwd?, path)),
        _ => None,
    }
}

impl State {
    fn set_parameters(&mut self, args: &[Arg]) {
        for number in 1..=9 {
            self.variables
                .insert(number.to_string(), args.get(number - 1).and_then(Value::of));
        }
        self.variables.insert(
            "@".into(),
            args.first().filter(|_| args.len() == 1).and_then(Value::of),
        );
    }
}
