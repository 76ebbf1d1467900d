//! `harness doctor`

use anyhow::Result;
use serde_json::json;

use super::context::Context;
use super::exit::Status;
use super::printer::{BAD, BOLD, CAUTION, GOOD};
use crate::clients::doctor::{self, Diagnosis, Examination, Health};
use crate::project::snapshot::Snapshot;

pub(super) fn run(context: &Context<'_>) -> Result<Status> {
    let disk = context.project()?;
    let all = doctor::examine(&Snapshot::load_leniently(&disk, &context.environment)?);
    context.printer.result(&json!({ "clients": all }), || {
        let (shown, silent): (Vec<&Examination>, Vec<_>) =
            all.iter().partition(|it| !it.findings.is_empty());
        let section = |it: &&Examination| {
            format!(
                "{BOLD}{}{BOLD:#}\n{}",
                it.name,
                it.findings.iter().map(line).collect::<String>()
            )
        };
        let names: Vec<&str> = silent.iter().map(|it| it.name).collect();
        let rest = if names.is_empty() {
            String::new()
        } else {
            format!("Not connected: {}.", names.join(", "))
        };
        shown.iter().map(section).collect::<String>() + &rest
    });
    Ok(Status::findings_if(
        all.iter()
            .flat_map(|it| &it.findings)
            .any(|it| it.state == Health::Broken),
    ))
}

fn line(finding: &Diagnosis) -> String {
    let (style, label) = match finding.state {
        Health::Fine => (GOOD, "ok"),
        Health::Caution => (CAUTION, "caution"),
        Health::Broken => (BAD, "broken"),
    };
    let remedy = finding
        .remedy
        .as_ref()
        .map_or(String::new(), |remedy| format!("; {remedy}"));
    format!("  {style}{label:8}{style:#}{}{remedy}\n", finding.message)
}
