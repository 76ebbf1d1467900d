//! Whether the model still has the boot, which no event of Gemini CLI's tells.
//!
//! Its transcript records each change to the history. A compaction keeps the latest turns, `/rewind`
//! takes turns back, and old tool results are shortened, with any boot that came in them.

use std::io::BufRead;

use serde_json::Value;

use crate::clients::shared::records::{self, all_text, items};
use crate::model::event::History;
use crate::model::words::Language;

/// The model's fixed answer to the summary of a compacted conversation.
const ANSWER_TO_SUMMARY: &str = "Got it. Thanks for the additional context!";
/// The record of that answer.
pub(super) const COMPACTION_MARK: &str =
    r#""type":"gemini","content":[{"text":"Got it. Thanks for the additional context!"}]"#;
const CONTEXT_TAG: &str = "<hook_context>";

/// `None` if the transcript shows no boot at all, and so nothing of what became of one.
pub(super) fn read(input: &mut dyn BufRead) -> Option<History> {
    let mut replay = Replay::default();
    records::each_line(input, &["\"id\"", "\"$"], |record| replay.apply(record)).ok()?;

    if replay.messages.iter().any(|message| message.holds_boot) {
        Some(History::WithBoot)
    } else if !replay.had_boot {
        None
    } else if replay.was_compacted {
        Some(History::WithoutBoot)
    } else {
        // It was rewound to before the prompt that brought the boot.
        Some(History::Empty)
    }
}

#[derive(Default)]
struct Replay {
    messages: Vec<Message>,
    had_boot: bool,
    was_compacted: bool,
}

struct Message {
    id: String,
    holds_boot: bool,
}

impl Replay {
    fn apply(&mut self, record: &Value) {
        if let Some(patch) = record.get("$patch") {
            self.patch(patch);
        } else if let Some(id) = record["$rewindTo"].as_str() {
            let kept = self.messages.iter().position(|message| message.id == id);
            self.messages.truncate(kept.unwrap_or(0));
        } else if let Some(id) = record["id"].as_str() {
            self.add(id, record);
        }
    }

    fn add(&mut self, id: &str, record: &Value) {
        let text = all_text(&record["content"]);

        // What a compaction keeps is recorded again after this.
        if record["type"] == "gemini" && text == ANSWER_TO_SUMMARY {
            self.messages.clear();
            self.was_compacted = true;
        }

        let holds_boot = record["type"] == "user" && holds_whole_boot(&text);
        self.had_boot |= holds_boot;
        self.messages.push(Message {
            id: id.to_owned(),
            holds_boot,
        });
    }

    fn patch(&mut self, patch: &Value) {
        let removed = items(&patch["removeIds"]);
        if !removed.is_empty() {
            self.messages
                .retain(|message| !removed.iter().any(|id| *id == *message.id));
        }

        for holder in self
            .messages
            .iter_mut()
            .filter(|message| message.holds_boot)
        {
            let updates = items(&patch["updates"]).iter();
            let mut own_updates = updates.filter(|update| update["id"] == *holder.id);

            if let Some(content) = own_updates.find_map(|update| update.get("content")) {
                holder.holds_boot = holds_whole_boot(&all_text(content));
            }
        }
    }
}

/// A shortened result may keep the boot's start or its end.
fn holds_whole_boot(text: &str) -> bool {
    text.split(CONTEXT_TAG).skip(1).any(|context| {
        Language::ALL.into_iter().any(|language| {
            let opening = language.word("boot-opening");
            let first_words = opening.split('{').next().unwrap_or(opening);
            let closings = ["boot-closing", "boot-compacted"].map(|key| language.word(key));

            context.starts_with(first_words)
                && closings.iter().any(|closing| context.contains(closing))
        })
    })
}
