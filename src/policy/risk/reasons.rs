//! Collecting the reasons for a risk, so that each is told once.

use std::collections::BTreeMap;

use crate::project::policy::Risk;
use crate::text::prose;

const MOST_EXAMPLES: usize = 4;

/// Each reason, with the paths or words that it applies to.
#[derive(Default)]
pub(super) struct Reasons<'a> {
    examples: BTreeMap<RiskReason<'a>, Vec<&'a str>>,
}

/// These sort from the lowest risk to the highest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct RiskReason<'a> {
    risk: Risk,
    why: &'a str,
}

impl<'a> Reasons<'a> {
    /// `example` is the path or the word in question, and may be empty.
    pub(super) fn add(&mut self, risk: Risk, why: &'a str, example: &'a str) {
        let reason = RiskReason { risk, why };

        self.examples.entry(reason).or_default().push(example);
    }

    pub(super) fn highest_risk(&self) -> Risk {
        let risks = self.examples.keys().map(|reason| reason.risk);

        risks.max().unwrap_or_default()
    }

    /// One line for each reason, the gravest first.
    pub(super) fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();

        for (reason, examples) in self.examples.iter().rev() {
            let examples = prose::short_list(examples, MOST_EXAMPLES);
            let line = format!("{}: {}: {examples}", reason.risk.name(), reason.why);
            lines.push(line.trim_end_matches([':', ' ']).to_owned());
        }

        lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reasons_are_grouped_and_the_gravest_comes_first() {
        let mut reasons = Reasons::default();

        reasons.add(Risk::Low, "documents", "a.md");
        reasons.add(Risk::High, "unknown", "");
        reasons.add(Risk::Low, "documents", "b.md");

        assert_eq!(reasons.highest_risk(), Risk::High);
        assert_eq!(
            reasons.lines(),
            ["high: unknown", "low: documents: a.md, b.md"]
        );
    }
}
