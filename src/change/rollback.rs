//! Taking a step back in a file that someone else has written to since.

use super::step::{Content, Step};

/// The step from `present` to the same without what `step` changed, if the two edits are apart.
pub(super) fn without_step(step: &Step, present: Content) -> Option<Step> {
    let Step::Put {
        path,
        before,
        after,
    } = step
    else {
        return None;
    };
    let Content::File { bytes, mode } = &present else {
        return None;
    };
    let before = before.bytes()?;
    let after = after.bytes()?;

    let rest = match bytes.strip_prefix(after) {
        Some(appended) => [before, appended].concat(),
        None => diffy::merge_bytes(after, bytes, before).ok()?,
    };

    let restored = Content::File {
        bytes: rest,
        mode: *mode,
    };
    Some(Step::Put {
        path: path.clone(),
        before: present,
        after: restored,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(text: &str) -> Content {
        Content::File {
            bytes: text.into(),
            mode: 0o644,
        }
    }

    /// Our step changed the first of three lines, and the file now holds `present`.
    fn taken_back(present: &str) -> Option<Content> {
        let step = Step::Put {
            path: "a".into(),
            before: file("old\n2\n3\n"),
            after: file("ours\n2\n3\n"),
        };

        match without_step(&step, file(present))? {
            Step::Put { after, .. } => Some(after),
            Step::Move { .. } => None,
        }
    }

    #[test]
    fn an_edit_elsewhere_in_the_file_stays() {
        assert_eq!(
            taken_back("ours\n2\ntheirs\n"),
            Some(file("old\n2\ntheirs\n"))
        );
    }

    #[test]
    fn an_edit_of_our_own_line_is_not_touched() {
        assert_eq!(taken_back("theirs\n2\n3\n"), None);
    }
}
