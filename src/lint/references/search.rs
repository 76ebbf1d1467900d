//! One search for stale references, from the files to the findings.

use rayon::prelude::*;

use super::documents::{self, Coverage, Document, Genre};
use super::files::Files;
use super::history::History;
use super::missing_paths::{Fit, MissingPaths};
use super::missing_tasks::MissingTasks;
use super::reading::{self, Mentions};
use super::stale::Stale;
use crate::clients::inventory::Inventory;
use crate::model::{entry, layout};
use crate::project::snapshot::Snapshot;
use crate::text::paths;

pub(in crate::lint) struct Search<'a> {
    pub snapshot: &'a Snapshot<'a>,
    pub inventory: &'a Inventory<'a>,
    pub coverage: Coverage<'a>,
    /// The harness's skills to look at. `None` leaves out all files of the harness.
    pub own_skills: Option<&'a [String]>,
}

pub(in crate::lint) struct CheckedFile {
    /// As the snapshot's tree knows it.
    pub path: String,
    /// The text, or why it can't be read.
    pub text: Result<String, String>,
    pub stale: Vec<Stale>,
}

struct ReadDocument {
    document: Document,
    text: Result<String, String>,
    mentions: Mentions,
}

impl Search<'_> {
    /// `history` is called only if some file mentions something.
    pub(in crate::lint) fn run(&self, history: impl FnOnce() -> History) -> Vec<CheckedFile> {
        let documents = self.documents().into_par_iter();
        let mut documents: Vec<ReadDocument> = documents.map(|file| self.read(file)).collect();
        documents.retain(|read| read.text.is_err() || !read.mentions.is_empty());
        if documents.is_empty() {
            return Vec::new();
        }

        let files = Files::new(self.snapshot, self.inventory);
        let surveys: Vec<MissingPaths<'_>> = documents
            .par_iter()
            .map(|read| MissingPaths::find(&files, &read.document, &read.mentions.paths))
            .collect();

        let mut history = history();
        let unexplained: Vec<String> = surveys
            .iter()
            .flat_map(|survey| survey.unexplained(&history))
            .collect();
        history.search_further(unexplained);

        let mut tasks = MissingTasks::new(&files);
        let mut findings = Vec::new();
        for (read, survey) in documents.iter().zip(&surveys) {
            let is_trusted = match read.document.genre {
                Genre::Instruction => survey.fit != Fit::Foreign,
                Genre::Procedure => survey.fit == Fit::Native,
            };

            let mut stale = survey.judge(&mut history, is_trusted);
            for call in &read.mentions.calls {
                stale.extend(tasks.judge(&history, &read.document, call, is_trusted));
            }
            findings.push(stale);
        }

        let checked = documents.into_iter().zip(findings);
        checked
            .map(|(read, stale)| CheckedFile {
                path: read.document.path,
                text: read.text,
                stale,
            })
            .collect()
    }

    fn documents(&self) -> Vec<Document> {
        let project = &self.inventory.repository.project;

        let mut found = documents::client_documents(self.snapshot, self.inventory, self.coverage);
        if let Some(skills) = self.own_skills {
            found.extend(documents::own_documents(self.snapshot, project, skills));
        }
        found
    }

    fn read(&self, document: Document) -> ReadDocument {
        let text = self.load(&document);
        let source = text.as_deref().unwrap_or_default();
        let mut mentions = reading::mentions(source);

        // A superseded entry is a record of the past.
        if !mentions.is_empty() && paths::file_name(&document.path) == layout::MEMORY_FILE {
            let mut past = entry::parse(source);
            past.retain(|entry| entry.is_superseded);

            mentions.retain(|offset| {
                let next = past.partition_point(|entry| entry.span.end <= offset);
                past.get(next).is_none_or(|entry| offset < entry.span.start)
            });
        }

        ReadDocument {
            document,
            text,
            mentions,
        }
    }

    fn load(&self, document: &Document) -> Result<String, String> {
        let loaded = || self.snapshot.tree.load(&document.path);

        // `file-unreadable` reports the harness's own files.
        if document.is_own {
            return Ok(loaded().map(|file| file.text).unwrap_or_default());
        }

        // The first read refuses a link that leaves the repository; the second sees planned fixes.
        self.inventory.repository.load(&document.from_top)?;
        Ok(loaded().map_err(|cause| cause.to_string())?.text)
    }
}
