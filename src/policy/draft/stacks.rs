//! The stacks that we know, and the checks that a project's own files show it to have.

use std::collections::HashMap;

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::project::tree::Tree;

const TESTS: &[&str] = &["focused", "unit", "integration"];
const LINT: &[&str] = &["lint"];
const TYPES: &[&str] = &["types"];

/// The usual names of a script or a make target, by what it covers.
const TASKS: [(&[&str], &[&str]); 3] = [
    (TESTS, &["test", "tests", "test:unit"]),
    (LINT, &["lint", "eslint"]),
    (
        TYPES,
        &[
            "typecheck",
            "type-check",
            "check-types",
            "check:types",
            "types",
            "tsc",
        ],
    ),
];

pub(super) const STACKS: [Stack; 5] = [
    Stack {
        name: "rust",
        signs: &["Cargo.toml"],
        checks: rust,
    },
    Stack {
        name: "node",
        signs: &["package.json"],
        checks: node,
    },
    Stack {
        name: "python",
        signs: &["pyproject.toml", "setup.py", "requirements.txt"],
        checks: python,
    },
    Stack {
        name: "go",
        signs: &["go.mod"],
        checks: go,
    },
    Stack {
        name: "java",
        signs: &["pom.xml"],
        checks: java,
    },
];

pub(super) struct Stack {
    pub name: &'static str,
    /// Any of these files shows it.
    signs: &'static [&'static str],
    checks: fn(&dyn Tree) -> Result<Vec<Proposal>>,
}

pub(super) struct Proposal {
    pub id: String,
    pub argv: Vec<String>,
    pub covers: &'static [&'static str],
    pub stack: Option<&'static str>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct PackageJson {
    scripts: HashMap<String, serde_json::Value>,
    package_manager: String,
}

impl Stack {
    pub(super) fn is_in(&self, tree: &dyn Tree) -> bool {
        self.signs.iter().any(|sign| tree.is_file(sign))
    }
}

impl Proposal {
    fn new(id: &str, command: &str, covers: &'static [&'static str]) -> Self {
        let argv = command.split(' ').map(str::to_owned).collect();
        Self {
            id: id.to_owned(),
            argv,
            covers,
            stack: None,
        }
    }
}

/// The checks of each stack, then the Makefile's targets for what those leave uncovered.
pub(super) fn proposals(tree: &dyn Tree) -> Result<Vec<Proposal>> {
    let mut proposals = Vec::new();
    for stack in STACKS.iter().filter(|stack| stack.is_in(tree)) {
        let checks = (stack.checks)(tree)?;
        proposals.extend(checks.into_iter().map(|check| Proposal {
            stack: Some(stack.name),
            ..check
        }));
    }

    for target in make(tree)? {
        if !proposals
            .iter()
            .any(|proposal| proposal.covers.contains(&target.covers[0]))
        {
            proposals.push(target);
        }
    }
    Ok(proposals)
}

fn rust(_: &dyn Tree) -> Result<Vec<Proposal>> {
    Ok(vec![
        Proposal::new("cargo-test", "cargo test", TESTS),
        Proposal::new(
            "cargo-clippy",
            "cargo clippy --all-targets -- -D warnings",
            &["lint", "types"],
        ),
    ])
}

fn go(_: &dyn Tree) -> Result<Vec<Proposal>> {
    Ok(vec![
        Proposal::new("go-test", "go test ./...", TESTS),
        Proposal::new("go-vet", "go vet ./...", &["lint", "types"]),
    ])
}

fn java(tree: &dyn Tree) -> Result<Vec<Proposal>> {
    let maven = if tree.is_file("mvnw") {
        "./mvnw"
    } else {
        "mvn"
    };
    let covers = &["focused", "unit", "integration", "types"];
    let mut checks = vec![Proposal::new(
        "maven-verify",
        &format!("{maven} --batch-mode verify"),
        covers,
    )];

    if tree
        .text("pom.xml")?
        .unwrap_or_default()
        .contains("checkstyle")
    {
        checks.push(Proposal::new(
            "checkstyle",
            &format!("{maven} --batch-mode checkstyle:check"),
            LINT,
        ));
    }
    Ok(checks)
}

