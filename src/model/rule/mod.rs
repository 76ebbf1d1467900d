//! A rule: text that reaches an agent when it applies, and what the agent may not do.

mod client_text;
mod command;
mod definition;
mod draft;
mod file;
mod glob;
mod key;
mod list;
mod pattern;

pub(crate) use self::client_text::{client_text, imported_path};
pub(crate) use self::command::{CommandPattern, program_case, program_name};
pub(crate) use self::definition::{Loading, Rule, RuleOrigin};
pub(crate) use self::draft::RuleDraft;
pub(crate) use self::file::{
    EXCEPT, IMPORTED_FROM, RuleFile, STRICT_GLOBS, imported_from, is_reserved_key, text_of,
};
pub(crate) use self::key::RuleKey;
pub(crate) use self::pattern::{compile, may_match};
