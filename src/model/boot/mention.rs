//! Finding the Markdown files that a text names, with or without a link.

use std::ops::Range;

use pulldown_cmark::Event;

use crate::text::links::{self, Link, LinkForm};
use crate::text::paths;

/// In bytes. It bounds the search backwards from each `.md`.
const LONGEST_BARE_PATH: usize = 512;

/// The links to Markdown files, and the paths to them that stand bare in the prose, in order.
pub(crate) fn mentions(text: &str) -> Vec<Link> {
    let mut found = links::links(text);
    found.retain(|link| paths::is_markdown(&link.target));

    let bare = bare_paths(text, &found);
    found.extend(bare);

    found.sort_by_key(|link| link.span.start);
    found
}

/// The paths that end in `.md` and are no part of one of the `linked` ones.
fn bare_paths(text: &str, linked: &[Link]) -> Vec<Link> {
    let mut found = Vec::new();

    for (event, span) in links::events(text) {
        if !may_hold_bare_path(&event) {
            continue;
        }

        for (offset, extension) in text[span.clone()].match_indices(".md") {
            let end = span.start + offset + extension.len();
            if ends_inside_link(linked, end) {
                continue;
            }

            let span = path_ending_at(text, end);
            found.push(Link {
                target: text[span.clone()].to_owned(),
                form: LinkForm::Code,
                target_span: None,
                span,
            });
        }
    }

    found
}

fn may_hold_bare_path(event: &Event<'_>) -> bool {
    match event {
        Event::Text(_) => true,
        Event::Html(tag) | Event::InlineHtml(tag) => tag.contains("<a "),
        _ => false,
    }
}

fn ends_inside_link(links: &[Link], end: usize) -> bool {
    let earlier = &links[..links.partition_point(|link| link.span.start < end)];
    earlier.last().is_some_and(|link| link.span.end >= end)
}

fn path_ending_at(text: &str, end: usize) -> Range<usize> {
    let length = text[..end]
        .bytes()
        .rev()
        .take(LONGEST_BARE_PATH)
        .take_while(|byte| byte.is_ascii_alphanumeric() || b"/._-{}<>$".contains(byte))
        .count();

    end - length..end
}

#[cfg(test)]
mod tests {
    use super::*;

    fn targets(text: &str) -> Vec<String> {
        mentions(text).into_iter().map(|link| link.target).collect()
    }

    #[test]
    fn bare_paths_and_links_come_in_the_order_of_the_text() {
        assert_eq!(targets("Read a/b.md, then [c](c.md)."), ["a/b.md", "c.md"]);
    }

    #[test]
    fn a_path_in_the_label_of_a_link_is_not_counted_twice() {
        assert_eq!(targets("[RULES.md](RULES.md)"), ["RULES.md"]);
    }
}
