//! What `harness init` says at its end: what it made, and what to do next.

use super::context::Context;
use super::init_found::FoundReport;
use super::printer::{self, BOLD};
use super::{paint, report};
use crate::change::result::Change;
use crate::change::step::Step;
use crate::model::layout;
use crate::model::words::Language;
use crate::project::disk::Disk;
use crate::project::snapshot::Snapshot;
use crate::scaffold::init::{GitMismatch, InitKind, InitResult, Sharing};
use crate::text::paths;

/// How much a harness holds.
#[derive(Default)]
struct HarnessSize {
    personas: usize,
    skills: usize,
}

pub(super) fn summary(
    context: &Context<'_>,
    disk: &Disk,
    change: &Change<InitResult>,
    sharing: Sharing,
    found: &FoundReport<'_>,
) -> String {
    let language = context.language();
    let size = HarnessSize::measure(context, disk);
    let described = size.describe(language);
    let mode = language.message(match sharing {
        Sharing::Private => "private",
        Sharing::Stealth => "stealth",
        Sharing::Tracked => "tracked",
    });

    let done = match change.value.kind {
        InitKind::Again => return summary_of_later_run(context, disk, change),
        InitKind::Adopted => {
            let adopted = language.message_with("adopted", &[("mode", mode), ("size", &described)]);
            format!("{}{adopted}\n", report::listing(language, change))
        }
        InitKind::Fresh => {
            let made = language.message_with("made", &[("mode", mode)]);
            let files = file_table(language, disk, &change.steps, &described);
            format!("{made}\n{files}")
        }
    };

    let next = paint::label(BOLD, language.message("next"));
    let found = found.text(language);
    format!("{done}{found}{next}{}", next_step(context, disk, &size))
}

pub(super) fn git_warning(language: Language, mismatch: GitMismatch) -> &'static str {
    language.message(match mismatch {
        GitMismatch::StillIgnored => "still-ignored",
        GitMismatch::StillShown => "still-shown",
        GitMismatch::PartlyTracked => "partly-tracked",
    })
}

fn summary_of_later_run(context: &Context<'_>, disk: &Disk, change: &Change<InitResult>) -> String {
    let language = context.language();
    if !change.steps.is_empty() {
        return report::listing(language, change) + language.message("up-to-date");
    }

    let here = &context.environment.cwd;
    if here != disk.work_root() && here.starts_with(disk.work_root()) {
        let folder = disk.root().display().to_string();
        return language.message_with("set-up-above", &[("folder", &folder)]);
    }

    language.message("set-up-already").into()
}

/// A row for each file outside Agent/, and one for all of that folder.
fn file_table(language: Language, disk: &Disk, steps: &[Step], size: &str) -> String {
    let agent_purpose = language.message_with("purpose-agent", &[("size", size)]);
    let mut rows = Vec::new();

    for step in steps {
        let purpose = match step.path() {
            layout::QUEST => language.message("purpose-quest"),
            layout::BOOT => &agent_purpose,
            layout::AGENTS => language.message("purpose-agents"),
            layout::GITIGNORE => language.message("purpose-gitignore"),
            path if step.is_folder() || paths::is_within(path, layout::AGENT) => continue,
            path if path.ends_with("/info/exclude") => language.message("purpose-exclude"),
            _ => report::verb(language, step.action()),
        };
        let shown = match step.path() {
            layout::BOOT => "Agent/".into(),
            path => disk.relative(path),
        };
        rows.push(vec![format!("  {shown}"), purpose.to_owned()]);
    }

    // Git's own files are planned under absolute paths, which each system sorts differently.
    rows.sort();
    printer::table(&rows)
}

fn next_step(context: &Context<'_>, disk: &Disk, size: &HarnessSize) -> String {
    let language = context.language();
    if size.personas == 0 {
        return language.message("next-persona").into();
    }

    let here = paths::from_native(&context.environment.cwd);
    let quest = paths::from_native(&disk.root().join(layout::QUEST));
    language.message_with("next-quest", &[("path", &paths::relative(&here, &quest))])
}

impl HarnessSize {
    /// What can't be read counts as nothing, since the change itself has succeeded.
    fn measure(context: &Context<'_>, disk: &Disk) -> Self {
        let Ok(snapshot) = Snapshot::load(disk, &context.environment) else {
            return Self::default();
        };

        Self {
            personas: snapshot.personas().len(),
            skills: snapshot.catalog().map_or(0, |catalog| catalog.active.len()),
        }
    }

    fn describe(&self, language: Language) -> String {
        let personas = language.counted(self.personas, "persona");
        let skills = language.counted(self.skills, "skill");
        language.message_with("size", &[("personas", &personas), ("skills", &skills)])
    }
}
