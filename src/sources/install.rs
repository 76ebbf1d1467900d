//! Installing skills from a source.

use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::Serialize;

use super::choice::Choice;
use super::contents::SourceContents;
use super::earlier::EarlierInstalls;
use super::fetched::FetchedSource;
use super::files::{FileContent, FileSet};
use super::offers::{Offer, PassedOver, SkillSource};
use super::provenance::Provenance;
use super::screening::{self, VettingReport};
use crate::change::plan::Plan;
use crate::model::skill_file::SkillFile;
use crate::model::{layout, name};
use crate::project::snapshot::Snapshot;
use crate::project::sparse::LeftOut;
use crate::project::spelling::Speller;
use crate::text::case::Case;
use crate::text::document::Document;
use crate::text::{frontmatter, paths};

/// Claude Code sets it to the folder of a plugin, for the skills in that plugin.
const PLUGIN_ROOT: &str = "CLAUDE_PLUGIN_ROOT";

/// Which skills of a source to install, and where.
pub(crate) struct Installation<'a> {
    source: &'a SkillSource,
    choice: &'a Choice<'a>,
    /// The user's own name for the one skill.
    new_name: Option<&'a str>,
    category: &'a str,
}

/// What became of each chosen skill.
#[derive(Default, Serialize)]
pub(crate) struct InstallReport {
    /// The path of each new SKILL.md.
    pub installed: Vec<String>,
    /// The names of those that the project has from this source already.
    pub present: Vec<String>,
    /// Those that were wanted, and can't be installed.
    pub failed: Vec<PassedOver>,
    #[serde(flatten)]
    pub vetting: VettingReport,
}

impl<'a> Installation<'a> {
    pub(crate) fn new(
        source: &'a SkillSource,
        choice: &'a Choice<'a>,
        new_name: Option<&'a str>,
        category: &'a str,
    ) -> Result<Self> {
        let count = choice.offers.len() + choice.missing.len();
        if new_name.is_some() && count != 1 {
            bail!("`--to` renames one skill, and {count} are chosen; name one");
        }
        if !category.is_empty() {
            name::check_category(category)?;
        }

        Ok(Self {
            source,
            choice,
            new_name,
            category,
        })
    }

    /// A skill that fails costs only itself. If all of them do, so does the whole.
    pub(crate) fn plan(
        &self,
        snapshot: &Snapshot<'_>,
        plan: &mut Plan<'_>,
        earlier: &EarlierInstalls,
    ) -> Result<InstallReport> {
        let mut report = InstallReport {
            failed: self.choice.missing.clone(),
            ..InstallReport::default()
        };

        for offer in &self.choice.offers {
            if self.choice.wants_only_new
                && self.new_name.is_none()
                && let Some(name) = earlier.name_of(offer)
            {
                report.present.push(name.to_owned());
                continue;
            }

            match plan.attempt(|plan| self.plan_skill(snapshot, plan, offer)) {
                Ok(path) => report.installed.push(path),
                Err(cause) => report
                    .failed
                    .push(PassedOver::new(&offer.name, format!("{cause:#}"))),
            }
        }

        report.vetting = screening::screen(snapshot, plan, &mut report.installed)?;
        report.unless_all_failed()
    }

    /// Plans the whole folder of `offer`, its merge bases and its provenance.
    fn plan_skill(
        &self,
        snapshot: &Snapshot<'_>,
        plan: &mut Plan<'_>,
        offer: &Offer,
    ) -> Result<String> {
        let name = match self.new_name {
            Some(name) => name.to_owned(),
            None => offer.usual_name(),
        };
        check_name(snapshot, &name)?;
        let folder = free_folder(snapshot, &name, self.category)?;

        let contents = self
            .source
            .fetched
            .skill_contents(&offer.folder)
            .with_context(|| offer.name.clone())?;
        plan.notes.extend(contents.notes(&offer.name));

        let files = &contents.files;
        let Some(skill_file) = skill_file_in(files) else {
            bail!(
                "{}: the source's .gitignore names its SKILL.md; copy the folder out of the source",
                offer.folder
            );
        };
        plan.notes
            .extend(note_on_plugin_files(&name, &files[skill_file]));

        log::debug!("installing {} files into {folder}", files.len());
        for (path, file) in files {
            let bytes = with_name(path, &file.bytes, &name)?;
            plan.write_file(&paths::child(&folder, path), bytes, file.is_executable)?;
            plan.write(&layout::source_base_of(&name, path), file.bytes.clone())?;
        }
        Provenance::new(self.source, &offer.folder, files, &[]).write(plan, &name)?;

        Ok(paths::child(&folder, skill_file))
    }
}

