//! The text of a boot as an agent receives it: a heading for each file, and the start of Quest.md.

use crate::text::lines::{Fences, lines};
use crate::text::visible;

/// Starts the heading of a file whose text follows.
pub(crate) const DELIVERED: &str = "=== boot file: ";
/// Starts the heading of a file that was too long to deliver, and that the agent must read itself.
pub(crate) const NAMED: &str = "=== boot file to read: ";
const HEADING_END: &str = " ===";

/// Words that mark the heading in Quest.md under which the user writes the request.
const REQUEST_HEADINGS: [&str; 5] = ["request", "用户请求", "需求", "запрос", "задача"];

/// The heading for the file at `path`. `kind` is [`DELIVERED`] or [`NAMED`].
pub(crate) fn heading(kind: &str, path: &str) -> String {
    format!("{kind}{}{HEADING_END}", visible::line(path))
}

/// The paths in the headings of that kind.
pub(crate) fn paths_in_headings<'t>(text: &'t str, kind: &'t str) -> impl Iterator<Item = &'t str> {
    text.lines()
        .filter_map(move |line| line.strip_prefix(kind)?.strip_suffix(HEADING_END))
}

/// Quest.md up to the heading of the user's request. Without such a heading, only the line that
/// points to BOOT.md.
pub(crate) fn quest_preamble(text: &str) -> String {
    let mut fences = Fences::default();
    let request =
        lines(text).find(|line| !fences.covers(line.text) && is_request_heading(line.text));

    if let Some(request) = request {
        let preamble = &text[..request.start];
        if preamble.contains("BOOT.md") {
            return preamble.to_owned();
        }
    }

    let pointer = text.lines().find(|line| line.contains("BOOT.md"));
    pointer.unwrap_or_default().to_owned()
}

fn is_request_heading(line: &str) -> bool {
    let lower = line.to_lowercase();
    line.starts_with('#') && REQUEST_HEADINGS.iter().any(|word| lower.contains(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_heading_is_read_back_only_under_its_own_kind() {
        let text = heading(DELIVERED, "Agent/RULES.md");

        assert!(paths_in_headings(&text, DELIVERED).eq(["Agent/RULES.md"]));
        assert_eq!(paths_in_headings(&text, NAMED).count(), 0);
    }

    #[test]
    fn the_preamble_ends_at_the_request() {
        let quest = "# Quest\nRead BOOT.md.\n## Request\nShip it.\n";

        assert_eq!(quest_preamble(quest), "# Quest\nRead BOOT.md.\n");
    }

    #[test]
    fn without_a_request_heading_the_preamble_is_the_pointer() {
        assert_eq!(quest_preamble("Ship it.\nRead BOOT.md.\n"), "Read BOOT.md.");
    }
}
