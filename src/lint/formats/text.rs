//! Diagnostics as text for people.

use annotate_snippets::{Annotation, AnnotationKind, Group, Origin, Renderer, Snippet, Title};

use crate::lint::diagnostic::{Diagnostic, Excerpt};
use crate::lint::report::LintReport;
use crate::model::config::LintLevel;
use crate::text::prose::counted;
use crate::text::visible;

/// A diagnostic with its line of the file. It has colours, which the printer strips if need be.
pub(crate) fn snippet(diagnostic: &Diagnostic) -> String {
    let title = style_of(diagnostic.severity)
        .primary_title(visible::line(&diagnostic.message))
        .id(diagnostic.rule);

    let group = match &diagnostic.excerpt {
        Some(excerpt) if !excerpt.text.trim().is_empty() => {
            with_excerpt(title, diagnostic, excerpt)
        }
        _ => title.element(Origin::path(visible::line(&diagnostic.path))),
    };

    let mut help = diagnostic.hint.to_owned();
    if diagnostic.fix.is_some() {
        help += " (or use `--fix`)";
    }
    let group = group.element(annotate_snippets::Level::HELP.message(help));

    Renderer::styled().render(&[group]) + "\n\n"
}

/// The last line of a lint: how much was checked and found.
pub(crate) fn summary(report: &LintReport) -> String {
    let files = counted(report.files, "file");

    let mut counts = Vec::new();
    for (level, noun) in [
        (LintLevel::Error, "error"),
        (LintLevel::Warning, "warning"),
        (LintLevel::Info, "note"),
    ] {
        let count = report.count(level);
        if count > 0 {
            counts.push(counted(count, noun));
        }
    }
    if counts.is_empty() {
        return format!("No faults in {files}.");
    }

    let counts = counts.join(", ");
    match report.count_fixable() {
        0 => format!("Checked {files}: {counts}."),
        fixable => format!("Checked {files}: {counts}; `harness lint --fix` mends {fixable}."),
    }
}

fn style_of(severity: LintLevel) -> annotate_snippets::Level<'static> {
    match severity {
        LintLevel::Error => annotate_snippets::Level::ERROR,
        LintLevel::Warning => annotate_snippets::Level::WARNING,
        LintLevel::Info | LintLevel::Off => annotate_snippets::Level::INFO,
    }
}

fn with_excerpt<'a>(title: Title<'a>, diagnostic: &'a Diagnostic, excerpt: &Excerpt) -> Group<'a> {
    let Excerpt { text, span } = excerpt;
    let before = visible::block(&text[..span.start]);
    let marked = visible::block(&text[span.clone()]);
    let after = visible::block(&text[span.end..]);

    let snippet: Snippet<'_, Annotation<'_>> = Snippet::source(format!("{before}{marked}{after}"))
        .line_start(diagnostic.line)
        .annotation(AnnotationKind::Primary.span(before.len()..before.len() + marked.len()));
    let path = visible::line(&diagnostic.path);

    if before.chars().count() + 1 == diagnostic.column {
        return title.element(snippet.path(path));
    }

    // An excerpt of a long line starts late, but the column shown must be the file's.
    let origin = Origin::path(path)
        .line(diagnostic.line)
        .char_column(diagnostic.column);
    title.element(origin).element(snippet)
}
