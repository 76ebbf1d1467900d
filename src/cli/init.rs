//! `harness init`

use std::path::PathBuf;

use anyhow::{Context as _, Result, bail};
use serde_json::json;

use super::context::Context;
use super::exit::Status;
use super::printer::{self, BOLD};
use super::writing::Change;
use super::{connect, packs, prompt, report};
use crate::change::step::Step;
use crate::model::layout;
use crate::model::toml_file::Table;
use crate::model::words::Language;
use crate::process::git::Git;
use crate::project::disk::{self, Disk};
use crate::project::root;
use crate::project::snapshot::Snapshot;
use crate::scaffold::init::{self, InitKind, InitOptions};
use crate::scaffold::restore;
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
    #[command(flatten)]
    pack: packs::Choice,
    /// Also connect these clients, and `git` for the pre-commit hook
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = connect::NAMES)]
    connect: Vec<String>,
}

pub(super) fn run(context: &Context<'_>, arguments: &Arguments) -> Result<Status> {
    let disk = Disk::new(&folder(context, arguments)?);
    if init::start_of(&disk) == InitKind::Again {
        return run_again(context, &disk, arguments);
    }

    let options = options(context, &disk, arguments)?;
    let mut clients = arguments.connect.clone();
    if clients.is_empty() && context.may_ask() {
        clients = connect::pick(&Snapshot::load(&disk, &context.environment)?)?;
    }

    let change = context.change(&disk, "init", |snapshot, plan| {
        let start = init::plan(snapshot, plan, &options)?;
        connect::plan_connecting(snapshot, plan, &clients, !options.track).map(|()| start)
    })?;
    Ok(report(
        context,
        &disk,
        &change,
        options.language,
        options.track,
    ))
}

fn run_again(context: &Context<'_>, disk: &Disk, arguments: &Arguments) -> Result<Status> {
    let snapshot = Snapshot::load(disk, &context.environment)?;
    if arguments
        .lang
        .is_some_and(|asked| asked != snapshot.language())
    {
        context
            .printer
            .note("this harness keeps its language; `harness upgrade --lang` changes it");
    }
    if arguments.pack.template.is_some() {
        context
            .printer
            .note("this harness keeps its pack; `harness upgrade --template SRC` changes it");
    }

    let missing = restore::missing_core_files(&snapshot)?;
    let private = !arguments.track && root::is_private(disk.root(), disk)?;
    let change = context.change(disk, "init", |snapshot, plan| {
        init::plan_again(snapshot, plan, &missing, arguments.track)?;
        connect::plan_connecting(snapshot, plan, &arguments.connect, private)
            .map(|()| InitKind::Again)
    })?;
    Ok(report(
        context,
        disk,
        &change,
        snapshot.language(),
        arguments.track,
    ))
}

fn report(
    context: &Context<'_>,
    disk: &Disk,
    change: &Change<InitKind>,
    language: Language,
    track: bool,
) -> Status {
    warn_about_git(context, disk, track, change.value);
    let fields = json!({ "start": change.value, "language": language });
    context.report_with(change, fields, || account(context, disk, track, change))
}

/// Without a folder, the project that we are in, unless a repository of its own starts first.
fn folder(context: &Context<'_>, arguments: &Arguments) -> Result<PathBuf> {
    let here = &context.environment.cwd;
    let Some(dir) = &arguments.dir else {
        return Ok(root::find_in_repository(here).unwrap_or_else(|| here.clone()));
    };
    let folder = disk::real_destination(&context.absolute(dir));
    let folder =
        folder.with_context(|| format!("{}: cannot be reached; check the path", dir.display()))?;
    if folder.exists() && !folder.is_dir() {
        bail!("{}: it is not a folder; name one", dir.display());
    }
    Ok(folder)
}

