//! Diagnostics as text for people, as SARIF and as GitHub annotations.

use annotate_snippets::{AnnotationKind, Origin, Renderer, Snippet};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::registry::{RULES, Rule};
use super::{Diagnostic, LintReport};
use crate::model::config::Level;
use crate::text::prose::counted;
use crate::text::visible;

const IN_URI: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

/// With colours, which the printer strips where they aren't wanted.
pub(crate) fn snippet(diagnostic: &Diagnostic) -> String {
    use annotate_snippets::Level as Style;
    let style = match diagnostic.severity {
        Level::Error => Style::ERROR,
        Level::Warning => Style::WARNING,
        _ => Style::INFO,
    };
    let title = style
        .primary_title(visible::line(&diagnostic.message))
        .id(diagnostic.rule);
    let path = visible::line(&diagnostic.path);

    let group = match &diagnostic.excerpt {
        Some((line, span)) if !line.trim().is_empty() => {
            let before = visible::block(&line[..span.start]);
            let marked = visible::block(&line[span.clone()]);
            let after = visible::block(&line[span.end..]);
            let snippet = Snippet::source(format!("{before}{marked}{after}"))
                .line_start(diagnostic.line)
                .annotation(
                    AnnotationKind::Primary.span(before.len()..before.len() + marked.len()),
                );

            // An excerpt of a long line starts late, but the column shown must be the file's.
            if before.chars().count() + 1 == diagnostic.column {
                title.element(snippet.path(path))
            } else {
                let origin = Origin::path(path)
                    .line(diagnostic.line)
                    .char_column(diagnostic.column);
                title.element(origin).element(snippet)
            }
        }
        _ => title.element(Origin::path(path)),
    };

    let fixable = if diagnostic.fix.is_some() {
        " (or use `--fix`)"
    } else {
        ""
    };
    let group = group.element(Style::HELP.message(format!("{}{fixable}", diagnostic.hint)));
    Renderer::styled().render(&[group]) + "\n\n"
}

pub(crate) fn summary(outcome: &LintReport) -> String {
    let files = counted(outcome.files, "file");
    let counts = [
        (Level::Error, "error"),
        (Level::Warning, "warning"),
        (Level::Info, "note"),
    ];
    let found = counts
        .iter()
        .map(|(level, noun)| (outcome.count(*level), noun))
        .filter(|(count, _)| *count > 0);
    let found: Vec<String> = found.map(|(count, noun)| counted(count, noun)).collect();
    match outcome
        .diagnostics
        .iter()
        .filter(|it| it.fix.is_some())
        .count()
    {
        _ if found.is_empty() => format!("No faults in {files}."),
        0 => format!("Checked {files}: {}.", found.join(", ")),
        fixable => {
            format!(
                "Checked {files}: {}; `harness lint --fix` mends {fixable}.",
                found.join(", ")
            )
        }
    }
}

pub(crate) fn github(diagnostic: &Diagnostic, prefix: &str) -> String {
    let data = |text: &str| {
        let encoded = text
            .replace('%', "%25")
            .replace('\r', "%0D")
            .replace('\n', "%0A");
        visible::line(&encoded).into_owned()
    };
    let Diagnostic {
        rule,
        path,
        line,
        column,
        message,
        hint,
        ..
    } = diagnostic;
    let file = data(&format!("{prefix}{path}"))
        .replace(':', "%3A")
        .replace(',', "%2C");
    let level = if diagnostic.severity == Level::Info {
        "notice"
    } else {
        diagnostic.severity.name()
    };
    format!(
        "::{level} file={file},line={line},col={column},title={rule}::{}\n",
        data(&format!("{message}; {hint}"))
    )
}

pub(crate) fn sarif(diagnostics: &[Diagnostic], prefix: &str) -> Value {
    let level = |level: Level| match level {
        Level::Off => "none",
        Level::Info => "note",
        other => other.name(),
    };
    let rule = |rule: &Rule| {
        json!({
            "id": rule.id,
            "shortDescription": { "text": rule.summary },
            "fullDescription": { "text": rule.detail },
            "help": { "text": rule.hint },
            "defaultConfiguration": { "level": level(rule.level) },
        })
    };
    let result = |it: &Diagnostic| {
        let uri = utf8_percent_encode(&format!("{prefix}{}", it.path), IN_URI).to_string();
        let region = json!({ "startLine": it.line, "startColumn": it.column });
        json!({
            "ruleId": it.rule,
            "level": level(it.severity),
            "message": { "text": it.message },
            "locations": [{ "physicalLocation": { "artifactLocation": { "uri": uri }, "region": region } }],
        })
    };
    let rules: Vec<Value> = RULES.iter().map(rule).collect();
    let driver = json!({ "name": "harness", "version": env!("CARGO_PKG_VERSION"), "rules": rules });
    let results: Vec<Value> = diagnostics.iter().map(result).collect();
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{ "tool": { "driver": driver }, "columnKind": "unicodeCodePoints", "results": results }],
    })
}
