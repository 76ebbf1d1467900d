//! For template authors: starting a pack, and checking one.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail};
use serde_json::Value;

use crate::change::plan::Plan;
use crate::index;
use crate::lint::{self, Diagnostic, Request};
use crate::model::environment::Environment;
use crate::model::toml_file::{Table, with_setting};
use crate::model::words::Language;
use crate::project::disk::Disk;
use crate::project::snapshot::Snapshot;
use crate::scaffold::init::{self, InitOptions};
use crate::scaffold::manifest::{self, Type};
use crate::scaffold::pack::{MANIFEST, Pack, PackLayer};
use crate::scaffold::render::Fault;

const MOST_COMBINATIONS: usize = 64;

#[derive(Default, serde::Serialize)]
pub(crate) struct Checked {
    pub renderings: usize,
    pub faults: BTreeSet<Fault>,
    pub diagnostics: Vec<Diagnostic>,
}

/// Plans a pack at the root of the plan: a copy of a built-in one, or else a small example.
pub(crate) fn start(plan: &mut Plan<'_>, name: &str, copy_of: Option<&str>) -> Result<()> {
    if plan
        .tree()
        .names("")?
        .iter()
        .any(|it| ![".git", ".harness"].contains(&it.as_str()))
    {
        bail!("{name}: this folder is not empty; name a new one");
    }
    for (path, file) in PackLayer::built_in(copy_of.unwrap_or("starter"))?.files {
        plan.write(&path, file.bytes)?;
    }
    plan.edit(MANIFEST, |text| {
        with_setting(text, "name", Some(name.into()))
    })
}

/// Renders every language and choice into an empty project, and lints what comes out.
pub(crate) fn check(pack: &Pack, environment: &Environment) -> Result<Checked> {
    let empty = tempfile::tempdir().context("cannot make a temporary folder; check TMPDIR")?;
    let disk = Disk::new(&empty.path().canonicalize()?);
    let (snapshot, mut checked) = (Snapshot::load(&disk, environment)?, Checked::default());
    for (language, given) in Language::ALL
        .into_iter()
        .flat_map(|it| combinations(pack).into_iter().map(move |given| (it, given)))
    {
        checked.renderings += 1;
        let answers = pack.answers(
            &given,
            &Table::from([("project".to_owned(), "example".into())]),
        )?;
        let rendering = pack.try_render(language, &answers, environment)?;
        checked.faults.extend(rendering.doubts);
        if !rendering.faults.is_empty() {
            checked.faults.extend(rendering.faults);
            continue;
        }
        let mut plan = Plan::new(&disk);
        init::plan(
            &snapshot,
            &mut plan,
            &InitOptions {
                pack: pack.clone(),
                source: String::new(),
                language,
                answers,
                track: true,
            },
        )?;
        // What stops a sync is among the linter's findings.
        let _ = index::update(&snapshot, &mut plan);
        for found in lint::run(
            &snapshot.after_leniently(&plan),
            &Request {
                in_project: true,
                ..Request::default()
            },
        )?
        .diagnostics
        {
            if !checked.diagnostics.iter().any(|it| {
                (it.rule, &it.path, &it.message) == (found.rule, &found.path, &found.message)
            }) {
                checked.diagnostics.push(Diagnostic { fix: None, ..found });
            }
        }
    }
    Ok(checked)
}

/// Every combination of choices while there are few; beyond that, each choice once.
fn combinations(pack: &Pack) -> Vec<Table<String>> {
    let mut all = vec![Table::new()];
    for (name, variable) in pack.variables() {
        let values: Vec<Value> = match (variable.kind(), &variable.default) {
            _ if !variable.choices.is_empty() => variable.choices.clone(),
            (Type::Bool, _) => vec![true.into(), false.into()],
            (_, Some(default)) => vec![default.clone()],
            (Type::Integer, None) => vec![1.into()],
            (Type::String, None) => vec!["example".into()],
        };
        let with = |given: &Table<String>, value: &Value| {
            given
                .clone()
                .into_iter()
                .chain([(name.to_owned(), manifest::as_typed(value))])
                .collect()
        };
        let varied = if all.len() * values.len() <= MOST_COMBINATIONS {
            all.len()
        } else {
            1
        };
        let each = all.iter().enumerate().flat_map(|(at, given)| {
            values
                .iter()
                .take(if at < varied { usize::MAX } else { 1 })
                .map(|it| with(given, it))
        });
        all = each.collect();
    }
    all
}