fn options(context: &Context<'_>, disk: &Disk, arguments: &Arguments) -> Result<InitOptions> {
    let snapshot = Snapshot::load(disk, &context.environment)?;
    let asks = context.may_ask();
    let found = init::language_of(&snapshot)?;
    let mut language = found.unwrap_or_else(|| Language::of_locale(context.environment.locale()));
    match arguments.lang {
        Some(asked) => language = asked,
        None if asks => {
            language =
                Language::ALL[prompt::select("Language", &["English", "中文"], language as usize)?]
        }
        None => {}
    }

    let modes = [
        "Private: git ignores Quest.md and Agent/",
        "Tracked: committed and shared with the team",
    ];
    let track = arguments.track || asks && prompt::select("Who sees the harness?", &modes, 0)? == 1;
    let template = arguments.pack.template.as_deref().unwrap_or("default");
    let (pack, source) = packs::fetch(context, Some(template), disk.root(), "")?;
    let known = Table::from([(
        "project".to_owned(),
        paths::file_name(&paths::from_native(disk.root())).into(),
    )]);
    let answers = arguments.pack.answers(&pack, &known, asks)?;
    Ok(InitOptions {
        pack,
        source,
        language,
        answers,
        track,
    })
}

/// Says so where git won't treat the tree as the user has just asked.
fn warn_about_git(context: &Context<'_>, disk: &Disk, track: bool, start: InitKind) {
    let git = Git::at(disk.root());
    if context.dry_run {
        return;
    }
    if track && matches!(root::mode(disk.root()), Ok(root::Mode::Private)) {
        context
            .printer
            .warn("another rule still ignores Agent/; `git check-ignore -v Agent` finds it");
    } else if !track
        && start != InitKind::Again
        && git
            .line(&["ls-files", "--", layout::AGENT, layout::QUEST])
            .is_ok_and(|it| !it.is_empty())
    {
        context.printer.warn(
            "git already tracks some of Quest.md and Agent/, but will ignore new files there; \
             to share them all, run `harness init --track`",
        );
    }
}

fn account(context: &Context<'_>, disk: &Disk, track: bool, change: &Change<InitKind>) -> String {
    let mode = if track { "tracked" } else { "private" };
    let snapshot = Snapshot::load(disk, &context.environment).ok();
    let personas = snapshot.as_ref().map_or(0, |it| it.personas().len());
    let skills = snapshot
        .as_ref()
        .and_then(|it| it.catalog().ok())
        .map_or(0, |it| it.active.len());
    let holds = format!(
        "{} and {}",
        prose::counted(personas, "persona"),
        prose::counted(skills, "skill")
    );
    let is_above =
        disk.root() != context.environment.cwd && context.environment.cwd.starts_with(disk.root());
    let made = match change.value {
        InitKind::Again if change.steps.is_empty() && is_above => {
            let root = disk.root().display();
            return format!(
                "The harness in {root} is set up already; `harness init .` makes another here."
            );
        }
        InitKind::Again if change.steps.is_empty() => {
            return "This harness is set up already.".into();
        }
        InitKind::Again => return report::listing(change) + "This harness is up to date now.",
        InitKind::Adopted => {
            report::listing(change) + &format!("Adopted the harness as {mode}, with {holds}.\n")
        }
        InitKind::Fresh => {
            let describe = |step: &Step| {
                let what = match step.path() {
                    layout::QUEST => "your request goes here".to_owned(),
                    layout::BOOT => {
                        return Some(vec![
                            "  Agent/".into(),
                            format!("boot steps, rules, {holds}"),
                        ]);
                    }
                    layout::AGENTS => "points agents to Quest.md".into(),
                    layout::GITIGNORE => "keeps the harness out of git".into(),
                    path if step.is_folder() || paths::is_within(path, layout::AGENT) => {
                        return None;
                    }
                    _ => format!("{}d", step.action()),
                };
                Some(vec![format!("  {}", disk.relative(step.path())), what])
            };
            let rows: Vec<_> = change.steps.iter().filter_map(describe).collect();
            format!("Made a {mode} harness:\n{}", printer::table(&rows))
        }
    };
    let here = paths::from_native(&context.environment.cwd);
    let quest = paths::relative(&here, &paths::from_native(&disk.root().join(layout::QUEST)));
    let next = match personas {
        0 => "run `harness add-persona NAME`, since a boot needs one".to_owned(),
        _ => format!("write your request in {quest}, and tell your agent to read it"),
    };
    format!("{made}{BOLD}Next:{BOLD:#} {next}.")
}
