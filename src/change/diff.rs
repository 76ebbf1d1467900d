//! Steps as a unified diff.

use diffy::DiffOptions;

use super::step::{Content, Step};
use crate::model::layout;
use crate::text::document::Document;
use crate::text::paths;

pub(crate) fn render(steps: &[Step]) -> String {
    // Merge bases repeat the files that they belong to.
    let shown = steps
        .iter()
        .filter(|step| !step.is_folder() && !paths::is_within(step.path(), layout::BASES));
    shown.map(render_step).collect()
}

pub(crate) fn unified(old_name: &str, old: &str, new_name: &str, new: &str) -> String {
    let mut options = DiffOptions::new();
    options
        .set_original_filename(old_name.to_owned())
        .set_modified_filename(new_name.to_owned());
    let patch = options.create_patch(old, new).to_string();
    // The library quotes names that aren't ASCII; people would rather read them.
    let hunks = patch.splitn(3, '\n').nth(2).unwrap_or_default();
    format!("--- {old_name}\n+++ {new_name}\n{hunks}")
}

fn render_step(step: &Step) -> String {
    let (path, before, after) = match step {
        Step::Move { from, to } => return format!("rename from {from}\nrename to {to}\n"),
        Step::Put {
            path,
            before,
            after,
        } => (path, before, after),
    };
    let name = |side: &str, content: &Content| match content {
        Content::Absent => "/dev/null".to_owned(),
        _ if paths::is_absolute(path) => path.clone(),
        _ => format!("{side}/{path}"),
    };
    match (text_of(before), text_of(after)) {
        (Some(old), Some(new)) => unified(&name("a", before), &old, &name("b", after), &new),
        _ => format!("Binary file {path}: {}\n", step.action()),
    }
}

fn text_of(content: &Content) -> Option<String> {
    match content {
        Content::File { bytes, .. } => Document::decode(bytes.clone()).ok().map(|it| it.text),
        Content::Link(target) => Some(format!("symbolic link to {target}\n")),
        Content::Absent | Content::Folder => Some(String::new()),
    }
}
