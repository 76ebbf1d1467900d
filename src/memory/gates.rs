//! EVO.md's gates: a complete entry, an allowed category, and nothing that is known already.

use anyhow::{Result, bail};

use super::{Draft, Memory};
use crate::model::entry::Field;
use crate::model::words::Language;
use crate::project::tree::Tree;
use crate::text::fields::Fields;
use crate::text::prose;
use crate::text::terms::Analyser;

/// The key of each category's wording, and the names that it is known by.
const CATEGORIES: [(&str, &[&str]); 4] = [
    (
        "category-preference",
        &["preference", "user preference", "用户偏好", "偏好"],
    ),
    (
        "category-decision",
        &["decision", "technical decision", "技术决策", "决策"],
    ),
    (
        "category-solution",
        &[
            "solution",
            "reusable solution",
            "可复用方案",
            "解决方案",
            "可复用解决方案",
            "复用方案",
            "方案",
        ],
    ),
    (
        "category-correction",
        &["correction", "错误修正", "修正", "纠正"],
    ),
];
const NEARLY_THE_SAME: f32 = 0.8;

/// The key of a built-in category's wording.
pub(super) fn built_in(category: &str) -> Option<&'static str> {
    let category = category.trim().to_lowercase();
    CATEGORIES
        .iter()
        .find(|(_, names)| names.contains(&category.as_str()))
        .map(|(key, _)| *key)
}

pub(crate) fn check_form(tree: &dyn Tree, memory: &Memory<'_>, draft: &Draft) -> Result<()> {
    for (flag, value) in [
        ("category", &draft.category),
        ("trigger", &draft.trigger),
        ("content", &draft.content),
        ("reason", &draft.reason),
    ] {
        if value.trim().is_empty() {
            bail!("an entry needs a {flag}; give `--{flag}`");
        }
    }
    let path = memory.persona.evolution_path();
    let mut allowed = Fields::of(&tree.text(&path)?.unwrap_or_default()).list("categories");
    allowed.retain(|own| built_in(own).is_none());
    if built_in(&draft.category).is_none()
        && !allowed
            .iter()
            .any(|own| own.to_lowercase() == draft.category.trim().to_lowercase())
    {
        let all: Vec<&str> = CATEGORIES
            .iter()
            .map(|(_, names)| names[0])
            .chain(allowed.iter().map(String::as_str))
            .collect();
        bail!(
            "`{}` is no category; use {}, or list it under `categories` in the frontmatter of {path}",
            draft.category,
            all.join(", ")
        );
    }
    draft
        .supersedes
        .as_deref()
        .map_or(Ok(()), |old| memory.find(old).map(drop))
}

/// The id and content of an entry, or of one of `waiting`, that says nearly the same.
pub(crate) fn duplicate(
    memory: &Memory<'_>,
    waiting: &[(&str, &Draft)],
    draft: &Draft,
) -> Option<(String, String)> {
    let mut analyser = Analyser::default();
    let mut stems = |text: &str| -> Vec<u64> {
        analyser
            .terms(&text.to_lowercase(), 500)
            .iter()
            .map(|term| term.stem)
            .collect()
    };
    let new = stems(&draft.content);
    let is_chinese = Language::of_text(&draft.content) == Language::Zh;
    let replaced = draft
        .supersedes
        .as_deref()
        .and_then(|id| memory.find(id).ok())
        .map(|old| old.number);
    let entries = memory
        .current()
        .filter(|it| Some(it.number) != replaced)
        .map(|it| (it.id(), it.get(Field::Content)));
    let mut known = entries.chain(
        waiting
            .iter()
            .map(|(id, other)| ((*id).to_owned(), other.content.as_str())),
    );
    let found = known.find(|(_, content)| {
        let is_close = |least: f64| is_spelled_alike(content, &draft.content, least);
        // A term or two say too little, and one more Han character changes two terms.
        let is_near = is_alike(&new, &stems(content)) && (new.len() > 1 || is_close(0.9))
            || is_chinese && is_close(f64::from(NEARLY_THE_SAME));
        content.trim() == draft.content.trim()
            || is_near && is_negative(content) == is_negative(&draft.content)
    });
    found.map(|(id, content)| (id, prose::shorten(&prose::one_line(content), 30)))
}

/// Most terms are shared. If so few are that their order is the meaning, as in "tabs, not
/// spaces", that must agree too.
fn is_alike(one: &[u64], other: &[u64]) -> bool {
    let shared = |these: &[u64], those: &[u64]| {
        these
            .iter()
            .filter(|term| those.contains(term))
            .copied()
            .collect::<Vec<_>>()
    };
    let (ours, theirs) = (shared(one, other), shared(other, one));
    let share = (ours.len() + theirs.len()) as f32 / (one.len() + other.len()).max(1) as f32;
    share >= NEARLY_THE_SAME && (ours.len() > 2 || ours == theirs)
}

fn is_spelled_alike(one: &str, other: &str, least: f64) -> bool {
    const LONGEST: usize = 600;
    let (shorter, longer) = (one.len().min(other.len()), one.len().max(other.len()));
    longer <= LONGEST
        && shorter as f64 >= longer as f64 * least
        && strsim::normalized_levenshtein(&one.to_lowercase(), &other.to_lowercase()) >= least
}

/// An entry that opens with "never" contradicts the one without it.
fn is_negative(content: &str) -> bool {
    let opening = content.trim_start().to_lowercase();
    [
        "never ",
        "do not ",
        "don't ",
        "不要",
        "禁止",
        "не ",
        "никогда ",
    ]
    .iter()
    .any(|it| opening.starts_with(it))
}
