//! Running Copilot CLI without a person.

use anyhow::Result;

use crate::clients::shared::headless::{Headless, Invocation, Runner};

/// Which of them it has depends on the model and the system.
const READING_TOOLS: [&str; 4] = ["view", "glob", "grep", "rg"];
const EDITING_TOOLS: [&str; 3] = ["create", "edit", "apply_patch"];
const SHELL_TOOLS: [&str; 3] = if cfg!(windows) {
    ["powershell", "read_powershell", "stop_powershell"]
} else {
    ["bash", "read_bash", "stop_bash"]
};

pub(super) const RUNNER: Runner = Runner {
    invocation,
    reads_ignored_files: true,
};

fn invocation(run: &Headless<'_>) -> Result<Invocation> {
    let access = run.access;

    // All others are taken away, also subagents and the tools of MCP servers.
    let mut offered = Vec::from(READING_TOOLS);
    if access.edit {
        offered.extend(EDITING_TOOLS);
    }
    if access.commands {
        offered.extend(SHELL_TOOLS);
    }
    if access.web {
        offered.extend(["web_fetch", "web_search"]);
    }

    let mut invocation = run.prompted(&["copilot", "-p"], &["copilot"]);
    invocation.add(&["--silent", "--reasoning-effort", run.effort]);
    invocation.add(&["--available-tools", &offered.join(",")]);
    if access.can_write() {
        // It approves only what is offered. Nothing narrower lets a command redirect its output.
        invocation.add(&["--allow-all-tools"]);
    }
    if access.web {
        invocation.add(&["--allow-all-urls"]);
    }
    invocation.add_option("--add-dir", run.outside_tree);
    invocation.add_option("--model", run.model);

    Ok(invocation)
}
