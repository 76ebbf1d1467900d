//! The one printer: results go to stdout, and messages to stderr.

use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::JoinHandle;
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use serde::Serialize;

use super::commands::Global;

pub(super) const BOLD: Style = Style::new().bold();
pub(super) const DIM: Style = Style::new().dimmed();
pub(super) const GOOD: Style = AnsiColor::Green.on_default();
pub(super) const BAD: Style = AnsiColor::Red.on_default();
pub(super) const CAUTION: Style = AnsiColor::Yellow.on_default();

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
        Self { json: global.json, quiet: global.quiet, colour, has_result, failure }
    }

    /// What the user asked to see: `value` under `--json`, else `text`.
    pub(super) fn result(&self, value: &impl Serialize, text: impl FnOnce() -> String) {
        if self.json { self.object(value) } else { self.styled(&text()) }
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
        self.check(written.and_then(|()| out.write_all(b"\n")).and_then(|()| out.flush()));
    }

    /// Text that may hold colours. A missing final newline is added.
    pub(super) fn styled(&self, text: &str) {
        let ending = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
        self.check(write!(AutoStream::new(io::stdout().lock(), self.colour), "{text}{ending}"));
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
        self.message(CAUTION.bold(), "warning", message);
    }

    pub(super) fn error(&self, error: &anyhow::Error) {
        let message = format!("{error:#}");
        if self.json && !self.has_result.load(Ordering::Relaxed) {
            self.object(&serde_json::json!({ "error": message }));
        }
        self.message(BAD.bold(), "error", &message);
    }

    /// Text for a person to read before they answer a question.
    pub(super) fn aside(&self, text: &str) {
        let _ = writeln!(AutoStream::new(io::stderr().lock(), self.colour), "{}", text.trim_end());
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
        match self.failure.lock().ok().and_then(|mut failure| failure.take()) {
            Some(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(error).context("cannot write the output; check where it is sent")
            }
            _ => Ok(()),
        }
    }

    fn message(&self, style: Style, label: &str, message: &str) {
        self.aside(&format!("{style}{label}:{style:#} {message}"));
    }

    fn check(&self, written: io::Result<()>) {
        if let (Err(error), Ok(mut failure)) = (written, self.failure.lock()) {
            failure.get_or_insert(error);
        }
    }
}

/// Rows with their columns aligned. The last column is never padded.
pub(super) fn table(rows: &[Vec<String>]) -> String {
    let width = |cell: &str| dialoguer::console::measure_text_width(cell);
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let widest =
        |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| width(cell)).max();
    let widths: Vec<usize> = (0..columns).map(|column| widest(column).unwrap_or(0)).collect();
    let mut text = String::new();
    for row in rows {
        let cells = row.iter().zip(&widths).filter(|(_, most)| **most > 0);
        let line: String =
            cells.map(|(cell, most)| cell.clone() + &" ".repeat(most - width(cell) + 2)).collect();
        text += line.trim_end();
        text.push('\n');
    }
    text
}

pub(super) fn coloured_diff(diff: &str) -> String {
    let line = |line: &str| {
        let style = match line.as_bytes() {
            [b'+', b'+', b'+', ..] | [b'-', b'-', b'-', b' ', ..] => BOLD,
            [b'+', ..] => GOOD,
            [b'-', ..] => BAD,
            [b'@', ..] => DIM,
            _ => Style::new(),
        };
        format!("{style}{line}{style:#}\n")
    };
    diff.split_terminator('\n').map(line).collect()
}
