//! `harness recall`

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use serde::Serialize;

use super::context::Context;
use super::exit::Status;
use super::printer::{self, BOLD, DIM, Printer};
use super::recall_explanation;
use crate::change::result::Change;
use crate::library::moves::{self, MoveCause, MovedSkill};
use crate::project::disk::Disk;
use crate::recall::evaluate::{self, Evaluation, MissedQuery};
use crate::recall::explanation::Explanation;
use crate::recall::revive::{is_revivable, plan_reviving, relocate};
use crate::recall::{Breadth, Recall, SkillMatch};
use crate::text::prose;

const MOST_MISSES_SHOWN: usize = 10;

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
    /// Show the terms, each field's part, and how far the best matches are from being offered
    #[arg(long, conflicts_with_all = ["revive", "eval"])]
    explain: bool,
    /// Score a labelled set: one {"query": "…", "relevant": ["name"]} a line
    #[arg(long, value_name = "FILE", conflicts_with_all = ["task", "revive"])]
    eval: Option<PathBuf>,
}

#[derive(Serialize)]
struct RecallJson<'a> {
    matches: &'a [SkillMatch],
    revived: &'a [MovedSkill],
}

#[derive(Serialize)]
struct ExplainedJson<'a> {
    #[serde(flatten)]
    found: RecallJson<'a>,
    explanation: &'a Explanation,
}

/// Joins the planned changes under `--revive --dry-run`.
#[derive(Serialize)]
struct RevivalPreviewJson<'a> {
    matches: &'a [SkillMatch],
}

pub(super) fn run(context: &Context<'_>, arguments: &Arguments) -> Result<Status> {
    let disk = context.project()?;
    let snapshot = context.read(&disk)?;
    let mut recall = {
        let _progress = context.printer.progress("Indexing the skills");
        Recall::open(&snapshot)?
    };

    for problem in recall.problems() {
        context.printer.warn(problem);
    }

    if let Some(file) = &arguments.eval {
        return run_evaluation(context, &mut recall, file);
    }

    let task = arguments.task.join(" ");
    let mut matches = recall.search(&task, arguments.breadth(), arguments.limit)?;

    let mut revived = Vec::new();
    if arguments.revive && matches.iter().any(is_revivable) {
        let change = context.change(&disk, "recall --revive", |snapshot, plan| {
            plan_reviving(snapshot, plan, &matches)
        })?;
        if context.dry_run {
            return Ok(context.report(&change, "", RevivalPreviewJson { matches: &matches }));
        }

        note_revival(context, &disk, &change);
        revived = change.value;
        relocate(&mut matches, &revived);
    }

    for found in &mut matches {
        found.path = disk.openable(&found.path);
    }
    if arguments.explain {
        let explanation = recall.explain(&task, arguments.limit)?;
        print_explanation(context.printer, &matches, &explanation);
    } else {
        print_matches(context.printer, &matches, &revived, arguments.breadth());
    }
    Ok(Status::FINE)
}

impl Arguments {
    fn breadth(&self) -> Breadth {
        if self.all {
            Breadth::All
        } else {
            Breadth::Confident
        }
    }
}

/// Puts the revived skills on trial, and tells the user.
fn note_revival(context: &Context<'_>, disk: &Disk, change: &Change<Vec<MovedSkill>>) {
    for note in &change.notes {
        context.printer.note(note);
    }

    let now = context.environment.now;
    context.note_usage(disk, |usage| {
        moves::note_in_usage(usage, &change.value, MoveCause::Revival, now);
    });

    for moved in &change.value {
        context.printer.note(&format!(
            "revived `{}` from {} to {}; it is under observation",
            moved.name,
            moved.from.name(),
            moved.path
        ));
    }
}

fn print_explanation(printer: &Printer, matches: &[SkillMatch], explanation: &Explanation) {
    let found = RecallJson {
        matches,
        revived: &[],
    };
    let json = ExplainedJson { found, explanation };

    printer.result(&json, || recall_explanation::text(explanation));
}

fn print_matches(
    printer: &Printer,
    matches: &[SkillMatch],
    revived: &[MovedSkill],
    breadth: Breadth,
) {
    printer.result(&RecallJson { matches, revived }, || {
        printer::table(&matches.iter().map(match_cells).collect::<Vec<_>>())
    });

    if matches.is_empty() {
        printer.note(match breadth {
            Breadth::All => "no skill has any of those words",
            Breadth::Confident => {
                "no skill fits well; `--all` shows the ranking, and `--explain` why"
            }
        });
    }
}

fn match_cells(found: &SkillMatch) -> Vec<String> {
    let style = if found.confident { BOLD } else { DIM };
    let remark = if is_revivable(found) {
        format!("({}; `--revive` brings it back)", found.layer.name())
    } else {
        String::new()
    };

    vec![
        format!("{style}{}{style:#}", prose::one_line(&found.name)),
        format!("{:.2}", found.score),
        found.path.clone(),
        found.words.join(", "),
        remark,
    ]
}

fn run_evaluation(context: &Context<'_>, recall: &mut Recall<'_>, file: &Path) -> Result<Status> {
    let printer = context.printer;
    let set = context.read_text(file)?;
    let evaluation =
        evaluate::evaluate(recall, &set).with_context(|| file.display().to_string())?;

    if !evaluation.unknown.is_empty() {
        let names: Vec<&String> = evaluation.unknown.iter().collect();
        printer.warn(&format!(
            "{}: no skill is called {}; correct those labels",
            file.display(),
            prose::short_list(&names, 5)
        ));
    }

    printer.result(&evaluation, || evaluation_text(&evaluation));
    Ok(Status::FINE)
}

fn evaluation_text(evaluation: &Evaluation) -> String {
    let mut text = format!("{}\n", prose::counted(evaluation.queries, "query"));
    text += &figures_table(evaluation);

    let misses = &evaluation.misses;
    text.extend(misses.iter().take(MOST_MISSES_SHOWN).map(miss_line));
    if misses.len() > MOST_MISSES_SHOWN {
        text += &format!("`--json` lists all {} misses.", misses.len());
    }
    text
}

fn figures_table(evaluation: &Evaluation) -> String {
    let Evaluation {
        hit1,
        recall5,
        kept,
        quiet,
        ..
    } = evaluation;

    let mut rows = Vec::new();
    for (name, figure, meaning) in [
        ("Hit@1", hit1, "a right skill comes first"),
        ("Recall@5", recall5, "right skills among the first five"),
        ("Kept", kept, "a right skill is confident"),
        ("Quiet", quiet, "nothing is confident where no skill fits"),
    ] {
        if let Some(figure) = figure {
            rows.push(vec![name.into(), format!("{figure:5.1}%"), meaning.into()]);
        }
    }
    printer::table(&rows)
}

fn miss_line(miss: &MissedQuery) -> String {
    let wanted = if miss.wanted.is_empty() {
        "none".to_owned()
    } else {
        miss.wanted.join(" or ")
    };
    let got = miss.got.as_deref().unwrap_or("none");

    format!("line {}: wanted {wanted}, got {got}\n", miss.line)
}
