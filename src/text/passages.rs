//! Markdown as sentences and code blocks, each with the text that introduces it.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};

use super::links;

const CONDITIONS: [&str; 7] = ["if ", "when ", "unless ", "如果", "若", "如", "если "];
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

pub(crate) fn passages(text: &str) -> Vec<Passage> {
    let mut reader = Reader::default();
    for (event, span) in links::events(text) {
        reader.take(event, span);
    }
    reader.done
}

#[derive(Default)]
struct Reader {
    done: Vec<Passage>,
    open: Passage,
    heading: String,
    /// What introduces each open list, table or code block.
    leads: Vec<String>,
    /// In a code block: whether it could be shell.
    shell: Option<bool>,
}

impl Reader {
    fn take(&mut self, event: Event<'_>, span: Range<usize>) {
        match event {
            Event::Text(part) if self.shell.is_some() => match self.open.code.last_mut() {
                Some((code, whole)) => {
                    code.push_str(&part);
                    whole.end = span.end;
                }
                None if self.shell == Some(true) => self.open.code.push((part.to_string(), span)),
                None => {}
            },
            Event::Text(part) => {
                let mut from = 0;
                for (at, stop) in part.match_indices(['.', '!', '?', ';', '。', '！', '？', '；'])
                {
                    let end = at + stop.len();
                    if stop.len() > 1 || part[end..].is_empty() || part[end..].starts_with(' ') {
                        self.add(&part[from..end], span.start + from..span.start + end);
                        self.close();
                        from = end;
                    }
                }
                self.add(&part[from..], (span.start + from).min(span.end)..span.end);
            }
            Event::Code(code) => {
                self.add(&format!(" {code} "), span.clone());
                self.open.code.push((code.to_string(), span));
            }
            Event::SoftBreak | Event::HardBreak | Event::End(TagEnd::TableCell) => {
                self.open.words.push(' ')
            }
            Event::Start(tag @ (Tag::List(_) | Tag::CodeBlock(_))) => {
                self.close();
                let last = self.done.last().map_or("", |last| last.words.trim_end());
                let leads = last.ends_with([':', '：'])
                    || last.chars().count() < 24
                    || matches!(tag, Tag::CodeBlock(_)) && last.contains(" this");
                self.leads.push(if leads {
                    main_clause(last).to_owned()
                } else {
                    String::new()
                });
                if let Tag::CodeBlock(kind) = tag {
                    let language = if let CodeBlockKind::Fenced(info) = &kind {
                        info.as_ref()
                    } else {
                        ""
                    };
                    self.shell = Some(SHELLS.contains(&language.trim()));
                }
            }
            Event::End(TagEnd::List(_) | TagEnd::CodeBlock) => {
                self.close();
                self.shell = None;
                self.leads.pop();
            }
            Event::Start(Tag::Heading { .. }) => self.heading.clear(),
            Event::End(TagEnd::Heading(_)) => {
                let heading = self.open.words.clone();
                self.close();
                self.heading = heading;
            }
            Event::End(TagEnd::TableHead) => {
                let head = self.open.words.clone();
                self.close();
                self.leads.push(head);
            }
            Event::End(TagEnd::Table) => drop(self.leads.pop()),
            Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::TableRow) => self.close(),
            _ => {}
        }
    }

    fn add(&mut self, words: &str, span: Range<usize>) {
        if self.open.words.trim().is_empty() {
            self.open.span.start =
                span.start + (words.len() - words.trim_start().len()).min(span.len());
        }
        self.open.words += &words.to_lowercase().replace('’', "'");
        self.open.span.end = span.end;
    }

    fn close(&mut self) {
        let mut passage = std::mem::take(&mut self.open);
        if !passage.words.trim().is_empty() || !passage.code.is_empty() {
            passage.introduction = format!("{} {}", self.heading, self.leads.join(" "));
            self.done.push(passage);
        }
    }
}

/// A lower-case sentence without the condition that it opens with.
pub(crate) fn main_clause(sentence: &str) -> &str {
    let sentence = sentence.trim_start();
    sentence
        .split_once([',', '，'])
        .filter(|(first, _)| is_condition(first))
        .map_or(sentence, |(_, rest)| rest)
}

pub(crate) fn is_condition(clause: &str) -> bool {
    CONDITIONS.iter().any(|word| clause.starts_with(word))
        || clause.ends_with('时')
        || clause.ends_with("的话")
}
