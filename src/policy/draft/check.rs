//! A check that is proposed for the draft.

use crate::policy::stack::Stack;
use crate::project::policy::CheckCategory::{self, Focused, Integration, Lint, Types, Unit};

/// What each kind of tool covers.
pub(super) const TESTS: &[CheckCategory] = &[Focused, Unit, Integration];
pub(super) const TESTS_AND_TYPES: &[CheckCategory] = &[Focused, Unit, Integration, Types];
pub(super) const LINT: &[CheckCategory] = &[Lint];
pub(super) const LINT_AND_TYPES: &[CheckCategory] = &[Lint, Types];
pub(super) const TYPES: &[CheckCategory] = &[Types];

/// One `[[checks]]` table of the draft.
pub(super) struct DraftCheck {
    id: String,
    argv: Vec<&'static str>,
    /// The first is its main category.
    pub covers: &'static [CheckCategory],
    pub stack: Option<Stack>,
}

impl DraftCheck {
    pub(super) fn new(id: &str, argv: &[&'static str], covers: &'static [CheckCategory]) -> Self {
        Self {
            id: id.to_owned(),
            argv: argv.to_vec(),
            covers,
            stack: None,
        }
    }

    pub(super) fn to_toml(&self) -> String {
        let categories: Vec<&str> = self.covers.iter().map(|category| category.name()).collect();

        let id = toml::Value::from(self.id.as_str());
        let argv = toml::Value::from(self.argv.clone());
        let covers = toml::Value::from(categories);
        let stacks = match self.stack {
            Some(stack) => format!("stacks = [\"{}\"]\n", stack.name()),
            None => String::new(),
        };

        format!("[[checks]]\nid = {id}\nargv = {argv}\ncovers = {covers}\n{stacks}\n")
    }
}

pub(super) fn any_covers(checks: &[DraftCheck], category: CheckCategory) -> bool {
    checks.iter().any(|check| check.covers.contains(&category))
}
