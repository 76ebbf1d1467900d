//! The clock, the variables and the folders of this run: read once, then passed in.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::{Context, Result};
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;

use super::words::Language;

/// The first of these that is set decides.
const LOCALE_VARIABLES: [&str; 3] = ["LC_ALL", "LC_MESSAGES", "LANG"];

/// All that a command may know of the process that it runs in.
#[derive(Clone, Debug)]
pub(crate) struct Environment {
    pub cwd: PathBuf,
    pub home: Option<PathBuf>,
    /// The time that dates and idle periods go by. `HARNESS_NOW` sets it.
    pub now: Timestamp,
    /// The real time, to compare with file times.
    pub started: SystemTime,
    /// The language of questions and hints. It is English until a command chooses another.
    pub message_language: Language,
    /// Those that are valid UTF-8 and not empty.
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
            Some(text) => parse_now(text)?,
            None => Timestamp::now(),
        };
        // Windows gives the folder as it was typed: in any case, shortened, or through a junction.
        let cwd = std::env::current_dir()
            .and_then(|cwd| {
                if cfg!(windows) {
                    dunce::canonicalize(cwd)
                } else {
                    Ok(cwd)
                }
            })
            .context("the working folder is gone or unreadable; change to another")?;

        Ok(Self {
            cwd,
            home: std::env::home_dir(),
            now,
            started: SystemTime::now(),
            message_language: Language::En,
            variables,
        })
    }

    pub(crate) fn own_binary(&self) -> Result<PathBuf> {
        std::env::current_exe().context("cannot find the running `harness` binary; reinstall it")
    }

    pub(crate) fn variable(&self, name: &str) -> Option<&str> {
        if cfg!(windows) {
            // There `PATH` is usually spelt `Path`.
            let found = self
                .variables
                .iter()
                .find(|(key, _)| key.eq_ignore_ascii_case(name));
            return found.map(|(_, value)| value.as_str());
        }

        self.variables.get(name).map(String::as_str)
    }

    /// The rest of the name of each variable whose name starts with `prefix`.
    pub(crate) fn names_after(&self, prefix: &str) -> Vec<&str> {
        let names = self.variables.keys();
        names.filter_map(|name| name.strip_prefix(prefix)).collect()
    }

    /// The folder that `variable` names, else `usual` in the home folder.
    pub(crate) fn folder(&self, variable: &str, usual: &str) -> Option<PathBuf> {
        match self.variable(variable) {
            Some(folder) => Some(PathBuf::from(folder)),
            None => Some(self.home.as_ref()?.join(usual)),
        }
    }

    /// Whether a shell would find an executable called `name`.
    pub(crate) fn has_program(&self, name: &str) -> bool {
        which::which_in(name, self.variable("PATH"), &self.cwd).is_ok()
    }

    /// Every executable called `name` on PATH.
    pub(crate) fn find_programs(&self, name: &str) -> Vec<PathBuf> {
        let found = which::which_in_all(name, self.variable("PATH"), &self.cwd);

        found.into_iter().flatten().collect()
    }

    /// The date in the user's time zone.
    pub(crate) fn today(&self) -> Date {
        self.now.to_zoned_datetime(TimeZone::system()).date()
    }

    /// The language that the locale asks for. As in gettext, the list in `LANGUAGE` comes first,
    /// unless the locale turns translation off.
    pub(crate) fn locale_language(&self) -> Language {
        let locale = LOCALE_VARIABLES
            .into_iter()
            .find_map(|name| self.variable(name));
        if matches!(locale, Some("C" | "POSIX")) {
            return Language::En;
        }

        let preferred = self.variable("LANGUAGE").unwrap_or_default().split(':');
        preferred
            .chain(locale)
            .find_map(Language::of_locale)
            .unwrap_or_default()
    }
}

fn parse_now(text: &str) -> Result<Timestamp> {
    text.parse().ok().with_context(|| {
        format!("HARNESS_NOW: `{text}` is not a time; write it like 2030-01-31T12:00:00Z")
    })
}
