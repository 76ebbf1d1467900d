//! `harness init`

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde::Serialize;

use super::context::Context;
use super::exit::Status;
use super::packs::{self, PackFlags};
use super::printer::{self, BOLD};
use super::{backup, connect, prompt, report, worktree};
use crate::change::result::Change;
use crate::change::step::Step;
use crate::clients::connection;
use crate::model::layout;
use crate::model::words::Language;
use crate::project::backup::LostTree;
use crate::project::disk::Disk;
use crate::project::root;
use crate::project::snapshot::Snapshot;
use crate::scaffold::configured::ConfiguredPack;
use crate::scaffold::init::{self, GitMismatch, InitKind, Sharing};
use crate::scaffold::pack::PackRequest;
use crate::scaffold::{manifest, recover, restore};
use crate::text::{paths, prose};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The project's folder, made if need be [default: here]
    dir: Option<PathBuf>,
    /// The language of the files [default: that of an adopted tree, else the locale's]
    #[arg(long)]
    lang: Option<Language>,
    /// Leave Quest.md and Agent/ to be committed, instead of git-ignoring them
    #[arg(long)]
    track: bool,
    /// Change nothing that `git status` shows, for a repository that is not yours
    #[arg(long, conflicts_with = "track")]
    stealth: bool,
    #[command(flatten)]
    pack: PackFlags,
    /// Also connect these clients, and `git` for the pre-commit hook and the merge driver
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = connection::NAMES)]
    connect: Vec<String>,
}

#[derive(Serialize)]
struct InitJson {
    start: InitKind,
    language: Language,
}

/// How much a harness holds.
#[derive(Default)]
struct HarnessSize {
    personas: usize,
    skills: usize,
}

impl Arguments {
    /// A stealth harness stays so, also when `git clean` has left only its ignore rules.
    fn sharing(&self, folder: &Path) -> Sharing {
        if self.track {
            Sharing::Tracked
        } else if self.stealth || root::is_stealth(folder) {
            Sharing::Stealth
        } else {
            Sharing::Private
        }
    }
}

pub(super) fn run(context: &Context<'_>, arguments: &Arguments) -> Result<Status> {
    let folder = project_folder(context, arguments)?;
    let disk = worktree::project_to_init(context, &folder, arguments.track)?;

    let lost = match arguments.dir {
        Some(_) => LostTree::at(disk.root())?,
        None => LostTree::nearest(&context.environment.cwd)?,
    };
    if let Some(lost) = lost {
        note_unused_flags(context, arguments);
        let sharing = arguments.sharing(lost.backup.root());
        return backup::recover(context, lost, sharing, &arguments.connect);
    }

    match InitKind::of(&disk) {
        InitKind::Fresh | InitKind::Adopted => run_first(context, &disk, arguments),
        InitKind::Again => run_again(context, &disk, arguments),
    }
}

fn note_unused_flags(context: &Context<'_>, arguments: &Arguments) {
    if arguments.track || arguments.lang.is_some() || arguments.pack.template.is_some() {
        context.printer.note(
            "the harness comes back as it was; `harness init --track` and `harness upgrade` can change it then",
        );
    }
}

fn run_first(context: &Context<'_>, disk: &Disk, arguments: &Arguments) -> Result<Status> {
    let snapshot = Snapshot::load(disk, &context.environment)?;
    let language = language_or_ask(context, &snapshot, arguments)?;
    let sharing = sharing_or_ask(context, disk, arguments)?;
    let pack = configure_pack(context, disk, arguments, language)?;

    let mut clients = arguments.connect.clone();
    if clients.is_empty() && context.may_ask() {
        clients = connect::pick(&snapshot)?;
    }

    let is_private = sharing == Sharing::Private;
    let change = context.change(disk, "init", |snapshot, plan| {
        let kind = init::plan(snapshot, plan, &pack, sharing)?;
        connection::plan_connecting(snapshot, plan, &clients, is_private)?;
        connection::note_stealth_obstacles(snapshot, plan)?;
        connection::plan_joining_git(snapshot, plan);
        Ok(kind)
    })?;

    Ok(print(context, disk, &change, language, sharing))
}

