//! Rules about a skill's name.

use super::content::is_placeholder;
use super::{frontmatter::lacks, source, span_of};
use crate::lint::context::RuleContext;
use crate::lint::findings::Findings;
use crate::lint::fix::Fix;
use crate::model::skill_file::SkillFile;
use crate::model::{layout, name};
use crate::text::{frontmatter, paths, prose};

pub(in crate::lint) fn missing(_: &RuleContext<'_>, file: &SkillFile, found: &mut Findings<'_>) {
    if lacks(file, "name") {
        found
            .at(
                source(file),
                span_of(file.text(), "name"),
                "the skill has no name",
            )
            .with_fix(use_folder_name(file));
    }
}

pub(in crate::lint) fn invalid(_: &RuleContext<'_>, file: &SkillFile, found: &mut Findings<'_>) {
    let Some(declared) = file.declared_name().filter(|it| !is_placeholder(it)) else {
        return;
    };
    if let Some(cause) = name::unusable(&declared) {
        let message = format!(
            "`{}` can't be a name: {cause}",
            prose::shorten(&prose::one_line(&declared), 12)
        );
        found
            .at(source(file), span_of(file.text(), "name"), message)
            .with_fix(
                use_folder_name(file).or_else(|| rename(file, &name::to_kebab(file.folder_name()))),
            );
    }
}

pub(in crate::lint) fn style(_: &RuleContext<'_>, file: &SkillFile, found: &mut Findings<'_>) {
    if let Some(declared) = usable(file).filter(|it| !name::is_kebab(it)) {
        let message = format!(
            "`{declared}` is not lower-case words joined by hyphens, starting with a letter"
        );
        found
            .at(source(file), span_of(file.text(), "name"), message)
            .with_fix(rename(file, &name::to_kebab(&declared)));
    }
}

pub(in crate::lint) fn unlike_folder(
    _: &RuleContext<'_>,
    file: &SkillFile,
    found: &mut Findings<'_>,
) {
    let is_own_folder = layout::is_skill_file(paths::file_name(&file.path))
        && !["", ".."].contains(&file.folder_name());
    if let Some(declared) = usable(file).filter(|it| is_own_folder && it != file.folder_name()) {
        let message = format!(
            "the name is `{declared}`, but the folder is `{}`",
            file.folder_name()
        );
        found
            .at(source(file), span_of(file.text(), "name"), message)
            .with_fix(rename(file, &declared));
    }
}

pub(in crate::lint) fn too_long(_: &RuleContext<'_>, file: &SkillFile, found: &mut Findings<'_>) {
    let length = usable(file).map_or(0, |name| name.chars().count());
    if length > name::LONGEST {
        let message = format!(
            "the name has {length} characters, and clients accept {}",
            name::LONGEST
        );
        found.at(source(file), span_of(file.text(), "name"), message);
    }
}

fn usable(file: &SkillFile) -> Option<String> {
    file.declared_name()
        .filter(|it| name::unusable(it).is_none() && !is_placeholder(it))
}

/// The index already has the skill under this name.
fn use_folder_name(file: &SkillFile) -> Option<Fix> {
    let is_safe = name::unusable(file.folder_name()).is_none() && is_rewritable(file);
    is_safe.then(|| {
        Fix::Edit(frontmatter::setting(
            file.text(),
            "name",
            &file.folder_name().into(),
        ))
    })
}

fn rename(file: &SkillFile, new: &str) -> Option<Fix> {
    let is_safe =
        name::is_kebab(new) && name::check_new("skill", new).is_ok() && is_rewritable(file);
    is_safe.then(|| Fix::RenameSkill {
        old: file.name(),
        new: new.to_owned(),
    })
}

/// A sound name that goes on with more words has swallowed a line, which must not be dropped.
fn is_rewritable(file: &SkillFile) -> bool {
    let declared = file.declared_name().unwrap_or_default();
    let first_word = declared
        .split_once(char::is_whitespace)
        .map(|(first, _)| first);
    file.fields.failure.is_none() && first_word != Some(file.folder_name())
}
