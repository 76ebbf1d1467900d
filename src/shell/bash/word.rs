//! Expanding the words of a command: quotes, variables, braces and the tilde.

use tree_sitter::Node;

use super::{Input, Shell, State, children, plain_output, text_of};
use crate::guard::effect::Arg;
use crate::guard::pattern;
use crate::text::paths;

/// Characters that mean something to the shell unless they are quoted.
const SPECIAL: [char; 10] = ['*', '?', '[', '{', '}', ',', ' ', '\t', '\n', '~'];
/// A quoted special character is kept as a private-use one until expansion is over.
const QUOTED: u32 = 0xF0000;
const LONGEST_VALUE: usize = 256 * 1024;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Value {
    marked: String,
    /// It stands for the matches of a pattern, so quotes around it change nothing.
    is_match: bool,
}

impl Value {
    pub(super) fn of(arg: &Arg) -> Option<Self> {
        Some(Self {
            marked: arg.text()?.to_owned(),
            is_match: matches!(arg, Arg::Glob(_)),
        })
    }

    /// The items of an array, which stay apart even in quotes.
    pub(super) fn of_words(words: &[Arg]) -> Option<Self> {
        let words: Vec<&str> = words.iter().map(Arg::text).collect::<Option<_>>()?;
        Some(Self {
            marked: words.join(" "),
            is_match: true,
        })
    }

    pub(super) fn plain(&self) -> String {
        let restore = |each: char| {
            let index = (each as u32).checked_sub(QUOTED);
            index
                .and_then(|index| SPECIAL.get(index as usize).copied())
                .unwrap_or(each)
        };
        self.marked.chars().map(restore).collect()
    }
}

fn quote(text: &str) -> String {
    let mark = |each: char| {
        let index = SPECIAL.iter().position(|special| *special == each);
        index
            .and_then(|index| char::from_u32(QUOTED + index as u32))
            .unwrap_or(each)
    };
    text.chars().map(mark).collect()
}

/// Removes backslashes. Inside double quotes only a few characters can be escaped.
fn unescape(text: &str, in_quotes: bool) -> String {
    let (mut plain, mut characters) = (String::new(), text.chars());
    while let Some(character) = characters.next() {
        match (character == '\\').then(|| characters.next()).flatten() {
            Some('\n') => {}
            Some(escaped) if in_quotes && !"$`\"\\".contains(escaped) => {
                plain.extend(['\\', escaped])
            }
            Some(escaped) => plain += &quote(&escaped.to_string()),
            None => plain.push(character),
        }
    }
    plain
}

impl Shell<'_, '_> {
    /// The arguments that one word becomes.
    pub(super) fn words(&mut self, node: Node<'_>, source: &str, state: &mut State) -> Vec<Arg> {
        let Some(value) = self.value(node, source, state) else {
            return vec![Arg::Unknown];
        };
        let Some(expanded) = pattern::expand_braces(&value.marked) else {
            return vec![Arg::Unknown];
        };
        let arg = |marked: &str| {
            let plain = Value {
                marked: marked.to_owned(),
                is_match: false,
            }
            .plain();
            if pattern::has_wildcard(marked) {
                Arg::Glob(plain)
            } else {
                Arg::Text(plain)
            }
        };
        if value.marked.is_empty() && text_of(node, source).contains(['"', '\'']) {
            return vec![arg("")];
        }
        expanded
            .iter()
            .flat_map(|word| word.split_whitespace())
            .map(arg)
            .collect()
    }

    /// `None` if it can't be known. Substitutions inside are followed either way.
    pub(super) fn value(
        &mut self,
        node: Node<'_>,
        source: &str,
        state: &mut State,
    ) -> Option<Value> {
        let marked = self.marked(node, source, state, false)?;
        let marked = match paths::rebase(&marked, "~+", ".") {
            Some(from_here) => from_here,
            None if marked.starts_with('~') => self.effects.scene.expand_home(&marked),
            None => marked,
        };
        (marked.len() <= LONGEST_VALUE).then_some(Value {
            marked,
            is_match: false,
        })
    }

    fn marked(
        &mut self,
        node: Node<'_>,
        source: &str,
        state: &mut State,
        quoted: bool,
    ) -> Option<String> {
        let text = text_of(node, source);
        let inner = |open: usize| {
            text.get(open..text.len().saturating_sub(1))
                .unwrap_or_default()
        };
        self.deeper(|shell| match node.kind() {
            "word" | "number" | "brace_expression" | "extglob_pattern" | "regex" => {
                Some(unescape(text, false))
            }
            "raw_string" => Some(quote(inner(1))),
            "ansi_c_string" => Some(quote(&inner(2).replace("\\n", "\n"))),
            "string" | "concatenation" | "command_name" => shell.joined(node, source, state),
            "simple_expansion" | "expansion" => {
                shell.sequence(node, source, state, false);
                let value = shell.variable(
                    text.trim_start()
                        .trim_start_matches(['$', '{'])
                        .trim_end_matches('}'),
                    state,
                )?;
                Some(if quoted && !value.is_match {
                    quote(&value.plain())
                } else {
                    value.plain()
                })
            }
            _ => {
                shell.statement(node, source, state, &Input::default());
                match text.trim().trim_matches(['$', '(', ')', '`']).trim() {
                    "pwd" => state.cwd.as_deref().map(quote),
                    "git rev-parse --show-toplevel" => Some(quote(&shell.effects.scene.root)),
                    other => plain_output(other),
                }
            }
        })
    }

    /// A word of several parts. The text between its expansions is taken from the source.
    fn joined(&mut self, node: Node<'_>, source: &str, state: &mut State) -> Option<String> {
        let quoted = node.kind() == "string";
        let literal = |from: usize, to: usize| {
            let plain = unescape(source.get(from..to).unwrap_or_default(), quoted);
            if quoted { quote(&plain) } else { plain }
        };
        let (mut whole, mut at) = (Some(String::new()), node.start_byte() + usize::from(quoted));
        for part in children(node)
            .into_iter()
            .filter(|part| part.kind() != "string_content")
        {
            let value = self.marked(part, source, state, quoted);
            let start = part.end_byte() - text_of(part, source).trim_start().len();
            whole = whole
                .zip(value)
                .map(|(whole, value)| whole + &literal(at, start) + &value);
            whole = whole.filter(|whole| whole.len() <= LONGEST_VALUE);
            at = part.end_byte();
        }
        Some(whole? + &literal(at, node.end_byte().saturating_sub(usize::from(quoted))))
    }

    fn variable(&self, name: &str, state: &State) -> Option<Value> {
        // `${X:-default}` is X wherever we know X.
        let name = name.split_once(":-").map_or(name, |(name, _)| name);
        let array = name.strip_suffix("[@]").or(name.strip_suffix("[*]"));
        if let Some(value) = state.variables.get(array.unwrap_or(name)) {
            return value.clone();
        }
        let scene = self.effects.scene;
        let known = match name {
            "PWD" => state.cwd.as_ref(),
            "OLDPWD" => state.previous.as_ref(),
            "HOME" => scene.home.as_ref(),
            "CLAUDE_PROJECT_DIR" | "GEMINI_PROJECT_DIR" => Some(&scene.root),
            _ => None,
        };
        Value::of(&Arg::Text(known?.clone()))
    }
}
