//! The two kinds of handoff, and the parts that each must have.

use serde::Serialize;

/// A brief starts a piece of work, and a report ends it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum HandoffKind {
    Brief,
    Report,
}

/// One topic that a brief or a report must cover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HandoffPart {
    Goal,
    Scope,
    Files,
    Symbols,
    Dependencies,
    Tests,
    Constraints,
    ProtectedPaths,
    Risks,
    Skills,
    Unknowns,
    Status,
    Checks,
    Git,
    Next,
}

impl HandoffKind {
    /// The usual budget, in tokens.
    pub(crate) fn budget(self) -> usize {
        match self {
            Self::Brief => 1000,
            Self::Report => 400,
        }
    }

    pub(super) fn parts(self) -> &'static [HandoffPart] {
        match self {
            Self::Brief => &[
                HandoffPart::Goal,
                HandoffPart::Scope,
                HandoffPart::Files,
                HandoffPart::Symbols,
                HandoffPart::Dependencies,
                HandoffPart::Tests,
                HandoffPart::Constraints,
                HandoffPart::ProtectedPaths,
                HandoffPart::Risks,
                HandoffPart::Skills,
                HandoffPart::Unknowns,
            ],
            Self::Report => &[
                HandoffPart::Status,
                HandoffPart::Checks,
                HandoffPart::Git,
                HandoffPart::Next,
            ],
        }
    }

    /// The part of this kind that has `label`, which must be in lower case.
    pub(super) fn part_with_label(self, label: &str) -> Option<HandoffPart> {
        let mut parts = self.parts().iter().copied();

        parts.find(|part| part.labels().contains(&label))
    }
}

impl HandoffPart {
    pub(super) fn name(self) -> &'static str {
        self.labels()[0]
    }

    pub(super) fn most_items(self) -> usize {
        match self {
            Self::Skills => 4,
            Self::Next => 3,
            _ => 12,
        }
    }

    /// All the labels that it may have. The first is its name.
    fn labels(self) -> &'static [&'static str] {
        match self {
            Self::Goal => &["goal", "目标", "цель"],
            Self::Scope => &["scope", "范围", "область"],
            Self::Files => &["relevant files", "files", "相关文件", "文件", "файлы"],
            Self::Symbols => &["symbols", "符号", "символы"],
            Self::Dependencies => &["dependencies", "依赖", "зависимости"],
            Self::Tests => &["tests", "测试", "тесты"],
            Self::Constraints => &["constraints", "限制", "约束", "ограничения"],
            Self::ProtectedPaths => &[
                "protected paths",
                "protected",
                "受保护路径",
                "защищённые пути",
            ],
            Self::Risks => &["risks", "风险", "риски"],
            Self::Skills => &["recommended skills", "skills", "技能", "навыки"],
            Self::Unknowns => &["unknowns", "未知项", "неизвестное"],
            Self::Status => &[
                "status",
                "done",
                "状态",
                "完成",
                "статус",
                "сделано",
                "готово",
            ],
            Self::Checks => &["checks", "检查", "проверки"],
            Self::Git => &["git"],
            Self::Next => &["next", "下一步", "дальше", "далее"],
        }
    }
}
