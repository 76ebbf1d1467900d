//! The checks that are made for every client.

use anyhow::Result;

use super::worktree;
use crate::clients::client::Client;
use crate::clients::shared::binary::{self, Binary, DEPENDENCY_LINK};
use crate::clients::shared::diagnosis::Diagnosis;
use crate::clients::shared::json_file::{self, JsonSetting};
use crate::clients::shared::own_file::FileAuthor;
use crate::clients::shared::piece::{Piece, PieceContent, WiringTarget};
use crate::clients::shared::renewal;
use crate::clients::stealth::{self, Obstacle, StealthWiring};
use crate::clients::wiring;
use crate::project::activity;
use crate::project::exclude::Exclude;
use crate::project::root;
use crate::project::snapshot::Snapshot;
use crate::project::tree::Tree;

const TIME_FORMAT: &str = "%F %R UTC";

/// Whether any of its wiring is in place.
pub(super) fn is_connected(client: &Client, snapshot: &Snapshot<'_>) -> Result<bool> {
    let mut is_connected = match &client.user_files.hooks {
        Some(hooks) => (hooks.are_in_place)(snapshot)?,
        None => false,
    };

    // Every piece is looked at, so that one that can't be read is reported.
    for piece in wiring::pieces_of_every_mode(client, snapshot) {
        is_connected |= is_in_place(snapshot.tree, &piece)?;
    }

    Ok(is_connected)
}

pub(super) fn diagnose_unconnected(client: &Client, snapshot: &Snapshot<'_>) -> Vec<Diagnosis> {
    if !client.is_in_use(snapshot) {
        return Vec::new();
    }

    if let Ok(Some(StealthWiring::Impossible(obstacle))) = stealth_wiring(client, snapshot) {
        return vec![diagnose_obstacle(obstacle)];
    }

    vec![Diagnosis::caution(
        "it is in use here, but not connected",
        advice_to_connect(client),
    )]
}

pub(super) fn diagnose_connected(
    client: &Client,
    snapshot: &Snapshot<'_>,
) -> Result<Vec<Diagnosis>> {
    let private = root::is_private(snapshot.root, snapshot.tree)?;
    let pieces = match stealth_wiring(client, snapshot)? {
        None => (client.pieces)(&WiringTarget::new(snapshot, private)),
        Some(StealthWiring::Possible(pieces)) => pieces,
        // Its hooks are in the user's own files.
        Some(StealthWiring::Impossible(_)) if client.user_files.hooks.is_some() => Vec::new(),
        Some(StealthWiring::Impossible(obstacle)) => return Ok(vec![diagnose_obstacle(obstacle)]),
    };

    let mut findings = Vec::new();
    for piece in pieces {
        findings.push(diagnose_piece(client, snapshot, &piece)?);

        if let Some(folder) = worktree::folder_to_check(snapshot, &piece)
            && !is_in_place(&folder, &piece)?
        {
            findings.push(worktree::missing_hooks(snapshot, &piece));
        }
    }

    match (client.diagnose)(snapshot) {
        Ok(own) => findings.extend(own),
        Err(error) => findings.push(Diagnosis::unreadable(&error)),
    }

    findings.extend(describe_activity(client, snapshot));
    Ok(findings)
}

/// `None` unless the harness is stealth.
fn stealth_wiring(client: &Client, snapshot: &Snapshot<'_>) -> Result<Option<StealthWiring>> {
    Exclude::of_stealth(snapshot.root, snapshot.tree)
        .map(|exclude| stealth::wiring_of(client, snapshot, &exclude))
        .transpose()
}

fn diagnose_obstacle(Obstacle { cause, remedy }: Obstacle) -> Diagnosis {
    Diagnosis::caution(format!("it can't be wired in stealth: {cause}"), remedy)
}

fn advice_to_connect(client: &Client) -> String {
    format!("run `harness connect {}`", client.name)
}

fn is_in_place(tree: &dyn Tree, piece: &Piece) -> Result<bool> {
    let Some(text) = tree.text(piece.path)? else {
        return Ok(false);
    };

    Ok(match &piece.content {
        PieceContent::Region { region, .. } => matches!(region.find(&text), Ok(Some(_))),
        PieceContent::Json(_) | PieceContent::WholeFile(_) => {
            json_file::mentions_us(&text) || text.contains("harness connect ")
        }
    })
}

