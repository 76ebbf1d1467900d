//! A script that is ours alone, and telling its versions from one that the user has edited.

use sha2::{Digest, Sha256};

/// What formatters add to a script, or take from it, besides white space.
const STYLE_MARKS: [char; 6] = [';', ',', '(', ')', '"', '\''];

#[derive(Clone, Copy)]
pub(crate) struct OwnFile {
    pub text: &'static str,
    /// The [`fingerprint`] of each earlier version.
    pub released: &'static [&'static str],
}

/// Who wrote the file that lies where ours belongs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FileAuthor {
    ThisVersion,
    EarlierVersion,
    /// It starts as ours does, but the user or a later version has changed the rest.
    Edited,
    Foreign,
}

impl OwnFile {
    pub(crate) fn author_of(&self, current: &str) -> FileAuthor {
        let found = fingerprint(current);

        if found == fingerprint(self.text) {
            FileAuthor::ThisVersion
        } else if self.released.contains(&found.as_str()) {
            FileAuthor::EarlierVersion
        } else if current.lines().next() == self.text.lines().next() {
            FileAuthor::Edited
        } else {
            FileAuthor::Foreign
        }
    }
}

/// The SHA-256 of a script's words, which stays the same when a formatter runs.
fn fingerprint(script: &str) -> String {
    let words = script.replace(
        |mark: char| mark.is_whitespace() || STYLE_MARKS.contains(&mark),
        "",
    );

    let digest = Sha256::digest(words);
    digest.iter().map(|byte| format!("{byte:02x}")).collect()
}
