//! Python or JavaScript as names, strings and marks, without its comments.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'c> {
    Name(&'c str),
    Text(&'c str),
    Mark(char),
}

pub(super) fn all(code: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut rest) = (Vec::new(), code);
    let is_name = |each: char| each.is_alphanumeric() || each == '_';
    while let Some(first) = rest.chars().next() {
        let length = if first == '#' || rest.starts_with("//") {
            rest.find('\n').unwrap_or(rest.len())
        } else if rest.starts_with("/*") {
            rest.find("*/").map_or(rest.len(), |end| end + 2)
        } else if is_name(first) {
            let name = rest.split(|each| !is_name(each)).next().unwrap_or(rest);
            tokens.push(Token::Name(name));
            name.len()
        } else if matches!(first, '"' | '\'' | '`') {
            let quote = ["\"\"\"", "'''"]
                .into_iter()
                .find(|it| rest.starts_with(it))
                .unwrap_or(&rest[..1]);
            let inside = &rest[quote.len()..];
            let close = inside
                .match_indices(quote)
                .find(|(at, _)| !inside[..*at].ends_with('\\'));
            let text = &inside[..close.map_or(inside.len(), |(at, _)| at)];
            tokens.push(Token::Text(text));
            rest.len().min(text.len() + 2 * quote.len())
        } else {
            tokens.extend((first == '\n' || !first.is_whitespace()).then_some(Token::Mark(first)));
            first.len_utf8()
        };
        rest = &rest[length..];
    }
    tokens
}
