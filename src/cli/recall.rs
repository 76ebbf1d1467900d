//! `harness recall`

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use serde_json::json;

use super::context::Context;
use super::exit::Status;
use super::printer;
use super::printer::{BOLD, DIM};
use crate::library::moves;
use crate::recall::revive::{is_revivable, plan_reviving, relocate};
use crate::recall::{Match, Recall, evaluate};
use crate::text::prose;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// What you are about to do, in English, Chinese or Russian
    #[arg(required_unless_present = "eval")]
    task: Vec<String>,
    /// Show the ranking, not only confident matches
    #[arg(long)]
    all: bool,
    /// The most matches to show [default: 3, or 20 with --all]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Bring back a confident match that is dormant or archived
    #[arg(long)]
    revive: bool,
    /// Score a labelled set: one {"query": "…", "relevant": ["name"]} a line
    #[arg(long, value_name = "FILE", conflicts_with_all = ["task", "revive"])]
    eval: Option<PathBuf>,
}

pub(super) fn run(context: &Context<'_>, arguments: &Arguments) -> Result<Status> {
    let disk = context.project()?;
    let snapshot = context.read(&disk)?;
    let progress = context.printer.progress("Indexing the skills");
    let mut recall = Recall::open(&snapshot)?;
    drop(progress);
    if let Some(file) = &arguments.eval {
        return score(context, &mut recall, file);
    }
    let (task, budget) = (
        arguments.task.join(" "),
        Some(snapshot.config.recall.limit)
            .filter(|it| *it > 0)
            .unwrap_or(3),
    );
    let mut matches = match arguments.all {
        true => recall.ranked(&task, arguments.limit.unwrap_or(20))?,
        false => recall.confident(&task, arguments.limit.unwrap_or(budget))?,
    };
    let mut revived = Vec::new();
    if arguments.revive && matches.iter().any(is_revivable) {
        let change = context.change(&disk, "recall --revive", |snapshot, plan| {
            plan_reviving(snapshot, plan, &matches)
        })?;
        if context.dry_run {
            return Ok(context.report(&change, "", json!({ "matches": matches })));
        }
        change
            .notes
            .iter()
            .for_each(|note| context.printer.note(note));
        revived = change.value;
        relocate(&mut matches, &revived);
        context.note_usage(&disk, |usage| {
            moves::record(usage, &revived, true, context.environment.now)
        });
    }
    for moved in &revived {
        context.printer.note(&format!(
            "revived `{}` from {} to {}; it is under observation",
            moved.name,
            moved.from.name(),
            moved.path
        ));
    }
    matches
        .iter_mut()
        .for_each(|found| found.path = disk.relative(&found.path));
    context
        .printer
        .result(&json!({ "matches": matches, "revived": revived }), || {
            printer::table(&matches.iter().map(row).collect::<Vec<_>>())
        });
    if matches.is_empty() {
        context.printer.note(if arguments.all {
            "no skill has any of those words"
        } else {
            "no skill fits well; `--all` shows the ranking"
        });
    }
    Ok(Status::FINE)
}

fn row(found: &Match) -> Vec<String> {
    let style = if found.confident { BOLD } else { DIM };
    let layer = if is_revivable(found) {
        format!("({}; `--revive` brings it back)", found.layer.name())
    } else {
        String::new()
    };
    let name = format!("{style}{}{style:#}", prose::one_line(&found.name));
    vec![
        name,
        format!("{:.2}", found.score),
        found.path.clone(),
        found.words.join(", "),
        layer,
    ]
}

fn score(context: &Context<'_>, recall: &mut Recall<'_>, file: &Path) -> Result<Status> {
    let scores = evaluate::evaluate(recall, &context.read_text(file)?)
        .with_context(|| file.display().to_string())?;
    if !scores.unknown.is_empty() {
        let names: Vec<&String> = scores.unknown.iter().collect();
        context.printer.warn(&format!(
            "{}: no skill is called {}; correct those labels",
            file.display(),
            prose::short_list(&names, 5)
        ));
    }
    context.printer.result(&scores, || {
        let figures = [
            ("Hit@1", scores.hit1, "a right skill comes first"),
            (
                "Recall@5",
                scores.recall5,
                "right skills among the first five",
            ),
            ("Kept", scores.kept, "a right skill is confident"),
            (
                "Quiet",
                scores.quiet,
                "nothing is confident where no skill fits",
            ),
        ];
        let rows = figures.into_iter().filter_map(|(name, value, meaning)| {
            Some(vec![
                name.into(),
                format!("{:5.1}%", value?),
                meaning.into(),
            ])
        });
        let misses = scores.misses.iter().take(10).map(|it| {
            let wanted = if it.wanted.is_empty() {
                "none".to_owned()
            } else {
                it.wanted.join(" or ")
            };
            format!(
                "line {}: wanted {wanted}, got {}\n",
                it.line,
                it.got.as_deref().unwrap_or("none")
            )
        });
        let more = if scores.misses.len() > 10 {
            format!("`--json` lists all {} misses.", scores.misses.len())
        } else {
            String::new()
        };
        format!(
            "{}\n{}{}{more}",
            prose::counted(scores.queries, "query"),
            printer::table(&rows.collect::<Vec<_>>()),
            misses.collect::<String>()
        )
    });
    Ok(Status::FINE)
}
