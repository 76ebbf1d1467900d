//! Backslashes in Markdown: writing words so that formatters keep them, and reading them back.

use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Parser, Tag};

/// What formatters put a backslash before, in the middle of a line.
const ESCAPED_BY_FORMATTERS: [char; 9] = ['\\', '*', '_', '[', ']', '<', '&', '`', '~'];
const WEB_SCHEMES: [&str; 2] = ["https://", "http://"];
/// It starts an address that has no scheme.
const BARE_HOST: &str = "www.";
/// Without one of these, square brackets make no link.
const LINK_JOINTS: [&str; 5] = ["](", "][", ")[", "]:", "[^"];

/// Escapes whatever could turn one line of text into a link, a code span, emphasis or a marker.
/// An address goes into angle brackets, as linters ask.
pub(crate) fn literal(line: &str) -> String {
    let may_be_markup = line.bytes().any(|byte| {
        matches!(
            byte,
            b'\\' | b'[' | b']' | b'`' | b'<' | b'*' | b'_' | b'~' | b'&' | b'@'
        )
    });
    if !may_be_markup && !line.contains("://") && !line.contains(BARE_HOST) {
        return line.to_owned();
    }

    escape(line, &[], |offset, character| {
        matches!(character, '\\' | '[' | ']' | '`')
            || is_markup(line, offset, character)
            || makes_address(line, offset)
    })
    .replace("\\<", "&lt;")
}

/// Whether the character at `offset` makes a link of an address that can't go into angle brackets.
fn makes_address(line: &str, offset: usize) -> bool {
    let (before, rest) = line.split_at(offset);

    match rest.strip_prefix("://") {
        Some(_) => before.ends_with("http") || before.ends_with("https"),
        None => rest.starts_with('.') && line[..=offset].ends_with(BARE_HOST),
    }
}

/// Like [`literal`], but code spans and links keep working, and harmless marks stay bare.
pub(crate) fn protect(line: &str) -> String {
    let may_link = LINK_JOINTS.iter().any(|joint| line.contains(joint));

    escape(line, &code_and_links(line), |offset, character| {
        let after = &line[offset + character.len_utf8()..];
        match character {
            '\\' => !after.starts_with(char::is_alphanumeric),
            '[' | ']' => may_link,
            '<' => !after.starts_with(' '),
            '`' => true,
            _ => is_markup(line, offset, character),
        }
    })
}

/// `line` without the backslashes and angle brackets that [`protect`] or a formatter has added.
pub(crate) fn unescape(line: &str) -> String {
    let mut plain = String::with_capacity(line.len());
    let mut rest = line;

    while let Some(offset) = rest.find(['\\', '`', '<']) {
        plain.push_str(&rest[..offset]);
        rest = &rest[offset..];
        let after = &rest[1..];

        let is_escape = rest.starts_with('\\') && after.starts_with(ESCAPED_BY_FORMATTERS);
        if is_escape {
            plain.push_str(&after[..1]);
            rest = &after[1..];
        } else if let Some(address) = bracketed_address(rest) {
            plain.push_str(address);
            rest = &after[address.len() + 1..];
        } else {
            let length = if rest.starts_with('`') {
                code_length(rest)
            } else {
                1
            };
            plain.push_str(&rest[..length]);
            rest = &rest[length..];
        }
    }

    plain + rest
}

/// Brackets each address, and puts a backslash before each character that `needs_backslash`.
/// The spans in `kept` stay as they are.
fn escape(
    line: &str,
    kept: &[Range<usize>],
    needs_backslash: impl Fn(usize, char) -> bool,
) -> String {
    let mut escaped = String::with_capacity(line.len());
    let mut kept = kept.iter().peekable();
    let mut done = 0;

    for (offset, character) in line.char_indices() {
        if offset < done {
            continue;
        }
        while kept.next_if(|span| span.start < offset).is_some() {}

        if let Some(span) = kept.next_if(|span| span.start == offset) {
            escaped.push_str(&line[span.clone()]);
            done = span.end;
        } else if let Some(address) = address_at(line, offset) {
            escaped.extend(["<", address, ">"]);
            done = offset + address.len();
        } else if needs_backslash(offset, character) {
            escaped.extend(['\\', character]);
        } else {
            escaped.push(character);
        }
    }

    escaped
}

