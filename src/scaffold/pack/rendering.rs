//! The files that a pack makes.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use serde_json::Value;

use super::layer::{MANIFEST, PackLayer};
use super::stack::{LayerFile, Pack};
use crate::model::environment::Environment;
use crate::model::toml_file::Table;
use crate::model::words::Language;
use crate::model::{layout, name};
use crate::scaffold::manifest::LANGUAGE_VARIABLE;
use crate::scaffold::render::{RenderJob, Renderer, TemplateFault};
use crate::sources::FileContent;
use crate::text::document::Document;
use crate::text::globs::Globs;
use crate::text::paths;

/// A file that a pack makes for a project.
pub(crate) struct RenderedFile<'p> {
    pub content: FileContent,
    pub source: LayerFile<'p>,
}

/// By their path in the project.
pub(crate) type RenderedFiles<'p> = BTreeMap<String, RenderedFile<'p>>;

/// What a pack makes, and what went wrong on the way.
pub(crate) struct PackRendering<'p> {
    files: RenderedFiles<'p>,
    pub faults: Vec<TemplateFault>,
    /// Likely mistakes, which stop no rendering.
    pub doubts: Vec<TemplateFault>,
}

impl Pack {
    /// Like [`Self::try_render`], but the first fault is an error.
    pub(crate) fn render(
        &self,
        language: Language,
        answers: &Table<Value>,
        environment: &Environment,
    ) -> Result<RenderedFiles<'_>> {
        let rendering = self.try_render(language, answers, environment)?;

        match rendering.faults.first() {
            Some(fault) => bail!("{fault}; `harness template check` lists every fault of a pack"),
            None => Ok(rendering.files),
        }
    }

    /// Renders all that can be rendered, and collects the faults of the rest.
    pub(crate) fn try_render(
        &self,
        language: Language,
        answers: &Table<Value>,
        environment: &Environment,
    ) -> Result<PackRendering<'_>> {
        let sources = self.files(language);
        let job = job_for(&sources, language, answers)?;
        let mut output = self
            .renderer(environment)
            .run(&job)
            .with_context(|| self.top_layer().origin.clone())?;

        let mut files = RenderedFiles::new();
        for (name, source) in sources {
            let Some(content) = take_content(&mut output.texts, name, source) else {
                continue;
            };
            let Some(path) = take_path(&mut output.texts, name) else {
                continue;
            };

            if self.excludes(source.layer, &path)? {
                log::debug!("{path}: left out, as a higher layer excludes it");
            } else if let Some(message) = objection_to(&path) {
                output
                    .faults
                    .push(TemplateFault::in_file(source.location(), message));
            } else {
                files.insert(path, RenderedFile { content, source });
            }
        }

        Ok(PackRendering {
            files,
            faults: output.faults,
            doubts: output.doubts,
        })
    }

    fn renderer<'e>(&self, environment: &'e Environment) -> Renderer<'e> {
        if self.layers.iter().all(|layer| layer.is_built_in) {
            Renderer::InProcess
        } else {
            Renderer::Limited(environment)
        }
    }

    /// Whether a layer above `supplier` leaves `path` out.
    fn excludes(&self, supplier: &PackLayer, path: &str) -> Result<bool> {
        let above = self
            .layers
            .iter()
            .rev()
            .take_while(|layer| !std::ptr::eq(*layer, supplier));

        for layer in above {
            let globs = Globs::new(&layer.manifest.exclude)
                .with_context(|| paths::child(&layer.origin, MANIFEST))?;
            if globs.matches(path) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// A template for each `.tera` file, and one for each path that has a variable in it.
fn job_for(
    sources: &BTreeMap<&str, LayerFile<'_>>,
    language: Language,
    answers: &Table<Value>,
) -> Result<RenderJob> {
    let mut job = RenderJob::default();
    job.variables.clone_from(answers);
    job.variables
        .insert(LANGUAGE_VARIABLE.into(), language.code().into());

    for (&name, source) in sources {
        if source.is_template() {
            job.add(name, &source.location(), text_of(source)?);
        }
        if has_template_syntax(name) {
            job.add(
                &path_template_name(name),
                &source.location(),
                name.to_owned(),
            );
        }
    }

    // A copied file is parsed only if a template includes it: `${{ x }}` is no valid template.
    for (&name, source) in sources {
        if !source.is_template() && job.includes(name) {
            job.add_included(name, &source.location(), text_of(source)?);
        }
    }

    Ok(job)
}

fn text_of(source: &LayerFile<'_>) -> Result<String> {
    let document = Document::decode(source.content.bytes.clone());
    Ok(document.with_context(|| source.location())?.text)
}

/// `None` for a template that has failed.
fn take_content(
    texts: &mut BTreeMap<String, String>,
    name: &str,
    source: LayerFile<'_>,
) -> Option<FileContent> {
    match texts.remove(name) {
        Some(text) => Some(source.content.with_bytes(text.into_bytes())),
        None if source.is_template() => None,
        None => Some(source.content.clone()),
    }
}

/// The path in the project. A segment that renders to nothing leaves the file out.
fn take_path(texts: &mut BTreeMap<String, String>, name: &str) -> Option<String> {
    let path = if has_template_syntax(name) {
        texts.remove(&path_template_name(name))?
    } else {
        name.to_owned()
    };

    let has_same_depth = path.split('/').count() == name.split('/').count();
    if has_same_depth && path.split('/').any(str::is_empty) {
        log::debug!("{name}: left out, as a part of its path renders to nothing");
        return None;
    }
    Some(path)
}

fn has_template_syntax(path: &str) -> bool {
    path.contains("{{") || path.contains("{%")
}

fn path_template_name(path: &str) -> String {
    format!("name of {path}")
}

/// Why a pack must not write to `path`, if it must not.
fn objection_to(path: &str) -> Option<String> {
    if path.split('/').any(is_unsafe_segment) {
        return Some(format!(
            "`{path}` leads out of the project or into `.git`; rename it"
        ));
    }
    if paths::is_within(&path.to_lowercase(), &layout::RECORDS.to_lowercase()) {
        return Some(format!(
            "`{path}` lies among the records that harness keeps; move it"
        ));
    }
    None
}

fn is_unsafe_segment(segment: &str) -> bool {
    segment.chars().all(|character| character == '.')
        || segment.contains(['\\', ':'])
        || segment.contains(char::is_control)
        || name::fold(segment.trim_end_matches(['.', ' '])) == ".git"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pack_may_not_write_outside_the_project_into_git_or_among_our_records() {
        for path in ["../a", "/a", "C:a", ".GIT./config", "agent/.harness/a"] {
            assert!(objection_to(path).is_some(), "{path}");
        }
    }

    #[test]
    fn a_pack_may_write_other_hidden_files() {
        assert_eq!(objection_to(".github/workflows/ci.yml"), None);
    }
}
