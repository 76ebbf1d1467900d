//! What a tool does to one file, and the patch format that several clients share.

/// A change to one file, whichever tool makes it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FileEdit {
    pub path: String,
    /// The text that goes in. It may repeat some of what it replaces.
    pub added: String,
    pub replaced: Replaced,
}

/// What an edit takes out of its file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Replaced {
    /// This text, which is empty if nothing goes or the tool doesn't say.
    Text(String),
    /// All that the file holds, if it exists.
    WholeFile,
}

impl FileEdit {
    /// A change of which only the file is known.
    pub(crate) fn of(path: &str) -> Self {
        Self {
            path: path.to_owned(),
            added: String::new(),
            replaced: Replaced::Text(String::new()),
        }
    }

    /// A file that is written anew. One that is deleted or moved away gets no text.
    pub(crate) fn whole(path: &str, text: &str) -> Self {
        Self {
            path: path.to_owned(),
            added: text.to_owned(),
            replaced: Replaced::WholeFile,
        }
    }

    pub(crate) fn part(path: &str, old: &str, new: &str) -> Self {
        Self {
            path: path.to_owned(),
            added: new.to_owned(),
            replaced: Replaced::Text(old.to_owned()),
        }
    }

    /// Its size, without any of its text, for the log.
    pub(crate) fn describe(&self) -> String {
        let added = self.added.lines().count();

        match &self.replaced {
            Replaced::Text(old) => format!("+{added} -{} lines", old.lines().count()),
            Replaced::WholeFile => format!("+{added} lines, in place of the whole file"),
        }
    }

    fn take_patch_line(&mut self, line: &str) {
        if let Some(added) = line.strip_prefix('+') {
            self.added.extend([added, "\n"]);
        } else if let Some(removed) = line.strip_prefix('-')
            && let Replaced::Text(old) = &mut self.replaced
        {
            old.extend([removed, "\n"]);
        }
    }
}

/// The edits in a patch of the `apply_patch` format. A moved file counts under both its names.
pub(crate) fn in_patch(patch: &str) -> Vec<FileEdit> {
    let mut edits: Vec<FileEdit> = Vec::new();

    for line in patch.lines() {
        let header = line
            .strip_prefix("***")
            .and_then(|rest| rest.split_once(':'));
        let Some((action, path)) = header else {
            if let Some(edit) = edits.last_mut() {
                edit.take_patch_line(line);
            }
            continue;
        };

        let path = path.trim();
        match action.trim() {
            "Add File" | "Delete File" => edits.push(FileEdit::whole(path, "")),
            "Update File" => edits.push(FileEdit::of(path)),
            "Move to" => {
                if let Some(source) = edits.last_mut() {
                    source.replaced = Replaced::WholeFile;
                }
                edits.push(FileEdit::of(path));
            }
            "Move File" => {
                if let Some((source, destination)) = path.split_once("->") {
                    edits.extend(moved(source.trim(), destination.trim()));
                }
            }
            _ => {}
        }
    }

    edits
}

pub(crate) fn moved(source: &str, destination: &str) -> [FileEdit; 2] {
    [FileEdit::whole(source, ""), FileEdit::of(destination)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_file_of_a_patch_gets_its_own_lines() {
        let patch = "*** Begin Patch\r\n*** Add File: a\r\n+one\r\n\
                     *** Update File: b\n@@\n same\n-old\n+new\n*** End Patch\n";

        assert_eq!(
            in_patch(patch),
            [
                FileEdit::whole("a", "one\n"),
                FileEdit::part("b", "old\n", "new\n")
            ]
        );
    }

    #[test]
    fn a_moved_file_is_touched_under_both_its_names() {
        for patch in [
            "*** Update File: a\n*** Move to: b \n",
            "*** Move File: a -> b",
        ] {
            assert_eq!(in_patch(patch), moved("a", "b"));
        }
    }

    #[test]
    fn an_added_line_that_looks_like_a_header_is_text() {
        let edits = in_patch("*** Add File: a\n+*** Add File: quoted\n");

        assert_eq!(edits, [FileEdit::whole("a", "*** Add File: quoted\n")]);
    }
}
