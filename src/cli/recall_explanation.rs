//! What `harness recall --explain` prints.

use super::printer::{self, BOLD};
use crate::recall::Reading;
use crate::recall::explanation::{ExplainedMatch, Explanation, ReadingTerms};
use crate::text::prose;
use crate::text::rank::{QueryTerm, ScorePart};

const COLUMNS: [&str; 5] = ["  term", "name", "triggers", "description", "body"];

const WAY_FORWARD: &str = "\nTo have a skill offered, give it the task's words: \
                           `harness skill set NAME --trigger 'WORDS'`.\n";

/// Anything less would be printed as 0.00.
const SMALLEST_SHOWN: f32 = 0.005;

pub(super) fn text(explanation: &Explanation) -> String {
    let mut text: String = explanation.readings.iter().map(terms_lines).collect();
    for remark in &explanation.remarks {
        text += &format!(
            "Left out, as it asks for nothing: {}\n",
            prose::one_line(remark)
        );
    }
    text.extend(explanation.matches.iter().map(match_text));

    match explanation.matches.first() {
        None => text + "\nNo skill has any of these terms.\n" + WAY_FORWARD,
        Some(best) if best.margin < 0.0 => {
            text + "\nA skill that is not shown scores less, or has none of the terms.\n"
                + WAY_FORWARD
        }
        Some(_) => text,
    }
}

fn label(reading: Reading) -> &'static str {
    match reading {
        Reading::Typed => "as typed",
        Reading::Translated => "in English",
        Reading::PastedError => "as a pasted error",
    }
}

fn terms_lines(reading: &ReadingTerms) -> String {
    let label = label(reading.reading);
    if reading.terms.is_empty() {
        return format!("Terms {label}: none; every word is too common to look for\n");
    }

    let typed = counted(reading.terms.iter().filter(|term| !term.implied));
    let implied = counted(reading.terms.iter().filter(|term| term.implied));

    let mut lines = format!("Terms {label} (skills that have each): {typed}\n");
    if !implied.is_empty() {
        lines += &format!("  and what its shorthand stands for: {implied}\n");
    }
    lines
}

fn counted<'t>(terms: impl Iterator<Item = &'t QueryTerm>) -> String {
    let counted: Vec<String> = terms
        .map(|term| format!("{} ({})", term.word, term.found_in))
        .collect();
    counted.join(", ")
}

fn match_text(found: &ExplainedMatch) -> String {
    let name = prose::one_line(&found.name);
    let verdict = if found.margin < 0.0 {
        format!("{:.2} short of being offered", -found.margin)
    } else {
        format!("offered, with {:.2} to spare", found.margin)
    };

    let mut rows = vec![COLUMNS.map(String::from).to_vec()];
    rows.extend(found.parts.iter().map(part_cells));

    format!(
        "\n{BOLD}{name}{BOLD:#}, read {}: {verdict}\n{}\n  {}\n",
        label(found.reading),
        printer::table(&rows).trim_end(),
        arithmetic(found),
    )
}

/// From the score to the strength, leaving out the steps that change nothing.
fn arithmetic(found: &ExplainedMatch) -> String {
    let confidence = found.confidence;

    let mut steps = vec![format!("score {:.2}", found.score)];
    if confidence.runners_up >= SMALLEST_SHOWN {
        steps.push(format!(
            "less {:.2} for the runners-up",
            confidence.runners_up
        ));
    }
    if confidence.brevity < 1.0 {
        steps.push(format!("times {:.2} for a short task", confidence.brevity));
    }
    if confidence.agreement > 1.0 {
        steps.push(format!(
            "times {:.2} for words that agree",
            confidence.agreement
        ));
    }

    let steps = steps.join(", ");
    format!(
        "{steps}: its strength is {:.2}, and an offer takes {:.2}",
        found.strength, confidence.needed
    )
}

fn part_cells(part: &ScorePart) -> Vec<String> {
    let word = part.word.as_deref().unwrap_or("(beginnings, phrases)");

    let mut cells = vec![format!("  {word}")];
    cells.extend(part.by_field().map(|gain| {
        if gain > 0.0 {
            format!("{gain:.2}")
        } else {
            "-".to_owned()
        }
    }));
    cells
}
