//! A project whose stages all go to a script that stands in for a client.

use super::with_policy;
use crate::scratch::Scratch;

/// It notes what it is given, and then does what the test has put into `../job`.
const SCRIPT: &str = r#"#!/bin/sh
printf '%s\n' "$@" > ../arguments
cat > ../input
env > ../variables
echo 'progress of the client' >&2
. ../job
"#;

/// `reviewer_settings` are added to the table of the high-reviewer.
pub(super) fn project_of(client: &str, reviewer_settings: &str) -> Scratch {
    let tables = ["scout", "architect", "worker", "lead", "high-reviewer"]
        .map(|role| format!("[roles.{role}]\nclient = '{client}'\n"));
    let mut project = with_policy(&(tables.concat() + reviewer_settings));

    project.program(client, SCRIPT);
    project.write("../job", "");

    project
}

/// The client's arguments and its standard input, which is how it gets every prompt on Windows.
pub(super) fn received(project: &Scratch) -> String {
    project.read("../arguments") + &project.read("../input")
}

/// The command line that runs one stage of the task `Task`.
pub(super) fn stage(role: &str) -> String {
    format!("dispatch Task --risk high --execute --stage {role}")
}
