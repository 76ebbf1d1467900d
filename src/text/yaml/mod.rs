//! Reading and writing YAML. No other module calls the parser.

mod flat;
mod outline;
pub(crate) mod splice;
mod write;

use serde_json::Value;
use serde_saphyr::budget::BudgetBreach;

pub(crate) use self::outline::{Member, NodeKind, YamlNode, outline};
pub(crate) use self::write::{entry, scalar, verbatim_scalar};

/// Nesting of this depth or more is refused. Flat frontmatter has depth 1.
pub(crate) const MAX_DEPTH: usize = 32;
const MAX_NODES: usize = 5000;

/// Why a text was not read as YAML.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum YamlProblem {
    Syntax,
    TooDeep,
    TooManyNodes,
}

#[derive(Clone, Debug)]
pub(crate) struct Error {
    pub problem: YamlProblem,
    pub message: String,
    /// Counted from 1 within the parsed text; the column in characters.
    pub line: usize,
    pub column: usize,
}

pub(crate) fn parse(source: &str) -> Result<Value, Error> {
    match flat::parse(source) {
        Some(value) => Ok(value),
        None => parse_fully(source),
    }
}

fn parse_fully(source: &str) -> Result<Value, Error> {
    let mut options = serde_saphyr::options! {
        budget: serde_saphyr::budget! { max_nodes: MAX_NODES, max_depth: MAX_DEPTH - 1 },
        strict_booleans: true,
        leading_zero_numbers_as_strings: true,
        non_finite_float_policy: serde_saphyr::NonFiniteFloatPolicy::AsString,
        with_snippet: false,
    };
    options.alias_limits.max_total_replayed_events = 2 * MAX_NODES;

    serde_saphyr::from_str_with_options(source, options).map_err(|error| describe(&error))
}

fn describe(error: &serde_saphyr::Error) -> Error {
    let said = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
    let problem = problem_of(error, &said);
    let message = match problem {
        YamlProblem::TooDeep => format!("it nests {MAX_DEPTH} levels deep or more"),
        YamlProblem::TooManyNodes => format!("it expands past the limit of {MAX_NODES} YAML nodes"),
        YamlProblem::Syntax => without_position(&said).to_owned(),
    };

    let location = error.location();
    Error {
        problem,
        message,
        line: location.map_or(1, |place| place.line() as usize),
        column: location.map_or(1, |place| place.column() as usize),
    }
}

/// Not every limit of the parser is reported as a breach of its budget, so its words count too.
fn problem_of(error: &serde_saphyr::Error, said: &str) -> YamlProblem {
    match error.budget_breach() {
        Some(BudgetBreach::Depth { .. }) => YamlProblem::TooDeep,
        _ if said.contains("recursion limit") || said.contains("nesting") => YamlProblem::TooDeep,
        Some(_) => YamlProblem::TooManyNodes,
        None if said.contains("too large") => YamlProblem::TooManyNodes,
        None => YamlProblem::Syntax,
    }
}

/// The parser's own position is relative to the frontmatter, so it would mislead.
fn without_position(said: &str) -> &str {
    let first = said.lines().next().unwrap_or_default();
    first.split(" at line ").next().unwrap_or(first)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn depth_31_passes_and_32_does_not() {
        let nested = |depth: usize| format!("{}1{}", "{a: ".repeat(depth), "}".repeat(depth));
        assert!(parse(&nested(31)).is_ok());
        assert_eq!(
            parse(&nested(32)).unwrap_err().problem,
            YamlProblem::TooDeep
        );
    }

    #[test]
    fn endless_nesting_is_refused_as_too_deep() {
        assert_eq!(
            parse(&"[".repeat(20_000)).unwrap_err().problem,
            YamlProblem::TooDeep
        );
    }

    proptest! {
        #![proptest_config(crate::seeded(512))]

        #[test]
        fn two_parsers_read_back_what_we_write(text in r#"(?s)([-:# "'\\\n\ta-e0-9]|.){0,24}"#) {
            let value = serde_json::json!({ "list": [text], "text": text });

            let written = entry("key", &value);

            let expected = serde_json::json!({ "key": value });
            prop_assert_eq!(&parse(&written).unwrap(), &expected);
            prop_assert_eq!(&serde_yaml::from_str::<Value>(&written).unwrap(), &expected);
            prop_assert!(!written.contains("---"));
        }
    }
}
