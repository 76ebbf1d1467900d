//! Whether letter case tells two names apart.

use std::borrow::Cow;

use super::paths;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Case {
    #[default]
    Sensitive,
    Ignored,
}

impl Case {
    /// A text that is equal for all spellings of a name.
    pub(crate) fn fold(self, text: &str) -> Cow<'_, str> {
        match self {
            Self::Sensitive => Cow::Borrowed(text),
            Self::Ignored => Cow::Owned(text.to_lowercase()),
        }
    }

    pub(crate) fn is_same(self, left: &str, right: &str) -> bool {
        left == right || self.fold(left) == self.fold(right)
    }

    /// Like [`paths::below`]. The result is spelled as in `path`.
    pub(crate) fn below<'p>(self, path: &'p str, folder: &str) -> Option<&'p str> {
        if self == Self::Sensitive || folder.is_empty() {
            return paths::below(path, folder);
        }

        folder
            .trim_end_matches('/')
            .split('/')
            .try_fold(path, |rest, wanted| {
                let (name, after) = rest.split_once('/').unwrap_or((rest, ""));
                self.is_same(name, wanted).then_some(after)
            })
    }

    pub(crate) fn is_within(self, path: &str, folder: &str) -> bool {
        self.below(path, folder).is_some()
    }
}

/// Whether two paths are in one folder, and their names differ in nothing but case.
pub(crate) fn is_respelling(old: &str, new: &str) -> bool {
    old != new && paths::parent(old) == paths::parent(new) && Case::Ignored.is_same(old, new)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_lies_below_a_folder_keeps_its_spelling() {
        assert_eq!(Case::Ignored.below("c:/É/Src", "C:/é"), Some("Src"));
        assert_eq!(Case::Ignored.below("/agentkit", "/Agent"), None);
        assert_eq!(Case::Sensitive.below("/agent/x", "/Agent"), None);
    }
}
