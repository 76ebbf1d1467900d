//! Running a program as a check.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use anyhow::Result;

use super::result::{CheckStatus, CheckVerdict};
use crate::policy::capture::Capture;
use crate::process::{limited, program};
use crate::project::local::LocalState;
use crate::project::policy::Check;
use crate::text::secrets;

/// Runs one of the policy's checks in the project's root.
pub(super) fn run_check(root: &Path, check: &Check) -> Result<CheckVerdict> {
    let name = &check.argv[0];
    let mut command = program::command(name, root);
    command.args(&check.argv[1..]);

    run(root, command, name, check.timeout_seconds())
}

/// If the command fails or times out, its output is kept, and shown shortened and without secrets.
/// `name` is what messages call the program.
pub(super) fn run(
    root: &Path,
    mut command: Command,
    name: &str,
    timeout_seconds: u64,
) -> Result<CheckVerdict> {
    let capture = Capture::begin(&LocalState::of(root))?;
    capture.attach(command.stdin(Stdio::null()))?;

    let ending = limited::run(&mut command, Duration::from_secs(timeout_seconds));
    let mut verdict = verdict_of(ending, name, timeout_seconds);

    if matches!(verdict.status, CheckStatus::Failed | CheckStatus::TimedOut) {
        let output = secrets::redact(&capture.shortened()?);
        let detail = format!("{}\n{output}", verdict.detail);
        verdict.detail = detail.trim_end().to_owned();
    } else {
        capture.discard();
    }

    Ok(verdict)
}

fn verdict_of(
    ending: io::Result<Option<ExitStatus>>,
    name: &str,
    timeout_seconds: u64,
) -> CheckVerdict {
    match ending {
        Ok(Some(status)) if status.success() => CheckVerdict {
            status: CheckStatus::Passed,
            detail: String::new(),
        },
        Ok(Some(status)) => CheckVerdict {
            status: CheckStatus::Failed,
            detail: status.to_string(),
        },
        Ok(None) => CheckVerdict {
            status: CheckStatus::TimedOut,
            detail: format!("ended after {timeout_seconds} s"),
        },
        Err(error) if error.kind() == ErrorKind::NotFound => CheckVerdict {
            status: CheckStatus::Unavailable,
            detail: format!("`{name}` is not installed"),
        },
        Err(error) => CheckVerdict {
            status: CheckStatus::Unavailable,
            detail: format!("`{name}` can't be run: {error}"),
        },
    }
}
