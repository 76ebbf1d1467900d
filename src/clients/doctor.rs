//! What is wired for each client, what is broken, and how to mend it.

use anyhow::Result;
use serde::Serialize;

use super::git::GitHook;
use super::global::{Home, POLICY, USER_FILES};
use super::wiring::{Piece, WiringTarget};
use super::{CLIENTS, Client, hermes, json_file};
use crate::model::config::Config;
use crate::model::layout;
use crate::project::namespaces::CLIENT_ROOTS;
use crate::project::snapshot::Snapshot;
use crate::project::tree::Tree;
use crate::project::{activity, root};
use crate::text::paths;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Health {
    Fine,
    Caution,
    Broken,
}

#[derive(Debug, Serialize)]
pub(crate) struct Diagnosis {
    pub state: Health,
    pub message: String,
    pub remedy: Option<String>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Examination {
    pub name: &'static str,
    pub connected: bool,
    pub findings: Vec<Diagnosis>,
}

impl Diagnosis {
    fn fine(message: impl Into<String>) -> Self {
        Self {
            state: Health::Fine,
            message: message.into(),
            remedy: None,
        }
    }

    /// The error names the way forward itself.
    fn unreadable(error: &anyhow::Error) -> Self {
        Self {
            state: Health::Broken,
            message: format!("{error:#}"),
            remedy: None,
        }
    }

    pub(super) fn caution(message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self {
            state: Health::Caution,
            message: message.into(),
            remedy: Some(remedy.into()),
        }
    }

