//! Following whether a conversation works on the quest, or on a task of its own.

use log::debug;

use super::hook::Hook;
use crate::guard::Effect;
use crate::model::layout;
use crate::model::quest::Quest;
use crate::project::cache;
use crate::project::conversation::{Conversation, Focus};
use crate::quest::intent::{self, Intent};

/// What a prompt asks for.
pub(super) enum Task {
    /// What its own words say.
    Prompt(String),
    /// It turns to the quest, which has this request.
    Quest(String),
    /// It is a greeting, so a later prompt decides.
    NotYet,
}

impl Task {
    /// The words that skills and memories are found by.
    pub(super) fn words(&self) -> &str {
        match self {
            Self::Prompt(words) | Self::Quest(words) => words,
            Self::NotYet => "",
        }
    }
}

/// Reads a prompt against the quest, and notes what the conversation works on from here.
pub(super) fn follow(hook: &mut Hook<'_>, prompt: &str) -> Task {
    let in_own_words = Task::Prompt(prompt.to_owned());
    if hook.conversation.is_subagent {
        return in_own_words;
    }

    let quest = hook.attempt(hook.snapshot.quest()).unwrap_or_default();
    let request = key_of(&quest);
    let conversation = &mut hook.conversation;
    let is_undecided = conversation.focus == Focus::Undecided;

    if quest.request.is_empty() {
        if is_undecided && intent::of(prompt, &quest) == Intent::SmallTalk {
            return Task::NotYet;
        }
        conversation.focus = Focus::OwnTask { beside: request };
        return in_own_words;
    }

    let intent = intent::of(prompt, &quest);
    let is_on_quest = conversation.focus == Focus::Quest { request };
    debug!("the prompt means {intent:?}");

    match intent {
        Intent::SetAside => {
            conversation.focus = Focus::OwnTask { beside: request };
            in_own_words
        }
        _ if is_on_quest => in_own_words,
        Intent::GoOn if has_set_aside(conversation, &quest) => in_own_words,
        Intent::Quest | Intent::GoOn => {
            conversation.focus = Focus::Quest { request };
            Task::Quest(quest.request)
        }
        Intent::SmallTalk if is_undecided => Task::NotYet,
        Intent::OwnTask if is_undecided => {
            conversation.focus = Focus::OwnTask { beside: request };
            in_own_words
        }
        Intent::SmallTalk | Intent::OwnTask => in_own_words,
    }
}

/// An agent that ticks off a step works on the quest, however its prompts were worded.
pub(super) fn notice_writes(hook: &mut Hook<'_>, effects: &[Effect]) {
    let writes_quest = effects.contains(&Effect::Writes(layout::QUEST.to_owned()));

    if writes_quest && let Some(quest) = hook.attempt(hook.snapshot.quest()) {
        let request = key_of(&quest);
        hook.conversation.focus = Focus::Quest { request };
    }
}

/// A request that came after the conversation began may well be its own, so that doesn't count.
pub(super) fn has_set_aside(conversation: &Conversation, quest: &Quest) -> bool {
    let beside = key_of(quest);
    !quest.request.is_empty() && conversation.focus == Focus::OwnTask { beside }
}

/// The quest's request, if that is what the conversation works on.
pub(super) fn request_at_hand(hook: &Hook<'_>) -> Option<String> {
    let Focus::Quest { request } = hook.conversation.focus else {
        return None;
    };

    // `follow` has told of a Quest.md that can't be read.
    let quest = hook.snapshot.quest().ok()?;
    (key_of(&quest) == request).then_some(quest.request)
}

fn key_of(quest: &Quest) -> u64 {
    let words: Vec<&str> = quest.request.split_whitespace().collect();
    cache::key_of(&words.concat())
}
