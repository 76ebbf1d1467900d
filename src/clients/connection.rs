//! Connecting clients and git to a project by name, and disconnecting them.

use anyhow::{Context, Result};

use super::client::Client;
use super::git::drivers::MergeDrivers;
use super::git::{self, GitHook};
use super::inventory::Inventory;
use super::registry::{self, CLIENTS};
use super::shared::piece::WiringTarget;
use super::stealth::{self, StealthWiring};
use super::{wiring, wiring_notes};
use crate::change::plan::Plan;
use crate::project::exclude::Exclude;
use crate::project::snapshot::Snapshot;

pub(crate) const GIT: &str = git::NAME;
/// All that can be connected: each client, then git.
pub(crate) const NAMES: [&str; CLIENTS.len() + 1] = {
    let mut names = [git::NAME; CLIENTS.len() + 1];
    let mut index = 0;
    while index < CLIENTS.len() {
        names[index] = CLIENTS[index].name;
        index += 1;
    }
    names
};

/// Something that the user may choose to connect.
pub(crate) struct ConnectionChoice {
    pub name: &'static str,
    pub title: &'static str,
    pub is_in_use: bool,
}

/// What there is to connect in this project.
pub(crate) fn offers(snapshot: &Snapshot<'_>) -> Vec<ConnectionChoice> {
    let inventory = Inventory::of(snapshot);
    let mut offers = Vec::new();

    for client in registry::with_hooks() {
        offers.push(ConnectionChoice {
            name: client.name,
            title: client.title,
            is_in_use: client.is_in_use(snapshot) || inventory.shows_use_of(&client.reader()),
        });
    }

    if matches!(GitHook::find(snapshot), Ok(Some(hook)) if hook.can_connect(snapshot.tree)) {
        offers.push(ConnectionChoice {
            name: git::NAME,
            title: snapshot.environment.message_language.message("offer-git"),
            is_in_use: true,
        });
    }

    offers
}

/// `names` are among [`NAMES`]. `private` says that git ignores the harness.
pub(crate) fn plan_connecting(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    names: &[String],
    private: bool,
) -> Result<()> {
    for name in names {
        if let Some(client) = registry::find(name) {
            connect_client(client, snapshot, plan, private)?;
        } else if name == git::NAME {
            connect_git(snapshot, plan)?;
        }
    }

    if !names.is_empty() {
        wiring_notes::about_binary(snapshot, plan);
    }
    Ok(())
}

/// Replaces an earlier version's wiring, in the files that have it.
pub(crate) fn plan_renewing(snapshot: &Snapshot<'_>, plan: &mut Plan<'_>) {
    for client in registry::with_hooks() {
        // One client's unreadable settings must not hold up the rest.
        if let Err(error) = renew_client(client, snapshot, plan) {
            plan.note(format!(
                "any old wiring of {} stays: {error:#}",
                client.title
            ));
        }
    }
}

/// Git's wiring names each project, so one that is made later joins it.
pub(crate) fn plan_joining_git(snapshot: &Snapshot<'_>, plan: &mut Plan<'_>) {
    let Ok(Some(drivers)) = MergeDrivers::find(snapshot.root) else {
        return;
    };
    if !drivers.serve_only_others(plan.tree()) {
        return;
    }

    // Nobody asked for this, so a hook that can't be edited must not stop the rest.
    let mut joined = plan.clone();
    match connect_git(snapshot, &mut joined) {
        Ok(()) => {
            *plan = joined;
            plan.note("git is connected to this harness too, as to the others of this repository");
        }
        Err(error) => plan.note(format!("git is not connected to this harness: {error:#}")),
    }
}

fn connect_git(snapshot: &Snapshot<'_>, plan: &mut Plan<'_>) -> Result<()> {
    GitHook::find(snapshot)?
        .context("this project is not in a git repository; run `git init` first")?
        .connect(plan)?;

    if let Some(drivers) = MergeDrivers::find(snapshot.root)? {
        drivers.connect(plan)?;
    }
    Ok(())
}

/// Those of [`NAMES`] that have any wiring in this project.
pub(crate) fn wired(snapshot: &Snapshot<'_>) -> Vec<String> {
    NAMES
        .into_iter()
        .filter(|name| is_wired(snapshot, name))
        .map(str::to_owned)
        .collect()
}

