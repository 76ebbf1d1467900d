//! What an agent that runs without a person is allowed to do.

use serde::Serialize;

/// Names the role in the environment of a dispatched stage, and so of its hooks.
pub(crate) const STAGE_VARIABLE: &str = "HARNESS_STAGE";

/// Reading the project is always allowed.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Access {
    /// Changing files with the client's own tools.
    pub edit: bool,
    /// Running any command. A command can change files too.
    pub commands: bool,
    /// The client's web tools, and the network where the client has a sandbox.
    pub web: bool,
}

impl Access {
    pub(crate) fn can_write(self) -> bool {
        self.edit || self.commands
    }

    /// What is allowed, as in "read, edit, commands".
    pub(crate) fn summary(self) -> String {
        let parts = [
            Some("read"),
            self.edit.then_some("edit"),
            self.commands.then_some("commands"),
            self.web.then_some("web"),
        ];

        let allowed: Vec<&str> = parts.into_iter().flatten().collect();
        allowed.join(", ")
    }
}
