//! Finding the parts of a handoff in JSON or in Markdown.

use serde_json::Value;

use super::part::{HandoffKind, HandoffPart};

const COLONS: [char; 2] = [':', '：'];
/// What starts a list item, after its number if it has one.
const LIST_MARKS: [&str; 5] = ["- ", "* ", "+ ", ". ", ") "];

/// What a text says under the label of one part.
pub(super) struct Section {
    pub part: HandoffPart,
    /// In lower case.
    pub text: String,
    /// The number of list items.
    pub items: usize,
}

/// The sections under a JSON object's keys, or else under headings and `Label:` lines.
pub(super) fn parse(text: &str) -> Vec<Section> {
    let Ok(Value::Object(fields)) = serde_json::from_str(text) else {
        return parse_markdown(text);
    };

    fields
        .iter()
        .filter_map(|(key, value)| section_of_field(key, value))
        .collect()
}

fn section_of_field(key: &str, value: &Value) -> Option<Section> {
    let part = part_with_label(key)?;
    let text = match value {
        Value::String(text) => text.to_lowercase(),
        other => other.to_string().to_lowercase(),
    };
    let items = value.as_array().map_or(0, Vec::len);

    Some(Section { part, text, items })
}

fn parse_markdown(text: &str) -> Vec<Section> {
    let mut sections: Vec<Section> = Vec::new();

    for line in text.lines().flat_map(split_at_report_labels) {
        if let Some(section) = section_opened_by(line) {
            sections.push(section);
        } else if let Some(current) = sections.last_mut() {
            current.text += &line.to_lowercase();
            if is_list_item(line) {
                current.items += 1;
            }
        }
    }

    sections
}

fn section_opened_by(line: &str) -> Option<Section> {
    let (label, rest) = match line.split_once(COLONS) {
        Some(halves) => halves,
        None if line.starts_with('#') => (line, ""),
        None => return None,
    };

    Some(Section {
        part: part_with_label(label)?,
        text: rest.trim_matches('*').to_lowercase(),
        items: 0,
    })
}

/// The label may be in any case, inside markup, and written like `relevant_files`.
fn part_with_label(written: &str) -> Option<HandoffPart> {
    let label = written
        .trim_matches(|character: char| !character.is_alphabetic())
        .to_lowercase()
        .replace(['_', '-'], " ");

    HandoffKind::Brief
        .part_with_label(&label)
        .or_else(|| HandoffKind::Report.part_with_label(&label))
}

fn is_list_item(line: &str) -> bool {
    let unnumbered = line
        .trim_start()
        .trim_start_matches(|character: char| character.is_ascii_digit());

    LIST_MARKS.iter().any(|mark| unnumbered.starts_with(mark))
}

/// A report's labels may follow one another on a line, as in `Done: it. Checks: all.`
fn split_at_report_labels(line: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut piece_start = 0;

    for (colon, _) in line.match_indices(COLONS) {
        let Some((before, word)) = line[..colon].rsplit_once(' ') else {
            continue;
        };

        if before.contains(COLONS) && is_report_label(word) {
            let label_start = before.len() + 1;
            pieces.push(&line[piece_start..label_start]);
            piece_start = label_start;
        }
    }

    pieces.push(&line[piece_start..]);
    pieces
}

/// Within a line, a word that starts in lower case is taken for prose.
fn is_report_label(word: &str) -> bool {
    let part = HandoffKind::Report.part_with_label(&word.to_lowercase());

    part.is_some() && !word.starts_with(char::is_lowercase)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parts(text: &str) -> Vec<HandoffPart> {
        parse(text).iter().map(|section| section.part).collect()
    }

    #[test]
    fn a_label_may_be_a_heading_or_in_bold() {
        assert_eq!(
            parts("## Goal\nShip.\n**Relevant files:** a.rs\n"),
            [HandoffPart::Goal, HandoffPart::Files]
        );
    }

    #[test]
    fn a_json_key_may_be_in_snake_case() {
        assert_eq!(
            parts(r#"{"protected_paths": [], "other": 1}"#),
            [HandoffPart::ProtectedPaths]
        );
    }

    #[test]
    fn a_word_in_lower_case_does_not_split_a_line() {
        assert_eq!(
            split_at_report_labels("Done: ran the checks: all. Next: none"),
            ["Done: ran the checks: all. ", "Next: none"]
        );
    }

    #[test]
    fn bullets_and_numbered_lines_count_as_items() {
        let sections = parse("Next:\n- one\n  2) two\nmore of two\n");

        assert_eq!(sections[0].items, 2);
    }
}
