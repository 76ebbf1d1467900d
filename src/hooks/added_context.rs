//! The text that a hook adds to a conversation.

/// Paragraphs, any of which may turn out to be missing.
#[derive(Default)]
pub(super) struct AddedContext {
    paragraphs: Vec<String>,
}

impl AddedContext {
    pub(super) fn push(&mut self, paragraph: Option<String>) {
        self.paragraphs.extend(paragraph);
    }

    /// `None` if there is nothing to add.
    pub(super) fn into_text(self) -> Option<String> {
        if self.paragraphs.is_empty() {
            return None;
        }

        Some(self.paragraphs.join("\n\n"))
    }
}
