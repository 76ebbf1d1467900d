//! A project's own terms, which add to the built-in Chinese terms and shorthand.

use super::table::{self, Row};
use super::{chinese, shorthand};
use crate::model::layout;
use crate::project::tree::Tree;
use crate::text::rank::Query;
use crate::text::script;

pub(super) struct Glossary {
    own_terms: String,
    /// What could not be used, and why.
    pub problems: Vec<String>,
}

impl Glossary {
    pub(super) fn load(tree: &dyn Tree) -> Self {
        match tree.text(layout::TERMS) {
            Ok(text) => {
                let own_terms = text.unwrap_or_default();
                let problems = problems_in(&own_terms);
                Self {
                    own_terms,
                    problems,
                }
            }
            Err(error) => Self {
                own_terms: String::new(),
                problems: vec![format!("{error:#}; recall goes without its terms")],
            },
        }
    }

    /// The words of `text`, and those that its shorthand stands for.
    pub(super) fn query(&self, text: &str) -> Query {
        Query::of_prompt(text, &shorthand::implied_by(text, &self.own_terms))
    }

    /// The same for `text` in English, if it has Chinese terms.
    pub(super) fn translated_query(&self, text: &str) -> Option<Query> {
        let translated = chinese::translate(text, &self.own_terms)?;
        Some(self.query(&translated))
    }
}

fn problems_in(text: &str) -> Vec<String> {
    table::lines(text)
        .filter(|(_, line)| !Row::parse(line).is_some_and(|row| row.terms().all(is_usable)))
        .map(|(number, _)| {
            format!(
                "{}:{number}: write terms of up to {} words or {} Chinese characters, `=`, and \
                 the words that skills use, as in `灰度, slow rollout = canary`",
                layout::TERMS,
                shorthand::LONGEST_TERM,
                chinese::LONGEST_TERM,
            )
        })
        .collect()
}

fn is_usable(term: &str) -> bool {
    if term.contains(script::is_han) {
        term.chars().count() <= chinese::LONGEST_TERM
    } else {
        (1..=shorthand::LONGEST_TERM).contains(&shorthand::words(term).len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_line_is_usable() {
        assert_eq!(problems_in(chinese::BUILT_IN), [""; 0]);
        assert_eq!(problems_in(shorthand::BUILT_IN), [""; 0]);
    }
}
