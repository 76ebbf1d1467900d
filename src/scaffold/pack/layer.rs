//! The manifest and files of one pack, apart from those that it extends.

use anyhow::{Context, Result, bail};
use include_dir::{Dir, include_dir};

use crate::model::toml_file;
use crate::scaffold::manifest::{LANGUAGE_VARIABLE, Manifest};
use crate::sources::{FileContent, FileSet};
use crate::text::document::Document;
use crate::text::paths;

static TEMPLATES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/templates");
/// The built-in packs that a project can be made from.
pub(crate) const BUILT_IN: [&str; 2] = ["default", "minimal"];
pub(crate) const MANIFEST: &str = "pack.toml";

/// One `pack.toml` and the files beside it.
#[derive(Clone, Debug)]
pub(crate) struct PackLayer {
    pub manifest: Manifest,
    /// A built-in name, a folder or a URL.
    pub origin: String,
    pub is_built_in: bool,
    /// By their path in the pack, such as `files.zh/Quest.md`.
    pub files: FileSet,
    /// What was left out of its folder.
    pub notes: Vec<String>,
}

impl PackLayer {
    pub(super) fn new(origin: &str, files: FileSet) -> Result<Self> {
        Ok(Self {
            manifest: read_manifest(origin, &files)?,
            origin: origin.to_owned(),
            is_built_in: false,
            files,
            notes: Vec::new(),
        })
    }

    /// `name` is a folder of `templates/`.
    pub(crate) fn built_in(name: &str) -> Result<Self> {
        let mut files = FileSet::new();
        let mut waiting = Vec::from_iter(TEMPLATES.get_dir(name));

        while let Some(folder) = waiting.pop() {
            waiting.extend(folder.dirs());
            for file in folder.files() {
                let path = paths::relative(name, &paths::from_native(file.path()));
                files.insert(path, FileContent::plain(file.contents().to_vec()));
            }
        }

        Ok(Self {
            is_built_in: true,
            ..Self::new(name, files)?
        })
    }
}

fn read_manifest(origin: &str, files: &FileSet) -> Result<Manifest> {
    let path = paths::child(origin, MANIFEST);
    let Some(file) = files.get(MANIFEST) else {
        bail!("{path}: there is no such file; `harness template new` starts a pack");
    };

    let document = Document::decode(file.bytes.clone()).with_context(|| path.clone())?;
    let manifest: Manifest = toml_file::from_toml(&path, &document.text)?;

    for (name, variable) in &manifest.variables {
        if let Some(default) = variable.typed_default() {
            variable
                .parse(name, &default)
                .with_context(|| path.clone())?;
        }
        if name == LANGUAGE_VARIABLE {
            bail!("{path}: `language` is set by `--lang`; give the variable another name");
        }
    }

    Ok(manifest)
}
