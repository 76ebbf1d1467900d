//! A shortcut for the commonest frontmatter: maps, lists and blocks of plain strings.
//!
//! The real parser takes most of the time of a cold scan. Anything that is not plainly one of these
//! goes to it, and a property test holds the two to the same answers.

use std::iter::Peekable;

use serde_json::{Map, Value};

use super::write::{is_plain, needs_escape};

/// These two keep it well within the real parser's limits.
const MOST_LINES: usize = 200;
const DEEPEST_INDENT: usize = 8;
const LONGEST_KEY: usize = 63;

/// A line that it can't read is left over, which sends the whole source to the real parser.
struct Reader<'a> {
    lines: Peekable<std::str::Lines<'a>>,
    ends_in_newline: bool,
}

/// `None` if the real parser is needed.
pub(super) fn parse(source: &str) -> Option<Value> {
    if memchr::memchr_iter(b'\n', source.as_bytes()).count() > MOST_LINES {
        return None;
    }

    let mut reader = Reader {
        lines: source.lines().peekable(),
        ends_in_newline: source.ends_with('\n'),
    };
    let map = reader.map(0)?;
    reader.lines.next().is_none().then_some(map)
}

impl Reader<'_> {
    fn map(&mut self, indent: usize) -> Option<Value> {
        let mut map = Map::new();

        while let Some(line) = self.lines.next_if(|line| indent_of(line) == indent) {
            let (key, rest) = line[indent..].split_once(':')?;
            let value = match rest {
                "" => self.nested(indent)?,
                " true" => true.into(),
                " false" => false.into(),
                " >-" => self.block(indent)?.join(" ").into(),
                " >" => (self.block(indent)?.join(" ") + "\n").into(),
                " |-" => self.block(indent)?.join("\n").into(),
                " |" => (self.block(indent)?.join("\n") + "\n").into(),
                _ => string(rest.strip_prefix(' ')?)?.into(),
            };

            if !is_simple_key(key) || map.insert(key.to_owned(), value).is_some() {
                return None;
            }
        }

        (!map.is_empty()).then_some(Value::Object(map))
    }

    /// The list or the map under a key.
    fn nested(&mut self, key_indent: usize) -> Option<Value> {
        let indent = indent_of(self.lines.peek()?);
        let is_item = |line: &&str| indent_of(line) == indent && line[indent..].starts_with("- ");
        if !(key_indent..=DEEPEST_INDENT).contains(&indent) {
            return None;
        }

        let mut items = Vec::new();
        while let Some(line) = self.lines.next_if(is_item) {
            items.push(string(&line[indent + "- ".len()..])?);
        }

        if !items.is_empty() {
            Some(items.into())
        } else if indent > key_indent {
            self.map(indent)
        } else {
            None
        }
    }

    /// The lines of a block scalar, if none is blank or indented further.
    fn block(&mut self, key_indent: usize) -> Option<Vec<&str>> {
        let indent = indent_of(self.lines.peek()?);
        if indent <= key_indent || !self.ends_in_newline {
            return None;
        }

        let mut texts = Vec::new();
        while let Some(line) = self.lines.next_if(|line| indent_of(line) == indent) {
            let text = &line[indent..];
            if text.is_empty() || text.trim() != text || text.contains(needs_escape) {
                return None;
            }
            texts.push(text);
        }
        Some(texts)
    }
}

fn indent_of(line: &str) -> usize {
    line.bytes().take_while(|byte| *byte == b' ').count()
}

fn is_simple_key(key: &str) -> bool {
    key.len() <= LONGEST_KEY
        && key
            .bytes()
            .all(|byte| matches!(byte, b'a'..=b'z' | b'-' | b'_'))
        && is_plain(key)
}

/// A plain string, or a quoted one without escapes.
fn string(value: &str) -> Option<&str> {
    let quote @ ('"' | '\'') = value.chars().next()? else {
        return is_plain(value).then_some(value);
    };

    let inner = value[1..].strip_suffix(quote)?;
    let has_escapes = inner
        .contains(|character| character == quote || character == '\\' || needs_escape(character));
    (!has_escapes).then_some(inner)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    /// One or two lines, made of what YAML gives a meaning to.
    const TRICKY_LINES: &str = concat!(
        r#"((a|b|no|null|_|-): ["']?(x|x|inf|Infinity|nan|e1|True|中|"#,
        r#"[-:#,\[\]{}&*!|>%@`?~'"\\ \t\r\u{85}\u{a0}\u{feff}0.]){0,4}["']?\r?\n){1,2}"#,
    );

    /// A key that opens something, then lines that may or may not belong to it.
    const NESTED_LINES: &str = concat!(
        r"a:( [>|]-?)?\n((| |  |  |  |    )(- |- |[bc]: |[bc]: |)",
        r"(x|x|x y|true|null|1|'x'|[bc]:|>-|\||#|x |\t|---|)\r?\n){1,4}(d: x)?",
    );

    proptest! {
        #![proptest_config(crate::seeded(20_000))]

        #[test]
        fn it_agrees_with_the_real_parser(source in prop_oneof![TRICKY_LINES, NESTED_LINES]) {
            if let Some(quick) = super::parse(&source) {
                prop_assert_eq!(quick, crate::text::yaml::parse_fully(&source).unwrap());
            }
        }
    }
}
