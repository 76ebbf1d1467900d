//! `harness sync --staged`, which the pre-commit hook runs.

use std::collections::HashSet;

use anyhow::{Context as _, Result};
use serde_json::json;

use crate::change::journal::Entry;
use crate::change::plan::Plan;
use crate::change::step::Step;
use crate::change::{diff, stage};
use crate::cli::context::Context;
use crate::cli::{Status, printer};
use crate::index;
use crate::lint::{self, Diagnostic, Request, formats};
use crate::model::config::Level;
use crate::model::layout;
use crate::process::git::Git;
use crate::project::disk::Disk;
use crate::project::snapshot::Snapshot;
use crate::project::staged::Staged;
use crate::text::prose;

#[derive(Default)]
struct Review {
    steps: Vec<Step>,
    /// Lint errors in files that the commit touches.
    errors: Vec<Diagnostic>,
}

pub(super) fn run(context: &Context<'_>, disk: &Disk, check: bool) -> Result<Status> {
    let mut git = Git::at(disk.root());
    let top = git.line(&["rev-parse", "--show-toplevel"]).ok();
    let top = top.context("`--staged` needs a git repository; run plain `harness sync` here")?;
    // Git names the index relative to the top of the work tree.
    let given = context
        .environment
        .variable("GIT_INDEX_FILE")
        .map(|file| std::path::Path::new(&top).join(file));
    git = git.with_index(given.clone());
    let review = review(context, disk, &git, true)?;
    let writes = !check && !context.dry_run;
    if writes {
        // Whatever is wrong with the files on disk is no reason to stop this commit.
        let entry = Entry::automatic("sync", context.environment.now);
        match context.change_as(disk, &entry, index::update) {
            Ok(change) => change.notes.iter().for_each(|note| context.printer.warn(note)),
            Err(error) => {
                context.printer.warn(&format!("the indexes on disk are not synced: {error:#}"))
            }
        }
    }
    if writes && review.errors.is_empty() {
        stage::apply(&git, &review.steps)?;
        // `git commit PATH` commits a temporary index, and then makes the locked one current.
        if let Some(temporary) = given.filter(|file| file.to_string_lossy().contains("next-index-"))
        {
            let lasting = git.with_index(Some(temporary.with_file_name("index.lock")));
            stage::apply(&lasting, &self::review(context, disk, &lasting, false)?.steps)?;
        }
    }
    let staged: Vec<&str> =
        review.steps.iter().filter(|step| !step.is_folder()).map(Step::path).collect();
    let object = json!({ "staged": staged, "diagnostics": review.errors });
    if !review.errors.is_empty() {
        context.printer.result(&object, || review.errors.iter().map(formats::snippet).collect());
        context.printer.warn("these errors are in files that this commit touches; mend them, or use `git commit --no-verify`");
    } else if writes || staged.is_empty() {
        context.printer.summary(&object, || match staged[..] {
            [] => "The staged indexes need no change.".to_owned(),
            _ => format!("Synced and staged {}.", prose::some_of(&staged, 3)),
        });
    } else {
        context.printer.result(&object, || printer::coloured_diff(&diff::render(&review.steps)));
    }
    Ok(Status::findings_if(!review.errors.is_empty() || check && !staged.is_empty()))
}

fn review(context: &Context<'_>, disk: &Disk, git: &Git, lints: bool) -> Result<Review> {
    let staged = Staged::load(disk, git, |path| index::region_of(path).is_some())?;
    if !staged.has_harness() {
        return Ok(Review::default());
    }
    let on_disk = Snapshot::load_leniently(disk, &context.environment)?;
    let mut plan = Plan::new(&staged);
    if let Err(error) =
        on_disk.over(&staged).and_then(|snapshot| index::update(&snapshot, &mut plan))
    {
        context.printer.warn(&format!("the staged indexes are not synced: {error:#}"));
        plan = Plan::new(&staged);
    }
    let listing = [
        "diff",
        "--cached",
        "--name-only",
        "-z",
        "--relative",
        "--no-renames",
        "--",
        layout::AGENT,
        layout::QUEST,
    ];
    let touched: HashSet<String> = git.records(&listing)?.into_iter().collect();
    let mut errors = Vec::new();
    if lints && !touched.is_empty() {
        errors = lint::run(
            &on_disk.over_leniently(&plan),
            &Request { in_project: true, ..Request::default() },
        )?
        .diagnostics;
        errors.retain(|it| it.severity == Level::Error && touched.contains(&it.path));
    }
    let steps = plan.into_steps().into_iter().filter(|step| staged.can_hold(step.path())).collect();
    Ok(Review { steps, errors })
}
