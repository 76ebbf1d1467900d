//! Telling the folder `Agent/` from the word "agent".

use crate::model::layout;

const SUBFOLDERS: [&str; 3] = ["skills", "memory", "templates"];

/// Programs whose argument `Agent` would be the folder.
const PROGRAMS: [&str; 11] = [
    "ls",
    "find",
    "tree",
    "cd",
    "rg",
    "grep",
    "fd",
    "du",
    "git",
    "dir",
    "Get-ChildItem",
];
/// How far before `Agent` one of the `PROGRAMS` is looked for.
const BYTES_TO_LOOK_BACK: usize = 120;
const WORDS_TO_LOOK_BACK: usize = 8;

/// What follows `Agent` in Markdown that calls it a folder.
const FOLDER_SUFFIXES: [&str; 7] = [
    " folder",
    " director",
    "` folder",
    "` director",
    " 目录",
    "目录",
    "` 目录",
];
/// The same in the words of a passage, which are in lower case and have no backticks.
const FOLDER_PHRASES: [&str; 5] = [
    "agent folder",
    "agent director",
    "agent 目录",
    "agent目录",
    "папку agent",
];
const INDEX_WORDS: [&str; 3] = ["index", "索引", "индекс"];

/// A quick test on a whole file. Most skills that say "Agent" mean the word, and parsing all their
/// bodies would double the time of a lint.
pub(super) fn may_name_agent_folder(text: &str) -> bool {
    memchr::memmem::find_iter(text.as_bytes(), layout::AGENT).any(|start| {
        let end = start + layout::AGENT.len();
        may_be_folder(&text[..start], &text[end..])
    })
}

/// Whether the lower-case `object` of an order is `Agent/` or a folder in it. An order that names
/// a file or mentions the index is fine, since that is how things are meant to be found.
pub(super) fn names_harness_folder(object: &str) -> bool {
    if INDEX_WORDS.iter().any(|word| object.contains(word)) {
        return false;
    }

    let single_spaced = object.split_whitespace().collect::<Vec<_>>().join(" ");
    let is_named_in_words = FOLDER_PHRASES
        .iter()
        .any(|phrase| single_spaced.contains(phrase));

    is_named_in_words || object.split(ends_path).any(is_harness_folder)
}

/// Judges one "Agent" by the text `before` and `after` it.
fn may_be_folder(before: &str, after: &str) -> bool {
    let is_part_of_word = before.ends_with(|last: char| last.is_ascii_alphanumeric())
        || before.ends_with('-')
        || after.starts_with(|first: char| first.is_ascii_alphanumeric());
    if is_part_of_word {
        return false;
    }

    continues_as_folder_path(after)
        || FOLDER_SUFFIXES.iter().any(|word| after.starts_with(word))
        || before.ends_with("папку ")
        || before.ends_with("./") && !after.starts_with('/')
        || follows_program(before)
}

/// True after the `Agent` of `Agent/` and `Agent/skills`, but not of `Agent/BOOT.md`.
fn continues_as_folder_path(after: &str) -> bool {
    let Some(rest) = after.strip_prefix('/') else {
        return false;
    };

    !rest.starts_with(|first: char| first.is_ascii_alphabetic())
        || SUBFOLDERS.iter().any(|folder| rest.starts_with(folder))
}

fn follows_program(before: &str) -> bool {
    let start = before.floor_char_boundary(before.len().saturating_sub(BYTES_TO_LOOK_BACK));
    let line = before[start..].rsplit('\n').next().unwrap_or_default();

    line.rsplit([' ', '`', '('])
        .take(WORDS_TO_LOOK_BACK)
        .any(|word| PROGRAMS.contains(&word))
}

fn ends_path(character: char) -> bool {
    !character.is_ascii_alphanumeric() && !"/._-*".contains(character)
}

/// Whether a lower-case path is a folder of the harness, or a glob over one.
fn is_harness_folder(path: &str) -> bool {
    let trimmed = path.trim_start_matches("./").trim_end_matches('.');
    let (top, below) = trimmed.split_once('/').unwrap_or((trimmed, ""));
    if top != "agent" || !path.contains('/') {
        return false;
    }

    let subfolder = below.split('/').next().unwrap_or_default();
    let is_in_harness = matches!(subfolder, "" | "*" | "**") || SUBFOLDERS.contains(&subfolder);
    let is_one_file = below.contains('.') && !path.contains('*');

    is_in_harness && !is_one_file
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_or_an_argument_may_be_the_folder() {
        for text in ["see Agent/skills", "run `ls Agent`", "the Agent folder"] {
            assert!(may_name_agent_folder(text), "{text}");
        }
    }

    #[test]
    fn the_word_and_a_file_are_not_the_folder() {
        for text in ["The Agent decides.", "ls User-Agent", "Agent/BOOT.md"] {
            assert!(!may_name_agent_folder(text), "{text}");
        }
    }

    #[test]
    fn a_glob_names_a_folder_but_one_file_does_not() {
        assert!(names_harness_folder(" agent/**/*.md."));
        assert!(!names_harness_folder(" agent/skills/test/skill.md."));
    }
}
