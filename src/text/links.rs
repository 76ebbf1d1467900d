//! Local links in Markdown: finding them and writing them.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::ops::Range;

use percent_encoding::{percent_decode_str, percent_encode_byte};
use pulldown_cmark::{Event, LinkType, Options, Parser, Tag};

use super::lines::{self, Fences};
use super::{frontmatter, paths, visible};

pub(super) const DIALECT: Options = Options::ENABLE_TABLES.union(Options::ENABLE_FOOTNOTES);

/// A target that starts like this is not a local file.
const NOT_LOCAL: [&str; 3] = ["http://", "https://", "#"];
/// Characters that a Markdown or URL reader would not take as part of a path.
const SPECIAL_IN_DESTINATION: [char; 9] = ['%', '#', '?', '<', '>', '\\', '&', ':', '`'];

/// How a link is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LinkForm {
    /// `[text](target)`, an image or a reference.
    Markdown,
    /// A path in backticks.
    Code,
}

/// A link to a local file.
#[derive(Clone, Debug)]
pub(crate) struct Link {
    /// Decoded, without any `#fragment` or `?query`.
    pub target: String,
    pub form: LinkForm,
    pub span: Range<usize>,
    /// Where the target is spelled out, if it can be found.
    pub target_span: Option<Range<usize>>,
}

/// Markdown events of the body, with offsets into the whole text.
pub(crate) fn events(text: &str) -> impl Iterator<Item = (Event<'_>, Range<usize>)> {
    events_in(text, frontmatter::body_start(text)..text.len())
}

/// Every link to a local file, in order. Code blocks and comments hold none.
pub(crate) fn links(text: &str) -> Vec<Link> {
    links_among(text, events(text))
}

/// Like [`links`] without the paths in backticks, but far quicker on a long text: it parses only
/// the sections that could hold a local link.
pub(crate) fn markdown_links(text: &str) -> Vec<Link> {
    let candidates: Vec<usize> = memchr::memchr_iter(b']', text.as_bytes())
        .filter(|&bracket| may_precede_local_target(text, bracket))
        .collect();

    let sections = sections_holding(text, &candidates);
    let events = sections
        .into_iter()
        .flat_map(|section| events_in(text, section));

    let mut found = links_among(text, events);
    found.retain(|link| link.form == LinkForm::Markdown);
    found
}

/// A path as the destination of an inline link.
pub(crate) fn destination(path: &str) -> String {
    let mut written = String::with_capacity(path.len());
    for character in path.chars() {
        if SPECIAL_IN_DESTINATION.contains(&character) || visible::is_control(character) {
            written.extend(character.to_string().bytes().map(percent_encode_byte));
        } else {
            written.push(character);
        }
    }

    if written.contains(char::is_whitespace) || written.contains(['(', ')']) {
        format!("<{written}>")
    } else {
        written
    }
}

fn events_in(text: &str, part: Range<usize>) -> impl Iterator<Item = (Event<'_>, Range<usize>)> {
    let start = part.start;

    Parser::new_ext(&text[part], DIALECT)
        .into_offset_iter()
        .map(move |(event, span)| (event, start + span.start..start + span.end))
}

/// The parts of the body that hold one of the sorted `brackets`. A part starts at a heading, or
/// at a paragraph where no block before it can still be open.
fn sections_holding(text: &str, brackets: &[usize]) -> Vec<Range<usize>> {
    let Some(&last) = brackets.last() else {
        return Vec::new();
    };

    // A definition or a comment reaches across headings, so the body must then be parsed whole.
    let has_definition = brackets
        .iter()
        .any(|bracket| text[bracket + 1..].starts_with(':'));
    let can_split = !has_definition && !text[..last].contains("<!--");

    let mut start = frontmatter::body_start(text);
    if !can_split {
        return Vec::from_iter((start <= last).then_some(start..text.len()));
    }

    let mut sections = Vec::new();
    let mut fences = Fences::default();
    let mut has_only_prose = true;
    let mut follows_blank = false;

    for line in lines::lines_from(text, start) {
        let is_heading = !fences.covers(line.text) && is_heading(line.text);
        let opens_paragraph =
            follows_blank && line.text.starts_with(|first: char| !first.is_whitespace());

        if is_heading || has_only_prose && opens_paragraph {
            let next = brackets.partition_point(|&bracket| bracket < start);
            if brackets
                .get(next)
                .is_some_and(|&bracket| bracket < line.start)
            {
                sections.push(start..line.start);
            }
            if line.start > last {
                return sections;
            }
            start = line.start;
            has_only_prose = true;
        }

        has_only_prose = has_only_prose && !may_open_raw_block(line.text);
        follows_blank = line.text.is_empty();
    }

    sections.extend((start <= last).then_some(start..text.len()));
    sections
}

