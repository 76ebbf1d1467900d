//! `harness capture`

use std::ffi::{OsStr, OsString};
use std::ops::RangeInclusive;

use anyhow::{Result, anyhow, bail};
use serde::Serialize;

use super::context::Context;
use super::exit::Status;
use crate::policy::capture::{self, Capture, CapturedRun};
use crate::project::local::LocalState;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Print a kept output in full
    #[arg(long, value_name = "ID", conflicts_with = "command")]
    show: Option<String>,
    /// Only these lines of it, counted from 1; either end may be left out
    #[arg(long, value_name = "A:B", requires = "show", value_parser = parse_range)]
    lines: Option<RangeInclusive<usize>>,
    /// The program and its arguments; its exit status becomes ours
    #[arg(trailing_var_arg = true, required_unless_present = "show")]
    command: Vec<OsString>,
}

#[derive(Default, Serialize)]
struct CaptureJson<'a> {
    id: Option<&'a str>,
    output: &'a str,
    /// Only for a command that has just run.
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<u8>,
}

pub(super) fn run(context: &Context<'_>, arguments: &Arguments) -> Result<Status> {
    let local = context.project()?.local();

    match arguments.command.split_first() {
        Some((program, args)) => run_program(context, &local, program, args),
        None => show(context, &local, arguments),
    }
}

fn run_program(
    context: &Context<'_>,
    local: &LocalState,
    program: &OsStr,
    args: &[OsString],
) -> Result<Status> {
    let printer = context.printer;
    let name = program.display();

    if context.dry_run {
        printer.result(&CaptureJson::default(), || format!("Would run {name}."));
        return Ok(Status::FINE);
    }

    match capture::run(local, &context.environment.cwd, program, args)? {
        CapturedRun::Ended { capture, exit_code } => {
            let output = capture.shortened()?;
            let json = CaptureJson {
                id: Some(&capture.id),
                output: &output,
                status: Some(exit_code),
            };

            printer.result(&json, || output.clone());
            Ok(Status(exit_code))
        }
        CapturedRun::NotStarted { error, exit_code } => {
            printer.error(&anyhow!("`{name}` can't be run: {error}; check its name"));
            Ok(Status(exit_code))
        }
    }
}

fn show(context: &Context<'_>, local: &LocalState, arguments: &Arguments) -> Result<Status> {
    let capture = Capture::find(local, arguments.show.as_deref().unwrap_or_default())?;
    let wanted = arguments.lines.clone().unwrap_or(1..=usize::MAX);

    if context.printer.json {
        let mut output = Vec::new();
        capture.read_lines(&wanted, |chunk| output.extend_from_slice(chunk))?;

        context.printer.object(&CaptureJson {
            id: Some(&capture.id),
            output: &String::from_utf8_lossy(&output),
            status: None,
        });
    } else {
        capture.read_lines(&wanted, |chunk| context.printer.raw(chunk))?;
    }

    Ok(Status::FINE)
}

fn parse_range(text: &str) -> Result<RangeInclusive<usize>> {
    let (first, last) = text.split_once(':').unwrap_or((text, text));

    match (parse_bound(first, 1), parse_bound(last, usize::MAX)) {
        (Some(first), Some(last)) if first <= last => Ok(first..=last),
        _ => bail!("write it like 120:160"),
    }
}

fn parse_bound(text: &str, if_left_out: usize) -> Option<usize> {
    if text.is_empty() {
        return Some(if_left_out);
    }

    text.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn either_end_of_a_range_may_be_left_out() {
        assert_eq!(parse_range(":9").unwrap(), 1..=9);
        assert_eq!(parse_range("9:").unwrap(), 9..=usize::MAX);
    }

    #[test]
    fn one_number_is_one_line() {
        assert_eq!(parse_range("9").unwrap(), 9..=9);
    }

    #[test]
    fn a_range_that_runs_backwards_is_refused() {
        assert!(parse_range("9:1").is_err());
    }
}
