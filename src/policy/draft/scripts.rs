//! Checks from the scripts in package.json and the targets in a Makefile.

use std::collections::HashMap;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;

use super::check::{DraftCheck, LINT, TESTS, TYPES};
use crate::project::policy::CheckCategory;
use crate::project::tree::Tree;

/// The usual names of a script or a make target that does one job.
struct UsualScript {
    covers: &'static [CheckCategory],
    names: &'static [&'static str],
}

const USUAL_SCRIPTS: [UsualScript; 3] = [
    UsualScript {
        covers: TESTS,
        names: &["test", "tests", "test:unit"],
    },
    UsualScript {
        covers: LINT,
        names: &["lint", "eslint"],
    },
    UsualScript {
        covers: TYPES,
        names: &[
            "typecheck",
            "type-check",
            "check-types",
            "check:types",
            "types",
            "tsc",
        ],
    },
];

struct PackageManager {
    name: &'static str,
    lockfiles: &'static [&'static str],
}

/// Those besides npm, which is the default.
const PACKAGE_MANAGERS: [PackageManager; 3] = [
    PackageManager {
        name: "pnpm",
        lockfiles: &["pnpm-lock.yaml"],
    },
    PackageManager {
        name: "yarn",
        lockfiles: &["yarn.lock"],
    },
    PackageManager {
        name: "bun",
        lockfiles: &["bun.lock", "bun.lockb"],
    },
];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct PackageJson {
    scripts: HashMap<String, Value>,
    package_manager: String,
}

pub(super) fn node_checks(tree: &dyn Tree) -> Result<Vec<DraftCheck>> {
    let package = PackageJson::load(tree)?;
    let runner = [package.manager(tree), "run"];

    Ok(usual_checks(&runner, |name| package.has_script(name)))
}

pub(super) fn make_checks(tree: &dyn Tree) -> Result<Vec<DraftCheck>> {
    let makefile = tree.text("Makefile")?.unwrap_or_default();
    let targets = make_targets(&makefile);

    let mut checks = usual_checks(&["make"], |name| targets.contains(&name));
    // By the GNU convention, this is the name of the tests.
    if targets.contains(&"check") {
        checks.push(DraftCheck::new("make-check", &["make", "check"], TESTS));
    }

    Ok(checks)
}

impl PackageJson {
    fn load(tree: &dyn Tree) -> Result<Self> {
        let text = tree.text("package.json")?.unwrap_or_default();
        if text.trim().is_empty() {
            return Ok(Self::default());
        }

        serde_json::from_str(text.trim()).context("package.json: it is no valid JSON; correct it")
    }

    fn has_script(&self, name: &str) -> bool {
        let script = self.scripts.get(name).and_then(Value::as_str);

        // `npm init` writes a test script that only fails.
        script.is_some_and(|script| !script.contains("no test specified"))
    }

    /// The package manager that it declares, or else the one whose lockfile is there.
    fn manager(&self, tree: &dyn Tree) -> &'static str {
        for manager in PACKAGE_MANAGERS {
            if self.package_manager.starts_with(manager.name) {
                return manager.name;
            }
        }

        for manager in PACKAGE_MANAGERS {
            if manager.lockfiles.iter().any(|file| tree.is_file(file)) {
                return manager.name;
            }
        }

        "npm"
    }
}

/// The names before the colon of each rule. Recipes, comments and assignments are passed over.
fn make_targets(makefile: &str) -> Vec<&str> {
    makefile
        .lines()
        .filter(|line| !line.starts_with(['\t', '#']) && !line.contains(":="))
        .filter_map(|line| line.split_once(':'))
        .flat_map(|(targets, _)| targets.split_whitespace())
        .collect()
}

/// For each job, the first of its usual names that exists. `runner` is the words before the name.
fn usual_checks(runner: &[&'static str], exists: impl Fn(&str) -> bool) -> Vec<DraftCheck> {
    let mut checks = Vec::new();

    for script in USUAL_SCRIPTS {
        if let Some(&name) = script.names.iter().find(|name| exists(name)) {
            let id = format!("{}-{name}", runner[0]);
            let argv = [runner, &[name]].concat();
            checks.push(DraftCheck::new(&id, &argv, script.covers));
        }
    }

    checks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_rules_of_a_makefile_give_targets() {
        let makefile = "# lint: later\ntypes := none\ntest check: build\n\techo tsc: done\n";

        assert_eq!(make_targets(makefile), ["test", "check"]);
    }

    #[test]
    fn the_placeholder_of_npm_init_is_no_test_script() {
        let text = r#"{"scripts": {"test": "echo 'Error: no test specified' && exit 1"}}"#;

        let package: PackageJson = serde_json::from_str(text).unwrap();

        assert!(!package.has_script("test"));
    }
}
