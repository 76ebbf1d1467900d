//! Deciding which checks run, and whether they are enough for the risk.

use anyhow::{Result, bail};

use crate::model::environment::Environment;
use crate::model::layout::POLICY;
use crate::policy::changes::Changes;
use crate::policy::stack::Stack;
use crate::project::policy::{Check, CheckCategory, Policy, Risk};
use crate::project::tree::Tree;

/// One check of a verification, before it has run.
#[derive(Clone)]
pub(crate) enum PlannedCheck<'p> {
    HarnessLint,
    SecretScan,
    Gitleaks,
    /// One of the policy's own.
    Command(&'p Check),
    Skipped {
        id: &'p str,
        reason: String,
    },
}

impl<'p> PlannedCheck<'p> {
    pub(super) fn id(&self) -> &'p str {
        match self {
            Self::HarnessLint => "harness-lint",
            Self::SecretScan => "secret-scan",
            Self::Gitleaks => "gitleaks",
            Self::Command(check) => &check.id,
            Self::Skipped { id, .. } => id,
        }
    }

    fn covers(&self, category: CheckCategory) -> bool {
        matches!(self, Self::Command(check) if check.covers(category))
    }
}

/// The lint of the harness, our own scan for secrets, and gitleaks if it is installed.
pub(super) fn built_in_checks(
    environment: &Environment,
    changes: &Changes,
) -> Vec<PlannedCheck<'static>> {
    let mut checks = vec![PlannedCheck::HarnessLint];

    if !changes.are_known() {
        let reason = "outside git, nothing tells which files changed; name them with `--path`";
        checks.push(PlannedCheck::Skipped {
            id: PlannedCheck::SecretScan.id(),
            reason: reason.to_owned(),
        });
        return checks;
    }

    checks.push(PlannedCheck::SecretScan);
    if environment.has_program("gitleaks") {
        checks.push(PlannedCheck::Gitleaks);
    } else {
        log::debug!("gitleaks is not on PATH, so only our own scan runs");
    }

    checks
}

/// Each of the policy's checks, to run or to skip. Fails if a required category is left uncovered.
pub(super) fn policy_checks<'p>(
    tree: &dyn Tree,
    policy: &'p Policy,
    risk: Risk,
) -> Result<Vec<PlannedCheck<'p>>> {
    let stacks = Stack::detect(tree);

    let mut planned = Vec::new();
    for check in &policy.checks {
        planned.push(match reason_to_skip(check, risk, &stacks) {
            Some(reason) => PlannedCheck::Skipped {
                id: &check.id,
                reason,
            },
            None => PlannedCheck::Command(check),
        });
    }

    require_coverage(policy, &planned, risk)?;
    Ok(planned)
}

fn reason_to_skip(check: &Check, risk: Risk, stacks: &[Stack]) -> Option<String> {
    if check.min_risk > risk {
        return Some(format!("it runs from {} risk", check.min_risk.name()));
    }

    let wanted = &check.stacks;
    let mut known = wanted.iter().filter_map(|name| Stack::named(name));
    if wanted.is_empty() || known.any(|stack| stacks.contains(&stack)) {
        return None;
    }

    let mut reason = format!("this is no {} project", wanted.join(" or "));
    if let Some(unknown) = wanted.iter().find(|name| Stack::named(name).is_none()) {
        reason += &format!(", and `{unknown}` is no stack that harness can detect; correct it");
    }
    Some(reason)
}

fn require_coverage(policy: &Policy, planned: &[PlannedCheck<'_>], risk: Risk) -> Result<()> {
    let mut uncovered = Vec::new();
    for category in CheckCategory::ALL {
        let is_required = risk >= category.required_from() && !policy.waives(category);
        if is_required && !planned.iter().any(|check| check.covers(category)) {
            uncovered.push(category.name());
        }
    }

    if !uncovered.is_empty() {
        bail!(
            "{POLICY}: at {} risk, no check covers {}; \
             add one, or waive the category under `[not_applicable]` with a reason",
            risk.name(),
            uncovered.join(", ")
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(settings: &str) -> Check {
        let text = format!("id = 'one'\nargv = ['true']\ncovers = []\n{settings}");

        toml::from_str(&text).unwrap()
    }

    #[test]
    fn a_check_is_skipped_below_its_risk() {
        let check = check("min_risk = 'high'");

        assert!(reason_to_skip(&check, Risk::Medium, &[]).is_some());
        assert_eq!(reason_to_skip(&check, Risk::High, &[]), None);
    }

    #[test]
    fn any_one_of_a_checks_stacks_is_enough() {
        let check = check("stacks = ['go', 'rust']");

        assert_eq!(reason_to_skip(&check, Risk::Low, &[Stack::Rust]), None);
    }

    #[test]
    fn a_misspelled_stack_is_pointed_out() {
        let check = check("stacks = ['rsut']");

        let reason = reason_to_skip(&check, Risk::Low, &[Stack::Rust]).unwrap();

        assert!(reason.contains("`rsut` is no stack"));
    }
}