fn node(tree: &dyn Tree) -> Result<Vec<Proposal>> {
    let text = tree.text("package.json")?.unwrap_or_default();
    let package: PackageJson = match text.trim() {
        "" => PackageJson::default(),
        text => {
            serde_json::from_str(text).context("package.json: it is no valid JSON; correct it")?
        }
    };

    // `npm init` writes a test script that only fails.
    let has_script = |name: &str| {
        let script = package
            .scripts
            .get(name)
            .and_then(serde_json::Value::as_str);
        script.is_some_and(|script| !script.contains("no test specified"))
    };
    Ok(tasks(package_manager(tree, &package), "run ", has_script))
}

fn package_manager(tree: &dyn Tree, package: &PackageJson) -> &'static str {
    let lockfiles = [
        ("pnpm", "pnpm-lock.yaml"),
        ("yarn", "yarn.lock"),
        ("bun", "bun.lock"),
        ("bun", "bun.lockb"),
    ];

    let declared = lockfiles
        .iter()
        .find(|(name, _)| package.package_manager.starts_with(name));
    let locked = || {
        lockfiles
            .iter()
            .find(|(_, lockfile)| tree.is_file(lockfile))
    };
    declared.or_else(locked).map_or("npm", |(name, _)| name)
}

fn python(tree: &dyn Tree) -> Result<Vec<Proposal>> {
    let mut settings = String::new();
    for file in [
        "pyproject.toml",
        "setup.py",
        "setup.cfg",
        "tox.ini",
        "requirements.txt",
        "requirements-dev.txt",
        ".pre-commit-config.yaml",
    ] {
        settings += &tree.text(file)?.unwrap_or_default();
    }

    let runner = if tree.is_file("uv.lock") {
        "uv run "
    } else if tree.is_file("poetry.lock") {
        "poetry run "
    } else {
        ""
    };

    let tools: [(&str, &str, &[&str], &[&str]); 5] = [
        (
            "pytest",
            "python3 -m pytest",
            TESTS,
            &["pytest.ini", "conftest.py", "tests/conftest.py"],
        ),
        ("ruff", "ruff check .", LINT, &["ruff.toml", ".ruff.toml"]),
        ("flake8", "flake8", LINT, &[".flake8"]),
        ("mypy", "mypy .", TYPES, &["mypy.ini", ".mypy.ini"]),
        ("pyright", "pyright", TYPES, &["pyrightconfig.json"]),
    ];
    let mut checks: Vec<Proposal> = Vec::new();
    for (tool, command, covers, own_files) in tools {
        let is_used = settings.contains(tool) || own_files.iter().any(|file| tree.is_file(file));
        if is_used && !checks.iter().any(|check| check.covers == covers) {
            checks.push(Proposal::new(tool, &format!("{runner}{command}"), covers));
        }
    }
    Ok(checks)
}

fn make(tree: &dyn Tree) -> Result<Vec<Proposal>> {
    let makefile = tree.text("Makefile")?.unwrap_or_default();
    let rules = makefile
        .lines()
        .filter(|line| !line.starts_with(['\t', '#']) && !line.contains(":="));
    let targets: Vec<&str> = rules
        .filter_map(|line| line.split_once(':'))
        .flat_map(|(targets, _)| targets.split_whitespace())
        .collect();

    let mut checks = tasks("make", "", |name| targets.contains(&name));
    // By the GNU convention, this is the name of the tests.
    if targets.contains(&"check") {
        checks.push(Proposal::new("make-check", "make check", TESTS));
    }
    Ok(checks)
}

/// For each category, the first of its usual names that exists.
fn tasks(program: &str, verb: &str, exists: impl Fn(&str) -> bool) -> Vec<Proposal> {
    let found = TASKS.iter().filter_map(|(covers, names)| {
        let name = names.iter().find(|name| exists(name))?;
        Some(Proposal::new(
            &format!("{program}-{name}"),
            &format!("{program} {verb}{name}"),
            covers,
        ))
    });
    found.collect()
}
