//! Mistakes in templates, and where they are.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use tera::ErrorKind;

use crate::text::{edit, lines};

/// After a variable, these show that the template allows for its absence.
const ABSENCE_TESTS: [&str; 4] = ["is defined", "is undefined", "is not defined", "default"];

/// A mistake at one place in a template.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct TemplateFault {
    pub path: String,
    pub line: usize,
    pub column: usize,
    pub message: String,
}

impl TemplateFault {
    /// A fault of the file as a whole.
    pub(crate) fn in_file(path: String, message: String) -> Self {
        Self {
            path,
            line: 1,
            column: 1,
            message,
        }
    }

    /// Its path is the name that tera knows the template by: `name`, unless the error has one.
    pub(super) fn from_tera(name: &str, error: &tera::Error) -> Self {
        match error.kind() {
            ErrorKind::SyntaxError(report) | ErrorKind::RenderingError(report) => Self {
                path: report.filename().to_owned(),
                line: report.span().start_line,
                column: report.span().start_col + 1,
                message: report.message().to_owned(),
            },
            _ => Self::from_message(name, &error.to_string()),
        }
    }

    /// The first condition in `source` that tests the undefined `variable`, unless the template
    /// allows for its absence.
    pub(super) fn of_undefined(path: &str, source: &str, variable: &str) -> Option<Self> {
        let uses: Vec<Range<usize>> = edit::whole_words(source, variable).collect();
        if uses
            .iter()
            .any(|span| starts_with_absence_test(&source[span.end..]))
        {
            return None;
        }

        let span = uses
            .iter()
            .find(|span| ends_in_condition(&source[..span.start]))?;
        let (number, line) = lines::line_at(source, span.start);

        Some(Self {
            path: path.to_owned(),
            line: number,
            column: source[line.start..span.start].chars().count() + 1,
            message: format!(
                "`{variable}` is not defined, so this is never true; declare it in pack.toml"
            ),
        })
    }

    /// Some of tera's errors give their place only in their text, as `NAME:LINE:COLUMN`.
    fn from_message(name: &str, text: &str) -> Self {
        let place = text
            .split_once(&format!("{name}:"))
            .map_or("", |(_, place)| place);
        let mut numbers = place
            .split(|character: char| !character.is_ascii_digit())
            .map(|digits| digits.parse().unwrap_or(1));
        let first_line = text.lines().next().unwrap_or_default();

        Self {
            path: name.to_owned(),
            line: numbers.next().unwrap_or(1),
            column: numbers.next().unwrap_or(1),
            message: first_line.trim_start_matches("error: ").to_owned(),
        }
    }
}

impl fmt::Display for TemplateFault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let message = self.message.trim_end_matches('.');
        write!(
            out,
            "{}:{}:{}: {message}",
            self.path, self.line, self.column
        )
    }
}

fn starts_with_absence_test(text: &str) -> bool {
    let text = text.trim_start_matches([' ', '|']);
    ABSENCE_TESTS.iter().any(|test| text.starts_with(test))
}

/// Whether `text` ends inside an `if` or `elif` tag.
fn ends_in_condition(text: &str) -> bool {
    let Some((_, tag)) = text.rsplit_once("{%") else {
        return false;
    };

    let keyword = tag.trim_start_matches(['-', ' ']).split(' ').next();
    !tag.contains("%}") && matches!(keyword, Some("if" | "elif"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_undefined_variable_is_found_in_its_condition() {
        let fault = TemplateFault::of_undefined("a", "\n{%- if dockr %}", "dockr").unwrap();

        assert!(fault.to_string().starts_with("a:2:8: `dockr`"));
    }

    #[test]
    fn a_template_may_allow_for_an_undefined_variable() {
        let source = "{% if extra is defined %}{% if extra %}";

        assert_eq!(TemplateFault::of_undefined("a", source, "extra"), None);
    }
}