fn diagnose_piece(client: &Client, snapshot: &Snapshot<'_>, piece: &Piece) -> Result<Diagnosis> {
    let path = piece.path;
    let text = snapshot.tree.text(path)?.unwrap_or_default();
    let remedy = advice_to_connect(client);

    let fault = match &piece.content {
        PieceContent::Json(entries) => fault_in_settings(path, &text, entries, remedy)
            .or_else(|| fault_in_binary(client, snapshot, path, &text)),
        _ if !is_in_place(snapshot.tree, piece)? => {
            Some(Diagnosis::broken(format!("{path} lacks our lines"), remedy))
        }
        PieceContent::WholeFile(ours) => fault_in_own_file(path, ours.author_of(&text), remedy),
        PieceContent::Region { .. } => None,
    };

    Ok(fault.unwrap_or_else(|| Diagnosis::fine(format!("wired in {}", snapshot.openable(path)))))
}

/// The npm dependency may have come or gone since the hooks were written.
fn fault_in_binary(
    client: &Client,
    snapshot: &Snapshot<'_>,
    path: &str,
    text: &str,
) -> Option<Diagnosis> {
    let name = client.name;
    let reconnect = format!("run `harness disconnect {name}`, then `harness connect {name}`");

    match (Binary::called_in(text), Binary::for_project(snapshot.tree)) {
        (Binary::Dependency, Binary::OnPath) => Some(Diagnosis::broken(
            format!("the hooks in {path} call {DEPENDENCY_LINK}, which is not installed"),
            format!("install the project's npm dependencies, or {reconnect}"),
        )),
        (Binary::OnPath, Binary::Dependency) if !binary::is_on_path(snapshot.environment) => {
            Some(Diagnosis::broken(
                format!("the hooks in {path} look for `harness` on PATH, not in node_modules"),
                reconnect,
            ))
        }
        _ => None,
    }
}

fn fault_in_own_file(path: &str, author: FileAuthor, remedy: String) -> Option<Diagnosis> {
    match author {
        FileAuthor::ThisVersion => None,
        FileAuthor::EarlierVersion => Some(Diagnosis::caution(
            format!("{path} is from an earlier version of harness"),
            remedy,
        )),
        FileAuthor::Edited | FileAuthor::Foreign => Some(Diagnosis::caution(
            format!("{path} differs from this version's, so it may lack some of what that does"),
            format!("unless you need your changes, delete it and {remedy}"),
        )),
    }
}

fn fault_in_settings(
    path: &str,
    text: &str,
    entries: &[JsonSetting],
    remedy: String,
) -> Option<Diagnosis> {
    let settings = match json_file::parse(text) {
        Ok(settings) => settings,
        Err(cause) => return Some(Diagnosis::broken(format!("{path}: {cause}"), remedy)),
    };

    let missing: Vec<&str> = entries
        .iter()
        .filter_map(|entry| entry.missing_hook(&settings))
        .collect();
    let lack = format!("{path} lacks our hooks for {}", missing.join(", "));
    if missing.iter().any(|event| !renewal::is_new(event, entries)) {
        return Some(Diagnosis::broken(lack, remedy));
    }

    // What worked with the earlier version is no failure now.
    if !renewal::is_due(text, entries).unwrap_or_default() {
        return (!missing.is_empty()).then(|| Diagnosis::caution(lack, remedy));
    }

    let outdated = format!("the hooks in {path} are from an earlier version of harness");
    Some(match renewal::released(entries)?.fault {
        Some(fault) => Diagnosis::broken(format!("{outdated}: {fault}"), remedy),
        None => Diagnosis::caution(
            format!("{outdated}: they miss some events or tools, and may fail on Windows"),
            remedy,
        ),
    })
}

pub(super) fn describe_activity(client: &Client, snapshot: &Snapshot<'_>) -> Vec<Diagnosis> {
    let activity = activity::load(snapshot.root, client.name);
    let last_run = match activity.last_ran {
        Some(time) => format!("a hook last ran at {}", time.strftime(TIME_FORMAT)),
        None => "no hook has run yet".to_owned(),
    };
    let mut findings = vec![Diagnosis::fine(last_run)];

    if let Some(failure) = activity.last_failure {
        let time = failure.time.strftime(TIME_FORMAT);
        let cause = failure.cause;
        findings.push(Diagnosis::caution(
            format!("a hook failed at {time}, and let the call through: {cause}"),
            "mend that if it still holds; this note goes after a week",
        ));
    }

    findings
}
