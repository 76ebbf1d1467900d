//! Comparing and merging whole Markdown files that a formatter may have laid out anew.
//!
//! The comparison is strict, since what it overlooks in a user's file may be overwritten: only
//! wrapping, spacing, escapes and the choice of marks count for nothing.

use std::collections::HashMap;
use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::edit::{self, Edit};
use super::fields::Fields;
use super::{frontmatter, lines};

/// The frontmatter, a block at the top level, or an item of a list at the top level.
struct Block {
    span: Range<usize>,
    meaning: String,
}

/// Whether the two differ in nothing but their layout.
pub(crate) fn is_same(one: &str, other: &str) -> bool {
    let meanings = |text| blocks(text).into_iter().map(|block| block.meaning);

    meanings(one).eq(meanings(other))
}

/// `text`, with each block that `model` has too laid out as it is there.
pub(crate) fn laid_out_like(text: &str, model: &str) -> String {
    let layouts: HashMap<String, &str> = blocks(model)
        .into_iter()
        .map(|block| (block.meaning, &model[block.span]))
        .collect();

    let edits = blocks(text).into_iter().filter_map(|block| {
        let layout = layouts.get(&block.meaning)?;
        Some(Edit::new(
            block.span,
            lines::with_ending(layout, lines::ending(text)),
        ))
    });
    edit::apply(text, edits.collect())
}

fn blocks(text: &str) -> Vec<Block> {
    let start = frontmatter::body_start(text);
    let mut found = Vec::new();
    if start > 0 {
        found.push(Block::new(
            text,
            0..start,
            &frontmatter_meaning(&text[..start]),
        ));
    }

    let mut reader = BlockReader::default();
    let mut end = start;
    for (event, span) in Parser::new_ext(&text[start..], Options::ENABLE_TABLES).into_offset_iter()
    {
        if let Some(meaning) = reader.read(event) {
            let span = (start + span.start).max(end)..(start + span.end).max(end);
            found.extend(Block::between(text, end..span.start));
            end = span.end;
            found.push(Block::new(text, span, &meaning));
        }
    }

    found.extend(Block::between(text, end..text.len()));
    found
}

/// The values and the comments, or the text itself if it is no YAML.
fn frontmatter_meaning(head: &str) -> String {
    let frontmatter = frontmatter::with_blanks_restored(head);
    let fields = Fields::of(&frontmatter);
    if fields.failure.is_some() {
        return frontmatter;
    }

    let comments: Vec<&str> = frontmatter
        .lines()
        .filter_map(|line| Some(line.split_once('#')?.1.trim()))
        .collect();
    format!("{:?} {comments:?}", fields.map)
}

impl Block {
    fn new(text: &str, span: Range<usize>, meaning: &str) -> Self {
        Self {
            span: span.start..span.start + text[span].trim_end().len(),
            meaning: meaning.to_owned(),
        }
    }

    /// The parser passes over link definitions in silence.
    fn between(text: &str, span: Range<usize>) -> Option<Self> {
        let words = text[span.clone()].trim();

        (!words.is_empty()).then(|| Self::new(text, span, words))
    }
}

/// Gathers the events of one block.
#[derive(Default)]
struct BlockReader {
    meaning: String,
    /// The prose since the last event of another kind.
    words: String,
    depth: usize,
    is_in_code: bool,
    /// Of the next item, in a numbered list at the top level.
    number: Option<u64>,
}

impl BlockReader {
    /// Returns the meaning of the block that `event` ends.
    fn read(&mut self, event: Event<'_>) -> Option<String> {
        match &event {
            Event::Start(Tag::List(number)) if self.depth == 0 => {
                self.number = *number;
                return None;
            }
            Event::End(TagEnd::List(_)) if self.depth == 0 => return None,
            Event::Start(Tag::Item) if self.depth == 0 => {
                self.meaning = format!("{:?}", self.number);
                self.number = self.number.map(|number| number + 1);
                self.depth += 1;
            }
            Event::Start(_) => self.depth += 1,
            Event::End(_) => self.depth -= 1,
            _ => {}
        }

        self.note(event);
        (self.depth == 0).then(|| {
            self.end_words();
            std::mem::take(&mut self.meaning)
        })
    }

    fn note(&mut self, event: Event<'_>) {
        match event {
            Event::Text(code) if self.is_in_code => self.meaning += &code,
            Event::Text(words) => self.words += &words,
            Event::SoftBreak => self.words.push(' '),
            // A tight list has no paragraphs, and a formatter may make it a loose one.
            Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph) => self.end_words(),
            Event::Code(code) => self.words += &format!("\u{1}{code}\u{1}"),
            Event::Html(html) | Event::InlineHtml(html) => self.words += &format!("\u{2}{html} "),
            other => {
                self.is_in_code = matches!(other, Event::Start(Tag::CodeBlock(_)));
                self.end_words();
                self.meaning += &describe(&other);
            }
        }
    }

    fn end_words(&mut self) {
        let words: Vec<&str> = self.words.split_whitespace().collect();
        if !words.is_empty() {
            self.meaning += &format!("{words:?}");
        }
        self.words.clear();
    }
}

/// The debug form of the parser's strings tells how each is stored, so they are spelled out.
fn describe(event: &Event<'_>) -> String {
    match event {
        Event::Start(Tag::Link {
            dest_url, title, ..
        }) => format!("Link({dest_url} {title})"),
        Event::Start(Tag::Image {
            dest_url, title, ..
        }) => format!("Image({dest_url} {title})"),
        other => format!("{other:?}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "---\nname: 'a'\n---\n# A\n1. one *b*\n2. two\n\n```\nx\n  y\n```\n";

    #[test]
    fn layout_counts_for_nothing() {
        let formatted =
            "---\nname: a\n---\n\n# A\n\n1. one\n   _b_\n\n1. two\n\n```\nx\n  y\n```\n";

        assert!(is_same(TEXT, formatted));
    }

    #[test]
    fn a_heading_level_indentation_in_code_and_a_definition_count() {
        for edited in [
            TEXT.replace("# A", "## A"),
            TEXT.replace("  y", "y"),
            format!("{TEXT}\n[a]: b\n"),
        ] {
            assert!(!is_same(TEXT, &edited), "{edited}");
        }
    }

    #[test]
    fn only_blocks_that_say_the_same_take_the_models_layout() {
        assert_eq!(
            laid_out_like("- a b\n- c d\n", "- a\n  b\n- c\n  e\n"),
            "- a\n  b\n- c d\n"
        );
    }
}