    pub(super) fn broken(message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self {
            state: Health::Broken,
            ..Self::caution(message, remedy)
        }
    }
}

/// The project itself, each client, then git.
pub(crate) fn examine(snapshot: &Snapshot<'_>) -> Vec<Examination> {
    let mut all: Vec<Examination> = CLIENTS
        .iter()
        .map(|client| Examination::or_failure(client.name, client.examine(snapshot)))
        .collect();
    all.push(Examination::or_failure("git", git(snapshot)));

    let needs_binary = all.iter().any(|examination| examination.connected);
    let findings =
        project(snapshot, needs_binary).unwrap_or_else(|error| vec![Diagnosis::unreadable(&error)]);
    all.insert(
        0,
        Examination {
            name: "project",
            connected: true,
            findings,
        },
    );
    all
}

impl Examination {
    /// One file that can't be read stops only the examination that needs it.
    fn or_failure(name: &'static str, outcome: Result<Self>) -> Self {
        outcome.unwrap_or_else(|error| Self {
            name,
            connected: false,
            findings: vec![Diagnosis::unreadable(&error)],
        })
    }
}

fn project(snapshot: &Snapshot<'_>, needs_binary: bool) -> Result<Vec<Diagnosis>> {
    let (tree, mut findings) = (snapshot.tree, Vec::new());
    if snapshot.environment.has_program("harness") {
        findings.push(Diagnosis::fine("`harness` is on PATH"));
    } else {
        let report = if needs_binary {
            Diagnosis::broken
        } else {
            Diagnosis::caution
        };
        findings.push(report(
            "`harness` is not on PATH, so no hook runs",
            "add the binary's folder to PATH",
        ));
    }
    if let Err(cause) = tree.toml::<Config>(layout::CONFIG) {
        findings.push(Diagnosis::broken(
            format!("{cause:#}"),
            "until then, hooks block nothing",
        ));
    }
    if !tree
        .text(layout::AGENTS)?
        .is_some_and(|text| text.contains(layout::QUEST))
    {
        findings.push(Diagnosis::broken(
            "AGENTS.md does not point to Quest.md",
            "run `harness init`",
        ));
    } else if tree
        .meta(layout::AGENTS)
        .is_ok_and(|meta| meta.size > 32 * 1024)
    {
        findings.push(Diagnosis::caution(
            "AGENTS.md is past 32 KiB, where some clients cut it",
            "move detail into skills",
        ));
    }
    let mut links: Vec<String> = layout::INSTRUCTION_FILES.map(str::to_owned).into();
    for root in CLIENT_ROOTS {
        links.extend(
            tree.names(root)?
                .iter()
                .map(|name| paths::child(root, name))
                .chain([root.to_owned()]),
        );
    }
    if let Ok(home) = Home::of(snapshot.environment) {
        links.extend(USER_FILES.iter().map(|(_, file)| home.path(file)));
        if !tree.is_file(&home.path(POLICY)) && home.has_connected_client(tree)? {
            findings.push(Diagnosis::broken(
                format!("~/{POLICY} is missing, and clients point to it"),
                "run `harness connect --global`",
            ));
        }
    }
    for link in links
        .iter()
        .filter(|path| tree.exists(path) && tree.kind(path).is_none())
    {
        findings.push(Diagnosis::broken(
            format!("{link} is a dead link"),
            "run `harness sync`, or remove it",
        ));
    }
    Ok(findings)
}

fn git(snapshot: &Snapshot<'_>) -> Result<Examination> {
    let hook = match GitHook::find(snapshot)? {
        Some(hook) if hook.is_connected(snapshot)? => Some(hook),
        _ => None,
    };
    let finding = hook
        .as_ref()
        .map(|hook| match snapshot.tree.meta(&hook.path) {
            Ok(meta) if meta.mode & 0o100 == 0 && cfg!(unix) => Diagnosis::broken(
                "the pre-commit hook is not executable",
                "run `harness connect git`",
            ),
            _ => Diagnosis::fine("the pre-commit hook syncs the indexes"),
        });
    Ok(Examination {
        name: "git",
        connected: hook.is_some(),
        findings: finding.into_iter().collect(),
    })
}

fn is_in_place(tree: &dyn Tree, piece: &Piece) -> Result<bool> {
    let Some(text) = tree.text(piece.path())? else {
        return Ok(false);
    };
    Ok(match piece {
        Piece::Region(_, region, _) => region.find(&text).is_ok_and(|found| found.is_some()),
        _ => json_file::mentions_us(&text) || text.contains("harness connect "),
    })
}

impl Client {
    fn examine(&self, snapshot: &Snapshot<'_>) -> Result<Examination> {
        let pieces = |private| (self.pieces)(&WiringTarget { snapshot, private });
        let mut connected = self.name == hermes::CLIENT.name && hermes::has_hooks(snapshot)?;
        for piece in [true, false].into_iter().flat_map(pieces) {
            connected |= is_in_place(snapshot.tree, &piece)?;
        }
        let reconnect = format!("run `harness connect {}`", self.name);
        let mut findings = Vec::new();
        if !connected {
            findings.extend(
                self.is_in_use(snapshot).then(|| {
                    Diagnosis::caution("it is in use here, but not connected", &reconnect)
                }),
            );
            return Ok(Examination {
                name: self.name,
                connected,
                findings,
            });
        }

        for piece in pieces(root::is_private(snapshot.root, snapshot.tree)?) {
            let path = piece.path();
            let fault = match &piece {
                Piece::Json(_, entries) => {
                    match json_file::value(&snapshot.tree.text(path)?.unwrap_or_default()) {
                        Ok(settings) => Some(json_file::missing_hooks(&settings, entries))
                            .filter(|missing| !missing.is_empty())
                            .map(|missing| {
                                format!("{path} lacks our hooks for {}", missing.join(", "))
                            }),
                        Err(cause) => Some(format!("{path}: {cause}")),
                    }
                }
                _ => (!is_in_place(snapshot.tree, &piece)?)
                    .then(|| format!("{path} lacks our lines")),
            };
            findings.push(fault.map_or_else(
                || Diagnosis::fine(format!("wired in {path}")),
                |it| Diagnosis::broken(it, &reconnect),
            ));
        }
        match (self.diagnose)(snapshot) {
            Ok(more) => findings.extend(more),
            Err(error) => findings.push(Diagnosis::unreadable(&error)),
        }
        let seen = activity::of(snapshot.root, self.name);
        findings.push(Diagnosis::fine(match seen.last_ran {
            Some(time) => format!("a hook last ran at {}", time.strftime("%F %R UTC")),
            None => "no hook has run yet".to_owned(),
        }));
        if let Some((time, cause)) = seen.last_failure {
            let message = format!(
                "a hook failed at {}, and let the call through: {cause}",
                time.strftime("%F %R UTC")
            );
            findings.push(Diagnosis::caution(
                message,
                "mend that if it still holds; this note goes after a week",
            ));
        }
        Ok(Examination {
            name: self.name,
            connected,
            findings,
        })
    }
}
