//! The little YAML that we write.

use serde_json::Value;

/// Words that some parser reads as a boolean, a null or a number.
const KEYWORDS: [&str; 12] = [
    "true", "false", "null", "yes", "no", "on", "off", "y", "n", "nan", "inf", "infinity",
];

/// These end a plain scalar inside brackets, for some parser.
const FLOW_MARKS: [char; 7] = [',', '[', ']', '{', '}', '?', ':'];

/// When a string is quoted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Quotes {
    AsNeeded,
    AsNeededInBrackets,
    Single,
    Double,
}

impl Quotes {
    /// Those of the YAML `written`.
    pub(super) fn like(written: &str, is_in_brackets: bool) -> Self {
        match written.chars().next() {
            Some('"') => Self::Double,
            Some('\'') => Self::Single,
            _ if is_in_brackets => Self::AsNeededInBrackets,
            _ => Self::AsNeeded,
        }
    }
}

/// A string as one line of YAML that every parser, version 1.1 or 1.2, reads back the same.
pub(crate) fn scalar(text: &str) -> String {
    if is_plain(text) {
        return text.to_owned();
    }

    quoted(text)
}

/// Any value on one line, with lists and maps in brackets.
pub(super) fn inline(value: &Value, quotes: Quotes) -> String {
    let inner = match quotes {
        Quotes::AsNeeded => Quotes::AsNeededInBrackets,
        other => other,
    };

    match value {
        Value::String(text) => string(text, quotes),
        Value::Array(items) => {
            let items: Vec<String> = items.iter().map(|item| inline(item, inner)).collect();
            format!("[{}]", items.join(", "))
        }
        Value::Object(map) => {
            let entries: Vec<String> = map
                .iter()
                .map(|(key, value)| format!("{}: {}", string(key, inner), inline(value, inner)))
                .collect();
            format!("{{{}}}", entries.join(", "))
        }
        other => other.to_string(),
    }
}

/// What follows the header of a block scalar. `None` if `text` needs escapes.
pub(super) fn block_content(text: &str, indent: &str) -> Option<String> {
    let is_verbatim = text.split('\n').all(needs_no_escapes);
    let indented = text.lines().flat_map(|line| {
        let indent = if line.is_empty() { "" } else { indent };
        ["\n", indent, line]
    });

    is_verbatim.then(|| indented.collect())
}

fn string(text: &str, quotes: Quotes) -> String {
    match quotes {
        Quotes::Single if needs_no_escapes(text) => single_quoted(text),
        Quotes::Single | Quotes::Double => quoted(text),
        Quotes::AsNeededInBrackets if text.contains(FLOW_MARKS) => quoted(text),
        Quotes::AsNeededInBrackets | Quotes::AsNeeded => scalar(text),
    }
}

fn needs_no_escapes(text: &str) -> bool {
    !text.contains(needs_escape) && !text.contains("---")
}

fn quoted(text: &str) -> String {
    // Prettier prefers single quotes to an escaped double quote.
    if text.contains('"') && !text.contains('\\') && needs_no_escapes(text) {
        return single_quoted(text);
    }

    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            '\n' => quoted.push_str("\\n"),
            '\t' => quoted.push_str("\\t"),
            // Some readers cut frontmatter at any `---`, even inside a value.
            '-' if quoted.ends_with("--") => quoted.push_str("\\x2D"),
            _ if needs_escape(character) => quoted += &format!("\\u{:04X}", character as u32),
            _ => quoted.push(character),
        }
    }

    quoted + "\""
}

/// Like [`scalar`], but backslashes stay single, as a person who edits a pattern expects.
pub(crate) fn verbatim_scalar(text: &str) -> String {
    if text.contains('\\') && needs_no_escapes(text) {
        return single_quoted(text);
    }
    scalar(text)
}

fn single_quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}

pub(super) fn needs_escape(character: char) -> bool {
    character.is_control()
        || matches!(
            character,
            '\u{2028}' | '\u{2029}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}'
        )
}

/// Whether every parser reads `text` as this string without quotes.
pub(super) fn is_plain(text: &str) -> bool {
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

/// What follows the `:` of a key or the `-` of an item.
fn after_indicator(value: &Value) -> String {
    let nested: String = match value {
        Value::String(text) => return format!(" {}\n", scalar(text)),
        Value::Object(map) if !map.is_empty() => {
            map.iter().map(|(key, value)| entry(key, value)).collect()
        }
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
