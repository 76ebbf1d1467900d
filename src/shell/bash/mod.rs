//! Following a shell command's structure, without running it.

mod command;
mod redirect;
mod word;

use std::collections::HashMap;
use std::ops::ControlFlow;

use tree_sitter::{Node, ParseOptions, Parser};

use self::word::Value;
use super::effect::{Arg, Effect, Effects};
use crate::text::paths;

/// Bounds on our work, since a hook that hangs is worse than a missed `ls`.
const DEEPEST: usize = 100;
const MOST_NODES: usize = 100_000;
const MOST_PARSER_ROUNDS: usize = 5000;
const MOST_LOOP_ROUNDS: usize = 32;
/// Each pipe and branch copies the variables and functions, so further ones stay unknown.
const MOST_NAMES: usize = 64;
/// Filters through which a file still reaches the agent.
const PAGERS: [&str; 8] = ["cat", "head", "tail", "sed", "nl", "less", "more", "tee"];

/// What a shell remembers from one command to the next. `None` is a value that we can't know.
#[derive(Clone, Default)]
struct State {
    cwd: Option<String>,
    previous: Option<String>,
    pushed: Vec<Option<String>>,
    variables: HashMap<String, Option<Value>>,
    functions: HashMap<String, String>,
}

/// What reaches a command from around it.
#[derive(Clone, Default)]
struct Input {
    piped: bool,
    /// A here-document or here-string.
    text: Option<String>,
    /// Words that follow a redirection, which the parser leaves outside the command.
    stray_words: Vec<Arg>,
}

struct Shell<'e, 's> {
    effects: &'e mut Effects<'s>,
    depth: usize,
    visited: usize,
}

pub(super) fn run(effects: &mut Effects<'_>, script: &str, cwd: &str) {
    let mut state = State {
        cwd: Some(cwd.to_owned()),
        ..State::default()
    };
    Shell {
        effects,
        depth: 0,
        visited: 0,
    }
    .script(script, &mut state);
}

fn remember<T>(known: &mut HashMap<String, T>, name: &str, value: T) {
    if known.len() < MOST_NAMES || known.contains_key(name) {
        known.insert(name.to_owned(), value);
    }
}

fn children<'t>(node: Node<'t>) -> Vec<Node<'t>> {
    node.named_children(&mut node.walk()).collect()
}

fn field<'t>(node: Node<'t>, name: &str) -> Vec<Node<'t>> {
    node.children_by_field_name(name, &mut node.walk())
        .filter(Node::is_named)
        .collect()
}

fn text_of<'a>(node: Node<'_>, source: &'a str) -> &'a str {
    source.get(node.byte_range()).unwrap_or_default()
}

/// What a command prints, if it only repeats or trims plain words.
fn plain_output(command: &str) -> Option<String> {
    let is_plain = |each: char| each.is_alphanumeric() || " /._-".contains(each);
    match command
        .trim()
        .split_once(' ')
        .filter(|(_, words)| words.chars().all(is_plain) && !words.starts_with('-'))?
    {
        ("echo" | "realpath", words) => Some(words.to_owned()),
        ("dirname", path) if path.contains('/') => Some(paths::parent(path).to_owned()),
        _ => None,
    }
}

