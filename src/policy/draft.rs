//! The project's stacks, and a first policy for them.

use anyhow::{Result, bail};

use crate::change::plan::Plan;
use crate::model::layout::POLICY;
use crate::project::tree::Tree;

/// Each stack, the files that show it, and its checks.
const STACKS: [(&str, &[&str], &str); 5] = [
    ("rust", &["Cargo.toml"], include_str!("../../templates/policy/rust.toml")),
    ("node", &["package.json"], include_str!("../../templates/policy/node.toml")),
    (
        "python",
        &["pyproject.toml", "setup.py", "requirements.txt"],
        include_str!("../../templates/policy/python.toml"),
    ),
    ("go", &["go.mod"], include_str!("../../templates/policy/go.toml")),
    ("java", &["pom.xml"], include_str!("../../templates/policy/java.toml")),
];

pub(super) fn stacks(tree: &dyn Tree) -> Vec<&'static str> {
    STACKS
        .iter()
        .filter(|(_, signs, _)| signs.iter().any(|sign| tree.is_file(sign)))
        .map(|(name, ..)| *name)
        .collect()
}

pub(super) fn is_stack(name: &str) -> bool {
    STACKS.iter().any(|(known, ..)| *known == name)
}

/// Returns the stacks that were found.
pub(crate) fn plan(plan: &mut Plan<'_>) -> Result<Vec<&'static str>> {
    if plan.tree().exists(POLICY) {
        bail!("{POLICY}: it exists already; edit it, or remove it to get a new draft");
    }
    let found = stacks(plan.tree());
    let checks: Vec<&str> = STACKS
        .iter()
        .filter(|(name, ..)| found.contains(name))
        .map(|(.., checks)| *checks)
        .collect();
    let checks = if checks.is_empty() {
        include_str!("../../templates/policy/unknown.toml").to_owned()
    } else {
        checks.join("\n")
    };
    plan.write(
        POLICY,
        include_str!("../../templates/policy/frame.toml").replace("# CHECKS\n", &checks),
    )?;
    Ok(found)
}
