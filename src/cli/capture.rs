//! `harness capture`

use std::ffi::OsString;
use std::io::{BufRead, ErrorKind};
use std::ops::RangeInclusive;
use std::process::{Command, ExitStatus};

use anyhow::{Context as _, Result};
use serde_json::json;

use super::context::Context;
use super::exit::Status;
use crate::policy::capture::Capture;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Print a kept output in full
    #[arg(long, value_name = "ID", conflicts_with = "command")]
    show: Option<String>,
    /// Only these lines of it, counted from 1; either end may be left out
    #[arg(long, value_name = "A:B", requires = "show", value_parser = range)]
    lines: Option<RangeInclusive<usize>>,
    /// The program and its arguments; its exit status becomes ours
    #[arg(trailing_var_arg = true, required_unless_present = "show")]
    command: Vec<OsString>,
}

pub(super) fn run(context: &Context<'_>, arguments: &Arguments) -> Result<Status> {
    let local = context.project()?.local();
    let [program, rest @ ..] = &arguments.command[..] else {
        let capture = Capture::find(&local, arguments.show.as_deref().unwrap_or_default())?;
        return show(
            context,
            &capture,
            arguments.lines.clone().unwrap_or(1..=usize::MAX),
        );
    };
    if context.dry_run {
        context
            .printer
            .result(&json!({ "id": null, "output": "" }), || {
                format!("Would run {}.", program.display())
            });
        return Ok(Status::FINE);
    }
    let (capture, mut command) = (Capture::begin(&local)?, Command::new(program));
    capture.attach(command.args(rest).current_dir(&context.environment.cwd))?;
    let code = match command.status() {
        Ok(status) => code_of(status),
        Err(error) => {
            capture.discard();
            context.printer.error(&anyhow::anyhow!(
                "`{}` can't be run: {error}; check its name",
                program.display()
            ));
            // As a shell would.
            return Ok(Status(if error.kind() == ErrorKind::NotFound {
                127
            } else {
                126
            }));
        }
    };
    let output = capture.shortened()?;
    context.printer.result(
        &json!({ "id": capture.id, "output": output, "status": code }),
        || output.clone(),
    );
    Ok(Status(code))
}

fn show(context: &Context<'_>, capture: &Capture, wanted: RangeInclusive<usize>) -> Result<Status> {
    let (mut reader, mut kept) = (capture.reader()?, Vec::new());
    for number in 1..=*wanted.end() {
        let read = if wanted.contains(&number) {
            reader.read_until(b'\n', &mut kept)?
        } else {
            reader.skip_until(b'\n')?
        };
        if read == 0 {
            break;
        } else if kept.len() > 1 << 16 && !context.printer.json {
            context.printer.raw(&std::mem::take(&mut kept));
        }
    }
    match context.printer.json {
        true => context
            .printer
            .object(&json!({ "id": capture.id, "output": String::from_utf8_lossy(&kept) })),
        false => context.printer.raw(&kept),
    }
    Ok(Status::FINE)
}

fn range(text: &str) -> Result<RangeInclusive<usize>> {
    let (first, last) = text.split_once(':').unwrap_or((text, text));
    let number = |text: &str, missing: usize| {
        if text.is_empty() {
            Some(missing)
        } else {
            text.parse().ok()
        }
    };
    let range = number(first, 1)
        .zip(number(last, usize::MAX))
        .filter(|(first, last)| first <= last);
    range
        .map(|(first, last)| first..=last)
        .context("write it like 120:160")
}

fn code_of(status: ExitStatus) -> u8 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return (128 + signal) as u8;
    }
    status
        .code()
        .map_or(1, |code| u8::try_from(code).unwrap_or(1))
}