impl InstallReport {
    fn unless_all_failed(self) -> Result<Self> {
        if !self.installed.is_empty() || !self.present.is_empty() || self.failed.is_empty() {
            return Ok(self);
        }

        let reasons: Vec<&str> = self
            .failed
            .iter()
            .map(|failure| failure.reason.as_str())
            .collect();
        bail!(reasons.join("\n"))
    }
}

fn note_on_plugin_files(name: &str, skill_file: &FileContent) -> Option<String> {
    skill_file.readable_text().contains(PLUGIN_ROOT).then(|| {
        format!(
            "{name}: it finds files through {PLUGIN_ROOT}, which is set only inside a plugin; \
                 copy those that it lacks into its folder, and correct the paths"
        )
    })
}

/// What installing the skill in this folder of the machine would bring.
pub(crate) fn contents_of_folder(folder: &Path) -> Result<SourceContents> {
    let source = FetchedSource::of_own_folder(folder)?;
    source.skill_contents("")?.without_dead_links()
}

/// The folder for a new skill, if the name and the place are both free.
pub(crate) fn free_folder(snapshot: &Snapshot<'_>, name: &str, category: &str) -> Result<String> {
    if !category.is_empty() {
        name::check_category(category)?;
    }
    snapshot.catalog()?.check_free(name, None)?;

    let tree = snapshot.tree;
    let mut parent = paths::child(layout::SKILLS, category);
    if snapshot.case() == Case::Ignored {
        // The index has to link the category by the name that it already has.
        parent = Speller::default().spell(tree, "", &parent);
    }

    let folder = paths::child(&parent, name);
    if tree.exists(&folder) && !tree.is_hollow(&folder) {
        bail!("{folder}: it exists already; choose another name or category");
    }
    if !category.is_empty() {
        snapshot.catalog()?.check_place(&folder)?;
    }

    // A sparse checkout may leave out a namesake. One in this very folder is refused at the write,
    // with what to check out.
    let left_out = LeftOut::of(snapshot)?;
    if !left_out.contains(&paths::child(&folder, layout::SKILL_FILE)) {
        left_out.complete(snapshot, |whole| whole.catalog()?.check_free(name, None))?;
    }

    Ok(folder)
}

/// The SKILL.md among a skill's files, as the source spells it.
pub(crate) fn skill_file_in(files: &FileSet) -> Option<&str> {
    files
        .keys()
        .map(String::as_str)
        .find(|path| layout::is_skill_file(path))
}

/// A SKILL.md that declares another name gets `name`. Every other file stays byte for byte.
pub(super) fn with_name(path: &str, bytes: &[u8], name: &str) -> Result<Vec<u8>> {
    if !layout::is_skill_file(path) {
        return Ok(bytes.to_vec());
    }
    let Ok(document) = Document::decode(bytes.to_vec()) else {
        return Ok(bytes.to_vec());
    };

    let file = SkillFile::new(&paths::child(name, path), document);
    if file.name() == name {
        return Ok(bytes.to_vec());
    }

    let text = frontmatter::set(file.text(), "name", &name.into());
    file.document
        .encode(&text)
        .with_context(|| file.path.clone())
}

/// Refuses a name that is unusable or taken, and says how to get round that.
fn check_name(snapshot: &Snapshot<'_>, name: &str) -> Result<()> {
    name::check_new("skill", name).context("install it under another name with `--to`")?;

    let Err(clash) = snapshot.catalog()?.check_free(name, None) else {
        return Ok(());
    };
    if Provenance::read(snapshot.tree, name)?.is_some() {
        bail!("{clash} with `--to`, or run `harness skill update {name}`");
    }
    bail!("{clash} with `--to`");
}

#[cfg(test)]
mod tests {
    use super::*;

    const SKILL: &[u8] = b"---\nname: deploy\ndescription: Ships.\n---\n";

    #[test]
    fn a_skill_file_gets_the_name_that_it_is_installed_under() {
        let renamed = with_name("SKILL.md", SKILL, "ship").unwrap();

        assert_eq!(renamed, b"---\nname: ship\ndescription: Ships.\n---\n");
    }

    #[test]
    fn any_other_file_keeps_its_bytes() {
        assert_eq!(with_name("example.md", SKILL, "ship").unwrap(), SKILL);
    }
}
