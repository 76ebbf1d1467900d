//! The clock, the variables and the folders of this run: read once, then passed in.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::{Context, Result};
use jiff::Timestamp;

#[derive(Clone, Debug)]
pub(crate) struct Environment {
    pub cwd: PathBuf,
    pub home: Option<PathBuf>,
    /// The time that dates and idle periods go by. `HARNESS_NOW` sets it.
    pub now: Timestamp,
    /// The real time, to compare with file times.
    pub started: SystemTime,
    variables: BTreeMap<String, String>,
}

#[expect(clippy::disallowed_methods, reason = "the one place that reads them")]
impl Environment {
    pub(crate) fn read() -> Result<Self> {
        let variables: BTreeMap<String, String> = std::env::vars_os()
            .filter_map(|(key, value)| Some((key.into_string().ok()?, value.into_string().ok()?)))
            .filter(|(_, value)| !value.is_empty())
            .collect();
        let now = match variables.get("HARNESS_NOW") {
            Some(text) => text.parse().ok().with_context(|| {
                format!("HARNESS_NOW: `{text}` is not a time; write it like 2030-01-31T12:00:00Z")
            })?,
            None => Timestamp::now(),
        };
        let cwd = std::env::current_dir()
            .context("the working folder is gone or unreadable; change to another")?;
        Ok(Self {
            cwd,
            home: std::env::home_dir(),
            now,
            started: SystemTime::now(),
            variables,
        })
    }

    pub(crate) fn own_binary(&self) -> Result<PathBuf> {
        std::env::current_exe().context("cannot find the running `harness` binary; reinstall it")
    }

    pub(crate) fn variable(&self, name: &str) -> Option<&str> {
        self.variables.get(name).map(String::as_str)
    }

    /// The folder that `variable` names, else `usual` in the home folder.
    pub(crate) fn folder(&self, variable: &str, usual: &str) -> Option<PathBuf> {
        self.variable(variable)
            .map(PathBuf::from)
            .or_else(|| Some(self.home.as_ref()?.join(usual)))
    }

    pub(crate) fn has_program(&self, name: &str) -> bool {
        let file = format!("{name}{}", std::env::consts::EXE_SUFFIX);
        std::env::split_paths(self.variable("PATH").unwrap_or_default())
            .any(|folder| folder.join(&file).is_file())
    }

    /// In the user's time zone.
    pub(crate) fn today(&self) -> jiff::civil::Date {
        self.now
            .to_zoned_datetime(jiff::tz::TimeZone::system())
            .date()
    }

    pub(crate) fn locale(&self) -> &str {
        let set = ["LC_ALL", "LC_MESSAGES", "LANG"]
            .into_iter()
            .find_map(|key| self.variable(key));
        set.unwrap_or_default()
    }
}
