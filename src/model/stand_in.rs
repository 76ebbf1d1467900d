//! A file that stands in for a link to a skill. Windows lets few users make symbolic links.
//!
//! It has the skill's frontmatter, by which a client lists it, and sends the agent to the real
//! file. Its last line names the skill's folder and has a checksum, so that we only ever replace
//! or remove a file that nobody has edited.

use xxhash_rust::xxh3::xxh3_64;

use super::layout;
use crate::text::{frontmatter, links, paths};

const BODY: &str = include_str!("../../templates/clients/stand-in.md");
const MARK_START: &str = "<!-- harness:link ";
const MARK_END: &str = " -->";

/// The text for the folder `place`, given the folder and the text of the real skill.
pub(crate) fn text(place: &str, folder: &str, skill_text: &str) -> String {
    let header = &skill_text[..frontmatter::body_start(skill_text)];
    let route = paths::relative(place, &paths::child(folder, layout::SKILL_FILE));
    let body = BODY
        .replace("{link}", &links::destination(&route))
        .replace("{folder}", folder);

    let text = format!("{}\n\n{body}\n", header.trim_end());
    let text = text.trim_start().replace("\r\n", "\n");
    format!("{text}{MARK_START}{} {folder}{MARK_END}\n", checksum(&text))
}

/// The folder of the skill that `text` stands in for, if it is as we wrote it.
pub(crate) fn folder_of(text: &str) -> Option<&str> {
    let (above, mark) = text.trim_end().rsplit_once(MARK_START)?;
    let (sum, folder) = mark.strip_suffix(MARK_END)?.split_once(' ')?;

    (sum == checksum(above)).then_some(folder)
}

/// Whether two stand-ins say the same, whatever a formatter did to one of them.
pub(crate) fn is_same(text: &str, other: &str) -> bool {
    checksum(text) == checksum(other)
}

fn checksum(text: &str) -> String {
    let letters: String = text
        .chars()
        .filter(|letter| letter.is_alphanumeric())
        .collect();

    format!("{:016x}", xxh3_64(letters.as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written() -> String {
        text(
            ".agents/skills/a",
            "Agent/skills/a",
            "---\nname: 'a'\n---\nDo it.\n",
        )
    }

    #[test]
    fn a_formatted_one_is_still_ours() {
        let formatted = written().replace('\'', "\"").replace('\n', "\r\n");

        assert_eq!(folder_of(&formatted), Some("Agent/skills/a"));
    }

    #[test]
    fn an_edited_one_is_the_users() {
        assert_eq!(folder_of(&written().replace("follow", "skip")), None);
        assert_eq!(folder_of(&(written() + "Mine.\n")), None);
    }
}