/// Whether some formatter or linter takes the character at `offset` for more than text.
fn is_markup(line: &str, offset: usize, character: char) -> bool {
    let before = &line[..offset];
    let after = &line[offset + character.len_utf8()..];

    match character {
        '*' | '<' => true,
        '_' => {
            !(before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric))
        }
        '~' => before.ends_with('~') || after.starts_with('~'),
        '&' => {
            let rest =
                after.trim_start_matches(|next: char| next.is_ascii_alphanumeric() || next == '#');
            rest.len() < after.len() && rest.starts_with(';')
        }
        _ => false,
    }
}

fn code_and_links(line: &str) -> Vec<Range<usize>> {
    // After a word, nothing in the line can start a block.
    const WORD: &str = "a ";

    Parser::new(&format!("{WORD}{line}"))
        .into_offset_iter()
        .filter(|(event, _)| {
            matches!(
                event,
                Event::Code(_)
                    | Event::Start(Tag::Link {
                        link_type: LinkType::Inline,
                        ..
                    })
            )
        })
        .map(|(_, span)| span.start - WORD.len()..span.end - WORD.len())
        .collect()
}

/// The address in the angle brackets that `text` starts with.
fn bracketed_address(text: &str) -> Option<&str> {
    let inner = text.strip_prefix('<')?;

    address_at(inner, 0).filter(|address| inner[address.len()..].starts_with('>'))
}

/// Of the code span that `text` starts with, or of its first backticks if nothing closes them.
fn code_length(text: &str) -> usize {
    let inner = text.trim_start_matches('`');
    let ticks = &text[..text.len() - inner.len()];

    inner
        .find(ticks)
        .map_or(ticks.len(), |length| length + 2 * ticks.len())
}

/// The web or mail address that starts at `offset`, without the punctuation after it.
fn address_at(line: &str, offset: usize) -> Option<&str> {
    let is_in_mailbox =
        |character: char| character.is_ascii_alphanumeric() || ".-_+".contains(character);
    let rest = &line[offset..];
    let before = &line[..offset];
    if before.ends_with(is_in_mailbox)
        || before.ends_with('\\')
        || !rest.starts_with(char::is_alphanumeric)
    {
        return None;
    }

    let is_web = WEB_SCHEMES
        .iter()
        .filter_map(|scheme| rest.strip_prefix(scheme))
        .any(|host| host.starts_with(|first: char| first.is_ascii_alphanumeric()));
    let is_part = |character: char| {
        if is_web {
            character.is_ascii_graphic() && !"<>[]`\\\"".contains(character)
        } else {
            is_in_mailbox(character) || character == '@'
        }
    };
    let address = rest.split(|character| !is_part(character)).next()?;
    let address = address.trim_end_matches(['.', ',', ';', ':', '!', '?', ')', '\'']);

    let is_mail = address.split_once('@').is_some_and(|(_, domain)| {
        domain.contains('.')
            && !domain.contains(['@', '_', '+'])
            && domain.ends_with(char::is_alphabetic)
    });
    (is_web || is_mail).then_some(address)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_could_be_markup_is_escaped() {
        assert_eq!(literal("a_b_c & R&D in ~/x"), "a_b_c & R&D in ~/x");
        assert_eq!(literal(r"*.a _c_ \<b>"), r"\*.a \_c\_ \\&lt;b>");
    }

    #[test]
    fn an_address_goes_into_angle_brackets() {
        assert_eq!(
            literal("See https://a.b/_c_, or me@a.org."),
            "See <https://a.b/_c_>, or <me@a.org>."
        );
    }

    #[test]
    fn code_and_links_need_no_protection() {
        let line = "See `*.rs` and [this](https://a.b/_c_)";

        assert_eq!(protect(line), line);
    }

    #[test]
    fn protected_words_read_back() {
        for line in [
            r"*.a *.b `*.c\*` \* C:\dir \\host \.",
            "`a` __init__ &amp; <b> www.a.org <https://a.b> a[0][1] `",
        ] {
            assert_eq!(unescape(&protect(line)), line);
        }
    }
}
