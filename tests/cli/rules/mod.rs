//! The user's rules: arriving, holding, and being listed.

mod adding;
mod arriving;
mod auditing;
mod clients;
mod commands;
mod examples;
mod forbidding;
mod foreign;
mod holding;
mod letter_case;
mod linting;
mod listing;
mod packs;
mod proposing;
mod protecting;
mod reading;
mod requiring;
mod sharing;
mod status;
mod subagents;
mod windows;

use serde_json::{Value, json};

use crate::scratch::{BINARY, Scratch};

/// The body of the rule that [`Scratch::with_rule`] writes.
const CANARY: &str = "The rule's canary.";

impl Scratch {
    /// A tracked tree with one rule, `ours`, and a conversation that has booted.
    fn with_rule(keys: &str) -> Self {
        let project = Self::init("--track");
        project.rule("ours", keys, CANARY);
        project.ok("sync");
        project.begins("startup");
        project
    }

    fn rule(&self, name: &str, keys: &str, body: &str) {
        let text = format!("---\ndescription: About {name}\n{keys}\n---\n\n{body}\n");
        self.write(&format!("Agent/rules/{name}.md"), text);
    }

    fn begins(&self, source: &str) -> String {
        self.context("SessionStart", json!({ "source": source }))
    }

    fn reads(&self, path: &str) -> Said {
        Said(self.tool("Read", json!({ "file_path": self.root.join(path) })))
    }

    fn writes(&self, path: &str, content: &str) -> Said {
        let input = json!({ "file_path": self.root.join(path), "content": content });
        Said(self.tool("Write", input))
    }

    fn edits(&self, path: &str, old: &str, new: &str) -> Said {
        let path = self.root.join(path);
        let input = json!({ "file_path": path, "old_string": old, "new_string": new });
        Said(self.tool("Edit", input))
    }

    fn runs(&self, command: &str) -> Said {
        Said(self.tool("Bash", json!({ "command": command })))
    }

    /// Those of `commands` that `harness guard` refuses.
    fn refused<'c>(&self, commands: &[&'c str]) -> Vec<&'c str> {
        let is_refused = |command: &&str| {
            let run = self.call(BINARY, &["--json", "guard", "--", command], "");
            let answer: Value = serde_json::from_str(&run.out).unwrap();
            answer["rules"] != json!([])
        };
        commands.iter().copied().filter(is_refused).collect()
    }

    #[track_caller]
    fn rules_refuse(&self, commands: &[&str]) {
        let refused = self.refused(commands);
        let mut missed = commands.to_vec();
        missed.retain(|command| !refused.contains(command));
        assert_eq!(missed, [""; 0]);
    }

    #[track_caller]
    fn rules_allow(&self, commands: &[&str]) {
        assert_eq!(self.refused(commands), [""; 0]);
    }

    /// What the hook asks for when the agent ends its turn.
    fn stops(&self) -> String {
        let reply = self.hook("claude", "Stop", json!({ "stop_hook_active": false }));
        reply["reason"].as_str().unwrap_or_default().to_owned()
    }
}

/// The reply of Claude Code's hook before a tool call.
struct Said(Value);

impl Said {
    fn field(&self, name: &str) -> &str {
        self.0["hookSpecificOutput"][name]
            .as_str()
            .unwrap_or_default()
    }

    #[track_caller]
    fn refusal(&self) -> &str {
        assert_eq!(self.field("permissionDecision"), "deny", "{}", self.0);
        self.field("permissionDecisionReason")
    }

    /// The context that comes with a call that is allowed.
    #[track_caller]
    fn context(&self) -> &str {
        assert_eq!(self.field("permissionDecision"), "", "{}", self.0);
        self.field("additionalContext")
    }
}
