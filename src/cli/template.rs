//! `harness template`

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;

use super::context::Context;
use super::exit::Status;
use super::packs;
use super::printer::{self, BAD};
use crate::lint;
use crate::lint::packs::PackReport;
use crate::project::disk::Disk;
use crate::scaffold::inspect::{self, FileOrigin, PackSummary};
use crate::scaffold::new_pack;
use crate::scaffold::pack::{BUILT_IN, PackRequest};
use crate::scaffold::record::PackRecord;
use crate::text::paths;
use crate::text::prose::counted;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Start a pack in a new folder
    New {
        /// The folder to make
        dir: PathBuf,
        /// Make an editable copy of this built-in pack
        #[arg(long, value_name = "NAME", value_parser = BUILT_IN)]
        from: Option<String>,
    },
    /// Render a pack in every language and choice, and lint the results
    Check {
        /// A folder, a git URL or a built-in name
        #[arg(value_name = "SRC", default_value = ".")]
        source: String,
        /// Exit 1 on lint warnings too
        #[arg(long)]
        strict: bool,
    },
    /// List the built-in packs, and this project's
    List,
    /// Say which layer of the pack supplies a file
    Which {
        /// A path in the project, such as Agent/RULES.md
        path: PathBuf,
        /// Ask about this pack, not the project's
        #[arg(long, value_name = "SRC")]
        template: Option<String>,
    },
}

#[derive(Serialize)]
struct NewPackJson<'a> {
    name: &'a str,
}

#[derive(Serialize)]
struct PackListJson {
    packs: Vec<PackSummary>,
}

pub(super) fn run(context: &Context<'_>, command: &Command) -> Result<Status> {
    match command {
        Command::New { dir, from } => new(context, dir, from.as_deref()),
        Command::Check { source, strict } => check(context, source, *strict),
        Command::List => list(context),
        Command::Which { path, template } => which(context, path, template.as_deref()),
    }
}

fn new(context: &Context<'_>, dir: &Path, from: Option<&str>) -> Result<Status> {
    let folder = packs::destination(context, dir)?;
    let folder_path = paths::from_native(&folder);
    let name = paths::file_name(&folder_path);

    let disk = Disk::loose(&folder);
    let change = context.change_without_undo(&disk, "template new", |_, plan| {
        new_pack::plan(plan, name, from)
    })?;

    let headline = format!(
        "Next: edit the pack, and run `harness template check {}`.",
        dir.display()
    );
    Ok(context.report(&change, &headline, NewPackJson { name }))
}

fn check(context: &Context<'_>, source: &str, strict: bool) -> Result<Status> {
    let loaded = packs::fetch(
        context,
        PackRequest::Typed(source),
        &context.environment.cwd,
        &[],
    )?;
    let report = lint::packs::check(&loaded.pack, &context.environment)?;

    if let Some(tag) = loaded.pack.release() {
        context.printer.note(&format!(
            "this checks the release {tag}; for later commits, name their branch after `#`"
        ));
    }
    for warning in &report.slips {
        context.printer.warn(warning);
    }
    context.printer.diagnostics(&report.diagnostics);
    context.printer.result(&report, || check_summary(&report));

    Ok(Status::findings_if(
        report.errors() > 0 || strict && report.warnings() > 0,
    ))
}

fn check_summary(report: &PackReport) -> String {
    let mut text = String::new();
    for fault in &report.faults {
        text += &format!("{BAD}error{BAD:#}: {fault}\n");
    }

    text += &format!(
        "Rendered {}: {}, {}.",
        counted(report.renderings, "variant"),
        counted(report.errors(), "error"),
        counted(report.warnings(), "warning")
    );
    text
}

fn list(context: &Context<'_>) -> Result<Status> {
    let disk = context.project_or_here();
    let list = PackListJson {
        packs: inspect::known_packs(&disk)?,
    };

    context.printer.result(&list, || {
        let rows: Vec<Vec<String>> = list.packs.iter().map(pack_row).collect();
        printer::table(&rows)
    });
    Ok(Status::FINE)
}

fn pack_row(pack: &PackSummary) -> Vec<String> {
    vec![
        pack.name.clone(),
        pack.version.clone(),
        pack.source.clone(),
        pack.description.clone(),
    ]
}

fn which(context: &Context<'_>, path: &Path, template: Option<&str>) -> Result<Status> {
    let disk = context.project_or_here();
    let record = PackRecord::read(&disk)?;
    let remembered = record.as_ref().map_or("default", |record| &record.source);
    let held = record.as_ref().filter(|_| template.is_none());
    let loaded = packs::fetch(
        context,
        PackRequest::typed_or(template, remembered),
        disk.root(),
        held.map_or(&[], |record| &record.revisions),
    )?;

    let path = context.in_project(&disk, path);
    let origin = inspect::origin_of(&path, &loaded.pack, record.as_ref(), &context.environment)?;

    context.printer.result(&origin, || origin_text(&origin));
    Ok(Status::FINE)
}

fn origin_text(origin: &FileOrigin) -> String {
    let path = &origin.path;
    let mut lines = Vec::new();

    if origin.is_whole_file {
        lines.push(format!(
            "{path} comes from the layer `{}`: {}",
            origin.layer, origin.source
        ));
    }
    for appendix in &origin.appended {
        lines.push(format!(
            "{path} is appended to by the layer `{}`: {}",
            appendix.layer, appendix.source
        ));
    }

    lines.join("\n")
}
