//! `harness doctor`

use anyhow::Result;
use serde::Serialize;

use super::context::Context;
use super::exit::Status;
use super::monorepo;
use super::printer::{BAD, BOLD, CAUTION, GOOD};
use crate::clients::doctor::{self, Diagnosis, Examination, Health};
use crate::project::snapshot::Snapshot;

#[derive(Serialize)]
struct DoctorJson<'a> {
    clients: &'a [Examination],
}

pub(super) fn run(context: &Context<'_>) -> Result<Status> {
    monorepo::ask_for_a_member(context)?;
    let disk = context.project()?;
    let snapshot = Snapshot::load_leniently(&disk, &context.environment)?;

    let examinations = doctor::examine(&snapshot);

    let json = DoctorJson {
        clients: &examinations,
    };
    context.printer.result(&json, || text(&examinations));

    let is_broken = examinations.iter().any(Examination::is_broken);
    Ok(Status::findings_if(is_broken))
}

fn text(examinations: &[Examination]) -> String {
    let mut text = String::new();
    let mut unconnected = Vec::new();

    for examination in examinations {
        if examination.findings.is_empty() {
            unconnected.push(examination.name);
        } else {
            text += &format!("{BOLD}{}{BOLD:#}\n", examination.name);
            text.extend(examination.findings.iter().map(line));
        }
    }

    if !unconnected.is_empty() {
        text += &format!("Not connected: {}.", unconnected.join(", "));
    }

    text
}

fn line(finding: &Diagnosis) -> String {
    let label = match finding.health {
        Health::Fine => format!("{GOOD}ok      {GOOD:#}"),
        Health::Caution => format!("{CAUTION}caution {CAUTION:#}"),
        Health::Broken => format!("{BAD}broken  {BAD:#}"),
    };

    match &finding.remedy {
        Some(remedy) => format!("  {label}{}; {remedy}\n", finding.message),
        None => format!("  {label}{}\n", finding.message),
    }
}
