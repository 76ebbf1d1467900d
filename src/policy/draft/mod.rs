//! A first policy, made of the checks that the project really has.

mod stacks;

use std::fmt::Write;

use anyhow::{Result, bail};

use self::stacks::{Proposal, STACKS};
use crate::change::plan::Plan;
use crate::model::layout::POLICY;
use crate::project::tree::Tree;

const FRAME: &str = include_str!("../../../templates/policy/frame.toml");
/// A project may do without these. Its tests are never waived for it.
const OPTIONAL: [(&str, &str); 2] = [("lint", "linter"), ("types", "type checker")];

pub(super) fn stacks(tree: &dyn Tree) -> Vec<&'static str> {
    STACKS
        .iter()
        .filter(|stack| stack.is_in(tree))
        .map(|stack| stack.name)
        .collect()
}

pub(super) fn is_stack(name: &str) -> bool {
    STACKS.iter().any(|stack| stack.name == name)
}

/// Returns the stacks that were found.
pub(crate) fn plan(plan: &mut Plan<'_>) -> Result<Vec<&'static str>> {
    if plan.tree().exists(POLICY) {
        bail!("{POLICY}: it exists already; edit it, or remove it to get a new draft");
    }

    let proposals = stacks::proposals(plan.tree())?;
    let is_covered = |category| {
        proposals
            .iter()
            .any(|proposal| proposal.covers.contains(&category))
    };

    let mut waivers = String::new();
    for (category, tool) in OPTIONAL
        .into_iter()
        .filter(|(category, _)| !is_covered(category))
    {
        writeln!(
            waivers,
            "{category} = \"No {tool} was found; replace this line with a check\""
        )?;
        plan.note(format!(
            "no {tool} was found, so the draft waives `{category}`"
        ));
    }
    if !is_covered("unit") {
        plan.note(format!(
            "no tests were found; add their command to {POLICY}, or `verify` can't pass"
        ));
    }

    let checks: Vec<String> = proposals.iter().map(table).collect();
    let policy = FRAME
        .replace("# CHECKS\n", &checks.concat())
        .replace("# WAIVERS\n", &waivers);
    plan.write(POLICY, policy)?;
    Ok(stacks(plan.tree()))
}

fn table(proposal: &Proposal) -> String {
    let id = toml::Value::from(proposal.id.as_str());
    let argv = toml::Value::from(proposal.argv.clone());
    let covers = toml::Value::from(proposal.covers.to_vec());
    let stacks = proposal
        .stack
        .map(|stack| format!("stacks = [\"{stack}\"]\n"))
        .unwrap_or_default();

    format!("[[checks]]\nid = {id}\nargv = {argv}\ncovers = {covers}\n{stacks}\n")
}
