//! Three-way merging by lines, whatever the line endings.

use diffy::{ConflictStyle, DiffOptions, Line, MergeOptions};

use super::lines;

/// The line that opens a conflict.
pub(crate) const OURS: &str = "<<<<<<< yours";
const THEIRS: &str = ">>>>>>> update";

pub(crate) struct Merged {
    /// With the line endings of `ours`.
    pub text: String,
    pub has_conflicts: bool,
}

/// `text` with each conflict's markers and second side turned into YAML comments of the same
/// length, if it has a conflict.
pub(crate) fn first_side(text: &str) -> Option<String> {
    let (mut kept, mut in_conflict, mut is_hidden) = (String::new(), false, false);
    for line in lines::lines(text) {
        let starts = |marker: &str| line.text.starts_with(marker);
        in_conflict |= starts("<<<<<<< ");
        is_hidden |= in_conflict && (starts("=======") || starts("|||||||"));
        if is_hidden || starts("<<<<<<< ") {
            kept += &"#".repeat(line.text.len());
            kept += &text[line.span().end..line.end];
        } else {
            kept += &text[line.start..line.end];
        }
        if starts(">>>>>>> ") {
            (in_conflict, is_hidden) = (false, false);
        }
    }
    (kept != text).then_some(kept)
}

pub(crate) fn merge(base: &str, ours: &str, theirs: &str) -> Merged {
    // A last line without its ending would differ from itself, and would run into a marker.
    let plain = |text: &str| {
        let text = lines::with_ending(text, "\n").replace(lines::ending(text), "\n");
        if text.is_empty() || text.ends_with('\n') {
            text
        } else {
            text + "\n"
        }
    };
    let [base_lines, our_lines, their_lines] = [base, ours, theirs].map(plain);
    if base_lines == their_lines || our_lines == their_lines {
        return Merged {
            text: ours.to_owned(),
            has_conflicts: false,
        };
    }
    let mut options = MergeOptions::new();
    options.set_conflict_style(ConflictStyle::Merge);
    let (mut text, has_conflicts) = match options.merge(&base_lines, &our_lines, &their_lines) {
        Ok(clean) => (clean, false),
        Err(marked) => {
            let relabel = |line| match line {
                "<<<<<<< ours" => OURS,
                ">>>>>>> theirs" => THEIRS,
                other => other,
            };
            (
                marked
                    .lines()
                    .map(relabel)
                    .flat_map(|line| [line, "\n"])
                    .collect(),
                true,
            )
        }
    };
    let decides = if lines::is_terminated(ours) == lines::is_terminated(base) {
        theirs
    } else {
        ours
    };
    if !lines::is_terminated(decides) && !has_conflicts {
        text.pop();
    }
    Merged {
        text: with_endings_of(ours, &our_lines, &text),
        has_conflicts,
    }
}

/// Each line that stays keeps its own ending, and a new one gets that of the first line.
fn with_endings_of(ours: &str, our_lines: &str, merged: &str) -> String {
    let usual = lines::ending(ours);
    if usual == "\r" || lines::with_ending(ours, usual) == ours {
        return lines::with_ending(merged, usual);
    }
    let patch = DiffOptions::new()
        .set_context_len(our_lines.len())
        .create_patch(our_lines, merged);
    let Some(hunk) = patch.hunks().first() else {
        return ours.to_owned();
    };
    let mut original = ours.split_inclusive('\n');
    let restore = |line: &Line<'_, str>| match line {
        Line::Context(text) => original
            .next()
            .filter(|it| it.ends_with('\n'))
            .map_or_else(|| lines::with_ending(text, usual), str::to_owned),
        Line::Delete(_) => original.next().map(|_| String::new()).unwrap_or_default(),
        Line::Insert(text) => lines::with_ending(text, usual),
    };
    hunk.lines().iter().map(restore).collect()
}
