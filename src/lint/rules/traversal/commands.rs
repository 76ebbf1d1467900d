//! Finding the shell commands in a passage of Markdown.

use std::ops::Range;
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::model::layout;
use crate::text::lines;
use crate::text::passages::Passage;

/// A listing of `Agent` without backticks. `tree` and `find` are ordinary words too, so they count
/// only after a word for "run".
static BARE_LISTING: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let program = r"(?:\b(ls)|(?:[Rr]un|执行|运行|полни|пусти) *(tree|find))";
    let flags = r"( +-[\w-]+)*";
    let folder = r"(\./)?Agent[\w/.*-]*";

    Regex::new(&format!("{program}{flags} +{folder}")).ok()
});

/// Something in a document that an agent could run.
pub(super) struct MentionedCommand {
    pub script: String,
    /// Where a diagnostic about it points.
    pub span: Range<usize>,
}

/// The passage's code of more than one word, or else a listing command in its plain text.
pub(super) fn in_passage(text: &str, passage: &Passage) -> Vec<MentionedCommand> {
    let mut commands = Vec::new();

    for (code, span) in &passage.code {
        if code.trim().contains(' ') {
            commands.push(MentionedCommand {
                script: without_prompts(code),
                span: span_to_report(text, passage, span.clone()),
            });
        }
    }
    if commands.is_empty() {
        commands.extend(bare_listing(text, passage));
    }

    commands
}

fn without_prompts(code: &str) -> String {
    let lines: Vec<&str> = code
        .lines()
        .map(|line| line.strip_prefix("$ ").unwrap_or(line))
        .collect();

    lines.join("\n")
}

/// In a code block, the first line that names `Agent`. Otherwise all of `code`.
fn span_to_report(text: &str, passage: &Passage, code: Range<usize>) -> Range<usize> {
    let is_block = passage.words.is_empty();
    if !is_block {
        return code;
    }

    let naming = lines::lines(&text[code.clone()]).find(|line| line.text.contains(layout::AGENT));
    match naming {
        Some(line) => code.start + line.start..code.start + line.span().end,
        None => code,
    }
}

fn bare_listing(text: &str, passage: &Passage) -> Option<MentionedCommand> {
    let sentence = text.get(passage.span.clone())?;
    let captures = BARE_LISTING.as_ref()?.captures(sentence)?;

    let program = captures.get(1).or(captures.get(2))?;
    let start = program.start();
    let end = captures.get(0)?.end();

    Some(MentionedCommand {
        script: sentence[start..end].trim_end_matches('.').to_owned(),
        span: passage.span.start + start..passage.span.start + end,
    })
}
