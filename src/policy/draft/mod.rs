//! A first policy, made of the checks that the project really has.

mod check;
mod proposals;
mod python;
mod scripts;

use anyhow::{Result, bail};

use self::check::DraftCheck;
use super::stack::Stack;
use crate::change::plan::Plan;
use crate::model::layout::POLICY;
use crate::project::policy::CheckCategory;
use crate::project::tree::Tree;

const FRAME: &str = include_str!("../../../templates/policy/frame.toml");

/// A category that the draft waives if the project lacks the tool for it.
struct OptionalTool {
    category: CheckCategory,
    name: &'static str,
}

/// The tests are not among these: the draft never waives them.
const OPTIONAL_TOOLS: [OptionalTool; 2] = [
    OptionalTool {
        category: CheckCategory::Lint,
        name: "linter",
    },
    OptionalTool {
        category: CheckCategory::Types,
        name: "type checker",
    },
];

/// Plans the policy file, and returns the stacks that were found in `code`.
pub(crate) fn plan(plan: &mut Plan<'_>, code: &dyn Tree) -> Result<Vec<Stack>> {
    if plan.tree().exists(POLICY) {
        bail!("{POLICY}: it exists already; edit it, or remove it to get a new draft");
    }

    let stacks = Stack::detect(code);
    let checks = proposals::propose(code, &stacks)?;

    let waivers = waive_missing_tools(plan, &checks);
    if !check::any_covers(&checks, CheckCategory::Unit) {
        plan.note(format!(
            "no tests were found; add their command to {POLICY}, or `verify` can't pass"
        ));
    }

    let tables: String = checks.iter().map(DraftCheck::to_toml).collect();
    let policy = FRAME
        .replace("# CHECKS\n", &tables)
        .replace("# WAIVERS\n", &waivers);
    plan.write(POLICY, policy)?;

    Ok(stacks)
}

/// Returns the lines for `[not_applicable]`, and notes each for the user.
fn waive_missing_tools(plan: &mut Plan<'_>, checks: &[DraftCheck]) -> String {
    let mut waivers = String::new();

    for OptionalTool { category, name } in OPTIONAL_TOOLS {
        if check::any_covers(checks, category) {
            continue;
        }

        let category = category.name();
        waivers +=
            &format!("{category} = \"No {name} was found; replace this line with a check\"\n");
        plan.note(format!(
            "no {name} was found, so the draft waives `{category}`"
        ));
    }

    waivers
}
