//! Taking a summary from prose, and making any text safe as part of one Markdown line.

use pulldown_cmark::{Event, Tag, TagEnd};

use super::{links, tokens};

/// Characters that take no room or reorder their neighbours.
pub(crate) fn is_invisible(character: char) -> bool {
    matches!(character,
        '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{2064}'
        | '\u{2066}'..='\u{2069}' | '\u{FEFF}' | '\u{E0000}'..='\u{E007F}')
}

/// One line with single spaces and nothing invisible.
pub(crate) fn one_line(text: &str) -> String {
    let is_plain = text.bytes().all(|byte| matches!(byte, b' '..=b'~')) && !text.contains("  ");
    if is_plain {
        return text.trim().to_owned();
    }
    let mut line = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        if !line.is_empty() {
            line.push(' ');
        }
        if word.bytes().all(|byte| byte.is_ascii_graphic()) {
            line.push_str(word);
        } else {
            line.extend(
                word.chars()
                    .filter(|each| !each.is_control() && !is_invisible(*each)),
            );
        }
    }
    line
}

/// Escapes whatever could turn one line of text into a link, a code span or a marker.
pub(crate) fn escape(line: &str) -> String {
    if !line.bytes().any(|byte| b"\\[]`<".contains(&byte)) {
        return line.to_owned();
    }
    let mut escaped = String::with_capacity(line.len());
    for character in line.chars() {
        match character {
            '\\' | '[' | ']' | '`' => escaped.extend(['\\', character]),
            '<' => escaped.push_str("&lt;"),
            _ => escaped.push(character),
        }
    }
    escaped
}

/// Cuts to about `limit` tokens, between words where there are any, and marks the cut.
pub(crate) fn shorten(text: &str, limit: usize) -> String {
    let kept = tokens::prefix(text, limit);
    if kept.len() == text.len() {
        return text.to_owned();
    }
    let word_end = kept
        .rfind(' ')
        .filter(|at| *at > kept.len() * 2 / 3)
        .unwrap_or(kept.len());
    format!(
        "{}…",
        kept[..word_end].trim_end_matches([' ', ',', ';', ':', '.', '，', '、', '。'])
    )
}

/// The opening of the first section whose lower-cased heading passes `wanted`, as plain text.
pub(crate) fn section_opening(text: &str, wanted: impl Fn(&str) -> bool) -> Option<String> {
    let blocks = blocks(text);
    let heading = blocks.iter().position(|block| match block {
        Block::Heading(title) => wanted(&title.to_lowercase()),
        _ => false,
    })?;
    let mut opening = String::new();
    for block in &blocks[heading + 1..] {
        match block {
            Block::Paragraph(text) if opening.is_empty() => opening.clone_from(text),
            Block::Item(text) if opening.is_empty() => opening.clone_from(text),
            Block::Item(text) if opening.ends_with([':', '：', '.', '。']) => {
                opening = format!("{opening} {text}");
            }
            Block::Item(text) => opening = format!("{opening}; {text}"),
            _ => break,
        }
    }
    Some(opening).filter(|opening| !opening.is_empty())
}

pub(crate) fn first_paragraph(text: &str) -> Option<String> {
    blocks(text).into_iter().find_map(|block| match block {
        Block::Paragraph(text) | Block::Item(text) => Some(text),
        Block::Heading(_) => None,
    })
}

/// Whether `text` is a template's blank, or holds one of those that our templates have. A text may
/// well speak of other braces, such as `${{ secrets.TOKEN }}`.
pub(crate) fn has_template_blank(text: &str) -> bool {
    if !text.contains("{{") {
        return false;
    }

    let packed = text.replace(char::is_whitespace, "");
    let is_one_blank = packed.starts_with("{{") && packed.find("}}") == packed.len().checked_sub(2);
    is_one_blank
        || ["{{description}}", "{{triggers}}", "{{category}}"]
            .iter()
            .any(|blank| packed.contains(blank))
}

/// `1 skill`, `2 skills`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    match noun.strip_suffix('y') {
        _ if count == 1 => format!("1 {noun}"),
        Some(stem) if !stem.ends_with('a') => format!("{count} {stem}ies"),
        _ => format!("{count} {noun}s"),
    }
}

/// The first few of `items`, and how many more there are.
pub(crate) fn short_list<T: AsRef<str>>(items: &[T], most: usize) -> String {
    let shown: Vec<&str> = items.iter().take(most).map(AsRef::as_ref).collect();
    match items.len().saturating_sub(most) {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

enum Block {
    Heading(String),
    Paragraph(String),
    Item(String),
}

fn blocks(text: &str) -> Vec<Block> {
    /// A summary comes from the top of a file, however long the file is.
    const WINDOW: usize = 64 * 1024;
    let (mut blocks, mut words, mut list_depth) = (Vec::new(), String::new(), 0_usize);
    for (event, _) in links::events(&text[..text.floor_char_boundary(WINDOW)]) {
        let block: fn(String) -> Block = match event {
            Event::Text(part) | Event::Code(part) => {
                words.push_str(&part);
                continue;
            }
            Event::SoftBreak | Event::HardBreak | Event::Start(Tag::Item) => {
                list_depth += usize::from(matches!(event, Event::Start(_)));
                words.push(' ');
                continue;
            }
            Event::End(TagEnd::CodeBlock | TagEnd::Table) => {
                words.clear();
                continue;
            }
            Event::End(TagEnd::Heading(_)) => Block::Heading,
            Event::End(TagEnd::Paragraph) if list_depth == 0 => Block::Paragraph,
            Event::End(TagEnd::Paragraph) => Block::Item,
            Event::End(TagEnd::Item) => {
                list_depth = list_depth.saturating_sub(1);
                Block::Item
            }
            _ => continue,
        };
        let line = one_line(&std::mem::take(&mut words));
        blocks.extend((!line.is_empty()).then(|| block(line)));
    }
    blocks
}
