//! Expanding the words of a command: quotes, variables, braces and the tilde.

use super::input::CommandInput;
use super::interpreter::Interpreter;
use super::output::plain_output;
use super::quoting::{Quoting, mask, unescape, unmask};
use super::state::{ShellState, VariableValue};
use super::syntax::SyntaxNode;
use crate::shell::argument::Argument;
use crate::shell::pattern;
use crate::text::paths;

/// A loop can double a variable in each round, so a longer word counts as unknown.
const LONGEST_WORD: usize = 256 * 1024;

impl Interpreter<'_> {
    /// The arguments that one word becomes.
    pub(super) fn expand_word(
        &mut self,
        word: SyntaxNode<'_>,
        state: &mut ShellState,
    ) -> Vec<Argument> {
        let Some(masked) = self.masked_word(word, state) else {
            return vec![Argument::Unknown];
        };

        // An empty word is dropped, unless it has quotes.
        if masked.is_empty() && word.text().contains(['"', '\'']) {
            return vec![Argument::literal("")];
        }

        let Some(alternatives) = pattern::expand_braces(&masked) else {
            return vec![Argument::Unknown];
        };
        alternatives
            .iter()
            .flat_map(|alternative| alternative.split_whitespace())
            .map(argument_from)
            .collect()
    }

    pub(super) fn expand_words(
        &mut self,
        words: &[SyntaxNode<'_>],
        state: &mut ShellState,
    ) -> Vec<Argument> {
        words
            .iter()
            .flat_map(|word| self.expand_word(*word, state))
            .collect()
    }

    /// The shell itself lists folders to expand a pattern, whatever the command is.
    pub(super) fn expand_globs(&mut self, arguments: &[Argument], state: &ShellState) {
        for argument in arguments {
            if let Argument::Glob(pattern) = argument {
                self.recorder(state).record_expansion(pattern);
            }
        }
    }

    /// A word before it is split, with its quoted characters masked. `None` if it can't be known.
    /// Substitutions inside are followed either way.
    pub(super) fn masked_word(
        &mut self,
        word: SyntaxNode<'_>,
        state: &mut ShellState,
    ) -> Option<String> {
        let masked = self.masked_part(word, state, Quoting::Unquoted)?;

        let masked = match paths::rebase(&masked, "~+", ".") {
            Some(from_here) => from_here,
            None if masked.starts_with('~') => self.folders.expand_home(&masked),
            None => masked,
        };
        (masked.len() <= LONGEST_WORD).then_some(masked)
    }

    fn masked_part(
        &mut self,
        part: SyntaxNode<'_>,
        state: &mut ShellState,
        quoting: Quoting,
    ) -> Option<String> {
        let text = part.text();

        self.nested(|shell| match part.kind() {
            "word" | "number" | "brace_expression" | "extglob_pattern" | "regex" => {
                Some(unescape(text, Quoting::Unquoted))
            }
            "raw_string" => Some(mask(inside_quotes(text, "'"))),
            "ansi_c_string" => Some(mask(&inside_quotes(text, "$'").replace("\\n", "\n"))),
            "string" => shell.join_parts(part, state, Quoting::DoubleQuoted),
            "concatenation" | "command_name" => shell.join_parts(part, state, Quoting::Unquoted),
            "simple_expansion" | "expansion" => {
                shell.sequence(part, state, &CommandInput::default());
                shell.expand_variable(variable_name(text), state, quoting)
            }
            _ => {
                shell.statement(part, state, &CommandInput::default());
                shell.substitution_output(text, state)
            }
        })
    }

    /// A word of several parts. The text between its expansions is taken from the source.
    fn join_parts(
        &mut self,
        word: SyntaxNode<'_>,
        state: &mut ShellState,
        quoting: Quoting,
    ) -> Option<String> {
        let quote_length = usize::from(quoting == Quoting::DoubleQuoted);
        let mut joined = Some(String::new());
        let mut position = word.span().start + quote_length;

        for part in word.children() {
            if part.kind() == "string_content" {
                continue;
            }

            // Once a part is unknown, the later ones are still followed for their substitutions.
            let masked = self.masked_part(part, state, quoting);
            // The parser counts the spaces before an expansion as part of it.
            let part_start = part.span().end - part.text().trim_start().len();
            let between = word.source_at(position..part_start);
            position = part.span().end;

            joined = joined
                .zip(masked)
                .map(|(before, masked)| before + &unescape(between, quoting) + &masked)
                .filter(|joined| joined.len() <= LONGEST_WORD);
        }

        let end = word.span().end.saturating_sub(quote_length);
        Some(joined? + &unescape(word.source_at(position..end), quoting))
    }

    pub(super) fn expand_variable(
        &self,
        name: &str,
        state: &ShellState,
        quoting: Quoting,
    ) -> Option<String> {
        let without_index = name.strip_suffix("[@]").or(name.strip_suffix("[*]"));
        if let Some(value) = state.variable(without_index.unwrap_or(name)) {
            return Some(value.as_ref()?.expand(quoting));
        }

        let folder = match name {
            "PWD" => state.cwd.as_deref()?,
            "OLDPWD" => state.previous_cwd.as_deref()?,
            "HOME" => self.folders.home?,
            _ if (self.folders.is_root_variable)(name) => self.folders.project_root,
            _ => return None,
        };
        Some(VariableValue::from_masked(folder.to_owned()).expand(quoting))
    }

    /// What `$(…)` gives, for the few commands whose output we know.
    pub(super) fn substitution_output(
        &self,
        substitution: &str,
        state: &ShellState,
    ) -> Option<String> {
        let command = substitution.trim().trim_matches(['$', '(', ')', '`']);

        match command.trim() {
            "pwd" => state.cwd.as_deref().map(mask),
            "git rev-parse --show-toplevel" => Some(mask(self.folders.project_root)),
            command => plain_output(command).map(str::to_owned),
        }
    }
}

fn argument_from(masked: &str) -> Argument {
    if pattern::has_wildcard(masked) {
        Argument::Glob(unmask(masked))
    } else {
        Argument::Text(unmask(masked))
    }
}

/// What stands between `opening` and the closing quote.
fn inside_quotes<'t>(text: &'t str, opening: &str) -> &'t str {
    let end = text.len().saturating_sub(1);
    text.get(opening.len()..end).unwrap_or_default()
}

/// The name in `$X`, `${X}` or `${X:-default}`. The last is X wherever we know X.
fn variable_name(expansion: &str) -> &str {
    let inside = expansion
        .trim_start()
        .trim_start_matches(['$', '{'])
        .trim_end_matches('}');
    inside.split_once(":-").map_or(inside, |(name, _)| name)
}
