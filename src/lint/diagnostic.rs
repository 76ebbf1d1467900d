//! One finding, and the collector that rules report to.

use std::ops::Range;

use serde::Serialize;

use super::fix::Fix;
use super::registry::Rule;
use super::suppress::Suppressions;
use crate::model::config::Level;
use crate::text::position::Positions;

/// Bytes of a long line to keep on either side of a finding.
const CONTEXT: usize = 80;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Diagnostic {
    pub rule: &'static str,
    pub severity: Level,
    pub path: String,
    /// Counted from 1; the column in characters.
    pub line: usize,
    pub column: usize,
    pub message: String,
    pub hint: &'static str,
    #[serde(rename = "fixable", serialize_with = "is_some")]
    pub fix: Option<Fix>,
    /// Part of the line, and the finding within that part. No whole file is kept.
    #[serde(skip)]
    pub excerpt: Option<(String, Range<usize>)>,
}

#[derive(Clone, Copy)]
pub(super) struct SourceFile<'a> {
    pub path: &'a str,
    pub text: &'a str,
}

pub(super) struct Findings<'a> {
    rule: &'static Rule,
    level: Level,
    all: &'a mut Vec<Diagnostic>,
    /// Of the file with the last finding, since the next is likely to be in it too.
    studied: Option<IndexedFile>,
}

/// What takes a pass over a file, and serves all findings in it.
struct IndexedFile {
    path: String,
    length: usize,
    allowed: Suppressions,
    positions: Positions,
}

/// A finding that was just added, unless a comment suppressed it.
pub(super) struct NewFinding<'a>(Option<&'a mut Diagnostic>, bool);

fn is_some<S: serde::Serializer>(fix: &Option<Fix>, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_bool(fix.is_some())
}

impl Diagnostic {
    pub(super) fn order(&self) -> (&str, usize, usize, &str, &str) {
        (&self.path, self.line, self.column, self.rule, &self.message)
    }
}

impl<'a> Findings<'a> {
    pub(super) fn new(rule: &'static Rule, level: Level, all: &'a mut Vec<Diagnostic>) -> Self {
        Self {
            rule,
            level,
            all,
            studied: None,
        }
    }

    /// About a file as a whole, or one that can't be read.
    pub(super) fn in_file(&mut self, path: &str, message: impl Into<String>) -> NewFinding<'_> {
        self.all.push(Diagnostic {
            rule: self.rule.id,
            severity: self.level,
            path: path.to_owned(),
            line: 1,
            column: 1,
            message: message.into(),
            hint: self.rule.hint,
            fix: None,
            excerpt: None,
        });
        NewFinding(self.all.last_mut(), self.level == self.rule.level)
    }

    /// An empty `span` stands for the whole line.
    pub(super) fn at(
        &mut self,
        source: SourceFile<'_>,
        span: Range<usize>,
        message: impl Into<String>,
    ) -> NewFinding<'_> {
        let studied = self.study(source);
        if studied.allowed.covers(span.start) {
            return NewFinding(None, false);
        }
        let position = studied.positions.find(source.text, span.start);

        let line = &source.text[position.line_span.clone()];
        let start = position.offset - position.line_span.start;
        let end = if span.is_empty() {
            line.len()
        } else {
            span.end - position.line_span.start
        };

        let mut added = self.in_file(source.path, message);
        if let Some(diagnostic) = &mut added.0 {
            diagnostic.line = position.line;
            diagnostic.column = position.column;
            diagnostic.excerpt = Some(excerpt(line, start..line.floor_char_boundary(end)));
        }
        added
    }

    fn study(&mut self, source: SourceFile<'_>) -> &mut IndexedFile {
        self.studied
            .take_if(|last| last.path != source.path || last.length != source.text.len());
        self.studied.get_or_insert_with(|| IndexedFile {
            path: source.path.to_owned(),
            length: source.text.len(),
            allowed: Suppressions::new(source.text, self.rule.id),
            positions: Positions::new(source.text),
        })
    }
}

/// The part of `line` around `span`, and where the span lies in that part.
fn excerpt(line: &str, span: Range<usize>) -> (String, Range<usize>) {
    let from = line.floor_char_boundary(span.start.saturating_sub(CONTEXT));
    let to = line.floor_char_boundary(span.end.min(span.start + 2 * CONTEXT) + CONTEXT);

    (
        line[from..to].to_owned(),
        span.start - from..span.end.min(to) - from,
    )
}

impl NewFinding<'_> {
    pub(super) fn fix(mut self, fix: impl Into<Option<Fix>>) -> Self {
        if let Some(diagnostic) = &mut self.0 {
            diagnostic.fix = fix.into();
        }
        self
    }

    /// Makes this case an error, unless the settings give the rule another level.
    pub(super) fn fatal_if(mut self, fatal: bool) -> Self {
        if let Some(diagnostic) = self.0.as_mut().filter(|_| fatal && self.1) {
            diagnostic.severity = Level::Error;
        }
        self
    }
}
