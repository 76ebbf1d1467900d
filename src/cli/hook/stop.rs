//! The one reminder of EVO.md.

use super::Hook;
use crate::model::event::Reply;

/// One edit of the project, or this many commands.
pub(super) const REAL_WORK: usize = 3;

pub(super) fn answer(hook: &mut Hook<'_>, forced: bool) -> Option<Reply> {
    let (snapshot, conversation) = (hook.snapshot, &mut hook.conversation);
    if forced
        || !snapshot.config.memory.remind
        || conversation.reminded_to_evolve
        || conversation.work < REAL_WORK
    {
        return None;
    }
    let path = Some(snapshot.persona(None).ok()?.evolution_path())
        .filter(|path| snapshot.tree.is_file(path))?;
    conversation.reminded_to_evolve = true;
    Some(Reply::Continue(
        snapshot
            .language()
            .format("memory-remind", &[("path", &path)]),
    ))
}
