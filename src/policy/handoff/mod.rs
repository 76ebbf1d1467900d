//! Holding a brief or a final report to its required parts and its budget.

mod fault;
mod part;
mod section;

use serde::Serialize;
use serde_json::Value;

use self::fault::HandoffFault;
pub(crate) use self::part::HandoffKind;
use self::part::HandoffPart;
use self::section::Section;
use crate::text::tokens;

/// Where `handoff save` stores the brief.
pub(crate) const SAVED_BRIEF: &str = "Agent/.harness/local/handoff.md";

const MOST_REPORT_LINES: usize = 24;
const MOST_TRIVIAL_REPORT_LINES: usize = 8;

const COMMIT_LABELS: [&str; 3] = ["commit", "提交", "коммит"];
const PUSH_LABELS: [&str; 3] = ["push", "推送", "пуш"];
const PLAIN_ANSWERS: [&str; 11] = [
    "yes", "no", "true", "false", "是", "否", "已", "未", "да", "нет", "не ",
];
const SHORTEST_COMMIT_ID: usize = 7;

/// What a text is held to.
#[derive(Default)]
pub(crate) struct Requirements {
    /// By default, the kind that the text has more parts of.
    pub kind: Option<HandoffKind>,
    /// In tokens. By default, the usual one of the kind.
    pub budget: Option<usize>,
    /// A report on a trivial task is shorter, and needs no next step.
    pub trivial: bool,
}

/// What was found in a text.
#[derive(Serialize)]
pub(crate) struct HandoffCheck {
    pub kind: HandoffKind,
    pub tokens: usize,
    pub faults: Vec<HandoffFault>,
}

pub(crate) fn check(text: &str, requirements: &Requirements) -> HandoffCheck {
    let sections = section::parse(text);
    let kind = requirements.kind.unwrap_or_else(|| guess_kind(&sections));
    let tokens = tokens::estimate(text);
    log::debug!("checking {} known parts as a {kind:?}", sections.len());

    let mut faults = Vec::new();
    if let Some(error) = json_error(text) {
        faults.push(HandoffFault::InvalidJson(error));
    } else {
        faults.extend(part_faults(&sections, kind, requirements));
        faults.extend(length_fault(text, kind, requirements));
    }

    let budget = requirements.budget.unwrap_or(kind.budget());
    faults.extend(budget_fault(tokens, budget));

    HandoffCheck {
        kind,
        tokens,
        faults,
    }
}

/// Finds only what keeps a brief from being saved. Missing parts don't.
pub(crate) fn check_before_saving(text: &str) -> HandoffCheck {
    let kind = HandoffKind::Brief;
    let tokens = tokens::estimate(text);

    let fault = if text.trim().is_empty() {
        Some(HandoffFault::Blank)
    } else {
        budget_fault(tokens, kind.budget())
    };

    HandoffCheck {
        kind,
        tokens,
        faults: Vec::from_iter(fault),
    }
}

pub(crate) fn is_complete_brief(text: &str) -> bool {
    let requirements = Requirements {
        kind: Some(HandoffKind::Brief),
        ..Requirements::default()
    };

    check(text, &requirements).faults.is_empty()
}

fn guess_kind(sections: &[Section]) -> HandoffKind {
    let of_brief = sections
        .iter()
        .filter(|section| HandoffKind::Brief.parts().contains(&section.part))
        .count();
    let of_report = sections.len() - of_brief;

    if of_brief > of_report {
        HandoffKind::Brief
    } else {
        HandoffKind::Report
    }
}

/// Why a text that starts like JSON is none.
fn json_error(text: &str) -> Option<serde_json::Error> {
    if !text.trim_start().starts_with('{') {
        return None;
    }

    serde_json::from_str::<Value>(text).err()
}

fn part_faults(
    sections: &[Section],
    kind: HandoffKind,
    requirements: &Requirements,
) -> Vec<HandoffFault> {
    let mut faults = Vec::new();

    for &part in kind.parts() {
        let is_optional = requirements.trivial && part == HandoffPart::Next;

        match sections.iter().find(|section| section.part == part) {
            Some(section) => faults.extend(section_fault(section)),
            None if is_optional => {}
            None => faults.push(HandoffFault::Missing(part)),
        }
    }

    faults
}

fn section_fault(section: &Section) -> Option<HandoffFault> {
    let part = section.part;
    let text = section.text.as_str();

    if text.trim().is_empty() {
        return Some(HandoffFault::Empty(part));
    }
    if section.items > part.most_items() {
        let items = section.items;
        return Some(HandoffFault::TooManyItems { part, items });
    }

    match part {
        HandoffPart::Skills if text.split([',', '，', '、']).count() > part.most_items() => {
            Some(HandoffFault::TooManyNames(part))
        }
        HandoffPart::Git if !answers(text, &COMMIT_LABELS) || !answers(text, &PUSH_LABELS) => {
            Some(HandoffFault::GitUnanswered)
        }
        _ => None,
    }
}

/// Whether one of `labels` is followed by a plain answer, or by a commit's id.
fn answers(text: &str, labels: &[&str]) -> bool {
    labels
        .iter()
        .filter_map(|label| text.split_once(label))
        .any(|(_, after)| starts_with_answer(after))
}

fn starts_with_answer(text: &str) -> bool {
    let text = text.trim_start_matches(|character: char| !character.is_alphanumeric());
    let hex_digits = text.bytes().take_while(u8::is_ascii_hexdigit).count();

    PLAIN_ANSWERS.iter().any(|answer| text.starts_with(answer)) || hex_digits >= SHORTEST_COMMIT_ID
}

/// Only a report has a limit in lines.
fn length_fault(
    text: &str,
    kind: HandoffKind,
    requirements: &Requirements,
) -> Option<HandoffFault> {
    let most = match kind {
        HandoffKind::Brief => return None,
        HandoffKind::Report if requirements.trivial => MOST_TRIVIAL_REPORT_LINES,
        HandoffKind::Report => MOST_REPORT_LINES,
    };

    let lines = text.lines().filter(|line| !line.trim().is_empty()).count();
    (lines > most).then_some(HandoffFault::TooManyLines { lines, most })
}

fn budget_fault(tokens: usize, budget: usize) -> Option<HandoffFault> {
    (tokens > budget).then_some(HandoffFault::OverBudget { tokens, budget })
}

#[cfg(test)]
mod tests {
    use super::*;

    const WITHOUT_NEXT: &str = "Done: it\nChecks: all\nGit: Commit: 81b37fd, Push: no\n";

    fn faults(text: &str, requirements: &Requirements) -> Vec<String> {
        let faults = check(text, requirements).faults;

        faults.iter().map(ToString::to_string).collect()
    }

    #[test]
    fn only_a_trivial_report_may_lack_a_next_step() {
        let trivial = Requirements {
            trivial: true,
            ..Requirements::default()
        };

        assert!(faults(WITHOUT_NEXT, &trivial).is_empty());
        assert_eq!(
            faults(WITHOUT_NEXT, &Requirements::default()),
            ["`next` is missing; add it, if only to say \"none\""]
        );
    }

    #[test]
    fn skills_on_one_line_are_counted_too() {
        let faults = faults("Skills: a, b, c, d, e", &Requirements::default());

        assert!(faults.contains(&"`recommended skills` names too many; keep 4".to_owned()));
    }

    #[test]
    fn a_brief_that_lacks_parts_may_still_be_saved() {
        assert!(check_before_saving("Goal: ship").faults.is_empty());
        assert!(!is_complete_brief("Goal: ship"));
    }
}
