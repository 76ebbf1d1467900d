//! What a client loads differently once it is connected or disconnected, said to the user.

use super::client::Client;
use super::shared::binary::{self, Binary};
use super::shared::piece::{Piece, PieceContent};
use super::shared::pointer::{self, IMPORT_REGION, UsersRules};
use super::wiring;
use crate::change::plan::Plan;
use crate::model::layout;
use crate::project::snapshot::Snapshot;

/// `pieces` are those that `plan` has put in.
pub(super) fn after_connecting(
    client: &Client,
    snapshot: &Snapshot<'_>,
    pieces: &[Piece],
    plan: &mut Plan<'_>,
) {
    let language = snapshot.environment.message_language;
    let pointers: Vec<&Piece> = pieces
        .iter()
        .filter(|piece| piece.is_optional && matches!(piece.content, PieceContent::Region { .. }))
        .collect();

    if let Some(file) = client.instruction_file
        && pointers.is_empty()
        && !plan.tree().exists(file)
        && snapshot.tree.exists(layout::AGENTS)
        && loads_agents_file(client, snapshot)
    {
        let values = [("client", client.title), ("file", file)];
        plan.note(language.message_with("no-pointer-needed", &values));
    }

    for piece in pointers {
        if let Some(cut) = client.reading.cut
            && let Ok(Some(text)) = plan.tree().text(piece.path)
            && cut.size_of(&text) > cut.size
        {
            let values = [("client", client.title), ("file", piece.path)];
            plan.note(language.message_with("pointer-past-cut", &values));
        }
    }
}

/// The user may have written into AGENTS.md since we imported it.
pub(super) fn after_disconnecting(client: &Client, snapshot: &Snapshot<'_>, plan: &mut Plan<'_>) {
    let tree = snapshot.tree;
    let pieces = wiring::pieces_of_every_mode(client, snapshot);
    let importing = pieces
        .iter()
        .find(|piece| piece.is_optional && pointer::has_region(tree, piece.path, IMPORT_REGION));

    if let Some(piece) = importing
        && pointer::has_users_agents_file(tree)
        && !loads_agents_file(client, snapshot)
    {
        let language = snapshot.environment.message_language;
        let values = [("client", client.title), ("file", piece.path)];
        plan.note(language.message_with("import-goes", &values));
    }
}

/// `npx harness connect` succeeds, though what it connects may find no `harness`.
pub(super) fn about_binary(snapshot: &Snapshot<'_>, plan: &mut Plan<'_>) {
    if !binary::is_only_in_node_modules(snapshot.environment) {
        return;
    }

    let language = snapshot.environment.message_language;
    let cause = language.message(match Binary::for_project(snapshot.tree) {
        Binary::Dependency => "only-a-dependency",
        Binary::OnPath => "only-in-node-modules",
    });
    plan.note(format!("{cause}; {}", language.message("install-globally")));
}

fn loads_agents_file(client: &Client, snapshot: &Snapshot<'_>) -> bool {
    let user_folder = client.user_folder(snapshot.environment);

    UsersRules::of(snapshot, client.name).lead_to_agents_file(client.own_rules, user_folder)
}
