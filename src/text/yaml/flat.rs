//! A shortcut for the commonest frontmatter: one plain string per line.
//!
//! The real parser takes most of the time of a cold scan. Anything that is not plainly a string
//! goes to it, and a property test holds the two to the same answers.

use serde_json::{Map, Value};

use super::{is_plain, needs_escape};

const MOST_KEYS: usize = 64;

pub(super) fn parse(source: &str) -> Option<Value> {
    let mut map = Map::new();
    for line in source.lines() {
        let (key, value) = line.split_once(": ")?;
        let is_simple_key = key.len() < 64
            && key
                .bytes()
                .all(|byte| byte.is_ascii_lowercase() || b"-_".contains(&byte));
        let repeats = map.insert(key.to_owned(), string(value)?.into()).is_some();
        if repeats || !is_simple_key || !is_plain(key) || map.len() > MOST_KEYS {
            return None;
        }
    }
    (!map.is_empty()).then_some(Value::Object(map))
}

fn string(value: &str) -> Option<&str> {
    let Some(quote) = value
        .chars()
        .next()
        .filter(|first| matches!(first, '"' | '\''))
    else {
        return is_plain(value).then_some(value);
    };
    let inner = value[1..].strip_suffix(quote)?;
    (!inner.contains(|each| each == quote || each == '\\' || needs_escape(each))).then_some(inner)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded(20_000))]

        #[test]
        fn it_agrees_with_the_real_parser(
            source in r#"((a|b|no|null|_|-): ["']?(x|x|inf|Infinity|nan|e1|True|中|[-:#,\[\]{}&*!|>%@`?~'"\\ \t\r\u{85}\u{a0}\u{feff}0.]){0,4}["']?\r?\n){1,2}"#
        ) {
            if let Some(quick) = super::parse(&source) {
                prop_assert_eq!(quick, crate::text::yaml::parse_fully(&source).unwrap());
            }
        }
    }
}
