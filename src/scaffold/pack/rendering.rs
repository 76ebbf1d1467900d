//! The files that a pack makes.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use serde_json::Value;

use super::{File, MANIFEST, Pack, PackLayer, Supply};
use crate::model::environment::Environment;
use crate::model::toml_file::Table;
use crate::model::words::Language;
use crate::model::{layout, name};
use crate::scaffold::render::{Fault, Job, Renderer};
use crate::text::document::Document;
use crate::text::globs::Globs;
use crate::text::paths;

pub(crate) struct Made<'p> {
    pub file: File,
    pub supply: Supply<'p>,
}

/// What a pack makes, by path in the project, and what went wrong on the way.
pub(crate) struct Rendering<'p> {
    pub files: BTreeMap<String, Made<'p>>,
    pub faults: Vec<Fault>,
    /// Likely slips, which stop no rendering.
    pub doubts: Vec<Fault>,
}

impl Pack {
    /// Like [`Self::try_render`], but the first fault is an error.
    pub(crate) fn render(
        &self,
        language: Language,
        answers: &Table<Value>,
        environment: &Environment,
    ) -> Result<BTreeMap<String, Made<'_>>> {
        let rendering = self.try_render(language, answers, environment)?;
        match rendering.faults.first() {
            Some(fault) => bail!("{fault}; `harness template check` lists every fault of a pack"),
            None => Ok(rendering.files),
        }
    }

    pub(crate) fn try_render(
        &self,
        language: Language,
        answers: &Table<Value>,
        environment: &Environment,
    ) -> Result<Rendering<'_>> {
        let supplies = self.supplies(language);
        let mut job = job_for(&supplies)?;
        job.context.clone_from(answers);
        job.context
            .insert("language".into(), language.code().into());
        let trusted = self.layers.iter().all(|layer| layer.built_in);
        let renderer = if trusted {
            Renderer::Direct
        } else {
            Renderer::Limited(environment)
        };
        let mut output = renderer
            .run(&job)
            .with_context(|| self.layers[self.layers.len() - 1].origin.clone())?;
        let mut rendering = Rendering {
            faults: output.faults,
            doubts: output.doubts,
            files: BTreeMap::new(),
        };
        for (path, supply) in supplies {
            let bytes = match output.texts.remove(path) {
                Some(text) => text.into_bytes(),
                None if supply.source.ends_with(".tera") => continue,
                None => supply.file.bytes.clone(),
            };
            let depth = path.split('/').count();
            let path = if is_templated(path) {
                output.texts.remove(&name_of(path))
            } else {
                Some(path.into())
            };
            // A segment that renders to nothing leaves the file out.
            let is_left_out = |path: &String| {
                path.split('/').count() == depth && path.split('/').any(str::is_empty)
            };
            let Some(path) = path.filter(|path| !is_left_out(path)) else {
                continue;
            };
            if self.excludes(supply.layer, &path)? {
                continue;
            }
            match check_target(&path) {
                Ok(()) => drop(rendering.files.insert(
                    path,
                    Made {
                        file: File {
                            bytes,
                            ..*supply.file
                        },
                        supply,
                    },
                )),
                Err(message) => rendering.faults.push(Fault {
                    path: supply.location(),
                    line: 1,
                    column: 1,
                    message,
                }),
            }
        }
        Ok(rendering)
    }

    /// Whether a layer above `supplier` leaves `path` out.
    fn excludes(&self, supplier: &PackLayer, path: &str) -> Result<bool> {
        for layer in self
            .layers
            .iter()
            .rev()
            .take_while(|layer| !std::ptr::eq(*layer, supplier))
        {
            let globs = Globs::new(&layer.manifest.exclude);
            if globs
                .with_context(|| paths::child(&layer.origin, MANIFEST))?
                .matches(path)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn job_for(supplies: &BTreeMap<&str, Supply<'_>>) -> Result<Job> {
    let text_of = |supply: &Supply<'_>| {
        Document::decode(supply.file.bytes.clone())
            .map(|it| it.text)
            .with_context(|| supply.location())
    };
    let mut job = Job::default();
    for (path, supply) in supplies {
        if supply.source.ends_with(".tera") {
            job.add(path, &supply.location(), text_of(supply)?, true);
        }
        if is_templated(path) {
            job.add(&name_of(path), &supply.location(), (*path).to_owned(), true);
        }
    }
    // A copied file is parsed only if a template includes it: `${{ x }}` is no valid template.
    for (path, supply) in supplies
        .iter()
        .filter(|(_, supply)| !supply.source.ends_with(".tera"))
    {
        if job.includes(path) {
            job.add(path, &supply.location(), text_of(supply)?, false);
        }
    }
    Ok(job)
}

fn is_templated(path: &str) -> bool {
    path.contains("{{") || path.contains("{%")
}

fn name_of(path: &str) -> String {
    format!("name of {path}")
}

fn check_target(path: &str) -> Result<(), String> {
    let is_odd = |part: &str| {
        part.chars().all(|each| each == '.')
            || part.contains(['\\', ':'])
            || part.contains(char::is_control)
            || name::fold(part.trim_end_matches(['.', ' '])) == ".git"
    };
    if path.split('/').any(is_odd) {
        Err(format!(
            "`{path}` leads out of the project or into `.git`; rename it"
        ))
    } else if paths::is_within(&path.to_lowercase(), &layout::RECORDS.to_lowercase()) {
        Err(format!(
            "`{path}` lies among the records that harness keeps; move it"
        ))
    } else {
        Ok(())
    }
}
