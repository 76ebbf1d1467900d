//! A pack in memory: its layers, and the files that they make.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use include_dir::{Dir, include_dir};
use serde_json::Value;

use super::manifest::{self, Manifest, SUPPLIED, Variable};
use super::render::{Fault, Job, Renderer};
use crate::model::config::{self, Table};
use crate::model::environment::Environment;
use crate::model::words::Language;
use crate::model::{layout, name};
use crate::text::document::Document;
use crate::text::globs::Globs;
use crate::text::paths;

static TEMPLATES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/templates");
pub(crate) const BUILT_IN: [&str; 2] = ["default", "minimal"];
pub(crate) const MANIFEST: &str = "pack.toml";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct File {
    pub bytes: Vec<u8>,
    pub runs: bool,
}

pub(crate) type Files = BTreeMap<String, File>;

#[derive(Clone, Debug)]
pub(crate) struct Layer {
    pub manifest: Manifest,
    /// A built-in name, a folder or a URL.
    pub origin: String,
    pub built_in: bool,
    /// By their path in the pack, such as `files.zh/Quest.md`.
    pub files: Files,
}

/// The lowest layer first.
#[derive(Clone, Debug)]
pub(crate) struct Pack {
    pub layers: Vec<Layer>,
}

/// A file of a pack that supplies a file of the project.
#[derive(Clone, Copy)]
pub(crate) struct Supply<'p> {
    pub layer: &'p Layer,
    pub source: &'p str,
    pub file: &'p File,
}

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

impl Layer {
    pub(crate) fn new(origin: &str, files: Files) -> Result<Self> {
        let path = paths::child(origin, MANIFEST);
        let file = files.get(MANIFEST).with_context(|| {
            format!("{path}: there is no such file; `harness template new` starts a pack")
        })?;
        let text = Document::decode(file.bytes.clone()).with_context(|| path.clone())?.text;
        let manifest: Manifest = config::from_toml(&path, &text)?;
        for (name, variable) in &manifest.variables {
            let default = variable.default.as_ref().map(manifest::as_typed);
            default
                .map(|it| variable.accept(name, &it))
                .transpose()
                .with_context(|| path.clone())?;
            if name == "language" {
                bail!("{path}: `language` is set by `--lang`; give the variable another name");
            }
        }
        Ok(Self { manifest, origin: origin.to_owned(), built_in: false, files })
    }

    pub(crate) fn built_in(name: &str) -> Result<Self> {
        let mut waiting: Vec<&Dir<'_>> = TEMPLATES.get_dir(name).into_iter().collect();
        let mut files = Files::new();
        while let Some(folder) = waiting.pop() {
            waiting.extend(folder.dirs());
            for file in folder.files() {
                let path = paths::relative(name, &paths::from_native(file.path()));
                files.insert(path, File { bytes: file.contents().to_vec(), runs: false });
            }
        }
        Ok(Self { built_in: true, ..Self::new(name, files)? })
    }
}

impl Supply<'_> {
    pub(crate) fn location(&self) -> String {
        paths::child(&self.layer.origin, self.source)
    }
}

impl Pack {
    pub(crate) fn built_in(name: &str) -> Result<Self> {
        let layer = Layer::built_in(name)?;
        let below = layer.manifest.extends.as_deref().map(Self::built_in).transpose()?;
        let mut layers = below.map_or(Vec::new(), |pack| pack.layers);
        layers.push(layer);
        Ok(Self { layers })
    }

    pub(crate) fn manifest(&self) -> &Manifest {
        &self.layers[self.layers.len() - 1].manifest
    }

    pub(crate) fn variables(&self) -> BTreeMap<&str, &Variable> {
        let all = self.layers.iter().flat_map(|layer| &layer.manifest.variables);
        all.map(|(name, variable)| (name.as_str(), variable)).collect()
    }

    /// Each variable's value: as given, else as remembered, else its default.
    pub(crate) fn answers(
        &self,
        given: &Table<String>,
        known: &Table<Value>,
    ) -> Result<Table<Value>> {
        let declared = self.variables();
        let mut answers: Table<Value> = known.clone();
        for (key, text) in given {
            if !declared.contains_key(key.as_str()) && key != "project" {
                let names: Vec<&str> = declared.keys().copied().chain(["project"]).collect();
                let pack = &self.manifest().name;
                bail!("the pack `{pack}` has no variable `{key}`; it has {}", names.join(", "));
            }
            answers.insert(key.clone(), text.as_str().into());
        }
        answers.retain(|key, _| {
            declared.contains_key(key.as_str()) || SUPPLIED.contains(&key.as_str())
        });
        for (name, variable) in declared {
            let answer = answers.get(name).or(variable.default.as_ref());
            let answer =
                answer.with_context(|| format!("`{name}` needs a value; add `--var {name}=…`"))?;
            let value = variable.accept(name, &manifest::as_typed(answer))?;
            answers.insert(name.to_owned(), value);
        }
        Ok(answers)
    }

    /// The winning source of each file, by its unrendered path without `.tera`.
    pub(crate) fn supplies(&self, language: Language) -> BTreeMap<&str, Supply<'_>> {
        let mut supplies = BTreeMap::new();
        for layer in &self.layers {
            for folder in ["files".to_owned(), format!("files.{}", language.code())] {
                for (source, file) in &layer.files {
                    if let Some(path) = paths::below(source, &folder) {
                        let path = path.strip_suffix(".tera").unwrap_or(path);
                        supplies.insert(path, Supply { layer, source, file });
                    }
                }
            }
        }
        supplies
    }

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
        job.context.insert("language".into(), language.code().into());
        let trusted = self.layers.iter().all(|layer| layer.built_in);
        let renderer = if trusted { Renderer::Direct } else { Renderer::Limited(environment) };
        let mut output = renderer
            .run(&job)
            .with_context(|| self.layers[self.layers.len() - 1].origin.clone())?;
        let mut rendering =
            Rendering { faults: output.faults, doubts: output.doubts, files: BTreeMap::new() };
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
            let Some(path) = path.filter(|path| !is_left_out(path)) else { continue };
            if self.excludes(supply.layer, &path)? {
                continue;
            }
            match check_target(&path) {
                Ok(()) => drop(
                    rendering
                        .files
                        .insert(path, Made { file: File { bytes, ..*supply.file }, supply }),
                ),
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
    fn excludes(&self, supplier: &Layer, path: &str) -> Result<bool> {
        for layer in self.layers.iter().rev().take_while(|layer| !std::ptr::eq(*layer, supplier)) {
            let globs = Globs::new(&layer.manifest.exclude);
            if globs.with_context(|| paths::child(&layer.origin, MANIFEST))?.matches(path) {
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
    for (path, supply) in supplies.iter().filter(|(_, supply)| !supply.source.ends_with(".tera")) {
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
        Err(format!("`{path}` leads out of the project or into `.git`; rename it"))
    } else if paths::is_within(&path.to_lowercase(), &layout::RECORDS.to_lowercase()) {
        Err(format!("`{path}` lies among the records that harness keeps; move it"))
    } else {
        Ok(())
    }
}
