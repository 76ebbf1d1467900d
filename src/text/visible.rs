//! Showing characters that would act on a terminal, or start a line, as the text that names them.

use std::borrow::Cow;

/// Whether it can end a line or command a terminal.
pub(crate) fn is_control(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}' | '\u{2029}')
}

/// For a name or a path, which must stay within its line.
pub(crate) fn line(text: &str) -> Cow<'_, str> {
    escape(text, |_| false)
}

/// For a text that keeps its lines and tabs. A lone CR is escaped, as it would overprint a line.
pub(crate) fn block(text: &str) -> Cow<'_, str> {
    escape(text, |rest| {
        rest.starts_with(['\n', '\t']) || rest.starts_with("\r\n")
    })
}

/// Like [`line()`], but each further line is kept and indented, so that none passes for a new item.
pub(crate) fn indented(text: &str, indent: &str) -> String {
    block(text).replace('\n', &format!("\n{indent}"))
}

/// Whether it can hide or reorder text. Joiners and direction marks are left out, since emoji and
/// many scripts need them.
fn hides_text(character: char) -> bool {
    matches!(character,
        '\u{200B}' | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{2069}' | '\u{E0000}'..='\u{E007F}')
}

/// `is_kept` sees the text from a control character on.
fn escape(text: &str, is_kept: fn(&str) -> bool) -> Cow<'_, str> {
    let mut escaped = String::new();
    let mut done = 0;

    for (start, character) in text.char_indices() {
        if (is_control(character) || hides_text(character)) && !is_kept(&text[start..]) {
            escaped.push_str(&text[done..start]);
            escaped.extend(character.escape_default());
            done = start + character.len_utf8();
        }
    }

    if done == 0 {
        Cow::Borrowed(text)
    } else {
        Cow::Owned(escaped + &text[done..])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_stays_one_line() {
        assert_eq!(line("a\nb\u{2028}c\u{85}"), r"a\nb\u{2028}c\u{85}");
    }

    #[test]
    fn a_block_keeps_its_line_endings_but_commands_nothing() {
        assert_eq!(
            block("a\r\n\tb\x1b[2K\rc\u{202E}\n"),
            "a\r\n\tb\\u{1b}[2K\\rc\\u{202e}\n"
        );
    }

    #[test]
    fn scripts_and_emoji_are_untouched() {
        let text = "写作 👩\u{200D}💻 می\u{200C}خواهم";

        assert_eq!(line(text), text);
    }
}
