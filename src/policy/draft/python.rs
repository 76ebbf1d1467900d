//! Checks from the Python tools that a project uses.

use anyhow::Result;

use super::check::{DraftCheck, LINT, TESTS, TYPES};
use crate::project::policy::CheckCategory;
use crate::project::tree::Tree;

/// The files in which a project names its tools.
const SETTINGS_FILES: [&str; 7] = [
    "pyproject.toml",
    "setup.py",
    "setup.cfg",
    "tox.ini",
    "requirements.txt",
    "requirements-dev.txt",
    ".pre-commit-config.yaml",
];

struct PythonTool {
    name: &'static str,
    argv: &'static [&'static str],
    covers: &'static [CheckCategory],
    /// Files that only this tool reads.
    own_files: &'static [&'static str],
}

/// Of two tools that cover the same, the first that is in use is taken.
const TOOLS: [PythonTool; 5] = [
    PythonTool {
        name: "pytest",
        argv: &["python3", "-m", "pytest"],
        covers: TESTS,
        own_files: &["pytest.ini", "conftest.py", "tests/conftest.py"],
    },
    PythonTool {
        name: "ruff",
        argv: &["ruff", "check", "."],
        covers: LINT,
        own_files: &["ruff.toml", ".ruff.toml"],
    },
    PythonTool {
        name: "flake8",
        argv: &["flake8"],
        covers: LINT,
        own_files: &[".flake8"],
    },
    PythonTool {
        name: "mypy",
        argv: &["mypy", "."],
        covers: TYPES,
        own_files: &["mypy.ini", ".mypy.ini"],
    },
    PythonTool {
        name: "pyright",
        argv: &["pyright"],
        covers: TYPES,
        own_files: &["pyrightconfig.json"],
    },
];

pub(super) fn checks(tree: &dyn Tree) -> Result<Vec<DraftCheck>> {
    let mut settings = String::new();
    for file in SETTINGS_FILES {
        settings += &tree.text(file)?.unwrap_or_default();
    }
    let runner = runner(tree);

    let mut checks: Vec<DraftCheck> = Vec::new();
    for tool in TOOLS {
        let has_own_file = tool.own_files.iter().any(|file| tree.is_file(file));
        let is_used = has_own_file || settings.contains(tool.name);
        let is_covered = checks.iter().any(|check| check.covers == tool.covers);

        if is_used && !is_covered {
            let argv = [runner, tool.argv].concat();
            checks.push(DraftCheck::new(tool.name, &argv, tool.covers));
        }
    }

    Ok(checks)
}

/// The words that run a tool inside the project's environment.
fn runner(tree: &dyn Tree) -> &'static [&'static str] {
    if tree.is_file("uv.lock") {
        &["uv", "run"]
    } else if tree.is_file("poetry.lock") {
        &["poetry", "run"]
    } else {
        &[]
    }
}
