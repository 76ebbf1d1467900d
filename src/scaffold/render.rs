//! The one door to tera. It has no work limit, so other people's templates run in a child process.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{Seek, Write};
use std::ops::Range;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tera::{ErrorKind, Tera};

use crate::model::environment::Environment;
use crate::model::layout::MIB;
use crate::model::toml_file::Table;
use crate::process::limited;
use crate::text::{edit, lines};

/// The hidden command that the child runs.
pub(crate) const COMMAND: &str = "render-job";
const SECONDS: u64 = 4;
const MEMORY: u64 = 1024 * MIB;
const LARGEST_OUTPUT: usize = 16 * MIB as usize;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Job {
    templates: BTreeMap<String, Template>,
    pub context: Table<Value>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Template {
    location: String,
    source: String,
    /// False for one that is only there to be included.
    wanted: bool,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Output {
    pub texts: BTreeMap<String, String>,
    pub faults: Vec<Fault>,
    /// Variables that nothing defines, where they only make a condition false.
    pub doubts: Vec<Fault>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Fault {
    pub path: String,
    pub line: usize,
    pub column: usize,
    pub message: String,
}

#[derive(Clone, Copy)]
pub(crate) enum Renderer<'a> {
    Direct,
    Limited(&'a Environment),
}

impl Renderer<'_> {
    pub(crate) fn run(self, job: &Job) -> Result<Output> {
        let Self::Limited(environment) = self else {
            return Ok(job.run());
        };
        let failed = "cannot start the template renderer; check the temporary folder";
        let (mut input, mut output) = (
            tempfile::tempfile().context(failed)?,
            tempfile::tempfile().context(failed)?,
        );
        input
            .write_all(&serde_json::to_vec(job)?)
            .and_then(|()| input.rewind())
            .context(failed)?;
        let mut command = Command::new(environment.own_binary()?);
        command
            .arg(COMMAND)
            .env_clear()
            .stdin(input)
            .stdout(output.try_clone()?)
            .stderr(Stdio::null());
        let status = limited::run(&mut command, Duration::from_secs(SECONDS)).context(failed)?;
        if !status.is_some_and(|status| status.success()) {
            bail!(
                "rendering passed its limit of {SECONDS} seconds or 1 GiB of memory; \
                 look for an endless loop in the templates"
            );
        }
        output.rewind()?;
        Ok(serde_json::from_reader(std::io::BufReader::new(output))?)
    }
}

/// The child's side: a job as JSON in, its output as JSON out.
pub(crate) fn serve(job: &[u8]) -> Result<String> {
    limited::cap_self(MEMORY, 2 * SECONDS);
    Ok(serde_json::to_string(
        &serde_json::from_slice::<Job>(job)?.run(),
    )?)
}

impl Job {
    pub(crate) fn add(&mut self, name: &str, location: &str, source: String, wanted: bool) {
        self.templates.insert(
            name.to_owned(),
            Template {
                location: location.to_owned(),
                source,
                wanted,
            },
        );
    }

    pub(crate) fn includes(&self, name: &str) -> bool {
        let quoted = [format!("include \"{name}\""), format!("include '{name}'")];
        self.templates
            .values()
            .any(|it| quoted.iter().any(|call| it.source.contains(call)))
    }

    fn run(&self) -> Output {
        let mut output = Output::default();
        let mut sound: BTreeMap<&str, &Template> = self
            .templates
            .iter()
            .map(|(name, template)| (name.as_str(), template))
            .collect();
        // Tera stops at the first broken template, so each is dropped in turn to find them all.
        let tera = loop {
            let mut tera = Tera::new();
            tera.autoescape_on(Vec::<&str>::new());
            let Err(error) =
                tera.add_raw_templates(sound.iter().map(|(name, it)| (name, &it.source)))
            else {
                break tera;
            };
            let said = error.to_string();
            let named = sound
                .keys()
                .copied()
                .filter(|name| said.contains(name))
                .max_by_key(|name| name.len());
            let (name, fault) = self.fault(named.unwrap_or_default(), &error);
            output.faults.push(fault);
            if sound.remove(name.as_str()).is_none() {
                return output;
            }
        };
        let mut context = tera::Context::new();
        for (key, value) in &self.context {
            context.insert(key.clone(), value);
        }
        let mut room = LARGEST_OUTPUT;
        for (name, template) in sound.into_iter().filter(|(_, template)| template.wanted) {
            let mut sink = Capped {
                bytes: Vec::new(),
                room: &mut room,
            };
            match tera.render_to(name, &context, &mut sink) {
                Ok(()) => {
                    output
                        .texts
                        .insert(name.to_owned(), String::from_utf8_lossy(&sink.bytes).into());
                    let used = tera.get_template_variables(name).unwrap_or_default();
                    let unknown = used
                        .into_iter()
                        .filter(|it| !self.context.contains_key(*it));
                    output
                        .doubts
                        .extend(unknown.filter_map(|it| template.condition_on(it)));
                }
                Err(_) if room == 0 => {
                    let message = "the output passes the limit of 16 MiB".to_owned();
                    output.faults.push(Fault {
                        path: template.location.clone(),
                        line: 1,
                        column: 1,
                        message,
                    });
                    break;
                }
                Err(error) => output.faults.push(self.fault(name, &error).1),
            }
        }
        output
    }

    fn fault(&self, rendering: &str, error: &tera::Error) -> (String, Fault) {
        let (name, line, column, message) = match error.kind() {
            ErrorKind::SyntaxError(report) | ErrorKind::RenderingError(report) => {
                let span = report.span();
                (
                    report.filename(),
                    span.start_line,
                    span.start_col + 1,
                    report.message().to_owned(),
                )
            }
            _ => {
                let said = error.to_string();
                let place = said
                    .split_once(&format!("{rendering}:"))
                    .map_or("", |(_, place)| place);
                let mut numbers = place
                    .split(|each: char| !each.is_ascii_digit())
                    .map(|it| it.parse().unwrap_or(1));
                let (line, column) = (numbers.next().unwrap_or(1), numbers.next().unwrap_or(1));
                let message = said
                    .lines()
                    .next()
                    .unwrap_or_default()
                    .trim_start_matches("error: ");
                (rendering, line, column, message.to_owned())
            }
        };
        let path = self
            .templates
            .get(name)
            .map_or(name, |template| &template.location)
            .to_owned();
        (
            name.to_owned(),
            Fault {
                path,
                line,
                column,
                message,
            },
        )
    }
}

impl Template {
    /// Where a condition tests `variable`, unless the template allows for its absence.
    fn condition_on(&self, variable: &str) -> Option<Fault> {
        let source = self.source.as_str();
        let is_foreseen = |at: &Range<usize>| {
            let after = source[at.end..].trim_start_matches([' ', '|']);
            ["is defined", "is undefined", "is not defined", "default"]
                .iter()
                .any(|it| after.starts_with(it))
        };
        let is_in_condition = |at: &Range<usize>| {
            let tag = source[..at.start]
                .rsplit_once("{%")
                .map_or("", |(_, tag)| tag);
            let keyword = tag.trim_start_matches(['-', ' ']).split(' ').next();
            !tag.contains("%}") && matches!(keyword, Some("if" | "elif"))
        };
        let uses: Vec<Range<usize>> = edit::whole_words(source, variable).collect();
        let at = uses
            .iter()
            .find(|at| is_in_condition(at))
            .filter(|_| !uses.iter().any(is_foreseen))?;
        let (line, text) = lines::line_at(source, at.start);
        Some(Fault {
            path: self.location.clone(),
            line,
            column: source[text.start..at.start].chars().count() + 1,
            message: format!(
                "`{variable}` is not defined, so this is never true; declare it in pack.toml"
            ),
        })
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            out,
            "{}:{}:{}: {}",
            self.path,
            self.line,
            self.column,
            self.message.trim_end_matches('.')
        )
    }
}

struct Capped<'a> {
    bytes: Vec<u8>,
    room: &'a mut usize,
}

impl Write for Capped<'_> {
    fn write(&mut self, part: &[u8]) -> std::io::Result<usize> {
        *self.room = self.room.saturating_sub(part.len());
        if *self.room == 0 {
            return Err(std::io::ErrorKind::FileTooLarge.into());
        }
        self.bytes.write(part)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}
