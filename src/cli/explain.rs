//! `harness explain`

use anyhow::Result;
use serde_json::json;

use super::context::Context;
use super::exit::Status;
use super::printer;
use super::printer::BOLD;
use crate::lint::Rule;
use crate::lint::registry::{self, RULES};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A rule's id [default: list them all]
    rule: Option<String>,
}

pub(super) fn run(context: &Context<'_>, arguments: &Arguments) -> Result<Status> {
    let Some(id) = &arguments.rule else {
        let row = |rule: &Rule| {
            vec![
                rule.id.into(),
                rule.level.name().into(),
                rule.summary.into(),
            ]
        };
        context.printer.result(&json!({ "rules": RULES }), || {
            printer::table(&RULES.iter().map(row).collect::<Vec<_>>())
        });
        return Ok(Status::FINE);
    };
    let rule @ Rule {
        id,
        summary,
        detail,
        hint,
        ..
    } = registry::find(id)?;
    context.printer.result(rule, || {
        format!(
            "{BOLD}{id}{BOLD:#} ({})\n\n{summary} {detail}\n\nTo mend it, {hint}.\n\
             To allow one case, put `<!-- harness:allow {id} -->` above it.\n\
             To change its level, set `{id}` under `[lint]` in Agent/harness.toml.",
            rule.level.name()
        )
    });
    Ok(Status::FINE)
}
