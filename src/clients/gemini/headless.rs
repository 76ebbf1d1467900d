//! Running Gemini CLI without a person. It has no flag for effort.

use anyhow::{Result, ensure};
use serde::Serialize;

use crate::clients::shared::headless::{Headless, Invocation, Runner};
use crate::model::access::Access;

const SHELL: &str = "run_shell_command";
const HIGHEST_PRIORITY: u32 = 999;

/// A file for its policy engine.
#[derive(Serialize)]
struct PolicyFile {
    rule: [PolicyRule; 1],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PolicyRule {
    tool_name: Vec<&'static str>,
    decision: &'static str,
    priority: u32,
}

pub(super) const RUNNER: Runner = Runner {
    invocation,
    reads_ignored_files: false,
};

fn invocation(run: &Headless<'_>) -> Result<Invocation> {
    let access = run.access;
    // In the default mode, even an allowed command is refused if it redirects its output.
    let mode = if access.can_write() {
        "auto_edit"
    } else {
        "default"
    };

    let mut invocation = run.prompted(&["gemini", "-p"], &["gemini"]);
    invocation.add(&["--approval-mode", mode]);

    // A policy that allowed these would overrule the user's own denials. This flag does not.
    invocation.add_option("--allowed-tools", access.commands.then_some(SHELL));
    invocation.add_option("--allowed-tools", access.web.then_some("web_fetch"));

    // The mode alone would leave whatever the user's settings allow.
    let policy_path = run.own_file("gemini-policy.toml");
    ensure!(
        !policy_path.contains(','),
        "Gemini CLI would split {policy_path} at its comma and run without those limits; \
         run this in the main checkout, or give the role another client"
    );
    invocation.add(&["--admin-policy", &policy_path]);
    invocation.files.insert(policy_path, policy(access)?);

    invocation.add_option("--include-directories", run.outside_tree);
    invocation.add_option("-m", run.model);

    Ok(invocation)
}

fn policy(access: Access) -> Result<String> {
    // Without a person, leaving plan mode switches to the mode that approves everything.
    let mut denied = vec!["invoke_agent", "enter_plan_mode", "exit_plan_mode"];
    if !access.edit {
        denied.extend(["write_file", "replace"]);
    }
    if !access.commands {
        denied.push(SHELL);
    }
    if !access.web {
        denied.extend(["web_fetch", "google_web_search"]);
    }
    if !access.can_write() {
        denied.push("mcp_*");
    }

    let rule = PolicyRule {
        tool_name: denied,
        decision: "deny",
        priority: HIGHEST_PRIORITY,
    };
    Ok(toml::to_string(&PolicyFile { rule: [rule] })?)
}
