//! Reading one word: its quotes, escapes, variables and brackets.

/// Other names for the variables that bash has.
const VARIABLE_ALIASES: [(&str, &str); 2] = [("CD", "PWD"), ("USERPROFILE", "HOME")];
/// As in `-Confirm:$false`.
const CONSTANTS: [&str; 2] = ["TRUE", "FALSE"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::shell) enum WindowsShell {
    Cmd,
    PowerShell,
}

#[derive(Debug, Default)]
pub(in crate::shell) struct Word {
    pub pieces: Vec<Piece>,
}

#[derive(Debug)]
pub(in crate::shell) enum Piece {
    Text(String),
    /// By its name in capitals.
    Variable(String),
    /// What stands in `(…)`, `$(…)` or `{…}`.
    Script(String),
}

/// The part of a script that is still to be read.
pub(super) struct Reader<'s> {
    pub shell: WindowsShell,
    pub rest: &'s str,
    /// A quote or a bracket is never closed.
    pub has_error: bool,
}

impl WindowsShell {
    pub(in crate::shell) fn named(program: &str) -> Option<Self> {
        let is = |name: &str| program.eq_ignore_ascii_case(name);

        if is("cmd") {
            Some(Self::Cmd)
        } else {
            (is("powershell") || is("pwsh")).then_some(Self::PowerShell)
        }
    }

    pub(super) fn escape(self) -> char {
        match self {
            Self::Cmd => '^',
            Self::PowerShell => '`',
        }
    }
}

impl Word {
    /// In lower case. It is empty unless the word starts with plain text.
    pub(super) fn keyword(&self) -> String {
        match self.pieces.first() {
            Some(Piece::Text(text)) => text.to_lowercase(),
            _ => String::new(),
        }
    }

    pub(super) fn is_block(&self) -> bool {
        matches!(self.pieces[..], [Piece::Script(_)])
    }

    fn push(&mut self, letter: char) {
        match self.pieces.last_mut() {
            Some(Piece::Text(text)) => text.push(letter),
            _ => self.pieces.push(Piece::Text(letter.into())),
        }
    }
}

impl<'s> Reader<'s> {
    pub(super) fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    pub(super) fn take_letter(&mut self) -> Option<char> {
        let letter = self.peek()?;
        self.rest = &self.rest[letter.len_utf8()..];
        Some(letter)
    }

    /// Passes over `start`, if that comes next.
    pub(super) fn take(&mut self, start: &str) -> bool {
        let after = self.rest.strip_prefix(start);
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }

    pub(super) fn take_while(&mut self, is_part: impl Fn(char) -> bool) -> &'s str {
        let end = self.rest.find(|letter| !is_part(letter));
        let (taken, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    /// What comes before `end`, which is passed over too.
    pub(super) fn take_until(&mut self, end: &str) -> &'s str {
        let parts = self.rest.split_once(end);
        self.has_error |= parts.is_none();

        let (taken, rest) = parts.unwrap_or((self.rest, ""));
        self.rest = rest;
        taken
    }

    pub(super) fn word(&mut self) -> Word {
        let mut word = Word::default();

        while let Some(letter) = self.peek().filter(|letter| !self.ends_word(*letter)) {
            self.take_letter();
            match (self.shell, letter) {
                (_, '"') => self.double_quoted(&mut word, "\""),
                (shell, _) if letter == shell.escape() => self.escaped(&mut word),
                (WindowsShell::Cmd, '(') if word.pieces.is_empty() => self.block(&mut word),
                (WindowsShell::Cmd, '%') => self.percent_variable(&mut word),
                (WindowsShell::Cmd, _) => word.push(letter),
                (WindowsShell::PowerShell, _) => self.powershell_letter(letter, &mut word),
            }
        }
        word
    }

    /// A variable's name, after its `$`.
    pub(super) fn variable_name(&mut self) -> String {
        let written = if self.take("{") {
            self.take_until("}")
        } else {
            self.take_while(|letter| letter.is_alphanumeric() || "_:".contains(letter))
        };
        known_name(written)
    }

