//! Running Codex without a person. It reads with its shell, so its sandbox sets the bounds.

use anyhow::Result;

use crate::clients::shared::headless::{Headless, Invocation, Runner};

pub(super) const RUNNER: Runner = Runner {
    invocation,
    reads_ignored_files: true,
};

fn invocation(run: &Headless<'_>) -> Result<Invocation> {
    let access = run.access;
    let sandbox = if access.can_write() {
        "workspace-write"
    } else {
        "read-only"
    };
    let effort = format!("model_reasoning_effort=\"{}\"", run.effort);

    let mut invocation = run.prompted(&["codex", "exec"], &["codex", "exec", "-"]);
    invocation.add(&["--sandbox", sandbox, "-c", &effort]);
    invocation.add_option("-m", run.model);

    if !access.can_write() {
        // A command that one of the user's rules allows would run outside the sandbox.
        invocation.add(&["--ignore-rules"]);
    }

    if access.web {
        invocation.add(&["-c", "web_search=\"live\""]);
        invocation.add(&["-c", "sandbox_workspace_write.network_access=true"]);
    } else {
        invocation.add(&["-c", "web_search=\"disabled\""]);
    }

    Ok(invocation)
}