impl Shell<'_, '_> {
    fn script(&mut self, source: &str, state: &mut State) {
        let mut parser = Parser::new();
        let mut rounds = 0;
        let mut progress = |_: &tree_sitter::ParseState| {
            rounds += 1;
            if rounds > MOST_PARSER_ROUNDS {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        self.visited += source.len() / 64 + 16;
        let ready = self.visited < MOST_NODES
            && parser
                .set_language(&tree_sitter_bash::LANGUAGE.into())
                .is_ok();
        let mut read = |at: usize, _| source.as_bytes().get(at..).unwrap_or_default();
        let options = ParseOptions::new().progress_callback(&mut progress);
        let Some(tree) = ready
            .then(|| parser.parse_with_options(&mut read, None, Some(options)))
            .flatten()
        else {
            return self.effects.add(Effect::Unclear);
        };
        let start = self.effects.count();
        self.sequence(tree.root_node(), source, state, false);
        if tree.root_node().has_error() {
            self.effects.doubt(start);
        }
    }

    /// Runs `visit` one level deeper, unless a bound is reached.
    fn deeper<T: Default>(&mut self, visit: impl FnOnce(&mut Self) -> T) -> T {
        self.visited += 1;
        if self.depth >= DEEPEST || self.visited > MOST_NODES {
            self.effects.add(Effect::Unclear);
            return T::default();
        }
        self.depth += 1;
        let result = visit(self);
        self.depth -= 1;
        result
    }

    fn statement(&mut self, node: Node<'_>, source: &str, state: &mut State, input: &Input) {
        self.deeper(|shell| match node.kind() {
            "command" => shell.command(node, source, state, input),
            "redirected_statement" => shell.redirected(node, source, state, input),
            "variable_assignment" => shell.assign(node, source, state),
            "for_statement" => shell.for_loop(node, source, state),
            "list" => shell.list(node, source, state, input),
            "pipeline" => {
                let (stages, start) = (children(node), shell.effects.count());
                for (at, stage) in stages.iter().enumerate() {
                    let last = if at + 1 == stages.len() {
                        input.clone()
                    } else {
                        Input::default()
                    };
                    let echoed = at
                        .checked_sub(1)
                        .and_then(|before| plain_output(text_of(stages[before], source)));
                    let piped = Input {
                        piped: at > 0 || input.piped,
                        text: last.text.or(echoed),
                        stray_words: last.stray_words,
                    };
                    if at > 0
                        && !PAGERS.contains(
                            &text_of(*stage, source)
                                .split(' ')
                                .next()
                                .unwrap_or_default(),
                        )
                    {
                        shell.effects.divert(start);
                    }
                    shell.statement(*stage, source, &mut state.clone(), &piped);
                }
            }
            "subshell" | "command_substitution" | "process_substitution" => {
                shell.sequence(node, source, &mut state.clone(), input.piped);
            }
            "if_statement" | "case_statement" | "while_statement" | "c_style_for_statement" => {
                shell.branches(node, source, state, input.piped);
            }
            "function_definition" => {
                if let ([name], [body]) = (&field(node, "name")[..], &field(node, "body")[..]) {
                    remember(
                        &mut state.functions,
                        text_of(*name, source),
                        text_of(*body, source).into(),
                    );
                }
            }
            "unset_command" => {
                for name in children(node) {
                    state.variables.remove(text_of(name, source));
                }
            }
            // `$(<file)`
            "file_redirect" if text_of(node, source).starts_with('<') => {
                for target in field(node, "destination") {
                    shell
                        .words(target, source, state)
                        .iter()
                        .for_each(|file| shell.effects.read(state.cwd.as_deref(), file));
                }
            }
            "comment" | "raw_string" => {}
            _ => shell.sequence(node, source, state, input.piped),
        });
    }

    fn sequence(&mut self, node: Node<'_>, source: &str, state: &mut State, piped: bool) {
        // Asking a node for its sibling would search the parent from the start each time.
        let mut cursor = node.walk();
        let mut parts = node.children(&mut cursor).peekable();

        while let Some(child) = parts.next() {
            if !child.is_named() || child.kind() == "comment" {
                continue;
            }

            let input = Input {
                piped,
                ..Input::default()
            };
            if parts.peek().is_some_and(|next| next.kind() == "&") {
                self.statement(child, source, &mut state.clone(), &input);
            } else {
                self.statement(child, source, state, &input);
            }
        }
    }

    /// Each alternative starts from the state before, and none of them is sure to run.
    fn branches(&mut self, node: Node<'_>, source: &str, state: &mut State, piped: bool) {
        let (before, mut branch) = (state.clone(), state.clone());
        for child in children(node) {
            if matches!(child.kind(), "else_clause" | "elif_clause" | "case_item") {
                state.merge(std::mem::replace(&mut branch, before.clone()));
            }
            self.statement(
                child,
                source,
                &mut branch,
                &Input {
                    piped,
                    ..Input::default()
                },
            );
        }
        state.merge(branch);
    }

    fn list(&mut self, node: Node<'_>, source: &str, state: &mut State, input: &Input) {
        let [first, .., last] = children(node)[..] else {
            return;
        };
        let before = state.clone();
        self.statement(first, source, state, &Input::default());
        if node
            .children(&mut node.walk())
            .any(|part| part.kind() == "||")
        {
            // The right side runs only if the left failed, and the rest assumes that it didn't.
            let mut failed = state.clone();
            failed.merge(before);
            self.statement(last, source, &mut failed, input);
        } else {
            self.statement(last, source, state, input);
        }
    }

    fn for_loop(&mut self, node: Node<'_>, source: &str, state: &mut State) {
        let name = field(node, "variable")
            .first()
            .map_or("", |name| text_of(*name, source));
        let mut values: Vec<Arg> = Vec::new();
        for value in field(node, "value") {
            values.extend(self.words(value, source, state));
        }
        self.expand_globs(&values, state);
        values.dedup();
        if values.is_empty() {
            values.push(Arg::Unknown);
        }
        let (start, may_skip) = (
            self.effects.count(),
            values.len() > 1 && text_of(node, source).contains("continue"),
        );
        for value in values.into_iter().take(MOST_LOOP_ROUNDS) {
            remember(&mut state.variables, name, Value::of(&value));
            for body in field(node, "body") {
                self.statement(body, source, state, &Input::default());
            }
        }
        if may_skip {
            self.effects.doubt(start);
        }
    }

    fn assign(&mut self, node: Node<'_>, source: &str, state: &mut State) {
        let name = field(node, "name")
            .first()
            .map_or("", |name| text_of(*name, source));
        let value = match field(node, "value")[..] {
            [array] if array.kind() == "array" => {
                let items: Vec<Arg> = children(array)
                    .into_iter()
                    .flat_map(|it| self.words(it, source, state))
                    .collect();
                self.expand_globs(&items, state);
                Value::of_words(&items)
            }
            [value] => {
                let start = self.effects.count();
                let value = self.value(value, source, state);
                self.effects.divert(start);
                value
            }
            _ => Some(Value::default()),
        };
        let appends = text_of(node, source)
            .get(name.len()..)
            .is_some_and(|rest| rest.starts_with('+'));
        remember(&mut state.variables, name, value.filter(|_| !appends));
    }

    /// The shell itself lists folders to expand a pattern, whatever the command is.
    fn expand_globs(&mut self, words: &[Arg], state: &State) {
        for word in words {
            if let Arg::Glob(pattern) = word {
                self.effects.glob(state.cwd.as_deref(), pattern);
            }
        }
    }
}

impl State {
    /// After a branch that may not have run, whatever it changed is unknown.
    fn merge(&mut self, other: Self) {
        if self.cwd != other.cwd {
            self.cwd = None;
        }
        for (name, value) in other.variables {
            if self.variables.get(&name) != Some(&value) {
                remember(&mut self.variables, &name, None);
            }
        }
    }
}
