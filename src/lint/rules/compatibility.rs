//! Forms of a SKILL.md that we read but agent clients reject.

use super::content::is_placeholder;
use super::source;
use crate::lint::context::RuleContext;
use crate::lint::findings::Findings;
use crate::lint::fix::Fix;
use crate::model::layout;
use crate::model::skill_file::SkillFile;
use crate::text::document::Encoding;
use crate::text::edit::Edit;
use crate::text::fields::Mistake;
use crate::text::frontmatter::{self, Split};
use crate::text::{paths, yaml};

pub(in crate::lint) fn unquoted(_: &RuleContext<'_>, file: &SkillFile, found: &mut Findings<'_>) {
    if let Some(span) = cut_at_hash(file) {
        let quoted = Edit::new(
            span.clone(),
            yaml::scalar(file.text()[span.clone()].trim_end()),
        );
        found
            .at(
                source(file),
                span,
                "without quotes, the description ends at ` #`",
            )
            .with_fix(Fix::Edit(quoted));
    }
    for repair in file
        .fields
        .repairs
        .iter()
        .filter(|it| it.slip == Mistake::Unquoted)
    {
        if !is_placeholder(&file.text()[repair.edit.span.clone()]) {
            let message = format!(
                "the value of `{}` is not valid YAML without quotes",
                repair.key
            );
            found
                .at(source(file), repair.edit.span.clone(), message)
                .with_fix(Fix::Edit(repair.edit.clone()));
        }
    }
}

/// The value of a description that ends in something like ` #12`, which YAML takes for a comment.
fn cut_at_hash(file: &SkillFile) -> Option<std::ops::Range<usize>> {
    let head = &file.text()[..file.text().len() - file.body().len()];
    if !head.contains('#') {
        return None;
    }
    let (read, entry) = (
        file.fields.get("description")?.as_str()?,
        frontmatter::find(file.text(), "description")?,
    );
    let raw = file.text()[entry.colon.end..entry.end].trim_start();
    let lost = raw.strip_prefix(read)?.strip_prefix(" #")?;
    (lost.starts_with(char::is_alphanumeric) && !lost.contains('\n'))
        .then_some(entry.end - raw.len()..entry.end)
}

pub(in crate::lint) fn key_form(_: &RuleContext<'_>, file: &SkillFile, found: &mut Findings<'_>) {
    for repair in &file.fields.repairs {
        let message = match repair.slip {
            Mistake::KeyCase => format!("`{}` must be in lower case", repair.key),
            Mistake::Colon => {
                format!(
                    "`{}` must be followed by a plain colon and a space",
                    repair.key
                )
            }
            Mistake::Unquoted => continue,
        };
        found
            .at(source(file), repair.edit.span.clone(), message)
            .with_fix(Fix::Edit(repair.edit.clone()));
    }
}

pub(in crate::lint) fn byte_order_mark(
    _: &RuleContext<'_>,
    file: &SkillFile,
    found: &mut Findings<'_>,
) {
    if file.document.encoding == Encoding::Utf8Bom {
        found
            .at(source(file), 0..0, "the file starts with a byte-order mark")
            .with_fix(Fix::SaveAsUtf8);
    }
}

pub(in crate::lint) fn encoding(_: &RuleContext<'_>, file: &SkillFile, found: &mut Findings<'_>) {
    let encoding = file.document.encoding;
    if !matches!(encoding, Encoding::Utf8 | Encoding::Utf8Bom) {
        // A legacy encoding is a guess, and no file is rewritten on a guess.
        let fix =
            matches!(encoding, Encoding::Utf16Le | Encoding::Utf16Be).then_some(Fix::SaveAsUtf8);
        found
            .at(
                source(file),
                0..0,
                format!(
                    "the file is saved as {}, and clients read only UTF-8",
                    encoding.name()
                ),
            )
            .with_fix(fix);
    }
}

pub(in crate::lint) fn file_name(_: &RuleContext<'_>, file: &SkillFile, found: &mut Findings<'_>) {
    let name = paths::file_name(&file.path);
    if name != layout::SKILL_FILE && layout::is_skill_file(name) {
        found
            .at(
                source(file),
                0..0,
                format!("the file is called {name}, and clients look for SKILL.md"),
            )
            .with_fix(Fix::RenameFile);
    }
}

pub(in crate::lint) fn leading_blank(
    _: &RuleContext<'_>,
    file: &SkillFile,
    found: &mut Findings<'_>,
) {
    if let Split::Found(block) = &file.split
        && block.start > 0
    {
        found
            .at(
                source(file),
                0..0,
                "a blank line comes before the frontmatter",
            )
            .with_fix(Fix::Edit(Edit::new(0..block.start, "")));
    }
}
