//! `harness template`

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use serde_json::json;

use super::context::Context;
use super::exit::Status;
use super::printer::BAD;
use super::{packs, printer};

use crate::lint::packs as author;
use crate::model::config::Level;
use crate::model::layout;
use crate::project::disk::{self, Disk};
use crate::scaffold::pack::{BUILT_IN, PackLayer};
use crate::scaffold::record::PackRecord;
use crate::text::paths;
use crate::text::prose::counted;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Start a pack in a new folder
    New {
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
        path: PathBuf,
        /// Ask about this pack, not the project's
        #[arg(long, value_name = "SRC")]
        template: Option<String>,
    },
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
    let folder = disk::real_destination(&context.absolute(dir))
        .with_context(|| format!("{}: cannot be reached; check the path", dir.display()))?;
    let name = paths::file_name(&paths::from_native(&folder)).to_owned();
    let change =
        context.change_without_undo(&Disk::loose(&folder), "template new", |_, plan| {
            author::start(plan, &name, from)
        })?;
    let headline = format!(
        "Next: edit the pack, and run `harness template check {}`.",
        dir.display()
    );
    Ok(context.report(&change, &headline, json!({ "name": name })))
}

fn check(context: &Context<'_>, source: &str, strict: bool) -> Result<Status> {
    let (pack, _) = packs::fetch(context, Some(source), &context.environment.cwd, "")?;
    let checked = author::check(&pack, &context.environment)?;
    let errors = checked.faults.len()
        + checked
            .diagnostics
            .iter()
            .filter(|it| it.severity == Level::Error)
            .count();
    let warnings = checked
        .diagnostics
        .iter()
        .filter(|it| it.severity == Level::Warning)
        .count();
    context.printer.diagnostics(&checked.diagnostics);
    context.printer.result(&checked, || {
        let faults = checked
            .faults
            .iter()
            .map(|fault| format!("{BAD}error{BAD:#}: {fault}\n"));
        let found: String = faults.collect();
        format!(
            "{found}Rendered {}: {}, {}.",
            counted(checked.renderings, "variant"),
            counted(errors, "error"),
            counted(warnings, "warning")
        )
    });
    Ok(Status::findings_if(errors > 0 || strict && warnings > 0))
}

fn list(context: &Context<'_>) -> Result<Status> {
    let built_in = BUILT_IN.iter().map(|name| {
        PackLayer::built_in(name).map(|it| {
            [
                it.manifest.name,
                it.manifest.version,
                "built-in".into(),
                it.manifest.description,
            ]
        })
    });
    let mut rows: Vec<[String; 4]> = built_in.collect::<Result<_>>()?;
    let record: Option<PackRecord> = context
        .project_or_here()
        .tree()
        .toml(layout::TEMPLATE_RECORD)?;
    rows.extend(record.map(|it| {
        [
            it.name,
            it.version,
            it.source,
            "This project was made from it".into(),
        ]
    }));
    let packs = rows.iter().map(|[name, version, source, description]| json!({ "name": name, "version": version, "source": source, "description": description }));
    context
        .printer
        .result(&json!({ "packs": packs.collect::<Vec<_>>() }), || {
            printer::table(&rows.iter().map(|row| row.to_vec()).collect::<Vec<_>>())
        });
    Ok(Status::FINE)
}

fn which(context: &Context<'_>, path: &Path, template: Option<&str>) -> Result<Status> {
    let disk = context.project_or_here();
    let record: Option<PackRecord> = disk.tree().toml(layout::TEMPLATE_RECORD)?;
    let (pack, _) = packs::fetch(
        context,
        template,
        disk.root(),
        record.as_ref().map_or("default", |it| &it.source),
    )?;
    let (language, mut known) = record
        .map(|it| (it.language, it.variables))
        .unwrap_or_default();
    known.entry("project".into()).or_insert("example".into());
    let made = pack.render(
        language,
        &pack.answers(&Default::default(), &known)?,
        &context.environment,
    )?;
    let (path, name) = (context.in_project(&disk, path), &pack.manifest().name);
    let supply = made
        .get(&path)
        .with_context(|| {
            format!(
                "{path}: no layer of the pack `{name}` supplies it; give its path in the project"
            )
        })?
        .supply;
    let layer = &supply.layer.manifest.name;
    let object = json!({ "path": path, "layer": layer, "source": supply.location() });
    context.printer.result(&object, || {
        format!(
            "{path} comes from the layer `{layer}`: {}",
            supply.location()
        )
    });
    Ok(Status::FINE)
}
