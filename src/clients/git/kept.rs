//! A user's hook that we can't add lines to. It is kept beside ours, which runs it.

use anyhow::{Context, Result, bail};

use crate::change::plan::Plan;
use crate::text::paths;

#[derive(Clone, Copy)]
pub(super) enum KeptHook {
    File,
    Link,
}

impl KeptHook {
    /// Moves what is at `hook` out of the way.
    pub(super) fn move_aside(plan: &mut Plan<'_>, hook: &str) -> Result<Self> {
        let link_target = plan.tree().link_target(hook);
        let kept = match link_target {
            Some(_) => Self::Link,
            None => Self::File,
        };

        let path = kept.path_beside(hook);
        if plan.tree().exists(&path) {
            bail!("{path}: it is in the way of keeping your hook; move it");
        }
        plan.note(format!(
            "your hook is kept as {path}, and runs after ours; if git tracks that folder, add both"
        ));

        match link_target {
            Some(mut target) => {
                if !paths::is_absolute(&target) {
                    target.insert_str(0, "../");
                }
                plan.link(&path, &target)?;
                plan.remove(hook)?;
            }
            None => plan.replace_by(&path, hook)?,
        }

        Ok(kept)
    }

    /// The kept hook, if running one is all that `script` does.
    pub(super) fn run_by(script: &str) -> Option<Self> {
        [Self::File, Self::Link]
            .into_iter()
            .find(|kept| script == kept.line_that_runs_it())
    }

    pub(super) fn line_that_runs_it(self) -> String {
        format!(
            "kept=\"$(dirname \"$0\")/{}\"; if [ -x \"$kept\" ]; then exec \"$kept\" \"$@\"; fi\n",
            self.name()
        )
    }

    /// Puts it back at `hook`.
    pub(super) fn restore(self, plan: &mut Plan<'_>, hook: &str) -> Result<()> {
        let path = self.path_beside(hook);
        if matches!(self, Self::File) {
            return plan.replace_by(hook, &path);
        }

        let target = plan
            .tree()
            .link_target(&path)
            .with_context(|| format!("{path}: it is gone; restore your hook by hand"))?;
        plan.link(hook, target.strip_prefix("../").unwrap_or(&target))?;

        plan.remove(&path)?;
        plan.prune(paths::parent(&path), paths::parent(hook))
    }

    fn path_beside(self, hook: &str) -> String {
        paths::child(paths::parent(hook), self.name())
    }

    fn name(self) -> &'static str {
        match self {
            Self::File => "pre-commit.kept",
            // In a folder, so that a dispatcher behind it is still called `pre-commit`.
            Self::Link => "kept/pre-commit",
        }
    }
}