/// A fence or HTML may go on past a blank line, also from inside a list or a quote.
fn may_open_raw_block(line: &str) -> bool {
    let is_mark = |byte: &u8| byte.is_ascii_digit() || b" \t>-*+.)".contains(byte);
    let marks = line.bytes().take_while(is_mark).count();

    matches!(
        line.as_bytes()[marks..],
        [b'<', ..] | [b'`', b'`', b'`', ..] | [b'~', b'~', b'~', ..]
    )
}

/// `bracket` is the offset of a `]`.
fn may_precede_local_target(text: &str, bracket: usize) -> bool {
    let rest = &text[bracket + 1..];
    let target = match rest.as_bytes().first() {
        Some(b'(') => &rest[1..],
        Some(b':') if ends_definition_label(&text[..bracket]) => &rest[1..],
        _ => return false,
    };

    let target = target.trim_start_matches([' ', '<']);
    !NOT_LOCAL.iter().any(|start| target.starts_with(start))
}

/// A definition's label opens its line, or the quote or list item that holds it.
fn ends_definition_label(before: &str) -> bool {
    let Some(open) = before
        .rfind(['[', ']'])
        .filter(|&bracket| before[bracket..].starts_with('['))
    else {
        return false;
    };

    let lead = before[..open].trim_end_matches([' ', '\t', '>', '-', '*', '+']);
    lead.is_empty() || lead.ends_with(['\n', '\r'])
}

fn is_heading(line: &str) -> bool {
    line.starts_with('#') && line.trim_start_matches('#').starts_with(' ')
}

fn links_among<'t>(
    text: &str,
    events: impl Iterator<Item = (Event<'t>, Range<usize>)>,
) -> Vec<Link> {
    let definitions = LazyCell::new(|| definitions(text));
    let mut found = Vec::new();
    // A path in backticks within a link's label is not a second link.
    let mut last_link_end = 0;

    for (event, span) in events {
        match event {
            Event::Start(
                Tag::Link {
                    link_type,
                    dest_url,
                    ..
                }
                | Tag::Image {
                    link_type,
                    dest_url,
                    ..
                },
            ) => {
                last_link_end = last_link_end.max(span.end);
                let Some(written) = local_path(link_type, &dest_url) else {
                    continue;
                };

                let target_span = match link_type {
                    LinkType::Inline => span_of_target(text, &span, written),
                    _ => definitions.get(written).cloned(),
                };
                found.push(Link {
                    target: percent_decode_str(written).decode_utf8_lossy().into_owned(),
                    form: LinkForm::Markdown,
                    span,
                    target_span,
                });
            }
            Event::Code(code) if span.start >= last_link_end && is_markdown_path(&code) => {
                found.push(Link {
                    target: code.to_string(),
                    form: LinkForm::Code,
                    target_span: span_of_target(text, &span, &code),
                    span,
                });
            }
            _ => {}
        }
    }

    found
}

/// The destination without its fragment and query, if it names a local file.
fn local_path(link_type: LinkType, destination: &str) -> Option<&str> {
    let path = destination.split(['#', '?']).next()?;
    let is_local = !path.is_empty() && link_type != LinkType::Email && !is_url(path);

    is_local.then_some(path)
}

