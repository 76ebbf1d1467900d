//! What reaches a command from around it.

use crate::shell::argument::Argument;

/// What the pipes and redirections around a command give to it.
#[derive(Clone, Default)]
pub(super) struct CommandInput {
    /// Whether a pipe or a redirection feeds its standard input.
    pub is_piped: bool,
    /// Its standard input, if we know it: a here-document, a here-string or an `echo`.
    pub text: Option<String>,
    /// Words that follow a redirection, which the parser leaves outside the command.
    pub stray_words: Vec<Argument>,
}

impl CommandInput {
    /// The commands inside a compound statement inherit only its pipe.
    pub(super) fn inherited(&self) -> Self {
        Self {
            is_piped: self.is_piped,
            ..Self::default()
        }
    }
}
