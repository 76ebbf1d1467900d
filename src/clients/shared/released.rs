//! The hooks that version 0.1 wrote, which are still in people's projects.

/// How each of its commands ended.
pub(crate) const COMMAND_ENDING: &str = "|| true";

/// What it wrote for one client.
pub(crate) struct ReleasedHooks {
    /// Each event, with its matcher.
    pub events: &'static [(&'static str, Option<&'static str>)],
    /// Why its command can't work in this client, on any system.
    pub fault: Option<&'static str>,
    /// What the user must do once they are replaced.
    pub next_step: Option<&'static str>,
}

impl ReleasedHooks {
    pub(crate) const fn new(events: &'static [(&'static str, Option<&'static str>)]) -> Self {
        Self {
            events,
            fault: None,
            next_step: None,
        }
    }

    pub(crate) fn has(&self, event: &str) -> bool {
        self.events.iter().any(|(name, _)| *name == event)
    }

    pub(crate) fn matcher(&self, event: &str) -> Option<&'static str> {
        self.events.iter().find(|(name, _)| *name == event)?.1
    }
}
