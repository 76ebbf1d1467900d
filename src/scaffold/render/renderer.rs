//! Where a job runs. Tera has no work limit, so other people's templates run in a child process.

use std::fs::File;
use std::io::{self, BufReader, Seek, Write};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::job::{RenderJob, RenderedTexts};
use crate::model::environment::Environment;
use crate::model::layout::MIB;
use crate::process::limited;

/// The hidden command that the child runs.
pub(crate) const COMMAND: &str = "render-job";
const MOST_SECONDS: u64 = 4;
const MOST_MEMORY: u64 = 1024 * MIB;
const CANNOT_START: &str = "cannot start the template renderer; check the temporary folder";

#[derive(Clone, Copy)]
pub(crate) enum Renderer<'a> {
    /// For the built-in templates.
    InProcess,
    /// A child process with limits on its time and memory.
    Limited(&'a Environment),
}

impl Renderer<'_> {
    pub(crate) fn run(self, job: &RenderJob) -> Result<RenderedTexts> {
        match self {
            Self::InProcess => Ok(job.run()),
            Self::Limited(environment) => run_in_child(job, environment),
        }
    }
}

/// The child's side: a job as JSON in, its output as JSON out.
pub(crate) fn serve(job: &[u8]) -> Result<String> {
    limited::cap_self(MOST_MEMORY, 2 * MOST_SECONDS);

    let job: RenderJob = serde_json::from_slice(job)?;
    Ok(serde_json::to_string(&job.run())?)
}

fn run_in_child(job: &RenderJob, environment: &Environment) -> Result<RenderedTexts> {
    log::debug!("rendering in a child process, as not every template is built in");
    let input = temporary_file(&serde_json::to_vec(job)?).context(CANNOT_START)?;
    let mut output = tempfile::tempfile().context(CANNOT_START)?;

    let mut command = Command::new(environment.own_binary()?);
    command
        .arg(COMMAND)
        .env_clear()
        .stdin(input)
        .stdout(output.try_clone()?)
        .stderr(Stdio::null());

    let time_limit = Duration::from_secs(MOST_SECONDS);
    let status = limited::run(&mut command, time_limit).context(CANNOT_START)?;
    if !status.is_some_and(|status| status.success()) {
        bail!(
            "rendering passed its limit of {MOST_SECONDS} seconds or 1 GiB of memory; \
             look for an endless loop in the templates"
        );
    }

    output.rewind()?;
    Ok(serde_json::from_reader(BufReader::new(output))?)
}

/// A file that holds `bytes`, ready to be read from its start.
fn temporary_file(bytes: &[u8]) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    file.write_all(bytes)?;
    file.rewind()?;
    Ok(file)
}