fn run_again(context: &Context<'_>, disk: &Disk, arguments: &Arguments) -> Result<Status> {
    let snapshot = Snapshot::load(disk, &context.environment)?;
    let printer = context.printer;
    if arguments
        .lang
        .is_some_and(|asked| asked != snapshot.language())
    {
        printer.note("this harness keeps its language; `harness upgrade --lang` changes it");
    }
    if arguments.pack.template.is_some() {
        printer.note("this harness keeps its pack; `harness upgrade --template SRC` changes it");
    }

    let missing = restore::missing_core_files(&snapshot)?;
    let sharing = arguments.sharing(disk.root());
    let is_private = sharing == Sharing::Private && root::is_private(disk.root(), disk)?;

    // Stealth has files of its own for the wiring, so that is made anew on the way in or out.
    let mut rewired = Vec::new();
    if (sharing == Sharing::Stealth) != root::is_stealth(disk.root()) {
        rewired = connection::wired(&snapshot);
    }
    let clients = [rewired.as_slice(), &arguments.connect].concat();

    let change = context.change(disk, "init", |snapshot, plan| {
        connection::plan_disconnecting(snapshot, plan, &rewired)?;
        recover::plan_quest(snapshot, plan)?;
        init::plan_again(snapshot, plan, &missing, sharing)?;
        connection::plan_connecting(snapshot, plan, &clients, is_private)?;
        connection::note_stealth_obstacles(snapshot, plan)?;
        Ok(InitKind::Again)
    })?;

    Ok(print(context, disk, &change, snapshot.language(), sharing))
}

/// Without a folder, the project that we are in, unless a repository of its own starts first.
fn project_folder(context: &Context<'_>, arguments: &Arguments) -> Result<PathBuf> {
    let here = &context.environment.cwd;
    let Some(typed) = &arguments.dir else {
        let project = root::find_in_repository(here).map(|root| Disk::seen_from(&root, here));
        return Ok(project.map_or_else(|| here.clone(), |disk| disk.work_root().to_owned()));
    };

    let folder = packs::destination(context, typed)?;
    if folder.exists() && !folder.is_dir() {
        bail!("{}: it is not a folder; name one", typed.display());
    }
    Ok(folder)
}

fn language_or_ask(
    context: &Context<'_>,
    snapshot: &Snapshot<'_>,
    arguments: &Arguments,
) -> Result<Language> {
    let default = init::default_language(snapshot)?;

    match arguments.lang {
        Some(language) => Ok(language),
        None if context.may_ask() => {
            let picked = prompt::select("Language", &["English", "中文"], default as usize)?;
            Ok(Language::ALL[picked])
        }
        None => Ok(default),
    }
}

fn sharing_or_ask(context: &Context<'_>, disk: &Disk, arguments: &Arguments) -> Result<Sharing> {
    let sharing = arguments.sharing(disk.root());
    if sharing != Sharing::Private || !context.may_ask() {
        return Ok(sharing);
    }

    let labels = [
        "Private: git ignores Quest.md and Agent/",
        "Tracked: committed and shared with the team",
        "Stealth: private, and `git status` shows nothing",
    ];
    let picked = prompt::select("Who sees the harness?", &labels, 0)?;
    Ok([Sharing::Private, Sharing::Tracked, Sharing::Stealth][picked])
}

fn configure_pack(
    context: &Context<'_>,
    disk: &Disk,
    arguments: &Arguments,
    language: Language,
) -> Result<ConfiguredPack> {
    let source = arguments.pack.template.as_deref().unwrap_or("default");
    let loaded = packs::fetch(context, PackRequest::Typed(source), disk.root())?;

    let known = manifest::project_answers(paths::file_name(&paths::from_native(disk.root())));
    let answers = arguments.pack.answers(context, &loaded.pack, &known)?;

    Ok(ConfiguredPack {
        loaded,
        language,
        answers,
    })
}

