//! The lines in a command's output which say that a file could not be read.

use crate::model::event::Tool;

const ENDINGS: [&str; 3] = [
    ": No such file or directory",
    ": Permission denied",
    ": Is a directory",
];

/// Each is compared with each file that the command reads.
const MOST_COMPLAINTS: usize = 100;

/// Lines such as `cat: RULES.md: No such file or directory`.
pub(super) struct Complaints<'o>(Vec<&'o str>);

impl<'o> Complaints<'o> {
    /// Only a shell command has any. What another tool returns is the text of the file.
    pub(super) fn of(tool: &Tool, output: &'o str) -> Self {
        if tool.command().is_none() {
            return Self(Vec::new());
        }

        let lines = output
            .lines()
            .filter(|line| ENDINGS.iter().any(|ending| line.ends_with(ending)));
        Self(lines.take(MOST_COMPLAINTS).collect())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether any of them is about `path`, which the command may have named from another folder.
    pub(super) fn mention(&self, path: &str) -> bool {
        self.0
            .iter()
            .flat_map(|line| line.split([':', ' ', '\'']))
            .map(|word| word.trim_start_matches("./"))
            .filter(|word| !word.is_empty())
            .any(|word| word == path || ends_in(path, word) || ends_in(word, path))
    }
}

/// Whether `tail` is the last components of the longer `path`.
fn ends_in(path: &str, tail: &str) -> bool {
    path.strip_suffix(tail)
        .is_some_and(|head| head.ends_with('/'))
}

#[cfg(test)]
mod tests {
    use super::*;

    const OUTPUT: &str = "cat: ./RULES.md: No such file or directory";

    #[test]
    fn a_complaint_names_a_file_by_its_last_whole_components() {
        let complaints = Complaints::of(&Tool::Shell(String::new()), OUTPUT);

        assert!(complaints.mention("Agent/RULES.md"));
        assert!(!complaints.mention("Agent/OLD_RULES.md"));
    }

    #[test]
    fn the_text_of_a_file_holds_no_complaints() {
        assert!(Complaints::of(&Tool::Read(String::new()), OUTPUT).is_empty());
    }
}
