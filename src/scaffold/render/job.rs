//! A set of templates with their variables, and what comes of rendering them.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tera::Tera;

use super::fault::TemplateFault;
use crate::model::layout::MIB;
use crate::model::toml_file::Table;

const LARGEST_OUTPUT: usize = 16 * MIB as usize;

/// Templates that are rendered together, so that one can include another.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct RenderJob {
    templates: BTreeMap<String, Template>,
    pub variables: Table<Value>,
}

/// What a job has made, and what went wrong.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct RenderedTexts {
    /// By the name of their template.
    pub texts: BTreeMap<String, String>,
    pub faults: Vec<TemplateFault>,
    /// Variables that nothing defines, where they only make a condition false.
    pub doubts: Vec<TemplateFault>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Template {
    /// The file that faults name.
    location: String,
    source: String,
    role: TemplateRole,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
enum TemplateRole {
    Rendered,
    OnlyIncluded,
}

impl RenderJob {
    pub(crate) fn add(&mut self, name: &str, location: &str, source: String) {
        self.insert(name, location, source, TemplateRole::Rendered);
    }

    /// Adds a template that is only there for others to include.
    pub(crate) fn add_included(&mut self, name: &str, location: &str, source: String) {
        self.insert(name, location, source, TemplateRole::OnlyIncluded);
    }

    /// Whether any template so far includes the one called `name`.
    pub(crate) fn includes(&self, name: &str) -> bool {
        let calls = [format!("include \"{name}\""), format!("include '{name}'")];

        self.templates
            .values()
            .any(|template| calls.iter().any(|call| template.source.contains(call)))
    }

    pub(super) fn run(&self) -> RenderedTexts {
        let mut output = RenderedTexts::default();
        let mut templates: BTreeMap<&str, &Template> = self
            .templates
            .iter()
            .map(|(name, template)| (name.as_str(), template))
            .collect();

        if let Some(tera) = self.parse(&mut templates, &mut output.faults) {
            templates.retain(|_, template| template.role == TemplateRole::Rendered);
            self.render(&tera, &templates, &mut output);
        }

        output
    }

    fn insert(&mut self, name: &str, location: &str, source: String, role: TemplateRole) {
        let template = Template {
            location: location.to_owned(),
            source,
            role,
        };
        self.templates.insert(name.to_owned(), template);
    }

    /// Tera stops at the first broken template, so each is dropped in turn to find them all.
    /// Returns `None` after an error that names no template.
    fn parse(
        &self,
        templates: &mut BTreeMap<&str, &Template>,
        faults: &mut Vec<TemplateFault>,
    ) -> Option<Tera> {
        loop {
            let mut tera = Tera::new();
            tera.autoescape_on(Vec::<&str>::new());
            let sources = templates
                .iter()
                .map(|(name, template)| (name, &template.source));
            let Err(error) = tera.add_raw_templates(sources) else {
                return Some(tera);
            };

            // All templates are parsed in one call, so the name is taken from the error's text.
            let message = error.to_string();
            let mentioned = templates
                .keys()
                .copied()
                .filter(|name| message.contains(name))
                .max_by_key(|name| name.len());
            let fault = TemplateFault::from_tera(mentioned.unwrap_or_default(), &error);

            let dropped = templates.remove(fault.path.as_str());
            faults.push(self.locate(fault));
            dropped?;
        }
    }

    fn render(
        &self,
        tera: &Tera,
        templates: &BTreeMap<&str, &Template>,
        output: &mut RenderedTexts,
    ) {
        let mut context = tera::Context::new();
        for (key, value) in &self.variables {
            context.insert(key.clone(), value);
        }

        let mut room = LARGEST_OUTPUT;
        for (&name, template) in templates {
            let mut buffer = CappedBuffer {
                bytes: Vec::new(),
                room: &mut room,
            };

            match tera.render_to(name, &context, &mut buffer) {
                Ok(()) => {
                    let text = String::from_utf8_lossy(&buffer.bytes).into_owned();
                    output.texts.insert(name.to_owned(), text);
                    output.doubts.extend(self.doubts(tera, name, template));
                }
                Err(_) if room == 0 => {
                    let message = "the output passes the limit of 16 MiB".to_owned();
                    let fault = TemplateFault::in_file(template.location.clone(), message);
                    output.faults.push(fault);
                    return;
                }
                Err(error) => {
                    let fault = TemplateFault::from_tera(name, &error);
                    output.faults.push(self.locate(fault));
                }
            }
        }
    }

    fn doubts(&self, tera: &Tera, name: &str, template: &Template) -> Vec<TemplateFault> {
        let used = tera.get_template_variables(name).unwrap_or_default();

        used.into_iter()
            .filter(|variable| !self.variables.contains_key(*variable))
            .filter_map(|variable| {
                TemplateFault::of_undefined(&template.location, &template.source, variable)
            })
            .collect()
    }

    /// Puts the file of the fault's template in place of its name.
    fn locate(&self, mut fault: TemplateFault) -> TemplateFault {
        if let Some(template) = self.templates.get(&fault.path) {
            fault.path.clone_from(&template.location);
        }
        fault
    }
}

/// A buffer that fails once the job's templates together have used up their room.
struct CappedBuffer<'a> {
    bytes: Vec<u8>,
    room: &'a mut usize,
}

impl Write for CappedBuffer<'_> {
    fn write(&mut self, part: &[u8]) -> io::Result<usize> {
        *self.room = self.room.saturating_sub(part.len());
        if *self.room == 0 {
            return Err(io::ErrorKind::FileTooLarge.into());
        }

        self.bytes.write(part)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_broken_template_is_reported_and_the_others_are_rendered() {
        let mut job = RenderJob::default();
        job.add("one", "one.tera", "{% if %}".into());
        job.add("two", "two.tera", "{{ 1 + 1 }}".into());
        job.add("three", "three.tera", "{% for %}".into());

        let output = job.run();

        let broken: Vec<&str> = output
            .faults
            .iter()
            .map(|fault| fault.path.as_str())
            .collect();
        assert_eq!(broken, ["one.tera", "three.tera"]);
        assert_eq!(output.texts["two"], "2");
    }
}
