//! The boot chain and the skill flow as a Mermaid flowchart.

use std::collections::BTreeMap;
use std::fmt::Write;

use anyhow::Result;

use crate::model::reference::PERSONA;
use crate::model::{layout, name};
use crate::project::snapshot::Snapshot;
use crate::text::{paths, prose};

pub(crate) fn mermaid(snapshot: &Snapshot<'_>) -> Result<String> {
    let mut chart = String::from("flowchart LR\n  subgraph boot [Boot]\n    direction TB\n");
    for (number, path) in snapshot.chain(PERSONA).iter().enumerate() {
        let arrow = number
            .checked_sub(1)
            .map_or(String::new(), |previous| format!("b{previous} --> "));
        writeln!(
            chart,
            "    {arrow}b{number}[{}]",
            quoted(paths::below(path, layout::AGENT).unwrap_or(path))
        )?;
    }
    chart.push_str("  end\n");
    // Only skills that take part in a flow are drawn: thousands of loose boxes show nothing.
    let (mut ids, mut nodes, mut edges) = (BTreeMap::new(), String::new(), String::new());
    let mut id = |skill: &str| {
        let next = ids.len();
        *ids.entry(name::fold(skill)).or_insert_with(|| {
            let _ = writeln!(nodes, "    s{next}[{}]", quoted(skill));
            next
        })
    };
    for skill in &snapshot.catalog()?.active {
        for next in &skill.flow.next {
            writeln!(edges, "    s{} --> s{}", id(&skill.name), id(next))?;
        }
        for (cause, back) in &skill.flow.on_failure {
            let cause = quoted(if cause.is_empty() { "failure" } else { cause });
            writeln!(
                edges,
                "    s{} -. {cause} .-> s{}",
                id(&skill.name),
                id(back)
            )?;
        }
        if let Some(rounds) = &skill.flow.max_rounds {
            let label = quoted(&format!("after {rounds} rounds"));
            writeln!(
                edges,
                "    s{} -. {label} .-> user([\"ask the user\"])",
                id(&skill.name)
            )?;
        }
    }
    if !edges.is_empty() {
        write!(
            chart,
            "  subgraph flow [Skills, loaded on demand]\n    direction TB\n{nodes}{edges}  end\n  boot --> flow\n"
        )?;
    }
    Ok(chart)
}

fn quoted(label: &str) -> String {
    format!(
        "\"{}\"",
        prose::one_line(label)
            .replace('"', "#quot;")
            .replace('<', "#lt;")
    )
}
