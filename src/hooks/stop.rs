//! When the agent is about to stop: the one reminder of EVO.md.

use log::debug;

use super::hook::Hook;
use crate::model::access::STAGE_VARIABLE;
use crate::model::event::Reply;

pub(super) fn remind_to_evolve(hook: &mut Hook<'_>) -> Option<Reply> {
    let snapshot = hook.snapshot;
    let conversation = &mut hook.conversation;

    if !snapshot.config.memory.remind {
        debug!("no reply: `memory.remind` is off");
        return None;
    }
    if conversation.is_subagent {
        debug!("no reply: what is remembered is not a subagent's to decide");
        return None;
    }
    if snapshot.environment.variable(STAGE_VARIABLE).is_some() {
        debug!("no reply: the answer to a reminder would replace the report of this stage");
        return None;
    }
    if conversation.reminded_to_evolve {
        debug!("no reply: this conversation has had its reminder");
        return None;
    }
    if !conversation.has_done_real_work() {
        debug!("no reply: too little work was done for a reminder");
        return None;
    }

    let Ok(persona) = snapshot.persona(None) else {
        debug!("no reply: no persona is in use");
        return None;
    };
    let path = persona.evolution_path();
    if !snapshot.tree.is_file(&path) {
        debug!("no reply: there is no {path} to remind of");
        return None;
    }

    conversation.reminded_to_evolve = true;
    let language = snapshot.language();
    let reminder = language.format("memory-remind", &[("path", &snapshot.openable(&path))]);

    Some(Reply::Continue(reminder))
}
