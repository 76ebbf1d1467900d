//! The boot chain and the skill flow as a Mermaid flowchart.

use std::collections::BTreeMap;

use anyhow::Result;

use crate::model::reference::PERSONA;
use crate::model::skill::Skill;
use crate::model::{layout, name};
use crate::project::snapshot::Snapshot;
use crate::text::{paths, prose};

/// The skills that take part in a flow. The others are not drawn, as there may be thousands.
#[derive(Default)]
struct FlowChart {
    /// The number of each node, by the skill's folded name.
    numbers: BTreeMap<String, usize>,
    nodes: String,
    edges: String,
}

/// The source of the chart.
pub(crate) fn mermaid(snapshot: &Snapshot<'_>) -> Result<String> {
    let mut chart = String::from("flowchart LR\n");
    chart += &subgraph("boot [Boot]", &boot_steps(&snapshot.chain(PERSONA)));

    let mut flow = FlowChart::default();
    for skill in &snapshot.catalog()?.active {
        flow.add(skill);
    }

    if !flow.edges.is_empty() {
        let lines = flow.nodes + &flow.edges;
        chart += &subgraph("flow [Skills, loaded on demand]", &lines);
        chart += "  boot --> flow\n";
    }
    Ok(chart)
}

impl FlowChart {
    fn add(&mut self, skill: &Skill) {
        for next in &skill.flow.next {
            self.connect(&skill.name, "-->", next);
        }

        for (cause, fallback) in &skill.flow.on_failure {
            let label = if cause.is_empty() { "failure" } else { cause };
            self.connect(&skill.name, &dotted_arrow(label), fallback);
        }

        if let Some(rounds) = &skill.flow.max_rounds {
            let from = self.node(&skill.name);
            let arrow = dotted_arrow(&format!("after {rounds} rounds"));
            self.edges += &format!("    s{from} {arrow} user([\"ask the user\"])\n");
        }
    }

    fn connect(&mut self, from: &str, arrow: &str, to: &str) {
        let from = self.node(from);
        let to = self.node(to);

        self.edges += &format!("    s{from} {arrow} s{to}\n");
    }

    /// The number of a skill's node, which is declared at its first mention.
    fn node(&mut self, skill: &str) -> usize {
        let key = name::fold(skill);
        if let Some(number) = self.numbers.get(&key) {
            return *number;
        }

        let number = self.numbers.len();
        self.numbers.insert(key, number);
        self.nodes += &format!("    s{number}[{}]\n", quoted(skill));
        number
    }
}

fn boot_steps(chain: &[String]) -> String {
    let mut lines = String::new();

    for (number, path) in chain.iter().enumerate() {
        let label = quoted(paths::below(path, layout::AGENT).unwrap_or(path));
        lines += &match number.checked_sub(1) {
            Some(previous) => format!("    b{previous} --> b{number}[{label}]\n"),
            None => format!("    b{number}[{label}]\n"),
        };
    }
    lines
}

fn subgraph(title: &str, lines: &str) -> String {
    format!("  subgraph {title}\n    direction TB\n{lines}  end\n")
}

fn dotted_arrow(label: &str) -> String {
    format!("-. {} .->", quoted(label))
}

fn quoted(label: &str) -> String {
    let escaped = prose::one_line(label)
        .replace('"', "#quot;")
        .replace('<', "#lt;");

    format!("\"{escaped}\"")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_cannot_end_its_quotes_or_open_a_tag() {
        assert_eq!(quoted("a \"b\"\n<c>"), "\"a #quot;b#quot; #lt;c>\"");
    }

    #[test]
    fn a_skill_has_one_node_however_its_name_is_capitalised() {
        let mut flow = FlowChart::default();

        flow.connect("test", "-->", "Test");

        assert_eq!(flow.nodes, "    s0[\"test\"]\n");
    }
}
