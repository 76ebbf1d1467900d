//! The fields of a memory entry, and the labels that they are written under.

/// A line that starts with one of these is no plain prose, unless a backslash comes first.
pub(super) const ESCAPED: [char; 11] = ['#', '-', '*', '+', '>', '`', '~', '<', '=', '_', '\\'];

/// In bytes. No known label is longer, so the rest of a long one needn't be compared.
const LONGEST_LABEL: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Field {
    Category,
    Trigger,
    Content,
    Reason,
    Date,
    Supersedes,
    SupersededBy,
}

/// Each field in the order of [`Field`], the key of its wording, and the labels that it is read
/// under.
pub(crate) const FIELDS: [(Field, &str, &[&str]); 7] = [
    (
        Field::Category,
        "field-category",
        &["category", "type", "类别", "分类", "类型", "категория"],
    ),
    (
        Field::Trigger,
        "field-trigger",
        &["trigger", "triggers", "when", "触发条件", "触发", "триггер"],
    ),
    (
        Field::Content,
        "field-content",
        &["content", "内容", "содержание"],
    ),
    (
        Field::Reason,
        "field-reason",
        &["reason", "why", "理由", "原因", "причина"],
    ),
    (
        Field::Date,
        "field-date",
        &["date", "time", "时间", "日期", "дата"],
    ),
    (
        Field::Supersedes,
        "field-supersedes",
        &["supersedes", "取代"],
    ),
    (
        Field::SupersededBy,
        "field-superseded-by",
        &["superseded by", "superseded", "已被取代"],
    ),
];

/// A line such as `- **Reason:** it is faster`.
pub(super) struct FieldLine<'a> {
    pub field: Field,
    /// As it was typed.
    pub label: &'a str,
    pub value: &'a str,
}

impl Field {
    pub(crate) const REQUIRED: [Self; 5] = [
        Self::Category,
        Self::Trigger,
        Self::Content,
        Self::Reason,
        Self::Date,
    ];

    pub(super) fn is_required(self) -> bool {
        Self::REQUIRED.contains(&self)
    }

    /// Whether its value is text, which may go on in the next line without being indented.
    pub(super) fn is_prose(self) -> bool {
        matches!(
            self,
            Self::Category | Self::Trigger | Self::Content | Self::Reason
        )
    }

    fn of_label(label: &str) -> Option<Self> {
        let lower = label.get(..label.len().min(LONGEST_LABEL))?.to_lowercase();

        FIELDS
            .iter()
            .find(|(.., labels)| labels.contains(&lower.as_str()))
            .map(|(field, ..)| *field)
    }
}

impl<'a> FieldLine<'a> {
    pub(super) fn parse(line: &'a str) -> Option<Self> {
        let (before, after) = line.split_once([':', '：'])?;
        let label = before.trim_matches(|character: char| !character.is_alphabetic());
        let field = Field::of_label(label)?;

        // In `**Label:** value`, the bold ends after the colon.
        let value = ["**", "__"]
            .into_iter()
            .find(|mark| before.matches(mark).count() == 1)
            .and_then(|mark| after.strip_prefix(mark))
            .unwrap_or(after);

        Some(Self {
            field,
            label,
            value: value.trim(),
        })
    }
}
