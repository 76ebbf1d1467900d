//! `harness graph`

use anyhow::Result;
use serde::Serialize;

use super::context::Context;
use super::exit::Status;
use crate::boot::graph;

#[derive(Serialize)]
struct GraphJson<'a> {
    mermaid: &'a str,
}

pub(super) fn run(context: &Context<'_>) -> Result<Status> {
    let disk = context.project()?;
    let chart = graph::mermaid(&context.read(&disk)?)?;

    let json = GraphJson { mermaid: &chart };
    context.printer.result(&json, || chart.clone());
    Ok(Status::FINE)
}
