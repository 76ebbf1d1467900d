//! Running Claude Code without a person.

use anyhow::Result;

use crate::clients::shared::headless::{Headless, Invocation, Runner};

pub(super) const RUNNER: Runner = Runner {
    invocation,
    reads_ignored_files: true,
};

fn invocation(run: &Headless<'_>) -> Result<Invocation> {
    let access = run.access;

    // A tool that is not offered stays away, whatever the user's settings allow.
    let mut offered = vec!["Read", "Glob", "Grep"];
    if access.edit {
        offered.extend(["Edit", "Write"]);
    }

    // Edits are approved by the mode, which keeps them inside the project.
    let mode = if access.edit {
        "acceptEdits"
    } else {
        "dontAsk"
    };
    let mut approved = Vec::new();
    if access.commands {
        approved.push("Bash");
    }
    if access.web {
        approved.extend(["WebFetch", "WebSearch"]);
    }
    offered.extend(&approved);

    let mut invocation = run.prompted(&["claude", "-p"], &["claude", "-p"]);
    invocation.add(&["--effort", run.effort]);
    invocation.add(&["--permission-mode", mode]);
    invocation.add(&["--tools", &offered.join(",")]);
    if !approved.is_empty() {
        invocation.add(&["--allowedTools", &approved.join(",")]);
    }
    if !access.can_write() {
        // `--tools` does not cover those of MCP servers.
        invocation.add(&["--strict-mcp-config"]);
    }
    invocation.add_option("--add-dir", run.outside_tree);
    invocation.add_option("--model", run.model);

    Ok(invocation)
}
