//! What we add to a hook manager's configuration for one project.

use anyhow::Result;
use serde::Serialize;
use serde_json::Value;
use xxhash_rust::xxh3::xxh3_64;

use crate::clients::git::command::SyncCommand;
use crate::clients::git::repository::HOOK;
use crate::clients::shared::hook_json::to_json;

/// Also the id of the hook that we ship for pre-commit, so a user who has that gets no second one.
const NAME: &str = "harness-sync";

const COMMANDS: &[&str] = &[HOOK, "commands"];
const JOBS: &[&str] = &[HOOK, "jobs"];
const REPOS: &[&str] = &["repos"];

/// Whose words a configuration is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::clients::git) enum Schema {
    Lefthook,
    /// pre-commit and prek.
    Framework,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Container {
    Map,
    List,
}

/// One member of a map or a list.
pub(super) struct Job {
    pub name: String,
    /// The keys that lead to the container.
    pub keys: &'static [&'static str],
    pub container: Container,
    pub value: Value,
    /// JSON pointers to the settings that call for this form instead of the usual one.
    signs: &'static [&'static str],
}

/// Under `commands` the name is the key, and under `jobs` a field.
#[derive(Serialize)]
struct LefthookJob<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    run: &'a str,
}

#[derive(Serialize)]
struct FrameworkRepo<'a> {
    repo: &'static str,
    hooks: [FrameworkHook<'a>; 1],
}

#[derive(Serialize)]
struct FrameworkHook<'a> {
    id: &'a str,
    name: &'a str,
    entry: String,
    language: &'static str,
    always_run: bool,
    pass_filenames: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    stages: Option<[&'static str; 1]>,
}

impl Job {
    /// The forms that the job can take, the usual one first.
    pub(super) fn forms(schema: Schema, project: &str) -> Result<Vec<Self>> {
        let name = name_for(project);
        let script = script_for(project)?;

        Ok(match schema {
            Schema::Lefthook => vec![
                Self::lefthook_command(&name, &script),
                Self::lefthook_job(&name, &script),
            ],
            // Before version 3.2, pre-commit rejects this name of the stage, so it is left out if it can be.
            Schema::Framework => vec![
                Self::framework_hook(&name, &script, None),
                Self {
                    signs: &["/default_stages", "/default_install_hook_types"],
                    ..Self::framework_hook(&name, &script, Some(HOOK))
                },
            ],
        })
    }

    fn lefthook_command(name: &str, run: &str) -> Self {
        Self {
            name: name.to_owned(),
            keys: COMMANDS,
            container: Container::Map,
            value: to_json(LefthookJob { name: None, run }),
            signs: &[],
        }
    }

    fn lefthook_job(name: &str, run: &str) -> Self {
        Self {
            name: name.to_owned(),
            keys: JOBS,
            container: Container::List,
            value: to_json(LefthookJob {
                name: Some(name),
                run,
            }),
            signs: &["/pre-commit/jobs"],
        }
    }

    fn framework_hook(name: &str, script: &str, stage: Option<&'static str>) -> Self {
        let hook = FrameworkHook {
            id: name,
            name,
            entry: format!("sh -c '{}'", script.replace('\'', r"'\''")),
            language: "system",
            always_run: true,
            pass_filenames: false,
            stages: stage.map(|stage| [stage]),
        };

        Self {
            name: name.to_owned(),
            keys: REPOS,
            container: Container::List,
            value: to_json(FrameworkRepo {
                repo: "local",
                hooks: [hook],
            }),
            signs: &[],
        }
    }

    pub(super) fn is_called_for(&self, settings: &Value) -> bool {
        self.signs
            .iter()
            .any(|sign| settings.pointer(sign).is_some())
    }

    fn container_in<'v>(&self, settings: &'v Value) -> &'v Value {
        self.keys.iter().fold(settings, |inner, key| &inner[key])
    }

    /// Where the member with our name stands in the container, whatever else it says.
    pub(super) fn position_in(&self, settings: &Value) -> Option<usize> {
        match self.container_in(settings) {
            Value::Object(members) => members.keys().position(|key| *key == self.name),
            Value::Array(members) => members.iter().position(|member| self.is_named_in(member)),
            _ => None,
        }
    }

    /// `settings` with the job in it. `None` if something else is where its container belongs.
    pub(super) fn added_to(&self, mut settings: Value) -> Option<Value> {
        let mut inner = &mut settings;
        for key in self.keys {
            if !inner.is_null() && !inner.is_object() {
                return None;
            }
            inner = &mut inner[key];
        }

        match (self.container, inner) {
            (Container::List, Value::Array(members)) => members.push(self.value.clone()),
            (Container::List, empty @ Value::Null) => *empty = vec![self.value.clone()].into(),
            (Container::Map, members @ (Value::Null | Value::Object(_))) => {
                members[&self.name] = self.value.clone();
            }
            _ => return None,
        }
        Some(settings)
    }

    /// A configuration with nothing but this job.
    pub(super) fn alone(&self) -> Value {
        self.added_to(Value::Null).unwrap_or_default()
    }

    fn is_named_in(&self, member: &Value) -> bool {
        let mut hooks = member["hooks"].as_array().into_iter().flatten();

        member["name"] == self.name || hooks.any(|hook| hook["id"] == self.name)
    }
}

fn name_for(project: &str) -> String {
    if project == "." {
        return NAME.to_owned();
    }

    let is_plain = |letter: char| letter.is_ascii_alphanumeric();
    let slug = project.replace(|letter| !is_plain(letter), "-");
    if project.split('/').all(|part| part.chars().all(is_plain)) {
        return format!("{NAME}-{slug}");
    }

    // `a/b` and `a-b` need different names.
    format!("{NAME}-{slug}-{:04x}", xxh3_64(project.as_bytes()) as u16)
}

/// It does nothing for a teammate who lacks the tree or the binary.
fn script_for(project: &str) -> Result<String> {
    let SyncCommand { has_tree, sync } = SyncCommand::of(project)?;

    Ok(format!(
        "{has_tree} || exit 0\n\
         PATH=$PATH:node_modules/.bin\n\
         if command -v harness >/dev/null; then\n  \
           {sync}\n\
         else\n  \
           echo \"note: harness is not on PATH, so no index was synced\"\n\
         fi"
    ))
}
