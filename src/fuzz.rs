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
use crate::text::{edit, frontmatter, links};

/// Decoding loses nothing, and every span and repair lies on the text.
pub fn frontmatter(bytes: &[u8]) {
    let Ok(document) = Document::decode(bytes.to_vec()) else {
        return;
    };
    assert!(
        document
            .encode(&document.text)
            .iter()
            .all(|saved| saved == bytes)
    );
    let file = SkillFile::new("a/SKILL.md", document);
    let _ = (file.summary(), file.triggers(), file.allowed_tools());
    assert!(file.text().ends_with(file.body()));
    assert!(
        file.fields
            .failure
            .iter()
            .all(|failure| file.text().get(failure.span.clone()).is_some())
    );
    let repaired = edit::apply(
        file.text(),
        file.fields
            .repairs
            .iter()
            .map(|it| it.edit.clone())
            .collect(),
    );
    assert!(repaired.ends_with(file.body()));
    assert!(frontmatter::set(file.text(), "name", &"b".into()).ends_with(file.body()));
}

/// Adding a region is idempotent and keeps the user's text.
pub fn regions(bytes: &[u8]) {
    let (text, region) = (
        String::from_utf8_lossy(bytes),
        Region::markdown("skills").with_wording(|| "- row".into()),
    );
    assert!(
        links::links(&text)
            .iter()
            .all(|link| text.get(link.span.clone()).is_some())
    );
    let _ = (
        boot::steps(&text, &|_| false),
        crate::text::passages::passages(&text),
    );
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
    assert!(
        entries
            .windows(2)
            .all(|pair| pair[0].span.end <= pair[1].span.start)
    );
    assert!(
        entries
            .iter()
            .all(|entry| text[entry.number_span.clone()].parse() == Ok(entry.number))
    );
    let _: Vec<_> = entries.iter().map(entry::MemoryEntry::date).collect();
    assert!(delivery::fit(&text, usize::MAX, Language::En).1.is_empty());
    assert!(delivery::fit(&text, 0, Language::En).1.len() <= entries.len());
}

/// Any command gets a verdict.
pub fn shell(bytes: &[u8]) {
    let (disk, Ok(environment)) = (Disk::new(Path::new("/nonexistent")), Environment::read())
    else {
        return;
    };
    let Ok(snapshot) = Snapshot::load(&disk, &environment) else {
        return;
    };
    let call = Call {
        tool: Tool::Shell(String::from_utf8_lossy(bytes).into()),
        cwd: "/nonexistent".into(),
    };
    assert!(!guard::judge(&ProjectView::of(&snapshot), &call).isolated || bytes.contains(&b'.'));
}

/// Any bytes can be read as any client's transcript or payload.
pub fn transcripts(bytes: &[u8]) {
    for client in CLIENTS {
        let _ = client.read_transcript(&mut &*bytes, &mut drop);
        let _ = serde_json::from_slice(bytes).map(|value| payload::read(client, &value, "/"));
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_seeds_and_all_that_fuzzing_has_found_still_pass() {
        let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz/seeds");
        let seeds: Vec<_> = std::fs::read_dir(folder)
            .unwrap()
            .map(|it| std::fs::read(it.unwrap().path()).unwrap())
            .collect();
        assert!(seeds.len() >= 5);
        for target in [
            super::frontmatter,
            super::regions,
            super::memory,
            super::shell,
            super::transcripts,
        ] {
            seeds.iter().for_each(|seed| target(seed));
        }
    }
}
