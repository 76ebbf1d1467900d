//! The shell commands that a hook manager runs for one project, from the top of the work tree.

use anyhow::Result;

use crate::model::layout;
use crate::text::paths;

pub(super) struct SyncCommand {
    /// It fails for a teammate who lacks the tree.
    pub has_tree: String,
    pub sync: String,
}

impl SyncCommand {
    pub(super) fn of(project: &str) -> Result<Self> {
        let mut folder = String::new();
        let mut option = String::new();
        if project != "." {
            folder = format!("./{project}");
            option = format!(" -C {}", shlex::try_quote(&folder)?);
        }

        let mut tests = Vec::new();
        for file in [layout::BOOT, layout::CONFIG] {
            let path = paths::child(&folder, file);
            tests.push(format!("test -f {}", shlex::try_quote(&path)?));
        }

        Ok(Self {
            has_tree: tests.join(" || "),
            sync: format!("harness{option} sync --staged --quiet"),
        })
    }
}
