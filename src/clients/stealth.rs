//! Wiring a client without a change that git would show.

use anyhow::Result;

use super::client::Client;
use super::shared::piece::{Piece, WiringTarget};
use super::wiring;
use crate::change::plan::Plan;
use crate::change::stealth::Exposure;
use crate::model::layout;
use crate::project::exclude::Exclude;
use crate::project::snapshot::Snapshot;
use crate::project::tree::Tree;

/// What stealth leaves of a client's wiring.
pub(super) enum StealthWiring {
    /// The pieces that git won't show. The client works without the others.
    Possible(Vec<Piece>),
    Impossible(Obstacle),
}

pub(super) struct Obstacle {
    pub cause: String,
    pub remedy: String,
}

impl Obstacle {
    pub(super) fn describe(&self, client: &Client) -> String {
        let Self { cause, remedy } = self;

        format!(
            "{} can't be wired in stealth: {cause}; {remedy}",
            client.title
        )
    }
}

pub(super) fn wiring_of(
    client: &Client,
    snapshot: &Snapshot<'_>,
    exclude: &Exclude,
) -> Result<StealthWiring> {
    let tree = snapshot.tree;
    let mut possible = Vec::new();

    for piece in (client.pieces)(&WiringTarget::stealth(snapshot)) {
        match exposure_of(&piece, tree, exclude)? {
            None => possible.push(piece),
            Some(_) if piece.is_optional => log::debug!("{} is done without", piece.path),
            Some(Exposure { path, cause }) => {
                return Ok(StealthWiring::Impossible(Obstacle {
                    cause: format!("it needs our lines in {path}, but {cause}"),
                    remedy: "tell it to read Quest.md, and it works without hooks".into(),
                }));
            }
        }
    }

    let agents = tree.text(layout::AGENTS).unwrap_or_default();
    if possible.is_empty() && !agents.is_some_and(|text| text.contains(layout::QUEST)) {
        return Ok(StealthWiring::Impossible(Obstacle {
            cause: "it has no local settings, and AGENTS.md is left alone".into(),
            remedy: format!(
                "wire it for all your projects with `harness connect {} --global`",
                client.name
            ),
        }));
    }

    Ok(StealthWiring::Possible(possible))
}

/// What git would show if `piece` were put in.
fn exposure_of(piece: &Piece, tree: &dyn Tree, exclude: &Exclude) -> Result<Option<Exposure>> {
    let mut trial = Plan::new(tree);

    // A tracked file that we can't even edit must not stop the other clients.
    if let Err(error) = wiring::put_in(&mut trial, piece) {
        trial.write(piece.path, "").map_err(|_| error)?;
    }

    Ok(trial.exposures(exclude)?.into_iter().next())
}
