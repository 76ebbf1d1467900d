//! The one printer: results go to stdout, and messages to stderr.

use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::JoinHandle;
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};

use anyhow::{Context, Result};
use serde::Serialize;

use super::flags::Global;
use super::paint::{self, Paint};
pub(super) use super::paint::{BAD, BOLD, CAUTION, DIM, GOOD};
use crate::lint::{Diagnostic, formats};
use crate::text::visible;

pub(super) struct Printer {
    pub json: bool,
    pub quiet: bool,
    colour: ColorChoice,
    has_result: AtomicBool,
    failure: Mutex<Option<io::Error>>,
}

pub(super) struct Progress(Option<(mpsc::Sender<()>, JoinHandle<()>)>);

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((done, spinner)) = self.0.take() {
            drop(done);
            let _ = spinner.join();
        }
    }
}

impl Printer {
    pub(super) fn new(global: &Global) -> Self {
        let colour = match global.color {
            clap::ColorChoice::Auto => ColorChoice::Auto,
            clap::ColorChoice::Always => ColorChoice::Always,
            clap::ColorChoice::Never => ColorChoice::Never,
        };
        let (has_result, failure) = Default::default();
        Self {
            json: global.json,
            quiet: global.quiet,
            colour,
            has_result,
            failure,
        }
    }

    /// What the user asked to see: `value` under `--json`, else `text`.
    pub(super) fn result(&self, value: &impl Serialize, text: impl FnOnce() -> String) {
        if self.json {
            self.object(value)
        } else {
            self.styled(&text())
        }
    }

    /// An account of what was done, which `--quiet` leaves out.
    pub(super) fn summary(&self, value: &impl Serialize, text: impl FnOnce() -> String) {
        if self.json || !self.quiet {
            self.result(value, text);
        }
    }

    pub(super) fn object(&self, value: &impl Serialize) {
        self.has_result.store(true, Ordering::Relaxed);
        let mut out = io::BufWriter::with_capacity(1 << 16, io::stdout().lock());
        let written = serde_json::to_writer(&mut out, value).map_err(io::Error::from);
        self.check(
            written
                .and_then(|()| out.write_all(b"\n"))
                .and_then(|()| out.flush()),
        );
    }

    /// Text that may hold colours. A missing final newline is added.
    pub(super) fn styled(&self, text: &str) {
        let ending = if text.is_empty() || text.ends_with('\n') {
            ""
        } else {
            "\n"
        };
        self.print(&(paint::render(text) + ending));
    }

    /// Each with its line of the file. Under `--json` they are part of the result instead.
    pub(super) fn diagnostics(&self, diagnostics: &[Diagnostic]) {
        if self.json {
            return;
        }
        for batch in diagnostics.chunks(256) {
            self.print(&batch.iter().map(formats::snippet).collect::<String>());
        }
    }

    fn print(&self, rendered: &str) {
        self.check(write!(
            AutoStream::new(io::stdout().lock(), self.colour),
            "{rendered}"
        ));
    }

    /// Bytes exactly as they are.
    pub(super) fn raw(&self, bytes: &[u8]) {
        let mut out = io::stdout().lock();
        self.check(out.write_all(bytes).and_then(|()| out.flush()));
    }

    pub(super) fn note(&self, message: &str) {
        if !self.quiet {
            self.message(BOLD, "note", message);
        }
    }

    pub(super) fn warn(&self, message: &str) {
        self.message(CAUTION, "warning", message);
    }

    pub(super) fn error(&self, error: &anyhow::Error) {
        let message = format!("{error:#}");
        if self.json && !self.has_result.load(Ordering::Relaxed) {
            self.object(&serde_json::json!({ "error": message }));
        }
        self.message(BAD, "error", &message);
    }

    /// Text for a person to read before they answer a question.
    pub(super) fn aside(&self, text: &str) {
        let rendered = paint::render(text.trim_end());
        let _ = writeln!(
            AutoStream::new(io::stderr().lock(), self.colour),
            "{rendered}"
        );
    }

    /// A spinner on a terminal until the result is dropped. Work that ends soon shows none.
    pub(super) fn progress(&self, doing: &str) -> Option<Progress> {
        (!self.quiet && io::stderr().is_terminal()).then(|| {
            let ((done, finished), doing) = (mpsc::channel::<()>(), doing.to_owned());
            let spinner = std::thread::spawn(move || {
                if finished.recv_timeout(Duration::from_millis(400))
                    == Err(RecvTimeoutError::Timeout)
                {
                    let spinner = indicatif::ProgressBar::new_spinner().with_message(doing);
                    while finished.recv_timeout(Duration::from_millis(80))
                        == Err(RecvTimeoutError::Timeout)
                    {
                        spinner.tick();
                    }
                    spinner.finish_and_clear();
                }
            });
            Progress(Some((done, spinner)))
        })
    }

    /// A closed pipe is the reader's choice. Any other failure to print is an error.
    pub(super) fn finish(&self) -> Result<()> {
        match self
            .failure
            .lock()
            .ok()
            .and_then(|mut failure| failure.take())
        {
            Some(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(error).context("cannot write the output; check where it is sent")
            }
            _ => Ok(()),
        }
    }

    fn message(&self, paint: Paint, label: &str, message: &str) {
        let message = visible::indented(message.trim_end(), "  ");
        self.aside(&format!("{BOLD}{paint}{label}:{paint:#} {message}"));
    }

    fn check(&self, written: io::Result<()>) {
        if let (Err(error), Ok(mut failure)) = (written, self.failure.lock()) {
            failure.get_or_insert(error);
        }
    }
}

/// Rows with their columns aligned. The last column is never padded.
pub(super) fn table(rows: &[Vec<String>]) -> String {
    let rows: Vec<Vec<_>> = rows
        .iter()
        .map(|row| row.iter().map(|cell| visible::line(cell)).collect())
        .collect();

    let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for row in &rows {
        for (widest, cell) in widths.iter_mut().zip(row) {
            *widest = paint::width(cell).max(*widest);
        }
    }

    let mut text = String::new();
    for row in &rows {
        let mut line = String::new();
        for (cell, widest) in row.iter().zip(&widths).filter(|(_, widest)| **widest > 0) {
            line += cell;
            line += &" ".repeat(widest - paint::width(cell) + 2);
        }
        text += line.trim_end();
        text.push('\n');
    }
    text
}

pub(super) fn coloured_diff(diff: &str) -> String {
    diff.split_terminator('\n').map(coloured_line).collect()
}

fn coloured_line(line: &str) -> String {
    let paint = match line.as_bytes() {
        [b'+', b'+', b'+', ..] | [b'-', b'-', b'-', b' ', ..] => BOLD,
        [b'+', ..] => GOOD,
        [b'-', ..] => BAD,
        [b'@', ..] => DIM,
        _ => return format!("{line}\n"),
    };

    // The colour ends before a CRLF, so that its CR is not taken for a lone one.
    let (line, ending) = line
        .strip_suffix('\r')
        .map_or((line, "\n"), |line| (line, "\r\n"));
    format!("{paint}{line}{paint:#}{ending}")
}