/// Where `target` is spelled out within `link`. The label may spell it too, and is passed over.
fn span_of_target(text: &str, link: &Range<usize>, target: &str) -> Option<Range<usize>> {
    let source = &text[link.clone()];
    let label_end = source.rfind("](").unwrap_or(0);
    let start = link.start + label_end + source[label_end..].find(target)?;

    Some(start..start + target.len())
}

/// Where each target of a line such as `[label]: target` is first spelled out.
fn definitions(text: &str) -> HashMap<&str, Range<usize>> {
    let mut found = HashMap::new();

    for (offset, mark) in text.match_indices("]:") {
        let destination = text[offset + mark.len()..].trim_start();
        let rest = destination.strip_prefix('<').unwrap_or(destination);
        let ends: &[char] = if destination.starts_with('<') {
            &['>', '#', '?', '\r', '\n', ']']
        } else {
            &[' ', '\t', '#', '?', '\r', '\n', ']']
        };

        let target = rest.split(ends).next().unwrap_or_default();
        let start = text.len() - rest.len();
        found.entry(target).or_insert(start..start + target.len());
    }

    found
}

pub(super) fn is_url(target: &str) -> bool {
    target.starts_with("//")
        || target
            .split_once(':')
            .is_some_and(|(start, _)| is_scheme(start))
}

fn is_scheme(text: &str) -> bool {
    text.chars()
        .all(|character| character.is_ascii_alphanumeric() || "+-.".contains(character))
}

/// One path to a `.md` file: not a command, a pattern or a bare extension.
fn is_markdown_path(code: &str) -> bool {
    let first_word = code.split(' ').next().unwrap_or_default();
    paths::is_markdown(code)
        && paths::file_name(code).len() > ".md".len()
        && (first_word == code || first_word.contains('/'))
        && !code.contains(['*', '|', '='])
        && !is_url(code)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn targets(links: &[Link]) -> Vec<&str> {
        links.iter().map(|link| link.target.as_str()).collect()
    }

    #[test]
    fn only_local_links_and_backticked_paths_are_found() {
        let text = "[a](a%20b.md#x) [`no.md`](c.md) `d/e.md` `cat f.md` [w](https://x.y/z.md)\n\
                    ```\n[n](no.md)\n```\n<!-- [n](no.md) -->\n";

        assert_eq!(targets(&links(text)), ["a b.md", "c.md", "d/e.md"]);
    }

    #[test]
    fn the_target_of_a_reference_is_spelled_out_in_its_definition() {
        let text = "[r][1]\n\n[1]: r.md\n";

        let found = links(text);

        assert_eq!(targets(&found), ["r.md"]);
        assert_eq!(&text[found[0].target_span.clone().unwrap()], "r.md");
    }

    #[test]
    fn the_quick_search_finds_the_links_of_every_section() {
        let text = "[a](a.md) `b.md`\n# One\n```\n# Code\n[n](no.md)\n```\n# Two\n[c](c.md)\n";

        assert_eq!(targets(&markdown_links(text)), ["a.md", "c.md"]);
    }

    #[test]
    fn the_quick_search_sees_blocks_go_on_past_a_blank_line() {
        let text = "[a](a.md)\n\n<pre>\n\n[n](no.md)\n</pre>\n\n~~~\n\n[n](no.md)\n~~~\n\
                    # One\n- item\n\n\n    [b](b.md)\n\nText\n\n    [n](no.md)\n\n[c](c.md)";

        assert_eq!(targets(&markdown_links(text)), ["a.md", "b.md", "c.md"]);
    }

    #[test]
    fn any_path_survives_as_a_destination() {
        for path in [
            "a b/(c)/S.md",
            "50%/c#/S.md",
            "a:b/<x>&amp;/S.md",
            "写作/S.md",
        ] {
            assert_eq!(
                links(&format!("[x]({})", destination(path)))[0].target,
                path
            );
        }
    }
}
