//! Running Hermes without a person. It has no flag for effort.

use std::fs;

use anyhow::{Context, Result, bail};
use serde::Serialize;

use super::folder;
use crate::clients::shared::headless::{Headless, Invocation, Runner};
use crate::model::words::Language;
use crate::text::paths;

/// Its tools that read come in one set with those that write, which keep to this folder.
const WRITABLE_VARIABLE: &str = "HERMES_WRITE_SAFE_ROOT";
/// No file can be made below it.
const NOWHERE: &str = "/dev/null/nowhere";
/// Names a file of messages that open the conversation.
const OPENING_VARIABLE: &str = "HERMES_PREFILL_MESSAGES_FILE";

#[derive(Serialize)]
struct Message<'a> {
    role: &'static str,
    content: &'a str,
}

pub(super) const RUNNER: Runner = Runner {
    invocation,
    reads_ignored_files: true,
};

fn invocation(run: &Headless<'_>) -> Result<Invocation> {
    let access = run.access;

    let mut toolsets = vec!["file"];
    if access.commands {
        toolsets.push("terminal");
    }
    if access.web {
        toolsets.push("web");
    }

    let mut invocation = prompted(run)?;
    invocation.add(&["--toolsets", &toolsets.join(",")]);
    if access.commands {
        // Otherwise it asks about commands as plain as `python3 -c`, and nobody answers.
        invocation.add(&["--yolo"]);
    }
    if !access.edit {
        invocation.env.insert(WRITABLE_VARIABLE, NOWHERE.to_owned());
    }
    invocation.add_option("-m", run.model);

    refuse_overruled_variables(run, &invocation)?;
    Ok(invocation)
}

/// It reads no prompt from standard input, and its reading tool cuts long lines.
fn prompted(run: &Headless<'_>) -> Result<Invocation> {
    let mut invocation = Invocation::default();
    invocation.add(&["hermes", "chat", "-Q", "-q"]);

    if run.prompt_fits_an_argument() {
        invocation.add(&[run.prompt]);
        return Ok(invocation);
    }

    let path = run.own_file("prompt.json");
    let whole_path = paths::from_native(&run.work_root.join(&path));
    let opening = [Message {
        role: "user",
        content: run.prompt,
    }];

    invocation.add(&[Language::of_text(run.prompt).word("stage-prompt-above")]);
    invocation.env.insert(OPENING_VARIABLE, whole_path);
    invocation
        .files
        .insert(path, serde_json::to_string(&opening)?);
    Ok(invocation)
}

/// What its own `.env` sets wins over the environment that it is started in.
fn refuse_overruled_variables(run: &Headless<'_>, invocation: &Invocation) -> Result<()> {
    let usual = || Some(run.environment.home.as_ref()?.join(folder::USUAL));
    let Some(folder) = folder::moved(run.environment).or_else(usual) else {
        return Ok(());
    };
    let file = folder.join(".env");
    if !file.is_file() {
        return Ok(());
    }

    let bytes = fs::read(&file).with_context(|| format!("{}: cannot read it", file.display()))?;
    let text = String::from_utf8_lossy(&bytes);
    for variable in invocation.env.keys() {
        let sets_it = |line: &str| !line.trim_start().starts_with('#') && line.contains(variable);
        if text.lines().any(sets_it) {
            bail!(
                "{} sets {variable}, which would overrule the value that this stage depends on; \
                 remove that line, or give the role another client",
                file.display()
            );
        }
    }

    Ok(())
}
