//! The categories that every memory accepts. A persona's EVO.md may list more.

use crate::model::words::Language;

/// A built-in category of entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Category {
    Preference,
    Decision,
    Solution,
    Correction,
}

impl Category {
    pub(super) const ALL: [Self; 4] = [
        Self::Preference,
        Self::Decision,
        Self::Solution,
        Self::Correction,
    ];

    /// Reads any of a category's names, in any case.
    pub(super) fn parse(typed: &str) -> Option<Self> {
        let typed = typed.trim().to_lowercase();

        Self::ALL
            .into_iter()
            .find(|category| category.names().contains(&typed.as_str()))
    }

    /// The name that messages suggest for `--category`.
    pub(super) fn name(self) -> &'static str {
        self.names()[0]
    }

    /// How it is written into a MEM.md.
    pub(super) fn label(self, language: Language) -> &'static str {
        language.word(match self {
            Self::Preference => "category-preference",
            Self::Decision => "category-decision",
            Self::Solution => "category-solution",
            Self::Correction => "category-correction",
        })
    }

    fn names(self) -> &'static [&'static str] {
        match self {
            Self::Preference => &["preference", "user preference", "用户偏好", "偏好"],
            Self::Decision => &["decision", "technical decision", "技术决策", "决策"],
            Self::Solution => &[
                "solution",
                "reusable solution",
                "可复用方案",
                "解决方案",
                "可复用解决方案",
                "复用方案",
                "方案",
            ],
            Self::Correction => &["correction", "错误修正", "修正", "纠正"],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_and_surrounding_space_do_not_matter() {
        assert_eq!(
            Category::parse(" Technical Decision "),
            Some(Category::Decision)
        );
    }

    #[test]
    fn every_label_that_we_write_reads_back() {
        for category in Category::ALL {
            for language in [Language::En, Language::Zh] {
                assert_eq!(Category::parse(category.label(language)), Some(category));
            }
        }
    }
}
