//! Three-way merging by lines, whatever the line endings.

use diffy::{ConflictStyle, MergeOptions};

use super::lines;

/// The line that opens a conflict.
pub(crate) const OURS: &str = "<<<<<<< yours";
const THEIRS: &str = ">>>>>>> update";

pub(crate) struct Merged {
    /// With the line endings of `ours`.
    pub text: String,
    pub has_conflicts: bool,
}

pub(crate) fn merge(base: &str, ours: &str, theirs: &str) -> Merged {
    // A last line without its ending would differ from itself, and would run into a marker.
    let plain = |text: &str| {
        let text = lines::with_ending(text, "\n").replace(lines::ending(text), "\n");
        if text.is_empty() || text.ends_with('\n') { text } else { text + "\n" }
    };
    let [base_lines, our_lines, their_lines] = [base, ours, theirs].map(plain);
    if base_lines == their_lines || our_lines == their_lines {
        return Merged { text: ours.to_owned(), has_conflicts: false };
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
            (marked.lines().map(relabel).flat_map(|line| [line, "\n"]).collect(), true)
        }
    };
    let decides =
        if lines::is_terminated(ours) == lines::is_terminated(base) { theirs } else { ours };
    if !lines::is_terminated(decides) && !has_conflicts {
        text.pop();
    }
    Merged { text: lines::with_ending(&text, lines::ending(ours)), has_conflicts }
}