/// If `plan` leaves the harness stealth, says which of the clients in use can't be wired.
pub(crate) fn note_stealth_obstacles(snapshot: &Snapshot<'_>, plan: &mut Plan<'_>) -> Result<()> {
    let planned = plan.clone();
    let Some(exclude) = Exclude::of_stealth(snapshot.root, &planned) else {
        return Ok(());
    };
    let after = snapshot.after(&planned)?;

    for client in registry::all().filter(|client| client.is_in_use(snapshot)) {
        // A file that can't be read matters only to `connect`, which says so.
        if let Ok(StealthWiring::Impossible(obstacle)) =
            stealth::wiring_of(client, &after, &exclude)
        {
            plan.note(obstacle.describe(client));
        }
    }

    Ok(())
}

pub(crate) fn plan_disconnecting<T: AsRef<str>>(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    names: &[T],
) -> Result<()> {
    for name in names.iter().map(AsRef::as_ref) {
        if let Some(client) = registry::find(name) {
            wiring::disconnect(client, snapshot, plan)?;
            wiring_notes::after_disconnecting(client, snapshot, plan);
        } else if name == git::NAME {
            if let Some(drivers) = MergeDrivers::find(snapshot.root)? {
                drivers.disconnect(plan)?;
            }
            match GitHook::find(snapshot) {
                Ok(Some(hook)) => hook.disconnect(plan)?,
                Ok(None) => {}
                Err(refusal) if names.len() == 1 => return Err(refusal),
                // The clients can be disconnected though git won't answer.
                Err(refusal) => plan.note(format!("any git hook of ours stays: {refusal:#}")),
            }
        }
    }

    Ok(())
}

fn renew_client(client: &Client, snapshot: &Snapshot<'_>, plan: &mut Plan<'_>) -> Result<()> {
    let pieces = match Exclude::of_stealth(snapshot.root, snapshot.tree) {
        None => wiring::pieces_of_every_mode(client, snapshot),
        Some(exclude) => match stealth::wiring_of(client, snapshot, &exclude)? {
            StealthWiring::Possible(pieces) => pieces,
            StealthWiring::Impossible(obstacle) if is_wired(snapshot, client.name) => {
                plan.note(obstacle.describe(client));
                Vec::new()
            }
            StealthWiring::Impossible(_) => Vec::new(),
        },
    };

    pieces
        .iter()
        .try_for_each(|piece| wiring::renew(plan, piece))
}

fn is_wired(snapshot: &Snapshot<'_>, name: &str) -> bool {
    let mut trial = Plan::new(snapshot.tree);

    plan_disconnecting(snapshot, &mut trial, &[name]).is_ok() && !trial.is_empty()
}

fn connect_client(
    client: &Client,
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    private: bool,
) -> Result<()> {
    let title = client.title;

    let language = snapshot.environment.message_language;

    // The pieces depend on files that this same plan may be making.
    let planned = plan.clone();
    let after = snapshot.after(&planned)?;
    if let Some(exclude) = Exclude::of_stealth(snapshot.root, &planned) {
        let pieces = match stealth::wiring_of(client, &after, &exclude)? {
            StealthWiring::Possible(pieces) => pieces,
            StealthWiring::Impossible(obstacle) => {
                plan.note(obstacle.describe(client));
                return Ok(());
            }
        };

        wiring::connect(client, &after, &pieces, plan)?;
        for piece in &pieces {
            plan.hide(&exclude, piece.path)?;
        }
        wiring_notes::after_connecting(client, &after, &pieces, plan);
    } else {
        let pieces = (client.pieces)(&WiringTarget::new(&after, private));
        wiring::connect(client, &after, &pieces, plan)?;
        wiring_notes::after_connecting(client, &after, &pieces, plan);
        if client.hooks.is_none() {
            plan.note(language.message_with("client-needs-nothing", &[("client", title)]));
        }
    }

    if let Some(step) = client.next_step {
        let values = [("client", title), ("step", language.message(step))];
        plan.note(language.message_with("client-step", &values));
    }

    Ok(())
}
