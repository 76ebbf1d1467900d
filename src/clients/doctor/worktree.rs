//! Whether a client that starts in a linked worktree finds the hooks of the main checkout.

use crate::clients::claude;
use crate::clients::shared::diagnosis::Diagnosis;
use crate::clients::shared::piece::{Piece, PieceContent};
use crate::project::disk::Disk;
use crate::project::root;
use crate::project::snapshot::Snapshot;

/// The worktree's own files, if `piece` holds hooks that the client looks for among them.
pub(super) fn folder_to_check(snapshot: &Snapshot<'_>, piece: &Piece) -> Option<Disk> {
    let holds_hooks = !matches!(piece.content, PieceContent::Region { .. });
    let is_due = snapshot.is_lent() && holds_hooks && !claude::serves_worktrees(snapshot, piece);

    is_due.then(|| Disk::loose(snapshot.work_root))
}

pub(super) fn missing_hooks(snapshot: &Snapshot<'_>, piece: &Piece) -> Diagnosis {
    let way = if root::is_stealth(snapshot.root) {
        "copy"
    } else {
        "commit or copy"
    };

    Diagnosis::caution(
        format!(
            "this worktree's {} lacks our hooks, so they may not run here",
            piece.path
        ),
        format!("{way} {}", snapshot.openable(piece.path)),
    )
}
