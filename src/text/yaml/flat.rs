//! A shortcut for the commonest frontmatter: one plain string per line.
//!
//! The real parser takes most of the time of a cold scan. Anything that is not plainly a string
//! goes to it, and a property test holds the two to the same answers.

use serde_json::{Map, Value};

use super::write::{is_plain, needs_escape};

const MOST_KEYS: usize = 64;
const LONGEST_KEY: usize = 63;

/// `None` if the real parser is needed.
pub(super) fn parse(source: &str) -> Option<Value> {
    let mut map = Map::new();

    for line in source.lines() {
        let (key, value) = line.split_once(": ")?;
        let repeats = map.insert(key.to_owned(), string(value)?.into()).is_some();
        if repeats || !is_simple_key(key) || map.len() > MOST_KEYS {
            return None;
        }
    }

    (!map.is_empty()).then_some(Value::Object(map))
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

    proptest! {
        #![proptest_config(crate::seeded(20_000))]

        #[test]
        fn it_agrees_with_the_real_parser(source in TRICKY_LINES) {
            if let Some(quick) = super::parse(&source) {
                prop_assert_eq!(quick, crate::text::yaml::parse_fully(&source).unwrap());
            }
        }
    }
}
