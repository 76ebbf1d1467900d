//! The harness's part of `status`: its facts, its rules and the cost of its boot.

use std::cmp::Reverse;

use super::bar;
use crate::cli::printer::{self, BAD, BOLD, GOOD};
use crate::project::root::GitMode;
use crate::setups::overview::{BootCost, Overview};
use crate::setups::rule_use::RuleUse;
use crate::text::prose;

const BAR_WIDTH: usize = 24;
const MOST_RULES: usize = 10;

pub(super) fn text(overview: &Overview<'_>) -> String {
    let rules = rule_table(&overview.rules);
    let explanation = overview.shape.explanation();
    let shape = explanation.map_or_else(String::new, |words| format!("\n{words}\n"));

    format!(
        "{}\n{rules}{}{shape}",
        facts(overview),
        chart(&overview.boot)
    )
}

fn facts(overview: &Overview<'_>) -> String {
    let mode = match overview.mode {
        GitMode::Private if overview.stealth => "stealth (private, and hidden by info/exclude)",
        GitMode::Private => "private (git ignores it)",
        GitMode::Tracked => "tracked by git",
        GitMode::OutsideGit => "outside git",
    };
    let personas = prose::short_list(&overview.personas, 6);

    let mut rows = vec![
        fact("Mode", mode.to_owned()),
        fact(
            "Personas",
            format!("{personas} (booting {})", overview.persona),
        ),
        fact("Skills", skills(overview)),
        fact("Indexes", indexes(&overview.drift)),
    ];
    if !overview.rules.is_empty() {
        rows.push(fact("Rules", rules(&overview.rules)));
    }
    if let Some(root) = &overview.served_by {
        rows.push(fact("Worktree", format!("served by {root}")));
    }
    if overview.proposals > 0 {
        let waiting = format!(
            "{} waiting; run `harness memory review`",
            overview.proposals
        );
        rows.push(fact("Proposals", waiting));
    }

    printer::table(&rows)
}

fn fact(name: &str, value: String) -> Vec<String> {
    vec![format!("{BOLD}{name}{BOLD:#}"), value]
}

fn skills(overview: &Overview<'_>) -> String {
    let layers = &overview.layers;
    let counts = [
        (layers.pinned, "pinned"),
        (layers.dormant, "dormant"),
        (layers.archived, "archived"),
        (layers.isolated, "isolated"),
        (layers.left_out, "left out (see `harness lint`)"),
    ];

    let mut text = format!("{} indexed", overview.skills);
    for (count, word) in counts {
        if count > 0 {
            text += &format!(", {count} {word}");
        }
    }
    text
}

fn rules(rules: &[RuleUse]) -> String {
    let faulty = rules.iter().filter(|rule| rule.is_faulty).count();

    match faulty {
        0 => rules.len().to_string(),
        _ => format!(
            "{}, {BAD}{faulty} faulty{BAD:#} (see `harness lint`)",
            rules.len()
        ),
    }
}

/// The rules that have done the most on this machine, and an empty line.
fn rule_table(rules: &[RuleUse]) -> String {
    if rules.is_empty() {
        return String::new();
    }

    let mut busiest: Vec<&RuleUse> = rules.iter().collect();
    busiest.sort_by_key(|rule| Reverse(rule.total()));

    let heading = ["Rule", "Arrived", "Refused", "Asked"];
    let mut rows = vec![heading.map(|word| format!("{BOLD}{word}{BOLD:#}")).to_vec()];
    for rule in busiest.iter().take(MOST_RULES) {
        rows.push(vec![
            rule.name.clone(),
            format!("{:>7}", rule.counts.arrived),
            format!("{:>7}", rule.counts.refused),
            format!("{:>5}", rule.counts.asked),
        ]);
    }

    let mut text = printer::table(&rows);
    if rules.len() > MOST_RULES {
        text += &format!(
            "and {} more; `--json` has them all\n",
            rules.len() - MOST_RULES
        );
    }
    text + "\n"
}

fn indexes(drift: &[String]) -> String {
    if drift.is_empty() {
        return format!("{GOOD}in sync{GOOD:#}");
    }

    let stale = prose::short_list(drift, 3);
    format!("{BAD}stale{BAD:#}: {stale}; `harness sync` mends it or says how")
}

/// A bar for each boot file, and one for them all, against the budget.
fn chart(boot: &BootCost) -> String {
    let mut rows = Vec::new();
    for file in &boot.files {
        rows.push(cost_row(&file.path, file.tokens, boot.budget));
    }

    let mut total = cost_row("Boot, in tokens", boot.tokens, boot.budget);
    total.push(format!("of {}", boot.budget));
    rows.push(total);

    printer::table(&rows)
}

fn cost_row(label: &str, tokens: usize, budget: usize) -> Vec<String> {
    let colour = if tokens > budget { BAD } else { GOOD };

    vec![
        label.to_owned(),
        bar::draw(tokens, budget, BAR_WIDTH, colour),
        format!("{tokens:>5}"),
    ]
}
