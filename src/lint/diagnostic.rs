//! One finding, and the collector that rules report to.

use std::ops::Range;

use serde::Serialize;

use super::fix::Fix;
use super::registry::Rule;
use super::suppress;
use crate::model::config::Level;
use crate::text::lines;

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
pub(super) struct Source<'a> {
    pub path: &'a str,
    pub text: &'a str,
}

pub(super) struct Findings<'a> {
    rule: &'static Rule,
    level: Level,
    all: &'a mut Vec<Diagnostic>,
}

/// A finding that was just added, unless a comment suppressed it.
pub(super) struct Added<'a>(Option<&'a mut Diagnostic>, bool);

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
        Self { rule, level, all }
    }

    /// About a file as a whole, or one that can't be read.
    pub(super) fn in_file(&mut self, path: &str, message: impl Into<String>) -> Added<'_> {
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
        Added(self.all.last_mut(), self.level == self.rule.level)
    }

    /// An empty `span` stands for the whole line.
    pub(super) fn at(
        &mut self,
        source: Source<'_>,
        span: Range<usize>,
        message: impl Into<String>,
    ) -> Added<'_> {
        if suppress::covers(source.text, self.rule.id, span.start) {
            return Added(None, false);
        }
        let (number, line) = lines::line_at(source.text, span.start);
        let within =
            |offset: usize| line.text.floor_char_boundary(offset.saturating_sub(line.start));
        let start = within(span.start);
        let end = if span.is_empty() { line.text.len() } else { within(span.end) };
        let from = line.text.floor_char_boundary(start.saturating_sub(CONTEXT));
        let to = line.text.floor_char_boundary(end.min(start + 2 * CONTEXT) + CONTEXT);
        let mut added = self.in_file(source.path, message);
        if let Some(diagnostic) = &mut added.0 {
            diagnostic.line = number;
            diagnostic.column = line.text[..start].chars().count() + 1;
            diagnostic.excerpt =
                Some((line.text[from..to].to_owned(), start - from..end.min(to) - from));
        }
        added
    }
}

impl Added<'_> {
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
