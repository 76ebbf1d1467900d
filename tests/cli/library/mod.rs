//! Recall, and the life of a skill under an injected clock.

mod fixtures;
mod isolation;
mod recall;
mod recall_explained;
mod recall_updates;
mod report;
mod tidying;
mod typed_prompts;
