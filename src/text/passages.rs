//! Markdown as sentences and code blocks, each with the text that introduces it.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};

use super::links;

const CONDITIONS: [&str; 7] = ["if ", "when ", "unless ", "如果", "若", "如", "если "];
/// The languages of code blocks that could be shell. A block without one could be.
const SHELLS: [&str; 8] = [
    "",
    "sh",
    "bash",
    "zsh",
    "shell",
    "console",
    "powershell",
    "pwsh",
];
const SENTENCE_ENDS: [char; 8] = ['.', '!', '?', ';', '。', '！', '？', '；'];
/// A sentence with fewer characters is taken for the label of the list or code block below it.
const SHORT_SENTENCE: usize = 24;

/// A sentence or a code block, with the text that introduces it.
#[derive(Debug, Default)]
pub(crate) struct Passage {
    /// Lower case, with code spans in it. Empty for a code block.
    pub words: String,
    pub span: Range<usize>,
    /// Code spans, or the whole of a block that could be shell.
    pub code: Vec<(String, Range<usize>)>,
    /// The heading above, and the line that opens its list or code block.
    pub introduction: String,
}

/// The sentences and shell blocks of a Markdown text, in order.
pub(crate) fn passages(text: &str) -> Vec<Passage> {
    let mut collector = PassageCollector::default();
    for (event, span) in links::events(text) {
        collector.read(event, span);
    }

    collector.finished
}

/// A lower-case sentence without the condition that it opens with.
pub(crate) fn main_clause(sentence: &str) -> &str {
    let sentence = sentence.trim_start();

    match sentence.split_once([',', '，']) {
        Some((first, rest)) if is_condition(first) => rest,
        _ => sentence,
    }
}

/// Whether a lower-case clause says when something applies, as "if the build fails" does.
pub(crate) fn is_condition(clause: &str) -> bool {
    CONDITIONS.iter().any(|word| clause.starts_with(word))
        || clause.ends_with('时')
        || clause.ends_with("的话")
}

#[derive(Default)]
struct PassageCollector {
    finished: Vec<Passage>,
    current: Passage,
    heading: String,
    /// What introduces each open list, table or code block.
    introductions: Vec<String>,
    inside: TextContext,
}

/// What the text that comes next is part of.
#[derive(Clone, Copy, Default)]
enum TextContext {
    #[default]
    Prose,
    ShellBlock,
    OtherCodeBlock,
}

impl PassageCollector {
    fn read(&mut self, event: Event<'_>, span: Range<usize>) {
        match event {
            Event::Text(text) => match self.inside {
                TextContext::Prose => self.add_sentences(&text, span),
                TextContext::ShellBlock => self.add_shell_code(&text, span),
                TextContext::OtherCodeBlock => {}
            },
            Event::Code(code) => {
                self.add_words(&format!(" {code} "), span.clone());
                self.current.code.push((code.to_string(), span));
            }
            Event::SoftBreak | Event::HardBreak => self.current.words.push(' '),
            Event::Start(tag) => self.start(&tag),
            Event::End(tag) => self.end(tag),
            _ => {}
        }
    }

    fn start(&mut self, tag: &Tag<'_>) {
        match tag {
            Tag::Heading { .. } => self.heading.clear(),
            Tag::List(_) => self.start_introduced(tag),
            Tag::CodeBlock(kind) => {
                self.start_introduced(tag);
                self.inside = TextContext::of_code_block(kind);
            }
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Paragraph | TagEnd::Item | TagEnd::TableRow => self.finish_passage(),
            TagEnd::List(_) | TagEnd::CodeBlock => {
                self.finish_passage();
                self.inside = TextContext::Prose;
                self.introductions.pop();
            }
            TagEnd::Heading(_) => {
                let heading = self.current.words.clone();
                self.finish_passage();
                self.heading = heading;
            }
            TagEnd::TableCell => self.current.words.push(' '),
            TagEnd::TableHead => {
                let head = self.current.words.clone();
                self.finish_passage();
                self.introductions.push(head);
            }
            TagEnd::Table => {
                self.introductions.pop();
            }
            _ => {}
        }
    }

    /// Starts a list or a code block, which the sentence before it may introduce.
    fn start_introduced(&mut self, tag: &Tag<'_>) {
        self.finish_passage();

        let previous = self
            .finished
            .last()
            .map_or("", |passage| passage.words.trim_end());
        let introduces = previous.ends_with([':', '：'])
            || previous.chars().count() < SHORT_SENTENCE
            || matches!(tag, Tag::CodeBlock(_)) && previous.contains(" this");

        let introduction = if introduces {
            main_clause(previous)
        } else {
            ""
        };
        self.introductions.push(introduction.to_owned());
    }

    fn add_sentences(&mut self, text: &str, span: Range<usize>) {
        let mut start = 0;

        for (offset, stop) in text.match_indices(SENTENCE_ENDS) {
            let end = offset + stop.len();
            let rest = &text[end..];

            // An ASCII stop also stands inside words, as in `main.rs`.
            if !stop.is_ascii() || rest.is_empty() || rest.starts_with(' ') {
                self.add_words(&text[start..end], span.start + start..span.start + end);
                self.finish_passage();
                start = end;
            }
        }

        self.add_words(&text[start..], (span.start + start).min(span.end)..span.end);
    }

    fn add_words(&mut self, words: &str, span: Range<usize>) {
        if self.current.words.trim().is_empty() {
            let indent = words.len() - words.trim_start().len();
            self.current.span.start = span.start + indent.min(span.len());
        }

        self.current.words += &words.to_lowercase().replace('’', "'");
        self.current.span.end = span.end;
    }

    /// The parser may hand over one block in several parts.
    fn add_shell_code(&mut self, part: &str, span: Range<usize>) {
        match self.current.code.last_mut() {
            Some((code, whole_span)) => {
                code.push_str(part);
                whole_span.end = span.end;
            }
            None => self.current.code.push((part.to_owned(), span)),
        }
    }

    fn finish_passage(&mut self) {
        let mut passage = std::mem::take(&mut self.current);
        if passage.words.trim().is_empty() && passage.code.is_empty() {
            return;
        }

        passage.introduction = format!("{} {}", self.heading, self.introductions.join(" "));
        self.finished.push(passage);
    }
}

impl TextContext {
    fn of_code_block(kind: &CodeBlockKind<'_>) -> Self {
        match kind {
            CodeBlockKind::Fenced(info) if !SHELLS.contains(&info.trim()) => Self::OtherCodeBlock,
            CodeBlockKind::Fenced(_) | CodeBlockKind::Indented => Self::ShellBlock,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dot_inside_a_word_ends_no_sentence() {
        let found = passages("Edit main.rs first. Then test.");

        let sentences: Vec<&str> = found.iter().map(|passage| passage.words.trim()).collect();
        assert_eq!(sentences, ["edit main.rs first.", "then test."]);
    }

    #[test]
    fn a_list_item_is_introduced_by_its_heading_and_the_line_above_the_list() {
        let found = passages("# Git\n\nNever do any of the following:\n\n- push\n");

        assert_eq!(found[2].introduction, "git never do any of the following:");
    }

    #[test]
    fn only_a_block_that_could_be_shell_is_a_passage() {
        let found = passages("```python\nprint()\n```\n\n```sh\nmake\n```\n");

        assert_eq!(found.len(), 1);
        assert_eq!(found[0].code[0].0, "make\n");
    }
}
