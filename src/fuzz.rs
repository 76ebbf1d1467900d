//! What must hold of our own parsers for any input. The fuzz targets and a test both call these.

use std::path::Path;

use crate::clients::{CLIENTS, payload};
use crate::guard::{self, ProjectView};
use crate::memory::delivery;
use crate::model::environment::Environment;
use crate::model::event::{Call, Tool};
use crate::model::skill_file::SkillFile;
use crate::model::words::Language;
use crate::model::{boot, entry};
use crate::project::disk::Disk;
use crate::project::snapshot::Snapshot;
use crate::text::document::Document;
use crate::text::region::Region;
use crate::text::{edit, frontmatter, links, passages};

/// The root of a project that has no files.
const NOWHERE: &str = "/nonexistent";

/// Decoding loses nothing, and every span and repair lies on the text.
pub fn frontmatter(bytes: &[u8]) {
    let Ok(document) = Document::decode(bytes.to_vec()) else {
        return;
    };
    let saved = document.encode(&document.text);
    assert!(saved.iter().all(|saved| saved == bytes));

    let file = SkillFile::new("a/SKILL.md", document);
    let _ = file.summary();
    let _ = file.triggers();
    let _ = file.allowed_tools();
    assert!(file.text().ends_with(file.body()));
    if let Some(failure) = &file.fields.failure {
        assert!(file.text().get(failure.span.clone()).is_some());
    }

    let repairs = file.fields.repairs.iter();
    let edits = repairs.map(|repair| repair.edit.clone()).collect();
    assert!(edit::apply(file.text(), edits).ends_with(file.body()));

    let renamed = frontmatter::set(file.text(), "name", &"b".into());
    assert!(renamed.ends_with(file.body()));
}

/// Any text can be read as Markdown. Adding a region is idempotent and keeps the user's text.
pub fn regions(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);

    for link in links::links(&text) {
        assert!(text.get(link.span.clone()).is_some());
    }
    let _ = boot::steps(&text, &|_| false);
    let _ = passages::passages(&text);

    let region = Region::markdown("skills").with_wording(|| "- row".into());
    let Ok(added) = region.put(&text, "- row\n") else {
        return;
    };
    assert_eq!(region.put(&added, "- row\n").as_ref(), Ok(&added));
    if region.find(&text) == Ok(None) {
        assert_eq!(region.remove(&added).as_deref(), Ok(&*text));
    }
}

/// Entries never overlap, and with room to spare none is left out.
pub fn memory(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let entries = entry::parse(&text);

    for pair in entries.windows(2) {
        assert!(pair[0].span.end <= pair[1].span.start);
    }
    for entry in &entries {
        assert_eq!(text[entry.number_span.clone()].parse(), Ok(entry.number));
        let _ = entry.date();
    }

    let left_out = delivery::deliver(&text, usize::MAX, Language::En).left_out;
    assert!(left_out.is_empty());

    let left_out = delivery::deliver(&text, 0, Language::En).left_out;
    assert!(left_out.len() <= entries.len());
}

/// Any command gets a verdict.
pub fn shell(bytes: &[u8]) {
    let disk = Disk::new(Path::new(NOWHERE));
    let Ok(environment) = Environment::read() else {
        return;
    };
    let Ok(snapshot) = Snapshot::load(&disk, &environment) else {
        return;
    };
    let call = Call {
        tool: Tool::Shell(String::from_utf8_lossy(bytes).into()),
        cwd: NOWHERE.to_owned(),
    };

    let judgement = guard::judge(&ProjectView::of(&snapshot), &call);

    // The folder of isolated skills has a dot in its name.
    assert!(!judgement.is_isolated || bytes.contains(&b'.'));
}

/// Any bytes can be read as any client's transcript or payload.
pub fn transcripts(bytes: &[u8]) {
    let environment = Environment::read().expect("the fuzzer has a working folder");

    for client in CLIENTS {
        let _ = client.read_transcript(&mut &*bytes, &mut drop);

        if let Ok(value) = serde_json::from_slice(bytes) {
            let _ = payload::read(client, &value, &environment);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    /// The seeds include all that fuzzing has found.
    fn run_on_every_seed(target: fn(&[u8])) {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz/seeds");
        let seeds: Vec<_> = fs::read_dir(folder).unwrap().collect();
        assert!(seeds.len() >= 5);

        for seed in seeds {
            target(&fs::read(seed.unwrap().path()).unwrap());
        }
    }

    #[test]
    fn every_seed_passes_as_frontmatter() {
        run_on_every_seed(frontmatter);
    }

    #[test]
    fn every_seed_passes_as_markdown_with_regions() {
        run_on_every_seed(regions);
    }

    #[test]
    fn every_seed_passes_as_memory() {
        run_on_every_seed(memory);
    }

    #[test]
    fn every_seed_passes_as_a_shell_command() {
        run_on_every_seed(shell);
    }

    #[test]
    fn every_seed_passes_as_a_transcript() {
        run_on_every_seed(transcripts);
    }
}
