//! `harness graph`

use anyhow::Result;

use super::context::Context;
use super::exit::Status;
use crate::boot::graph;

pub(super) fn run(context: &Context<'_>) -> Result<Status> {
    let disk = context.project()?;
    let chart = graph::mermaid(&context.read(&disk)?)?;
    context
        .printer
        .result(&serde_json::json!({ "mermaid": chart }), || chart.clone());
    Ok(Status::FINE)
}