    fn ends_word(&self, letter: char) -> bool {
        let ends_statement = self.shell == WindowsShell::PowerShell && ";)}".contains(letter);
        letter.is_whitespace() || "&|<>".contains(letter) || ends_statement
    }

    fn powershell_letter(&mut self, letter: char, word: &mut Word) {
        match letter {
            '\'' => {
                word.pieces
                    .push(Piece::Text(self.take_until("'").to_owned()));
                if self.rest.starts_with('\'') {
                    word.push('\'');
                }
            }
            '@' if self.take("'\n") || self.take("'\r\n") => {
                word.pieces
                    .push(Piece::Text(self.take_until("\n'@").to_owned()));
            }
            '@' if self.take("\"\n") || self.take("\"\r\n") => self.double_quoted(word, "\n\"@"),
            '@' if self.take("(") => self.block(word),
            '(' | '{' => {
                self.block(word);
                self.take(".Path");
            }
            '$' => {
                self.dollar(word);
                self.take(".Path");
            }
            // The items of a list stay one word.
            ',' => {
                word.push(letter);
                self.take_while(|next| next == ' ');
            }
            _ => word.push(letter),
        }
    }

    fn double_quoted(&mut self, word: &mut Word, end: &str) {
        while !self.take(end) {
            match (self.shell, self.take_letter()) {
                (_, None) => {
                    // `cmd` takes the end of the line for a closing quote.
                    self.has_error |= self.shell == WindowsShell::PowerShell;
                    return;
                }
                (WindowsShell::Cmd, Some('%')) => self.percent_variable(word),
                (WindowsShell::PowerShell, Some('$')) => self.dollar(word),
                (WindowsShell::PowerShell, Some('`')) => self.escaped(word),
                (_, Some(letter)) => word.push(letter),
            }
        }
    }

    fn escaped(&mut self, word: &mut Word) {
        match (self.shell, self.take_letter()) {
            (WindowsShell::PowerShell, Some('n')) => word.push('\n'),
            (WindowsShell::PowerShell, Some('t')) => word.push('\t'),
            (_, Some('\n') | None) => {}
            (_, Some(letter)) => word.push(letter),
        }
    }

    fn dollar(&mut self, word: &mut Word) {
        if self.take("(") {
            return self.block(word);
        }

        match self.variable_name() {
            name if name.is_empty() => word.push('$'),
            name if CONSTANTS.contains(&name.as_str()) => word.pieces.push(Piece::Text(name)),
            name => word.pieces.push(Piece::Variable(name)),
        }
    }

    fn percent_variable(&mut self, word: &mut Word) {
        let name = self.take_while(|letter| letter.is_alphanumeric() || letter == '_');

        // A loop's variable has no closing sign.
        self.take("%");
        word.pieces.push(Piece::Variable(known_name(name)));
    }

    /// Up to the bracket that closes the one just read.
    fn block(&mut self, word: &mut Word) {
        let source = self.rest;
        let is_powershell = self.shell == WindowsShell::PowerShell;
        let mut depth = 1_usize;

        while let Some(letter) = self.take_letter() {
            match letter {
                '(' | '{' => depth += 1,
                ')' | '}' => depth -= 1,
                '"' => _ = self.take_until("\""),
                '\'' if is_powershell => _ = self.take_until("'"),
                '#' if is_powershell => _ = self.take_while(|next| next != '\n'),
                _ if letter == self.shell.escape() => _ = self.take_letter(),
                _ => {}
            }

            if depth == 0 {
                let inside = &source[..source.len() - self.rest.len() - 1];
                return word.pieces.push(Piece::Script(inside.to_owned()));
            }
        }
        self.has_error = true;
    }
}

fn known_name(written: &str) -> String {
    let upper = written.to_uppercase();
    let name = upper.strip_prefix("ENV:").unwrap_or(&upper);
    let alias = VARIABLE_ALIASES.iter().find(|(theirs, _)| *theirs == name);

    alias.map_or(name, |(_, ours)| ours).to_owned()
}
