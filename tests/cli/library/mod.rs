//! Recall, and the life of a skill under an injected clock.

mod fixtures;
mod isolation;
mod recall;
mod recall_updates;
mod recall_explained;
mod report;
mod tidying;
mod typed_prompts;
