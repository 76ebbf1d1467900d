//! Acting once on an event that reaches us by several routes.
//!
//! A plugin and a project's own file may both call the hook, and some clients also run another's
//! file. Which of them are live depends on trust and on the starting folder, so none is preferred:
//! the first to arrive answers.

use std::hash::{BuildHasher, Hash};

use jiff::{SignedDuration, Timestamp};
use xxhash_rust::xxh3::Xxh3DefaultBuilder;

use crate::model::event::EventKind;

use crate::project::conversation::{AnsweredEvent, Conversation};

/// All routes of one event arrive within this time.
const SAME_EVENT_WITHIN: SignedDuration = SignedDuration::from_secs(10);
/// An agent makes no more calls than this at once.
const MOST_REMEMBERED: usize = 32;

/// The hook entry that a client has run.
#[derive(Clone, Copy, Hash)]
pub(crate) struct Route<'a> {
    /// The client that the hook's command names. Another may be running that command.
    pub called_as: &'a str,
    pub is_plugin: bool,
}

impl Route<'_> {
    /// Whether another route has answered this event. The same route twice means a new event.
    pub(super) fn joins_answered(
        self,
        conversation: &mut Conversation,
        event: &EventKind,
        now: Timestamp,
    ) -> bool {
        let route = fingerprint(&self);
        let event = fingerprint(event);

        let earlier = conversation.answered.iter_mut().rev().find(|answered| {
            answered.event == event && is_recent(answered, now) && !answered.routes.contains(&route)
        });
        earlier
            .map(|answered| answered.routes.push(route))
            .is_some()
    }

    pub(super) fn note_answer(
        self,
        conversation: &mut Conversation,
        event: &EventKind,
        now: Timestamp,
    ) {
        let answered = &mut conversation.answered;
        answered.retain(|earlier| is_recent(earlier, now));
        if answered.len() >= MOST_REMEMBERED {
            answered.remove(0);
        }

        answered.push(AnsweredEvent {
            event: fingerprint(event),
            time: now,
            routes: vec![fingerprint(&self)],
        });
    }
}

fn fingerprint(value: &impl Hash) -> u64 {
    Xxh3DefaultBuilder.hash_one(value)
}

fn is_recent(answered: &AnsweredEvent, now: Timestamp) -> bool {
    now.duration_since(answered.time).abs() < SAME_EVENT_WITHIN
}
