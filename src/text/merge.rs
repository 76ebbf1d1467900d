//! Three-way merging by lines, whatever the line endings.

use diffy::{DiffOptions, Line};

use super::chunks::{ConflictMarkers, MarkedText, Versions};
use super::lines;

/// The line that opens a conflict.
pub(crate) const CONFLICT_START: &str = "<<<<<<< yours";
const LABELS: Versions<&str> = Versions {
    base: "base",
    ours: "yours",
    theirs: "update",
};

/// The result of a merge. Conflicts are marked in the text as git marks them.
pub(crate) struct Merged {
    /// With the line endings of `ours`.
    pub text: String,
    pub has_conflicts: bool,
}

/// Applies to `ours` what changed from `base` to `theirs`.
pub(crate) fn merge(base: &str, ours: &str, theirs: &str) -> Merged {
    let originals = Versions { base, ours, theirs };
    let plain = originals.map(|text| with_plain_endings(text));
    if plain.theirs == plain.base || plain.theirs == plain.ours {
        return Merged {
            text: ours.to_owned(),
            has_conflicts: false,
        };
    }

    let markers = ConflictMarkers {
        size: 7,
        labels: LABELS.map(ToString::to_string),
        shows_base: false,
    };
    let merged = MarkedText::merge(plain.map(String::as_str), &markers);

    Merged::in_style_of(originals, merged.text, merged.has_conflicts)
}

impl Merged {
    /// Gives the endings of the `originals` back to a text that was merged with plain ones.
    pub(crate) fn in_style_of(
        originals: Versions<&str>,
        mut text: String,
        has_conflicts: bool,
    ) -> Self {
        let Versions { base, ours, theirs } = originals;
        if !has_conflicts && !keeps_final_ending(base, ours, theirs) {
            text.pop();
        }

        Self {
            text: with_endings_of(ours, &with_plain_endings(ours), &text),
            has_conflicts,
        }
    }
}

/// `text` with each conflict's markers and second side turned into YAML comments of the same
/// length, if it has a conflict.
pub(super) fn first_side(text: &str) -> Option<String> {
    let mut kept = String::new();
    let mut is_in_conflict = false;
    let mut is_past_first_side = false;

    for line in lines::lines(text) {
        let opens = line.text.starts_with("<<<<<<< ");
        let divides = line.text.starts_with("=======") || line.text.starts_with("|||||||");
        is_in_conflict |= opens;
        is_past_first_side |= is_in_conflict && divides;

        if opens || is_past_first_side {
            kept += &"#".repeat(line.text.len());
            kept += &text[line.span().end..line.end];
        } else {
            kept += &text[line.start..line.end];
        }

        if line.text.starts_with(">>>>>>> ") {
            is_in_conflict = false;
            is_past_first_side = false;
        }
    }

    (kept != text).then_some(kept)
}

/// Ends every line with LF. A last line without an ending would count as changed once another
/// follows it, and would run into a conflict marker.
pub(crate) fn with_plain_endings(text: &str) -> String {
    let mut plain = lines::with_ending(text, "\n").replace(lines::ending(text), "\n");
    if !plain.is_empty() && !plain.ends_with('\n') {
        plain.push('\n');
    }
    plain
}

/// The last line's ending is merged like any other change: the side that changed it decides.
fn keeps_final_ending(base: &str, ours: &str, theirs: &str) -> bool {
    if lines::is_terminated(ours) == lines::is_terminated(base) {
        lines::is_terminated(theirs)
    } else {
        lines::is_terminated(ours)
    }
}

/// Each line that stays keeps its own ending, and a new one gets that of the first line.
fn with_endings_of(ours: &str, our_lines: &str, merged: &str) -> String {
    let usual = lines::ending(ours);
    if usual == "\r" || lines::with_ending(ours, usual) == ours {
        return lines::with_ending(merged, usual);
    }

    // With this much context, one hunk covers the whole text.
    let patch = DiffOptions::new()
        .set_context_len(our_lines.len())
        .create_patch(our_lines, merged);
    let Some(hunk) = patch.hunks().first() else {
        return ours.to_owned();
    };

    let mut originals = ours.split_inclusive('\n');
    let mut restored = String::new();
    for line in hunk.lines() {
        match line {
            Line::Context(text) => match originals.next() {
                Some(original) if original.ends_with('\n') => restored += original,
                _ => restored += &lines::with_ending(text, usual),
            },
            Line::Delete(_) => {
                originals.next();
            }
            Line::Insert(text) => restored += &lines::with_ending(text, usual),
        }
    }

    restored
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mixed_line_endings_outlast_a_merge() {
        let merged = merge("a\nb\nc\n", "a\r\nb\nc\r\n", "a\nb\nc\nd\n");

        assert_eq!(merged.text, "a\r\nb\nc\r\nd\r\n");
    }

    #[test]
    fn a_final_ending_that_the_user_removed_stays_away() {
        assert_eq!(merge("a\nb\n", "a\nb", "new\nb\n").text, "new\nb");
    }

    #[test]
    fn a_conflict_names_its_sides() {
        let merged = merge("a\n", "b\n", "c\n");

        assert!(merged.has_conflicts);
        assert_eq!(
            merged.text,
            format!("{CONFLICT_START}\nb\n=======\nc\n>>>>>>> update\n")
        );
    }

    #[test]
    fn an_example_of_a_marker_stays_as_the_user_wrote_it() {
        let merged = merge("a\nb\n", "<<<<<<< ours\na\nc\n", "a\nd\n");

        assert!(
            merged.text.starts_with("<<<<<<< ours\na\n"),
            "{}",
            merged.text
        );
    }

    #[test]
    fn the_first_side_keeps_its_offsets() {
        let side = first_side("<<<<<<< a\nb\n=======\nc\n>>>>>>> d\ne\n");

        assert_eq!(side.unwrap(), "#########\nb\n#######\n#\n#########\ne\n");
    }
}
