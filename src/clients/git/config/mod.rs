//! Our job in the configuration file of lefthook, pre-commit or prek.

mod job;
pub(super) mod json;
mod toml;
mod yaml;

use anyhow::{Context, Result, anyhow, bail};
use serde_json::Value;

use self::job::Job;
pub(super) use self::job::Schema;
use crate::change::plan::Plan;
use crate::clients::shared::json_file;
use crate::project::tree::Tree;
use crate::text::{self, lines, paths};

/// In the name of lefthook's file for one machine's settings.
pub(super) const LOCAL_LEFTHOOK: &str = "lefthook-local";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct ConfigFile {
    pub path: String,
    pub schema: Schema,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Syntax {
    Yaml,
    Toml,
    Json,
}

impl ConfigFile {
    pub(super) fn serves(&self, tree: &dyn Tree, project: &str) -> Result<bool> {
        let text = tree.text(&self.path)?.unwrap_or_default();
        let forms = Job::forms(self.schema, project)?;

        // A file that does not name us need not be valid.
        if !forms.iter().any(|job| text.contains(&job.name)) {
            return Ok(false);
        }

        let settings = self.syntax().parse(&text).context(self.path.clone())?;
        Ok(forms.iter().any(|job| job.position_in(&settings).is_some()))
    }

    /// A job with our name stays as it is, since the user may have adjusted it.
    pub(super) fn add(&self, plan: &mut Plan<'_>, project: &str) -> Result<()> {
        if self.serves(plan.tree(), project)? {
            return Ok(());
        }

        let syntax = self.syntax();
        let forms = Job::forms(self.schema, project)?;
        if self.schema == Schema::Lefthook && project.contains('{') {
            bail!("{project}: lefthook would take the `{{` for a placeholder; rename the folder");
        }

        plan.edit(&self.path, |text| {
            let settings = syntax.parse(text)?;

            // Lefthook runs `commands` beside `jobs`, so the usual form does for every file.
            let called_for = forms.iter().find(|job| {
                let can_be_written = syntax == Syntax::Yaml || self.schema == Schema::Framework;
                can_be_written && job.is_called_for(&settings)
            });
            let job = called_for.unwrap_or(&forms[0]);

            syntax.add_exactly(text, job).ok_or_else(|| {
                anyhow!(
                    "we can't add to it and keep its layout; \
                     merge these lines into it, then run `harness connect git` again:\n{}",
                    syntax.example(job).trim()
                )
            })
        })
    }

    pub(super) fn remove(&self, plan: &mut Plan<'_>, project: &str) -> Result<()> {
        if !self.serves(plan.tree(), project)? {
            return Ok(());
        }

        let syntax = self.syntax();
        let forms = Job::forms(self.schema, project)?;
        let text = plan.tree().text(&self.path)?.unwrap_or_default();

        match forms
            .iter()
            .find_map(|job| syntax.remove_exactly(&text, job))
        {
            Some(rest) if rest.is_empty() && self.is_local() => plan.remove(&self.path)?,
            Some(rest) => plan.edit(&self.path, |_| Ok(rest))?,
            None => plan.note(format!(
                "{}: `{}` is not as we write it, so it stays; remove it yourself",
                self.path, forms[0].name
            )),
        }
        Ok(())
    }

    fn is_local(&self) -> bool {
        paths::file_name(&self.path).contains(LOCAL_LEFTHOOK)
    }

    fn syntax(&self) -> Syntax {
        match self.path.rsplit('.').next() {
            Some("toml") => Syntax::Toml,
            Some("json" | "jsonc") => Syntax::Json,
            _ => Syntax::Yaml,
        }
    }
}

impl Syntax {
    fn parse(self, source: &str) -> Result<Value> {
        match self {
            Self::Json => json_file::parse(source),
            Self::Toml => ::toml::from_str(source)
                .map_err(|error| anyhow!("it is not valid TOML ({}); correct it", error.message())),
            Self::Yaml => match text::yaml::parse(&terminated(source)) {
                Ok(settings) => Ok(settings),
                Err(error) => bail!("line {}: {}; correct it", error.line, error.message),
            },
        }
    }

    /// `None` unless the result says just one thing more, and can be turned back into `text`.
    fn add_exactly(self, text: &str, job: &Job) -> Option<String> {
        let whole = terminated(text);
        let added = match self {
            Self::Yaml => yaml::add(&whole, job),
            Self::Json => json::add(&whole, job.keys, &job.name, &job.value)?,
            Self::Toml => format!("{whole}{}", toml::tables(job, &whole)?),
        };
        let added = ending_like(text, added);

        let expected = job.added_to(self.parse(text).ok()?)?;
        let is_right = self.parse(&added).ok()? == expected;
        // JSON has no way to mark the objects that we add, so one that was empty goes with them.
        let is_reversible = self == Self::Json || self.remove(&added, job)? == text;
        (is_right && is_reversible).then_some(added)
    }

    /// `None` unless the result lacks the job as we write it, and nothing else.
    fn remove_exactly(self, text: &str, job: &Job) -> Option<String> {
        let rest = self.remove(text, job)?;
        let restored = job.added_to(self.parse(&rest).ok()?)?;

        // The user may have put members after ours.
        let mut settings = self.parse(text).ok()?;
        let position = job.position_in(&settings)?;
        let pointer = format!("/{}", job.keys.join("/"));
        if let Value::Array(members) = settings.pointer_mut(&pointer)? {
            members[position..].rotate_left(1);
        }

        (restored == settings).then_some(rest)
    }

    fn remove(self, text: &str, job: &Job) -> Option<String> {
        let whole = terminated(text);
        let position = job.position_in(&self.parse(text).ok()?)?;

        let rest = match self {
            Self::Yaml => yaml::remove(&whole, job, position)?,
            Self::Json => json::remove_and_prune(&whole, job.keys, &job.name)?,
            Self::Toml => toml::remove(&whole, job, position)?,
        };
        Some(ending_like(text, rest))
    }

    fn example(self, job: &Job) -> String {
        match self {
            Self::Yaml => yaml::add("", job),
            Self::Json => format!("{:#}", job.alone()),
            Self::Toml => toml::tables(job, "").unwrap_or_default(),
        }
    }
}

fn terminated(text: &str) -> String {
    if text.is_empty() || lines::is_terminated(text) {
        text.to_owned()
    } else {
        [text, lines::ending(text)].concat()
    }
}

/// `changed` without a final line ending, if `original` has none.
fn ending_like(original: &str, changed: String) -> String {
    if original.is_empty() || lines::is_terminated(original) {
        return changed;
    }

    let rest = changed.strip_suffix(lines::ending(original));
    rest.unwrap_or(&changed).to_owned()
}
