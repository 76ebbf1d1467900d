//! Doing what a page does, from top to bottom, in a new git repository.
//!
//! A block that opens with `console` is run, and its output is compared. A block whose opening
//! line ends with `file=PATH` is saved as that file, and one with `append=PATH` is added to it.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::scratch::{BINARY, Scratch, repository};

struct Block {
    /// The last word of the opening line.
    label: String,
    /// Its place in the page, with the fences.
    range: Range<usize>,
}

/// Returns the project that the page leaves. `TRYCMD=overwrite` renews the page's outputs.
pub(super) fn replay(page: &str) -> Scratch {
    let mut project = Scratch::empty();
    let case = project.root.with_file_name("page.md");

    // Trycmd runs a page in the folder beside it.
    let folder = case.with_extension("in");
    fs::rename(&project.root, &folder).unwrap();
    project.root = folder;

    let text = super::read(page);
    let mut renewed = String::new();
    let mut copied_up_to = 0;
    for block in blocks(&text) {
        let fenced = &text[block.range.clone()];

        if let Some(path) = block.label.strip_prefix("file=") {
            project.write(path, content(fenced));
        } else if let Some(path) = block.label.strip_prefix("append=") {
            project.append(path, &format!("\n{}", content(fenced)));
        } else if block.label == "console" {
            renewed += &text[copied_up_to..block.range.start];
            renewed += run_commands(&project, &case, fenced).trim_end();
            copied_up_to = block.range.end;
        }
    }
    renewed += &text[copied_up_to..];

    if std::env::var("TRYCMD").is_ok_and(|mode| mode == "overwrite") && renewed != text {
        fs::write(repository(page), renewed).unwrap();
    }
    project
}

fn blocks(text: &str) -> Vec<Block> {
    let mut blocks = Vec::new();
    for (event, range) in Parser::new(text).into_offset_iter() {
        if let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(opening))) = event {
            let label = opening.rsplit(' ').next().unwrap().to_owned();
            blocks.push(Block { label, range });
        }
    }
    blocks
}

/// What stands between the fences.
fn content(fenced: &str) -> &str {
    let start = fenced.find('\n').unwrap() + 1;
    let end = fenced.rfind('\n').unwrap() + 1;
    &fenced[start..end]
}

/// Returns the block as trycmd leaves it.
fn run_commands(project: &Scratch, case: &Path, fenced: &str) -> String {
    fs::write(case, format!("{fenced}\n")).unwrap();

    let cases = trycmd::TestCases::new();
    for (key, value) in &project.env {
        cases.env(*key, value);
    }
    cases
        .env("HARNESS_NOW", "2026-03-02T12:00:00Z")
        .register_bin("harness", PathBuf::from(BINARY))
        .case(case)
        .run();

    fs::read_to_string(case).unwrap()
}
