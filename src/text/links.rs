//! Local links in Markdown: finding them and writing them.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::ops::Range;

use percent_encoding::{percent_decode_str, percent_encode_byte};
use pulldown_cmark::{Event, LinkType, Options, Parser, Tag};

use super::lines::{Fences, lines};
use super::{frontmatter, paths, visible};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// `[text](target)`, an image or a reference.
    Markdown,
    /// A path in backticks.
    Code,
}

#[derive(Clone, Debug)]
pub(crate) struct Link {
    /// Decoded, without any `#fragment` or `?query`.
    pub target: String,
    pub form: Form,
    pub span: Range<usize>,
    /// Where the target is spelled out, if it can be found.
    pub target_span: Option<Range<usize>>,
}

/// Markdown events of the body, with offsets into the whole text.
pub(crate) fn events(text: &str) -> impl Iterator<Item = (Event<'_>, Range<usize>)> {
    events_in(text, frontmatter::body_start(text)..text.len())
}

fn events_in(text: &str, part: Range<usize>) -> impl Iterator<Item = (Event<'_>, Range<usize>)> {
    let (start, options) = (
        part.start,
        Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES,
    );
    Parser::new_ext(&text[part], options)
        .into_offset_iter()
        .map(move |(event, at)| (event, start + at.start..start + at.end))
}

/// Every link to a local file, in order. Code blocks and comments hold none.
pub(crate) fn links(text: &str) -> Vec<Link> {
    links_among(text, events(text))
}

/// Like [`links`] without the paths in backticks, but far quicker on a long text: it parses only
/// the sections that could hold a local link.
pub(crate) fn markdown_links(text: &str) -> Vec<Link> {
    let candidates: Vec<usize> = candidates(text).collect();
    let Some(&last) = candidates.last() else {
        return Vec::new();
    };
    // A definition or a comment reaches across headings.
    let is_entangled = candidates.iter().any(|at| text[at + 1..].starts_with(':'))
        || text[..last].contains("<!--");
    let (body, mut fences) = (frontmatter::body_start(text), Fences::default());
    let headings = lines(&text[body..])
        .filter(|line| !fences.covers(line.text) && is_heading(line.text) && !is_entangled);
    let mut bounds = vec![body];
    for start in headings.map(|line| body + line.start).chain([text.len()]) {
        bounds.push(start);
        if start > last {
            break;
        }
    }
    let holds_candidate = |section: &Range<usize>| {
        let next = candidates.partition_point(|at| *at < section.start);
        candidates.get(next).is_some_and(|at| *at < section.end)
    };
    let sections = bounds
        .windows(2)
        .map(|pair| pair[0]..pair[1])
        .filter(holds_candidate);
    let mut found = links_among(text, sections.flat_map(|section| events_in(text, section)));
    found.retain(|link| link.form == Form::Markdown);
    found
}

/// Each `]` that a local target may follow.
fn candidates(text: &str) -> impl Iterator<Item = usize> {
    memchr::memchr_iter(b']', text.as_bytes()).filter(|&at| {
        let rest = &text[at + 1..];
        let target = match rest.as_bytes().first() {
            Some(b'(') => &rest[1..],
            Some(b':') if ends_definition_label(&text[..at]) => &rest[1..],
            _ => return false,
        };

        let target = target.trim_start_matches([' ', '<']);
        !["http://", "https://", "#"]
            .iter()
            .any(|start| target.starts_with(start))
    })
}

/// A definition's label opens its line, or the quote or list item that holds it.
fn ends_definition_label(before: &str) -> bool {
    let Some(open) = before
        .rfind(['[', ']'])
        .filter(|at| before[*at..].starts_with('['))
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
    let mut found: Vec<Link> = Vec::new();
    let mut label_end = 0;
    let definitions = LazyCell::new(|| definitions(text));
    for (event, span) in events {
        match event {
            Event::Start(Tag::Link {
                link_type,
                dest_url,
                ..
            })
            | Event::Start(Tag::Image {
                link_type,
                dest_url,
                ..
            }) => {
                label_end = label_end.max(span.end);
                let written = dest_url.split(['#', '?']).next().unwrap_or_default();
                if written.is_empty() || link_type == LinkType::Email || is_url(written) {
                    continue;
                }
                let target = percent_decode_str(written).decode_utf8_lossy().into_owned();
                let target_span = match link_type {
                    LinkType::Inline => spelled(text, &span, written),
                    _ => definitions.get(written).cloned(),
                };
                found.push(Link {
                    target,
                    form: Form::Markdown,
                    span,
                    target_span,
                });
            }
            Event::Code(code) if span.start >= label_end && is_markdown_path(&code) => {
                let target_span = spelled(text, &span, &code);
                found.push(Link {
                    target: code.to_string(),
                    form: Form::Code,
                    span,
                    target_span,
                });
            }
            _ => {}
        }
    }
    found
}

fn spelled(text: &str, link: &Range<usize>, target: &str) -> Option<Range<usize>> {
    let source = &text[link.clone()];
    let from = source.rfind("](").unwrap_or(0);
    let start = link.start + from + source[from..].find(target)?;
    Some(start..start + target.len())
}

/// Where each target of a line such as `[label]: target` is first spelled out.
fn definitions(text: &str) -> HashMap<&str, Range<usize>> {
    let mut found = HashMap::new();

    for (at, mark) in text.match_indices("]:") {
        let rest = text[at + mark.len()..].trim_start();
        let (rest, ends): (&str, &[char]) = match rest.strip_prefix('<') {
            Some(bracketed) => (bracketed, &['>', '#', '?', '\r', '\n', ']']),
            None => (rest, &[' ', '\t', '#', '?', '\r', '\n', ']']),
        };

        let target = rest.split(ends).next().unwrap_or_default();
        let start = text.len() - rest.len();
        found.entry(target).or_insert(start..start + target.len());
    }

    found
}

pub(crate) fn is_url(target: &str) -> bool {
    let scheme_character = |each: char| each.is_ascii_alphanumeric() || "+-.".contains(each);
    target.starts_with("//")
        || target
            .split_once(':')
            .is_some_and(|(scheme, _)| scheme.chars().all(scheme_character))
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

/// A path as the destination of an inline link.
pub(crate) fn destination(path: &str) -> String {
    let mut written = String::with_capacity(path.len());
    for character in path.chars() {
        let special = matches!(
            character,
            '%' | '#' | '?' | '<' | '>' | '\\' | '&' | ':' | '`'
        );
        if special || visible::is_control(character) {
            written.extend(character.to_string().bytes().map(percent_encode_byte));
        } else {
            written.push(character);
        }
    }
    let needs_angles = written.contains(|each: char| each.is_whitespace() || "()".contains(each));
    if needs_angles {
        format!("<{written}>")
    } else {
        written
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_links_and_backticked_paths_only() {
        let text = "[a](a%20b.md#x) [`no.md`](c.md) `d/e.md` `cat f.md` [w](https://x.y/z.md)\n\
                    ```\n[n](no.md)\n```\n<!-- [n](no.md) -->\n\n[r][1]\n\n[1]: r.md\n";
        let found = links(text);
        let targets: Vec<&str> = found.iter().map(|link| link.target.as_str()).collect();
        assert_eq!(targets, ["a b.md", "c.md", "d/e.md", "r.md"]);
        assert_eq!(&text[found[3].target_span.clone().unwrap()], "r.md");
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
