//! The one door to the YAML parser, and the little YAML that we write.

mod flat;

use std::fmt::Write;

use serde_json::Value;
use serde_saphyr::budget::BudgetBreach;

/// Nesting of this depth or more is refused. Flat frontmatter has depth 1.
pub(crate) const MAX_DEPTH: usize = 32;
const MAX_NODES: usize = 5000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Problem {
    Syntax,
    TooDeep,
    TooManyNodes,
}

#[derive(Clone, Debug)]
pub(crate) struct Error {
    pub problem: Problem,
    pub message: String,
    /// Counted from 1 within the parsed text; the column in characters.
    pub line: usize,
    pub column: usize,
}

pub(crate) fn parse(source: &str) -> Result<Value, Error> {
    flat::parse(source).map_or_else(|| parse_fully(source), Ok)
}

fn parse_fully(source: &str) -> Result<Value, Error> {
    let mut options = serde_saphyr::options! {
        budget: serde_saphyr::budget! { max_nodes: MAX_NODES, max_depth: MAX_DEPTH - 1 },
        strict_booleans: true,
        leading_zero_numbers_as_strings: true,
        non_finite_float_policy: serde_saphyr::NonFiniteFloatPolicy::AsString,
        with_snippet: false,
    };
    options.alias_limits.max_total_replayed_events = 2 * MAX_NODES;
    serde_saphyr::from_str_with_options(source, options).map_err(|error| describe(&error))
}

fn describe(error: &serde_saphyr::Error) -> Error {
    let said = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
    let too_deep = matches!(error.budget_breach(), Some(BudgetBreach::Depth { .. }))
        || said.contains("recursion limit")
        || said.contains("nesting");
    let (problem, message) = if too_deep {
        (
            Problem::TooDeep,
            format!("it nests {MAX_DEPTH} levels deep or more"),
        )
    } else if error.budget_breach().is_some() || said.contains("too large") {
        (
            Problem::TooManyNodes,
            format!("it expands past the limit of {MAX_NODES} YAML nodes"),
        )
    } else {
        // The parser's own position is relative to the frontmatter, so it would mislead.
        let first = said.lines().next().unwrap_or_default();
        (
            Problem::Syntax,
            first.split(" at line ").next().unwrap_or(first).to_owned(),
        )
    };
    let (line, column) = error
        .location()
        .map_or((1, 1), |at| (at.line(), at.column()));
    Error {
        problem,
        message,
        line: line as usize,
        column: column as usize,
    }
}

/// A string as one line of YAML that every parser, version 1.1 or 1.2, reads back the same.
pub(crate) fn scalar(text: &str) -> String {
    if is_plain(text) {
        return text.to_owned();
    }
    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            '\n' => quoted.push_str("\\n"),
            '\t' => quoted.push_str("\\t"),
            // Some readers cut frontmatter at any `---`, even inside a value.
            '-' if quoted.ends_with("--") => quoted.push_str("\\x2D"),
            _ if needs_escape(character) => drop(write!(quoted, "\\u{:04X}", character as u32)),
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}

fn needs_escape(character: char) -> bool {
    character.is_control()
        || matches!(
            character,
            '\u{2028}' | '\u{2029}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}'
        )
}

fn is_plain(text: &str) -> bool {
    const KEYWORDS: [&str; 12] = [
        "true", "false", "null", "yes", "no", "on", "off", "y", "n", "nan", "inf", "infinity",
    ];
    text.starts_with(char::is_alphabetic)
        && !text.ends_with(|last: char| last == ':' || last.is_whitespace())
        && !text.contains(needs_escape)
        && ![": ", " #", "---"].iter().any(|mark| text.contains(mark))
        && !KEYWORDS.iter().any(|word| text.eq_ignore_ascii_case(word))
}

/// `key: value` in block style, ending in a newline. Strict readers reject flow style.
pub(crate) fn entry(key: &str, value: &Value) -> String {
    format!("{}:{}", scalar(key), after_indicator(value))
}

fn after_indicator(value: &Value) -> String {
    let nested: String = match value {
        Value::String(text) => return format!(" {}\n", scalar(text)),
        Value::Object(map) if !map.is_empty() => map.iter().map(|(k, v)| entry(k, v)).collect(),
        Value::Array(items) if !items.is_empty() => items
            .iter()
            .map(|item| format!("-{}", after_indicator(item)))
            .collect(),
        other => return format!(" {other}\n"),
    };
    nested
        .lines()
        .fold(String::from("\n"), |block, line| block + "  " + line + "\n")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn depth_31_passes_and_32_does_not() {
        let nested = |depth: usize| format!("{}1{}", "{a: ".repeat(depth), "}".repeat(depth));
        assert!(parse(&nested(31)).is_ok());
        assert_eq!(parse(&nested(32)).unwrap_err().problem, Problem::TooDeep);
        assert_eq!(
            parse(&"[".repeat(20_000)).unwrap_err().problem,
            Problem::TooDeep
        );
    }

    proptest! {
        #![proptest_config(crate::seeded(512))]

        #[test]
        fn two_parsers_read_back_what_we_write(text in r#"(?s)([-:# "'\\\n\ta-e0-9]|.){0,24}"#) {
            let value = serde_json::json!({ "list": [text], "text": text });
            let (written, due) = (entry("key", &value), serde_json::json!({ "key": value }));
            prop_assert_eq!(&parse(&written).unwrap(), &due);
            prop_assert_eq!(&serde_yaml::from_str::<Value>(&written).unwrap(), &due);
            prop_assert!(!written.contains("---"));
        }
    }
}
