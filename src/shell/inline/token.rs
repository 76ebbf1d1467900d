//! Python or JavaScript as names, strings and symbols, without its comments.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'c> {
    Name(&'c str),
    /// The inside of a string literal.
    Text(&'c str),
    /// Any other character. Of white space, only the line break counts.
    Symbol(char),
}

const TRIPLE_QUOTES: [&str; 2] = ["\"\"\"", "'''"];

pub(super) fn tokenize(code: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut rest = code;

    while let Some(first) = rest.chars().next() {
        if let Some(length) = comment_length(rest) {
            rest = &rest[length..];
        } else if is_in_name(first) {
            let end = rest.find(|character| !is_in_name(character));
            let (name, after) = rest.split_at(end.unwrap_or(rest.len()));
            tokens.push(Token::Name(name));
            rest = after;
        } else if matches!(first, '"' | '\'' | '`') {
            let (text, after) = split_string(rest);
            tokens.push(Token::Text(text));
            rest = after;
        } else {
            if first == '\n' || !first.is_whitespace() {
                tokens.push(Token::Symbol(first));
            }
            rest = &rest[first.len_utf8()..];
        }
    }
    tokens
}

/// Of the tokens after a call's `(`, those before the next `)`.
pub(super) fn until_parenthesis<'t, 'c>(
    tokens: &'t [Token<'c>],
) -> impl Iterator<Item = &'t Token<'c>> {
    tokens
        .iter()
        .take_while(|token| **token != Token::Symbol(')'))
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The length of the comment that `code` starts with, if it does.
fn comment_length(code: &str) -> Option<usize> {
    let end = if code.starts_with('#') || code.starts_with("//") {
        code.find('\n')
    } else if code.starts_with("/*") {
        code.find("*/").map(|close| close + 2)
    } else {
        return None;
    };
    Some(end.unwrap_or(code.len()))
}

/// The inside of the string literal that `code` starts with, and the code after it.
fn split_string(code: &str) -> (&str, &str) {
    let quote = TRIPLE_QUOTES
        .into_iter()
        .find(|quote| code.starts_with(quote))
        .unwrap_or(&code[..1]);
    let inside = &code[quote.len()..];

    let close = inside
        .match_indices(quote)
        .find(|(index, _)| !inside[..*index].ends_with('\\'));
    match close {
        Some((index, _)) => (&inside[..index], &inside[index + quote.len()..]),
        None => (inside, ""),
    }
}

#[cfg(test)]
mod tests {
    use super::Token::{Name, Symbol, Text};
    use super::*;

    #[test]
    fn comments_are_left_out() {
        let tokens = tokenize("a # b\nc /* d */ // e");

        assert_eq!(tokens, [Name("a"), Symbol('\n'), Name("c")]);
    }

    #[test]
    fn an_escaped_quote_does_not_end_a_string() {
        assert_eq!(tokenize(r#""a\"b";"#), [Text(r#"a\"b"#), Symbol(';')]);
    }

    #[test]
    fn a_string_that_is_never_closed_takes_the_rest() {
        assert_eq!(tokenize("'''a' b"), [Text("a' b")]);
    }
}