fn print(
    context: &Context<'_>,
    disk: &Disk,
    change: &Change<InitKind>,
    language: Language,
    sharing: Sharing,
) -> Status {
    match sharing {
        Sharing::Tracked => backup::drop_for_tracked_tree(context, disk.root()),
        _ => backup::refresh(context, disk.root()),
    }

    let start = change.value;
    if !context.dry_run
        && let Some(mismatch) = init::git_mismatch(disk.root(), start, sharing)
    {
        context.printer.warn(git_warning(mismatch));
    }
    worktree::warn_if_removable(context, disk);

    context.report_with(change, InitJson { start, language }, || {
        summary(context, disk, change, sharing)
    })
}

fn git_warning(mismatch: GitMismatch) -> &'static str {
    match mismatch {
        GitMismatch::StillIgnored => {
            "another rule still ignores Agent/; `git check-ignore -v Agent` finds it"
        }
        GitMismatch::StillShown => {
            "another rule makes git show the harness; `git check-ignore -v Agent Quest.md` finds it"
        }
        GitMismatch::PartlyTracked => {
            "git already tracks some of Quest.md and Agent/, but will ignore new files there; \
             to share them all, run `harness init --track`"
        }
    }
}

fn summary(
    context: &Context<'_>,
    disk: &Disk,
    change: &Change<InitKind>,
    sharing: Sharing,
) -> String {
    let size = HarnessSize::measure(context, disk);
    let mode = match sharing {
        Sharing::Private => "private",
        Sharing::Stealth => "stealth",
        Sharing::Tracked => "tracked",
    };

    let done = match change.value {
        InitKind::Again => return summary_of_later_run(context, disk, change),
        InitKind::Adopted => format!(
            "{}Adopted the harness as {mode}, with {}.\n",
            report::listing(change),
            size.describe()
        ),
        InitKind::Fresh => format!(
            "Made a {mode} harness:\n{}",
            file_table(disk, &change.steps, &size)
        ),
    };

    format!(
        "{done}{BOLD}Next:{BOLD:#} {}.",
        next_step(context, disk, &size)
    )
}

fn summary_of_later_run(context: &Context<'_>, disk: &Disk, change: &Change<InitKind>) -> String {
    if !change.steps.is_empty() {
        return report::listing(change) + "This harness is up to date now.";
    }

    let here = &context.environment.cwd;
    if here != disk.work_root() && here.starts_with(disk.work_root()) {
        return format!(
            "The harness in {} is set up already; `harness init .` makes another here.",
            disk.root().display()
        );
    }

    "This harness is set up already.".into()
}

/// A row for each file outside Agent/, and one for all of that folder.
fn file_table(disk: &Disk, steps: &[Step], size: &HarnessSize) -> String {
    let mut rows = Vec::new();

    for step in steps {
        let purpose = match step.path() {
            layout::QUEST => "your request goes here".into(),
            layout::BOOT => format!("boot steps, rules, {}", size.describe()),
            layout::AGENTS => "points agents to Quest.md".into(),
            layout::GITIGNORE => "keeps the harness out of git".into(),
            path if step.is_folder() || paths::is_within(path, layout::AGENT) => continue,
            path if path.ends_with("/info/exclude") => "hides all of this from git".into(),
            _ => format!("{}d", step.action()),
        };
        let shown = match step.path() {
            layout::BOOT => "Agent/".into(),
            path => disk.relative(path),
        };
        rows.push(vec![format!("  {shown}"), purpose]);
    }

    printer::table(&rows)
}

fn next_step(context: &Context<'_>, disk: &Disk, size: &HarnessSize) -> String {
    if size.personas == 0 {
        return "run `harness add-persona NAME`, since a boot needs one".into();
    }

    let here = paths::from_native(&context.environment.cwd);
    let quest = paths::from_native(&disk.root().join(layout::QUEST));
    format!(
        "write your request in {}, and tell your agent to read it",
        paths::relative(&here, &quest)
    )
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

    fn describe(&self) -> String {
        let personas = prose::counted(self.personas, "persona");
        let skills = prose::counted(self.skills, "skill");
        format!("{personas} and {skills}")
    }
}
