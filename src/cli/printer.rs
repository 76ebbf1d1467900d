//! The one printer: results go to stdout, and messages to stderr.

use std::any::Any;
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock};

use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, Result};
use serde::Serialize;
use serde_json::{Map, Value};

use super::flags::Global;
use super::paint::{self, Paint};
pub(super) use super::paint::{BAD, BOLD, CAUTION, DIM, GOOD};
use super::spinner::Spinner;
use crate::change::transaction::Messages;
use crate::lint::{Diagnostic, formats};
use crate::model::words::Language;
use crate::text::visible;

pub(super) struct Printer {
    pub json: bool,
    pub quiet: bool,
    colour: ColorChoice,
    /// That of the labels of notes and warnings.
    language: Mutex<Language>,
    /// Standard output holds one JSON object at most, so a later error goes to stderr alone.
    has_result: AtomicBool,
    /// The first failure to print. [`Self::finish`] reports it, so that printing needs no `?`.
    failure: Mutex<Option<io::Error>>,
    member: Option<MemberOutput>,
}

/// The output for one harness of a monorepo.
struct MemberOutput {
    name: String,
    has_heading: AtomicBool,
    /// Its JSON is kept for the one object of the whole run.
    json: OnceLock<Value>,
}

#[derive(Serialize)]
struct ErrorJson<'a> {
    error: &'a str,
}

impl Printer {
    pub(super) fn new(global: &Global) -> Self {
        let colour = match global.color {
            clap::ColorChoice::Auto => ColorChoice::Auto,
            clap::ColorChoice::Always => ColorChoice::Always,
            clap::ColorChoice::Never => ColorChoice::Never,
        };

        Self {
            json: global.json,
            quiet: global.quiet,
            colour,
            language: Mutex::default(),
            has_result: AtomicBool::new(false),
            failure: Mutex::new(None),
            member: None,
        }
    }

    /// A printer that names the project in whatever it prints, and keeps its JSON back.
    pub(super) fn for_project(&self, name: &str) -> Self {
        let member = MemberOutput {
            name: visible::line(name).into_owned(),
            has_heading: AtomicBool::new(false),
            json: OnceLock::new(),
        };

        Self {
            has_result: AtomicBool::new(false),
            failure: Mutex::new(None),
            member: Some(member),
            language: Mutex::new(self.language()),
            ..*self
        }
    }

    /// Labels notes and warnings in `language` from now on.
    pub(super) fn label_in(&self, language: Language) {
        if let Ok(mut current) = self.language.lock() {
            *current = language;
        }
    }

    fn language(&self) -> Language {
        self.language
            .lock()
            .map_or(Language::En, |current| *current)
    }

    /// What a printer from [`Self::for_project`] has kept back.
    pub(super) fn into_json(self) -> Map<String, Value> {
        match self.member.and_then(|member| member.json.into_inner()) {
            Some(Value::Object(fields)) => fields,
            _ => Map::new(),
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

    /// `value` as one line of JSON, whatever the flags say.
    pub(super) fn object(&self, value: &impl Serialize) {
        self.has_result.store(true, Ordering::Relaxed);
        match &self.member {
            Some(member) => {
                member
                    .json
                    .get_or_init(|| serde_json::to_value(value).unwrap_or_default());
            }
            None => self.check(write_json(value)),
        }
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
        if let Some(member) = &self.member
            && !rendered.is_empty()
            && !member.has_heading.swap(true, Ordering::Relaxed)
        {
            self.styled(&format!("{BOLD}{}/{BOLD:#}", member.name));
        }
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
            self.message(BOLD, self.language().message("note"), message);
        }
    }

    pub(super) fn warn(&self, message: &str) {
        self.message(CAUTION, self.language().message("warning"), message);
    }

    pub(super) fn error(&self, error: &anyhow::Error) {
        let message = format!("{error:#}");
        if self.json && !self.has_result.load(Ordering::Relaxed) {
            self.object(&ErrorJson { error: &message });
        }
        self.message(BAD, "error: ", &message);
    }

    /// Text for a person to read before they answer a question.
    pub(super) fn aside(&self, text: &str) {
        let rendered = paint::render(text.trim_end());
        let _ = writeln!(
            AutoStream::new(io::stderr().lock(), self.colour),
            "{rendered}"
        );
    }

    /// A spinner on a terminal until the result is dropped.
    pub(super) fn progress(&self, doing: &str) -> Option<Spinner> {
        let is_watched = !self.quiet && io::stderr().is_terminal();
        is_watched.then(|| Spinner::start(doing))
    }

    /// A closed pipe is the reader's choice. Any other failure to print is an error.
    pub(super) fn finish(&self) -> Result<()> {
        match self
            .failure
            .lock()
            .ok()
            .and_then(|mut failure| failure.take())
        {
            Some(error) if !is_closed_pipe(&error) => {
                Err(error).context("cannot write the output; check where it is sent")
            }
            _ => Ok(()),
        }
    }

    fn message(&self, paint: Paint, label: &str, message: &str) {
        let message = visible::indented(message.trim_end(), "  ");
        let place = match &self.member {
            Some(member) => format!("in {}/: ", member.name),
            None => String::new(),
        };

        self.aside(&format!("{}{place}{message}", paint::label(paint, label)));
    }

    fn check(&self, written: io::Result<()>) {
        if let Err(error) = written
            && let Ok(mut failure) = self.failure.lock()
        {
            failure.get_or_insert(error);
        }
    }
}

impl Messages for Printer {
    fn note(&self, message: &str) {
        Self::note(self, message);
    }

    fn warn(&self, message: &str) {
        Self::warn(self, message);
    }

    fn progress(&self, doing: &str) -> Box<dyn Any> {
        Box::new(Self::progress(self, doing))
    }
}

fn write_json(value: &impl Serialize) -> io::Result<()> {
    let mut out = io::BufWriter::with_capacity(1 << 16, io::stdout().lock());

    serde_json::to_writer(&mut out, value)?;
    out.write_all(b"\n")?;
    out.flush()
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

fn is_closed_pipe(error: &io::Error) -> bool {
    /// Windows has this code too, which the standard library gives no kind.
    const PIPE_NOT_CONNECTED: i32 = 233;

    let is_disconnected = cfg!(windows) && error.raw_os_error() == Some(PIPE_NOT_CONNECTED);
    error.kind() == io::ErrorKind::BrokenPipe || is_disconnected
}
