//! Checks that an agent can boot a tree and find everything in it.
//!
//! `runner` finds the files to check, and `checker` gives each to the rules in `registry`. A rule
//! is a function in `rules/`: it reads a `RuleContext` and reports to `Findings`. `fixer` plans the
//! fixes that rules offer, and `formats` renders the report.

mod checker;
mod context;
mod diagnostic;
mod digest;
mod findings;
mod fix;
pub(crate) mod fixer;
pub(crate) mod formats;
mod locking;
pub(crate) mod packs;
mod path_case;
mod phrasing;
mod purpose;
mod references;
pub(crate) mod registry;
mod report;
mod rule;
mod rules;
mod runner;
mod suppress;
mod surroundings;

pub(crate) use self::diagnostic::Diagnostic;
pub(crate) use self::digest::{rules_matching_nothing, stale_references, stranded_references};
pub(crate) use self::report::LintReport;
pub(crate) use self::rule::Rule;
pub(crate) use self::runner::{LintRequest, run};
