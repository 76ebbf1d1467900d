//! Where hooks find the `harness` binary: on PATH, or among the project's npm dependencies.

use std::path::Path;

use crate::model::environment::Environment;
use crate::project::tree::Tree;

/// npm's link to the binary. Every teammate has it at this path, and an upgrade keeps it.
pub(crate) const DEPENDENCY_LINK: &str = "node_modules/.bin/harness";
const DEPENDENCY_MANIFEST: &str = "node_modules/md-harness/package.json";
const NODE_MODULES: &str = "node_modules";

/// The binary that a hook calls.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Binary {
    OnPath,
    Dependency,
}

impl Binary {
    pub(crate) fn for_project(tree: &dyn Tree) -> Self {
        if tree.exists(DEPENDENCY_MANIFEST) && tree.exists(DEPENDENCY_LINK) {
            Self::Dependency
        } else {
            Self::OnPath
        }
    }

    /// The one that the hooks in a client's settings call.
    pub(crate) fn called_in(settings: &str) -> Self {
        if settings.contains(DEPENDENCY_LINK) {
            Self::Dependency
        } else {
            Self::OnPath
        }
    }

    /// Its name in a command that runs in the project's root.
    pub(super) fn program(self) -> &'static str {
        match self {
            Self::OnPath => "harness",
            Self::Dependency => DEPENDENCY_LINK,
        }
    }
}

/// Whether a client would find it. What `npx` adds to PATH lasts for one command only.
pub(crate) fn is_on_path(environment: &Environment) -> bool {
    let programs = environment.find_programs("harness");

    programs.iter().any(|path| !is_in_node_modules(path))
}

/// Whether `npx` or the like has started this run, while a client would find no binary on PATH.
pub(crate) fn is_only_in_node_modules(environment: &Environment) -> bool {
    let own_binary = environment.own_binary();

    own_binary.is_ok_and(|path| is_in_node_modules(&path)) && !is_on_path(environment)
}

fn is_in_node_modules(path: &Path) -> bool {
    path.iter().any(|part| part == NODE_MODULES)
}
