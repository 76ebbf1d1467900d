//! What the simplest commands print.

use crate::text::paths;

/// What a command prints, if it only repeats or trims plain words.
pub(super) fn plain_output(command: &str) -> Option<&str> {
    let (program, words) = command.trim().split_once(' ')?;
    if words.starts_with('-') || !words.chars().all(is_plain) {
        return None;
    }

    match program {
        "echo" | "realpath" => Some(words),
        "dirname" if words.contains('/') => Some(paths::parent(words)),
        _ => None,
    }
}

fn is_plain(character: char) -> bool {
    character.is_alphanumeric() || " /._-".contains(character)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_words_are_repeated_or_trimmed() {
        assert_eq!(plain_output("echo a b"), Some("a b"));
        assert_eq!(plain_output("dirname a/b"), Some("a"));
    }

    #[test]
    fn options_and_expansions_make_the_output_unknown() {
        assert_eq!(plain_output("echo -n a"), None);
        assert_eq!(plain_output("echo $A"), None);
    }
}
